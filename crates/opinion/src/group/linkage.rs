//! Average-linkage clustering along the edges of a nearest-neighbour graph.

use super::cluster::{Cluster, Scope};
use super::index::{FILED_TERMS, Index};

/// Pairs are merged best first to within this factor, so a pair is compared a bounded number of times.
const BAND: f32 = 1.1;
/// A cluster is compared with this many earlier ones.
const CANDIDATES: usize = 8;

/// Clusters as a union-find forest. A root is the lowest slot of its cluster.
pub(super) struct Forest {
    clusters: Vec<Cluster>,
    parents: Vec<u32>,
}

impl Forest {
    pub fn new(clusters: Vec<Cluster>) -> Self {
        Self { parents: (0..clusters.len() as u32).collect(), clusters }
    }

    fn root(&mut self, mut slot: u32) -> u32 {
        while self.parents[slot as usize] != slot {
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = grandparent;
            slot = grandparent;
        }
        slot
    }

    /// Finds each cluster's neighbours, and merges neighbours while they are at least `least` alike.
    pub fn link(&mut self, scope: Scope, least: f32) {
        let band_of =
            |likeness: f32| (likeness >= least).then(|| (likeness.min(1.0) / least).log(BAND) as usize);
        let mut bands = vec![Vec::new(); band_of(1.0).unwrap_or(0) + 1];
        let mut index = Index::default();
        for slot in (0..self.parents.len() as u32).filter(|&slot| self.parents[slot as usize] == slot) {
            let terms = self.cluster(slot).leading_terms(FILED_TERMS);
            let likeness_of = self.cluster(slot).likeness_of(scope);
            for earlier in index.candidates(&terms, CANDIDATES) {
                if let Some(band) = band_of(likeness_of(self.cluster(earlier))) {
                    bands[band].push((earlier, slot));
                }
            }
            index.insert(slot, &terms);
        }
        drop(index);

        while let Some(mut pairs) = bands.pop() {
            for pair in &mut pairs {
                *pair = self.roots(*pair);
            }
            pairs.sort_unstable();
            pairs.dedup();
            for pair in pairs {
                let (a, b) = self.roots(pair);
                if a == b {
                    continue;
                }
                // Either side may have grown since the pair was filed.
                match band_of(self.likeness((a, b), scope)) {
                    Some(band) if band < bands.len() => bands[band].push((a, b)),
                    Some(_) => self.merge(a, b),
                    None => {}
                }
            }
        }
    }

    /// Merges the cluster at root `b` into that at the lower root `a`.
    pub fn merge(&mut self, a: u32, b: u32) {
        let absorbed = std::mem::take(&mut self.clusters[b as usize]);
        self.clusters[a as usize].absorb(&absorbed);
        self.parents[b as usize] = a;
    }

    /// The root of each slot.
    pub fn all_roots(&mut self) -> Vec<u32> {
        (0..self.parents.len() as u32).map(|slot| self.root(slot)).collect()
    }

    pub fn cluster(&self, root: u32) -> &Cluster {
        &self.clusters[root as usize]
    }

    fn roots(&mut self, (a, b): (u32, u32)) -> (u32, u32) {
        let (a, b) = (self.root(a), self.root(b));
        (a.min(b), a.max(b))
    }

    fn likeness(&self, (a, b): (u32, u32), scope: Scope) -> f32 {
        self.clusters[a as usize].likeness(&self.clusters[b as usize], scope)
    }
}
