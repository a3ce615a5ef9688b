//! Annotations as colours, with the legend that explains them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cladix_core::{Annotation, Partition, Values};

use crate::error::check_count;
use crate::layout::{extent, widened};
use crate::{Colour, ColourMap, ColourScale, Error, Marker, Palette, Palettes};

/// Maps for numeric annotations, in turn. None is a heatmap's default.
const RAMPS: [&str; 4] = ["Greens", "Purples", "Oranges", "Blues"];
/// Categories beyond which a legend only counts the rest.
const MOST_SWATCHES: usize = 40;

/// An annotation in colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The name of the annotation.
    pub name: String,
    /// The colour of each item.
    pub colours: Vec<Colour>,
    /// What the colours mean.
    pub legend: Legend,
}

impl Key {
    /// The colour that stands for several `items`: that of their median or commonest category.
    pub(crate) fn typical(&self, items: &[usize]) -> Colour {
        let mut counts = BTreeMap::new();
        items.iter().for_each(|&item| *counts.entry(self.colours[item]).or_insert(0) += 1);
        let median = self.legend.bar.as_ref().and_then(|scale| {
            let mut counts = counts.clone();
            let ranked = scale.map.colours().iter().flat_map(|colour| {
                std::iter::repeat_n(*colour, counts.remove(colour).unwrap_or(0))
            });
            let ranked: Vec<_> = ranked.collect();
            ranked.get(ranked.len() / 2).copied()
        });
        let commonest = || counts.iter().max_by_key(|&(_, count)| count).map(|(&colour, _)| colour);
        median.or_else(commonest).unwrap_or(Colour::FAINT)
    }
}

/// What some colours mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The heading.
    pub title: String,
    /// A colour bar, for numbers.
    pub bar: Option<ColourScale>,
    /// Single colours, below any bar.
    pub swatches: Vec<Swatch>,
}

/// One line of a [`Legend`].
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// What it stands for.
    pub label: String,
    /// Its colour.
    pub colour: Colour,
    /// Its shape, if it is not a plain block.
    pub marker: Option<Marker>,
}

impl Swatch {
    pub(crate) fn block(label: impl Into<String>, colour: Colour) -> Self {
        Self { label: label.into(), colour, marker: None }
    }
}

impl Legend {
    pub(crate) fn of(title: &str, swatches: impl ExactSizeIterator<Item = Swatch>) -> Self {
        let more = swatches.len().saturating_sub(MOST_SWATCHES);
        let rest = (more > 0).then(|| Swatch::block(format!("and {more} more"), Colour::WHITE));
        let swatches = swatches.take(MOST_SWATCHES).chain(rest).collect();
        Self { title: title.into(), bar: None, swatches }
    }

    /// The number and size of each cluster, with its marker if the figure has `markers`.
    pub(crate) fn of_clusters(partition: &Partition, colours: &[Colour], markers: bool) -> Self {
        let swatch = |(cluster, size): (usize, &usize)| Swatch {
            label: format!("{} (n = {size})", cluster + 1),
            colour: colours[cluster],
            marker: markers.then(|| Marker::of(cluster)),
        };
        Self::of("Cluster", partition.sizes().iter().enumerate().map(swatch))
    }

    /// A colour bar, with the colour of missing values if there are `gaps`.
    pub(crate) fn of_scale(title: &str, scale: ColourScale, gaps: bool) -> Self {
        let swatches = Vec::from_iter(gaps.then(|| Swatch::block("missing", scale.missing)));
        Self { title: title.into(), bar: Some(scale), swatches }
    }
}

/// Gives the annotations of one figure their colours, so that no two share any while there are enough.
pub(crate) struct Keys<'a> {
    palettes: &'a Palettes,
    colours_used: usize,
    ramps_used: usize,
    made: Vec<(&'a Annotation, Key)>,
}

impl Palettes {
    /// Whether `name` is that of `annotation`, whatever its case and outer spaces.
    pub fn is_for(name: &str, annotation: &Annotation) -> bool {
        name.trim().to_lowercase() == annotation.name.trim().to_lowercase()
    }

