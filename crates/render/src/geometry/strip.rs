//! Annotations as colours, with the legend that explains them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cladix_core::{Annotation, Values};

use super::legend::{Legend, Swatch};
use crate::error::check_count;
use crate::range::{extent, widened};
use crate::{Colour, ColourMap, ColourScale, Error, Palette, Palettes};

/// Maps for numeric annotations, in turn. None is a heatmap's default.
const RAMPS: [&str; 4] = ["Greens", "Purples", "Oranges", "Blues"];
/// Whole numbers that take no more values than this are categories.
const FEW_CODES: usize = 10;
/// Up to this many values they still are, if they repeat or lie close together, as measurements do not.
const MOST_CODES: usize = 24;

/// An annotation in colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip<'a> {
    /// The name of the annotation.
    pub name: &'a str,
    /// The colour of each item.
    pub colours: Vec<Colour>,
    /// The value of each item, unless each stands for many.
    pub values: Option<&'a Values>,
    /// What the colours mean.
    pub legend: Legend,
}

impl Strip<'_> {
    /// The strip of `groups` of the items, each in the colour of its median or commonest category.
    pub(super) fn summarised<'g>(self, groups: impl Iterator<Item = &'g [usize]>) -> Self {
        let colours = groups.map(|items| self.typical(items)).collect();
        Self { colours, values: None, ..self }
    }

    fn typical(&self, items: &[usize]) -> Colour {
        let mut counts = BTreeMap::new();
        for &item in items {
            *counts.entry(self.colours[item]).or_insert(0) += 1;
        }
        let median = self.legend.bar.as_ref().and_then(|scale| median(&scale.map, counts.clone()));
        let commonest = || counts.iter().max_by_key(|&(_, count)| count).map(|(&colour, _)| colour);
        median.or_else(commonest).unwrap_or(Colour::FAINT)
    }
}

/// The middle one of some counted colours, in the order of their `map`.
fn median(map: &ColourMap, mut counts: BTreeMap<Colour, usize>) -> Option<Colour> {
    let mut ranked = Vec::new();
    for colour in map.colours() {
        // A map may hold a colour more than once.
        ranked.extend(std::iter::repeat_n(*colour, counts.remove(colour).unwrap_or(0)));
    }
    ranked.get(ranked.len() / 2).copied()
}

/// Gives the annotations of one figure their colours. Numbers take ramps in turn.
pub struct StripMaker<'a, 'p> {
    palettes: &'p Palettes,
    ramps_used: usize,
    made: Vec<(&'a Annotation, Strip<'a>)>,
}

impl<'a, 'p> StripMaker<'a, 'p> {
    pub fn new(palettes: &'p Palettes) -> Self {
        Self { palettes, ramps_used: 0, made: Vec::new() }
    }

    /// The strip of an `annotation` of so many `items`. Asking again gives the same one.
    pub fn strip(&mut self, annotation: &'a Annotation, items: usize) -> Result<Strip<'a>, Error> {
        self.strip_of_part(annotation, annotation, items)
    }

    /// The same for an annotation that is part of a `whole`, whose categories keep their colours.
    pub fn strip_of_part(
        &mut self,
        annotation: &'a Annotation,
        whole: &Annotation,
        items: usize,
    ) -> Result<Strip<'a>, Error> {
        let strip = match self.made.iter().find(|(known, _)| std::ptr::eq(*known, annotation)) {
            Some((_, strip)) => strip.clone(),
            None => self.make(annotation, whole),
        };
        check_count("values in an annotation", items, strip.colours.len())?;
        self.made.push((annotation, strip.clone()));
        Ok(strip)
    }

    fn make(&mut self, annotation: &'a Annotation, whole: &Annotation) -> Strip<'a> {
        let Annotation { name, values } = annotation;
        let palette = self.palettes.of(annotation);
        let are_codes = matches!(&whole.values, Values::Numbers(numbers) if are_codes(numbers));
        let map = match palette {
            None | Some(Palette::Listed(_)) if are_codes => None,
            None => Some(ColourMap::known(RAMPS[self.ramps_used % RAMPS.len()])),
            Some(Palette::Map(map)) => Some(map.clone()),
            Some(Palette::Listed(stops)) => ColourMap::through(stops),
            Some(_) => None,
        };
        let (colours, legend) = match (values, map) {
            (Values::Numbers(numbers), Some(map)) => self.of_numbers(name, numbers, map),
            _ => of_categories(annotation, whole, palette.unwrap_or(&Palette::Safe)),
        };
        Strip { name, colours, values: Some(values), legend }
    }

    fn of_numbers(&mut self, name: &str, numbers: &[f64], map: ColourMap) -> (Vec<Colour>, Legend) {
        self.ramps_used += 1;
        // The palest end of a ramp would vanish on white.
        let pale = map.colours().iter().take_while(|colour| colour.lightness() > 90.0).count();
        let map = ColourMap::through(&map.colours()[pale..]).unwrap_or(map);
        let limits = widened(extent(numbers.iter().copied()));
        let scale = ColourScale { map, limits, exceeded: [false; 2], missing: Colour::FAINT };
        let colours = numbers.iter().map(|&number| scale.colour(number)).collect();
        let has_gaps = numbers.iter().any(|number| number.is_nan());
        (colours, Legend::of_scale(name, scale, has_gaps))
    }
}

fn of_categories(
    annotation: &Annotation,
    whole: &Annotation,
    palette: &Palette,
) -> (Vec<Colour>, Legend) {
    let texts = annotation.texts();
    let present = categories(texts.iter());
    let all = match std::ptr::eq(annotation, whole) {
        true => present.clone(),
        false => categories(whole.texts().iter().chain(&texts)),
    };
    let chosen = palette.for_categories(&annotation.name, &all);
    let colour_of: HashMap<_, _> = all.iter().zip(chosen).collect();
    let swatches = present.iter().map(|category| Swatch::block(category, colour_of[category]));
    let mut legend = Legend::of(&annotation.name, swatches);
    if texts.contains(&None) {
        legend.swatches.push(Swatch::block(Swatch::MISSING, Colour::FAINT));
    }
    let colour = |text: &Option<String>| text.as_ref().map_or(Colour::FAINT, |t| colour_of[t]);
    (texts.iter().map(colour).collect(), legend)
}

/// The distinct texts: numbers by size, and then the rest by alphabet.
fn categories<'t>(texts: impl Iterator<Item = &'t Option<String>>) -> Vec<String> {
    let distinct: BTreeSet<_> = texts.flatten().collect();
    let mut categories: Vec<String> = distinct.into_iter().cloned().collect();
    let number = |text: &String| text.parse().unwrap_or(f64::INFINITY);
    categories.sort_by(|a, b| number(a).total_cmp(&number(b)));
    categories
}

/// Whether `numbers` are whole and take so few values that they read better as categories.
fn are_codes(numbers: &[f64]) -> bool {
    let mut distinct = BTreeSet::new();
    let known = numbers.iter().filter(|number| !number.is_nan());
    for &number in known.clone() {
        distinct.insert(number as i64);
        if number.fract() != 0.0 || distinct.len() > MOST_CODES {
            return false;
        }
    }
    let [least, greatest] = extent(known.clone().copied());
    let are_close = greatest - least < 2.0 * distinct.len() as f64;
    let are_repeated = known.count() >= 2 * distinct.len();
    distinct.len() <= FEW_CODES || are_close || are_repeated
}
