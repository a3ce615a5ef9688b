use std::fmt::{self, Write};

use cladix_core::{rounded, visible};

use crate::Tree;

const HEADER: &str = "digraph tree {
  rankdir=LR;
  ordering=out;
  node [shape=plaintext, height=0.2];
  edge [arrowhead=none];
";

impl Tree {
    /// The tree in Graphviz's language, with the leaves side by side and in order. An inner node shows
    /// its name, support or height.
    ///
    /// ```
    /// let dot = cladix_tree::Tree::from_newick("(a:1,b:1);")?.to_dot();
    /// assert!(dot.contains("0 [label=\"a\"];") && dot.contains("2 -> 0;"));
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn to_dot(&self) -> String {
        let mut dot = String::from(HEADER);
        self.write_dot(&mut dot).expect("a string takes any text");
        dot
    }

    fn write_dot(&self, dot: &mut String) -> fmt::Result {
        for node in self.preorder(self.root()) {
            let number = self.node(node).support.or(self.height(node));
            let name = self.name(node).map(escaped);
            match name.or_else(|| number.map(|number| rounded(number, 4))) {
                Some(text) => writeln!(dot, "  {} [label=\"{text}\"];", node.index())?,
                None => writeln!(dot, "  {} [shape=point, height=0.05];", node.index())?,
            }
            for child in self.children(node) {
                writeln!(dot, "  {} -> {};", node.index(), child.index())?;
            }
        }
        let leaves: String = (0..self.items()).map(|leaf| format!(" {leaf};")).collect();
        writeln!(dot, "  {{ rank=same;{leaves} }}\n}}")
    }
}

/// Graphviz reads backslashes and HTML entities in a label.
fn escaped(label: &str) -> String {
    visible(label).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
