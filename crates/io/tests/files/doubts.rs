//! Files with two plausible readings, which stop and offer remedies that work.

use cladix_core::{Explain, Remedy, Setting};
use cladix_io::{Content, Kind, Options, Problem, Reading};
use ndarray::array;

use crate::support::*;

/// The options that a front end would make of some `remedies`.
fn following(remedies: &[Remedy]) -> Options {
    let mut options = plain();
    for remedy in remedies {
        let value = remedy.value.text();
        match remedy.setting {
            Setting::Kind => options.kind = Some(value.parse().unwrap()),
            Setting::Decimal => options.decimal = Some(value.parse().unwrap()),
            Setting::Totals => options.totals = Some(value.parse().unwrap()),
            Setting::Skip => options.skip = Some(value.parse().unwrap()),
            Setting::Separator => options.separator = Some(value.as_bytes()[0]),
            Setting::Header => options.header = Some(value == "yes"),
            Setting::Label => options.label = Some(value.into()),
            other => panic!("{other} is no option of reading"),
        }
    }
    options
}

/// `content` is in doubt, and reads once these `remedies` are followed, all of which are offered.
#[track_caller]
fn check(content: impl AsRef<[u8]>, remedies: &[Remedy]) -> Reading {
    let error = read(&content, plain()).expect_err("it should be in doubt");
    assert!(matches!(error.problem(), Problem::Ambiguous(_)), "{error}");
    assert!(remedies.iter().all(|remedy| error.remedies().contains(remedy)), "{error}");
    read(&content, following(remedies)).unwrap()
}

#[test]
fn what_the_values_mean() {
    for (text, kind) in [
        ("0,1,3\n1,0,2\n3,2,0\n", Kind::Distances),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.1\nc,.2,.1,1\n", Kind::Similarities),
        (",a,b,c\na,0,1,2\nb,5,0,1\nc,2,1,0\n", Kind::Table),
        (",a,b,c\na,0,1,2\nb,1,0,1\nc,2,1,0\nTotal,3,2,3\n", Kind::Distances),
        ("a,b,1\na,c,3\nb,c,2\n", Kind::Distances),
        ("one,two\nhund,dog\nkatze,cat\n", Kind::Words),
        (",A,B,C\n0,0,1,3\n1,1,0,2\n2,3,2,0\n", Kind::Distances),
        (",from,to,km\n0,a,b,1\n1,a,c,3\n2,b,c,2\n", Kind::Distances),
        (",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\n", Kind::Table),
    ] {
        println!("{text:?}");
        check(text, &[Setting::Kind.to(kind)]);
    }
}

#[test]
fn what_an_array_means() {
    let condensed = npy(array![1.0, 3.0, 2.0].into_dyn());
    let reading = check(condensed, &[Setting::Kind.to(Kind::Distances)]);
    assert_eq!(distances_of(&reading), [1.0, 3.0, 2.0]);

    let linkage = npy(array![[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 2.5, 3.0]].into_dyn());
    let Content::Linkage(merges) = check(linkage, &[Setting::Kind.to(Kind::Trees)]).content else {
        panic!("this is no linkage matrix")
    };
    assert!(merges.heights().eq([1.0, 2.5]));
}

#[test]
fn how_numbers_are_written() {
    for (mark, value) in [("point", 1234.0), ("comma", 1.234)] {
        let reading = check("n\tx\na\t1,234\nb\t5\n", &[Setting::Decimal.to(mark)]);
        assert_eq!(cells_of(&reading), array![[value], [5.0]]);
    }
    let reading = check("x\n1,5\n2,5\n", &[Setting::Separator.to(';')]);
    assert_eq!(cells_of(&reading), array![[1.5], [2.5]]);
}

#[test]
fn whether_the_first_row_holds_names() {
    for (text, answer, rows) in [
        ("0,1,2\n.5,.7,.1\n.2,.9,.4\n.3,.3,.8\n", "yes", 3),
        ("NO,5.4,82\nSE,10.4,83\nDK,5.8,81\n", "no", 3),
        ("protein,0,6,24\np,5.5,7.1,30.2\nq,1.1,2.4,3.3\n", "yes", 2),
        ("0,1,2\n51,35,14\n49,30,14\n70,32,47\n10,2,3\n", "yes", 4),
    ] {
        assert_eq!(cells_of(&check(text, &[Setting::Header.to(answer)])).nrows(), rows, "{text:?}");
    }
    let headed = ",Sales,,Costs,\nstore,2023,2024,2023,2024\nA,1,2,3,4\nB,2,3,4,5\nC,9,9,9,9\n";
    let reading = check(headed, &[Setting::Skip.to(1), Setting::Header.to("yes")]);
    assert_eq!(table_of(&reading).labels(), ["A", "B", "C"]);
}

#[test]
fn whether_a_row_is_a_total() {
    let kept = check("n,x,y\na,1,2\nb,3,4\nTotal,7,9\n", &[Setting::Totals.to("keep")]);
    assert_eq!(table_of(&kept).labels(), ["a", "b", "Total"]);
    let skipped = check("n,x,y\na,1,2\nb,3,4\nc,1,1\nRazem,5,7\n", &[Setting::Totals.to("skip")]);
    assert_eq!(table_of(&skipped).labels(), ["a", "b", "c"]);
}

#[test]
fn whether_a_column_only_numbers_the_rows() {
    let text = "t,x\n1,5\n2,3\n3,9\n4,1\n5,1\n6,2\n";
    assert_eq!(table_of(&check(text, &[Setting::Label.to("none")])).columns(), ["t", "x"]);
    assert_eq!(table_of(&check(text, &[Setting::Label.naming("t")])).columns(), ["x"]);
}
