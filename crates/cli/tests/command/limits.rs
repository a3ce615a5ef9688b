//! Short of memory or threads, a run gives its result or a refusal, and never aborts.

use crate::common::Folder;

/// Pseudo-random points in a plane.
fn points(count: usize) -> String {
    format!(
        "awk 'BEGIN {{ srand(1); print \"x,y\"; for (i = 0; i < {count}; i++) print rand() \",\" rand() }}'"
    )
}

/// Runs `command` on two threads in so many megabytes of address space.
fn within(megabytes: usize, command: &str) -> String {
    format!("ulimit -v {megabytes}000; cladix {command} --threads 2")
}

/// A tree of 30,000 `leaves` in which each joins all those before it.
fn ladder(mut leaves: impl Iterator<Item = usize>) -> String {
    let first = leaves.next().unwrap();
    let rest: String = leaves.map(|leaf| format!(",t{leaf})")).collect();
    format!("{}t{first}{rest};\n", "(".repeat(29_999))
}

#[test]
fn an_allocation_that_nobody_foresaw_ends_in_a_refusal() {
    let folder = Folder::new();
    // The members of all the clades take gigabytes, and are listed when both files are open.
    folder.write("in.nwk", ladder(0..30_000));
    folder.ok("mkdir out; echo old > out/clades.csv");
    let run = within(400, "consensus in.nwk -o out/tree.nwk -o out/clades.csv");
    folder.fails(&run, 1, "error: out of memory: the job needs more");
    assert_eq!(folder.ok("ls -A out; cat out/clades.csv").out, "clades.csv\nold\n");
}

#[test]
fn many_points_give_a_tree_or_a_refusal_wherever_the_memory_ends() {
    let folder = Folder::new();
    folder.ok(&format!("{} > in.csv", points(300_000)));
    for megabytes in (150..400).step_by(50) {
        let ran = folder.run(&within(megabytes, "tree in.csv --method ward -o tree.npy"));
        let is_refusal = ran.status == Some(1) && ran.err.contains("memory");
        assert!(is_refusal || ran.status == Some(0), "{:?}: {}", ran.status, ran.err);
    }
}

#[test]
fn threads_that_cannot_start_are_refused_and_one_is_enough() {
    let folder = Folder::new();
    // No system grants a thread a stack of this size.
    let run = "RUST_MIN_STACK=1000000000000000 cladix consensus $DATA/mtcars.csv";
    folder.fails(run, 1, "--threads 1");
    folder.ok(&format!("{run} --threads 1"));
}

#[test]
fn a_long_range_of_k_holds_the_items_once() {
    let folder = Folder::new();
    folder.ok(&format!("{} > many.csv; head -n 3001 many.csv > some.csv", points(200_000)));
    let cut = folder.ok(&within(700, "cut many.csv --method ward -k 2..400"));
    assert_eq!(cut.out.lines().count(), 200_001);
    let scores = folder.ok(&within(700, "score some.csv -k 2..2900")).out;
    let alone = folder.ok("cladix score some.csv -k 1500").out;
    let in_range: Vec<&str> = scores.lines().nth(1499).unwrap().split(',').collect();
    let by_itself: Vec<&str> = alone.lines().nth(1).unwrap().split(',').collect();
    assert_eq!(in_range.len(), by_itself.len());
    for (found, expected) in in_range.into_iter().zip(by_itself) {
        match (found.parse::<f64>(), expected.parse::<f64>()) {
            (Ok(found), Ok(expected)) => assert!((found - expected).abs() < 1e-9, "{found}"),
            _ => assert_eq!(found, expected),
        }
    }
    assert!(
        folder
            .ok("cladix score some.csv -k 2..2000 --silhouettes --format svg")
            .out
            .contains("<svg")
    );
}

#[test]
fn wide_tables_cost_no_more_than_their_cells() {
    let folder = Folder::new();
    let cells = "for (i = 1; i <= 600; i++) for (j = 1; j <= 30; j++) print i, (i % 3 * 500 + i % 7 * j + j) * 999, j";
    let header = "%%MatrixMarket matrix coordinate real general\\n600 2000000 18000";
    folder.ok(&format!("awk 'BEGIN {{ print \"{header}\"; {cells} }}' > in.mtx"));
    assert_eq!(folder.ok(&within(1000, "scatter in.mtx -k 3")).out.lines().count(), 601);
    assert_eq!(folder.ok(&within(1000, "profile in.mtx -k 20 --top 2")).out.lines().count(), 41);
}

