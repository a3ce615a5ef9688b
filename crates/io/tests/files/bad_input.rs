//! What is refused, and how the error says where and why.

use cladix_core::Setting;
use cladix_io::{BadCell, CellFault, Flaw, Options, Problem};
use cladix_testkit::{assert_fails, noise};

use crate::support::*;

#[test]
fn bad_input_is_refused_with_its_place() {
    for (text, expected) in [
        ("n,x,y\na,1,2\nb,12o,3\nc,4,5\n", &["line 3", "\"12o\"", "\"x\"", "\"b\""][..]),
        ("n,x,y\na,1,2\nb,#DIV/0!,3\n", &["line 3", "#DIV/0!"]),
        ("n,x,y\na,1,2 kg\nb,2,3 kg\n", &["line 2", "2 kg"]),
        ("n,x,y\na,1,5kg\nb,2,6kg\n", &["line 2", "5kg"]),
        ("n,x,y\na,1,12°C\nb,2,13°C\n", &["line 2", "12°C"]),
        ("n,x,y\na,1,12 km/h\nb,2,9 km/h\n", &["line 2", "12 km/h"]),
        ("n,x,y\na,1,CHF 200\nb,2,CHF 1'200\n", &["line 2", "CHF 200"]),
        ("n,x,y\na,1,1.2M\nb,2,$900K\n", &["line 2", "1.2M"]),
        ("n,x,y\na,1,45%\nb,2,0.46\nc,5,50%\n", &["line 3", "share or a percentage"]),
        ("n,x,y\na,1,ND\nb,2,ND\nc,8,3.2\nd,3,ND\ne,4,5.5\n", &["line 2", "ND"]),
        ("x,y\n1,2\n3,inf\n", &["line 3", "inf"]),
        ("n,x,y\na,1,2\n\nb,3\nc,4,5\n", &["line 4", "2 cells"]),
        ("n,x,y\na,1,2\nb,3,4,5\nc,4,5\n", &["line 3", "4 cells"]),
        ("n,x,y\na,1,2\nb,3,4\nWyom", &["line 4", "1 cell,"]),
        ("n,x,y\r\na,1,2\r\n\"b,3,4\r\nc,4,5\r\n", &["line 3", "never closes"]),
        ("n,x,y\n\"a,1,2\n\"b\",3,4\nc,5,6\n", &["line 2", "quote"]),
        ("n,x,y\n", &["no rows"]),
        ("n,x,y\nn,x,y\n", &["no rows"]),
        ("name,2021,2022\na,1,2\nb,3,5\n\nname,2022,2023\na,2,4\n", &["line 5", "another table"]),
        ("\n", &["nothing"]),
        ("900000000\na 0 1\nb 1 0\n", &["line 1", "promises 900000000"]),
        ("Size,Left,Right,Height\n2,0,1,1\n9,2,3,2\n", &["line 3", "size"]),
        ("left,right,height,size\n0,1,1,2\n0,3,2,3\n", &["line 3", "second time"]),
    ] {
        assert_fails(read(text, plain()), expected);
    }
    let long_line = "x\n".to_owned() + &"0,".repeat(50_000_001);
    assert_fails(read(long_line, plain()), &["line 2", "limit of 100 MB"]);
    assert_fails(read(&npy(noise(9, 2, 1).into_dyn())[..200], plain()), &["promises 144 bytes"]);
    assert_fails(read(b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b", plain()), &["gzip"]);
    let counted_square = "4\n0 1 3 7\n1 0 2 6\n3 2 0 4\n7 6 4 0\n";
    assert_offers(read(counted_square, plain()), Setting::Kind.to("distances"));
}

#[test]
fn text_in_another_encoding_needs_its_name() {
    let latin = b"n,x\na,1\nCaf\xe9,2\n";
    assert_fails(read(latin, plain()), &["line 3"]);
    assert_offers(read(latin, plain()), Setting::Encoding.to("windows-1252"));
    for name in ["windows-1252", "latin1", "latin-1", "Latin_1", "ISO8859-1", "cp1252"] {
        let reading = read(latin, Options { encoding: Some(name.into()), ..plain() }).unwrap();
        assert_eq!(table_of(&reading).labels(), ["a", "Café"]);
    }
}

#[test]
fn a_caller_can_tell_the_causes_apart() {
    let error = read("n,x,y\na,1,2\nb,12o,3\nc,4,5\n", plain()).unwrap_err();
    let cell = BadCell {
        text: "12o".into(),
        column: "x".into(),
        label: Some("b".into()),
        fault: CellFault::NotFinite,
    };
    assert_eq!(error.problem(), &Problem::Cell(cell));
    assert_eq!((error.file.as_str(), error.line), ("file", Some(3)));
    assert!(!error.is_out_of_memory());

    let error = read("n,x,y\na,1,2\nb,3\nc,4,5\n", plain()).unwrap_err();
    assert_eq!(error.problem(), &Problem::Malformed(Flaw::Ragged { cells: 2, usual: 3 }));

    let folder = tempfile::tempdir().unwrap();
    let error = cladix_io::read(&folder.path().join("absent.csv"), &plain()).unwrap_err();
    assert!(matches!(error.problem(), Problem::System { kind: std::io::ErrorKind::NotFound, .. }));
}

#[test]
fn a_message_shows_control_characters_as_escapes() {
    assert_fails(read("n,x\na,1\nb,2\nc,3\u{1b}[2J\n", plain()), &["3\\u{1b}[2J"]);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (bytes, name) in [
        (&b"PK\x03\x04\x14\0\0\0arr_0.npy\x93NUMPY"[..], "NPZ"),
        (b"PK\x03\x04\x14\0\0\0data.csv", "ZIP"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (b"BZh91AY&SY\x01", "bzip2"),
    ] {
        assert_fails(read(bytes, plain()), &[name]);
    }
}

#[test]
fn a_byte_order_mark_may_be_named_and_gzip_may_be_padded() {
    let options = Options { encoding: Some("utf-8-sig".into()), ..plain() };
    let members = [gzip("\u{feff}x\n1\n".as_bytes()), vec![0; 9], gzip(b"2\n"), vec![0; 512]];
    let reading = read(members.concat(), options).unwrap();
    assert_eq!(table_of(&reading).columns(), ["x"]);
    assert_eq!(cells_of(&reading).sum(), 3.0);
    assert_fails(read([gzip(b"x\n1\n"), b"more".into()].concat(), plain()), &["gzip"]);
}
