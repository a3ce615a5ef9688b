//! Word lists and texts.

use cladix_io::{Content, Kind, Note};

use crate::support::*;

#[test]
fn word_lists_have_their_items_in_columns() {
    for (text, items, words) in [
        ("concept,En,De\nwater,water,Wasser\non,,na\n", ["En", "De"], "water,,Wasser,na"),
        ("En,De,Gloss\ndog,Hund,1\n", ["En", "De"], "dog,Hund"),
        ("No,meaning,En,De,Remarks\n1,dog,dog,Hund,x\n", ["En", "De"], "dog,Hund"),
        ("En,De\ndog,Hund\n", ["En", "De"], "dog,Hund"),
        ("spam\nham and eggs\n", ["spam", "ham and eggs"], "spam,ham and eggs"),
    ] {
        let Content::Words { labels, lists } = read(text, as_kind(Kind::Words)).unwrap().content
        else {
            panic!("{text:?} holds no words")
        };
        assert_eq!(labels, items);
        assert_eq!(lists.concat().join(","), words);
    }
}

#[test]
fn a_folder_gives_its_texts_and_notes_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("b.txt", "bee"), ("a.md", "ant"), ("c.csv", "1,2"), (".d", "hidden"), ("e", "\0\0\0")];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let reading = cladix_io::read(folder.path(), &plain()).unwrap();
    let Content::Texts { labels, documents } = reading.content else {
        panic!("these are no texts")
    };
    assert_eq!(labels, ["a", "b"]);
    assert_eq!(documents, ["ant", "bee"]);
    assert_eq!(reading.notes, [Note::NotDocuments([".d", "c.csv", "e"].map(String::from).into())]);
}
