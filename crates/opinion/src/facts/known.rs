//! What an event is known to involve, and what would be news beside that.

use serde::{Deserialize, Serialize};
use webmine_core::Time;
use webmine_names::{Gazetteer, Level, Place};
use webmine_text::Polarity;

use super::fact::{Fact, FactKind, Prominence};

/// A hazard warning or a tremor is a matter of hours: told this many seconds later, it is another.
const LAPSE_SECONDS: i64 = 36 * 3600;
/// No more facts are kept, which bounds the cost of an event of any size.
const MAX_FACTS: usize = 128;
/// Where people have died, the injured or missing must be this many times as many to be news outside a title.
const STEEP_RISE: f64 = 2.0;

/// The grave facts of an event so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    facts: Vec<Dated>,
    /// Whether an article was negative in tone.
    negative: bool,
}

/// A fact without its sentence, and when it was first told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Dated {
    fact: Fact,
    since: Option<i64>,
}

impl Known {
    /// Knows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in an article's facts and tone.
    pub fn learn(&mut self, facts: &[Fact], tone: Option<Polarity>, published: Option<Time>) {
        self.negative |= tone == Some(Polarity::Negative);
        for fact in facts {
            let fact = Fact { sentence: String::new(), ..fact.clone() };
            self.add(Dated { fact, since: published.map(Time::timestamp) });
        }
    }

    /// Whether these facts give a death toll that is known, for the same place.
    pub fn has_toll_of(&self, facts: &[Fact]) -> bool {
        let is_toll =
            |fact: &&Fact| fact.kind == FactKind::Deaths && fact.amount > Some(1.0) && fact.place.is_some();
        let key = |fact: &'_ Fact| (fact.kind, fact.amount, fact.place.clone());
        facts.iter().filter(is_toll).any(|fact| self.facts.iter().any(|known| key(&known.fact) == key(fact)))
    }

    /// Takes in all that is known of another event, which has turned out to be the same.
    pub fn absorb(&mut self, other: &Self) {
        self.negative |= other.negative;
        for dated in &other.facts {
            self.add(dated.clone());
        }
    }

    fn add(&mut self, new: Dated) {
        let is_same = |known: &Dated| {
            let (known, new) = (&known.fact, &new.fact);
            let is_placed_alike = known.place == new.place || (new.place.is_none() && !new.exceeds(known));
            known.kind == new.kind && known.shares_authority_with(new) && is_placed_alike
        };
        match self.facts.iter().position(is_same) {
            Some(at) => {
                let known = &mut self.facts[at];
                if new.fact.exceeds(&known.fact) || known.has_lapsed_by(&new.fact, new.since) {
                    *known = new;
                } else {
                    known.fact.prominence = known.fact.prominence.min(new.fact.prominence);
                    known.fact.by = known.fact.authority_with(&new.fact);
                    known.fact.amount = known.fact.amount.or(new.fact.amount);
                }
            }
            None if self.facts.len() < MAX_FACTS => self.facts.push(new),
            None => {}
        }
    }

    /// Whether the event has had bad news: a negative article, or a grave fact in a title or a lead.
    pub fn has_bad_news(&self) -> bool {
        self.negative || self.facts.iter().any(|known| known.fact.prominence != Prominence::Body)
    }

