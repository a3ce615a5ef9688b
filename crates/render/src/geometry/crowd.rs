//! Finding room for labels that have no fixed place.

use std::collections::HashMap;

use crate::range::extent;
use crate::{Area, Point};

/// Four corners in order. They may coincide, as those of a line do.
type Quad = [Point; 4];

/// The places that are taken, filed under the squares of a grid that they touch.
#[derive(Debug)]
pub struct Crowd {
    side: f64,
    squares: HashMap<(i64, i64), Vec<Member>>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    quad: Quad,
    owner: Option<usize>,
}

impl Crowd {
    /// For labels of about this font size.
    pub fn new(em: f64) -> Self {
        Self { side: 4.0 * em, squares: HashMap::new() }
    }

    pub fn add(&mut self, quad: Quad) {
        self.file(Member { quad, owner: None });
    }

    /// Takes a place from all but its `owner`.
    pub fn add_owned(&mut self, owner: usize, quad: Quad) {
        self.file(Member { quad, owner: Some(owner) });
    }

    pub fn add_line(&mut self, points: &[Point]) {
        for ends in points.windows(2) {
            self.add([ends[0], ends[1], ends[1], ends[0]]);
        }
    }

    pub fn has_room(&self, quad: Quad) -> bool {
        self.overlapping(quad).next().is_none()
    }

    /// Whether `quad` touches no place but those of its `owner`.
    pub fn has_room_for(&self, owner: usize, quad: Quad) -> bool {
        self.overlapping(quad).all(|member| member.owner == Some(owner))
    }

    fn file(&mut self, member: Member) {
        for square in self.touched(member.quad) {
            self.squares.entry(square).or_default().push(member);
        }
    }

    fn overlapping(&self, quad: Quad) -> impl Iterator<Item = &Member> {
        let near = self.touched(quad).filter_map(|square| self.squares.get(&square)).flatten();
        near.filter(move |other| !separates(&quad, &other.quad) && !separates(&other.quad, &quad))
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
        let shadow = |quad: &Quad| extent(quad.map(|[x, y]| x * normal[0] + y * normal[1]));
        let [a_start, a_end] = shadow(a);
        let [b_start, b_end] = shadow(b);
        a_end < b_start || b_end < a_start
    })
}
