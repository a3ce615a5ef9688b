//! The rounded centres, packed so that a vector holds one word of several clusters.

use cladix_core::memory::room;
use cladix_core::parallel;

use super::Sites;
use super::code::{Coding, Scratch, Terms};
use crate::NONE;

/// The clusters of a panel: two of the widest vectors.
pub const WIDTH: usize = 32;

/// One word of each cluster of a panel.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Line(pub [u32; WIDTH]);

/// The numbers and [`Terms`] of a panel's clusters.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Head {
    pub squares: [f32; WIDTH],
    pub margins: [f32; WIDTH],
    pub scales: [f32; WIDTH],
    pub marks: [f32; WIDTH],
    pub clusters: [u32; WIDTH],
}

impl Head {
    const EMPTY: Self = Self {
        squares: [Terms::GONE.square; WIDTH],
        margins: [Terms::GONE.margin; WIDTH],
        scales: [Terms::GONE.scale; WIDTH],
        marks: [Terms::GONE.mark; WIDTH],
        clusters: [NONE; WIDTH],
    };

    fn set(&mut self, lane: usize, terms: Terms) {
        self.squares[lane] = terms.square;
        self.margins[lane] = terms.margin;
        self.scales[lane] = terms.scale;
        self.marks[lane] = terms.mark;
    }
}

/// A place is a panel and a lane in it.
#[derive(Clone, Debug, Default)]
pub struct Panels {
    pub coding: Coding,
    pub heads: Vec<Head>,
    lines: Vec<Line>,
}

impl Panels {
    /// Rounds and packs `clusters`, in this order.
    pub fn new(sites: &Sites, clusters: &[u32], coding: Coding) -> Self {
        let mut panels = Self::empty(clusters.len(), coding);
        let threads = parallel::threads_for(10 * clusters.len() * sites.columns());
        let mut team = vec![(Scratch::default(), vec![0; coding.words]); threads];
        let tasks = panels.each_panel().zip(clusters.chunks(WIDTH));
        parallel::share(&mut team, tasks, |(scratch, words), ((head, lines), clusters)| {
            for (lane, &cluster) in clusters.iter().enumerate() {
                head.clusters[lane] = cluster;
                head.set(lane, coding.encode(sites, cluster, scratch, words));
                write_lane(lines, lane, words.iter().copied());
            }
        });
        panels
    }

    /// Just the clusters at these `places`, in this order.
    pub fn select(&self, places: &[u32]) -> Self {
        let mut panels = Self::empty(places.len(), self.coding);
        let threads = parallel::threads_for(2 * places.len() * self.coding.words);
        let tasks = panels.each_panel().zip(places.chunks(WIDTH));
        parallel::for_each(threads, tasks, |((head, lines), places)| {
            for (lane, &place) in places.iter().enumerate() {
                let place = place as usize;
                head.clusters[lane] = self.cluster(place);
                head.set(lane, self.terms(place));
                write_lane(lines, lane, self.words(place));
            }
        });
        panels
    }

    /// Overwrites what is at `place`.
    pub fn write(
        &mut self,
        place: usize,
        cluster: u32,
        terms: Terms,
        words: impl Iterator<Item = u32>,
    ) {
        let lines = &mut self.lines[place / WIDTH * self.coding.words..][..self.coding.words];
        write_lane(lines, place % WIDTH, words);
        self.heads[place / WIDTH].clusters[place % WIDTH] = cluster;
        self.heads[place / WIDTH].set(place % WIDTH, terms);
    }

    /// Keeps the cluster at `place` out of every search.
    pub fn remove(&mut self, place: usize) {
        self.heads[place / WIDTH].set(place % WIDTH, Terms::GONE);
    }

    #[inline(always)]
    pub fn lines(&self, panel: usize) -> &[Line] {
        &self.lines[panel * self.coding.words..][..self.coding.words]
    }

    pub fn cluster(&self, place: usize) -> u32 {
        self.heads[place / WIDTH].clusters[place % WIDTH]
    }

    pub fn terms(&self, place: usize) -> Terms {
        let head = &self.heads[place / WIDTH];
        let lane = place % WIDTH;
        Terms {
            square: head.squares[lane],
            margin: head.margins[lane],
            scale: head.scales[lane],
            mark: head.marks[lane],
        }
    }

    pub fn words(&self, place: usize) -> impl Iterator<Item = u32> {
        self.lines(place / WIDTH).iter().map(move |line| line.0[place % WIDTH])
    }

    pub fn empty(places: usize, coding: Coding) -> Self {
        let count = places.div_ceil(WIDTH);
        let mut lines = room(count * coding.words);
        lines.resize(count * coding.words, Line([0; WIDTH]));
        Self { coding, heads: vec![Head::EMPTY; count], lines }
    }

    fn each_panel(&mut self) -> impl Iterator<Item = (&mut Head, &mut [Line])> {
        self.heads.iter_mut().zip(self.lines.chunks_exact_mut(self.coding.words))
    }
}

fn write_lane(lines: &mut [Line], lane: usize, words: impl Iterator<Item = u32>) {
    for (line, word) in lines.iter_mut().zip(words) {
        line.0[lane] = word;
    }
}
