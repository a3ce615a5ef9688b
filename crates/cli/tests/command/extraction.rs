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
