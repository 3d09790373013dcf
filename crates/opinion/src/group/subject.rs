//! Tells reports of different places or named things apart, however alike their other words are.

use webmine_learn::sparse::SparseVector;

use crate::Profile;
use crate::profile::{ROLE_BITS, Role, Trait, traits};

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
/// How much likeness counts between reports that lead with different names or places,
const OTHER_NAMES: f32 = 0.9;
/// of which only one tells of an accident or an official step, which is a turn in the story,
const TURN: f32 = 0.85;
/// and whose titles share no ordinary word. That rises to 1 as they come to share `LIKE_WORDS` of them.
const OTHER_WORDS: f32 = 0.85;
const LIKE_WORDS: f32 = 0.3;
/// Magnitudes this many tenths apart are of two earthquakes. Agencies differ, and revise, by less.
const MAGNITUDE_TENTHS: u32 = 5;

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
        Self { articles: f32::from(profile.marks().iter().any(|&mark| !traits::is_trait(mark))), counts }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.articles += other.articles;
        self.counts.add_scaled(&other.counts, 1.0);
        if self.counts.len() > KEPT_MARKS * 3 / 2 {
            self.counts.keep_largest(KEPT_MARKS);
        }
    }

    /// How much of two clusters' likeness counts, from 0 to 1, given whom, where and what they are about.
    pub fn agreement(&self, other: &Self) -> f32 {
        if self.articles.min(other.articles) == 0.0 {
            return 1.0;
        }
        let opens_elsewhere = self.are_set_apart(other, Role::Scene);
        let is_elsewhere = self.are_set_apart(other, Role::Setting);
        if self.differs_in_magnitude(other) || opens_elsewhere && is_elsewhere {
            return 0.0;
        }
        let form = self.form_overlap(other);
        let both_tell_of_harm = self.has(Trait::HarmInLead).min(other.has(Trait::HarmInLead)) > USUAL;
        let mut agreement = 1.0;
        if opens_elsewhere || is_elsewhere || self.names_others(other, form) {
            // Bulletins and accident reports are alike whatever they are about. Other reports of one happening vary in
            // whom they lead with.
            if form >= SAME_FORM || both_tell_of_harm {
                return 0.0;
            }
            agreement *= OTHER_NAMES;
        }
        if self.turns_from(other) || other.turns_from(self) {
            agreement *= TURN;
        }
        if !both_tell_of_harm && self.has(Trait::Untitled).max(other.has(Trait::Untitled)) < USUAL {
            agreement *= OTHER_WORDS + (1.0 - OTHER_WORDS) * (form / LIKE_WORDS).min(1.0);
        }
        agreement
    }

    /// Whether each side is about something that the other does not mention, and they share no name or differ in little
    /// else. A wider or narrower place name adds to one side only, so it does not count.
    fn names_others(&self, other: &Self, form: f32) -> bool {
        let (ours, theirs) = (self.beside(other), other.beside(self));
        let shared = ours.shared_names.max(theirs.shared_names);
        let own = (ours.own_names + ours.own_guesses).min(theirs.own_names + theirs.own_guesses);
        if own == 0.0 || own * SHARED_PER_OWN < shared {
            return false;
        }
        let strangers = shared == 0.0 && ours.is_foreign && theirs.is_foreign;
        strangers || form >= SAME_FORM
    }

    /// Whether they are set in different places of the gazetteer, or tell of different earthquakes. This holds in any two
    /// languages.
    pub fn differs_in_facts(&self, other: &Self) -> bool {
        self.differs_in_magnitude(other) || self.are_set_apart(other, Role::Setting)
    }

    /// The share of the articles that have a trait.
    pub fn has(&self, noted: Trait) -> f32 {
        self.counts.get(noted.mark()) / self.articles.max(1.0)
    }

    fn differs_in_magnitude(&self, other: &Self) -> bool {
        self.magnitude()
            .zip(other.magnitude())
            .is_some_and(|(ours, theirs)| ours.abs_diff(theirs) >= MAGNITUDE_TENTHS)
    }

    /// Whether most titles here tell of an accident, or of an official step, and the other side hardly mentions one.
    fn turns_from(&self, other: &Self) -> bool {
        let turns = |in_title, in_lead| self.has(in_title) > USUAL && other.has(in_lead) <= KNOWN;
        turns(Trait::StepInTitle, Trait::StepInLead) || turns(Trait::HarmInTitle, Trait::HarmInLead)
    }

    /// The magnitude that is given most often, in tenths.
    fn magnitude(&self) -> Option<u32> {
        let noted = self.counts.iter().take_while(|&(mark, _)| traits::is_trait(mark));
        let magnitudes = noted.filter_map(|(mark, count)| Some((traits::magnitude(mark)?, count)));
        magnitudes.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(magnitude, _)| magnitude)
    }

    fn are_set_apart(&self, other: &Self, role: Role) -> bool {
        self.is_set_outside(other, role) && other.is_set_outside(self, role)
    }

    /// Whether the place that most articles have in this role is one that the other side lacks.
    fn is_set_outside(&self, other: &Self, role: Role) -> bool {
        let scenes = || self.counts.iter().filter(|&(mark, _)| role.is_of(mark));
        let most = scenes().fold(0.0, |most, (_, count)| count.max(most));
        most > 0.0 && scenes().all(|(mark, count)| count < most || other.share(mark, Role::Mention) <= KNOWN)
    }

    fn beside(&self, other: &Self) -> Contrast {
        let mut contrast = Contrast::default();
        let names = || self.counts.iter().filter(|&(mark, _)| mark & ROLE_BITS <= Role::Guess as u32);
        let role = |mark: u32| (mark & ROLE_BITS) as usize;
        let mut most = [0.0; Role::Guess as usize + 1];
        for (mark, count) in names() {
            most[role(mark)] = count.max(most[role(mark)]);
        }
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
        let (entries, word) = (self.counts.entries(), mark & !ROLE_BITS);
        let from = entries.partition_point(|&(other, _)| other < word);
        let articles: f32 = entries[from..]
            .iter()
            .take_while(|&&(other, _)| other <= word | last as u32)
            .map(|&(_, count)| count)
            .sum();
        articles / self.articles.max(1.0)
    }
}
