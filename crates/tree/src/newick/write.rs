use cladix_core::push_exact;

use crate::{NodeId, Tree};

impl Tree {
    /// The tree in Newick, with every digit of each length and no line end. An inner node's label is
    /// its name or else its support. A label is quoted unless any reader would take it as it is.
    pub fn to_newick(&self) -> String {
        let mut text = String::from(match (self.rooted, self.children(self.root()).count() == 3) {
            (true, true) => "[&R] ",
            (false, false) => "[&U] ",
            _ => "",
        });
        let mut after_sibling = false;
        for (node, entering) in self.walk(self.root()) {
            let is_inner = !self.is_leaf(node);
            if entering && after_sibling {
                text.push(',');
            }
            if is_inner {
                text.push(if entering { '(' } else { ')' });
            }
            if !entering {
                self.push_node(&mut text, node);
            }
            after_sibling = !entering;
        }
        text + ";"
    }

    /// What follows a node's children: its label, its length, and a support that the label displaced.
    fn push_node(&self, text: &mut String, node: NodeId) {
        let name = self.name(node);
        let support = self.node(node).support;
        match (name, support) {
            (Some(name), _) => push_label(text, name),
            (None, Some(support)) => push_exact(text, support),
            (None, None) => {}
        }
        let Some(length) = self.length(node) else { return };
        text.push(':');
        push_exact(text, length);
        if let (Some(_), Some(support)) = (name, support) {
            *text += &format!("[{support}]");
        }
    }
}

fn push_label(text: &mut String, label: &str) {
    // Unquoted, an underscore would be read as a space.
    if !label.is_empty()
        && label.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '-' | '/' | '|'))
    {
        text.push_str(label);
    } else {
        text.extend(["'", &label.replace('\'', "''"), "'"]);
    }
}
