//! The steps before the tree, from a file to the distances, and new items treated in the same way.

use std::path::Path;

use cladix::core::sprs::CsMat;
use cladix::core::{Explain, Setting};
use cladix::io::Options;
use cladix::ndarray::{Array2, Axis, array, concatenate};
use cladix::text::{Terms, Weighting};
use cladix::{
    Analysis, Cause, Clustering, ConsensusSettings, Dataset, Error, ErrorClass, Fitted,
    HeatmapCells, Input, Measure, Method, Missing, Note, Prepared, Scaling, Scatter, Settings,
    Table, Transform,
};

use crate::common::peers::{from_value, merges, numbers, stored};
use crate::common::{analysis, assert_close, assert_fails, assert_same_tree, example, noise};

fn with(options: Options) -> Input {
    Input { options, ..Input::default() }
}

fn in_file<R>(content: &str, use_file: impl FnOnce(&Path) -> R) -> R {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    use_file(file.path())
}

fn of_text(content: &str, options: Options, settings: Settings) -> Result<Analysis, Error> {
    in_file(content, |path| Analysis::read(path, &with(options), settings))
}

fn new_items(fitted: &Fitted, content: &str) -> Result<Dataset, Error> {
    fitted.apply(in_file(content, |path| fitted.read(path, &Input::default()))?)
}

fn cells_of(dataset: &Dataset) -> Array2<f64> {
    dataset.table().unwrap().cells().dense().unwrap().into_owned()
}

fn distances(prepared: &Prepared) -> Vec<f64> {
    prepared.matrix().unwrap().into_vec()
}

fn heights(analysis: &Analysis) -> Vec<f64> {
    Clustering::merges(analysis).unwrap().0.heights().collect()
}

fn under(measure: Measure) -> Settings {
    Settings { metric: Some(measure.into()), ..Settings::default() }
}

fn weights(listed: &str) -> Vec<cladix::ColumnWeight> {
    listed.split(',').map(|weight| weight.parse().unwrap()).collect()
}

fn gene_counts(settings: Settings) -> Analysis {
    let counts = include_str!("../../../../examples/data/counts.csv");
    of_text(counts, Options { transpose: true, ..Options::default() }, settings).unwrap()
}

fn for_genes() -> Settings {
    Settings {
        transform: vec![Transform::Total(10_000.0), Transform::Log1p],
        top_features: Some(60),
        pca: Some(5),
        method: Some(Method::Ward),
        ..Settings::default()
    }
}

#[test]
fn counts_give_scikit_learns_tree_and_figures_of_their_genes() {
    let expected = &stored("preparing_py")["from_counts"];
    let genes = gene_counts(for_genes());
    assert_same_tree(&Clustering::merges(&genes).unwrap().0, &merges(&expected["tree"]), 1e-9);
    assert!(genes.dataset().describe().starts_with("24 rows × 240 columns (g001,"));
    assert_eq!(genes.original().unwrap().names.len(), 240);

    let shown = HeatmapCells::of(&genes, usize::MAX).unwrap();
    assert_eq!(shown.columns, from_value::<Vec<String>>(expected["genes"].clone()).unwrap());
    assert_close(&shown.cells.row(0).to_vec(), &numbers(&expected["first_row"]), 1e-13);
    assert_eq!(shown.column_tree(&genes, None, None).unwrap().labels(), shown.columns);

    let of_features = gene_counts(Settings { pca: None, ..for_genes() });
    let shares = |prepared| Scatter::of(prepared, None).unwrap().ordination.shares;
    assert_close(&shares(&genes), &shares(&of_features), 1e-9);

    let record = genes.record();
    let steps = [("transform", "total:10000,log1p"), ("top-features", "60"), ("pca", "5")];
    assert_eq!(record.in_order()[2..], steps);
}

#[test]
fn hellinger_and_chord_distances_are_vegans() {
    for (name, transform) in [("hellinger", Transform::Hellinger), ("chord", Transform::Chord)] {
        let plots =
            example("meadows", Settings { transform: vec![transform], ..Settings::default() });
        assert_close(&distances(&plots), &numbers(&stored("preparing_r")[name]), 1e-12);
    }
}

