use crate::{Builder, Error, Node, NodeId, Tree};

/// Leaves count as equally far from the root within this share, since files round their lengths.
const ULTRAMETRIC: f64 = 1e-5;

impl Tree {
    /// Reads the one tree in `text`: see [`Tree::all_from_newick`].
    pub fn from_newick(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        let tree = reader.next().unwrap_or_else(|| Err(reader.error("there is no tree")))?;
        reader.pass_blanks()?;
        if reader.rest.is_empty() {
            Ok(tree)
        } else {
            Err(reader.error("a second tree begins where one was expected"))
        }
    }

    /// Reads the trees in `text` one by one, in linear time. Items are numbered as they appear.
    ///
    /// Underscores stay as they are. A number as an inner label, or in brackets after a length, is
    /// support. A tree is unrooted if it is marked `[&U]`, or has a three-way root and no `[&R]`.
    ///
    /// # Errors
    /// [`Error::Syntax`] gives the line and column, and ends the trees.
    pub fn all_from_newick(text: &str) -> impl Iterator<Item = Result<Self, Error>> {
        Reader::new(text)
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

/// A node as it was read; its children come just before it.
#[derive(Default)]
struct Parsed {
    children: usize,
    label: Option<String>,
    length: Option<f64>,
    support: Option<f64>,
}

impl Iterator for Reader<'_> {
    type Item = Result<Tree, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let tree = self.tree().transpose()?;
        if tree.is_err() {
            self.rest = "";
        }
        Some(tree)
    }
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { text, rest: text }
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::Syntax { line: before.matches('\n').count() + 1, column, problem: problem.into() }
    }

    fn take(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    /// Passes blanks and comments, which may nest, and returns the comments.
    fn pass_blanks(&mut self) -> Result<Vec<&'a str>, Error> {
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
            let end = end.ok_or_else(|| self.error("this comment never closes"))?;
            comments.push(self.rest[1..end].trim());
            self.rest = &self.rest[end + 1..];
        }
    }

    fn word(&self) -> &'a str {
        let ends =
            |c: char| c.is_whitespace() || matches!(c, '(' | ')' | '[' | ']' | ':' | ';' | ',');
        &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())]
    }

    fn label(&mut self) -> Result<Option<String>, Error> {
        if !self.rest.starts_with('\'') {
            let word = self.word();
            self.rest = &self.rest[word.len()..];
            return Ok((!word.is_empty()).then(|| word.into()));
        }
        // A doubled quote closes one piece and opens the next.
        let (mut pieces, mut rest) = (Vec::new(), self.rest);
        while let Some(inside) = rest.strip_prefix('\'') {
            let piece;
            (piece, rest) =
                inside.split_once('\'').ok_or_else(|| self.error("this quote never closes"))?;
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
        if self.take(':') {
            self.pass_blanks()?;
            let word = self.word();
            node.length = Some(
                number(word).ok_or_else(|| self.error(format!("\"{word}\" is not a length")))?,
            );
            self.rest = &self.rest[word.len()..];
            node.support = self.pass_blanks()?.into_iter().find_map(number).or(node.support);
        }
        Ok(node)
    }

    fn tree(&mut self) -> Result<Option<Tree>, Error> {
        let marks = self.pass_blanks()?;
        if self.rest.is_empty() {
            return Ok(None);
        }
        // `open` counts the children so far of each bracket that is still open.
        let (mut nodes, mut open) = (Vec::new(), Vec::new());
        loop {
            self.pass_blanks()?;
            if self.take('(') {
                open.push(1);
                continue;
            }
            nodes.push(self.node(0)?);
            while let Some(children) = open.pop_if(|_| self.take(')')) {
                nodes.push(self.node(children)?);
            }
            match (open.last_mut(), self.rest.chars().next()) {
                (Some(children), Some(',')) => *children += usize::from(self.take(',')),
                (None, Some(';')) => break,
                (Some(_), None | Some(';')) => return Err(self.error("a bracket is still open")),
                (None, None) => return Err(self.error("the tree ends without a semicolon")),
                (_, Some(other)) if self.word().is_empty() => {
                    return Err(self.error(format!("\"{other}\" is out of place")));
                }
                _ => {
                    return Err(
                        self.error("a comma is missing, or a label with a space lacks its quotes")
                    );
                }
            }
        }
        self.take(';');
        let marked = |mark: &str| marks.iter().any(|comment| comment.eq_ignore_ascii_case(mark));
        let rooted = marked("&R") || !marked("&U") && nodes[nodes.len() - 1].children != 3;
        Ok(Some(Tree { rooted, ..build(nodes)? }))
    }
}

fn build(mut nodes: Vec<Parsed>) -> Result<Tree, Error> {
    let heights = heights(&nodes);
    let leaves = nodes.iter_mut().filter(|node| node.children == 0);
    let mut builder =
        Builder::new(leaves.map(|leaf| leaf.label.take().unwrap_or_default()).collect());
    let (mut stack, mut leaves) = (Vec::new(), (0..).map(NodeId::new));
    for (at, node) in nodes.into_iter().enumerate() {
        let id = match node.children {
            0 => leaves.next().expect("the range has no end"),
            count => {
                let own = Node {
                    name: node.label.map(Into::into),
                    height: heights.as_ref().map(|heights| heights[at]),
                    support: node.support,
                };
                builder.join(stack.drain(stack.len() - count..), own)?
            }
        };
        stack.push((id, node.length));
    }
    Ok(Tree { root_length: stack[0].1, ..builder.finish()? })
}

/// The height of each node, if all branches have lengths and all leaves are equally deep.
fn heights(nodes: &[Parsed]) -> Option<Vec<f64>> {
    // The nearest and the farthest leaf, seen from the top of each branch.
    let (mut stack, mut heights) =
        (Vec::<Option<(f64, f64)>>::new(), Vec::with_capacity(nodes.len()));
    let (mut spread, mut lowest, mut highest) = (0f64, 0f64, 0f64);
    for node in nodes {
        let mut children = stack.drain(stack.len() - node.children..);
        let first = children.next().unwrap_or(Some((0.0, 0.0)))?;
        let (near, far) = children.try_fold(first, |(near, far), child| {
            child.map(|child| (near.min(child.0), far.max(child.1)))
        })?;
        drop(children);
        (spread, lowest, highest) = (spread.max(far - near), lowest.min(far), highest.max(far));
        heights.push(far.max(0.0));
        stack.push(node.length.map(|length| (near + length, far + length)));
    }
    (highest.is_finite() && spread.max(-lowest) <= ULTRAMETRIC * highest).then_some(heights)
}
