//! The published method: text density, and the threshold of least expected loss.

use serde::{Deserialize, Serialize};
use webmine_dom::{Document, Node};

use crate::layout::tidy;

const BINS: usize = 100;

/// A text node, with its length over that of the source since the previous one.
pub(crate) struct Piece<'d> {
    pub node: Node<'d>,
    pub text: String,
    pub density: f32,
}

/// A page's text nodes, without scripts and styles.
pub(crate) fn pieces<'d>(document: &'d Document) -> Vec<Piece<'d>> {
    let (mut pieces, mut previous_end) = (Vec::new(), 0);
    let mut nodes = document.body().unwrap_or(document.root()).descendants();
    while let Some(node) = nodes.next() {
        if node.tag().is_opaque() {
            nodes.skip_subtree(node);
        }
        let text = tidy(node.as_text().unwrap_or_default());
        if !text.is_empty() {
            let span = node.span();
            let source = document.source().get(previous_end.min(span.start)..span.end).unwrap_or_default();
            let density = text.chars().count() as f32 / source.chars().count().max(1) as f32;
            previous_end = span.end;
            pieces.push(Piece { node, text, density: density.min(1.0) });
        }
    }
    pieces
}

/// Text nodes denser than this are body text.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Threshold(pub f32);

impl Threshold {
    /// The Bayes rule for nodes given as density and whether they are body text. Losing a body node
    /// costs `loss_ratio` times as much as keeping another. Counts stand for prior times likelihood.
    pub fn fit(nodes: impl Iterator<Item = (f32, bool)>, loss_ratio: f32) -> Self {
        let mut net_loss = [0.0_f64; BINS + 1];
        for (density, is_body) in nodes {
            net_loss[((density * BINS as f32).ceil() as usize).min(BINS)] +=
                if is_body { f64::from(loss_ratio) } else { -1.0 };
        }
        let (mut loss, mut best) = (0.0, (f64::MAX, 0));
        for (bin, change) in net_loss.iter().enumerate() {
            loss += change;
            if loss < best.0 {
                best = (loss, bin);
            }
        }
        Self(best.1 as f32 / BINS as f32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn density_counts_the_markup_since_the_previous_text() {
        let document = Document::parse("<p>正文七个字而已</p><a href=/>首页</a>").unwrap();
        assert_eq!(pieces(&document).iter().map(|piece| piece.density).collect::<Vec<_>>(), [0.7, 0.125]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_threshold_loses_less(nodes in prop::collection::vec((0..16_u8, any::<bool>()), 0..40), ratio in 1..4_u8) {
            let nodes: Vec<_> = nodes.into_iter().map(|(step, body)| (f32::from(step) / 16.0 + 0.001, body)).collect();
            let loss = |threshold: f32| -> u32 {
                let wrong = nodes.iter().filter(|(density, body)| (*density > threshold) != *body);
                wrong.map(|(_, body)| if *body { u32::from(ratio) } else { 1 }).sum()
            };
            let fitted = loss(Threshold::fit(nodes.iter().copied(), f32::from(ratio)).0);
            prop_assert!((0..=100_u8).all(|step| loss(f32::from(step) / 100.0) >= fitted));
        }
    }
}