    /// Starts on a figure that shows so many `clusters` in colour.
    pub(crate) fn keys(&self, clusters: usize) -> Keys<'_> {
        let colours_used = clusters.min(super::palette::SAFE.len());
        Keys { palettes: self, colours_used, ramps_used: 0, made: Vec::new() }
    }
}

impl<'a> Keys<'a> {
    /// The key of an `annotation` of so many `items`. Asking again gives the same one.
    pub fn of(&mut self, annotation: &'a Annotation, items: usize) -> Result<Key, Error> {
        let known = self.made.iter().find(|(known, _)| std::ptr::eq(*known, annotation));
        let key = known.map(|(_, key)| key.clone()).unwrap_or_else(|| self.make(annotation));
        check_count("values in an annotation", items, key.colours.len())?;
        self.made.push((annotation, key.clone()));
        Ok(key)
    }

    fn make(&mut self, annotation: &Annotation) -> Key {
        let name = &annotation.name;
        let palette =
            self.palettes.annotations.iter().find(|(known, _)| Palettes::is_for(known, annotation));
        let palette = palette.map(|(_, palette)| palette);
        let are_codes =
            matches!(&annotation.values, Values::Numbers(numbers) if are_codes(numbers));
        let map = match palette {
            None | Some(Palette::Listed(_)) if are_codes => None,
            None => Some(ColourMap::known(RAMPS[self.ramps_used % RAMPS.len()])),
            Some(Palette::Map(map)) => Some(map.clone()),
            Some(Palette::Listed(stops)) => ColourMap::through(stops),
            Some(_) => None,
        };
        let (colours, legend) = match (&annotation.values, map) {
            (Values::Numbers(numbers), Some(map)) => self.of_numbers(name, numbers, map),
            _ => self.of_categories(name, &annotation.texts(), palette.unwrap_or(&Palette::Safe)),
        };
        Key { name: name.clone(), colours, legend }
    }

    fn of_numbers(&mut self, name: &str, numbers: &[f64], map: ColourMap) -> (Vec<Colour>, Legend) {
        self.ramps_used += 1;
        // The palest end of a ramp would vanish on white.
        let pale = map.colours().iter().take_while(|colour| colour.lightness() > 90.0).count();
        let map = ColourMap::through(&map.colours()[pale..]).unwrap_or(map);
        let limits = widened(extent(numbers.iter().copied()));
        let scale = ColourScale { map, limits, exceeded: [false; 2], missing: Colour::FAINT };
        let colours = numbers.iter().map(|&number| scale.colour(number)).collect();
        (colours, Legend::of_scale(name, scale, numbers.iter().any(|number| number.is_nan())))
    }

    fn of_categories(
        &mut self,
        name: &str,
        texts: &[Option<String>],
        palette: &Palette,
    ) -> (Vec<Colour>, Legend) {
        let distinct: BTreeSet<_> = texts.iter().flatten().collect();
        let mut names: Vec<String> = distinct.into_iter().cloned().collect();
        let number = |name: &String| name.parse().unwrap_or(f64::INFINITY);
        names.sort_by(|a, b| number(a).total_cmp(&number(b)));
        let chosen = palette.for_categories(&names, self.colours_used);
        if *palette == Palette::Safe {
            self.colours_used += names.len();
        }
        let by_name: HashMap<_, _> = names.iter().zip(chosen.iter().copied()).collect();
        let colour = |text: &Option<String>| text.as_ref().map_or(Colour::FAINT, |t| by_name[t]);
        let swatches = names.iter().zip(chosen).map(|(name, colour)| Swatch::block(name, colour));
        let mut legend = Legend::of(name, swatches);
        legend
            .swatches
            .extend(texts.contains(&None).then(|| Swatch::block("missing", Colour::FAINT)));
        (texts.iter().map(colour).collect(), legend)
    }
}

/// Whether `numbers` are whole and take so few values that they read better as categories.
fn are_codes(numbers: &[f64]) -> bool {
    let mut distinct = BTreeSet::new();
    numbers.iter().filter(|number| !number.is_nan()).all(|&number| {
        distinct.insert(number as i64);
        number.fract() == 0.0 && distinct.len() <= 10
    })
}
