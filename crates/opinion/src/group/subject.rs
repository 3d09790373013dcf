//! Tells reports of different places or named things apart, however alike their other words are.

use webmine_learn::sparse::SparseVector;

use crate::Profile;
use crate::profile::{ROLE_BITS, Role};

const KEPT_MARKS: usize = 128;
/// A cluster is about the names whose count is this share of the highest of their role, however many of its
/// articles name nothing.
const USUAL: f32 = 0.5;
/// It lacks a word that no more than this share have, so one round-up does not bridge two large events.
const KNOWN: f32 = 0.2;
/// In heads of one form, a name that differs outweighs this many shared ones, such as a league's.
const SHARED_PER_OWN: f32 = 3.0;
/// Heads have the same form when they share this much of their ordinary words.
const SAME_FORM: f32 = 0.65;

/// What some articles are about: how many of them bear each mark.
#[derive(Debug, Clone, Default)]
pub(super) struct Subject {
    counts: SparseVector,
    /// Those that have marks.
    articles: f32,
}

/// How the usual marks of one subject fare in another.
#[derive(Default)]
struct Contrast {
    /// Names and regions that the other lacks.
    own_names: f32,
    own_guesses: f32,
    shared_names: f32,
    /// It has a name or region that the other lacks even as an aside.
    is_foreign: bool,
}

impl Subject {
    pub fn new(profile: &Profile) -> Self {
        let counts: SparseVector = profile.marks().iter().map(|&mark| (mark, 1.0)).collect();
        Self { articles: f32::from(!counts.is_empty()), counts }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.articles += other.articles;
        self.counts.add_scaled(&other.counts, 1.0);
        if self.counts.len() > KEPT_MARKS * 3 / 2 {
            self.counts.keep_largest(KEPT_MARKS);
        }
    }

    /// Whether each side is about something that the other does not mention, and they share no name, differ in
    /// little else, or are set in different places. A wider or narrower place name adds to one side only, so it is no conflict.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        if self.is_set_outside(other) && other.is_set_outside(self) {
            return true;
        }
        let (ours, theirs) = (self.beside(other), other.beside(self));
        let shared = ours.shared_names.max(theirs.shared_names);
        let own = (ours.own_names + ours.own_guesses).min(theirs.own_names + theirs.own_guesses);
        if own == 0.0 || own * SHARED_PER_OWN < shared {
            return false;
        }
        let strangers = shared == 0.0 && ours.is_foreign && theirs.is_foreign;
        strangers || self.form_overlap(other) >= SAME_FORM
    }

    /// Whether the place that most titles open with is one that the other side lacks.
    fn is_set_outside(&self, other: &Self) -> bool {
        let scenes = || self.counts.iter().filter(|entry| Role::Scene.is_of(entry.0));
        let most = scenes().fold(0.0, |most, entry| entry.1.max(most));
        most > 0.0 && scenes().all(|(mark, count)| count < most || other.share(mark, Role::Mention) <= KNOWN)
    }

    fn beside(&self, other: &Self) -> Contrast {
        let mut contrast = Contrast::default();
        let names = || self.counts.iter().filter(|entry| entry.0 & ROLE_BITS <= Role::Guess as u32);
        let role = |mark: u32| (mark & ROLE_BITS) as usize;
        let mut most = [0.0; Role::Guess as usize + 1];
        names().for_each(|(mark, count)| most[role(mark)] = count.max(most[role(mark)]));
        for (mark, _) in names().filter(|&(mark, count)| count >= USUAL * most[role(mark)]) {
            let known = |last: Role| other.share(mark, last) > KNOWN;
            if Role::Name.is_of(mark) || Role::Region.is_of(mark) {
                contrast.own_names += f32::from(!known(Role::Mention));
                contrast.is_foreign |= !known(Role::Aside);
                contrast.shared_names += f32::from(Role::Name.is_of(mark) && known(Role::Aside));
            } else {
                contrast.own_guesses += f32::from(!known(Role::Mention));
            }
        }
        contrast
    }

    /// The share of the heads' ordinary words that the other side has too, over all pairs of articles.
    fn form_overlap(&self, other: &Self) -> f32 {
        let (mut shared, mut all) = (0.0, 0.0);
        for (one, two) in [(self, other), (other, self)] {
            for (mark, count) in one.counts.iter() {
                let theirs = two.share(mark, Role::Mention);
                if Role::Form.is_of(mark) || Role::Guess.is_of(mark) && theirs > 0.0 {
                    all += count / one.articles;
                    shared += count / one.articles * theirs;
                }
            }
        }
        shared / f32::max(all, 1.0)
    }

    /// The share of the articles that have a mark's word, in any role up to `last`.
    fn share(&self, mark: u32, last: Role) -> f32 {
        let entries = self.counts.entries();
        let from = entries.partition_point(|entry| entry.0 < mark & !ROLE_BITS);
        let holders: f32 = entries[from..]
            .iter()
            .take_while(|entry| entry.0 <= mark & !ROLE_BITS | last as u32)
            .map(|entry| entry.1)
            .sum();
        holders / self.articles.max(1.0)
    }
}
