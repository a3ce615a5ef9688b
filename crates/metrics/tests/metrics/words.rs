use cladix_metrics::{Condensed, Distances, WordLists, WordSimilarity};
use cladix_testkit::{assert_close, assert_fails};

#[test]
fn words_compare_by_normalised_letters() {
    let alike = |a, b, similarity| {
        1.0 - Distances::<f64>::pair(&WordLists::new(&[[a], [b]], similarity).unwrap(), 0, 1)
    };
    let pairs = [("hello", "hello"), ("home", "dome"), ("spam", "eggs"), ("Café", "cafe\u{301}")];
    assert_close(
        &pairs.map(|(a, b)| alike(a, b, WordSimilarity::SharedLetters)),
        &[1.0, 0.6, 1.0 / 6.0, 1.0],
        1e-15,
    );
    assert_close(&[alike("kitten", "sitting", WordSimilarity::Edit)], &[4.0 / 7.0], 1e-15);
    let apart = WordLists::new(&[["a", ""], ["", "b"]], WordSimilarity::Edit).unwrap();
    assert_fails(Condensed::<f64>::of(&apart), &["no meaning"]);
}
