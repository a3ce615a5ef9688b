//! Feeds the readers seeded mutations of valid files. None may panic, hang or take much time.

use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cladix::consensus::{Part, Tally};
use cladix::io::{BothWays, Content, Kind, Options, TextColumns, read_bytes};
use cladix::tree::{Order, Saved};
use cladix::{Cut, Tree};
use cladix_testkit::Random;

use crate::tools::at;

const TOO_SLOW: Duration = Duration::from_secs(2);

const SEEDS: &[&str] = &[
    "name,x,y,kind\n\"a, b\",1.5,2e3,u\n# note\nc,-3,NA,v\nd,5,6,u\nTotal,3.5,2006,\n",
    "Title;;\n\n;1990;1995\na;1,5;2.000\nb;3;4\n\nSource: x\n",
    "\"x\" \"y\"\n\"a\" 1 2\n\"b\"\t3 4\n",
    ",a,b,c\na,0,1,3\nb,1,0,2\nc,3,2,0\n",
    "a,0,1,3,7\nb,0,2,6\nc,0,4\nd,0\n",
    ",a,b,c\nb,1\nc,3,2\nd,7,6,4\n",
    "1\n3,2\n7,6,4\n",
    "from,to,km\na,b,1\na,c,3\nb,c,2\n",
    "  3\nHomo sap 0 1\n  3\nb 1 0 2\nc 3 2 0\n",
    "%%MatrixMarket matrix coordinate real symmetric\n%\n3 3 2\n3 1 1.5\n2 2 4\n",
    "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2.5\n3\n",
    "3\nSalmonella0.0 1.0 4.0\nShigella  1.0 0.0 5.0\nEscherichi4.0 5.0 0.0\n2\na\nb 1 5\n",
    "3\ng1\ng2\t99.5\ng3\tNA\t80\n",
    "a\ta\t100\t9/9\na\tb\t99.1\t8/9\nb\ta\t98\t7/9\nb\tc\t84\t1/9\n",
    "0,1,1\n0,2,3\n0,3,7\n1,2,2\n1,3,6\n2,3,4\n",
    "site,zone,day,n\np,N,1,5\np,N,2,6\nq,S,1,7\nq,S,2,NA\n",
    "#1.3\n2\t2\t1\t1\nid\tsymbol\ta\tb\ndose\tna\t5\t9\np\tP\t1\t2\nq\tQ\t4\t5\n",
    "!Series_title\tx\n!Sample_title\tu\tv\n!series_matrix_table_begin\nID_REF\ta\tb\np\t1\t2\nq\t4\t5\n",
    "x\ty\tkind\nc\tc\td\n\t\tclass\n0\t0\tp\n3\t4\tq\n",
    "label\tGroup\tnumOtus\ta\tb\n0.03\tp\t2\t4\t0\n0.03\tq\t2\t3\t1\n",
    "geo\\time\t2019\t2020\nAT\t10 \t11 b\nBE\t: c\t12*\n",
    "n,x,y,z\n,cm,%,\n# 1 Oak,$1,45%,+\n\"5\\\" b\",$3,5%,-\nc,ND,1%,NA\nMean,2,17%,\nSD,1.41,24%,\n",
    "0,2,1,2\n3,1,3,3\n",
    "#NEXUS\nbegin taxa; taxlabels a b c; end; begin trees; translate 1 a, 2 'b'; tree * t = [&W 1/2] ((1:0.031,2:0.031):0.014,3:0.045); end;",
    "left,right,height,size\n0,1,1,2\n2,3,2.5,3\n",
    "[&R] ((a_b:1,'Poe''s':1)90:2[x],(c:2,d:2,e:2)n:1[95]):0;\n(a,(b),c);",
    r#"{"version":1,"settings":{},"labels":["a","b","c"],"linkage":[[0,1,1.0,2],[2,3,2.5,3]],"order":[2,0,1]}"#,
    r#"{"merge":[[-1,-2],[-3,1]],"height":[1,2],"order":[3,1,2],"labels":null}"#,
    r#"{"version":1,"settings":{},"labels":["a","b"],"replicates":[{"number":0,"redraws":0,"items":[1,0],"linkage":[[0,1,1.0,2]]}]}"#,
];

const PIECES: &[&str] = &[
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\"",
    "'",
    "(",
    ")",
    "[",
    "]",
    ":",
    "#",
    "-",
    ".",
    "0",
    "1",
    "9",
    "é",
    "NA",
    "inf",
    "1e308",
    "\n\n",
    "99999999999",
    "18446744073709551615",
];

