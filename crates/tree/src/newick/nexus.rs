//! The trees of a NEXUS file (Maddison, Swofford and Maddison 1997). All else in it is passed over.

use std::collections::HashMap;

use super::read::Reader;
use crate::{Error, Malformed, Tree};

impl Tree {
    /// Reads the trees of the `TREES` blocks one by one, as [`Tree::all_from_newick`] does. Leaves get
    /// their labels from the block's `TRANSLATE` table, or else numbers theirs from `TAXLABELS`.
    ///
    /// ```
    /// let text = "#NEXUS begin trees; translate 1 Oak, 2 'Red elm'; tree one = (2,1); end;";
    /// let tree = cladix_tree::Tree::all_from_nexus(text).next().unwrap()?;
    /// assert_eq!(tree.labels(), ["Red elm", "Oak"]);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Syntax`] gives the line and column, and ends the trees.
    pub fn all_from_nexus(text: &str) -> impl Iterator<Item = Result<Self, Error>> {
        let mut nexus = Nexus {
            reader: Reader::new(text),
            is_in_trees: false,
            taxa: Vec::new(),
            translation: HashMap::new(),
        };
        std::iter::from_fn(move || {
            nexus.next_tree().inspect_err(|_| nexus.reader.rest = "").transpose()
        })
    }
}

struct Nexus<'a> {
    reader: Reader<'a>,
    is_in_trees: bool,
    taxa: Vec<String>,
    translation: HashMap<String, String>,
}

impl Nexus<'_> {
    fn next_tree(&mut self) -> Result<Option<Tree>, Error> {
        while !self.reader.rest.is_empty() {
            match self.word()?.unwrap_or_default().to_lowercase().as_str() {
                // The file's first word has no semicolon.
                "#nexus" => {}
                "begin" => self.begin_block()?,
                "taxlabels" => self.taxa = self.words()?,
                "translate" if self.is_in_trees => self.read_translation()?,
                "tree" | "utree" if self.is_in_trees => return self.tree().map(Some),
                _ => self.pass_command()?,
            }
        }
        Ok(None)
    }

    fn begin_block(&mut self) -> Result<(), Error> {
        self.is_in_trees = self.word()?.is_some_and(|name| name.eq_ignore_ascii_case("trees"));
        self.translation.clear();
        self.pass_command()
    }

    fn word(&mut self) -> Result<Option<String>, Error> {
        self.reader.pass_blanks()?;
        self.reader.label()
    }

    /// The words up to the semicolon, whatever signs stand between them.
    fn words(&mut self) -> Result<Vec<String>, Error> {
        let mut words = Vec::new();
        loop {
            if let Some(word) = self.word()? {
                words.push(word);
                continue;
            }
            let Some(sign) = self.reader.rest.chars().next() else { return Ok(words) };
            self.reader.accept(sign);
            if sign == ';' {
                return Ok(words);
            }
        }
    }

    fn pass_command(&mut self) -> Result<(), Error> {
        self.words().map(drop)
    }

    fn read_translation(&mut self) -> Result<(), Error> {
        while let Some(key) = self.word()? {
            let label = self.word()?.ok_or_else(|| self.expected("a label"))?;
            self.translation.insert(key, label);
            self.reader.pass_blanks()?;
            if !self.reader.accept(',') {
                break;
            }
        }
        if self.reader.accept(';') { Ok(()) } else { Err(self.expected("a comma or a semicolon")) }
    }

    fn tree(&mut self) -> Result<Tree, Error> {
        let mut marks = self.reader.pass_blanks()?;
        while !self.reader.accept('=') {
            let word = self.reader.word();
            match word.find('=').filter(|_| !word.starts_with('\'')) {
                Some(sign) => self.reader.rest = &self.reader.rest[sign..],
                None => _ = self.reader.label()?.ok_or_else(|| self.expected("a name and ="))?,
            }
            marks.extend(self.reader.pass_blanks()?);
        }
        let mut tree = self.reader.tree(marks)?.ok_or_else(|| self.expected("a tree"))?;
        let uses_numbers = tree.labels.iter().all(|label| self.numbered_taxon(label).is_some())
            && !self.taxa.iter().all(|taxon| self.numbered_taxon(taxon).is_some());
        for label in &mut tree.labels {
            let by_number = || self.numbered_taxon(label).filter(|_| uses_numbers);
            if let Some(full) = self.translation.get(label).or_else(by_number) {
                label.clone_from(full);
            }
        }
        Ok(tree)
    }

    fn numbered_taxon(&self, label: &str) -> Option<&String> {
        self.taxa.get(label.parse::<usize>().ok()?.checked_sub(1)?)
    }

    fn expected(&self, what: &'static str) -> Error {
        self.reader.error(Malformed::Expected(what))
    }
}
