//! Tests of what is on the canvas.

mod clustermap;
mod dendrogram;
mod drawing_area;
mod formats;
mod geometry;
mod options;
mod plots;
mod support;
