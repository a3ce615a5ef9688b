//! The panels and the scale of a bar chart.

use super::panels::panel_columns;
use crate::range::extent;
use crate::{BarChart, BarPanel, Error, Note};

/// Panels beyond which a chart leaves the rest out.
const MOST_PANELS: usize = 48;

/// What a [`BarChart`] shows.
#[derive(Clone, Debug, PartialEq)]
pub struct BarGeometry<'a> {
    /// The panels that are drawn.
    pub panels: &'a [BarPanel],
    /// Whether they stand in one row and share the labels of the first.
    pub side_by_side: bool,
    /// The bars that a panel has room for, which is the most that any has.
    pub slots: usize,
    /// The values at the ends of the scale.
    pub limits: [f64; 2],
    /// Says so if panels are left out.
    pub note: Option<Note>,
}

impl BarChart {
    /// Chooses the panels and their common scale.
    ///
    /// # Errors
    /// There is no panel.
    pub fn geometry(&self) -> Result<BarGeometry<'_>, Error> {
        let all = self.panels.len();
        if all == 0 {
            return Err(Error::NoPanels);
        }
        let shown = all.min(MOST_PANELS);
        let values = self.panels.iter().flat_map(|panel| &panel.bars).map(|bar| bar.value);
        Ok(BarGeometry {
            panels: &self.panels[..shown],
            side_by_side: self.side_by_side,
            slots: self.panels[..shown].iter().map(|panel| panel.bars.len()).fold(1, usize::max),
            limits: extent(values.chain([0.0])),
            note: (shown < all).then_some(Note::Panels { shown, all }),
        })
    }
}

impl BarGeometry<'_> {
    /// The panels in a row, where there is room for `most` that each have their own labels.
    pub fn columns(&self, most: usize) -> usize {
        if self.side_by_side { self.panels.len() } else { panel_columns(self.panels.len(), most) }
    }
}