#[test]
fn gower_with_weights_and_an_order_is_daisys() {
    let stored = stored("preparing_r");
    let ordered = vec!["plan=basic,plus,premium".parse().unwrap()];
    let column_weights = weights("spend=2,orders=0,Channel=0.5,plan=3");
    let customers = of_text(
        stored["customers"].as_str().unwrap(),
        Options { ordered, ..Options::default() },
        Settings { column_weights, ..under(Measure::Gower) },
    );
    assert_close(&distances(&customers.unwrap()), &numbers(&stored["gower"]), 1e-12);
}

#[test]
fn a_weighted_column_gives_the_tree_of_its_copies_dense_or_sparse() {
    let mut cells = noise(300, 30, 1).mapv(|cell| if cell < 0.85 { 0.0 } else { cell });
    cells.column_mut(29).assign(&noise(300, 1, 2).column(0));
    let copies = concatenate![Axis(1), cells, cells.select(Axis(1), &[1, 2, 1, 2])];
    for measure in [Measure::Euclidean, Measure::Cityblock, Measure::Correlation] {
        let expected = heights(&analysis(copies.clone(), under(measure)));
        let settings = Settings { column_weights: weights("2..3=3"), ..under(measure) };
        assert_close(&heights(&analysis(cells.clone(), settings.clone())), &expected, 1e-7);
        let sparse = Table::new(CsMat::csr_from_dense(cells.view(), 0.0), None, None).unwrap();
        assert_close(&heights(&Analysis::new(sparse.into(), settings).unwrap()), &expected, 1e-7);
    }
}

#[test]
fn weighted_rows_are_as_far_apart_as_repeated_ones() {
    let cells = noise(8, 4, 3);
    let copies = array![[1.0], [3.0], [1.0], [1.0], [2.0], [1.0], [1.0], [0.0]];
    let weighted = concatenate![Axis(1), cells, copies];
    let repeated = cells.select(Axis(0), &[0, 1, 2, 3, 4, 5, 6, 1, 1, 4]);
    let scaled = Settings { scale: Scaling::Z, pca: Some(2), ..Settings::default() };
    for settings in [scaled, under(Measure::SEuclidean), under(Measure::Mahalanobis)] {
        let whole = analysis(repeated.clone(), settings.clone());
        let expected = whole.distances().unwrap().subset(&[0, 1, 2, 3, 4, 5, 6]).unwrap();
        let found =
            analysis(weighted.clone(), Settings { row_weights: Some("5".into()), ..settings });
        assert_eq!(found.row_weights().unwrap(), [1.0, 3.0, 1.0, 1.0, 2.0, 1.0, 1.0]);
        assert_eq!(found.notes()[0], Note::Weightless(vec!["8".into()]));
        assert_close(
            &distances(&found),
            cladix::Condensed::of(&*expected).unwrap().as_slice(),
            1e-9,
        );
    }
}

#[test]
fn a_weight_that_is_none_is_refused_by_its_row() {
    let read = |weight: &str, missing| {
        let file = format!("name,x,Weight\na,1,2\nb,2,{weight}\nc,4,1\n");
        let settings =
            Settings { row_weights: Some("weight".into()), missing, ..Settings::default() };
        of_text(&file, Options { keep_typed: true, ..Options::default() }, settings)
    };
    assert_fails(read("-1", None), &["row 2 (\"b\")", "\"-1\""]);
    assert_fails(read("heavy", None), &["row 2 (\"b\")", "\"heavy\""]);
    assert_eq!(read("", None).unwrap_err().remedies(), [Setting::Missing.to("drop-rows")]);
    let dropped = read("", Some(Missing::DropRows)).unwrap();
    assert_eq!(cells_of(dropped.dataset()), array![[1.0], [4.0]]);
    let typed = dropped.dataset().typed.as_ref().unwrap();
    assert_eq!([0, 1, 2].map(|row| typed.item(row)), [Some(0), None, Some(1)]);
}

