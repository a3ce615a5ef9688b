//! The names, formats and exit statuses that scripts rely on.

use crate::common::Folder;

const LINE: &str = "name,x\na,0\nb,1\nc,3\nd,7\n";

#[test]
fn a_pipe_gets_each_commands_format() {
    let folder = Folder::new();
    folder.write("line.csv", LINE);
    for (command, start) in [
        ("tree", "left,right,height,size\n0,1,1,2\n2,4,2.5,3\n3,5,5.66666666666666"),
        ("tree --method complete --format nwk", "(d:7,(c:3,(a:1,b:1):2):4);\n"),
        (
            "tree --method complete --format hclust",
            r#"{"merge":[[-1,-2],[-3,1],[-4,2]],"height":[1.0,3.0,7.0],"order":[4,3,1,2],"#,
        ),
        ("cut -k 3", "label,cluster\na,1\nb,1\nc,2\nd,3\n"),
        ("cut --height 2.5", "label,cluster\na,1\nb,1\nc,1\nd,2\n"),
        ("distances", ",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\n"),
        (
            "score -k 1..2",
            "k,silhouette,dunn,calinski_harabasz,davies_bouldin,height_gap,sizes\n1,undefined,undefined,undefined,undefined,undefined,4\n2,",
        ),
        (
            "methods --method single,upgma",
            "metric,method,cophenetic,k,silhouette,sizes\neuclidean,average,",
        ),
        ("profile -k 2", "cluster,size,medoid,column,mean,overall_mean,z\n1,3,b,x,"),
        ("scatter -k 2", "label,cluster,x,y\na,1,0,0\nb,1,1,0\n"),
        ("steps", "step,a,b,distance,merges_next\n0,a,b,1,yes\n"),
        ("consensus --vary order --method complete", "(((a:1,b:1)100:2,c:3)100:4,d:7);\n"),
    ] {
        let ran = folder.ok(&format!("cladix {command} line.csv"));
        assert!(ran.out.starts_with(start), "{command}: {}", ran.out);
        assert!(
            ran.err.starts_with("line.csv: 4 rows × 1 column (x); labels from \"name\""),
            "{}",
            ran.err
        );
    }
}

#[test]
fn every_engine_precision_and_container_gives_the_same_cut() {
    let folder = Folder::new();
    let cut = |rest: &str| folder.ok(&format!("cladix cut -k 4 {rest}")).out;
    let (settings, expected) =
        ("--scale z --method ward.D2", cut("$DATA/mtcars.csv --scale z --method ward"));
    for option in [
        "--engine matrix",
        "--engine points",
        "--engine kodama",
        "--engine textbook",
        "--precision single",
        "--threads 1",
        "--order optimal",
    ] {
        assert_eq!(cut(&format!("$DATA/mtcars.csv {settings} {option}")), expected, "{option}");
    }
    folder.ok(&format!("cladix tree $DATA/mtcars.csv {settings} -o t.json -o t.csv -o t.npy -o t.hclust; cladix distances $DATA/mtcars.csv --scale z -o d.csv -o d.npy"));
    folder.ok(
        "tail -n +2 $DATA/mtcars.csv | cut -d'\"' -f2 > names; gzip -c $DATA/mtcars.csv > cars.gz",
    );
    let piped = format!("- {settings} < cars.gz");
    for input in [
        "t.json",
        "t.hclust",
        "t.csv --labels names",
        "t.npy --as trees --labels names",
        "d.csv --method ward",
        "d.npy --as distances --method ward --labels names",
        &piped,
    ] {
        assert_eq!(cut(input), expected, "{input}");
    }
}

#[test]
fn notes_say_what_a_reader_should_know() {
    let folder = Folder::new();
    folder.write("even.csv", "x,same,group\n0,5,p\n1,5,p\n2,5,q\n3,5,q\n");
    folder.write("side.csv", "state,region\nOhio,north\nTexas,south\nIowa,north\n");
    for (command, note) in [
        ("tree $DATA/mtcars.csv", "\"disp\" and \"hp\" carry"),
        ("tree $DATA/mtcars.csv --metric manhattan --method ward", "assumes Euclidean"),
        ("cut even.csv --method single -k 2", "equal height"),
        ("cut even.csv --scale z", "column \"same\""),
        (
            "cut even.csv -k 2 --method complete --truth group",
            "adjusted Rand index with \"group\": 1\n",
        ),
        (
            "cut $DATA/USArrests.csv -k 3 --annotations side.csv --truth region",
            "adjusted Rand index with \"region\"",
        ),
        ("consensus $DATA/words.csv --as words --fraction 0.8", "subsample agreement"),
    ] {
        let err = folder.ok(&format!("cladix {command}")).err;
        assert!(err.contains(note), "{command}: {err}");
    }
    assert!(!folder.ok("cladix tree $DATA/texts").err.contains("note"));
}

