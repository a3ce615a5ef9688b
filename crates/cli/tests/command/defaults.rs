//! Nothing misleads by default, no option is ignored, and each remedy that is named works.

use crate::common::Folder;

const PRESENCE: &str = "site,a,b,c,d\ns1,1,0,0,1\ns3,0,1,0,0\ns4,0,1,0,0\ns5,0,0,1,1\ns6,1,0,0,1\n";

impl Folder {
    #[track_caller]
    fn says(&self, script: &str, message: &str) -> String {
        let ran = self.ok(script);
        assert!(ran.err.contains(message), "{script}: {}", ran.err);
        ran.out
    }

    /// The numbers in one column of what `script` prints.
    #[track_caller]
    fn assert_column(&self, script: &str, column: usize, expected: &[f64], tolerance: f64) {
        let out = self.ok(script).out;
        let cells = out.lines().skip(1).map(|line| line.split(',').nth(column).unwrap());
        let found: Vec<f64> = cells.map(|cell| cell.parse().unwrap()).collect();
        let is_near = |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance;
        let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
        assert!(agree, "{script}: {found:?}");
    }
}

#[test]
fn haversine_knows_its_columns_by_name_then_by_the_order_given() {
    let folder = Folder::new();
    for (header, options) in [
        ("city,lon,lat", ""),
        ("city,lon,lat", "--columns lon,lat"),
        ("city,decimalLongitude,decimalLatitude", ""),
        ("city,X,Y", ""),
        ("city,east,north", "--columns north,east"),
    ] {
        folder.write(
            "in.csv",
            format!("{header}\nOslo,10.75,59.91\nHelsinki,24.94,60.17\nRome,12.5,41.9\n"),
        );
        let options = format!("in.csv --metric haversine {options}");
        folder.assert_column(&format!("cladix distances {options}"), 1, &[0.0, 787.0, 2006.0], 1.0);
        folder.assert_column(
            &format!("cladix scatter -k 2 {options}"),
            2,
            &[10.75, 24.94, 12.5],
            0.0,
        );
    }
    folder.write("in.csv", "city,people,lon,lat\nOslo,7,10.75,59.91\nHelsinki,NA,24.94,60.17\n");
    let out = folder.says("cladix tree in.csv --metric haversine", "only \"lat\" and \"lon\"");
    assert!(out.contains("0,1,78"), "{out}");
    folder.write("in.csv", "city,lon,lat\nOslo,10.75,59.91\nTokyo,139.7,35.7\nRome,12.5,41.9\n");
    folder.ok("cladix methods in.csv --metric euclidean,haversine");
}

#[test]
fn a_preparation_that_takes_away_a_metrics_meaning_is_refused() {
    let folder = Folder::new();
    folder.write("in.csv", PRESENCE);
    folder.write("gap.csv", format!("{PRESENCE}s2,1,0,NA,1\n"));
    for (start, spoiling, remedy) in [
        ("distances in.csv --metric jaccard", "--scale z", "--scale none"),
        ("distances in.csv --metric dice", "--scale range", "--scale none"),
        ("distances in.csv --metric hamming", "--scale-rows z", "--scale-rows none"),
        ("distances in.csv --metric braycurtis", "--scale z", "--scale range"),
        ("distances in.csv --metric canberra", "--scale-rows z", "--scale-rows range"),
        ("distances gap.csv --metric jaccard", "--missing mean", "--missing pairwise"),
        ("distances gap.csv --metric hamming", "--missing mean", "--missing drop-rows"),
        ("methods in.csv --metric euclidean,jaccard", "--scale z", "--scale none"),
    ] {
        folder.fails(&format!("cladix {start} {spoiling}"), 2, remedy);
        folder.ok(&format!("cladix {start} {remedy}"));
    }
}

