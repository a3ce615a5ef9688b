//! The cuts that may leave items unassigned, through every command that takes a cut.

use crate::common::Folder;

/// Two runs of six points, and one point far from both.
fn folder() -> Folder {
    let folder = Folder::new();
    let places = [0, 10, 21, 33, 46, 60, 500, 511, 523, 536, 550, 565, 4000];
    let rows = places.iter().enumerate().map(|(row, x)| format!("p{row},{x},{}\n", row % 3));
    folder.write("runs.csv", format!("name,x,y\n{}", String::from_iter(rows)));
    folder
}

fn column(csv: &str, at: usize) -> Vec<&str> {
    csv.lines().skip(1).map(|line| line.split(',').nth(at).unwrap()).collect()
}

#[test]
fn an_item_far_from_all_is_in_cluster_0() {
    let folder = folder();
    for cut in ["--stable 4", "--method hdbscan --stable 4", "--dynamic 4 --deep-split 4"] {
        let ran = folder.ok(&format!("cladix cut runs.csv {cut}"));
        assert_eq!(column(&ran.out, 1).concat(), "1111112222220", "{cut}");
        assert!(ran.err.contains("2 clusters, of 6 and 6 items; 1 unassigned"), "{}", ran.err);
    }
}

#[test]
fn every_command_that_takes_a_cut_takes_these_even_if_they_find_nothing() {
    let folder = folder();
    let commands = [
        "cut",
        "tree",
        "tree -o t.svg",
        "tree -o t.html",
        "profile",
        "score",
        "methods",
        "scatter -o s.svg",
        "heatmap -o h.svg",
        "distances -o d.svg",
        "report -o r.html",
        "consensus --vary order --iterations 5 -o c.svg",
    ];
    for command in commands {
        for cut in ["--stable 4", "--dynamic 4 --deep-split 4", "--stable 13"] {
            folder.ok(&format!("cladix {command} runs.csv {cut}"));
        }
    }
}

#[test]
fn a_cut_that_finds_nothing_says_why() {
    let folder = folder();
    for cut in ["--stable", "--dynamic"] {
        let ran = folder.ok(&format!("cladix cut runs.csv {cut} 13"));
        assert_eq!(column(&ran.out, 1).concat(), "0".repeat(13));
        assert!(ran.err.contains(&format!("at least 13 items; a smaller {cut}")), "{}", ran.err);
    }
}

#[test]
fn a_saved_tree_is_enough_for_the_stable_cut_only() {
    let folder = folder();
    let direct = folder.ok("cladix cut runs.csv --method hdbscan --stable 4").out;
    folder.ok("cladix tree runs.csv --method hdbscan --min-samples 4 -o t.json");
    assert_eq!(folder.ok("cladix cut t.json --stable 4").out, direct);
    folder.fails("cladix cut t.json --dynamic 4", 2, "--stable N needs no more");
}

#[test]
fn a_list_of_counts_is_scored_and_chosen_from() {
    let folder = folder();
    assert_eq!(column(&folder.ok("cladix score runs.csv -k 5,3").out, 0), ["5", "3"]);
    assert!(folder.ok("cladix profile runs.csv -k 5,3").err.contains("3 clusters"));
}

#[test]
fn senseless_requests_are_refused() {
    let folder = folder();
    for (options, reason) in [
        ("--stable 1", "2 or more"),
        ("--dynamic 0", "2 or more"),
        ("--dynamic 4 --deep-split 5", "from 0 to 4"),
        ("--deep-split 2", "--dynamic"),
        ("--stable 4 --deep-split 2", "--deep-split"),
        ("-k 2 --selection leaf", "--selection"),
        ("--stable 4 -k 2", "cannot be used with"),
        ("--stable 4 --dynamic 4", "cannot be used with"),
        ("-k 2,3,2", "twice"),
        ("-k 2,14", "from 1 to 13"),
    ] {
        folder.fails(&format!("cladix cut runs.csv {options}"), 2, reason);
    }
}

/// The runs with a weight of 1 to 4 in `w`, of 2 in `two` and of 1/16 in `share`; and with each row
/// as often as `w` says.
fn with_weights() -> Folder {
    let folder = folder();
    let mut weighted = String::from("name,x,y,z,w,two,share\n");
    let mut repeated = String::from("x,y,z\n");
    for row in 0..14 {
        let cells = format!("{},{},{}", row / 7 * 30 + row * row % 11, row * 5 % 13, row * 3 % 7);
        let copies = 1 + row % 4;
        weighted += &format!("p{row},{cells},{copies},2,0.0625\n");
        repeated += &format!("{cells}\n").repeat(copies);
    }
    folder.write("w.csv", weighted);
    folder.write("repeated.csv", repeated);
    folder
}

#[test]
fn equal_weights_choose_as_none_do() {
    let folder = with_weights();
    let cut = |more: &str| folder.ok(&format!("cladix cut w.csv --columns x,y,z {more}")).out;
    assert_eq!(cut("--row-weights two"), cut(""));
    assert_eq!(cut("--row-weights share"), cut(""));
}

#[test]
fn whole_weights_give_the_views_and_the_correlation_of_repeated_rows() {
    let folder = with_weights();
    let rows: Vec<_> = (0..14).flat_map(|row| vec![row; 1 + row % 4]).collect();
    let check = |options: &str, at: usize, rows: &[usize]| {
        let found = folder.ok(&format!("cladix {options} w.csv --columns x,y,z --row-weights w"));
        let expected = folder.ok(&format!("cladix {options} repeated.csv"));
        let found = column(&found.out, at);
        for (&row, expected) in rows.iter().zip(column(&expected.out, at)) {
            let gap = found[row].parse::<f64>().unwrap() - expected.parse::<f64>().unwrap();
            assert!(gap.abs() < 1e-5, "{options}: {gap}");
        }
    };
    for view in ["pca", "factors", "pcoa", "pcoa --metric cityblock"] {
        for axis in [2, 3] {
            check(&format!("scatter -k 2 --format csv --view {view}"), axis, &rows);
        }
    }
    check("methods --method average -k 2", 2, &[0]);
}

#[test]
fn what_would_surprise_is_said() {
    let folder = with_weights();
    for (options, note) in [
        ("--row-weights w --stable 4", "3 rows of weight 4 or more"),
        ("--row-weights w --inconsistency 1", "counts each merge once"),
        ("--method hdbscan", "--stable N"),
        ("--connect knn:500", "constrains nothing"),
    ] {
        let ran = folder.ok(&format!("cladix cut w.csv {options}"));
        assert!(ran.err.contains(note), "{}", ran.err);
    }
    folder.fails("cladix cut w.csv --row-weights share --method hdbscan", 2, "sum to 0.875");
    folder.fails("cladix cut w.csv --connect ordre", 2, "order, knn:N or a file");
    let ranked = folder.ok("cladix methods runs.csv --method hdbscan,average --stable 4");
    assert!(ranked.out.lines().next().unwrap().ends_with(",unassigned"));
    assert_eq!(column(&ranked.out, 6), ["1", "1"]);
}
