//! Figures and pages from the command.

use crate::common::Folder;

/// The contents of the text elements of an SVG, in order.
fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next()).collect()
}

#[test]
fn every_picture_comes_in_every_format() {
    let folder = Folder::new();
    let commands = [
        "tree",
        "distances",
        "score",
        "methods",
        "profile",
        "heatmap",
        "scatter",
        "consensus",
        "steps",
    ];
    folder.ok("head -9 $DATA/mtcars.csv > cars.csv");
    for command in commands {
        let files = "-o a.svg -o a.png -o a.jpg -o a.pdf -o a.html";
        folder.ok(&format!("cladix {command} cars.csv --title 'A & B' --text-colour 'rgb(255, 0, 0)' --dpi 30 {files}"));
        let starts =
            folder.ok("for e in svg png jpg pdf html; do head -c 10 a.$e; done; rm a.[pjh]*").out;
        assert!(
            ["<svg", "PNG", "JFIF", "%PDF", "<!doctype"].iter().all(|mark| starts.contains(mark)),
            "{command}"
        );
        assert!(folder.ok("grep 'A &amp; B' a.svg").out.contains("#ff0000"), "{command}");
    }
}

#[test]
fn bad_options_are_refused_before_the_clustering() {
    let folder = Folder::new();
    folder.write("other.csv", "name,kind\nnobody,x\n");
    folder.write("other.nwk", "(nobody,else);");
    // No tree of this has 99 clusters, so that error would show that one had been built.
    for (options, status, message) in [
        ("tree --text-colour blurple", 2, "not a CSS colour"),
        ("tree --palette hsul", 2, "not a palette"),
        ("heatmap --colour-map virdis", 2, "viridis"),
        ("heatmap --colour-min 2 --colour-max 1", 2, "lower one first"),
        ("tree -o a.bmp", 2, "svg, png, jpg, pdf, html"),
        ("tree --size 900000x900000", 2, "from 1 to 200 inches"),
        ("tree --dpi 0", 2, "resolution"),
        ("tree --colour-by colour", 2, "no column \"colour\""),
        ("tree --annotation-palette cyl:husl", 2, "no annotation \"cyl\""),
        ("tree --annotate cyl --annotation-palette cyl:5=red", 2, "no category \"5\""),
        ("tree --annotations other.csv", 1, "matches no label"),
        ("heatmap --column-annotations other.csv", 1, "matches no label"),
        ("heatmap --row-tree other.nwk", 1, "other.nwk"),
        ("heatmap --no-cluster rows", 2, "no cut"),
    ] {
        folder.fails(&format!("cladix {options} $DATA/mtcars.csv -k 99 -o a.png"), status, message);
    }
    folder.ok("test ! -e a.png");
}

#[test]
fn a_column_that_is_shown_is_not_clustered() {
    let folder = Folder::new();
    let tree = |options: &str| folder.ok(&format!("cladix tree $DATA/mtcars.csv {options}")).out;
    assert_eq!(tree("--colour-by hp --annotate disp"), tree("--ignore hp,disp"));
}

#[test]
fn ready_made_trees_and_side_files_are_matched_by_label() {
    let folder = Folder::new();
    folder.write("t.csv", "name,x,y,z\na,1,2,3\nb,4,5,6\nc,7,8,10\n");
    folder.write("rows.nwk", "(b,(c,a));");
    folder.write("columns.nwk", "((z,x),y);");
    folder.write("columns.csv", "column,batch\nz,late\nx,early\n");
    let command = "cladix heatmap t.csv --row-tree rows.nwk --column-tree columns.nwk";
    assert_eq!(folder.ok(command).out, ",z,x,y\nb,6,4,5\nc,10,7,8\na,3,1,2\n");
    let svg = folder.ok(&format!("{command} --column-annotations columns.csv --format svg")).out;
    assert!(texts(&svg).ends_with(&["batch", "early", "late", "missing"]), "{:?}", texts(&svg));
    assert_eq!(
        folder.ok("cladix heatmap t.csv --no-cluster both --most-variable 1").out,
        ",z\na,3\nb,6\nc,10\n"
    );
}

