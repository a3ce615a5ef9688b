use cladix_core::{Merge, Merges};

use crate::{Error, Order, Tree};

/// A dendrogram as R's `hclust` and Julia's `Hclust` hold it. Everything counts from 1.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hclust {
    /// The two parts of each merge: −i for item i, and t for the result of merge t.
    pub merge: Vec<[i64; 2]>,
    /// The height of each merge.
    pub height: Vec<f64>,
    /// The items from left to right.
    pub order: Vec<usize>,
    /// The label of each item.
    pub labels: Option<Vec<String>>,
}

impl Tree {
    /// The tree in R's form. The parts of a merge are in drawing order, since `as.dendrogram` goes by
    /// them; for a tree in merge order that is R's own convention.
    ///
    /// ```
    /// let hclust = cladix_tree::Tree::from_newick("(c:3,(a:1,b:1):2);")?.to_hclust()?;
    /// assert_eq!(hclust.merge, [[-2, -3], [-1, 1]]);
    /// assert_eq!(hclust.height, [1.0, 3.0]);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The tree has no heights.
    pub fn to_hclust(&self) -> Result<Hclust, Error> {
        let merges = self.merges()?;
        let items = self.items() as i64;
        let layout = self.layout();
        let mut starts: Vec<_> =
            self.nodes().take(self.items()).map(|leaf| layout.span(leaf).start).collect();
        let in_r = |node: i64| if node < items { -node - 1 } else { node - items + 1 };
        let mut rows = Vec::with_capacity(merges.len());
        for merge in &merges {
            let mut parts = [merge.left, merge.right];
            parts.sort_by_key(|&part| starts[part]);
            starts.push(starts[parts[0]]);
            rows.push(parts.map(|part| in_r(part as i64)));
        }
        let order = layout.order.iter().map(|item| item + 1).collect();
        Ok(Hclust {
            merge: rows,
            height: merges.heights().collect(),
            order,
            labels: Some(self.labels.clone()),
        })
    }

    /// Reads R's form.
    ///
    /// # Errors
    /// A merge is not legal, or the order is not a list of all items.
    pub fn from_hclust(hclust: Hclust) -> Result<Self, Error> {
        let items = hclust.merge.len() + 1;
        cladix_core::Error::check_count("heights", items - 1, hclust.height.len())?;
        let mut merges: Vec<Merge> = Vec::new();
        for (parts, &height) in hclust.merge.iter().zip(&hclust.height) {
            let [left, right] = parts.map(|part| match part.unsigned_abs() as usize {
                item if part < 0 && item <= items => item - 1,
                row if part > 0 && row < items => items + row - 1,
                _ => usize::MAX,
            });
            let size = |node: usize| {
                node.checked_sub(items)
                    .and_then(|row| merges.get(row))
                    .map_or(1, |merge| merge.size.min(items))
            };
            merges.push(Merge { left, right, height, size: size(left) + size(right) });
        }
        let order: Vec<_> = hclust.order.iter().map(|item| item.wrapping_sub(1)).collect();
        Self::from_merges(&Merges::new(merges)?, hclust.labels)?.ordered(Order::Like(&order))
    }
}
