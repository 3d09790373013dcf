//! Telling one day's bulletin from the next by its numbers.

use serde::Serialize;

use crate::tokens::{NUMBER, Token, hash, is_number};

/// The numbers of the shorter text that stand between the same words in the longer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Figures {
    /// How many have the same value there.
    pub agree: u32,
    /// How many have another.
    pub differ: u32,
}

/// A number after the hash of the three tokens before it and the two behind it.
pub(crate) type Figure = (u64, Token);

/// A text's figures, sorted. Other numbers in a figure's context count as alike whatever their value.
pub(crate) fn figures(text: &[Token]) -> Vec<Figure> {
    let mut figures: Vec<Figure> = (text.windows(6).filter(|window| is_number(window[3])))
        .map(|window| (hash(0, window.iter().map(|&token| token.min(NUMBER))), window[3]))
        .collect();
    figures.sort_unstable();
    figures
}

impl Figures {
    pub(crate) fn new(shorter: &[Figure], longer: &[Figure]) -> Self {
        let mut counts = Self::default();
        for figure in shorter {
            match longer.binary_search(figure) {
                Ok(_) => counts.agree += 1,
                Err(_) => counts.differ += u32::from(longer.binary_search_by_key(&figure.0, |f| f.0).is_ok()),
            }
        }
        counts
    }

    /// Whether too many differ for a correction. On the same day it takes more: a story that is updated
    /// within hours, or stamped with each site's own time, is still that story.
    pub(crate) fn conflict(self, same_day: bool) -> bool {
        self.differ >= if same_day { 3 } else { 2 } && self.differ * 5 > self.agree
    }
}
