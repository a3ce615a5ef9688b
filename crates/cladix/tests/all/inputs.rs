//! Files as people save them.

use cladix::core::Values;
use cladix::io::{Decimal, Kind, Listing, Options, TextColumns, Totals, write_npy};
use cladix::ndarray::{Array2, ArrayD, array};
use cladix::{Analysis, Data, Dataset, Measure, Missing, Settings};

use crate::common::*;

fn plain() -> Options {
    Options::default()
}

fn as_kind(kind: Kind) -> Options {
    Options { kind: Some(kind), ..plain() }
}

fn cells_of(dataset: &Dataset) -> Array2<f64> {
    dataset.table().unwrap().cells().dense().unwrap().into_owned()
}

fn npy(array: ArrayD<f64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npy(&mut bytes, array.view()).unwrap();
    bytes
}

#[test]
fn untidy_tables_read_as_the_clean_one() {
    for text in [
        "name,x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "\u{feff}name,x,y\r\nab c,1.5,2000\r\nd,-3,4\r\ne,5,6",
        "name,x,y\rab c,1.5,2000\rd,-3,4\re,5,6\r",
        "name;x;y\nab c;1,5;2.000\nd;-3;4\ne;5;6\n",
        "name\tx\ty\nab c\t1.5\t2,000\nd\t−3\t4\ne\t5\t6\n",
        "\"x\" \"y\"\n\"ab c\"  1.5 2e3\n\"d\"\t-3 4\n \"e\" 5 6\n",
        "x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "Our data, 2020\n\n,x,y\nab c,1.5,2000\n\n,,\nd,-3,4\ne,5,6\n\nSource: us\n",
        "Title,,\n,,\nname,x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\nTotal,3.5,2010\n",
        "# made by, \"us\nname, x, y,\n\"ab c\", 1.5, $2000,\n#d was checked\nd, (3), 4,\ne, 5, 6,\n",
        "sep=|\nname|x|y\nab c|1.5|2000\nd|-3|4\ne|5|6\n",
        "ab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "place,1990,1995\nab c,1.5,2000\nd,-3,4\ne,5,6\n".replace("place", "country").as_str(),
        "name\tDay 1\tDay 2\nab c\t1.5\t2000\nd\t-3\t4\ne\t5\t6\n",
        "name x y\n\"ab c\" 1,5 2000,0\nd -3,0 4,0\ne 5,0 6,0\n",
        "# name,x,y\nab c,+1.5%,2000\nd,-3%,4\ne,+5%,6\n",
        "kind,name,x,y\n,ab c,1.5,2000\n,d,-3,4\n,e,5,6\n,Total,3.5,2010\n",
        "name,x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\n,3.5,2010\n",
        "name,x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\nTotal sales,3.5,2010\nAverage,1.167,670\n",
        "name,x,y\nAll,3.5,2010\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "name,x,y\nab c,1.5,2000\nd,-3,4\nSub-total,-1.5,2004\ne,5,6\nGrand Total,3.5,2010\n",
        "name,x,y,Total\nab c,1.5,2000,2001.5\nd,-3,4,1\ne,5,6,11\n",
        "country,2023,2024\nab c,1.5,2000\ncountry,2023,2024\nd,-3,4\ne,5,6\n",
        "name,x,y\nab c,1.5,2000\nname,x,y\nd,-3,4\ne,5,6\n",
        "name,code,x,y,date\nab c,00123,1.5,₹2000,20240101\nd,90210,-3,₹4,20240301\ne,10007,5,₹6,20240102\n",
        "Region,name,x,y\nN,ab c,1.5,2000\nN,d,-3,4\nS,e,5,6\n",
        "x,y,name\n1.5,2000,ab c\n-3,4,d\n5,6,e\n",
        "name,x,SampleID,kind,y\nab c,1.5,11,None,2000\nd,-3,12,None,4\ne,5,17,NA,6\n",
    ] {
        let dataset = read(text, plain()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(dataset.labels(), ["ab c", "d", "e"], "{text:?}");
        assert_eq!(cells_of(&dataset), array![[1.5, 2000.0], [-3.0, 4.0], [5.0, 6.0]], "{text:?}");
    }
}

#[test]
fn a_large_file_splits_between_threads_even_inside_quotes() {
    let rows =
        (0..9000).map(|row| format!("\"{}\n{}\",{row}.5,1\n", "a".repeat(100), "b".repeat(50)));
    let text = rows.fold("name,x,y\n".to_owned(), |text, row| text + &row);
    assert_eq!(cells_of(&read(&text, plain()).unwrap()).column(0).sum(), 9000.0 * 4500.0);
    assert_fails(read(text.replace("\nb", " b") + "c,1\n", plain()), &["line 9002", "2 cells"]);
}

#[test]
fn labels_and_categories_stay_as_typed() {
    let dataset = read("id,kind,x\n007,None,1\n7,NA,2\nNA,None,4\n", plain()).unwrap();
    assert_eq!(dataset.labels(), ["007", "7", "NA"]);
    assert_eq!(
        dataset.annotation(" KIND").unwrap().values,
        Values::Categories(vec![Some("None".into()), None, Some("None".into())])
    );
    assert_eq!(
        dataset.describe(),
        "3 rows × 1 column (x); labels from \"id\"; not clustered: kind"
    );

    let mut csv = Vec::new();
    Listing::new(["label", "x"], AWKWARD_LABELS.map(|label| [label.into(), (-1.5).into()]))
        .write_csv(&mut csv)
        .unwrap();
    assert!(str::from_utf8(&csv).unwrap().contains("\n'=1+1,-1.5\n"));
    assert_eq!(read(csv, plain()).unwrap().labels(), AWKWARD_LABELS);
}

#[test]
fn options_choose_and_turn_columns() {
    let text = "gene,A,B,C\ng1,1,2,3\ng2,4,5,7\n";
    let turned =
        read(text, Options { transpose: true, columns: vec![" G2".into()], ..plain() }).unwrap();
    assert_eq!(
        (turned.labels().concat(), cells_of(&turned)),
        ("ABC".into(), array![[4.0], [5.0], [7.0]])
    );
    let chosen =
        read(text, Options { ignore: vec!["a".into()], annotations: vec!["c".into()], ..plain() })
            .unwrap();
    assert_eq!(
        (cells_of(&chosen), &chosen.annotation("C").unwrap().values),
        (array![[2.0], [5.0]], &Values::Numbers(vec![3.0, 7.0]))
    );
    assert_fails(
        read(text, Options { label: Some("D".into()), ..plain() }),
        &["--label \"D\"", "\"gene\""],
    );
}

#[test]
fn two_plausible_readings_stop_and_the_suggestion_works() {
    let numbered = "t,x\n1,5\n2,3\n3,9\n4,1\n5,1\n6,2\n";
    for (text, option, settled) in [
        ("0,1,3\n1,0,2\n3,2,0\n", "--as", as_kind(Kind::Distances)),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.1\nc,.2,.1,1\n", "--as", as_kind(Kind::Similarities)),
        (",a,b,c\na,0,1,2\nb,5,0,1\nc,2,1,0\n", "--as", as_kind(Kind::Table)),
        (",a,b,c\na,0,1,2\nb,1,0,1\nc,2,1,0\nTotal,3,2,3\n", "--as", as_kind(Kind::Distances)),
        ("a,b,1\na,c,3\nb,c,2\n", "--as", as_kind(Kind::Distances)),
        ("one,two\nhund,dog\nkatze,cat\n", "--as words", as_kind(Kind::Words)),
        (
            "n\tx\na\t1,234\nb\t5\n",
            "--decimal",
            Options { decimal: Some(Decimal::Point), ..plain() },
        ),
        ("x\n1,5\n2,5\n", "--separator", Options { separator: Some(b';'), ..plain() }),
        (
            "0,1,2\n.5,.7,.1\n.2,.9,.4\n.3,.3,.8\n",
            "--header",
            Options { header: Some(true), ..plain() },
        ),
        (",A,B,C\n0,0,1,3\n1,1,0,2\n2,3,2,0\n", "--as", as_kind(Kind::Distances)),
        (",from,to,km\n0,a,b,1\n1,a,c,3\n2,b,c,2\n", "--as", as_kind(Kind::Distances)),
        (
            "NO,5.4,82\nSE,10.4,83\nDK,5.8,81\n",
            "--header",
            Options { header: Some(false), ..plain() },
        ),
        (
            "protein,0,6,24\np,5.5,7.1,30.2\nq,1.1,2.4,3.3\n",
            "--header",
            Options { header: Some(true), ..plain() },
        ),
        (
            "0,1,2\n51,35,14\n49,30,14\n70,32,47\n10,2,3\n",
            "--header",
            Options { header: Some(true), ..plain() },
        ),
        (
            ",Sales,,Costs,\nstore,2023,2024,2023,2024\nA,1,2,3,4\nB,2,3,4,5\nC,9,9,9,9\n",
            "--skip 1 --header yes",
            Options { skip: Some(1), header: Some(true), ..plain() },
        ),
        (
            "n,x,y\na,1,2\nb,3,4\nTotal,7,9\n",
            "--totals",
            Options { totals: Some(Totals::Keep), ..plain() },
        ),
        (
            "n,x,y\na,1,2\nb,3,4\nc,1,1\nRazem,5,7\n",
            "--totals",
            Options { totals: Some(Totals::Skip), ..plain() },
        ),
        (",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\n", "--as", as_kind(Kind::Table)),
        (numbered, "--label", Options { label: Some("none".into()), ..plain() }),
    ] {
        println!("{text:?}");
        assert_fails(read(text, plain()), &[option]);
        read(text, settled).unwrap();
    }
    let linkage = array![[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 2.5, 3.0]];
    for (array, kind) in
        [(array![1.0, 3.0, 2.0].into_dyn(), Kind::Distances), (linkage.into_dyn(), Kind::Trees)]
    {
        assert_fails(read(npy(array.clone()), plain()), &["--as"]);
        assert_eq!(
            Analysis::new(read(npy(array), as_kind(kind)).unwrap(), Settings::default())
                .unwrap()
                .merges()
                .unwrap()[1]
                .height,
            2.5
        );
    }
}

#[test]
fn every_layout_of_distances_gives_the_same_matrix() {
    let (told, similar) = (Some(Kind::Distances), Some(Kind::Similarities));
    for (text, kind) in [
        (",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", None),
        (",a,b,c,d\na,1e-12,1,3,7\nb,1.000000000001,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", None),
        (",1,2,3,4\n1,0,1,3,7\n2,1,0,2,6\n3,3,2,0,4\n4,7,6,4,0\n", None),
        ("a.x b c d\n\"a x\" 0 1 3 7\nb 1 0 2 6\nc 3 2 0 4\nd 7 6 4 0\n", None),
        ("  4\nHomo sap 0 1 3\n  7\nb 1 0 2 6\nc 3 2 0 4\nd 7 6 4 0\n", None),
        ("4\nSample 1\nSample 2 1.0\nSample 3 3.0 2.0\nSample 4 7.0 6.0 4.0\n", None),
        (",a,b,c,d\na,0,,,\nb,1,0,,\nc,3,2,0,\nd,7,6,4,0\n", told),
        (",a,b,c,d\na,,1,3,7\nb,,,2,6\nc,,,,4\nd,,,,\n", told),
        (",a,b,c,d\na,0\nb,1,0\nc,3,2,0\nd,7,6,4,0\n", told),
        (",a,b,c\nb,1,,\nc,3,2,\nd,7,6,4\n", told),
        (",d,b,c,a\na,7,1,3,0\nb,6,0,2,1\nc,4,2,0,3\nd,0,6,4,7\n", told),
        ("a,b,c,d\n0,1,3,7\n1,0,2,6\n3,2,0,4\n7,6,4,0\n", told),
        ("0,1,3,7\n0,0,2,6\n0,0,0,4\n0,0,0,0\n", told),
        ("0\n1,0\n3,2,0\n7,6,4,0\n", told),
        ("1\n3,2\n7,6,4\n", told),
        ("0 1 3 7\n0 2 6\n0 4\n0\n", told),
        ("a,0,1,3,7\nb,0,2,6\nc,0,4\nd,0\n", told),
        ("from,to,km\na,b,1\nb,a,1\nc,a,3\na,d,7\nb,c,2\nb,d,6\nc,d,4\n", told),
        (
            "\"\", \"a a\", \"b\", \"c\", \"d\"\n\"a a\", 0, 1, 3, 7\n\"b\", 1, 0, 2, 6\n\"c\", 3, 2, 0, 4\n\"d\", 7, 6, 4, 0\n",
            None,
        ),
        (
            ",a,b,c,d,note\na,0,1,3,7,x\nb,1,0,2,6,y\nc,3,2,0,4,x\nd,7,6,4,0,x\nTotal,11,9,9,17,\n",
            told,
        ),
        ("d,c,b,a,\n7,3,1,0,a\n6,2,0,1,b\n4,0,2,3,c\n0,4,6,7,d\n", told),
        ("km,by,from,to\n1,air,a,b\n3,air,a,c\n7,sea,a,d\n2,air,b,c\n6,air,b,d\n4,air,c,d\n", told),
        (",0,1,2,3\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", told),
        ("a,,,\nb,1,,\nc,3,2,\nd,7,6,4\n", told),
        ("0\n1 0\n3 2 0\n7 6 4 0\n", told),
        ("  a b c\nb 1    \nc 3 2  \nd 7 6 4\n", told),
        ("9,8,6,2\n8,9,7,3\n6,7,9,5\n2,3,5,9\n", similar),
    ] {
        let dataset = read(text, Options { kind, ..plain() })
            .unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let Data::Distances { matrix, .. } = dataset.data else { panic!("{text:?} is no matrix") };
        assert_eq!(matrix.as_slice(), [1.0, 3.0, 7.0, 2.0, 6.0, 4.0], "{text:?}");
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let matrix_market = "%%MatrixMarket matrix coordinate integer general\n";
    for (text, expected) in [
        ("n,x,y\na,1,2\nb,12o,3\nc,4,5\n", &["line 3", "\"12o\"", "\"x\"", "\"b\""][..]),
        ("n,x,y\na,1,2\nb,#DIV/0!,3\n", &["line 3", "#DIV/0!"]),
        ("n,x,y\na,1,2 kg\nb,2,3 kg\n", &["line 2", "2 kg"]),
        ("n,x,y\na,1,5kg\nb,2,6kg\n", &["line 2", "5kg"]),
        ("n,x,y\na,1,12°C\nb,2,13°C\n", &["line 2", "12°C"]),
        ("n,x,y\na,1,12 km/h\nb,2,9 km/h\n", &["line 2", "12 km/h"]),
        ("n,x,y\na,1,CHF 200\nb,2,CHF 1'200\n", &["line 2", "CHF 200"]),
        ("n,x,y\na,1,1.2M\nb,2,$900K\n", &["line 2", "1.2M"]),
        ("n,x,y\na,1,45%\nb,2,0.46\nc,5,50%\n", &["line 3", "share or a percentage"]),
        ("n,x,y\na,1,ND\nb,2,ND\nc,8,3.2\nd,3,ND\ne,4,5.5\n", &["line 2", "ND"]),
        ("4\n0 1 3 7\n1 0 2 6\n3 2 0 4\n7 6 4 0\n", &["--as"]),
        ("x,y\n1,2\n3,inf\n", &["line 3", "inf"]),
        ("n,x,y\na,1,2\n\nb,3\nc,4,5\n", &["line 4", "2 cells"]),
        ("n,x,y\na,1,2\nb,3,4,5\nc,4,5\n", &["line 3", "4 cells"]),
        ("n,x,y\na,1,2\nb,3,4\nWyom", &["line 4", "1 cell,"]),
        ("n,x,y\r\na,1,2\r\n\"b,3,4\r\nc,4,5\r\n", &["line 3", "never closes"]),
        ("n,x,y\n\"a,1,2\n\"b\",3,4\nc,5,6\n", &["line 2", "quote"]),
        ("n,x,y\n", &["no rows"]),
        ("n,x,y\nn,x,y\n", &["no rows"]),
        ("name,2021,2022\na,1,2\nb,3,5\n\nname,2022,2023\na,2,4\n", &["line 5", "another table"]),
        ("\n", &["nothing"]),
        ("900000000\na 0 1\nb 1 0\n", &["line 1", "promises 900000000"]),
        (&format!("{matrix_market}2 2 4000000000000\n1 1 1\n"), &["line 2", "promises"]),
        (&format!("{matrix_market}2 2 2\n1 1 1\n3 1 1\n"), &["line 4", "up to 2"]),
        ("Size,Left,Right,Height\n2,0,1,1\n9,2,3,2\n", &["line 3", "size"]),
        ("// saved\n{\"version\":1,\"order\":[0,1,2]}\n", &["line 1, column 1"]),
        ("left,right,height,size\n0,1,1,2\n0,3,2,3\n", &["line 3", "second time"]),
    ] {
        assert_fails(read(text, plain()), expected);
    }
    for bad in ["-1", "NaN", "inf", "2"] {
        let other = if bad == "2" { "3" } else { bad };
        assert_fails(
            read(
                format!(",a,b,c\na,0,1,1\nb,1,0,{bad}\nc,1,{other},0\n"),
                as_kind(Kind::Distances),
            ),
            &["\"b\"", "\"c\""],
        );
    }
    assert_fails(
        read("x\n".to_owned() + &"0,".repeat(50_000_001), plain()),
        &["line 2", "limit of 100 MB"],
    );
    assert_fails(read(format!("{matrix_market}49000000 1 0\n"), plain()), &["at most 10000000"]);
    assert_fails(read(b"n,x\na,1\nCaf\xe9,2\n", plain()), &["line 3", "--encoding"]);
    assert_eq!(
        read(b"n,x\nCaf\xe9,2\n", Options { encoding: Some("latin1".into()), ..plain() })
            .unwrap()
            .labels(),
        ["Café"]
    );
    assert_fails(read(&npy(noise(9, 2, 1).into_dyn())[..200], plain()), &["promises 144 bytes"]);
    assert_fails(read(b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b", plain()), &["gzip"]);
}

#[test]
fn matrix_market_takes_names_from_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "matrix.mtx",
            "%%MatrixMarket matrix coordinate real general\n% note\n3 2 2\n3 1 1.5\n1 2 4\n",
        ),
        ("genes.tsv", "E1\tA\nE2\tB\nE3\tC\n"),
        ("barcodes.tsv", "x\ny\n"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let dataset = Dataset::read(
        folder.path(),
        &cladix::Input { options: Options { transpose: true, ..plain() }, ..Default::default() },
    )
    .unwrap();
    assert_eq!(
        (dataset.labels().concat(), dataset.table().unwrap().columns().concat()),
        ("xy".into(), "ABC".into())
    );
    assert_eq!(cells_of(&dataset), array![[0.0, 0.0, 1.5], [4.0, 0.0, 0.0]]);
}

#[test]
fn each_way_with_missing_cells_does_what_it_says() {
    let with = |missing, max_missing| {
        let dataset = read("n,g,x,y,z\na,p,1,NA,\nb,q,2,4,1\nc,q,4,8,3\n", plain()).unwrap();
        Analysis::new(dataset, Settings { missing, max_missing, ..Settings::default() })
    };
    assert_fails(
        with(None, 0.5),
        &["row 1 (\"a\"), column \"y\"", "drop-rows", "drop-columns", "pairwise", "mean"],
    );
    assert_fails(with(Some(Missing::Pairwise), 0.5), &["\"a\"", "2 of its 3", "--max-missing"]);
    assert_close(
        &[with(Some(Missing::Pairwise), 0.7).unwrap().distances().unwrap().pair(0, 1)],
        &[3f64.sqrt()],
        1e-15,
    );
    let cells = |missing| cells_of(with(Some(missing), 0.5).unwrap().dataset());
    assert_eq!(cells(Missing::Mean).row(0).to_vec(), [1.0, 6.0, 2.0]);
    assert_eq!(cells(Missing::DropColumns), array![[1.0], [2.0], [4.0]]);
    let dropped = with(Some(Missing::DropRows), 0.5).unwrap();
    assert_eq!(
        (dropped.labels().concat(), dropped.dataset().annotation("g").unwrap().texts()),
        ("bc".into(), vec![Some("q".into()); 2])
    );
}

#[test]
fn a_row_without_values_is_never_filled_in_and_a_whole_table_needs_no_pairwise() {
    let with = |text: &str, missing, metric: Measure| {
        Analysis::new(
            read(text, plain()).unwrap(),
            Settings { missing, metric: Some(metric.into()), ..Settings::default() },
        )
    };
    let sections = "n,x,y\na,1,2\nSouth,,\nb,3,4\nc,4,9\n";
    for missing in [None, Some(Missing::Mean)] {
        assert_fails(
            with(sections, missing, Measure::Euclidean),
            &["\"South\"", "no values", "drop-rows"],
        );
    }
    with(&sections.replace("South,,\n", ""), Some(Missing::Pairwise), Measure::Mahalanobis)
        .unwrap();
}

#[test]
fn workbooks_with_stray_cells_or_bare_formulas_cost_nothing_and_lose_nothing() {
    let stray = include_bytes!("fixtures/stray-cell.xlsx");
    assert_eq!(
        cells_of(&read(stray, plain()).unwrap()),
        array![[1.0, 2.0], [3.0, 5.0], [4.0, 9.0]]
    );
    assert_fails(
        read(include_bytes!("fixtures/formulas.xlsx"), plain()),
        &["line 2", "formula in column \"ratio\""],
    );
}

#[test]
fn word_lists_have_their_items_in_columns() {
    let lists = |text: &str| match read(text, as_kind(Kind::Words)).unwrap().data {
        Data::Words { labels, lists } => (labels.concat(), lists.concat().join(",")),
        _ => panic!("these are no words"),
    };
    assert_eq!(
        lists("concept,En,De\nwater,water,Wasser\non,,na\n"),
        ("EnDe".into(), "water,,Wasser,na".into())
    );
    assert_eq!(lists("En,De,Gloss\ndog,Hund,1\n"), ("EnDe".into(), "dog,Hund".into()));
    assert_eq!(
        lists("No,meaning,En,De,Remarks\n1,dog,dog,Hund,x\n"),
        ("EnDe".into(), "dog,Hund".into())
    );
    assert_eq!(lists("En,De\ndog,Hund\n"), ("EnDe".into(), "dog,Hund".into()));
    assert_eq!(
        lists("spam\nham and eggs\n"),
        ("spamham and eggs".into(), "spam,ham and eggs".into())
    );
}

#[test]
fn labels_names_and_numberings_are_not_taken_for_each_other() {
    let with = |text_columns| Options { text_columns, ..plain() };
    let turned = |label: Option<&str>| Options {
        transpose: true,
        label: label.map(String::from),
        ..plain()
    };
    for (text, options, labels, columns) in [
        ("name\tx\nSite 1\t5\nSite 2\t6\n", plain(), "Site 1|Site 2", "x"),
        ("Month,Sales\nJan 2020,500\nFeb 2020,600\n", plain(), "Jan 2020|Feb 2020", "Sales"),
        ("ID_001,1.5,2.5\nID_002,1.1,3\n", plain(), "ID_001|ID_002", "2|3"),
        ("Al,2050\nBo,1500\nCy,1700\nDi,1200\n", plain(), "Al|Bo|Cy|Di", "2"),
        ("# x y\n1.0 2.0\n1.5 2.5\n", plain(), "1|2", "x|y"),
        (",Unnamed: 0,x\n0,0,1\n1,1,5\n2,2,4\n3,3,3\n4,4,1\n5,5,1\n", plain(), "0|1|2|3|4|5", "x"),
        ("q1,q2\nyes,no\nno,no\nyes,yes\n", with(TextColumns::YesNo), "1|2|3", "q1|q2"),
        ("sex,age\nM,20\nF,30\nM,25\nF,50\n", with(TextColumns::Categories), "1|2|3|4", "sex|age"),
        ("year,a,b\n2001,1,2\n2002,2,3\n2003,4,4\n", turned(None), "a|b", "2001|2002|2003"),
        ("year,a,b\n2000,1,2\n2001,2,3\n2005,4,4\n", turned(None), "a|b", "2000|2001|2005"),
        ("m,a,b,Total\nx,1,2,3\ny,2,7,9\n", turned(None), "a|b", "x|y"),
        (
            "m,a,b\nx,1,2\nTotal protein,2,7\nAll Saints,5,5\n",
            plain(),
            "x|Total protein|All Saints",
            "a|b",
        ),
        (
            "Sales,,\nYear,2024,\nn,a,b\np,1,2\nq,3,5\n",
            Options { skip: Some(2), ..plain() },
            "p|q",
            "a|b",
        ),
        (
            "n,\"Sales, EUR\",b\np,1,2\nq,3,5\n",
            Options { ignore: vec!["Sales".into(), " EUR".into()], ..plain() },
            "p|q",
            "b",
        ),
        ("n,a,b\np, $-   ,2\nq,$3,5\n", plain(), "p|q", "a|b"),
        (
            "n,rating,a,year\np,Good,1,2020\nq,Poor,3,2020\nr,Average,2,2020\ns,Good,7,2020\n",
            plain(),
            "p|q|r|s",
            "a|year",
        ),
        (
            "rating,a,year\nPoor,1,2020\nFair,4,2020\nAverage,2,2020\nGood,7,2020\n",
            plain(),
            "Poor|Fair|Average|Good",
            "a|year",
        ),
        ("n,a,b,c\np,9,5,5\nTotal,3,7,1\nq,1,2,3\nr,2,8,4\n", plain(), "p|Total|q|r", "a|b|c"),
        ("n,x,y\nALL,7,1\nAML,1,3\nCML,2,9\n", plain(), "ALL|AML|CML", "x|y"),
        ("n,x,y\nA,0,0\nB,1,0\nC,0,1\nD,1,1\n", plain(), "A|B|C|D", "x|y"),
        (
            "n,q1,q2,Total,age\np,1,2,3,40\nq,3,5,8,50\n",
            Options { columns: vec!["2".into(), "5".into()], ..plain() },
            "p|q",
            "q1|age",
        ),
        ("n,low,mean,high\np,1,2,3\nq,3,5,7\n", plain(), "p|q", "low|mean|high"),
        ("n,mark,phone\np,78,2\nq,09,5\n", plain(), "p|q", "mark|phone"),
        ("x,gene,sex\n1,CAD1,1M\n5,CAD2,2M\n2,Rs123,1F\n", plain(), "CAD1|CAD2|Rs123", "x"),
        ("id,a,b,c\nA,1,0,1\nB,1,1,0\nC,0,0,1\nD,1,0,0\n", plain(), "A|B|C|D", "a|b|c"),
        ("dose,a,b\n1,1,2\n5,2,3\n50,4,4\n", turned(Some("dose")), "a|b", "1|5|50"),
    ] {
        let dataset = read(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            (&*dataset.labels().join("|"), &*dataset.table().unwrap().columns().join("|")),
            (labels, columns),
            "{text:?}"
        );
    }
    assert_eq!(
        read("n,x\n# 1 seed,1\nb,2\n", plain()).unwrap().notes,
        ["skipped as comments: line 2"]
    );
    assert_fails(
        read(",a,b\na,0,1\nb,1,0\n", Options { ignore: vec!["a".into()], ..plain() }),
        &["--ignore"],
    );
}
