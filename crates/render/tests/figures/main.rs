//! Tests of what is on the canvas.

mod branch_texts;
mod clustermap;
mod clusters;
mod colours;
mod condensed;
mod dendrogram;
mod drawing_area;
mod formats;
mod geometry;
mod labels;
mod options;
mod plots;
mod support;
mod tanglegram;
