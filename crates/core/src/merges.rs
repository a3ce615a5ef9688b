use ndarray::{Array2, ArrayView2};

use crate::memory::room;
use crate::simd::prefetch;
use crate::{Error, MergeFault};

/// One row of a linkage matrix. Of n items, nodes below n are the items and row t makes node n + t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The lower-numbered child.
    pub left: usize,
    /// The higher-numbered child.
    pub right: usize,
    /// The distance at which they merge: plain, never squared.
    pub height: f64,
    /// The number of items in both together.
    pub size: usize,
}

/// A merge as an algorithm finds it, with each cluster known by any one of its items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// An item of one cluster.
    pub a: usize,
    /// An item of the other.
    pub b: usize,
    /// The distance at which they merge.
    pub height: f64,
}

/// A legal linkage matrix in SciPy's convention: n − 1 merges, children before parents, each node
/// used once, sizes that add up, and finite heights that are not negative.
///
/// ```
/// use cladix_core::{Link, Merges};
///
/// let links = [Link { a: 2, b: 1, height: 0.5 }, Link { a: 0, b: 1, height: 2.0 }];
/// let matrix = Merges::from_links(&links)?.to_matrix();
/// assert_eq!(matrix, ndarray::array![[1.0, 2.0, 0.5, 2.0], [0.0, 3.0, 2.0, 3.0]]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merges(Vec<Merge>);

impl Merges {
    /// Checks `merges`, and puts the lower child of each on the left. No merges means one item.
    pub fn new(mut merges: Vec<Merge>) -> Result<Self, Error> {
        let items = merges.len() + 1;
        // A node's size drops to 0 when it is used.
        let mut sizes = vec![1; items];
        for (row, merge) in merges.iter_mut().enumerate() {
            let bad = |reason| Err(Error::BadMerge { row, reason });
            (merge.left, merge.right) = (merge.left.min(merge.right), merge.left.max(merge.right));
            if merge.right >= items + row {
                return bad(MergeFault::UnmadeNode);
            }
            let parts = [merge.left, merge.right].map(|node| std::mem::take(&mut sizes[node]));
            if parts.contains(&0) {
                return bad(MergeFault::ReusedNode);
            }
            if merge.size != parts[0] + parts[1] {
                return bad(MergeFault::WrongSize);
            }
            check_height(row, merge.height)?;
            sizes.push(merge.size);
        }
        Ok(Self(merges))
    }

    /// Numbers the nodes that `links` make, in the order given, in nearly linear time.
    ///
    /// # Errors
    /// The links do not join all items into one tree, or a height is invalid.
    pub fn from_links(links: &[Link]) -> Result<Self, Error> {
        let items = links.len() + 1;
        // Small jobs stay off the heap.
        let mut small = [Ancestry::default(); 64];
        let mut large = Vec::new();
        let nodes = small.get_mut(..2 * items).unwrap_or_else(|| {
            large = room(2 * items);
            large.resize(2 * items, Ancestry::default());
            &mut large
        });
        let mut merges = room(links.len());
        for (row, link) in links.iter().enumerate() {
            let Some(made) = u32::try_from(items + row).ok().filter(|_| link.a.max(link.b) < items)
            else {
                return Err(Error::BadMerge { row, reason: MergeFault::UnknownItem });
            };
            if let (Some(near), Some(far)) = (links.get(row + 16), links.get(row + 32)) {
                fetch_ahead(nodes, near, far);
            }
            let a = adopt_root(nodes, link.a, made);
            let b = adopt_root(nodes, link.b, made);
            if a.max(b) == items + row || a == b {
                return Err(Error::BadMerge { row, reason: MergeFault::SameCluster });
            }
            check_height(row, link.height)?;
            let merges_below = nodes[a].merges_below + nodes[b].merges_below + 1;
            nodes[a].above = made;
            nodes[b].above = made;
            nodes[items + row].merges_below = merges_below;
            merges.push(Merge {
                left: a.min(b),
                right: a.max(b),
                height: link.height + 0.0,
                size: merges_below as usize + 1,
            });
        }
        Ok(Self(merges))
    }

