//! The published baseline: kernel-weighted nearest neighbours.

use webmine_learn::sparse::SparseVector;

use crate::model::TrainingSite;

// The paper names neither the number of neighbours nor the kernel.
const NEIGHBOURS: usize = 10;
const BANDWIDTH: f32 = 0.1;

/// Each class's share of the vote of the training sites that are nearest to a unit vector.
pub(crate) fn votes(sites: &[TrainingSite], vector: &SparseVector, classes: usize) -> Vec<f32> {
    let mut nearest: Vec<_> = sites.iter().map(|site| (site.class, site.whole.dot(vector))).collect();
    nearest.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let mut votes = vec![0.0; classes];
    for &(class, cosine) in nearest.iter().take(NEIGHBOURS) {
        votes[class] += ((cosine - 1.0) / BANDWIDTH).exp();
    }
    let total: f32 = votes.iter().sum();
    votes.iter().map(|vote| vote / total).collect()
}
