//! The [screen](cladix_linkage::screen) on a GPU, through Vulkan, Metal or DirectX.
//!
//! The GPU only bounds the costs of pairs. Every merge is still decided in `f64` on the processor, so
//! the tree is exact.
//!
//! ```no_run
//! use cladix_gpu::Gpu;
//! use cladix_linkage::{Auto, Job, Measure, Method, Silent, ndarray::array};
//!
//! let rows = array![[0.0f32, 0.0], [3.0, 4.0], [3.0, 5.0]];
//! let job = Job::of_rows(rows.view(), Measure::Euclidean);
//! let merges = Auto::new(Method::Ward).link_screened(job, &mut Gpu::new()?, &Silent)?;
//! # Ok::<(), cladix_linkage::Error>(())
//! ```
//!
//! # The bound
//!
//! Centres are rounded to 16-bit integers, and their [`Coding`](cladix_linkage::screen::Coding) allows
//! for that. The kernel sums d products of these in `f32`. In any order and rounding mode, with or
//! without fused multiply-add, that sum is off by at most γ|a||b|, where γ = (1 + 2⁻²³)ᵈ⁺¹ − 1. Since
//! 2|a||b| ≤ |a|² + |b|², it is enough to take the share γ off each centre's squared length. In 384
//! columns a bound on a squared distance is low by about 0.0003 × (|a|² + |b|²), with lengths
//! measured from the middle of the data.

mod adapter;
mod device;
mod screen;
mod search;
mod store;
mod tiles;

pub use cladix_linkage as linkage;
pub use screen::Gpu;
