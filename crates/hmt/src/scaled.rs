//! The upward-downward passes on plain numbers, rescaled by powers of two.
//!
//! Upward, a node's belief is its likelihood times its children's messages, and its own message is
//! the transition matrix times that. Downward, its posterior takes the message's place.
//!
//! A belief drops the states that are over 2^500 times less likely than its best. That changes no
//! result as long as every message gives every state some weight, so the passes watch the least weight
//! and give up if it falls below [`FLOOR`]. Only zero or tiny transition probabilities lead there.

use std::f64::consts::LN_2;

use fearless_simd::{Level, dispatch, f64x2, f64x4, prelude::*};

use crate::error::check_values;
use crate::kernel::{Matrix, Rows, load, product, store, stride_for};
use crate::{Error, Hmt, Tree};

const FLOOR: f64 = power_of_two(-200);
/// A belief's largest entry stays in this range, so rescaling is rare and off the critical path.
const SETTLED: std::ops::Range<f64> = power_of_two(-64)..power_of_two(64);
/// A product whose largest entry is in this range has lost nothing that matters.
const INTACT: std::ops::Range<f64> = power_of_two(-500)..power_of_two(500);
/// So many messages multiply without underflow, as none is below [`FLOOR`].
const SAFE_FACTORS: usize = 4;
/// Independent nodes that share one matrix product.
const BATCH: usize = 4;
/// With so many states, a matrix outgrows the first-level cache.
const LARGE: usize = 64;

/// Fills `table` with the beliefs and, after them, the posteriors. Returns the log-likelihood, or
/// `None` if the problem needs logarithms.
pub(crate) fn infer(
    model: &Hmt,
    tree: &Tree,
    likelihood: &[f64],
    table: &mut Rows,
) -> Result<Option<f64>, Error> {
    let states = model.states();
    let (beliefs, messages) = table.padded_mut().split_at_mut(tree.len() * stride_for(states));
    let passes = Passes { model, tree, likelihood, beliefs, messages, states, stride: stride_for(states) };
    dispatch!(Level::new(), simd => passes.specialise(simd))
}

struct Passes<'a> {
    model: &'a Hmt,
    tree: &'a Tree,
    likelihood: &'a [f64],
    beliefs: &'a mut [f64],
    messages: &'a mut [f64],
    states: usize,
    stride: usize,
}

/// What the upward pass carries from node to node.
struct Upward<V> {
    /// The beliefs have been divided by two to this power in all.
    shift: i64,
    least: V,
    /// 1 in the columns of states, and 0 in the padding.
    real: Rows,
    wide: Vec<(f64, i64)>,
}

