//! The tree in box-drawing characters, one line to a leaf.

use cladix_core::{rounded, visible};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{NodeId, Tree};

const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
/// The character for each combination of directions.
const LINES: [char; 16] =
    [' ', '─', '─', '─', '│', '┘', '└', '┴', '│', '┐', '┌', '┬', '│', '┤', '├', '┼'];
/// Columns that a branch needs to show its support.
const SUPPORT_COLUMNS: usize = 5;

impl Tree {
    /// A drawing of at most `lines` leaves and about `columns` characters across, with the root on the
    /// right. A larger tree shows its top, and each clade as its first label and a count.
    ///
    /// `notes` may give a short text for each item, such as its cluster. A clade shows the one that all
    /// its items share.
    ///
    /// ```
    /// let tree = cladix_tree::Tree::from_newick("(a:1,b:1);")?;
    /// assert_eq!(tree.to_text(20, 13, None), "a ─────────┐\nb ─────────┘\n  0        1\n");
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn to_text(&self, lines: usize, columns: usize, notes: Option<&[String]>) -> String {
        let layout = self.layout();
        let top = self.top(lines);
        let name = |leaf: usize| self.caption(layout.items(top.origins[leaf]), columns / 3, notes);
        let names: Vec<_> = top.tree.layout().order.into_iter().map(name).collect();
        let margin = names.iter().map(|name| name.width()).max().unwrap_or(0);
        let (drawing, axis) = top.tree.draw(columns.saturating_sub(margin + 2).max(10));
        let lines = names.iter().zip(drawing).map(|(name, line)| {
            format!("{}{name} {}\n", " ".repeat(margin - name.width()), line.trim_end())
        });
        lines.chain(axis.map(|axis| format!("{} {axis}\n", " ".repeat(margin)))).collect()
    }

    /// The first label of `items` within so many `columns`, how many more there are, and their note.
    fn caption(&self, items: &[usize], columns: usize, notes: Option<&[String]>) -> String {
        let first = items[0];
        let mut caption = shortened(&visible(&self.labels[first]), columns);
        if items.len() > 1 {
            caption += &format!(" +{}", items.len() - 1);
        }
        if let Some(notes) = notes
            && items.iter().all(|&item| notes[item] == notes[first])
        {
            caption += &format!(" [{}]", visible(&notes[first]));
        }
        caption
    }

    /// A line for each leaf, and the scale if distances across stand for heights.
    fn draw(&self, width: usize) -> (Vec<String>, Option<String>) {
        let levels = self.levels();
        let highest = levels[self.root().index()];
        let supported = self.inner_nodes().any(|node| self.node(node).support.is_some());
        let to_scale = !supported && highest > 0.0 && highest.is_finite();
        let steps = self.steps_above_leaves();
        let deepest = steps[self.root().index()].max(1);
        let width = if to_scale { width } else { width.min(deepest * SUPPORT_COLUMNS + 1) };
        // Where there is room, a node stands clear of its children even if it is hardly higher.
        let gap = usize::from(2 * deepest < width);

        let layout = self.layout();
        let leaves = self.nodes().take(self.items());
        let mut places: Vec<_> =
            leaves.map(|leaf| Place { line: layout.span(leaf).start, column: 0 }).collect();
        let mut cells = vec![vec![0u8; width + 1]; self.items()];
        for node in self.inner_nodes() {
            let share = if to_scale {
                levels[node.index()] / highest
            } else {
                steps[node.index()] as f64 / deepest as f64
            };
            let children: Vec<_> = self.children(node).map(|child| places[child.index()]).collect();
            let clear = children.iter().map(|child| child.column + gap).max().unwrap_or(0);
            let column = ((share * (width - 1) as f64).round() as usize).max(clear).clamp(1, width);
            places.push(join(&mut cells, &children, column));
        }
        let characters =
            |line: Vec<u8>| line.into_iter().map(|cell| LINES[usize::from(cell)]).collect();
        let mut lines: Vec<Vec<char>> = cells.into_iter().map(characters).collect();
        for node in self.inner_nodes() {
            self.show_support(node, &places, &mut lines);
        }
        let end = places[self.root().index()].column;
        let axis = (to_scale && self.height(self.root()).is_some())
            .then(|| format!("0{:>end$}", rounded(highest, 4)));
        (lines.into_iter().map(String::from_iter).collect(), axis)
    }

    /// For each node, the most branches between it and a leaf.
    fn steps_above_leaves(&self) -> Vec<usize> {
        let mut steps = vec![0; self.items()];
        for node in self.inner_nodes() {
            let below = self.children(node).map(|child| steps[child.index()]).max();
            steps.push(1 + below.unwrap_or(0));
        }
        steps
    }

    fn show_support(&self, node: NodeId, places: &[Place], lines: &mut [Vec<char>]) {
        let (Some(support), Some(parent)) = (self.node(node).support, self.parent(node)) else {
            return;
        };
        let Place { line, column } = places[node.index()];
        let text = rounded(support, 2);
        if column + text.len() < places[parent.index()].column {
            for (cell, digit) in lines[line][column + 1..].iter_mut().zip(text.chars()) {
                *cell = digit;
            }
        }
    }
}

/// Where a node is drawn.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    column: usize,
}

/// Draws the branches from `children` to a bar in `column`, and returns the middle of the bar.
fn join(cells: &mut [Vec<u8>], children: &[Place], column: usize) -> Place {
    let mut first = usize::MAX;
    let mut last = 0;
    for child in children {
        first = first.min(child.line);
        last = last.max(child.line);
        for at in child.column..column {
            cells[child.line][at] |= RIGHT;
            cells[child.line][at + 1] |= LEFT;
        }
    }
    for line in first..last {
        cells[line][column] |= DOWN;
        cells[line + 1][column] |= UP;
    }
    Place { line: first.midpoint(last), column }
}

fn shortened(label: &str, columns: usize) -> String {
    if label.width() <= columns {
        return label.into();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    label.chars().take_while(fits).chain(['…']).collect()
}