#[test]
fn uneven_counts_get_a_transform_that_silences_the_note() {
    let advice = |prepared: &Prepared| {
        prepared.notes().iter().find_map(|note| match note {
            Note::RawCounts { transform, .. } => Some(transform.clone()),
            _ => None,
        })
    };
    let transform = advice(&example("meadows", Settings::default())).unwrap();
    assert_eq!(transform, [Transform::Hellinger]);
    assert_eq!(advice(&example("meadows", Settings { transform, ..Settings::default() })), None);
    assert_eq!(advice(&example("meadows", under(Measure::Cosine))), None);
    assert_eq!(advice(&example("mtcars", Settings::default())), None);
    let even = Array2::from_shape_fn((9, 9), |(row, column)| ((row + column) % 9) as f64);
    assert_eq!(advice(&analysis(even, Settings::default())), None);
}

#[test]
fn a_step_that_would_spoil_the_metric_is_refused() {
    let transformed = |transform| Settings { transform: vec![transform], ..Settings::default() };
    for (settings, measure) in [
        (transformed(Transform::Centre), Measure::BrayCurtis),
        (transformed(Transform::Log), Measure::Jaccard),
        (transformed(Transform::Chord), Measure::Hamming),
        (Settings { pca: Some(1), ..Settings::default() }, Measure::Gower),
        (Settings { column_weights: weights("1=2"), ..Settings::default() }, Measure::Spearman),
    ] {
        let table = Table::new(noise(5, 3, 1), None, None).unwrap();
        let settings = Settings { metric: Some(measure.into()), ..settings };
        let error = Prepared::new(table.into(), settings).unwrap_err();
        assert!(matches!(error.cause(), Cause::Conflict(_)), "{error}");
    }
    let square = ",a,b\na,0,1\nb,1,0\n";
    let error = of_text(square, Options::default(), transformed(Transform::Sqrt)).unwrap_err();
    assert_eq!(error.cause(), &Cause::OnlyForTables(Setting::Transform));
    assert_eq!(error.class(), ErrorClass::Settings);
}

#[test]
fn a_bootstrap_draws_the_features_and_keeps_their_weights() {
    let newick = |analysis: Analysis| {
        let settings = ConsensusSettings { iterations: Some(30), ..ConsensusSettings::default() };
        let tree = analysis.consensus(&settings).unwrap().tree;
        Vec::from_iter(tree.inner_nodes().map(|node| tree.node(node).support))
    };
    let cells = noise(7, 12, 4);
    let plain = newick(analysis(cells.clone(), Settings::default()));
    // All the components are only a rotation, whichever columns are drawn.
    assert_eq!(
        newick(analysis(cells.clone(), Settings { pca: Some(7), ..Settings::default() })),
        plain
    );

    let mut stretched = cells.clone();
    stretched.column_mut(0).mapv_inplace(|cell| 4.0 * cell);
    let expected = newick(analysis(stretched, Settings::default()));
    assert_ne!(expected, plain);
    for pca in [None, Some(7)] {
        let settings = Settings { column_weights: weights("1=16"), pca, ..Settings::default() };
        assert_eq!(newick(analysis(cells.clone(), settings)), expected);
    }
}

#[test]
fn the_fitted_file_comes_out_as_it_was_clustered() {
    let genes = gene_counts(for_genes());
    let counts = include_str!("../../../../examples/data/counts.csv");
    let again = new_items(&genes.fitted().unwrap(), counts).unwrap();
    assert_eq!(again.table(), genes.table());
}

const SHIRTS: &str = "id,price,colour,size,code,remark\n\
    1,10,red,S,7,\n2,20,blue,L,8,Worn once by me.\n3,-99,red,M,7,\n4,40,green,S,9,\n";

