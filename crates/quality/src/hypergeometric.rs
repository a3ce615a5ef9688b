//! The test value of a count (Lebart, Morineau and Piron 1995): the normal deviate that is as rare as
//! that count would be in a cluster drawn at random.
//!
//! The tail has half the probability of the count itself, and is kept as a logarithm, since among
//! thousands of items it is often below the smallest number.

use std::f64::consts::{SQRT_2, TAU};

use libm::{erfc, lgamma};

/// Above this variance of the count a tail takes thousands of terms, and the root of the deviance is
/// within 0.001 of the answer.
const MOST_VARIANCE: f64 = 1e6;
/// From this deviate on the complementary error function nears underflow, and its series is exact.
const FAR: f64 = 30.0;

/// Two ways of sorting the same items, as whole numbers.
#[derive(Clone, Copy)]
pub struct Fourfold {
    /// In the cluster, with the category and without it.
    pub inside: [f64; 2],
    /// The same for the other items.
    pub outside: [f64; 2],
}

impl Fourfold {
    /// Positive if the cluster has more of the category than its share.
    pub fn test_value(self) -> f64 {
        let Self { inside: [a, b], outside: [c, d] } = self;
        if a * d < b * c {
            return -Self { inside: [b, a], outside: [d, c] }.test_value();
        }
        if a * d == b * c {
            return 0.0;
        }
        let total = a + b + c + d;
        let variance = (a + b) / total * (c + d) / total * (a + c) * (b + d) / total;
        if variance > MOST_VARIANCE {
            return self.deviance().sqrt();
        }
        deviate(self.log_probability() + self.relative_tail().ln()).abs()
    }

    fn log_probability(self) -> f64 {
        let Self { inside: [a, b], outside: [c, d] } = self;
        let log_choose = |x: f64, y: f64| lgamma(x + y + 1.0) - lgamma(x + 1.0) - lgamma(y + 1.0);
        log_choose(a, b) + log_choose(c, d) - log_choose(a + c, b + d)
    }

    /// The probability of a higher count and half that of this one, over that of this one.
    fn relative_tail(self) -> f64 {
        let Self { inside: [a, b], outside: [c, d] } = self;
        let mut tail = 0.5;
        let mut term = 1.0;
        let mut step = 0.0;
        while term > tail * f64::EPSILON {
            term *= (b - step) / (a + step + 1.0) * (c - step) / (d + step + 1.0);
            tail += term;
            step += 1.0;
        }
        tail
    }

    fn deviance(self) -> f64 {
        let Self { inside: [a, b], outside: [c, d] } = self;
        let total = a + b + c + d;
        let term = |count: f64, row: f64, column: f64| {
            let expected = row / total * column;
            let log_ratio = if count > 0.0 { ((count - expected) / expected).ln_1p() } else { 0.0 };
            count * log_ratio - (count - expected)
        };
        let inside = term(a, a + b, a + c) + term(b, a + b, b + d);
        let outside = term(c, c + d, a + c) + term(d, c + d, b + d);
        (2.0 * (inside + outside)).max(0.0)
    }
}

/// The normal deviate whose upper tail has this logarithm. That logarithm is concave, so Newton's steps
/// from above never overshoot.
fn deviate(log_tail: f64) -> f64 {
    let mut z = (-2.0 * log_tail).max(0.0).sqrt();
    for _ in 0..50 {
        let log_density = -(z * z + TAU.ln()) / 2.0;
        let tail_over_density = match z < FAR {
            true => erfc(z / SQRT_2) / 2.0 / log_density.exp(),
            false => (1.0 - (1.0 - (3.0 - 15.0 / (z * z)) / (z * z)) / (z * z)) / z,
        };
        let step = (log_density + tail_over_density.ln() - log_tail) * tail_over_density;
        z += step;
        if step.abs() < 1e-12 * z.abs().max(1.0) {
            break;
        }
    }
    z
}
