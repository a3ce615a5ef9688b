use crate::Method;

/// How many items a cluster has, and what they weigh.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub items: u32,
    pub weight: f64,
}

/// What is listed between one cluster and another.
#[derive(Clone, Copy)]
pub struct Tie {
    /// An item of the other cluster.
    pub target: u32,
    /// The number of listed pairs.
    pub pairs: u32,
    /// Their weight, each being that of one item times that of the other.
    pub weight: f64,
    /// Their least, greatest or mean distance.
    pub value: f64,
}

/// A method, on distances of which most are absent.
#[derive(Clone, Copy)]
pub struct SparseRule {
    pub method: Method,
    pub absent: f64,
}

impl SparseRule {
    /// Takes `further` pairs between the same two clusters into `tie`.
    #[inline]
    pub fn add(self, tie: &mut Tie, further: Tie) {
        tie.pairs += further.pairs;
        tie.weight += further.weight;
        tie.value = match self.method {
            Method::Single => tie.value.min(further.value),
            Method::Complete => tie.value.max(further.value),
            _ => tie.value + (further.value - tie.value) * (further.weight / tie.weight),
        };
    }

    /// The distance of two clusters with this `tie`.
    #[inline]
    pub fn distance(self, tie: Tie, a: Bulk, b: Bulk) -> f64 {
        if u64::from(tie.pairs) == u64::from(a.items) * u64::from(b.items) {
            return tie.value;
        }
        match self.method {
            Method::Single => tie.value.min(self.absent),
            Method::Complete => tie.value.max(self.absent),
            _ => {
                let all = a.weight * b.weight;
                tie.value + (self.absent - tie.value) * ((all - tie.weight) / all)
            }
        }
    }

    /// A number that is the higher the nearer `other` is to `hub`, and above 0 if it is nearer than
    /// absent. While the tie stays as it is, no growth of either cluster raises it, and under average
    /// linkage the hub's does not change it.
    pub fn pull(self, tie: Tie, hub: Bulk, other: Bulk) -> f64 {
        match self.method {
            Method::Average => (self.absent - tie.value) * (tie.weight / other.weight),
            _ => self.absent - self.distance(tie, hub, other),
        }
    }
}
