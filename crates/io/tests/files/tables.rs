//! Tables of measurements.

use cladix_core::{Explain, Setting, Values};
use cladix_io::{Listing, Note, Options, TextColumns};
use cladix_testkit::{AWKWARD_LABELS, assert_fails};
use ndarray::array;

use crate::support::*;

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
        "country,1990,1995\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "name\tDay 1\tDay 2\nab c\t1.5\t2000\nd\t-3\t4\ne\t5\t6\n",
        "name x y\n\"ab c\" 1,5 2000,0\nd -3,0 4,0\ne 5,0 6,0\n",
        "# name,x,y\nab c,+150%,2000\nd,-300%,4\ne,+500%,6\n",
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
        "name,x,y\n,-,-\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "group,p,q\nname,x,y\nid,,\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "name,x,y\n,cm,g\nab c,1.5,2000\nd,-3,4\ne,5,6\n",
        "name,x,y\nab c,1.5*,2000 (p)\nd,-3,4\ne,5,6\n",
        "name,x,y\nab c,1.5,2000\nd,-3,4\ne,5,6\ncount,3,3\nmean,1.17,670\nstd,4.01,1152\nmin,-3,4\n25%,-0.75,5\n",
        "name,zip,x,y\nab c,90210,1.5,2000\nd,10007,-3,4\ne,60601,5,6\n",
        "name\tlist\tx\ty\nab c\t1;2;3;4;5;6;7;8;9\t1.5\t2000\nd\t10;20;30;40;50;60\t-3\t4\ne\t7;8;9;10\t5\t6\n",
        "x,y,name\n1.5,2000,ab c\n-3,4,d\n5,6,e\n",
        "name,x,SampleID,kind,y\nab c,1.5,11,None,2000\nd,-3,12,None,4\ne,5,17,NA,6\n",
    ] {
        let reading = read(text, plain()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table_of(&reading).labels(), ["ab c", "d", "e"], "{text:?}");
        assert_eq!(cells_of(&reading), array![[1.5, 2000.0], [-3.0, 4.0], [5.0, 6.0]], "{text:?}");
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
    let reading = read("id,kind,x\n007,None,1\n7,NA,2\nNA,None,4\n", plain()).unwrap();
    assert_eq!(table_of(&reading).labels(), ["007", "7", "NA"]);
    assert_eq!(reading.label_column.as_deref(), Some("id"));
    let kinds = vec![Some("None".into()), None, Some("None".into())];
    assert_eq!(annotation(&reading, "kind"), &Values::Categories(kinds));

    let mut csv = Vec::new();
    let rows = AWKWARD_LABELS.map(|label| [label.into(), (-1.5).into()]);
    Listing::new(["label", "x"], rows).write_csv(&mut csv).unwrap();
    assert!(str::from_utf8(&csv).unwrap().contains("\n'=1+1,-1.5\n"));
    assert_eq!(table_of(&read(csv, plain()).unwrap()).labels(), AWKWARD_LABELS);
}

#[test]
fn options_choose_and_turn_columns() {
    let text = "gene,A,B,C\ng1,1,2,3\ng2,4,5,7\n";
    let options = Options { transpose: true, columns: vec![" G2".into()], ..plain() };
    let turned = read(text, options).unwrap();
    assert_eq!(table_of(&turned).labels(), ["A", "B", "C"]);
    assert_eq!(cells_of(&turned), array![[4.0], [5.0], [7.0]]);

    let options = Options { ignore: vec!["a".into()], annotations: vec!["c".into()], ..plain() };
    let chosen = read(text, options).unwrap();
    assert_eq!(cells_of(&chosen), array![[2.0], [5.0]]);
    assert_eq!(annotation(&chosen, "C"), &Values::Numbers(vec![3.0, 7.0]));

    let unknown = Options { label: Some("D".into()), ..plain() };
    assert_fails(read(text, unknown), &["`label` \"D\"", "\"gene\""]);
    let options = Options { ignore: vec!["a".into()], ..plain() };
    assert_offers(read_saved(",a,b\na,0,1\nb,1,0\n", options), Setting::Ignore);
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
        ("a,b,gene\n1,2,p\n5,3,q\n2,2,r\n", turned(None), "a|b", "p|q|r"),
        ("k,x\np,1\np,2\nq,3\nr,4\n", plain(), "p|p|q|r", "x"),
        (
            "k,x\np,1\np,2\nq,3\nr,4\n",
            Options { annotations: list("k"), ..plain() },
            "1|2|3|4",
            "x",
        ),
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
        let reading = read(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table_of(&reading).labels().join("|"), labels, "{text:?}");
        assert_eq!(table_of(&reading).columns().join("|"), columns, "{text:?}");
    }
}

