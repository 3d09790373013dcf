//! From scores to probabilities.

/// The place of the highest score; of equal ones, the first. 0 if there are none.
pub fn best_class(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
}

/// Turns scores into probabilities in proportion to `exp(sharpness × score)`.
pub fn softmax(scores: &mut [f32], sharpness: f32) {
    let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (sharpness * (*score - top)).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// The sharpness for [`softmax`] under which held-out pairs of scores and true class are likeliest (temperature
/// scaling); 1 if there are none.
///
/// As in Platt's method, the truth gets a little less than all of the probability, so that a few examples that are
/// all right do not lead to certainty.
pub fn fit_sharpness(held_out: &[(Vec<f32>, usize)]) -> f32 {
    if held_out.is_empty() {
        return 1.0;
    }
    let doubt = 1.0 / (held_out.len() + 2) as f32;
    let mut probabilities = Vec::new();
    let mut slope = |sharpness: f32| -> f64 {
        let of_example = |(scores, class): &(Vec<f32>, usize)| {
            probabilities.clone_from(scores);
            softmax(&mut probabilities, sharpness);
            let expected: f32 = scores.iter().zip(&probabilities).map(|(score, p)| score * p).sum();
            let mean = scores.iter().sum::<f32>() / scores.len() as f32;
            Some(f64::from(expected - (1.0 - doubt) * scores.get(*class)? - doubt * mean))
        };
        held_out.iter().filter_map(of_example).sum()
    };
    // The loss is convex, so its slope changes sign once.
    let (mut low, mut high) = (1e-3f32, 1e4f32);
    while high > 1.005 * low {
        let middle = (low * high).sqrt();
        if slope(middle) < 0.0 { low = middle } else { high = middle }
    }
    low
}