    /// Those of an article's facts that the event lacked, in their order.
    pub fn news<'a>(&self, facts: &'a [Fact], published: Option<Time>) -> Vec<&'a Fact> {
        facts.iter().filter(|fact| self.is_news(fact, published.map(Time::timestamp))).collect()
    }

    /// How an article turns the event: by its [`news`](Self::news) or, with no such fact, as its first bad news by tone.
    /// `None` if it does not.
    pub fn turn<'a>(
        &self,
        facts: &'a [Fact],
        tone: Option<Polarity>,
        published: Option<Time>,
    ) -> Option<Vec<&'a Fact>> {
        let news = self.news(facts, published);
        let is_first_bad_news = tone == Some(Polarity::Negative) && !self.has_bad_news();
        (!news.is_empty() || is_first_bad_news).then_some(news)
    }

    /// Whether an article refers back to the event's trouble: it restates a known fact in its title or lead.
    pub fn is_restated_by(&self, facts: &[Fact]) -> bool {
        let restates = |fact: &Fact, known: &Fact| {
            known.kind == fact.kind
                && known.prominence != Prominence::Body
                && (known.amount == fact.amount || fact.amount.is_none())
                && is_same_matter(known, fact)
        };
        let mut prominent = facts.iter().filter(|fact| fact.prominence != Prominence::Body);
        prominent.any(|fact| self.facts.iter().any(|known| restates(fact, &known.fact)))
    }

    fn is_news(&self, fact: &Fact, time: Option<i64>) -> bool {
        // Far down in an article, only a death toll is news.
        let is_death_toll = fact.kind == FactKind::Deaths && fact.amount.is_some();
        if fact.prominence == Prominence::Body && !is_death_toll {
            return false;
        }
        let related = self.related_to(fact, time);
        let same_kind: Vec<_> = related.iter().filter(|known| known.kind == fact.kind).collect();
        let in_title = fact.prominence == Prominence::Title;
        let is_implied = !in_title && related.iter().any(|known| implies(known.kind, fact.kind));
        if is_implied || !same_kind.iter().all(|known| fact.exceeds(known)) {
            return false;
        }
        let has = |test: fn(FactKind) -> bool| related.iter().any(|known| test(known.kind));
        match fact.kind {
            FactKind::Injured | FactKind::Missing if has(|kind| kind == FactKind::Deaths) => {
                if same_kind.is_empty() {
                    return in_title && fact.amount.is_some();
                }
                in_title
                    || same_kind
                        .iter()
                        .all(|known| fact.amount >= known.amount.map(|amount| STEEP_RISE * amount))
            }
            // Tolls, hazards, official steps and insolvency.
            kind if kind <= FactKind::Insolvency => true,
            _ if !self.has_bad_news() => true,
            // Reports name one accident in many ways, so another name is no news.
            FactKind::Fire | FactKind::Accident => in_title && !has(FactKind::is_physical),
            FactKind::Accusation => in_title && !has(FactKind::is_official) && !self.negative,
            _ => in_title,
        }
    }

    /// The known facts that may be of the same matter and occasion as one that is told at `time`.
    fn related_to(&self, fact: &Fact, time: Option<i64>) -> Vec<&Fact> {
        let is_related =
            |known: &&Dated| is_same_matter(&known.fact, fact) && !known.has_lapsed_by(fact, time);
        self.facts.iter().filter(is_related).map(|known| &known.fact).collect()
    }
}

impl Dated {
    /// Whether a fact that is told at `time` must be of another occasion than this one.
    fn has_lapsed_by(&self, fact: &Fact, time: Option<i64>) -> bool {
        let is_late = self.since.zip(time).is_some_and(|(since, time)| time - since > LAPSE_SECONDS);
        let is_occasion = match fact.kind {
            FactKind::HazardWarning => true,
            FactKind::Magnitude => fact.amount != self.fact.amount,
            _ => false,
        };
        is_late && is_occasion && fact.kind == self.fact.kind && fact.prominence == Prominence::Title
    }
}

/// Whether a later step takes an earlier one for granted.
fn implies(known: FactKind, fact: FactKind) -> bool {
    use FactKind::*;
    matches!(
        (known, fact),
        (Verdict, Charge | Arrest | Probe | Lawsuit)
            | (Charge, Arrest | Probe)
            | (Arrest, Probe)
            | (Penalty | Ban, Censure)
    )
}

/// Whether two facts may be of one matter: no different authority acts, and no harm is headlined in another city.
fn is_same_matter(known: &Fact, fact: &Fact) -> bool {
    let is_located =
        fact.prominence == Prominence::Title && (fact.kind.is_physical() || fact.kind == FactKind::Ban);
    let elsewhere =
        is_located && city(known).zip(city(fact)).is_some_and(|(one, other)| !one.is_related(other));
    known.shares_authority_with(fact) && !elsewhere
}

/// A fact's place, widened to its city: reports of one fire name several counties.
fn city(fact: &Fact) -> Option<Place> {
    let place = Gazetteer::builtin().get(fact.place.as_deref()?)?;
    place.ancestors().find(|place| place.level() <= Level::City && place.level() > Level::Continent)
}
