//! A table as it was typed, and further rows of an earlier one.

use cladix_io::{Content, Expected, Options, Typed, read_bytes};

fn typed(file: &str, options: Options) -> Typed {
    let options = Options { keep_typed: true, ..options };
    read_bytes(file.into(), "file.csv", &options).unwrap().typed.unwrap()
}

#[test]
fn every_row_and_column_comes_back_with_its_item() {
    let file = "Prices\n\nname,zip,price,share,weight\n,,EUR,%,kg\n\
        a,00123,1.50,5%,1\nb,00456,NA,6%,2\nc,00789,3e2,7%,4\nd,00999,\"1,000.0\",8%,8\n";
    let options =
        Options { ignore: vec!["weight".into()], drop: vec!["c".into()], ..Options::default() };
    let mut typed = typed(file, options);
    assert_eq!(typed.header(), ["name", "zip", "price", "share", "weight"]);
    let items = |typed: &Typed| Vec::from_iter((0..typed.height()).map(|row| typed.item(row)));
    assert_eq!(items(&typed), [None, Some(0), Some(1), None, Some(2)]);
    let prices = [0, 1, 2, 3, 4].map(|row| (typed.text(row, 2), typed.number(row, 2)));
    assert_eq!(
        prices,
        [
            ("EUR", None),
            ("1.50", Some(1.5)),
            ("NA", None),
            ("3e2", Some(300.0)),
            ("1,000.0", Some(1e3))
        ]
    );
    assert_eq!([1, 3, 4].map(|column| typed.number(1, column)), [None, None, Some(1.0)]);
    typed.keep_items(&[0, 2]);
    assert_eq!(items(&typed), [None, Some(0), None, None, Some(1)]);
}

#[test]
fn labels_and_long_codes_are_no_numbers() {
    let typed = typed("id,card,x\n1,1234567890123456789,2.5\n2,77,3.5\n", Options::default());
    assert_eq!([0, 1, 2].map(|column| typed.number(0, column)), [None, None, Some(2.5)]);
}

#[test]
fn expected_columns_need_no_guess() {
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let expected = Expected {
        label: Some("key".into()),
        columns: names(&["2001", "2002", "7"]),
        factors: names(&["7"]),
        are_named: true,
    };
    let options = Options { expected: Some(expected), ..Options::default() };
    let reading =
        read_bytes("7,2002,1999,key,2001\n3,2005,2000,5,2003\n".into(), "new.csv", &options);
    let Content::Table { table, categories } = reading.unwrap().content else { panic!() };
    assert_eq!(
        (table.columns(), table.labels()),
        (&names(&["7", "2002", "2001"])[..], &names(&["5"])[..])
    );
    assert_eq!(categories, [0]);
}
