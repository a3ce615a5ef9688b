//! Files with two plausible readings, which stop and offer remedies that work.

use cladix_core::{Explain, Remedy, Setting};
use cladix_io::{Case, Content, Kind, Options, Problem, Reading, TextColumns};
use ndarray::array;

use crate::support::*;

/// The options that a front end would make of some `remedies`.
fn following(mut options: Options, remedies: &[Remedy]) -> Options {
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
            Setting::Long => options.long = list(value),
            Setting::Na => options.na = Some(list(value)),
            Setting::Ignore => options.ignore = list(value),
            Setting::Drop => options.drop = list(value),
            Setting::Factors => options.factors = list(value),
            Setting::BothWays => options.both_ways = Some(value.parse().unwrap()),
            Setting::KeepCase => options.case = Some(Case::Keep),
            Setting::FoldCase => options.case = Some(Case::Fold),
            Setting::Absent => options.absent = Some(9.0),
            Setting::Sheet => options.sheet = Some("2".into()),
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
    read(&content, following(plain(), remedies)).unwrap()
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

#[test]
fn every_remedy_of_these_messages_works() {
    let gower = || Options { text_columns: TextColumns::Categories, ..plain() };
    let distances = || as_kind(Kind::Distances);
    for (text, options) in [
        ("n,x,y\na,ND,1\nb,n.d.,2\nc,<0.5,NA\nd,7.5,4\ne,BDL,3\n", plain()),
        ("x,y\nND,1\nND,2\nBDL,5\n7.5,4\n", Options { header: Some(true), ..plain() }),
        ("n,x,y\na,0,1\nb,3+,2\nc,1,3\n", plain()),
        ("n,x,y\na,$1,1\nb,45%,2\n", plain()),
        ("n,x,y\na,46,1\nb,45%,2\n", plain()),
        ("n,x\na,950\nb,1.200\n", plain()),
        ("n,x,y\na,1,2\nb,3,4\nc,9,9\nMedian,1,1\n", plain()),
        ("n,x,y\nAnn,1,2\nBob,3,4\nMax,3,4\n", plain()),
        ("n,gene\na,Aa\nb,aa\nc,Aa\n", gower()),
        ("n,colour\na,red\nb,ｒｅｄ.\nc,red\n", gower()),
        ("gene,chr,a,b\np,1,2,3\nq,2,4,4\nr,X,1,9\n", Options { transpose: true, ..plain() }),
        ("n,metal\na,Na\nb,Ca\nc,K\n", gower()),
        ("land,year,gdp\nAT,2001,1.5\nAT,2002,2.5\nBE,2001,3.5\nBE,2002,1.1\n", plain()),
        ("a,x,u,1\na,y,u,2\nb,x,v,3\nb,y,v,5\n", plain()),
        ("i,f,v\na,x,1\na,y,ND\nb,x,2\nb,y,NA\n", Options { long: list("i,f,v"), ..plain() }),
        (",a,b,c\na,0,1,2\nb,5,0,1\nc,2,1,0\n", plain()),
        ("3\na\nb 99\nc 80 81\n", plain()),
        ("2\na 0 1\nb 1 0\n2\na 0 2\nb 2 0\n", plain()),
        ("0,1,3,2\n3,2,4,3\n", plain()),
        ("a,b,1\nb,c,2\n", distances()),
        ("a,b,1\nb,a,2\n", distances()),
    ] {
        let error = read(text, options.clone()).expect_err(text);
        assert!(!error.remedies().is_empty(), "{text:?}: {error}");
        for remedy in error.remedies() {
            let result = read(text, following(options.clone(), std::slice::from_ref(&remedy)));
            result.unwrap_or_else(|error| panic!("{text:?} with {remedy}: {error}"));
        }
    }
}

#[test]
fn pairs_are_known_by_their_names_whatever_else_the_rows_hold() {
    for text in [
        "Ref,Query,d,shared\na,b,1,5/9\na,c,3,2/9\nb,c,2,1/9\n",
        "run,q,s,d,evalue\nx,a,b,1,1e-5\nx,a,c,3,0.1\nx,b,c,2,0\n",
        "source,target,d\n7,8,1\n7,9,3\n8,9,2\n",
        ",0,1,2\n0,a,b,1\n1,a,c,3\n2,b,c,2\n",
        "é,b,1\ne\u{301},c,3\nb,c,2\n",
    ] {
        let reading = check(text, &[Setting::Kind.to(Kind::Distances)]);
        assert_eq!(distances_of(&reading), [1.0, 3.0, 2.0], "{text:?}");
    }
    let numbered = array![[0, 1, 1], [0, 2, 3], [0, 3, 7], [1, 2, 2], [1, 3, 6], [2, 3, 4]];
    let reading =
        check(npy(numbered.mapv(f64::from).into_dyn()), &[Setting::Kind.to(Kind::Distances)]);
    assert_eq!(distances_of(&reading), [1.0, 3.0, 7.0, 2.0, 6.0, 4.0]);
}

#[test]
fn ordinary_tables_raise_no_doubt() {
    for text in [
        "n,q1,q2,age\na,yes,no,20\nb,no,no,31\nc,yes,no,45\nd,no,yes,52\n",
        "kind,isle,mass\np,N,1\np,N,2\np,S,3\nq,S,4\nq,S,5\nq,S,7\n",
        "block,feed,x,y\nI,p,1,2\nI,q,3,1\nII,p,2,2\nII,q,5,7\n",
        "n,x\na,1.200\nb,3.456\nc,12.500\n",
        "state,x,y\nOH,1,2\nPA,5,1\nSC,2,2\nSD,7,9\n",
        "dog,x,y\nRex,1,2\nSam,5,1\nMax,2,9\n",
        "id,symbol,x\np,p,1\nq,Q1,2\nr,r,3\ns,s,5\n",
        "side,x,y\nN,1,2\nN,5,1\nS,2,2\nS,7,9\n",
        "n,colour,x\na,Red,1\nb,red,2\n",
    ] {
        let reading = read(text, plain()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(cells_of(&reading).nrows(), text.lines().count() - 1, "{text:?}");
    }
}
