use super::heights::heights;
use super::parsed::{Digits, Parsed};
use crate::{Builder, Error, Malformed, Node, NodeId, Tree};

impl Tree {
    /// Reads the one tree in `text`: see [`Tree::all_from_newick`].
    ///
    /// ```
    /// let tree = cladix_tree::Tree::from_newick("((a:1,'b c':1)95:2,d:3);")?;
    /// assert_eq!(tree.labels(), ["a", "b c", "d"]);
    /// assert_eq!(tree.to_newick(), "((a:1,'b c':1)95:2,d:3);");
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn from_newick(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        let tree = reader.next().unwrap_or_else(|| Err(reader.error(Malformed::NoTree)))?;
        reader.pass_blanks()?;
        if reader.rest.is_empty() { Ok(tree) } else { Err(reader.error(Malformed::SecondTree)) }
    }

    /// Reads the trees in `text` one by one, in linear time. Items are numbered as they appear.
    ///
    /// Underscores stay as they are. A number as an inner label, or in brackets after a length, is
    /// support. A tree is unrooted if it is marked `[&U]`, or has a three-way root and no `[&R]`. It
    /// has heights if its leaves are equally deep within the digits that were written.
    ///
    /// # Errors
    /// [`Error::Syntax`] gives the line and column, and ends the trees.
    pub fn all_from_newick(text: &str) -> impl Iterator<Item = Result<Self, Error>> {
        Reader::new(text)
    }
}

pub(super) struct Reader<'a> {
    text: &'a str,
    pub rest: &'a str,
    /// Those of the lengths of the tree that is being read.
    digits: Digits,
}

