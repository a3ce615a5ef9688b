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
    pub fn to_text(&self, lines: usize, columns: usize, notes: Option<&[String]>) -> String {
        let (layout, top) = (self.layout(), self.top(lines));
        let name = |leaf: usize| {
            let items = layout.items(top.origins[leaf]);
            let label = shortened(&visible(&self.labels[items[0]]), columns / 3);
            let more =
                if items.len() > 1 { format!(" +{}", items.len() - 1) } else { String::new() };
            let note =
                notes.filter(|notes| items.iter().all(|&item| notes[item] == notes[items[0]]));
            label
                + &more
                + &note.map_or(String::new(), |notes| format!(" [{}]", visible(&notes[items[0]])))
        };
        let names: Vec<_> = top.tree.layout().order.into_iter().map(name).collect();
        let margin = names.iter().map(|name| name.width()).max().unwrap_or(0);
        let (drawing, axis) = top.tree.draw(columns.saturating_sub(margin + 2).max(10));
        let lines = names.iter().zip(drawing).map(|(name, line)| {
            format!("{}{name} {}\n", " ".repeat(margin - name.width()), line.trim_end())
        });
        lines.chain(axis.map(|axis| format!("{} {axis}\n", " ".repeat(margin)))).collect()
    }

    /// A line for each leaf, and the scale if distances across stand for heights.
    fn draw(&self, width: usize) -> (Vec<String>, Option<String>) {
        let (layout, levels) = (self.layout(), self.levels());
        let highest = levels[self.root().index()];
        let supported = self.inner_nodes().any(|node| self.node(node).support.is_some());
        let mut steps = vec![0; self.items()];
        self.inner_nodes().for_each(|node| {
            steps.push(1 + self.children(node).map(|child| steps[child.index()]).max().unwrap_or(0))
        });
        let deepest = steps[self.root().index()].max(1);
        let to_scale = !supported && highest > 0.0 && highest.is_finite();
        let width = if to_scale { width } else { width.min(deepest * SUPPORT_COLUMNS + 1) };

        let mut places: Vec<(usize, usize)> =
            self.nodes().take(self.items()).map(|leaf| (layout.span(leaf).start, 0)).collect();
        let mut cells = vec![vec![0u8; width + 1]; self.items()];
        for node in self.inner_nodes() {
            let share = if to_scale {
                levels[node.index()] / highest
            } else {
                steps[node.index()] as f64 / deepest as f64
            };
            let children = || self.children(node).map(|child| places[child.index()]);
            // Where there is room, a node stands clear of its children even if it is hardly higher.
            let clear = children()
                .map(|(_, column)| column + usize::from(2 * deepest < width))
                .max()
                .unwrap_or(0);
            let column = ((share * (width - 1) as f64).round() as usize).max(clear).clamp(1, width);
            let (first, last) = children().fold((usize::MAX, 0), |(first, last), (line, _)| {
                (first.min(line), last.max(line))
            });
            for (line, from) in children() {
                cells[line][from..column].iter_mut().for_each(|cell| *cell |= RIGHT);
                cells[line][from + 1..=column].iter_mut().for_each(|cell| *cell |= LEFT);
            }
            for line in first..last {
                cells[line][column] |= DOWN;
                cells[line + 1][column] |= UP;
            }
            places.push((first.midpoint(last), column));
        }
        let mut lines: Vec<Vec<char>> = cells
            .into_iter()
            .map(|line| line.into_iter().map(|cell| LINES[usize::from(cell)]).collect())
            .collect();
        for node in self.inner_nodes() {
            self.show_support(node, &places, &mut lines);
        }
        let end = places[self.root().index()].1;
        let axis = (to_scale && self.height(self.root()).is_some())
            .then(|| format!("0{:>end$}", rounded(highest, 4)));
        (lines.into_iter().map(String::from_iter).collect(), axis)
    }

    fn show_support(&self, node: NodeId, places: &[(usize, usize)], lines: &mut [Vec<char>]) {
        let (Some(support), Some(parent)) = (self.node(node).support, self.parent(node)) else {
            return;
        };
        let ((line, from), (_, to)) = (places[node.index()], places[parent.index()]);
        let text = rounded(support, 2);
        if from + text.len() < to {
            lines[line][from + 1..]
                .iter_mut()
                .zip(text.chars())
                .for_each(|(cell, digit)| *cell = digit);
        }
    }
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
