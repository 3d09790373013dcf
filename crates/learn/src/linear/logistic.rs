//! Multinomial logistic regression by L-BFGS.

use std::collections::VecDeque;

use super::model::add_outer;
use super::{Example, LinearModel, Trainer};

/// How many past steps shape the next one.
const MEMORY: usize = 10;

/// A past step, the change of gradient that it brought, and their inner product.
struct Step {
    moved: Vec<f32>,
    turned: Vec<f32>,
    curvature: f64,
}

pub(super) fn fit(model: &mut LinearModel, examples: &[Example<'_>], settings: &Trainer) {
    let scales = scales(model, examples, settings.cost);
    let mut history: VecDeque<Step> = VecDeque::new();
    let (mut loss, mut gradient) = objective(model, examples, settings);
    for _ in 0..settings.max_passes {
        let direction = direction(&gradient, &history, &scales);
        // The slope is twice the fall in loss that a full step promises.
        let slope = dot(&gradient, &direction);
        if slope <= loss * f64::from(settings.tolerance).powi(3) {
            break;
        }
        let start = model.rows.clone();
        let accepted = (0..20).map(|halvings| 0.5f64.powi(halvings)).find_map(|length| {
            model.rows.copy_from_slice(&start);
            add(&mut model.rows, &direction, -length);
            Some(objective(model, examples, settings)).filter(|next| next.0 <= loss - 1e-4 * length * slope)
        });
        let Some((next_loss, next_gradient)) = accepted else {
            model.rows = start;
            break;
        };
        let (moved, turned) = (difference(&model.rows, &start), difference(&next_gradient, &gradient));
        let curvature = dot(&moved, &turned);
        if curvature > 0.0 {
            history.truncate(MEMORY - 1);
            history.push_front(Step { moved, turned, curvature });
        }
        (loss, gradient) = (next_loss, next_gradient);
    }
}

/// The penalised loss and its gradient.
fn objective(model: &LinearModel, examples: &[Example<'_>], settings: &Trainer) -> (f64, Vec<f32>) {
    let mut loss = dot(&model.rows, &model.rows) / 2.0;
    let mut gradient = model.rows.clone();
    let mut padded = vec![0.0; model.stride()];
    for example in examples {
        model.score_into(example.vector, &mut padded);
        let scores = &mut padded[..model.classes()];
        example.add_offsets(scores);
        let weight = settings.cost * example.weight;
        let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let shortfall = top - scores[example.class];
        scores.iter_mut().for_each(|score| *score = (*score - top).exp());
        let total: f32 = scores.iter().sum();
        loss += f64::from(weight * (shortfall + total.ln()));
        scores.iter_mut().for_each(|score| *score *= weight / total);
        scores[example.class] -= weight;
        add_outer(&mut gradient, example.vector, f32::from(settings.biases), &padded);
    }
    (loss, gradient)
}

/// The inverse of a bound on the Hessian's diagonal, which makes the search blind to each feature's scale.
fn scales(model: &LinearModel, examples: &[Example<'_>], cost: f32) -> Vec<f32> {
    let mut diagonal = vec![1.0f32; model.features() + 1];
    for example in examples {
        let weight = cost * example.weight / 4.0;
        diagonal[0] += weight;
        example.vector.iter().for_each(|(at, value)| diagonal[at as usize + 1] += weight * value * value);
    }
    diagonal.into_iter().flat_map(|entry| std::iter::repeat_n(entry.recip(), model.stride())).collect()
}

/// The gradient times the estimated inverse Hessian: the two-loop recursion, over steps from the newest back.
fn direction(gradient: &[f32], history: &VecDeque<Step>, scales: &[f32]) -> Vec<f32> {
    let mut direction = gradient.to_vec();
    let mut shares = Vec::with_capacity(history.len());
    for step in history {
        let share = dot(&step.moved, &direction) / step.curvature;
        add(&mut direction, &step.turned, -share);
        shares.push(share);
    }
    let size = history.front().map_or(1.0, |step| {
        let squares = step.turned.iter().zip(scales).map(|(turn, scale)| f64::from(turn * turn * scale));
        step.curvature / squares.sum::<f64>()
    });
    direction.iter_mut().zip(scales).for_each(|(value, scale)| *value *= scale * size as f32);
    for (step, share) in history.iter().zip(shares).rev() {
        let correction = share - dot(&step.turned, &direction) / step.curvature;
        add(&mut direction, &step.moved, correction);
    }
    direction
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&x, &y)| f64::from(x) * f64::from(y)).sum()
}

fn add(sum: &mut [f32], term: &[f32], factor: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor as f32 * term);
}

fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(x, y)| x - y).collect()
}