impl Passes<'_> {
    /// Each arm is compiled with its sizes as constants, which unrolls the loops of small models.
    #[inline(always)]
    fn specialise<S: Simd>(self, simd: S) -> Result<Option<f64>, Error> {
        check_values("likelihoods", self.likelihood, self.states)?;
        macro_rules! with {
            ($vector:ty $(, $field:ident: $value:expr)*) => {
                simd.vectorize(
                    #[inline(always)]
                    || Passes { $($field: $value,)* ..self }.run::<S, $vector>(simd),
                )
            };
        }
        Ok(match (self.states, self.stride) {
            (2, _) => with!(f64x2<S>, states: 2, stride: 2),
            (_, 2) => with!(f64x2<S>, states: 1, stride: 2),
            (_, 4) => with!(f64x4<S>, stride: 4),
            (_, 8) => with!(S::f64s, stride: 8),
            (_, 16) => with!(S::f64s, stride: 16),
            _ => with!(S::f64s),
        })
    }

    #[inline(always)]
    fn run<S: Simd, V: SimdFloat<S, Element = f64>>(mut self, simd: S) -> Option<f64> {
        let (tree, states, stride) = (self.tree, self.states, self.stride);
        let mut real = Rows::zeros(1, states);
        real.row_mut(0).fill(1.0);
        let mut up = Upward { shift: 0, least: V::splat(simd, 1.0), real, wide: vec![(0.0, 0); states] };
        let mut end = tree.len();
        while end > 0 {
            if stride > 8 && end >= BATCH && tree.independent(end - BATCH, BATCH) {
                end -= BATCH;
                self.upward::<S, V, BATCH>(simd, end, &mut up);
            } else {
                end -= 1;
                self.upward::<S, V, 1>(simd, end, &mut up);
            }
        }
        if up.least.reduce_min() < FLOOR {
            return None;
        }

        let mut log_likelihood = up.shift as f64 * LN_2;
        for root in tree.roots() {
            let joint = self.beliefs[root * stride..].iter().zip(&self.model.initial).map(|(b, p)| b * p);
            let total: f64 = joint.clone().sum();
            if total < FLOOR {
                return None;
            }
            log_likelihood += total.ln();
            self.messages[root * stride..]
                .iter_mut()
                .zip(joint)
                .for_each(|(out, joint)| *out = joint / total);
        }

        let mut ratios = Rows::zeros(BATCH, states);
        let mut place = tree.roots().len();
        while place < tree.len() {
            if stride > 8 && tree.independent(place, BATCH) {
                self.downward::<S, V, BATCH>(simd, place, ratios.padded_mut());
                place += BATCH;
            } else {
                self.downward::<S, V, 1>(simd, place, ratios.padded_mut());
                place += 1;
            }
        }
        Some(log_likelihood)
    }

    /// The matrix for the product with this number.
    #[inline(always)]
    fn matrix<'m>(&self, rows: &'m Rows, product: usize) -> Matrix<'m> {
        let entries = &rows.padded()[..self.states * self.stride];
        Matrix { entries, stride: self.stride, from_the_right: self.stride >= LARGE && product % 2 == 1 }
    }

    /// The beliefs and messages of the `R` nodes from place `first` on.
    #[inline(always)]
    fn upward<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize>(
        &mut self,
        simd: S,
        first: usize,
        up: &mut Upward<V>,
    ) {
        let (states, stride) = (self.states, self.stride);
        let real = &up.real.padded()[..stride];
        let mut starts = [0; R];
        for (r, start) in starts.iter_mut().enumerate() {
            *start = self.tree.at(first + r) * stride;
            up.shift += self.believe::<S, V>(simd, first + r, real, &mut up.wide);
        }
        let mut rows = [&[][..]; R];
        for (row, start) in rows.iter_mut().zip(starts) {
            *row = &self.beliefs[start..start + states];
        }
        product(
            simd,
            rows,
            self.matrix(&self.model.by_child, first / R),
            #[inline(always)]
            |r, column, message: V| {
                store(message, self.messages, starts[r] + column);
                let padding = V::splat(simd, 1.0) - load::<S, V>(simd, real, column);
                up.least = up.least.min(message + padding);
            },
        );
    }

    /// Writes the belief of the node at `place`, and returns the power of two that it was divided by.
    #[inline(always)]
    fn believe<S: Simd, V: SimdFloat<S, Element = f64>>(
        &mut self,
        simd: S,
        place: usize,
        real: &[f64],
        wide: &mut [(f64, i64)],
    ) -> i64 {
        let (states, stride) = (self.states, self.stride);
        let (node, children) = (self.tree.at(place), self.tree.children_at(place));
        let belief = &mut self.beliefs[node * stride..][..stride];
        let likelihood = &self.likelihood[node * states..];
        // Whole vectors read past the row's end, which the last rows do not allow.
        if children.len() <= SAFE_FACTORS && likelihood.len() >= stride {
            let mut top = V::splat(simd, 0.0);
            for column in (0..stride / V::LEN).map(|block| block * V::LEN) {
                let mut value = load::<S, V>(simd, likelihood, column) * load::<S, V>(simd, real, column);
                if let Some((&eldest, others)) = children.split_first() {
                    let mut below: V = load(simd, self.messages, eldest as usize * stride + column);
                    for &child in others {
                        below *= load::<S, V>(simd, self.messages, child as usize * stride + column);
                    }
                    value *= below;
                }
                store(value, belief, column);
                top = top.max(value);
            }
            let top = top.reduce_max();
            if SETTLED.contains(&top) {
                return 0;
            }
            if INTACT.contains(&top) {
                let (_, shift) = split(top);
                belief.iter_mut().for_each(|value| *value *= power_of_two(-shift));
                return shift;
            }
        }
        believe_wide(&likelihood[..states], children, self.messages, belief, wide)
    }

    /// The posteriors of the `R` nodes from place `first` on, none of which is a root.
    #[inline(always)]
    fn downward<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize>(
        &mut self,
        simd: S,
        first: usize,
        ratios: &mut [f64],
    ) {
        let (states, stride) = (self.states, self.stride);
        let mut starts = [0; R];
        for (r, start) in starts.iter_mut().enumerate() {
            let node = self.tree.at(first + r);
            let parent = self.tree.parent(node).unwrap_or(node);
            *start = node * stride;
            for column in (0..stride / V::LEN).map(|block| block * V::LEN) {
                // The reciprocal does not wait for the parent, as a division would. In the padding it
                // is infinite, and the product never reads that.
                let inverse = V::splat(simd, 1.0) / load::<S, V>(simd, self.messages, *start + column);
                let above: V = load(simd, self.messages, parent * stride + column);
                store(above * inverse, ratios, r * stride + column);
            }
        }
        let mut rows = [&[][..]; R];
        for (r, row) in rows.iter_mut().enumerate() {
            *row = &ratios[r * stride..][..states];
        }
        product(
            simd,
            rows,
            self.matrix(&self.model.by_parent, first / R),
            #[inline(always)]
            |r, column, prior: V| {
                let at = starts[r] + column;
                store(prior * load::<S, V>(simd, self.beliefs, at), self.messages, at);
            },
        );
    }
}

