//! The graph of neighbours, where it is known before any distance is.

use cladix_linkage::Graph;

use super::Connect;
use crate::{Error, Note, Prepared};

/// What the settings say about which items are neighbours.
#[derive(Default)]
pub struct Neighbours {
    pub graph: Option<Graph>,
}

impl Neighbours {
    /// Those of the items that are left once the data is `prepared`.
    pub fn of(prepared: &Prepared) -> Result<(Self, Vec<Note>), Error> {
        let is_in_order = prepared.settings().building.connect == Some(Connect::Order);
        Ok((Self { graph: is_in_order.then(|| Graph::in_order(prepared.items())) }, Vec::new()))
    }
}
