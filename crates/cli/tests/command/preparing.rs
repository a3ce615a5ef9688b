//! The options that come before the tree.

use crate::common::Folder;

/// The end of the line that says that the clusters are the known groups.
const AGREES: &str = "\": 1\n";

#[test]
fn counts_become_an_annotated_heatmap_and_every_result_names_the_steps() {
    let folder = Folder::new();
    let input = "$DATA/counts.csv --transpose --annotations $DATA/samples.csv --method ward";
    let raw = folder.ok(&format!("cladix cut {input} -k 3 --truth tissue")).err;
    assert!(raw.contains("raw counts") && !raw.contains(AGREES), "{raw}");

    let input = format!("{input} --transform total:10000,log1p --top-features 60 --pca 5");
    let ran = folder.ok(&format!(
        "cladix heatmap {input} -k 3 --truth tissue --annotate tissue -o genes.svg -o genes.tsv
         grep -c liver genes.svg; head -1 genes.tsv | wc -w"
    ));
    assert_eq!(ran.out, "1\n60\n");
    let steps = "transform total:10000,log1p, top-features 60, pca 5";
    assert!(ran.err.contains(steps) && ran.err.contains(AGREES), "{}", ran.err);

    folder.ok(&format!("cladix tree {input} -o tree.json; cladix report {input} -o report.html"));
    assert!(folder.ok("cladix cut tree.json -k 2").err.contains(steps));
    folder.ok("grep -q 'total:10000,log1p' report.html");
}

#[test]
fn a_step_that_cannot_be_taken_says_why() {
    let folder = Folder::new();
    let fails = |options: &str, status, message| {
        folder.fails(&format!("cladix tree $DATA/meadows.csv {options}"), status, message);
    };
    fails("--transform log", 1, "is 0, which log cannot take; give --transform log1p");
    fails("--transform logit", 2, "is not one of log, log2");
    fails("--pca 13", 2, "at most 12 components");
    fails("--top-features 0", 2, "--top-features must be at least 1");
    fails("--column-weights thyme=-1", 2, "a weight of 0 or more");
    fails("--column-weights thyme..iris=0", 2, "every column has a weight of 0");
    fails("--column-weights moss=2", 1, "moss");
    fails("--row-weights area", 2, "there is no column \"area\"");
    folder.fails("cladix tree $DATA/eurodist.csv --pca 2", 2, "--pca is for a table or texts");
    folder.fails("cladix terms $DATA/texts --transform sqrt", 2, "--transform");
}

#[test]
fn the_column_of_weights_is_never_clustered() {
    let folder = Folder::new();
    folder.write("w.csv", "name,x,people\na,0,900\nb,3,5\nc,9,0\n");
    for chosen in ["", "--columns x", "--columns x,people"] {
        let ran = folder.ok(&format!("cladix distances w.csv --row-weights people {chosen}"));
        assert_eq!(ran.out, ",a,b\na,0,3\nb,3,0\n");
        assert!(ran.err.contains("left out 1 row of no weight: c"), "{}", ran.err);
    }
}

#[test]
fn a_files_prefix_and_subfolder_are_annotations() {
    let folder = Folder::new();
    folder
        .ok("for kind in diary recipe; do mkdir -p in/$kind; cp $DATA/texts/$kind* in/$kind; done");
    for name in ["prefix", "subfolder"] {
        let ran = folder.ok(&format!("cladix cut in -k 2 --truth {name} --metric cosine"));
        assert!(ran.err.contains(AGREES), "{}", ran.err);
    }
    folder.ok("cladix tree $DATA/texts --colour-by prefix -o tree.svg; grep -q '>diary<' tree.svg");
}

#[test]
fn segments_skip_short_texts_and_inherit_annotations() {
    let folder = Folder::new();
    folder.ok("mkdir in");
    folder.write("in/ann_a.txt", "one two one two one one two");
    folder.write("in/bob_a.txt", "red sky red sky sky sky");
    folder.write("in/bob_b.txt", "too short");
    folder.write("side.csv", "text,mood\nann_a,dry\nbob_a,wet\n");
    for truth in ["prefix", "document", "mood"] {
        let line = "cladix cut in --segment 3 -k 2 --annotations side.csv --truth";
        let ran = folder.ok(&format!("{line} {truth}"));
        assert!(ran.err.contains("shorter than a segment of 3 words: bob_b"), "{}", ran.err);
        assert!(ran.err.contains(AGREES), "{}", ran.err);
    }
    folder.fails("cladix tree in --segment 8", 1, "shorter than one segment");
}

#[test]
fn one_file_can_be_segmented() {
    let folder = Folder::new();
    folder.write("tale.txt", "a b,\na a\n\nb b b\n");
    let terms =
        |options| folder.ok(&format!("cladix terms tale.txt --weighting counts {options}")).out;
    assert_eq!(terms("--segment 3"), ",a,b\ntale_1,2,1\ntale_2,1,2\n");
    assert_eq!(terms("--segment 4 --as texts"), ",a,b\ntale_1,3,1\n");
    assert_eq!(terms("--segment 3 --as texts"), ",b\n4_1,3\n");
    folder.fails("cladix tree $DATA/birds.csv --segment 3", 2, "the options for texts");
}

#[test]
fn word_pairs_and_a_vocabulary_choose_the_terms() {
    let folder = Folder::new();
    folder.write("lines.txt", "to be or not to be\nnot to go\n");
    folder.write("list.txt", "\u{feff}# pairs\r\nNot to\r\nto be\r\nwe go\r\n");
    let line = "cladix terms lines.txt --as texts --weighting counts --word-ngrams 2 --vocabulary";
    let out = folder.ok(&format!("{line} list.txt")).out;
    assert_eq!(out, ",not to,to be,we go\n1,1,2,0\n2,1,0,0\n");
    folder.fails(&format!("{line} list.txt --mfw 2"), 2, "cannot be used with");
    folder.fails(&format!("{line} list.txt --format csv -o list.txt"), 2, "list.txt");
}