/// A belief with an exponent for each state: the first thousand children of a node may all but rule a
/// state out, and the next thousand bring it back.
#[inline(never)]
fn believe_wide(
    likelihood: &[f64],
    children: &[u32],
    messages: &[f64],
    belief: &mut [f64],
    wide: &mut [(f64, i64)],
) -> i64 {
    let stride = belief.len();
    wide.iter_mut().zip(likelihood).for_each(|(entry, &value)| *entry = split(value));
    for factors in children.chunks(SAFE_FACTORS) {
        belief.fill(1.0);
        for &child in factors {
            belief.iter_mut().zip(&messages[child as usize * stride..]).for_each(|(value, m)| *value *= m);
        }
        for (entry, factor) in wide.iter_mut().zip(&*belief) {
            let (mantissa, exponent) = split(entry.0 * factor);
            *entry = (mantissa, entry.1 + exponent);
        }
    }
    let shift = wide.iter().filter(|entry| entry.0 > 0.0).map(|entry| entry.1).max().unwrap_or(0);
    belief.fill(0.0);
    for (value, &(mantissa, exponent)) in belief.iter_mut().zip(&*wide) {
        if (-600..=0).contains(&(exponent - shift)) {
            *value = mantissa * power_of_two(exponent - shift);
        }
    }
    shift
}

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A mantissa in [1, 2), or 0, and its power of two.
#[inline(always)]
fn split(value: f64) -> (f64, i64) {
    let (normal, bias) = if value >= f64::MIN_POSITIVE {
        (value, 1023)
    } else if value > 0.0 {
        (value * power_of_two(64), 1023 + 64)
    } else {
        return (0.0, 0);
    };
    let bits = normal.to_bits();
    (f64::from_bits(bits & ((1 << 52) - 1) | 1f64.to_bits()), (bits >> 52) as i64 - bias)
}
