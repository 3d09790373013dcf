//! The published baseline: kernel-weighted nearest neighbours.

use webmine_learn::sparse::SparseVector;

use crate::model::Remembered;

// The paper names neither the number of neighbours nor the kernel.
const NEIGHBOURS: usize = 10;
const BANDWIDTH: f32 = 0.1;

/// Each class's share of the vote of the training sites that are nearest to a unit vector.
pub(crate) fn votes(memory: &[Remembered], vector: &SparseVector, classes: usize) -> Vec<f32> {
    let mut nearest: Vec<_> = memory.iter().map(|site| (site.class, site.whole.dot(vector))).collect();
    nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut votes = vec![0.0; classes];
    for &(class, cosine) in nearest.iter().take(NEIGHBOURS) {
        votes[class] += ((cosine - 1.0) / BANDWIDTH).exp();
    }
    let total: f32 = votes.iter().sum();
    votes.iter().map(|vote| vote / total).collect()
}
