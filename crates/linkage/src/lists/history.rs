//! The tree so far. A *node* is one state of a cluster: the first ones have the clusters' numbers,
//! and each merge makes the next.

use crate::cost::share_of_second;
use crate::rule::Pair;
use crate::{Method, NONE};

pub struct History {
    pub method: Method,
    /// Apart from the nodes, since most lookups need nothing else.
    parents: Vec<u32>,
    nodes: Vec<Node>,
    /// The node that each cluster is now, or was last.
    latest: Vec<u32>,
    /// For each leaf, one that it has followed into a larger cluster. So no path is long.
    leaders: Vec<u32>,
    /// For each leaf that follows none, the root above it.
    roots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    cluster: u32,
    /// The leaf that all the others below follow.
    leader: u32,
    children: [u32; 2],
    leaves: u32,
    size: f64,
    /// The cost at which the children merged.
    cost: f64,
}

impl History {
    pub fn new(sizes: &[f64], method: Method) -> Self {
        let leaf = |(cluster, &size)| Node {
            cluster,
            leader: cluster,
            children: [NONE; 2],
            leaves: 1,
            size,
            cost: 0.0,
        };
        let numbers: Vec<u32> = (0..sizes.len() as u32).collect();
        Self {
            method,
            parents: vec![NONE; sizes.len()],
            nodes: (0..).zip(sizes).map(leaf).collect(),
            latest: numbers.clone(),
            leaders: numbers.clone(),
            roots: numbers,
        }
    }

    /// Notes that cluster `b` joins `a`.
    pub fn merge(&mut self, a: u32, b: u32, cost: f64) {
        let node = self.nodes.len() as u32;
        let children = [self.node_of(a), self.node_of(b)];
        let [first, second] = children.map(|child| self.nodes[child as usize]);
        let [larger, smaller] =
            if first.leaves < second.leaves { [second, first] } else { [first, second] };
        self.leaders[smaller.leader as usize] = larger.leader;
        self.roots[larger.leader as usize] = node;
        for child in children {
            self.parents[child as usize] = node;
        }
        self.latest[a as usize] = node;
        self.parents.push(NONE);
        let size = first.size + second.size;
        let leaves = first.leaves + second.leaves;
        self.nodes.push(Node { cluster: a, leader: larger.leader, children, leaves, size, cost });
    }

    /// How many clusters there were at first.
    pub fn count(&self) -> usize {
        self.latest.len()
    }

    /// How many clusters are left.
    pub fn live_count(&self) -> usize {
        2 * self.latest.len() - self.nodes.len()
    }

    /// The clusters that are left, ascending.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        let clusters = 0..self.latest.len() as u32;
        clusters.filter(|&cluster| self.parent(self.node_of(cluster)) == NONE)
    }

    #[inline]
    pub fn node_of(&self, cluster: u32) -> u32 {
        self.latest[cluster as usize]
    }

    #[inline]
    pub fn cluster_of(&self, node: u32) -> u32 {
        self.nodes[node as usize].cluster
    }

    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.parents[node as usize]
    }

    pub fn root(&self, node: u32) -> u32 {
        let mut leaf = self.nodes[node as usize].leader;
        while self.leaders[leaf as usize] != leaf {
            leaf = self.leaders[leaf as usize];
        }
        self.roots[leaf as usize]
    }

    #[inline]
    pub fn size(&self, node: u32) -> f64 {
        self.nodes[node as usize].size
    }

    pub fn leaves(&self, node: u32) -> u32 {
        self.nodes[node as usize].leaves
    }

    #[inline]
    pub fn children(&self, node: u32) -> [u32; 2] {
        self.nodes[node as usize].children
    }

    /// The merge that made `node`.
    #[inline]
    pub fn pair(&self, node: u32) -> Pair<f64> {
        let Node { children: [a, b], cost, .. } = self.nodes[node as usize];
        Pair { between: cost, size_a: self.size(a), size_b: self.size(b) }
    }

    /// Tells `visit` each leaf of a cluster, and how much it counts there.
    pub fn for_each_member(&self, cluster: u32, mut visit: impl FnMut(u32, f64)) {
        let mut later = Vec::new();
        let mut next = Some((self.node_of(cluster), 1.0));
        while let Some((node, share)) = next {
            if (node as usize) < self.latest.len() {
                visit(node, share);
                next = later.pop();
                continue;
            }
            let [a, b] = self.children(node);
            later.push((b, share * share_of_second(self.method, self.size(a), self.size(b))));
            next = Some((a, share * share_of_second(self.method, self.size(b), self.size(a))));
        }
    }
}