fn shirts() -> Fitted {
    let options = Options {
        ordered: vec!["size=S,M,L".parse().unwrap()],
        factors: vec!["code".into()],
        na: Some(vec!["-99".into()]),
        ..Options::default()
    };
    of_text(SHIRTS, options, under(Measure::Gower)).unwrap().fitted().unwrap()
}

#[test]
fn new_rows_are_read_by_name_and_get_the_fitted_codes() {
    let one = new_items(&shirts(), "code,Size,stock,colour,id,price\n9,L,5,Blue,77,15\n").unwrap();
    assert_eq!(one.labels(), ["77"]);
    assert_eq!(cells_of(&one), array![[15.0, 1.0, 3.0, 2.0]]);
    assert_eq!(one.notes, []);

    let odd = new_items(&shirts(), "price,colour,size,code\n-99,pink,S,8\n5,,M,8\n").unwrap();
    let cells = cells_of(&odd).mapv(|cell| (!cell.is_nan()).then_some(cell));
    assert_eq!(cells.row(0).to_vec(), [None, Some(-1.0), Some(1.0), Some(1.0)]);
    assert_eq!(cells[[1, 1]], None);
    let unseen = Note::UnseenCategories { column: "colour".into(), levels: vec!["pink".into()] };
    assert!(odd.notes.contains(&unseen));
}

#[test]
fn new_rows_must_have_the_fitted_columns() {
    let error = new_items(&shirts(), "id,price,size\n5,15,S\n").unwrap_err();
    assert_eq!(error.cause(), &Cause::LackingColumns(vec!["colour".into(), "code".into()]));

    let bare = analysis(noise(4, 2, 1), Settings::default()).fitted().unwrap();
    assert_eq!(cells_of(&new_items(&bare, "a,0.5,1.5\n").unwrap()), array![[0.5, 1.5]]);
    assert_fails(new_items(&bare, "0.5,1.5,2.5\n"), &["expected 2 columns but found 3"]);
    assert_fails(new_items(&bare, "0.5,1.5\n0.5,\n"), &["row 2", "none of the fitted rows"]);

    let dropping = Settings { missing: Some(Missing::DropColumns), ..Settings::default() };
    let known = of_text("x,y,z\n1.5,,3\n4.5,5,6\n", Options::default(), dropping).unwrap();
    let new = new_items(&known.fitted().unwrap(), "z,x\n8,9\n").unwrap();
    assert_eq!(cells_of(&new), array![[9.0, 8.0]]);
}

#[test]
fn a_long_table_need_not_mention_an_absent_feature() {
    let long = ["site", "species", "count"].map(String::from).into();
    let options = Options { long, absent: Some(0.0), ..Options::default() };
    let known =
        of_text("site,species,count\na,oak,1\nb,ash,2\nb,elm,3\n", options, Settings::default());
    let new =
        new_items(&known.unwrap().fitted().unwrap(), "site,species,count\nc,elm,7\nc,yew,1\n");
    assert_eq!(cells_of(&new.unwrap()), array![[0.0, 0.0, 7.0]]);
}

#[test]
fn new_texts_are_counted_with_the_fitted_terms() {
    let texts = |texts: &[&str], input: &Input| {
        let texts: Vec<_> = texts.iter().map(|&text| text.into()).collect();
        Dataset::of_texts(texts.clone(), texts, input).unwrap()
    };
    let terms = Terms { weighting: Weighting::TfIdf, ..Terms::default() };
    let known = texts(&["a a b", "a c", "b d d"], &Input { terms, ..Input::default() });
    let known = Prepared::new(known, Settings { top_features: Some(3), ..Settings::default() });
    let known = known.unwrap();
    let fitted = known.fitted().unwrap();
    let new = fitted.apply(texts(&["d B d zebra"], &fitted.input(&Input::default()))).unwrap();
    assert_eq!(cells_of(&new).row(0), cells_of(known.dataset()).row(2));

    let error = fitted.apply(texts(&["a b c d"], &Input::default())).unwrap_err();
    assert_eq!(error.cause(), &Cause::NotAsFitted { are_texts: true });
}
