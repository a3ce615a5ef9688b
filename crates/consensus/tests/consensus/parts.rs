//! A run in saved parts.

use std::ops::Range;

use cladix_consensus::{Error, Part, Replicates, Silent, Tally};
use cladix_core::numbered;
use cladix_testkit::strategy::points;
use cladix_testkit::{noise, seeded};
use proptest::prelude::*;

use crate::bootstrap;

/// A part that has been written and read again.
fn part(replicates: &dyn Replicates, numbers: Range<usize>, seed: &str) -> Part {
    let settings = [("seed".into(), seed.into())].into();
    let mut json = Vec::new();
    Part::of(replicates, numbers, settings, &Silent).unwrap().write(&mut json).unwrap();
    Part::read(str::from_utf8(&json).unwrap()).unwrap().unwrap()
}

fn majority(replicates: &dyn Replicates) -> String {
    Tally::of(replicates).unwrap().consensus(0.5).unwrap().to_newick()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn parts_join_to_the_whole_run(cells in points(2..20, 4..9), border in 1..100usize) {
        let labels = numbered(cells.nrows());
        let run = bootstrap(&cells, &labels);
        let joined = Part::join(vec![part(&run, border..100, "1"), part(&run, 0..border, "1")])?;
        prop_assert_eq!(majority(&joined), majority(&run));
    }
}

#[test]
fn parts_that_overlap_or_differ_are_refused() {
    let cells = noise(5, 9, 1);
    let labels = numbered(5);
    let run = bootstrap(&cells, &labels);
    let joined_to = |second| Part::join(vec![part(&run, 0..5, "1"), second]).unwrap_err();
    assert_eq!(joined_to(part(&run, 4..9, "1")), Error::PartsOverlap { replicate: 4 });
    let differ = Error::PartsDiffer { part: 1, setting: "seed".into() };
    assert_eq!(joined_to(part(&run, 5..9, "2")), differ);
}

/// This file must open, whole, in every later release.
#[test]
fn a_part_of_format_version_1_opens() {
    let part = Part::read(include_str!("fixtures/part-version-1.json")).unwrap().unwrap();
    assert!(part.numbers().eq(0..3));
    assert_eq!(
        majority(&Part::join(vec![part]).unwrap()),
        "((w:1.1380711874576983,x:1.1380711874576983)100:15.199408816635625,(y:2.3650803512825895,z:2.3650803512825895)100:13.972399652810733);"
    );
}
