//! Approximately unbiased p-values by the multiscale bootstrap (Shimodaira 2004).
//!
//! With r times as many columns drawn, a clade's support is about 1 − Φ(v√r + c/√r), where v is the
//! data's distance from the clade's boundary and c the boundary's curvature. The p-value is
//! 1 − Φ(v − c). The scales and the rules of the fit are those of pvclust.

use std::f64::consts::{SQRT_2, TAU};

use cladix_core::{Merges, Progress};
use cladix_tree::Tree;
use rustc_hash::FxHashMap;

use crate::replicates::run;
use crate::{Draw, Error, Failure, OutOfRange, Replicate, Replicates, Resampled, Scheme};

/// Tenths of the columns.
const SCALES: std::ops::Range<usize> = 5..15;
/// A support this close to none or all says nothing about the curve.
const EDGE: f64 = 0.001;
const FEWEST_SCALES: usize = 3;

/// The evidence for one clade, as shares from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unbiased {
    /// The approximately unbiased p-value.
    pub au: f64,
    /// Its standard error, from the finite number of replicates.
    pub au_error: f64,
    /// The ordinary bootstrap support, from the same fit.
    pub bp: f64,
}

/// The evidence for each node of `tree`, and how often data was drawn again. Leaves and the root
/// have none. Each of ten scales runs the iterations of `data`, whose scheme is not used.
///
/// ```
/// use cladix_consensus::{Draw, Merges, Resampled, Scheme, Silent, Tree, approximately_unbiased};
/// use cladix_core::Link;
///
/// // A stand-in for a clustering: it joins items 0 and 1 first, whichever columns are drawn.
/// let cluster = |draw: &Draw| {
///     let place = |item| draw.rows.iter().position(|&row| row == item).unwrap();
///     let link = |a, b, height| Link { a: place(a), b: place(b), height };
///     Ok(Merges::from_links(&[link(0, 1, 1.0), link(0, 2, 3.0)]).unwrap())
/// };
/// let tree = Tree::from_newick("((a,b),c);")?;
/// let labels = tree.labels();
/// let scheme = Scheme::Bootstrap(1.0);
/// let data = Resampled { labels, columns: 20, scheme, iterations: 50, seed: 1, cluster };
/// let (evidence, _redraws) = approximately_unbiased(&tree, &data, &Silent)?;
/// assert_eq!(evidence[3].unwrap().au, 1.0);
/// # Ok::<(), cladix_consensus::Error>(())
/// ```
///
/// # Errors
/// There are too few columns or no iterations, or a replicate fails.
pub fn approximately_unbiased<F>(
    tree: &Tree,
    data: &Resampled<F>,
    progress: &dyn Progress,
) -> Result<(Vec<Option<Unbiased>>, usize), Error>
where
    F: Fn(&Draw) -> Result<Merges, Failure> + Sync,
{
    cladix_core::Error::check_count("leaves", data.labels.len(), tree.items())?;
    let clades = tree.clades(&(0..tree.items()).collect::<Vec<_>>(), true);
    let mut counts: FxHashMap<_, _> =
        clades.iter().flatten().map(|&clade| (clade, [0; SCALES.end - SCALES.start])).collect();
    let replicates = Multiscale::new(data);
    let mut counted = 0;
    let mut redraws = 0;
    run(&replicates, 0..replicates.count(), None, progress, |replicate, _| {
        let scale = counted / data.iterations;
        for clade in replicate.tree.clades(&replicate.items, true).into_iter().flatten() {
            counts.entry(clade).and_modify(|counts| counts[scale] += 1);
        }
        counted += 1;
        redraws += replicate.redraws;
        Ok(())
    })?;
    let evidence = |clade| {
        let supports = counts[&clade].map(|count| f64::from(count) / data.iterations as f64);
        fit(&replicates.scales, &supports, data.iterations)
    };
    Ok((clades.into_iter().map(|clade| clade.map(evidence)).collect(), redraws))
}

/// The replicates behind [`approximately_unbiased`]: all those of one scale, then those of the next.
#[derive(Debug)]
pub struct Multiscale<'a, F> {
    data: &'a Resampled<'a, F>,
    scales: Vec<f64>,
}

impl<'a, F> Multiscale<'a, F> {
    /// Each scale runs the iterations of `data`, whose scheme is not used.
    pub fn new(data: &'a Resampled<'a, F>) -> Self {
        let share = |tenths| (data.columns * tenths / 10) as f64 / data.columns as f64;
        let mut scales: Vec<_> = SCALES.map(share).collect();
        scales.dedup();
        Self { data, scales }
    }
}

impl<F: Fn(&Draw) -> Result<Merges, Failure> + Sync> Replicates for Multiscale<'_, F> {
    fn labels(&self) -> &[String] {
        self.data.labels
    }

    fn count(&self) -> usize {
        self.scales.len().saturating_mul(self.data.iterations)
    }

    fn replicate(&self, number: usize) -> Result<Replicate, Error> {
        let Resampled { labels, columns, iterations, seed, ref cluster, .. } = *self.data;
        let scale = number.checked_div(iterations).and_then(|at| self.scales.get(at));
        let scheme = Scheme::Bootstrap(*scale.ok_or(Error::BadParameter(OutOfRange::TreeNumber))?);
        Resampled { labels, columns, scheme, iterations, seed, cluster }.replicate(number)
    }
}

/// Weighted least squares of the supports' z-values on √r and 1/√r.
fn fit(scales: &[f64], supports: &[f64], iterations: usize) -> Unbiased {
    let usable = scales
        .iter()
        .zip(supports)
        .filter(|(_, support)| **support > EDGE && **support < 1.0 - EDGE);
    if usable.clone().count() < FEWEST_SCALES {
        let certain = f64::from(2.0 * supports.iter().sum::<f64>() >= scales.len() as f64);
        return Unbiased { au: certain, au_error: 0.0, bp: certain };
    }
    let [mut vv, mut vc, mut cc, mut vz, mut cz] = [0.0; 5];
    for (&scale, &support) in usable {
        let z = upper_quantile(support);
        let weight = density(z).powi(2) * iterations as f64 / (support * (1.0 - support));
        vv += weight * scale;
        vc += weight;
        cc += weight / scale;
        vz += weight * z * scale.sqrt();
        cz += weight * z / scale.sqrt();
    }
    let determinant = vv * cc - vc * vc;
    let v = (cc * vz - vc * cz) / determinant;
    let c = (vv * cz - vc * vz) / determinant;
    Unbiased {
        au: upper_tail(v - c),
        au_error: density(v - c) * ((vv + 2.0 * vc + cc) / determinant).sqrt(),
        bp: upper_tail(v + c),
    }
}

fn density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

fn upper_tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// Newton's method from 0 never overshoots here, and is done in a dozen steps within [`EDGE`].
fn upper_quantile(tail: f64) -> f64 {
    (0..20).fold(0.0, |z, _| z + (upper_tail(z) - tail) / density(z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_is_pvclusts() {
        // pvclust::msfit(supports, scales, 1000)
        let scales: Vec<_> = SCALES.map(|tenths| tenths as f64 / 10.0).collect();
        let ours = fit(&scales, &[0.52, 0.55, 0.61, 0.6, 0.66, 0.68, 0.73, 0.72, 0.77, 1.0], 1000);
        for (ours, theirs) in
            [(ours.au, 0.9231536517), (ours.au_error, 0.0128954610), (ours.bp, 0.6886848806)]
        {
            assert!((ours - theirs).abs() < 1e-9, "{ours} for {theirs}");
        }
    }
}
