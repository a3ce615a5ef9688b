use std::path::{Path, PathBuf};

use cladix::io::{self, BothWays, Case, Decimal, Kind, Ordered, Totals};
use cladix::text::{Language, Terms, Unit, Weighting};
use cladix::{Input, read_stop_words, read_vocabulary};

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// What the input is: table, distances, similarities, words, texts or trees
    #[arg(long = "as", value_name = "KIND")]
    kind: Option<Kind>,
    /// The items are in columns
    #[arg(long)]
    transpose: bool,
    /// The column of labels, or none
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    /// Cluster only these columns; 2..101 and jan..dec are ranges
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Leave these items out
    #[arg(long, value_name = "A,B", value_delimiter = ',', hide_short_help = true)]
    drop: Vec<String>,
    /// A column of known groups to compare a cut with; it is not clustered
    #[arg(long, value_name = "COL")]
    pub truth: Option<String>,
    /// Names for the items, one per line
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// A table of further columns, matched by the labels in its first
    #[arg(long, value_name = "FILE")]
    pub annotations: Option<PathBuf>,
    /// Cluster the columns that --annotate or --colour-by name, too
    #[arg(long, hide_short_help = true)]
    also_cluster: bool,
    /// The markers of a missing cell, in place of the usual ones
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    na: Option<Vec<String>>,
    /// Columns of categories, even if they hold numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    factors: Vec<String>,
    /// A column of categories with an order; give it again for another
    #[arg(long, value_name = "COL=low,mid,high", hide_short_help = true)]
    ordered: Vec<Ordered>,
    /// Tell upper from lower case, in categories and in texts
    #[arg(long, hide_short_help = true)]
    keep_case: bool,
    /// Take categories that differ only in letter case as one
    #[arg(long, conflicts_with = "keep_case", hide_short_help = true)]
    fold_case: bool,
    /// The table has one row for each cell, in these columns
    #[arg(long, value_name = "ITEM,FEATURE,VALUE", value_delimiter = ',', hide_short_help = true)]
    long: Vec<String>,
    /// The value in a list of pairs [default: the third column]
    #[arg(long, value_name = "COL", hide_short_help = true)]
    value: Option<String>,
    /// What settles a pair that differs by direction
    #[arg(long, value_name = "mean|min|max", hide_short_help = true)]
    both_ways: Option<BothWays>,
    /// The value of a pair that is left out or NA, or of a cell that --long lacks
    #[arg(long, value_name = "X", value_parser = finite, allow_negative_numbers = true, hide_short_help = true)]
    absent: Option<f64>,
    /// Whether the first row holds names
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true, hide_short_help = true)]
    header: Option<bool>,
    /// Skip this many lines above the table
    #[arg(long, value_name = "N", hide_short_help = true)]
    skip: Option<usize>,
    /// What becomes of rows that look like totals: skip or keep
    #[arg(long, value_name = "HOW", hide_short_help = true)]
    totals: Option<Totals>,
    /// The character between cells, or tab or space
    #[arg(long, value_name = "CHAR", value_parser = separator, hide_short_help = true)]
    separator: Option<u8>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    decimal: Option<Decimal>,
    /// The text encoding if it is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Which tree of a file with several, from 1
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub tree: Option<usize>,
    /// Names for the rows of an NPY or Matrix Market file [default: features.tsv, genes.tsv or peaks.bed beside a .mtx]
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    row_names: Option<PathBuf>,
    /// Names for its columns [default: barcodes.tsv beside it]
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    column_names: Option<PathBuf>,
    #[command(flatten)]
    pub terms: TermsArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Texts")]
pub struct TermsArgs {
    /// Keep the N most frequent terms, or all [default: 500]
    #[arg(long, value_name = "N|all", visible_alias = "mfw", value_parser = count_or_all)]
    pub most_frequent: Option<usize>,
    /// Count runs of N characters instead of words
    #[arg(long, value_name = "N", hide_short_help = true)]
    ngrams: Option<usize>,
    /// Count runs of N words
    #[arg(long, value_name = "N", conflicts_with = "ngrams", hide_short_help = true)]
    word_ngrams: Option<usize>,
    /// Count just the terms in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["most_frequent", "cull"], hide_short_help = true)]
    vocabulary: Option<PathBuf>,
    /// Remove a language's stop words, or those in a file
    #[arg(long, value_name = "LANGUAGE|FILE")]
    stop_words: Option<String>,
    /// Reduce words to their stems
    #[arg(long, value_name = "LANGUAGE", hide_short_help = true)]
    stem: Option<Language>,
    /// Keep only terms that this share of the documents use
    #[arg(
        long,
        value_name = "SHARE",
        default_value_t = 0.0,
        allow_negative_numbers = true,
        hide_short_help = true
    )]
    cull: f64,
    /// Cut each document, or one file, into segments of N words
    #[arg(long, value_name = "N")]
    segment: Option<usize>,
    /// What a cell holds: counts, relative or tfidf
    #[arg(long, value_name = "NAME", default_value_t = Weighting::Relative, hide_short_help = true)]
    weighting: Weighting,
}