#[test]
fn the_choices_about_gaps_that_are_offered_are_those_that_work() {
    let folder = Folder::new();
    folder.write("gap.csv", format!("{PRESENCE}s2,1,0,NA,1\n").replace(",0,0\n", ",0,2\n"));
    folder.write("place.csv", "city,lat,lon\na,1,2\nb,3,NA\nc,5,6\n");
    let metrics = ["euclidean", "jaccard", "spearman", "mahalanobis"];
    let runs = metrics.map(|metric| format!("gap.csv --metric {metric}"));
    for run in runs.into_iter().chain(["place.csv --metric haversine".into()]) {
        let refusal = folder.run(&format!("cladix tree {run}")).err;
        for choice in ["pairwise", "drop-rows", "drop-columns", "mean"] {
            let option = format!("--missing {choice}");
            let works = folder.run(&format!("cladix tree {run} {option}")).status == Some(0);
            assert_eq!(refusal.contains(&option), works, "{run} {option}: {refusal}");
        }
    }
}

#[test]
fn rows_of_zeros_are_named_with_the_way_to_leave_them_out() {
    let folder = Folder::new();
    folder.write("in.csv", "site,s1,s2,s3\nA,3,4,0\nB,0,0,0\nC,4,3,0\nD,0,0,5\nE,0,0,0\n");
    for metric in ["cosine", "correlation", "jensenshannon"] {
        folder.fails(&format!("cladix tree in.csv --metric {metric}"), 1, "--drop \"B,E\"");
    }
    folder.assert_column(
        "cladix tree in.csv --metric cosine --drop \"B,E\"",
        2,
        &[0.04, 1.0],
        1e-12,
    );
    folder.says("cladix tree in.csv --metric braycurtis", "B, E; --drop \"B,E\"");
    assert!(!folder.ok("cladix tree in.csv --metric braycurtis --drop B,E").err.contains("zeros"));

    folder.ok("{ echo x,y; seq 60 | sed 's/.*/0,0/'; echo 1,2; } > many.csv");
    folder.fails(
        "cladix tree many.csv --metric cosine",
        1,
        "59 further rows; remove them, or give --metric euclidean",
    );
    folder.ok("cladix tree many.csv --metric euclidean");
}

#[test]
fn levenshtein_counts_edits_and_edit_divides_them() {
    let folder = Folder::new();
    folder.write("names.txt", "Ann\nAnne\nAlexander\nAlexandra\n");
    let tree = "cladix tree names.txt --as words --metric";
    folder.assert_column(&format!("{tree} levenshtein"), 2, &[1.0, 2.0, 6.75], 0.0);
    folder.assert_column(&format!("{tree} edit"), 2, &[2.0 / 9.0, 0.25, 0.75], 1e-12);
}

#[test]
fn word_lists_in_several_scripts_are_told() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "meaning,Polish,Russian,Czech,Greek\nwater,woda,вода,voda,νερό\nnose,nos,нос,nos,μύτη\n",
    );
    folder.says(
        "cladix tree in.csv --as words",
        "Latin (Polish, Czech); Cyrillic (Russian); Greek (Greek)",
    );
    assert!(!folder.ok("cladix tree $DATA/words.csv --as words").err.contains("script"));
}

#[test]
fn the_most_frequent_words_are_chosen_in_a_table_too() {
    let folder = Folder::new();
    let [the, and, of, rare] =
        ["\"the\" 5 5.5 3 2.5", "\"and\" 3 2.5 4 4.5", "\"of\" 2 2 1 1.5", "\"rare\" 0 0.1 0 0.2"];
    for rows in [[the, and, of, rare], [rare, of, the, and]] {
        folder.write("in.txt", format!("\"t1\" \"t2\" \"t3\" \"t4\"\n{}\n", rows.join("\n")));
        for choice in ["--mfw 3", "--cull 0.9"] {
            let script = format!("cladix tree in.txt --transpose --metric burrows {choice}");
            folder.assert_column(&script, 2, &[0.295802, 0.643957, 1.636094], 1e-6);
        }
    }
    folder.write("in.csv", "name,x,y\na,1,-2\nb,3,4\n");
    folder.fails("cladix tree in.csv --mfw 1", 1, "row 1 (\"a\"), column \"y\" is negative");
    folder.fails("cladix tree $DATA/eurodist.csv --mfw 3", 2, "only in texts, or in a table");
}