#[test]
fn bad_data_exits_with_1_and_bad_usage_with_2() {
    let folder = Folder::new();
    folder.write("line.csv", LINE);
    folder.fails("cladix tree absent.csv", 1, "absent.csv");
    folder.fails("cladix tree line.csv --metric cosine", 1, "row 1 (\"a\") is all zeros");
    folder.fails("cladix tree line.csv -o t.json; cladix profile t.json", 1, "needs the data");
    folder.fails("cladix tree line.csv --method best", 2, "single, complete");
    folder.fails("cladix tree line.csv -o tree.xyz", 2, "csv, tsv, xlsx, npy");
    folder.fails("cladix cut line.csv -k 9", 2, "from 1 to 4");
    folder.fails("cladix cut line.csv --truth absent", 2, "no column \"absent\"");
    folder.fails("cladix tree $DATA/eurodist.csv --metric cosine", 2, "no rows for a metric");
    folder.fails("cladix consensus $DATA/mtcars.csv --cutoff 50", 2, "from 0 to 1");
}

#[test]
fn one_or_two_rows_are_enough() {
    let folder = Folder::new();
    folder.write("one.csv", "name,x\na,1\n");
    folder.write("two.csv", "name,x\na,1\nb,3\n");
    for command in [
        "tree",
        "tree --format txt",
        "cut",
        "distances",
        "score",
        "methods",
        "profile",
        "scatter",
        "scatter --view pcoa",
        "steps",
        "consensus --vary order",
    ] {
        folder.ok(&format!("cladix {command} one.csv; cladix {command} two.csv"));
    }
    assert!(folder.ok("cladix methods two.csv").out.contains("average,undefined"));
}

#[test]
fn parts_join_into_the_single_run() {
    let folder = Folder::new();
    let run = "cladix consensus $DATA/texts --seed 5";
    folder.ok(&format!(
        "{run} --replicates 0..30 -o a.json; {run} --replicates 30..100 --threads 1 -o b.json"
    ));
    assert_eq!(folder.ok("cladix consensus b.json a.json").out, folder.ok(run).out);
    folder.fails("cladix consensus a.json a.json", 1, "overlap");
}

#[test]
fn parts_after_their_data_stand_in_for_its_replicates() {
    let folder = Folder::new();
    // Under cosine some draws leave the last row all zeros, and are drawn again.
    folder.write("x.csv", "n,a,b,c,d,e,f\np,1,2,3,4,1,9\nq,2,2,3,5,1,0\nr,9,1,1,0,4,2\ns,8,2,0,1,5,1\nt,3,0,0,0,0,7\n");
    let data = "cladix consensus x.csv";
    let options = "--ignore f --metric cosine --iterations 20";
    for (parts, target, last) in [("", "--support -k 2", 20), ("--au", "--au", 100)] {
        folder.ok(&format!("{data} {options} {parts} --replicates 0..7 -o a.json"));
        folder.ok(&format!("{data} {options} {parts} --replicates 9..{last} -o b.json"));
        let whole = folder.ok(&format!("{data} {options} {target} --format csv"));
        assert!(whole.err.contains("drawn again"), "{}", whole.err);
        let joined = folder.ok(&format!("{data} b.json a.json {options} {target} --format csv"));
        assert_eq!((joined.out, joined.err), (whole.out, whole.err));
        folder.fails(&format!("{data} a.json {options} {target} --seed 9"), 2, "their seed");
    }
    folder.fails("cladix consensus a.json b.json", 2, "give the data before them");
    folder.ok("sed -i 's/\"items\":\\[\\([0-9]\\),\\([0-9]\\)/\"items\":[\\2,\\1/' a.json");
    folder.fails(&format!("{data} a.json {options} --au"), 1, "another order");
}

#[test]
fn a_doubtful_file_gets_options_that_settle_it() {
    let folder = Folder::new();
    for (content, options) in [
        (&b"0,1,3\n1,0,2\n3,2,0\n"[..], "--as distances"),
        (b"one,two\nhund,dog\nkatze,cat\n", "--as words"),
        (b"n\tx\na\t1,234\nb\t5\n", "--decimal point"),
        (b"x\n1,5\n2,5\n", "--separator ';'"),
        (b"NO,5.4,82\nSE,10.4,83\nDK,5.8,81\n", "--header no"),
        (b",Sales,,Costs,\nn,2023,2024,2023,2024\nA,1,2,3,4\nB,2,3,4,5\n", "--skip 1 --header yes"),
        (b"n,x,y\na,1,2\nb,3,4\nTotal,7,9\n", "--totals keep"),
        (b"t,x\n1,5\n2,3\n3,9\n4,1\n5,1\n6,2\n", "--label \"t\""),
        (b"n,x,y\na,1,2\nb,12o,3\nc,4,5\n", "--ignore \"x\""),
        (b"n,x\na,1\nCaf\xe9,2\n", "--encoding windows-1252"),
    ] {
        folder.write("in.csv", content);
        folder.fails("cladix tree in.csv", 1, options);
        folder.ok(&format!("cladix tree in.csv {options}"));
    }
    folder.write("in.csv", "n,x,y\na,1,2\nb,3,5\nTotal,4,7\n");
    assert!(folder.ok("cladix tree in.csv").err.contains("which --totals keep would cluster"));
}