impl InputArgs {
    /// `set_aside` names further columns that describe the items and must not be clustered.
    pub fn to_input(&self, set_aside: &[String]) -> Outcome<Input> {
        if self.also_cluster && set_aside.is_empty() {
            return Err(Failure::usage(
                "--also-cluster needs a column in --annotate or --colour-by",
            ));
        }
        let options = io::Options {
            kind: self.kind,
            transpose: self.transpose,
            label: self.label.clone(),
            columns: self.columns.clone(),
            ignore: self.ignore.clone(),
            drop: self.drop.clone(),
            shown: set_aside.to_vec(),
            cluster_shown: self.also_cluster,
            factors: self.factors.clone(),
            ordered: self.ordered.clone(),
            long: self.long.clone(),
            value: self.value.clone(),
            both_ways: self.both_ways,
            absent: self.absent,
            header: self.header,
            skip: self.skip,
            totals: self.totals,
            separator: self.separator,
            decimal: self.decimal,
            sheet: self.sheet.clone(),
            row_names: self.row_names.clone(),
            column_names: self.column_names.clone(),
            ..self.side_options()
        };
        let terms = self.terms.to_terms(&options)?;
        Ok(Input {
            is_one_text: false,
            options,
            terms,
            labels: self.labels.clone(),
            annotations: self.annotations.clone(),
        })
    }

    /// Those that also count for a table of annotations.
    pub fn side_options(&self) -> io::Options {
        io::Options {
            annotations: self.truth.iter().cloned().collect(),
            encoding: self.encoding.clone(),
            na: self.na.clone(),
            case: self.keep_case.then_some(Case::Keep).or(self.fold_case.then_some(Case::Fold)),
            ..io::Options::default()
        }
    }
}

impl TermsArgs {
    /// The files of the vocabulary and of stop words, where those come from one.
    pub fn word_files(&self) -> Vec<PathBuf> {
        let stop_list = self.stop_words.as_ref().filter(|name| name.parse::<Language>().is_err());
        stop_list.map(PathBuf::from).into_iter().chain(self.vocabulary.clone()).collect()
    }

    fn stop_words(&self, options: &io::Options) -> Outcome<Vec<String>> {
        let Some(name) = &self.stop_words else { return Ok(Vec::new()) };
        match name.parse::<Language>() {
            Ok(language) => Ok(language.stop_words()),
            Err(_) if Path::new(name).exists() => Ok(read_stop_words(name.as_ref(), options)?),
            Err(unknown) => {
                Err(Failure::usage(format!("--stop-words names no file, and {unknown}")))
            }
        }
    }

    fn to_terms(&self, options: &io::Options) -> Outcome<Terms> {
        let runs = self.ngrams.map(Unit::Characters).or(self.word_ngrams.map(Unit::WordRuns));
        let vocabulary = self.vocabulary.as_ref().map(|file| read_vocabulary(file, options));
        Ok(Terms {
            unit: runs.unwrap_or(Unit::Words),
            keep_case: options.case == Some(Case::Keep),
            stop_words: self.stop_words(options)?,
            stem: self.stem,
            most_frequent: self.most_frequent.or(Terms::default().most_frequent),
            cull: self.cull,
            vocabulary: vocabulary.transpose()?,
            segment: self.segment,
            weighting: self.weighting,
        })
    }
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !matches!(byte, b'"' | b'\n' | b'\r') => Ok(byte),
        _ => Err("expected one ASCII character, tab or space"),
    }
}

fn count_or_all(text: &str) -> Result<usize, &'static str> {
    if text == "all" { Ok(usize::MAX) } else { text.parse().map_err(|_| "expected a count or all") }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a finite number")
}