#[test]
fn a_consensus_shows_its_support_in_both_shapes() {
    let folder = Folder::new();
    folder.write("trees.nwk", "((A,B),(C,D));((C,A),(B,D));((C,A),(D,B));");
    for shape in ["left", "fan"] {
        let svg = folder
            .ok(&format!("cladix consensus trees.nwk --orientation {shape} --format svg"))
            .out;
        assert_eq!(texts(&svg).iter().filter(|&&text| text == "67").count(), 2);
    }
}

#[test]
fn degenerate_input_draws() {
    let folder = Folder::new();
    let chain = "(".repeat(100_000) + "a" + &",b)".repeat(100_000) + ";";
    folder.write("chain.nwk", chain);
    folder.write("equal.csv", "x,y\n".to_owned() + &"1,2\n".repeat(100_000));
    for input in ["chain.nwk", "equal.csv --method single"] {
        let ran = folder.ok(&format!("cladix tree {input} --format svg"));
        assert!(ran.err.contains("One label in") && ran.out.len() < 300_000, "{input}");
    }
    for table in [
        "name,x\nonly,1\n",
        "name,x,y\nonly,1,2\n",
        "name,x\nonly,1\nb,2\n",
        "name,x,y\nonly,5,5\nb,5,5\nc,5,5\nd,5,5\n",
    ] {
        folder.write("t.csv", table);
        for command in ["tree", "tree -k 1 --orientation fan", "heatmap", "distances", "scatter"] {
            let svg = folder.ok(&format!("cladix {command} t.csv -o a.html --format svg")).out;
            assert!(texts(&svg).contains(&"only"), "{command} of {table:?}");
        }
        folder.ok("cladix report t.csv | grep -c 'Take it further'");
    }
}