/// Takes the number of mutations and a seed.
pub fn run(arguments: &[String]) -> Result<()> {
    let number =
        |at: usize, default: u64| arguments.get(at).map_or(Ok(default), |text| text.parse());
    let (rounds, mut random) = (number(0, 1_000_000)?, Random::new(number(1, 1)?));
    let mut seeds: Vec<Vec<u8>> = SEEDS.iter().map(|&seed| seed.into()).collect();
    for name in ["half.npy", "big-endian.npy"] {
        seeds.push(std::fs::read(at("crates/io/tests/files/fixtures").join(name))?);
    }
    let mut findings = 0;
    for _ in 0..rounds {
        let mut bytes = seeds[random.below(seeds.len())].clone();
        (0..=random.below(5)).for_each(|_| mutate(&mut bytes, &mut random));
        let options = options(&mut random);
        let start = Instant::now();
        if catch_unwind(|| exercise(bytes.clone(), &options)).is_err() || start.elapsed() > TOO_SLOW
        {
            println!("\"{}\" with {options:?}", bytes.escape_ascii());
            findings += 1;
            ensure!(findings < 20, "stopped at {findings} findings");
        }
    }
    ensure!(findings == 0, "{findings} findings");
    println!("{rounds} mutations, no findings");
    Ok(())
}

/// Up to three options. Most inputs refuse most of them, and should do so gracefully.
fn options(random: &mut Random) -> Options {
    let names = |list: &str| list.split(',').map(String::from).collect();
    let kind = Kind::NAMES.get(random.below(2 * Kind::NAMES.len())).map(|&(_, kind)| kind);
    let mut options = Options { kind, transpose: random.below(4) == 0, ..Options::default() };
    for _ in 0..random.below(4) {
        let column = ["1", "2", "3", "2..4", "a", "b", "x", "3,2"][random.below(8)];
        match random.below(16) {
            0 => options.header = Some(random.below(2) == 0),
            1 | 2 => options.text_columns = TextColumns::Categories,
            3 => options.columns = names(column),
            4 => options.ignore = names(column),
            5 => options.drop = names(column),
            6 => options.factors = names(column),
            7 => options.ordered = Vec::from_iter(format!("{column}=0,1,2,3,-,+").parse()),
            8 => options.label = Some(column.into()),
            9 => options.annotations = names(column),
            10 => options.na = Some(names("1,ND")),
            11 => options.long = names(["1,2,3", "1,3,4"][random.below(2)]),
            12 => options.value = Some(column.into()),
            13 => options.both_ways = Some(BothWays::Mean),
            14 => options.absent = Some(0.0),
            _ => options.skip = Some(random.below(3)),
        }
    }
    options
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.below(bytes.len() + 1);
    let end = bytes.len().min(start + [0, 1, 1, 3, 12, 400][random.below(6)]);
    let new = match random.below(6) {
        0 | 1 => Vec::new(),
        2 => bytes[start..end].repeat(2 + random.below(3)),
        3 => vec![random.below(256) as u8],
        _ => PIECES[random.below(PIECES.len())].into(),
    };
    bytes.splice(start..end, new);
}

/// Reads `bytes`, and asks questions of any tree that comes out.
fn exercise(bytes: Vec<u8>, options: &Options) {
    let reading = read_bytes(bytes, "", options).map_err(|error| error.to_string());
    let trees = match reading.map(|reading| reading.content) {
        Ok(Content::Newick(text)) => Tree::all_from_newick(&text).flatten().collect(),
        Ok(Content::Nexus(text)) => Tree::all_from_nexus(&text).flatten().collect(),
        Ok(Content::Json(text)) => {
            if let Some(Ok(given)) = Part::read(&text).map(|part| Part::join(vec![part?])) {
                let _ = Tally::of(&given).map(|tally| tally.consensus(0.0));
            }
            Vec::from_iter(Saved::read(&text).map(|saved| saved.tree))
        }
        Ok(Content::Linkage(merges)) => Vec::from_iter(Tree::from_merges(&merges, None)),
        _ => Vec::new(),
    };
    for tree in trees {
        let again = Tree::from_newick(&tree.to_newick()).expect("what we write reads back");
        assert_eq!(again.items(), tree.items());
        let cuts = [
            Cut::Count(2),
            Cut::LargestGap,
            Cut::MinSize(2),
            Cut::Inconsistency { threshold: 1.0, depth: 2 },
        ];
        let _ = (
            cuts.map(|cut| tree.cut(cut)),
            tree.to_dot(),
            tree.to_text(3, 40, None),
            tree.to_hclust(),
            again.ordered(Order::Distance),
        );
    }
}
