use cladix_core::push_exact;

use crate::Tree;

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
            let leaf = self.is_leaf(node);
            if entering {
                text.extend(
                    [after_sibling.then_some(','), (!leaf).then_some('(')].into_iter().flatten(),
                );
            } else {
                text.extend((!leaf).then_some(')'));
                let own = self.node(node);
                let name =
                    self.labels.get(node.index()).map(String::as_str).or(own.name.as_deref());
                match (name, own.support) {
                    (Some(name), _) => push_label(&mut text, name),
                    (None, Some(support)) => push_exact(&mut text, support),
                    (None, None) => {}
                }
                if let Some(length) = self.length(node) {
                    text.push(':');
                    push_exact(&mut text, length);
                    if let Some(support) = own.support.filter(|_| name.is_some()) {
                        text += &format!("[{support}]");
                    }
                }
            }
            after_sibling = !entering;
        }
        text + ";"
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