#[test]
fn trees_count_by_their_weights() {
    let folder = Folder::new();
    folder.write(
        "in.nwk",
        "[&W 0.9] ((a,b),(c,d));\n[&W 0.05] ((a,c),(b,d));\n[&W 0.05] ((a,c),(b,d));\n",
    );
    assert_eq!(folder.says("cladix consensus in.nwk", "by their weights"), "((a,b)90,(c,d)90);\n");
}

#[test]
fn single_precision_rounds_the_distances_and_never_the_cells() {
    let folder = Folder::new();
    let times = "0 1700000001 1700000020 1700000021 1700000050 3 10 20 40";
    folder.write("in.csv", format!("t\n{}\n", times.replace(' ', "\n")));
    let heights = [1.0, 3.0, 8.5, 47.0 / 3.0, 19.5, 31.75, 36.0];
    for options in ["", "--engine matrix", "--metric cityblock", "--metric minkowski --p 3"] {
        let script = format!("cladix tree in.csv --precision single {options} | sed '$d'");
        folder.assert_column(&script, 2, &heights, 1e-5);
    }
}

#[test]
fn ordered_factors_count_by_their_ranks_as_in_daisy() {
    let folder = Folder::new();
    folder.write("in.csv", "name,x,size\na,0,low\nb,10,top\nc,5,mid\n");
    // Of the levels 1, 4 and 2, each difference is a share of 3.
    let script = "cladix distances in.csv --metric gower --ordered size=low,mid,high,top";
    folder.assert_column(script, 1, &[0.0, 1.0, 5.0 / 12.0], 1e-12);

    folder.fails("cladix tree in.csv --factors size --metric cosine", 2, "--metric gower");
    folder.says("cladix tree in.csv --factors size", "metric gower");
}

#[test]
fn every_cut_is_summed_up_with_its_sizes() {
    let folder = Folder::new();
    for command in ["cut", "tree", "profile", "scatter", "heatmap", "consensus", "report"] {
        let script = format!("cladix {command} $DATA/USArrests.csv -k 3");
        folder.says(&script, "\n3 clusters, of 16, 14 and 20 items\n");
    }
}

#[test]
fn a_cut_that_finds_only_outliers_names_what_helps() {
    let folder = Folder::new();
    folder.ok("{ echo x; seq 1000; seq 2001 3000; seq 10000 5000 110000; } > in.csv");
    let note = "no k from 2 to 20 gives two real clusters";
    for command in ["cut", "score", "profile", "scatter", "report"] {
        folder.says(&format!("cladix {command} in.csv"), note);
    }
    folder.says("cladix cut in.csv", "try --method ward or -k 23\n1 cluster, of 2021 items");
    folder.says("cladix cut in.csv -k 23", "the largest of 1000, 1000, 1,");
    folder.says("cladix cut in.csv --method ward", "has the best silhouette");

    folder.says(
        "cladix cut $DATA/USArrests.csv --method single --min-size 5",
        "try --method ward or --min-size 1",
    );
    folder.says("cladix cut $DATA/USArrests.csv --method ward --min-size 5", " clusters, of");
    folder.says("cladix cut $DATA/USArrests.csv --method single --min-size 1", "50 clusters");
}

#[test]
fn an_unresolved_consensus_says_so() {
    let folder = Folder::new();
    folder.write("in.nwk", "(((a,b),c),d);\n(((a,c),d),b);\n(((b,d),a),c);\n");
    folder.says("cladix consensus in.nwk", "0 of 2 possible clades");
    folder.says("cladix consensus in.nwk", "--cutoff 0 adds");
    assert!(folder.ok("cladix consensus in.nwk --cutoff 0").out.contains(")33.3"));
    folder.says("cladix consensus $DATA/USArrests.csv --cutoff 1", "--support shows");
    assert!(
        !folder.ok("cladix consensus $DATA/USArrests.csv --support").err.contains("unresolved")
    );
}

