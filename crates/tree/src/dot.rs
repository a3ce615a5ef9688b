use std::fmt::Write;

use cladix_core::{rounded, visible};

use crate::Tree;

impl Tree {
    /// The tree in Graphviz's language, with the leaves side by side and in order. An inner node shows
    /// its name, support or height.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from(
            "digraph tree {\n  rankdir=LR;\n  ordering=out;\n  node [shape=plaintext, height=0.2];\n  edge [arrowhead=none];\n",
        );
        let mut line =
            |text: std::fmt::Arguments| writeln!(dot, "  {text}").expect("a string takes any text");
        for node in self.preorder(self.root()) {
            let own = self.node(node);
            let number = || own.support.or(own.height).map(|number| rounded(number, 4));
            let text = self
                .labels
                .get(node.index())
                .cloned()
                .or(own.name.as_deref().map(String::from))
                .or_else(number);
            match text {
                Some(text) => {
                    line(format_args!("{} [label=\"{}\"];", node.index(), escaped(&text)))
                }
                None => line(format_args!("{} [shape=point, height=0.05];", node.index())),
            }
            self.children(node)
                .for_each(|child| line(format_args!("{} -> {};", node.index(), child.index())));
        }
        let leaves: String = (0..self.items()).map(|leaf| format!(" {leaf};")).collect();
        line(format_args!("{{ rank=same;{leaves} }}"));
        dot + "}\n"
    }
}

/// Graphviz reads backslashes and HTML entities in a label.
fn escaped(label: &str) -> String {
    visible(label).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
