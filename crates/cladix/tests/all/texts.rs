//! From documents to terms and to a tree.

use cladix::{Analysis, Cut, Dataset, Input, Measure, Method, Settings};

#[test]
fn a_folder_is_grouped_by_style_and_not_by_length() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    write(".hidden", b"x");
    write("picture.bin", &[137, 0, 0, 0, 200]);
    let analyse = || {
        Analysis::new(Dataset::read(folder.path(), &Input::default()).unwrap(), Settings::default())
            .unwrap()
    };
    for (at, repeats) in [3, 40, 500].into_iter().enumerate() {
        write(
            &format!("a{at}.txt"),
            ("upon the hill and upon the sea ".repeat(repeats) + "a tale").as_bytes(),
        );
        write(
            &format!("b{at}.txt"),
            ("whilst on a hill or on a sea ".repeat(repeats) + "the tale").as_bytes(),
        );
        let expected = if at < 2 {
            (Measure::Cosine, Method::Average)
        } else {
            (Measure::EderDelta, Method::Ward)
        };
        assert_eq!(
            (analyse().settings().metric.clone(), analyse().settings().method),
            (Some(expected.0.into()), Some(expected.1))
        );
    }
    let analysis = analyse();
    assert_eq!(analysis.labels(), ["a0", "a1", "a2", "b0", "b1", "b2"]);
    assert_eq!(
        analysis.tree().unwrap().cut(Cut::Count(2)).unwrap().partition.clusters(),
        [0, 0, 0, 1, 1, 1]
    );
    assert_eq!(
        analysis.notes().iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["skipped as hidden or not plain text: .hidden, picture.bin"]
    );
}