#[test]
fn figures_get_the_evidence_that_was_asked_for() {
    let folder = Folder::new();
    let drawn =
        folder.ok("cladix consensus $DATA/mtcars.csv --scale z --au --iterations 20 --format svg");
    assert!(
        drawn.out.contains("AU p-value / bootstrap support") && drawn.out.contains(">100/100<")
    );
    let curves = folder.ok("cladix score $DATA/mtcars.csv --truth cyl --format svg").out;
    assert!(curves.contains("Adjusted Rand"));
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let folder = Folder::new();
    folder.write("in.nwk", "((a:1,b:1):1,c:2);\n");
    folder.ok("cladix consensus $DATA/mtcars.csv --replicates 0..2 -o part.json");
    for (arguments, message) in [
        ("terms $DATA/texts --metric cosine", "--metric would do nothing"),
        ("terms $DATA/texts --scale z", "--scale would do nothing"),
        ("distances $DATA/birds.csv --method ward", "--method would do nothing"),
        ("methods $DATA/birds.csv --order optimal", "--order would do nothing"),
        ("score $DATA/birds.csv --silhouettes", "--silhouettes would do nothing"),
        ("profile $DATA/eurodist.csv --top 3", "--top would do nothing"),
        ("tree $DATA/birds.csv --max-missing 0.2", "goes with --missing pairwise"),
        ("tree in.nwk --precision single", "already a tree"),
        ("consensus in.nwk --method ward", "--method would do nothing"),
        ("consensus in.nwk --tree 1", "--tree would do nothing"),
        ("consensus part.json --unrooted", "always counted as rooted"),
        ("consensus $DATA/mtcars.csv --vary settings --method ward", "leave out --method"),
        ("consensus $DATA/mtcars.csv --replicates 0..2 --cutoff 1", "cannot be used with"),
        ("consensus $DATA/mtcars.csv --replicates 0..2 -k 2", "cannot be used with"),
        ("consensus $DATA/mtcars.csv --replicates 0..9 --iterations 5", "must lie within"),
    ] {
        folder.fails(&format!("cladix {arguments}"), 2, message);
    }
    folder.ok("cladix consensus $DATA/mtcars.csv --vary settings");
    assert_eq!(folder.ok("cladix consensus in.nwk --order count").out, "(c:2,(a:1,b:1)100:1);\n");
}

#[test]
fn a_message_is_gone_once_its_remedy_is_given() {
    let folder = Folder::new();
    folder.write("bare.nwk", "(((a,b),c),d);\n");
    folder.write("gaps.csv", "name,x,y,z\na,1,NA,NA\nb,2,3,4\nc,5,6,7\n");
    folder.write("names.txt", "Ann\nAnne\nBo\n");
    for (start, spoiling, named, remedy) in [
        ("tree $DATA/mtcars.csv", "", "--scale z", "--scale z"),
        (
            "tree $DATA/birds.csv --method centroid",
            "--metric sqeuclidean",
            "--metric euclidean",
            "--metric euclidean",
        ),
        (
            "methods $DATA/mtcars.csv --metric cityblock",
            "--max-memory 1kB",
            "--max-memory",
            "--max-memory 1MB",
        ),
        ("consensus $DATA/birds.csv", "", "--vary order", "--vary order"),
        ("consensus $DATA/eurodist.csv", "", "--vary settings", "--vary settings"),
        ("scatter $DATA/eurodist.csv", "--view pca", "--view pcoa", "--view pcoa"),
        ("cut bare.nwk", "", "-k N", "-k 2"),
        ("tree $DATA/texts", "--segment 99999", "--segment", "--segment 50"),
        ("tree gaps.csv --missing pairwise", "", "--max-missing", "--max-missing 0.7"),
        ("tree gaps.csv", "--missing pairwise", "--missing drop-rows", "--missing drop-rows"),
        (
            "tree names.txt --mfw 2",
            "--stem english --as words",
            "--as texts",
            "--stem english --as texts",
        ),
    ] {
        let said = folder.run(&format!("cladix {start} {spoiling}")).err;
        assert!(said.contains(named), "{start} {spoiling}: {said}");
        let said = folder.ok(&format!("cladix {start} {remedy}")).err;
        assert!(!said.contains(named), "{start} {remedy}: {said}");
    }
}
