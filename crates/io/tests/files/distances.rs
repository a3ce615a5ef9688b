//! Distances and similarities.

use cladix_io::{Kind, Options};
use cladix_testkit::assert_fails;

use crate::support::*;

#[test]
fn every_layout_of_distances_gives_the_same_matrix() {
    let told = Some(Kind::Distances);
    let similar = Some(Kind::Similarities);
    for (text, kind) in [
        (",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", None),
        (",a,b,c,d\na,1e-12,1,3,7\nb,1.000000000001,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", None),
        (",1,2,3,4\n1,0,1,3,7\n2,1,0,2,6\n3,3,2,0,4\n4,7,6,4,0\n", None),
        ("a.x b c d\n\"a x\" 0 1 3 7\nb 1 0 2 6\nc 3 2 0 4\nd 7 6 4 0\n", None),
        ("  4\nHomo sap 0 1 3\n  7\nb 1 0 2 6\nc 3 2 0 4\nd 7 6 4 0\n", None),
        ("4\nSample 1\nSample 2 1.0\nSample 3 3.0 2.0\nSample 4 7.0 6.0 4.0\n", None),
        (
            "4\nSalmonella0.0 1.0 3.0 7.0\nE. coli   1.0 0.0 2.0\n6.0\n0123456789 3 2 0 4\nd         7 6 4 0\n",
            None,
        ),
        ("4\n1\n2  1.0\n3  3.0 2.0\n4  7.0 6.0 4.0\n", None),
        ("4\na 1.0 3.0 7.0\nb 2.0 6.0\nc 4.0\nd\n", None),
        ("4\na,x\nb,y 1.0 5\nc,z 3.0 5 2.0 5\nd 7.0 5 6.0 4 4.0 5\n", None),
        ("4\na 100 99 97 93\nb 99 100 98 94\nc 97 98 100 96\nd 93 94 96 100\n", similar),
        ("99\n97,98\n93,94,96\n", similar),
        (",a,b,c,d\na,0,,,\nb,1,0,,\nc,3,2,0,\nd,7,6,4,0\n", told),
        (",a,b,c,d\na,,1,3,7\nb,,,2,6\nc,,,,4\nd,,,,\n", told),
        (",a,b,c,d\na,0\nb,1,0\nc,3,2,0\nd,7,6,4,0\n", told),
        (",a,b,c\nb,1,,\nc,3,2,\nd,7,6,4\n", told),
        (",d,b,c,a\na,7,1,3,0\nb,6,0,2,1\nc,4,2,0,3\nd,0,6,4,7\n", told),
        ("a,b,c,d\n0,1,3,7\n1,0,2,6\n3,2,0,4\n7,6,4,0\n", told),
        ("0,1,3,7\n0,0,2,6\n0,0,0,4\n0,0,0,0\n", told),
        ("0\n1,0\n3,2,0\n7,6,4,0\n", told),
        ("1\n3,2\n7,6,4\n", told),
        ("0 1 3 7\n0 2 6\n0 4\n0\n", told),
        ("a,0,1,3,7\nb,0,2,6\nc,0,4\nd,0\n", told),
        ("from,to,km\na,b,1\nb,a,1\nc,a,3\na,d,7\nb,c,2\nb,d,6\nc,d,4\n", told),
        (
            "\"\", \"a a\", \"b\", \"c\", \"d\"\n\"a a\", 0, 1, 3, 7\n\"b\", 1, 0, 2, 6\n\"c\", 3, 2, 0, 4\n\"d\", 7, 6, 4, 0\n",
            None,
        ),
        (
            ",a,b,c,d,note\na,0,1,3,7,x\nb,1,0,2,6,y\nc,3,2,0,4,x\nd,7,6,4,0,x\nTotal,11,9,9,17,\n",
            told,
        ),
        ("d,c,b,a,\n7,3,1,0,a\n6,2,0,1,b\n4,0,2,3,c\n0,4,6,7,d\n", told),
        ("km,by,from,to\n1,air,a,b\n3,air,a,c\n7,sea,a,d\n2,air,b,c\n6,air,b,d\n4,air,c,d\n", told),
        (",0,1,2,3\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\nd,7,6,4,0\n", told),
        ("a,,,\nb,1,,\nc,3,2,\nd,7,6,4\n", told),
        ("0\n1 0\n3 2 0\n7 6 4 0\n", told),
        ("  a b c\nb 1    \nc 3 2  \nd 7 6 4\n", told),
        ("9,8,6,2\n8,9,7,3\n6,7,9,5\n2,3,5,9\n", similar),
    ] {
        let reading = read(text, Options { kind, ..plain() });
        let reading = reading.unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(distances_of(&reading), [1.0, 3.0, 7.0, 2.0, 6.0, 4.0], "{text:?}");
    }
}

#[test]
fn a_bad_distance_is_refused_with_its_items() {
    assert_fails(read("b,c,#DIV/0!\nb,d,1\nc,d,2\n", as_kind(Kind::Distances)), &["line 1"]);
    for [above, below] in [["-1"; 2], ["NaN"; 2], ["inf"; 2], ["2", "3"]] {
        let text = format!(",a,b,c\na,0,1,1\nb,1,0,{above}\nc,1,{below},0\n");
        assert_fails(read(text, as_kind(Kind::Distances)), &["\"b\"", "\"c\""]);
    }
}
