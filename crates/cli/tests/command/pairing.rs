//! Two trees, pairs that stay together, and the condensed tree.

use crate::common::Folder;

const STATES: &str = "$DATA/USArrests.csv --scale z";

/// The value of each measure, which must come in this order.
#[track_caller]
fn measures<const N: usize>(csv: &str, names: [&str; N]) -> [f64; N] {
    let rows: Vec<_> = csv.lines().map(|line| line.split_once(',').unwrap()).collect();
    assert_eq!(rows[0], ("measure", "value"));
    assert!(rows[1..].iter().map(|row| row.0).eq(names), "{csv}");
    std::array::from_fn(|at| rows[at + 1].1.parse().unwrap())
}

#[test]
fn trees_inputs_and_two_methods_compare_alike() {
    let folder = Folder::new();
    folder.ok(&format!(
        "cladix tree {STATES} -o average.json && cladix tree {STATES} --method ward -o ward.nwk"
    ));
    for inputs in [
        format!("{STATES} --method average,ward"),
        format!("average.json {STATES} --method ward"),
        format!("{STATES} ward.nwk --columns Murder..Rape"),
        "average.json - < ward.nwk".into(),
    ] {
        let names = ["cophenetic", "bakers_gamma", "robinson_foulds", "entanglement"];
        let [cophenetic, gamma, distance, entanglement] =
            measures(&folder.ok(&format!("cladix compare {inputs}")).out, names);
        // What dendextend gives, and its step2side leaves.
        assert!((cophenetic - 0.843143).abs() < 1e-6 && (gamma - 0.8400675).abs() < 1e-7);
        assert!(distance == 50.0 && entanglement < 0.0573);
    }
}

#[test]
fn a_cut_adds_two_measures_and_other_items_are_named() {
    let folder = Folder::new();
    folder.write("a.nwk", "(((a:1,b:1):1,c:2):2,(d:1,e:1):3);");
    folder.write("b.nwk", "(x:9,((b:1,a:1):3,(c:2,(e:1,d:1):1):2):5);");
    let ran = folder.ok("cladix compare a.nwk b.nwk -k 2");
    let names = [
        "cophenetic",
        "bakers_gamma",
        "robinson_foulds",
        "entanglement",
        "adjusted_rand",
        "fowlkes_mallows",
    ];
    let [.., distance, entanglement, rand, fowlkes_mallows] = measures(&ran.out, names);
    // Each cut keeps four of the ten pairs together, and two of those are the same.
    assert_eq!([distance, entanglement, fowlkes_mallows], [2.0, 0.0, 0.5]);
    assert!((rand - 1.0 / 6.0).abs() < 1e-12);
    assert!(ran.err.contains("left out 1 item that only the second tree has: x"), "{}", ran.err);
    assert!(!folder.ok("cladix compare a.nwk b.nwk --untangle none").out.ends_with(",0\n"));

    let both = folder
        .ok("cat a.nwk b.nwk > both.nwk; cladix compare both.nwk --tree 1 --second-tree 2 -k 2");
    assert_eq!(both.out, ran.out);
}

#[test]
fn the_tanglegram_names_its_trees_and_takes_annotations() {
    let folder = Folder::new();
    let cars = "$DATA/mtcars.csv --scale z --method ward,single --colour-by cyl";
    let svg = folder.ok(&format!("cladix compare {cars} --format svg -o t.html -o t.tsv")).out;
    assert_eq!(svg.matches(">Valiant</text>").count(), 2);
    for text in [">ward</text>", ">single</text>", ">cyl</text>", "Baker"] {
        assert!(svg.contains(text), "{text}");
    }
    assert!(folder.ok("cat t.tsv").out.starts_with("measure\tvalue\n"));
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let folder = Folder::new();
    for (arguments, status, message) in [
        ("$DATA/mtcars.csv", 2, "give a second input"),
        ("absent.csv --method ward,single,average", 2, "at most two"),
        ("- --method ward,single < $DATA/mtcars.csv", 2, "a pipe cannot be read for both"),
        ("absent.csv other.csv --truth cyl", 2, "--truth would do nothing"),
        ("$DATA/mtcars.csv $DATA/USArrests.csv", 1, "0 items in common"),
        ("$DATA/mtcars.csv --method ward,single -k 33", 2, "33 clusters"),
        ("$DATA/birds.csv $DATA/mtcars.csv -o $DATA/mtcars.csv", 2, "is an input"),
    ] {
        folder.fails(&format!("cladix compare {arguments}"), status, message);
    }
}

#[test]
fn shares_are_a_square_that_parts_and_threads_do_not_change() {
    let folder = Folder::new();
    let run = "cladix consensus $DATA/mtcars.csv --scale z";
    let whole = folder.ok(&format!("{run} --iterations 20 -k 3 --together --threads 1")).out;
    let cells =
        |line: &str| Vec::from_iter(line.split(',').skip(1).map(|at| at.parse::<f64>().unwrap()));
    let rows: Vec<_> = whole.lines().skip(1).map(cells).collect();
    assert_eq!(rows.len(), 32);
    for (i, j) in (0..32).flat_map(|i| (0..32).map(move |j| (i, j))) {
        assert!(rows[i][j] == rows[j][i] && rows[i][i] == 1.0);
        assert_eq!(rows[i][j], (20.0 * rows[i][j]).round() / 20.0);
    }
    assert!(rows.concat().iter().any(|&share| share > 0.0 && share < 1.0));
    let joined = folder.ok(&format!(
        "{run} --replicates 0..7 -o a.json && {run} --replicates 7..20 -o b.json &&
         cladix consensus a.json b.json -k 3 --together --threads 3"
    ));
    assert_eq!(joined.out, whole);

    let svg =
        folder.ok(&format!("{run} --together --annotate cyl --colour-map Reds --format svg")).out;
    assert!(svg.contains(">Share together</text>") && svg.contains(">cyl</text>"));
    folder.fails("cladix consensus a.json --together", 2, "needs -k N");
    folder.fails(&format!("{run} --together --orientation fan"), 2, "the figure is a heatmap");
    folder.fails(&format!("{run} --values"), 2, "only --together");
}

#[test]
fn the_condensed_tree_is_drawn_for_a_stable_cut_alone() {
    let folder = Folder::new();
    let run = format!("cladix tree {STATES} --condensed");
    let svg = folder.ok(&format!("{run} --stable 4 --format svg")).out;
    assert!(svg.contains("Density (1 / height)") && !svg.contains("Alabama"));
    folder.fails(&format!("{run} -k 3 --format svg"), 2, "--stable");
    folder.fails(&format!("{run} --stable 4"), 2, "no output is a figure");
    folder.fails(&format!("{run} --stable 4 --truncate 3 --format svg"), 2, "has no leaves");
}

#[test]
fn a_tree_in_order_keeps_it_and_has_its_inversions_raised() {
    let folder = Folder::new();
    folder.write("series.csv", "name,x\na,0\nb,10\nc,1\nd,12\ne,2\n");
    let run = "series.csv --connect order --format svg";
    let svg = folder.ok(&format!("cladix tree {run}")).out;
    assert!(svg.contains("is raised"));
    assert!(!folder.ok(&format!("cladix tree {run} --inversions keep")).out.contains("is raised"));
    let svg = folder.ok(&format!("cladix compare {run} --method ward,single")).out;
    assert!(
        ["a", "b", "c", "d", "e"]
            .map(|label| svg.find(&format!(">{label}</text>")).unwrap())
            .is_sorted()
    );
}