#[test]
fn a_report_says_what_it_leaves_out() {
    let folder = Folder::new();
    let left_out = |input: &str| {
        let page = folder.ok(&format!("cladix report {input}")).out;
        assert!(page.contains("<pre><code>cladix report "));
        page.lines()
            .filter(|line| line.starts_with("<p class=\"note\">Left out"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    for input in ["$DATA/USArrests.csv", "$DATA/texts", "$DATA/words.csv --as words"] {
        assert_eq!(left_out(input), [""; 0], "{input}");
    }
    assert!(
        matches!(&left_out("$DATA/eurodist.csv")[..], [why] if why.contains("resamples columns"))
    );
    folder.ok("cladix tree $DATA/mtcars.csv -o tree.json");
    assert_eq!(left_out("tree.json").len(), 5);
}

#[test]
fn three_clusters_of_a_consensus_have_three_colours() {
    let svg = Folder::new()
        .ok("cladix consensus $DATA/mtcars.csv --scale z -k 3 --cutoff 1 --format svg")
        .out;
    for colour in ["#0072b2", "#d55e00", "#009e73"] {
        assert!(svg.contains(&format!("fill=\"{colour}\"")), "{colour}");
    }
}

#[test]
fn a_heatmap_is_split_labelled_and_rescaled() {
    let folder = Folder::new();
    folder.write("t.csv", "name,x,y,z\na,1,2,3\nb,40,5,6\nc,7,7,7\nd,2,30,4\n");
    folder.write("rows.csv", "name,kind,symbol\na,late,Aa\nb,early,Bb\nc,late,\nd,early,Dd\n");
    folder.write("columns.csv", "column,batch,day\nz,1,Wed\nx,2,Mon\ny,1,Tue\n");
    let heatmap = |options: &str| {
        folder.ok(&format!(
            "cladix heatmap t.csv --annotations rows.csv --column-annotations columns.csv {options}"
        ))
    };
    let named = "--split-by kind --column-split-by batch --label-by symbol --column-label-by day";
    assert_eq!(
        heatmap(&format!("{named} --scale z --show-scale none")).out,
        ",Tue,Wed,Mon\nBb,5,6,40\nDd,30,4,2\nAa,2,3,1\nc,7,7,7\n"
    );
    let svg = heatmap(&format!("{named} --label-rows Dd --label-columns Mon --format svg")).out;
    let count = |wanted| texts(&svg).iter().filter(|&&text| text == wanted).count();
    assert_eq!(
        ["Dd", "Bb", "Mon", "Tue", "early", "symbol", "day"].map(count),
        [1, 0, 1, 0, 2, 0, 0]
    );

    let chosen = "--most-variable-rows 2 --most-variable 2 --no-cluster both";
    let ran = heatmap(chosen);
    assert_eq!(ran.out, ",x,y\nb,40,5\nd,2,30\n");
    assert!(ran.err.contains("rows, 2 of 4") && ran.err.contains("columns, 2 of 3"));
    assert!(heatmap(&format!("{chosen} --format svg")).out.contains("rows, 2 of 4"));
    assert!(!heatmap(&format!("{chosen} --no-footnote --format svg")).out.contains("2 of 4"));
}

#[test]
fn the_clusters_of_a_heatmap_are_those_of_a_cut() {
    let folder = Folder::new();
    let out = |command: &str| folder.ok(&format!("cladix {command} $DATA/mtcars.csv")).out;
    assert_eq!(out("heatmap --column-k 3 --export column-clusters"), out("cut --transpose -k 3"));
    assert_eq!(out("heatmap -k 4 --export row-clusters"), out("cut -k 4"));
}

#[test]
fn a_heatmap_refuses_what_it_cannot_do() {
    let folder = Folder::new();
    for (options, message) in [
        ("--export column-clusters", "--column-k"),
        ("--export row-clusters", "needs a cut"),
        ("-k 2 --export row-clusters -o a.png", "as CSV"),
        ("--label-rows Trabant -o a.png", "is labelled \"Trabant\""),
        ("--split-by colour", "no column \"colour\""),
        ("--column-split-by batch", "--column-annotations"),
        ("--split-by cyl --row-tree rows.nwk", "cannot be used with"),
        ("--no-cluster both --column-method ward", "keep their order"),
        ("--label-rows Valiant --hide row-labels", "both chosen and left out"),
        ("--show-scale log", "row-z"),
    ] {
        folder.fails(&format!("cladix heatmap $DATA/mtcars.csv {options}"), 2, message);
    }
    folder.fails("cladix distances $DATA/mtcars.csv -k 2", 2, "only in a figure");
}

#[cfg(target_os = "linux")]
#[test]
fn large_pictures_take_only_the_memory_that_they_need() {
    let folder = Folder::new();
    let limited = |command: &str| format!("ulimit -v 700000; cladix {command} --threads 2");
    // Their matrix would take 900 MB, and so would this bitmap with its canvas.
    folder.ok(&format!(
        "seq 15000 > many.csv; {}",
        limited("distances many.csv --method single --dpi 50 -o a.png")
    ));
    folder.ok(&limited("tree $DATA/birds.csv --size 60x60in -o b.png"));
    folder.fails(&limited("tree $DATA/birds.csv --size 78x78in -o b.jpg"), 1, "of memory");
}

#[test]
fn a_column_can_be_both_clustered_and_shown() {
    let folder = Folder::new();
    let run = |command: &str| folder.ok(&format!("cladix {command} $DATA/mtcars.csv")).out;
    assert_eq!(run("tree --annotate cyl --also-cluster"), run("tree"));
    let svg = run("heatmap --scale z --annotate cyl --also-cluster --format svg");
    // A column, a strip and a legend, whose values are those of the input.
    assert_eq!(texts(&svg).iter().filter(|&&text| text == "cyl").count(), 3);
    assert!(texts(&svg).ends_with(&["cyl", "4", "6", "8"]));
}

#[test]
fn the_categories_that_gower_clusters_are_strips() {
    let folder = Folder::new();
    folder.write("shirts.csv", "name,size,colour\na,40,red\nb,41,blue\nc,42,red\nd,43,blue\n");
    let svg = folder.ok("cladix heatmap shirts.csv --metric gower --format svg").out;
    assert!(texts(&svg).ends_with(&["colour", "blue", "red"]), "{:?}", texts(&svg));
    let split = folder.ok("cladix heatmap shirts.csv --metric gower --split-by colour --also-cluster --show-scale none");
    assert_eq!(split.out, ",size\nb,41\nd,43\na,40\nc,42\n");
}

#[test]
fn what_a_file_says_of_its_columns_can_split_and_label_them() {
    let folder = Folder::new();
    folder.write(
        "genes.csv",
        "gene,symbol,kind,s1,s2\ng1,TP53,late,1,2\ng2,MYC,early,3,5\ng3,RB1,late,4,9\n",
    );
    let command = "cladix heatmap genes.csv --transpose --no-cluster both";
    let svg = folder.ok(&format!("{command} --format svg")).out;
    assert!(texts(&svg).ends_with(&["kind", "early", "late"]) && !svg.contains("TP53"));
    let csv = folder.ok(&format!("{command} --column-split-by kind --column-label-by symbol")).out;
    assert_eq!(csv, ",MYC,TP53,RB1\ns1,3,1,4\ns2,5,2,9\n");
}

#[test]
fn au_is_drawn_with_the_bootstrap_share() {
    let folder = Folder::new();
    let command = "cladix consensus $DATA/mtcars.csv --scale z --au --iterations 20";
    let clades = folder.ok(&format!("{command} -o a.svg --format csv")).out;
    let svg = folder.ok("cat a.svg").out;
    let percent = |share: &str| 100.0 * share.parse::<f64>().unwrap();
    let pairs = texts(&svg).into_iter().filter_map(|text| {
        let (au, bp) = text.split_once('/')?;
        Some([au.parse::<f64>().ok()?, bp.parse().ok()?])
    });
    let pairs: Vec<_> = pairs.collect();
    assert_eq!(pairs.len(), 30);
    for line in clades.lines().skip(1) {
        let [bp, _, au] = line.rsplit(',').take(3).map(percent).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(
            pairs.iter().any(|pair| (pair[0] - au).abs() < 1.0 && (pair[1] - bp).abs() < 1.0),
            "{line}"
        );
    }
}

#[test]
fn known_groups_add_a_curve_and_profiles_share_their_rows() {
    let folder = Folder::new();
    let svg = |command: &str| {
        folder.ok(&format!("cladix {command} $DATA/mtcars.csv --scale z --format svg")).out
    };
    assert!(texts(&svg("score --truth cyl")).contains(&"Adjusted Rand"));
    assert!(!texts(&svg("score")).contains(&"Adjusted Rand"));
    let profiles = svg("profile -k 3 --method ward");
    assert_eq!(texts(&profiles).iter().filter(|&&text| text == "cyl").count(), 1);
}

#[test]
fn a_map_has_longitude_on_x() {
    let folder = Folder::new();
    folder.write("a.csv", "city,lat,lon\nOslo,59.9,10.8\nRome,41.9,12.5\nLima,-12,-77\n");
    folder.write("b.csv", "city,lon,lat\nOslo,10.8,59.9\nRome,12.5,41.9\nLima,-77,-12\n");
    for input in ["a.csv", "a.csv --metric haversine", "b.csv --metric haversine"] {
        assert!(
            folder.ok(&format!("cladix scatter {input} -k 2")).out.contains("Oslo,1,10.8,59.9"),
            "{input}"
        );
    }
}
