//! Tables to hand on, profiles and models.

use crate::common::Folder;

const CUSTOMERS: &str = "\
name,postcode,spend,plan,note
Ann,02134,1.50,basic,\"late, twice\"
Bob,90210,2.00,basic,=A1
Cy,10001,NA,basic,
Di,60601,9.0,plus,-
Ed,73301,10,plus,new
";

/// The weather, baking and trains in turn.
const SENTENCES: &str = "\
Heavy rain and a cold wind are expected tonight.
Knead the dough and leave it near the warm oven.
The train left the station ten minutes late.
The wind brought down a tree during the storm.
Bake the bread until the oven smells of crust.
Buy a ticket at the station before the train leaves.
After the storm the rain went on for days.
Add more flour if the dough sticks to the bowl.
The last train waits at the far platform.
A cold wind will turn the rain to snow.
Good bread needs only flour, water, salt and a hot oven.
Her ticket was valid on any train but this one.
Dark clouds promise rain and perhaps a storm.
Shape the dough into a round loaf of bread.
The platform at our station is too short for the train.
Snow and wind have closed the mountain road.
Dust the loaf with flour before it goes into the oven.
Show your ticket to the guard on the platform.
";

fn with_customers() -> Folder {
    let folder = Folder::new();
    folder.write("c.csv", CUSTOMERS);
    folder
}

/// The cells of the column of this `name`, in CSV that has no quotes.
fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let place = csv.lines().next().unwrap().split(',').position(|known| known == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(place).unwrap()).collect()
}

#[test]
fn with_data_gives_every_cell_back_as_it_was_typed() {
    let cut = "cladix cut c.csv --columns spend --missing drop-rows --drop Ed -k 2 --with-data";
    let expected = format!(
        "name,postcode,spend,plan,note,cluster,silhouette\n\
         Ann,02134,1.50,basic,\"late, twice\",1,{}\n\
         Bob,90210,2.00,basic,'=A1,1,{}\n\
         Cy,10001,NA,basic,,,\n\
         Di,60601,9.0,plus,-,2,0\n\
         Ed,73301,10,plus,new,,\n",
        7.0 / 7.5,
        6.5 / 7.0
    );
    let folder = with_customers();
    assert_eq!(folder.ok(cut).out, expected);
    let again = folder.ok(&format!("{cut} -o c.xlsx; {}", cut.replace("c.csv", "c.xlsx"))).out;
    assert!(
        again.starts_with(
            "name,postcode,spend,plan,note,cluster,silhouette,cluster.1,silhouette.1\n"
        )
    );
    assert!(
        again.contains("Ann,02134,1.5,basic,\"late, twice\",1,") && again.contains("'=A1"),
        "{again}"
    );
}

#[test]
fn an_input_that_is_no_table_comes_back_as_it_was_read() {
    let folder = Folder::new();
    let texts = folder.ok("cladix cut $DATA/texts --most-frequent 2 -k 3 --with-data").out;
    assert_eq!(column(&texts, "label")[0], "diary_1");
    assert!(column(&texts, "the")[0].parse::<f64>().unwrap() > 0.0);
    let tree =
        folder.ok("cladix tree $DATA/birds.csv -o t.json; cladix cut t.json -k 2 --with-data").out;
    assert!(
        tree.starts_with("label,cluster,silhouette\n") && column(&tree, "silhouette") == [""; 6]
    );
}

#[test]
fn several_counts_give_the_column_of_each_alone() {
    let folder = Folder::new();
    let cut = |k: &str| folder.ok(&format!("cladix cut $DATA/USArrests.csv -k {k}")).out;
    let several = cut("3,8,4");
    assert!(several.starts_with("label,cluster_3,cluster_8,cluster_4\n"));
    for k in ["3", "4", "8"] {
        assert_eq!(column(&several, &format!("cluster_{k}")), column(&cut(k), "cluster"));
    }
    let with_data = cut("2,3 --with-data");
    assert!(with_data.contains("Rape,cluster_2,silhouette_2,cluster_3,silhouette_3\n"));
    folder.fails("cladix cut absent.csv -k 2,3 --groups", 2, "one cut");
}

#[test]
fn groups_are_the_clusters_of_two_or_more_from_the_largest_down() {
    let folder = Folder::new();
    folder.write("x.csv", "id,x\na,0\nb,50\nc,9\nd,0.1\ne,9.1\nf,9.2\n");
    let groups = "cladix cut x.csv --height 1 --groups";
    assert_eq!(folder.ok(groups).out, "label,cluster,size\nc,3,3\ne,3,3\nf,3,3\na,1,2\nd,1,2\n");
    assert_eq!(
        column(&folder.ok(&format!("{groups} --with-data")).out, "x"),
        ["9", "9.1", "9.2", "0", "0.1"]
    );
    assert_eq!(folder.ok("cladix cut x.csv --height 0 --groups").out, "label,cluster,size\n");
}