#[test]
fn what_is_skipped_is_noted() {
    let cells = |cell: &str| vec![cell.to_owned()];
    for (text, note) in [
        ("n,x\n# seed 1,random\nb,2\n", Note::Comments(vec![2])),
        ("Our data\n\nn,x,y\na,1,2\nb,3,5\n", Note::Titles(cells("Our data"))),
        ("n,x,y\na,1,2\nb,3,5\n\nSource: us\n", Note::Footnotes(cells("Source: us"))),
        ("n,x,y\na,1,2\nn,x,y\nb,3,5\n", Note::RepeatedHeader(vec![3])),
        ("n,x,y\na,1,2\nb,3,5\nTotal,4,7\n", Note::TotalRows(vec![4])),
        ("n,x,y\na,1,2\nb,3,6\nMean,2,4\nMax,3,6\n", Note::TotalRows(vec![4, 5])),
        ("n,x,y,Sum\na,1,2,3\nb,3,5,8\n", Note::TotalColumns(cells("Sum"))),
        ("n,x,y\na,1,\nb,3,\n", Note::EmptyColumn("y".into())),
    ] {
        assert_eq!(read(text, plain()).unwrap().notes, [note], "{text:?}");
    }
    assert_eq!(Note::Comments(vec![2]).to_string(), "skipped as comments: line 2");
    assert_eq!(Note::TotalRows(vec![4]).remedies(), [Setting::Totals.to("keep")]);
}

#[test]
fn a_backslash_escapes_a_quote_only_where_it_must() {
    let text = r#"name,x
"say \"hi\"",1
"C:\data\",2
"a\b ""c""",3
"#;
    assert_eq!(
        table_of(&read(text, plain()).unwrap()).labels(),
        ["say \"hi\"", "C:\\data\\", "a\\b \"c\""]
    );
}

#[test]
fn rows_keep_their_numbers_in_the_file_when_others_are_skipped() {
    let text = "kind,x,y\n,cm,g\np,1,2\np,3,4\nTotal,4,6\nq,5,5\nq,1,3\n";
    let reading = read(text, plain()).unwrap();
    assert_eq!(table_of(&reading).labels(), ["1", "2", "4", "5"]);
    assert!(reading.notes.contains(&Note::NamesGroups("kind".into())));
}

#[test]
fn statistics_beside_items_in_columns_are_skipped() {
    let text = "gene,a,b,c,Mean,SD\np,1,2,6,3,2.65\nq,4,4,7,5,1.73\n";
    let reading = read(text, Options { transpose: true, ..plain() }).unwrap();
    assert_eq!(table_of(&reading).labels(), ["a", "b", "c"]);
}

#[test]
fn a_large_file_is_the_same_from_a_disk_as_from_memory() {
    let rows = (0..40_000).map(|row| format!("{row:0>230}x,{row}.5\n"));
    let text = rows.fold("name,x\n".to_owned(), |text, row| text + &row);
    let [saved, held] = [read_saved(&text, plain()), read(&text, plain())].map(Result::unwrap);
    assert!(table_of(&saved) == table_of(&held));
}
