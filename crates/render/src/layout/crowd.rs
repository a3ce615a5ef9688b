//! Finding room for labels that have no fixed place.

use std::collections::HashMap;

use crate::{Area, Point};

/// Four corners in order. They may coincide, as those of a line do.
type Quad = [Point; 4];

/// The places that are taken, filed under the squares of a grid that they touch.
#[derive(Debug)]
pub struct Crowd {
    side: f64,
    squares: HashMap<(i64, i64), Vec<Quad>>,
}

impl Crowd {
    /// For labels of about this font size.
    pub fn new(em: f64) -> Self {
        Self { side: 4.0 * em, squares: HashMap::new() }
    }

    pub fn add(&mut self, quad: Quad) {
        for square in self.touched(quad) {
            self.squares.entry(square).or_default().push(quad);
        }
    }

    pub fn add_line(&mut self, points: &[Point]) {
        points.windows(2).for_each(|ends| self.add([ends[0], ends[1], ends[1], ends[0]]));
    }

    pub fn has_room(&self, quad: Quad) -> bool {
        let mut near = self.touched(quad).filter_map(|square| self.squares.get(&square)).flatten();
        near.all(|other| separates(&quad, other) || separates(other, &quad))
    }

    fn touched(&self, quad: Quad) -> impl Iterator<Item = (i64, i64)> + use<> {
        let area = Area::around(quad);
        let [min, max] = [area.min, area.max].map(|at| at.map(|x| (x / self.side).floor() as i64));
        (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |y| (x, y)))
    }
}

/// Whether a line parallel to a side of the rectangle `a` passes between it and `b`.
fn separates(a: &Quad, b: &Quad) -> bool {
    a[..3].windows(2).any(|side| {
        let normal = [side[1][1] - side[0][1], side[0][0] - side[1][0]];
        let shadow = |quad: &Quad| super::extent(quad.map(|[x, y]| x * normal[0] + y * normal[1]));
        let (a, b) = (shadow(a), shadow(b));
        a[1] < b[0] || b[1] < a[0]
    })
}
