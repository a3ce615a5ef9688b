//! Follows the lineages from the root down.

use cladix_core::Merges;

use super::{Departure, Lineage, Stable, Ties};
use crate::Basis;
use crate::basis::reaches;
use crate::cut::TIED;

/// `heights` has one for each merge, and none below that of a part.
pub fn condense(
    settings: &Stable,
    merges: &Merges,
    heights: &[f64],
    basis: &Basis,
) -> (Vec<Lineage>, Vec<Departure>) {
    let items = merges.items();
    let sizes = basis.sizes(merges);
    let root = sizes.len() - 1;
    let mut descent = Descent {
        settings,
        merges,
        heights,
        basis,
        fates: vec![Fate::Undone; sizes.len()],
        sizes,
        lineages: Vec::new(),
        stack: Vec::new(),
        large_parts: Vec::new(),
    };
    descent.begin_lineage(root, None, 0.0);
    for node in (0..=root).rev() {
        match descent.fates[node] {
            Fate::Heads(lineage) => descent.split(node, lineage as usize),
            fallen @ Fate::Fallen(..) if node >= items => {
                descent.fates[merges[node - items].left] = fallen;
                descent.fates[merges[node - items].right] = fallen;
            }
            _ => {}
        }
    }
    let departure = |(item, fate): (usize, &Fate)| match *fate {
        Fate::Fallen(lineage, density) => {
            Departure { lineage: lineage as usize, density, weight: basis.weight(item) }
        }
        _ => unreachable!("every item falls out in the end"),
    };
    (descent.lineages, descent.fates[..items].iter().enumerate().map(departure).collect())
}

/// What the splits above a node have made of it.
#[derive(Clone, Copy)]
enum Fate {
    /// It came apart together with its parent.
    Undone,
    /// It is all that is left of this lineage.
    Heads(u32),
    /// It has fallen out of this lineage at this density.
    Fallen(u32, f64),
}

struct Descent<'a> {
    settings: &'a Stable,
    merges: &'a Merges,
    heights: &'a [f64],
    basis: &'a Basis<'a>,
    /// Of each node.
    sizes: Vec<f64>,
    fates: Vec<Fate>,
    lineages: Vec<Lineage>,
    stack: Vec<usize>,
    large_parts: Vec<usize>,
}

impl Descent<'_> {
    fn begin_lineage(&mut self, node: usize, parent: Option<usize>, birth: f64) {
        self.fates[node] = Fate::Heads(self.lineages.len() as u32);
        let size = self.sizes[node];
        let lineage = Lineage { parent, birth, death: birth, size, stability: 0.0, cluster: None };
        self.lineages.push(lineage);
    }

    /// The height at which a node comes apart. An item comes apart into its copies.
    fn height(&self, node: usize) -> f64 {
        match node.checked_sub(self.merges.items()) {
            Some(row) => self.heights[row],
            None => self.basis.core_distances.map_or(0.0, |cores| cores[node]),
        }
    }

    /// Takes apart the node that heads a `lineage`.
    fn split(&mut self, top: usize, lineage: usize) {
        let density = self.height(top).abs().recip();
        let mut leaving = self.shed_small_parts(top, lineage, density);
        if let [only] = self.large_parts[..] {
            self.fates[only] = Fate::Heads(lineage as u32);
        } else {
            for at in 0..self.large_parts.len() {
                leaving += self.sizes[self.large_parts[at]];
                self.begin_lineage(self.large_parts[at], Some(lineage), density);
            }
        }
        let lineage = &mut self.lineages[lineage];
        lineage.death = density;
        lineage.stability += leaving * (density - lineage.birth);
    }

    /// Lists the large parts of `top`, lets the others fall out, and returns their weight.
    fn shed_small_parts(&mut self, top: usize, lineage: usize, density: f64) -> f64 {
        // No lineage can begin at an infinite density, where it would have no time to last.
        let tied_from = match self.settings.ties {
            _ if density.is_infinite() => 0.0,
            Ties::Together => self.height(top) * (1.0 - TIED),
            Ties::InTurn => f64::INFINITY,
        };
        let mut fallen = 0.0;
        self.large_parts.clear();
        self.stack.push(top);
        while let Some(node) = self.stack.pop() {
            let is_large = reaches(self.sizes[node], self.settings.min_size);
            match node.checked_sub(self.merges.items()) {
                _ if is_large && node != top && self.height(node) < tied_from => {
                    self.large_parts.push(node);
                }
                Some(row) if is_large || node == top => {
                    self.stack.extend([self.merges[row].right, self.merges[row].left]);
                }
                _ => {
                    self.fates[node] = Fate::Fallen(lineage as u32, density);
                    fallen += self.sizes[node];
                }
            }
        }
        fallen
    }
}
