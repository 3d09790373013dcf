//! A profile from a dense vector of the user's own.

use webmine_learn::sparse::SparseVector;
use xxhash_rust::xxh3::xxh3_64;

use super::Profile;

/// How many directions a vector is projected on. Unrelated vectors share 1% of their leading ones.
const DIRECTIONS: usize = 4096;
const TERMS: usize = 40;
/// Each round of sign flips and a Hadamard transform brings the rotation closer to a random one.
const ROUNDS: u64 = 3;

impl Profile {
    /// A profile from an embedding, of any length and scale. Give every article of a collection one from the same
    /// model.
    ///
    /// Its terms are the fixed pseudo-random directions that the vector points along the most, so near vectors
    /// share many. Events form from a cosine of about 0.6, and topics from about 0.4. If your model gives
    /// unrelated texts a high cosine, subtract the mean vector first. A vector that is all zeros, or is not
    /// finite, gives an empty profile.
    pub fn from_vector(vector: &[f32]) -> Self {
        if !vector.iter().all(|value| value.is_finite()) {
            return Self::default();
        }
        let mut projected = vector.to_vec();
        projected.resize(vector.len().next_power_of_two().max(DIRECTIONS), 0.0);
        for round in 0..ROUNDS {
            flip_signs(&mut projected, round);
            hadamard(&mut projected);
        }
        let directions = (0..).zip(&projected[..DIRECTIONS]);
        let mut terms: SparseVector =
            directions.filter(|(_, along)| **along > 0.0).map(|(at, &along)| (at, along)).collect();
        terms.keep_largest(TERMS);
        Self::from_weights(&terms)
    }
}

/// Stored profiles depend on these signs, so they must never change.
fn flip_signs(values: &mut [f32], round: u64) {
    for (number, chunk) in (0u64..).zip(values.chunks_mut(64)) {
        let bits = xxh3_64(&(number * ROUNDS + round).to_le_bytes());
        for (bit, value) in chunk.iter_mut().enumerate() {
            *value *= 1.0 - 2.0 * (bits >> bit & 1) as f32;
        }
    }
}

/// The fast Walsh-Hadamard transform of a power of two of values, scaled to keep their length.
fn hadamard(values: &mut [f32]) {
    for level in 0..values.len().ilog2() {
        for block in values.chunks_mut(2 << level) {
            let (low, high) = block.split_at_mut(1 << level);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (
                    (*a + *b) * std::f32::consts::FRAC_1_SQRT_2,
                    (*a - *b) * std::f32::consts::FRAC_1_SQRT_2,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Item, group};

    #[test]
    fn near_vectors_are_one_event_and_far_ones_are_not() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut noise = || -> Vec<f32> { (0..384).map(|_| random.f32() - 0.5).collect() };
        let mut profiles = Vec::new();
        for _ in 0..30 {
            let happening = noise();
            for _ in 0..4 {
                // Two reports of one happening have a cosine of 0.8.
                let report: Vec<_> =
                    happening.iter().zip(noise()).map(|(shared, own)| shared + own / 2.0).collect();
                profiles.push(Profile::from_vector(&report));
            }
        }
        let items: Vec<_> =
            (0..).zip(&profiles).map(|(group, profile)| Item { profile, published: None, group }).collect();
        let want: Vec<_> = (0..items.len()).map(|at| at / 4 * 4).collect();
        assert_eq!(group(&items).events, want);
        assert_eq!(group(&items).topics, want);
    }

    #[test]
    fn a_vector_with_no_direction_is_like_no_other() {
        for vector in [&[][..], &[0.0, 0.0], &[1.0, f32::NAN]] {
            assert!(Profile::from_vector(vector).is_empty());
        }
    }
}
