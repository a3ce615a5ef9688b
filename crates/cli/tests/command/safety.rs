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
    folder.fails(
        "cladix tree $DATA/texts -o $DATA/texts/tree.txt",
        2,
        "would become one of the texts",
    );
    folder.ok("cladix tree $DATA/texts -o $DATA/texts/tree.nwk");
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
    folder.fails(
        "cladix tree $DATA/birds.csv --size 20000x20000 -o out/d.csv -o out/d.png",
        2,
        "pixels",
    );
    if cfg!(target_os = "linux") {
        folder.fails("cladix tree $DATA/birds.csv -o out/d.csv -o /dev/full", 1, "No space left");
        folder.fails("cladix tree $DATA/birds.csv > /dev/full", 1, "No space left");
    }
    assert_eq!(folder.ok("ls -A out; cat out/d.csv").out, "d.csv\nold\n");
    // An output that cannot be written is found before the input is even read.
    folder.fails(
        "chmod a-w out/d.csv; cladix tree absent.csv -o out/d.csv",
        1,
        "cannot write out/d.csv",
    );
}

#[test]
fn links_and_devices_are_written_through() {
    let ran = Folder::new().ok("echo old > real.csv; ln -s real.csv link.csv; cladix tree $DATA/birds.csv -o link.csv -o /dev/null; test -L link.csv; test -c /dev/null; head -c 4 real.csv");
    assert_eq!(ran.out, "left");
    let ran = Folder::new().ok("mkdir in; ln -s ../new.csv in/link.csv; cladix tree $DATA/birds.csv -o in/link.csv; test -L in/link.csv; head -c 4 new.csv");
    assert_eq!(ran.out, "left");
}

#[test]
fn streams_are_closed_in_turn_and_never_replaced() {
    let folder = Folder::new();
    let pipes = "mkfifo a.nwk b.nwk; cat a.nwk b.nwk & timeout 20 cladix tree $DATA/birds.csv -o a.nwk -o b.nwk; wait";
    assert_eq!(folder.ok(pipes).out.lines().count(), 2);
    let log = "echo old > log; cladix tree $DATA/birds.csv -o /dev/stdout >> log; head -c 8 log";
    assert_eq!(folder.ok(log).out, "old\nleft");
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
fn a_long_wait_is_announced_at_the_start_with_a_faster_method() {
    let script = "seq 3000000 > many.csv; touch log; cladix tree many.csv -o tree.npy 2> log &
        for _ in $(seq 600); do grep -q 'will take' log && break; sleep 0.1; done; kill $!; cat log";
    let said = Folder::new().ok(script).out;
    assert!(said.contains("note: this will take about"), "{said}");
    assert!(said.contains("--method ward would take about"), "{said}");
}

#[test]
fn a_matrix_beyond_the_memory_limit_is_refused() {
    let script = "seq 300000 > many.csv; ulimit -v 3000000; cladix tree many.csv --metric canberra --method ward";
    Folder::new().fails(script, 1, "360 GB");
    Folder::new().fails(script, 1, "These need no matrix: single, complete, average");
    let star = "{ echo '('; seq -s , 6000000; echo ');'; } > star.nwk; ulimit -v 2000000; cladix cut star.nwk -k 2";
    Folder::new().fails(star, 1, "3.0 GB of memory");
    let smaller = "seq 25000 > some.csv; ulimit -v 2000000; cladix cut some.csv --metric canberra --method single -k 2";
    assert!(Folder::new().ok(smaller).err.contains("does not fit in memory"));
}

#[test]
fn packed_content_past_the_limit_is_refused_without_taking_the_memory() {
    let pack = "head -c 64000000 /dev/zero | gzip -1 > part.gz; for _ in $(seq 64); do cat part.gz; done > all.gz";
    Folder::new().fails(
        &format!("{pack}; ulimit -v 1500000; cladix tree all.gz"),
        1,
        "over the limit of 4.0 GB",
    );
    // Content that packs as tightly but is within the limit is read whole.
    let rows =
        "{ echo 1; head -c 70000000 /dev/zero | tr '\\0' ' '; printf '\\n3\\n'; } | gzip > wide.gz";
    assert!(Folder::new().ok(&format!("{rows}; cladix distances wide.gz")).out.contains("1,0,2"));
}

#[test]
fn what_does_not_apply_or_would_be_a_guess_is_refused() {
    let folder = Folder::new();
    folder.write("two.nwk", "((a,b),c);\n((a,c),b);\n");
    for (arguments, status, message) in [
        ("tree $DATA/birds.csv --tree 1", 2, "file of trees"),
        ("tree $DATA/birds.csv --stem english", 2, "options for texts"),
        ("tree $DATA/birds.csv --sheet 1", 1, "for workbooks"),
        ("tree $DATA/eurodist.csv --missing mean", 2, "only a table"),
        ("cut two.nwk -k 2", 1, "holds 2 trees"),
        (
            "consensus $DATA/birds.csv --vary settings --method single,ward --iterations 1",
            2,
            "at least as many",
        ),
    ] {
        folder.fails(&format!("cladix {arguments}"), status, message);
    }
}

#[test]
fn side_files_are_read_in_the_encoding_given_and_their_gaps_are_told() {
    let folder = Folder::new();
    folder.write("in.csv", b"n,x\xe9,y\na,1,2\nb,2,2\nc,9,8\n");
    folder.write("rows.csv", b"n,g\na,\xe9\nc,q\n");
    folder.write("columns.csv", b"n,unit\nx\xe9,\xb5m\ny,m\n");
    let said =
        folder.ok("cladix cut in.csv --encoding latin1 --annotations rows.csv --truth g -k 2").err;
    assert!(said.contains("has no row for b") && said.contains("on the 2 of 3 items"), "{said}");
    let drawn = folder
        .ok("cladix heatmap in.csv --encoding latin1 --column-annotations columns.csv --format svg")
        .out;
    assert!(drawn.contains("µm"));
}

#[test]
fn messages_show_control_characters_as_escapes() {
    let folder = Folder::new();
    folder.write("in.csv", "name,x\n\u{1b}[31mred,0\nb,1\n");
    folder.fails("cladix tree in.csv --metric cosine", 1, r"\u{1b}[31mred");
}
