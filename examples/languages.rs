//! A tree of languages from their words, for Graphviz: pipe it into `dot -Tpdf`.

use cladix::io::{Kind, Options};
use cladix::{Analysis, Dataset, Input, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = Input {
        options: Options { kind: Some(Kind::Words), ..Options::default() },
        ..Input::default()
    };
    let words = Dataset::read("examples/data/words.csv".as_ref(), &input)?;
    print!("{}", Analysis::new(words, Settings::default())?.tree()?.to_dot());
    Ok(())
}