    /// Reads SciPy's (n − 1) × 4 array.
    pub fn from_matrix(matrix: ArrayView2<f64>) -> Result<Self, Error> {
        Error::check_count("columns in a linkage matrix", 4, matrix.ncols())?;
        let merges = matrix.rows().into_iter().enumerate().map(|(row, cells)| {
            let whole = |column: usize| match cells[column] {
                cell if cell >= 0.0 && cell.fract() == 0.0 => Ok(cell as usize),
                _ => Err(Error::BadMerge { row, reason: MergeFault::NotACount }),
            };
            Ok(Merge { left: whole(0)?, right: whole(1)?, height: cells[2], size: whole(3)? })
        });
        Self::new(merges.collect::<Result<_, _>>()?)
    }

    /// SciPy's (n − 1) × 4 array.
    pub fn to_matrix(&self) -> Array2<f64> {
        linkage_matrix(self)
    }

    /// The number of items, which is one more than the number of merges.
    pub fn items(&self) -> usize {
        self.0.len() + 1
    }

    /// The height of each merge.
    pub fn heights(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        self.0.iter().map(|merge| merge.height)
    }
}

/// SciPy's array of any `merges`, with their children as they stand.
pub fn linkage_matrix(merges: &[Merge]) -> Array2<f64> {
    let cells = |m: &Merge| [m.left as f64, m.right as f64, m.height, m.size as f64];
    merges.iter().map(cells).collect::<Vec<_>>().into()
}

impl From<Merge> for (usize, usize, f64, usize) {
    fn from(Merge { left, right, height, size }: Merge) -> Self {
        (left, right, height, size)
    }
}

impl From<(usize, usize, f64, usize)> for Merge {
    fn from((left, right, height, size): (usize, usize, f64, usize)) -> Self {
        Self { left, right, height, size }
    }
}

impl<'a> IntoIterator for &'a Merges {
    type Item = &'a Merge;
    type IntoIter = std::slice::Iter<'a, Merge>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl From<Merges> for Vec<Merge> {
    fn from(merges: Merges) -> Self {
        merges.0
    }
}

impl std::ops::Deref for Merges {
    type Target = [Merge];

    fn deref(&self) -> &[Merge] {
        &self.0
    }
}

/// What [`Merges::from_links`] knows of a node.
#[derive(Clone, Copy, Default)]
struct Ancestry {
    /// A node on the way to the root of its tree so far, or 0 for that root.
    above: u32,
    merges_below: u32,
}

/// The root above `node`. Every node on the way is pointed at the new root, `made`.
fn adopt_root(nodes: &mut [Ancestry], mut node: usize, made: u32) -> usize {
    while nodes[node].above != 0 {
        node = std::mem::replace(&mut nodes[node].above, made) as usize;
    }
    node
}

/// The items come in no order, so their way up is fetched in two steps ahead of time.
fn fetch_ahead(nodes: &[Ancestry], near: &Link, far: &Link) {
    let above = |item: usize| nodes.get(item).map_or(0, |node| node.above as usize);
    for node in [far.a, far.b, above(near.a), above(near.b)] {
        prefetch(nodes, node);
    }
}

fn check_height(row: usize, height: f64) -> Result<(), Error> {
    if (0.0..f64::INFINITY).contains(&height) {
        return Ok(());
    }
    Err(Error::BadMerge { row, reason: MergeFault::BadHeight })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_illegal_row_is_named() {
        for (second, expected) in [
            ([2.0, 4.0, 2.0, 3.0], "no earlier row"),
            ([1.0, 3.0, 2.0, 3.0], "second time"),
            ([2.0, 2.0, 2.0, 2.0], "second time"),
            ([2.0, 3.0, 2.0, 4.0], "size"),
            ([2.0, 3.0, f64::NAN, 3.0], "height"),
            ([2.5, 3.0, 2.0, 3.0], "no count"),
        ] {
            let matrix = Array2::from(vec![[0.0, 1.0, 1.0, 2.0], second]);
            let message = Merges::from_matrix(matrix.view()).unwrap_err().to_string();
            assert!(message.starts_with("row 1") && message.contains(expected), "{message}");
        }
    }

    #[test]
    fn links_must_span_the_items() {
        for (a, b) in [(1, 0), (0, 0), (2, 2), (0, 3)] {
            let links = [Link { a: 0, b: 1, height: 1.0 }, Link { a, b, height: 1.0 }];
            assert!(matches!(Merges::from_links(&links), Err(Error::BadMerge { row: 1, .. })));
        }
    }
}
