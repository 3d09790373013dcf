//! Dual coordinate descent for the squared hinge and the squared loss.
//!
//! The problems of all classes advance together, so an example's rows of weights are fetched once for all of them.

use super::model::add_outer;
use super::{Example, LinearModel, Loss, Trainer};

pub(super) fn fit(model: &mut LinearModel, examples: &[Example<'_>], settings: &Trainer) {
    let (classes, stride) = (model.classes(), model.stride());
    let floor = if settings.loss == Loss::SquaredHinge { 0.0 } else { f32::NEG_INFINITY };
    // The bias is the weight of a feature that is always 1.
    let constant = f32::from(settings.biases);
    let squared_norms: Vec<f32> =
        examples.iter().map(|example| example.vector.squared_norm() + constant).collect();
    let mut duals = vec![0.0f32; examples.len() * classes];
    let mut order: Vec<usize> = (0..examples.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let (mut scores, mut steps) = (vec![0.0; stride], vec![0.0; stride]);
    for _ in 0..settings.max_passes {
        random.shuffle(&mut order);
        let (mut violation, mut active) = (0.0f64, 0usize);
        for &at in &order {
            let example = &examples[at];
            let ridge = 0.5 / (settings.cost * example.weight);
            let curvature = squared_norms[at] + ridge;
            model.score_into(example.vector, &mut scores);
            example.add_offsets(&mut scores);
            for (class, dual) in duals[at * classes..][..classes].iter_mut().enumerate() {
                let sign = if class == example.class { 1.0 } else { -1.0 };
                let gradient = sign * scores[class] - 1.0 + ridge * *dual;
                let change = (*dual - gradient / curvature).max(floor) - *dual;
                *dual += change;
                steps[class] = sign * change;
                violation += f64::from((change * curvature).powi(2));
                active += usize::from(change != 0.0);
            }
            add_outer(&mut model.rows, example.vector, constant, &steps);
        }
        if (violation / active.max(1) as f64).sqrt() <= f64::from(settings.tolerance) {
            break;
        }
    }
}
