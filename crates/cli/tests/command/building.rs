//! Constraints, sparse lists and the further methods.

use crate::common::Folder;

const CORE: &str = "depth,pollen\nd1,0\nd2,9\nd3,1\nd4,12\n";

fn heights(folder: &Folder, options: &str) -> Vec<f64> {
    let out = folder.ok(&format!("cladix tree core.csv --format csv {options}")).out;
    out.lines().skip(1).map(|line| line.split(',').nth(2).unwrap().parse().unwrap()).collect()
}

#[test]
fn only_neighbours_merge_however_their_file_was_saved() {
    let folder = Folder::new();
    folder.write("core.csv", CORE);
    assert_eq!(heights(&folder, "--connect order --method complete"), [8.0, 9.0, 12.0]);
    assert_eq!(
        heights(&folder, "--connect order --method complete --across edges"),
        [8.0, 9.0, 11.0]
    );
    let files = [
        "d1,d2\nd2,d3\nd3,d4\n",
        "from\tto\r\nd2\td1\r\nd1\td2\r\nd3\td2\r\nd4\td3\r\nd4\td4\r\n",
        "\u{feff}Neighbours\n\na;b\nd1;d2\nd2;d3\nd3;d4\n",
        ",0,1\n0,d1,d2\n1,d2,d3\n2,d3,d4\n",
        "\"V1\" \"V2\"\n\"1\" \"d1\" \"d2\"\n\"2\" \"d2\" \"d3\"\n\"3\" \"d3\" \"d4\"\n",
    ];
    for file in files {
        folder.write("pairs.txt", file);
        assert_eq!(
            heights(&folder, "--connect pairs.txt --method complete"),
            [8.0, 9.0, 12.0],
            "{file}"
        );
    }
    folder.fails("cladix tree core.csv --connect pairs.txt -o pairs.txt", 2, "pairs.txt");
}

#[test]
fn a_file_of_neighbours_says_what_is_wrong_with_it() {
    let folder = Folder::new();
    folder.write("core.csv", CORE);
    let cases = [
        ("d1\nd2\n", "the labels of two items"),
        (
            ",d1,d2,d3,d4\nd1,0,1,0,0\nd2,1,0,1,0\nd3,0,1,0,1\nd4,0,0,1,0\n",
            "the labels of two items",
        ),
        ("a,b\nx,y\n", "\"x\" and \"y\""),
        ("d1,d2\nd2,\nd3,d4\n", "line 2"),
    ];
    for (file, message) in cases {
        folder.write("pairs.csv", file);
        folder.fails("cladix tree core.csv --connect pairs.csv", 1, message);
    }
    folder.write("pairs.csv", "d1,d2\nd3,d9\n");
    let said = folder.ok("cladix tree core.csv --connect pairs.csv").err;
    assert!(said.contains("no item has: d9") && said.contains("3 parts"), "{said}");
}

#[test]
fn diana_gives_the_coefficient_of_r() {
    let said = Folder::new().ok("cladix tree $DATA/USArrests.csv --method diana").err;
    assert!(said.contains("divisive coefficient is 0.9465"), "{said}");
}

#[test]
fn min_samples_follows_the_cut_of_any_command() {
    let folder = Folder::new();
    let said =
        |line: &str| folder.ok(&format!("cladix {line} $DATA/USArrests.csv --method hdbscan")).err;
    for command in
        ["tree", "cut", "profile", "scatter -o a.svg", "heatmap -o b.svg", "report -o c.html"]
    {
        assert!(said(&format!("{command} --stable 3")).contains("min-samples 3"), "{command}");
    }
    assert!(said("cut --stable 3 --min-samples 4").contains("min-samples 4"));
    assert!(said("tree -k 2").contains("min-samples 5"));
}

#[test]
fn every_command_takes_every_way_of_building() {
    let folder = Folder::new();
    let commands = [
        "tree -k 3 -o a.svg -o a.html -o a.json -o a.nwk -o a.npy",
        "cut -k 3",
        "score",
        "methods",
        "profile -k 3",
        "heatmap --split-by cyl -o b.svg",
        "distances -o c.svg",
        "consensus --iterations 3",
        "report -o d.html",
    ];
    let ways = [
        "--method diana",
        "--method flexible --beta -0.5",
        "--method hdbscan",
        "--connect order",
        "--connect knn:2 --method ward",
    ];
    for way in ways {
        for command in commands {
            folder.ok(&format!("cladix {command} $DATA/mtcars.csv --scale z {way}"));
        }
    }
    let listed = "$DATA/mtcars.csv --method ward,diana,flexible --beta 0";
    assert_eq!(folder.ok(&format!("cladix methods {listed} --format csv")).out.lines().count(), 4);
    folder.ok(&format!("cladix consensus --vary settings {listed}"));
    folder.ok("cladix steps $DATA/birds.csv --method flexible; cladix steps $DATA/birds.csv --connect order");
}

#[test]
fn a_combination_without_sense_is_refused_with_its_reason() {
    let folder = Folder::new();
    let cases = [
        ("tree --method diana --connect order", "diana takes no --connect: it splits"),
        ("methods --method ward,hdbscan --connect order", "hdbscan takes no --connect"),
        ("tree --method flexible --row-weights UrbanPop", "flexible takes no --row-weights"),
        ("tree --method flexible --beta 1", "from -1 to below 1"),
        ("tree --beta 0.1", "--beta goes with --method flexible"),
        ("tree --min-samples 3", "--min-samples goes with --method hdbscan"),
        ("tree --method hdbscan --min-samples 51", "which is 50"),
        ("tree --connect knn:x", "as in knn:10"),
        ("tree --connect order --precision single", "takes no --precision"),
        ("tree --across edges", "goes with --connect"),
        ("tree --device gpu --connect order", "takes no --device"),
        ("tree --device gpu --method complete", "does not serve this job"),
        ("methods --device gpu", "would do nothing"),
        ("steps --method diana", "diana has none"),
    ];
    for (line, reason) in cases {
        folder.fails(&format!("cladix {line} $DATA/USArrests.csv"), 2, reason);
    }
    let absent = folder
        .run("WGPU_ADAPTER_NAME=nosuch cladix tree $DATA/USArrests.csv --method ward --device gpu");
    assert!(absent.status != Some(0) && absent.err.contains("give --device cpu"), "{}", absent.err);
}

#[test]
#[ignore = "needs an adapter"]
fn a_gpu_gives_the_tree_of_the_processor() {
    let folder = Folder::new();
    for method in ["ward", "hdbscan"] {
        let line = format!("cladix cut $DATA/USArrests.csv -k 5 --method {method}");
        let on_gpu = folder.ok(&format!("{line} --device gpu"));
        assert!(on_gpu.err.contains("screened on"), "{}", on_gpu.err);
        assert_eq!(on_gpu.out, folder.ok(&line).out);
    }
}

/// The matrix of these items would take 40 GB.
#[test]
fn a_sparse_list_needs_no_matrix() {
    let folder = Folder::new();
    let pair = |item: usize| format!("g{item},g{},0.{}\n", item + 1, 1 + item % 7);
    let list: String = (0..100_000).filter(|item| item % 1000 < 999).map(pair).collect();
    folder.write("pairs.csv", list);
    for (method, clusters) in [("single", 100), ("complete", 57_129), ("average", 100)] {
        let line = format!(
            "cladix cut pairs.csv --as distances --absent 1 --method {method} --height 0.999999999"
        );
        let said = folder.ok(&line).err;
        assert!(said.contains(&format!("{clusters} clusters")), "{said}");
    }
}
