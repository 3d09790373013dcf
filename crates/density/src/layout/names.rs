//! The roles and tokens of elements' names.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::hints::Hints;
use super::tokens::name_tokens;

/// What an element's names say.
#[derive(Clone, Default)]
pub(super) struct Named {
    pub hints: Hints,
    /// Its place in [`Names::tokens`]. Equal names have the same place.
    pub tokens: Range<usize>,
}

/// The names met so far, by their hash: a page uses the same few again and again.
pub(super) struct Names {
    known: HashMap<u64, Named>,
    pub tokens: Vec<u32>,
}

impl Names {
    /// With room for a page of so many nodes.
    pub fn for_nodes(nodes: usize) -> Self {
        let known = HashMap::with_capacity_and_hasher(nodes / 8, Default::default());
        Self { known, tokens: Vec::with_capacity(nodes / 2) }
    }

    #[inline]
    pub fn read(&mut self, names: [&str; 3]) -> Named {
        match names {
            ["", "", ""] => Named::default(),
            [class, "", ""] => self.look_up(FixedState::default().hash_one(class), names),
            _ => self.look_up(FixedState::default().hash_one(names), names),
        }
    }

    fn look_up(&mut self, hash: u64, names: [&str; 3]) -> Named {
        let read = || {
            let (start, mut hints) = (self.tokens.len(), Hints::empty());
            for names in names {
                name_tokens(names, |token| {
                    self.tokens.push(token);
                    hints |= Hints::of_name(token);
                });
            }
            Named { hints, tokens: start..self.tokens.len() }
        };
        self.known.entry(hash).or_insert_with(read).clone()
    }
}