impl Iterator for Reader<'_> {
    type Item = Result<Tree, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let tree = self.tree(Vec::new()).transpose()?;
        if tree.is_err() {
            self.rest = "";
        }
        Some(tree)
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { text, rest: text, digits: Digits::default() }
    }

    pub fn error(&self, problem: Malformed) -> Error {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::Syntax { line: before.matches('\n').count() + 1, column, problem }
    }

    pub fn accept(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    /// Passes blanks and comments, which may nest, and returns the comments.
    pub fn pass_blanks(&mut self) -> Result<Vec<&'a str>, Error> {
        let mut comments = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('[') {
                return Ok(comments);
            }
            let mut depth = 0;
            let end = self.rest.find(|c| {
                depth += isize::from(c == '[') - isize::from(c == ']');
                depth == 0
            });
            let end = end.ok_or_else(|| self.error(Malformed::OpenComment))?;
            comments.push(self.rest[1..end].trim());
            self.rest = &self.rest[end + 1..];
        }
    }

    pub fn word(&self) -> &'a str {
        let ends =
            |c: char| c.is_whitespace() || matches!(c, '(' | ')' | '[' | ']' | ':' | ';' | ',');
        &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())]
    }

    pub fn label(&mut self) -> Result<Option<String>, Error> {
        if !self.rest.starts_with('\'') {
            let word = self.word();
            self.rest = &self.rest[word.len()..];
            return Ok((!word.is_empty()).then(|| word.into()));
        }
        // A doubled quote closes one piece and opens the next.
        let mut pieces = Vec::new();
        let mut rest = self.rest;
        while let Some(inside) = rest.strip_prefix('\'') {
            let piece;
            (piece, rest) =
                inside.split_once('\'').ok_or_else(|| self.error(Malformed::OpenQuote))?;
            pieces.push(piece);
        }
        self.rest = rest;
        Ok(Some(pieces.join("'")))
    }

    /// What follows a leaf's place or a closing bracket.
    fn node(&mut self, children: usize) -> Result<Parsed, Error> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.pass_blanks()?;
        let mut node = Parsed { children, label: self.label()?, ..Parsed::default() };
        if children > 0 {
            node.support = node.label.as_deref().and_then(number);
            node.label.take_if(|_| node.support.is_some());
        }
        self.pass_blanks()?;
        if self.accept(':') {
            self.pass_blanks()?;
            let word = self.word();
            let bad_length = || self.error(Malformed::BadLength(word.into()));
            node.length = Some(number(word).ok_or_else(bad_length)?);
            self.digits.count(word);
            self.rest = &self.rest[word.len()..];
            node.support = self.pass_blanks()?.into_iter().find_map(number).or(node.support);
        }
        Ok(node)
    }

    /// What is wrong when a node is followed by `next`, and not by its comma or semicolon.
    fn unexpected(&self, next: Option<char>, in_bracket: bool) -> Malformed {
        match next {
            None | Some(';') if in_bracket => Malformed::OpenBracket,
            None => Malformed::NoSemicolon,
            Some(other) if self.word().is_empty() => Malformed::Misplaced(other),
            Some(_) => Malformed::NoComma,
        }
    }

    /// The weight that one of the comments before a tree gives.
    fn weight(&self, marks: &[&str]) -> Result<Option<f64>, Error> {
        let mut texts =
            marks.iter().filter_map(|mark| mark.strip_prefix("&W").or(mark.strip_prefix("&w")));
        let Some(text) = texts.find(|text| !text.starts_with(char::is_alphabetic)) else {
            return Ok(None);
        };
        let text = text.trim_start_matches([' ', '\t', '=']);
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let number = |part: &str| part.trim().parse().unwrap_or(f64::NAN);
        match number(above) / number(below) {
            weight if (0.0..f64::INFINITY).contains(&weight) => Ok(Some(weight)),
            _ => Err(self.error(Malformed::BadWeight(text.into()))),
        }
    }

    /// The next tree, after the comments that were passed already, which are its `marks`.
    pub fn tree(&mut self, mut marks: Vec<&'a str>) -> Result<Option<Tree>, Error> {
        marks.extend(self.pass_blanks()?);
        if self.rest.is_empty() {
            return Ok(None);
        }
        let weight = self.weight(&marks)?;
        self.digits = Digits::default();
        // `open` counts the children so far of each bracket that is still open.
        let mut open = Vec::new();
        let mut nodes = Vec::new();
        loop {
            self.pass_blanks()?;
            if self.accept('(') {
                open.push(1);
                continue;
            }
            nodes.push(self.node(0)?);
            while let Some(children) = open.pop_if(|_| self.accept(')')) {
                nodes.push(self.node(children)?);
            }
            match (open.last_mut(), self.rest.chars().next()) {
                (Some(children), Some(',')) => *children += usize::from(self.accept(',')),
                (None, Some(';')) => break,
                (open, next) => return Err(self.error(self.unexpected(next, open.is_some()))),
            }
        }
        self.accept(';');
        let marked = |mark: &str| marks.iter().any(|comment| comment.eq_ignore_ascii_case(mark));
        let rooted = marked("&R") || !marked("&U") && nodes[nodes.len() - 1].children != 3;
        Ok(Some(Tree { rooted, weight, ..build(nodes, self.digits)? }))
    }
}

fn build(mut nodes: Vec<Parsed>, digits: Digits) -> Result<Tree, Error> {
    let heights = heights(&nodes, digits);
    let leaves = nodes.iter_mut().filter(|node| node.children == 0);
    let mut builder =
        Builder::new(leaves.map(|leaf| leaf.label.take().unwrap_or_default()).collect());
    let mut stack = Vec::new();
    let mut leaves = (0..).map(NodeId::new);
    for (at, node) in nodes.into_iter().enumerate() {
        let id = match node.children {
            0 => leaves.next().expect("the range has no end"),
            count => {
                let inner = Node {
                    name: node.label.map(Into::into),
                    height: heights.as_ref().map(|heights| heights[at]),
                    support: node.support,
                };
                builder.join(stack.drain(stack.len() - count..), inner)?
            }
        };
        stack.push((id, node.length));
    }
    Ok(Tree { root_length: stack[0].1, ..builder.finish()? })
}