#[test]
fn long_n_grams_are_ranked_in_bounded_memory() {
    let folder = Folder::new();
    let line = "for (j = 0; j < 100; j++) printf \"%c\", 97 + int(rand() * 26); print \"\"";
    folder.ok(&format!(
        "awk 'BEGIN {{ srand(1); for (i = 0; i < 50000; i++) {{ {line} }} }}' > in.txt"
    ));
    let terms = folder.ok(&within(650, "terms in.txt --as texts --ngrams 12 --mfw 2"));
    assert_eq!(terms.out.lines().count(), 50_001);
}

#[test]
fn the_consensus_of_long_ladders_takes_linear_memory() {
    let folder = Folder::new();
    let shuffled = ladder((0..30_000).map(|leaf| (leaf * 7919 + 1) % 30_000));
    folder.write("in.nwk", ladder(0..30_000) + &shuffled);
    for (cutoff, nodes) in [("0.5", 1..10), ("0", 29_000..30_000)] {
        let out = folder.ok(&within(500, &format!("consensus in.nwk --cutoff {cutoff}"))).out;
        assert!(nodes.contains(&out.matches('(').count()), "{cutoff}");
    }
}

#[test]
fn a_method_that_cannot_run_is_left_out_of_the_comparison() {
    let folder = Folder::new();
    folder.ok(&format!("{} > in.csv", points(12_000)));
    let ran =
        folder.ok(&within(550, "methods in.csv --metric cityblock --method single,ward -k 2"));
    assert!(ran.err.contains("ward linkage is left out: this needs 576 MB"), "{}", ran.err);
    assert!(ran.out.contains("cityblock,single"));
    folder.fails(&within(550, "methods in.csv --metric cityblock --method ward"), 1, "576 MB");
    let ran = folder.ok("cladix methods $DATA/mtcars.csv --metric cityblock --engine points");
    assert_eq!((ran.out.lines().count(), ran.err.matches("left out").count()), (5, 3));
}

#[test]
fn a_signal_is_died_of_unless_it_was_to_be_ignored() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let ended = |prelude: &str, signals: &[&str]| {
        let script = format!("{prelude} exec \"$0\" tree - --engine textbook");
        let mut run = Command::new("bash")
            .args(["-c", &script, env!("CARGO_BIN_EXE_cladix")])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        run.stdin.take().unwrap().write_all(folder.ok(&points(6000)).out.as_bytes()).unwrap();
        // The summary shows that the work has begun.
        BufReader::new(run.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
        for signal in signals {
            folder.ok(&format!("kill -{signal} {}", run.id()));
        }
        run.wait().unwrap().signal()
    };
    assert_eq!(ended("", &["TERM"]), Some(15));
    assert_eq!(ended("trap '' HUP;", &["HUP", "TERM"]), Some(15));
}

#[test]
fn an_interrupt_ends_a_shells_loop() {
    let folder = Folder::new();
    folder.write(
        "loop.sh",
        "for _ in 1 2; do seq 6000 | cladix tree - --engine textbook 2>> log; touch went-on; done",
    );
    let start = "set -m; touch log; bash loop.sh & until test -s log; do sleep 0.02; done";
    folder.ok(&format!("{start}; kill -INT -- -$!; wait $! || true; test ! -e went-on"));
}

#[test]
fn a_cut_that_is_out_of_range_is_refused_before_any_work() {
    let folder = Folder::new();
    // Under this metric the work would end in a refusal of its own.
    folder.write("in.csv", "x,y\n0,0\n1,2\n3,1\n");
    for command in ["cut", "score", "methods", "profile", "scatter"] {
        let run = format!("cladix {command} in.csv --metric cosine");
        folder.fails(&format!("{run} -k 999999999"), 2, "from 1 to 3");
        folder.fails(&format!("{run} -k 2..9"), 2, "from 1 to 3");
        folder.fails(&format!("{run} --height -1"), 2, "height");
    }
}
