//! The words behind a result.

use serde::Serialize;

/// A word or a phrase that bore on a result.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evidence {
    /// As it was first written.
    pub text: String,
    /// How hard it pulled: towards the category, or towards a positive (above 0) or a negative tone.
    pub weight: f32,
}

/// Sums the weights of repeats, and keeps the `count` of the largest magnitude.
pub(crate) fn strongest(evidence: impl IntoIterator<Item = Evidence>, count: usize) -> Vec<Evidence> {
    let (mut merged, mut places) = (Vec::<Evidence>::new(), foldhash::HashMap::default());
    for item in evidence {
        let place = *places.entry(webmine_text::fold_str(&item.text)).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(first) => first.weight += item.weight,
            None => merged.push(item),
        }
    }
    merged.retain(|item| item.weight != 0.0);
    merged.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    merged.truncate(count);
    merged
}
