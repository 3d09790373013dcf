//! Grave facts in Chinese and English news: what happened, to how many, by whom and where.
//!
//! [`find`] reads them from an article. [`Known`] holds those of an event so far, and says which of another
//! article's are news, however it words them.
//!
//! ```
//! use webmine_opinion::facts::{Known, find};
//!
//! let segmenter = webmine_text::Segmenter::new();
//! let facts = |title| find(&segmenter.segment(title, ""), None);
//! let mut known = Known::new();
//! known.learn(&facts("渡轮沉没 14人遇难"), None, None);
//! assert!(known.news(&facts("Fourteen dead as ferry sinks"), None).is_empty());
//! assert_eq!(known.news(&facts("Ferry death toll rises to 20"), None)[0].describe(false), "20 dead");
//! ```

mod amount;
mod fact;
mod hits;
mod known;
mod lexicon;
mod number;
mod sentence;

use webmine_core::Time;
use webmine_names::{Gazetteer, Place};
use webmine_text::{Segmented, sentences};

pub use self::fact::{Authority, Fact, FactKind, Prominence};
pub use self::known::Known;
use self::sentence::Sentence;
use crate::scene;

/// Sentences that begin within this many bytes of a body are read: news says what happened first.
const READ_BYTES: usize = 1500;
/// The lead is the sentences that begin within this many.
const LEAD_BYTES: usize = 360;
/// A sentence is read, and quoted, up to this many bytes.
const SENTENCE_BYTES: usize = 900;
/// How many facts a description names.
const DESCRIBED: usize = 3;

/// The grave facts that an article states, gravest first: one for each kind and authority.
///
/// What it denies, demands, fears or recalls from an earlier year is no fact. `published` tells which years
/// are earlier.
pub fn find(text: &Segmented, published: Option<Time>) -> Vec<Fact> {
    let mut facts = read(text, published.map(|time| time.date().year()), READ_BYTES);
    if !facts.is_empty() {
        let places = Gazetteer::builtin().find_in(text, 0..text.title_tokens().len());
        // "广东支援西昌" does not say where the fire is.
        let scene =
            scene::narrowest(&places).filter(|&scene| places.iter().all(|named| named.place.contains(scene)));
        let place = scene.map(Place::chinese);
        for fact in &mut facts {
            fact.place = place.map(str::to_owned);
        }
    }
    facts
}

/// The first few facts in Chinese or English words: `19人死亡、火灾`, `19 dead, fire`. With none it is plain bad news.
pub fn describe(facts: &[&Fact], chinese: bool) -> String {
    let mut words: Vec<_> = facts.iter().map(|fact| fact.describe(chinese)).collect();
    words.dedup();
    words.truncate(DESCRIBED);
    match (words.is_empty(), chinese) {
        (true, true) => "负面消息".to_owned(),
        (true, false) => "bad news".to_owned(),
        (false, _) => words.join(if chinese { "、" } else { ", " }),
    }
}

/// The facts of the title and the lead, without their places.
pub(crate) fn leading(text: &Segmented) -> Vec<Fact> {
    read(text, None, LEAD_BYTES)
}

/// The facts of the title, and of the sentences that begin within so many bytes of the body.
fn read(text: &Segmented, year: Option<i16>, bytes: usize) -> Vec<Fact> {
    let title = Sentence::new(clip(text.title()), year);
    if title.is_unreal() {
        return Vec::new();
    }
    let mut facts = Vec::new();
    for fact in title.facts(Prominence::Title) {
        add(&mut facts, fact, text.title());
    }
    let mut bytes_read = 0;
    for sentence in sentences(&text.body()[..text.body().floor_char_boundary(bytes + SENTENCE_BYTES)]) {
        if bytes_read >= bytes {
            break;
        }
        let prominence = if bytes_read < LEAD_BYTES { Prominence::Lead } else { Prominence::Body };
        for fact in Sentence::new(clip(sentence), year).facts(prominence) {
            add(&mut facts, fact, text.title());
        }
        bytes_read += sentence.len();
    }
    facts.sort_by_key(|fact| fact.kind);
    facts
}

fn clip(sentence: &str) -> &str {
    &sentence[..sentence.floor_char_boundary(SENTENCE_BYTES)]
}

/// Adds a statement to the article's facts, or joins it with an earlier statement of the same fact.
fn add(facts: &mut Vec<Fact>, later: Fact, title: &str) {
    let is_same = |fact: &&mut Fact| fact.kind == later.kind && fact.shares_authority_with(&later);
    let Some(fact) = facts.iter_mut().find(is_same) else { return facts.push(later) };
    // Further down, a higher figure is mostly that of another happening.
    let corrects = later.exceeds(fact) && later.prominence != Prominence::Body;
    let adds_amount = fact.amount.is_none() && later.amount.is_some();
    if corrects || adds_amount {
        *fact = Fact { prominence: fact.prominence, by: fact.authority_with(&later), ..later };
        return;
    }
    fact.by = fact.authority_with(&later);
    // A whole sentence says more than the headline, which an alert shows anyway.
    if fact.sentence == title && later.amount == fact.amount {
        fact.sentence = later.sentence;
    }
}
