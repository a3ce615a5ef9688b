//! Whatever goes wrong, the message is clear and existing files are intact.

use crate::common::Folder;

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.ok("cp $DATA/birds.csv in.csv; ln -s in.csv soft.csv; ln in.csv hard.csv");
    for arguments in [
        "in.csv -o in.csv",
        "in.csv -o soft.csv",
        "in.csv -o ./hard.csv",
        "- -o in.csv < in.csv",
        "$DATA/texts -o $DATA/texts/diary_1.txt",
    ] {
        folder.fails(&format!("cladix tree {arguments}"), 2, "is an input");
    }
    folder.ok("cmp in.csv $DATA/birds.csv");
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.ok("mkdir out; echo old > out/d.csv");
    folder.fails(
        "trap '' XFSZ; ulimit -f 1; cladix distances $DATA/USArrests.csv -o out/d.csv",
        1,
        "cannot write out/d.csv",
    );
    assert_eq!(folder.ok("ls -A out; cat out/d.csv").out, "d.csv\nold\n");
    folder.fails("cladix tree $DATA/birds.csv -o absent/t.csv", 1, "cannot write absent/t.csv");
    folder.fails("seq 1000 | cladix distances - | head -c 1", 1, "its reader has closed it");
    if cfg!(target_os = "linux") {
        folder.fails("cladix tree $DATA/birds.csv > /dev/full", 1, "No space left");
    }
}

#[test]
fn links_and_devices_are_written_through() {
    let ran = Folder::new().ok("echo old > real.csv; ln -s real.csv link.csv; cladix tree $DATA/birds.csv -o link.csv -o /dev/null; test -L link.csv; test -c /dev/null; head -c 4 real.csv");
    assert_eq!(ran.out, "left");
}

#[test]
fn an_interrupt_leaves_no_file() {
    let folder = Folder::new();
    // The summary on standard error shows that the work has begun.
    let start = "set -m; mkdir out; seq 6000 | cladix tree - --engine textbook -o out/t.csv 2> log & until test -s log; do sleep 0.02; done";
    folder.fails(
        &format!("{start}; kill -INT $!; wait $! || {{ status=$?; cat log >&2; exit $status; }}"),
        130,
        "interrupted",
    );
    assert_eq!(folder.ok("ls -A out").out, "");
}

#[test]
fn a_matrix_beyond_the_memory_limit_is_refused() {
    let script = "seq 300000 > many.csv; ulimit -v 3000000; cladix tree many.csv --metric canberra";
    Folder::new().fails(script, 1, "360 GB");
    Folder::new().fails(script, 1, "These need no matrix: single linkage");
    let smaller = "seq 25000 > some.csv; ulimit -v 2000000; cladix cut some.csv --metric canberra --method single -k 2";
    assert!(Folder::new().ok(smaller).err.contains("does not fit in memory"));
}

#[test]
fn messages_show_control_characters_as_escapes() {
    let folder = Folder::new();
    folder.write("in.csv", "name,x\n\u{1b}[31mred,0\nb,1\n");
    folder.fails("cladix tree in.csv --metric cosine", 1, r"\u{1b}[31mred");
}
