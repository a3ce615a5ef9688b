use crate::{Builder, Error, Malformed, Node, NodeId, Tree};

/// Leaves count as equally far from the root within this share, since files round their lengths.
const ULTRAMETRIC: f64 = 1e-5;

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

    fn error(&self, problem: Malformed) -> Error {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::Syntax { line: before.matches('\n').count() + 1, column, problem }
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
            let end = end.ok_or_else(|| self.error(Malformed::OpenComment))?;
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
        if self.take(':') {
            self.pass_blanks()?;
            let word = self.word();
            let bad_length = || self.error(Malformed::BadLength(word.into()));
            node.length = Some(number(word).ok_or_else(bad_length)?);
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

    fn tree(&mut self) -> Result<Option<Tree>, Error> {
        let marks = self.pass_blanks()?;
        if self.rest.is_empty() {
            return Ok(None);
        }
        // `open` counts the children so far of each bracket that is still open.
        let mut open = Vec::new();
        let mut nodes = Vec::new();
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
                (open, next) => return Err(self.error(self.unexpected(next, open.is_some()))),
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

/// The height of each node, if all branches have lengths and all leaves are equally deep.
fn heights(nodes: &[Parsed]) -> Option<Vec<f64>> {
    // The nearest and the farthest leaf, seen from the top of each branch.
    let mut stack: Vec<Option<(f64, f64)>> = Vec::new();
    let mut heights = Vec::with_capacity(nodes.len());
    let mut spread = 0f64;
    let mut lowest = 0f64;
    let mut highest = 0f64;
    for node in nodes {
        let mut children = stack.drain(stack.len() - node.children..);
        let first = children.next().unwrap_or(Some((0.0, 0.0)))?;
        let (near, far) = children.try_fold(first, |(near, far), child| {
            child.map(|child| (near.min(child.0), far.max(child.1)))
        })?;
        drop(children);
        spread = spread.max(far - near);
        lowest = lowest.min(far);
        highest = highest.max(far);
        heights.push(far.max(0.0));
        stack.push(node.length.map(|length| (near + length, far + length)));
    }
    (highest.is_finite() && spread.max(-lowest) <= ULTRAMETRIC * highest).then_some(heights)
}