#[test]
fn whatever_writes_csv_writes_tsv_and_workbooks() {
    let folder = Folder::new();
    let birds =
        ["tree", "cut", "distances", "score", "methods", "profile", "scatter", "steps", "heatmap"];
    let others = [
        "terms $DATA/texts",
        "consensus $DATA/texts",
        "heatmap $DATA/birds.csv -k 2 --export row-clusters",
    ];
    let commands = birds.map(|command| format!("{command} $DATA/birds.csv"));
    for command in commands.iter().map(String::as_str).chain(others) {
        folder.ok(&format!("cladix {command} -o t.csv -o t.tsv -o t.xlsx"));
        assert_eq!(folder.ok("tr '\\t' , < t.tsv").out, folder.ok("cat t.csv").out, "{command}");
        assert!(folder.ok("head -1 t.tsv").out.contains('\t'), "{command}");
        assert_eq!(folder.ok("head -c 2 t.xlsx").out, "PK", "{command}");
    }
    let tree = |extension: &str| {
        let script = "cladix distances $DATA/mtcars.csv -o d.EXT; cladix tree d.EXT";
        folder.ok(&script.replace("EXT", extension)).out
    };
    assert_eq!([tree("tsv"), tree("xlsx")], [tree("csv"), tree("csv")]);
}

#[test]
fn profiles_give_categories_and_annotations_their_shares() {
    let folder = Folder::new();
    let rows = (0..24).map(|row| {
        let island = if row < 12 { "Biscoe" } else { ["Dream", "NA"][row / 2 % 2] };
        format!(
            "p{row},{},{},{island},{}\n",
            row / 12,
            ["male", "female"][row / 12],
            2000 + row / 12
        )
    });
    folder.write("p.csv", format!("id,x,sex,island,year\n{}", String::from_iter(rows)));
    let out =
        folder.ok("cladix profile p.csv --metric gower --columns x,sex --truth year -k 2").out;
    assert!(out.starts_with("cluster,size,medoid,column,mean,overall_mean,z,test_value\n"));
    let first: Vec<_> = column(&out, "column").into_iter().take(7).collect();
    assert_eq!(
        first,
        [
            "x",
            "sex=male",
            "sex=female",
            "island=Biscoe",
            "island=Dream",
            "island=(missing)",
            "year"
        ]
    );
    assert_eq!([column(&out, "mean")[1], column(&out, "overall_mean")[1]], ["1", "0.5"]);
    // The normal deviate of half of one in 2,704,156, the ways to choose 12 of 24.
    assert!(
        (column(&out, "test_value")[1].parse::<f64>().unwrap() - 5.083_876).abs() < 1e-5,
        "{out}"
    );
}

#[test]
fn after_a_transform_and_components_profiles_speak_of_the_original_columns() {
    let folder = Folder::new();
    folder.write("x.csv", "id,a,b,c\np,1,100,5\nq,3,120,6\nr,90,2,5\ns,110,4,7\n");
    let out = folder.ok("cladix profile x.csv --transform log --top-features 2 --pca 1 -k 2").out;
    assert_eq!(column(&out, "column")[..3], ["b", "a", "c"]);
    assert_eq!(column(&out, "mean")[..3], ["110", "2", "5.5"]);
}

#[test]
fn clusters_of_texts_are_named_by_their_words_and_not_by_numbered_columns() {
    let folder = Folder::new();
    let places = (0..18).map(|row| format!("{},{}\n", row % 3 * 10, row / 3));
    folder.write("s.txt", SENTENCES);
    folder.write("e.csv", String::from_iter(places));
    let input = "e.csv --labels s.txt -k 3";
    let out = folder.ok(&format!("cladix profile {input} --top 2 --format tsv")).out;
    let cells = |at: usize| {
        Vec::from_iter(out.lines().skip(1).map(|line| line.split('\t').nth(at).unwrap()))
    };
    assert_eq!(cells(3)[..2], ["word=rain", "word=wind"]);
    assert!(cells(3).iter().all(|title| title.starts_with("word=")));
    assert!(cells(8)[0] == "rain, wind, storm" && cells(8)[4].starts_with("train, "), "{out}");
    assert!(folder.ok(&format!("cladix cut {input}")).err.contains("cluster 1: rain, wind, storm"));
    assert!(!folder.ok("cladix profile $DATA/mtcars.csv -k 3").out.contains("word="));
}

