//! Tests of what is on the canvas.

mod clustermap;
mod dendrogram;
mod formats;
mod options;
mod plots;
mod support;