#[test]
fn whole_row_weights_give_the_scores_and_profiles_of_repeated_rows() {
    let folder = Folder::new();
    let rows = ["0,1,a", "1,3,a", "7,2,b", "9,9,a", "20,4,b", "23,5,b"];
    let copies = [3, 1, 2, 1, 4, 9];
    let weighted = rows.iter().zip(copies).map(|(row, copies)| format!("{row},{copies}\n"));
    folder.write("w.csv", format!("x,y,kind,n\n{}", String::from_iter(weighted)));
    let repeated =
        rows.iter().zip(copies).map(|(row, copies)| format!("{row},{copies}\n").repeat(copies));
    folder.write("r.csv", format!("x,y,kind,n\n{}", String::from_iter(repeated)));
    let scores = ["silhouette", "dunn", "calinski_harabasz", "davies_bouldin", "adjusted_rand"];
    for (command, names) in
        [("score -k 2..4", &scores[..]), ("profile -k 3", &["mean", "z", "test_value"])]
    {
        let options = "--label none --columns x,y --truth kind --scale z --method ward";
        let found = folder.ok(&format!("cladix {command} w.csv {options} --row-weights n")).out;
        let expected = folder.ok(&format!("cladix {command} r.csv {options}")).out;
        assert_eq!(found.lines().count(), expected.lines().count(), "{found}{expected}");
        for name in names {
            for (a, b) in column(&found, name).into_iter().zip(column(&expected, name)) {
                assert!(
                    (a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs() < 1e-6,
                    "{name}: {a}, {b}"
                );
            }
        }
    }
}

#[test]
fn unassigned_items_are_cluster_0_and_are_counted_where_they_are_left_out() {
    let folder = Folder::new();
    folder.write("x.csv", "id,x\na,0\nb,1\nc,2\nd,20\ne,21\nf,22\ng,90\n");
    folder.write("new.csv", "id,x\nnear,20.5\nbetween,11\n");
    let options = "x.csv --method hdbscan --stable 3";
    let cut = folder.ok(&format!("cladix cut {options} --save-model m.json")).out;
    assert_eq!(column(&cut, "cluster"), ["1", "1", "1", "2", "2", "2", "0"]);
    assert_eq!([column(&cut, "strength")[1], column(&cut, "strength")[6]], ["1", "0"]);
    let with_data = folder.ok(&format!("cladix cut {options} --with-data")).out;
    assert!(with_data.ends_with("g,90,0,,0\n"), "{with_data}");
    for command in ["score", "profile"] {
        let ran = folder.ok(&format!("cladix {command} {options}"));
        assert!(ran.err.contains("leave out 1 unassigned item"), "{}", ran.err);
    }
    assert_eq!(
        column(&folder.ok(&format!("cladix profile {options}")).out, "overall_mean"),
        ["11", "11"]
    );
    // With itself, the three nearest of 11 are 2 and 20, which are both 9 away.
    let assigned = folder.ok("cladix assign m.json new.csv").out;
    assert_eq!(assigned, "label,cluster,distance,novel\nnear,2,1,no\nbetween,0,9,yes\n");
}

#[test]
fn new_rows_are_matched_by_the_names_of_their_columns() {
    let folder = with_customers();
    let ran =
        folder.ok("cladix cut c.csv --metric gower --columns spend,plan -k 2 --save-model m.json");
    assert!(ran.err.contains("contains 5 original rows") && ran.out.starts_with("label,cluster\n"));
    folder.write("new.csv", "plan,extra,name,spend\nplus,x,Flo,9.5\ngold,y,Gus,1.5\n");
    let ran = folder.ok("cladix assign m.json new.csv");
    assert_eq!(column(&ran.out, "label"), ["Flo", "Gus"]);
    assert_eq!(
        [column(&ran.out, "cluster"), column(&ran.out, "novel")],
        [["2", "1"], ["no", "yes"]]
    );
    assert!(
        ran.err.contains("gold") && ran.err.contains("1 to cluster 1, 1 to cluster 2; 1 novel"),
        "{}",
        ran.err
    );
    let with_data = folder.ok("cladix assign m.json new.csv --with-data").out;
    assert!(
        with_data.starts_with("plan,extra,name,spend,cluster,distance,novel\nplus,x,Flo,9.5,2,")
    );

    folder.write("short.csv", "name,plan\nFlo,plus\n");
    folder.fails("cladix assign m.json short.csv", 1, "spend");
    folder.fails("cladix assign m.json new.csv --scale z", 2, "the model decides");
    folder.fails("cladix assign new.csv m.json", 1, "new.csv: this is not a model");
    folder.fails("cladix assign absent.json new.csv", 1, "absent.json");
}

#[test]
fn a_model_of_centroids_holds_no_rows_and_overwrites_no_input() {
    let folder = Folder::new();
    let ran = folder.ok("cladix cut $DATA/USArrests.csv --method ward -k 4 --save-model m.json");
    assert!(!ran.err.contains("original row") && !folder.ok("cat m.json").out.contains("Alabama"));
    folder.fails("cladix cut $DATA/birds.csv --save-model $DATA/birds.csv", 2, "is an input");
    folder.fails("cladix cut $DATA/birds.csv --save-model a.csv -o a.csv", 2, "a file of its own");
    folder.fails("cladix cut $DATA/eurodist.csv --save-model m.json", 2, "needs a table or texts");
}

#[test]
fn texts_that_were_held_back_join_their_own_kind() {
    let folder = Folder::new();
    let cut = "cladix cut $DATA/texts --drop diary_3,recipe_3,report_3 --most-frequent 30 -k 3";
    let clusters = folder.ok(&format!("{cut} --save-model m.json")).out;
    assert_eq!(column(&clusters, "cluster"), ["1", "1", "2", "2", "3", "3"]);
    let ran =
        folder.ok("mkdir new; cp $DATA/texts/*_3.txt new; cladix assign m.json new --truth prefix");
    assert_eq!(column(&ran.out, "cluster"), ["1", "2", "3"]);
    assert!(ran.err.contains("adjusted Rand index with \"prefix\": 1"), "{}", ran.err);
    folder.fails("cladix assign m.json new --most-frequent 5", 2, "the model decides");
}

#[test]
fn a_model_of_a_folder_takes_a_lone_file_as_one_text_and_names_its_group() {
    let folder = Folder::new();
    folder.ok("cladix cut $DATA/texts --drop diary_3 -k 3 --truth prefix --save-model m.json");
    let among_all = folder.ok("cladix assign m.json $DATA/texts | grep diary_3").out;
    let alone = folder.ok("cladix assign m.json $DATA/texts/diary_3.txt");
    assert_eq!(alone.out, format!("label,cluster,distance,novel\n{among_all}"));
    assert!(alone.err.contains("is mostly diary, 2 of 2"), "{}", alone.err);
    let with_data = folder.ok("cladix assign m.json $DATA/texts --with-data").out;
    assert!(with_data.starts_with("label,prefix,cluster,distance,novel\n"), "{with_data}");
    folder.fails("cladix assign m.json $DATA/mtcars.csv", 1, "texts");
}

#[test]
fn faults_in_new_rows_are_named_with_a_way_out() {
    let folder = Folder::new();
    folder.write("x.csv", "id,x,size\na,0,S\nb,1,S\nc,20,L\nd,21,L\n");
    folder.ok("cladix cut x.csv --ordered size=S,L -k 2 --save-model g.json");
    folder.ok("cladix cut x.csv --method ward -k 2 --save-model w.json");
    folder.write("gap.csv", "id,x,size\ne,,S\nf,19,L\n");
    folder.fails("cladix assign w.json gap.csv", 1, "--missing drop-rows");
    let assigned = folder.ok("cladix assign w.json gap.csv --missing drop-rows --with-data").out;
    assert_eq!(assigned, "id,x,size,cluster,distance,novel\ne,,S,,,\nf,19,L,2,1.5,yes\n");
    folder.write("twice.csv", "id,x,x\ne,1,20\n");
    folder.fails("cladix assign w.json twice.csv", 1, "two columns are called \"x\"");
    folder.write("short.csv", "id,x\ne,1\n");
    folder.fails("cladix assign g.json short.csv", 1, "lack");
}

#[test]
fn a_model_of_ranks_says_that_it_holds_the_values() {
    let cut = "cladix cut $DATA/USArrests.csv --method ward -k 3 --save-model m.json --transform";
    let folder = Folder::new();
    assert!(folder.ok(&format!("{cut} sqrt,rank")).err.contains("contains the values"));
    assert!(!folder.ok(&format!("{cut} sqrt")).err.contains("contains"));
}

#[test]
fn dates_and_identifiers_explain_no_cluster() {
    let folder = Folder::new();
    let row = |at: usize| {
        let side = at / 10;
        format!("r{at},{},2020-01-0{},{at},kind{side}\n", 100 * side + at % 3, side + 1)
    };
    let rows = String::from_iter((0..20).map(row));
    folder.write("x.csv", format!("name,x,seen,Sample Number,kind\n{rows}"));
    let profile = folder.ok("cladix profile x.csv --columns x -k 2").out;
    assert!(profile.contains("kind=kind0"), "{profile}");
    assert!(!profile.contains("seen") && !profile.contains("Sample"), "{profile}");
}
