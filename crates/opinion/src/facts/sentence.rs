//! What one sentence asserts.

use std::ops::Range;

use webmine_text::{fold_str, is_han};

use super::amount::Statement;
use super::fact::{Authority, Fact, FactKind, Prominence};
use super::hits::{Hit, hits};
use super::lexicon::Cue;
use super::number::{Number, numbers};

/// A denial reaches this many bytes ahead, and never past its clause.
const DENIAL_BYTES: usize = 60;
/// Words that start a new clause without a comma.
const CONJUNCTIONS: [&str; 6] = [" but ", " after ", " as ", " when ", " while ", "但"];
/// Looking into the cause of an accident is routine, and no probe.
const CAUSES: [&str; 3] = ["原因", "cause", "circumstances"];
/// What takes a word back by following it.
const AFTERTHOUGHTS: [&str; 10] =
    ["风险", "危险", "隐患", "标准", "的可能", " risk", " has not ", " was not ", " is not ", " is unlikely"];
/// What shows that a sanction was imposed, in a sentence that also quotes the law.
const IMPOSED: [&str; 9] = ["被", "遭", "已", "决定", "作出", "was ", "were ", "has ", "have "];
const OLDEST_YEAR: f64 = 1900.0;

/// A sentence, with the words of the lexicon that are in it.
pub(super) struct Sentence<'a> {
    written: &'a str,
    folded: String,
    hits: Vec<Hit>,
    /// The year of publication.
    year: Option<i16>,
}

impl<'a> Sentence<'a> {
    pub fn new(written: &'a str, year: Option<i16>) -> Self {
        let folded = fold_str(written);
        Self { written, hits: hits(&folded), folded, year }
    }

    /// Whether it is about a rehearsal, a rumour or a commemoration.
    pub fn is_unreal(&self) -> bool {
        self.hits.iter().any(|hit| hit.cue == Cue::Unreal)
    }

    /// The facts that it states.
    pub fn facts(&self, prominence: Prominence) -> impl Iterator<Item = Fact> {
        let hits = if self.is_unreal() { &[] } else { &self.hits[..] };
        hits.iter().filter_map(move |hit| self.fact(hit, prominence))
    }

    fn fact(&self, hit: &Hit, prominence: Prominence) -> Option<Fact> {
        let kind = kind_of(hit)?;
        let clause = self.clause(hit);
        let amount = self.statement(hit, &clause).amount(kind);
        let is_nil = amount.is_some_and(|amount| amount.value == 0.0);
        if is_nil || !self.is_stated(hit, kind, amount.is_some(), prominence) {
            return None;
        }
        let is_sanction =
            matches!(kind, FactKind::Penalty | FactKind::Ban | FactKind::Censure | FactKind::Verdict);
        if is_sanction && self.is_provision(&clause) {
            return None;
        }
        if self.is_denied(hit, &clause, kind.is_toll() && amount.is_some()) {
            return None;
        }
        // A headline tells of today's step, and dates only the offence.
        let is_headline_step =
            kind.is_official() && prominence == Prominence::Title && !self.folded.contains('曾');
        if !is_headline_step && self.is_past(hit, kind, &clause) {
            return None;
        }
        Some(Fact {
            kind,
            amount: amount.map(|amount| amount.value),
            approximate: amount.is_some_and(|amount| amount.approximate),
            by: if kind.is_official() { self.authority(hit) } else { None },
            place: None,
            prominence,
            sentence: self.written.to_owned(),
        })
    }

    /// Whether a clause only says what a law provides for.
    fn is_provision(&self, clause: &Range<usize>) -> bool {
        self.hits.iter().any(|hit| hit.cue == Cue::Provision)
            && !IMPOSED.iter().any(|word| self.folded[clause.clone()].contains(word))
    }

    /// Whether the sentence has what else the word's cue needs.
    fn is_stated(&self, hit: &Hit, kind: FactKind, has_amount: bool, prominence: Prominence) -> bool {
        let in_title = prominence == Prominence::Title;
        match hit.cue {
            Cue::StatesWith(_, company) => {
                has_amount || company.split('|').any(|word| self.folded.contains(word))
            }
            Cue::Counts(_) => has_amount,
            Cue::Orders(_) => {
                let is_routine = kind == FactKind::Probe
                    && !in_title
                    && CAUSES.iter().any(|word| self.folded.contains(word));
                let is_official =
                    self.names_authority(0..self.folded.len()) || (in_title && kind != FactKind::Censure);
                is_official && !is_routine
            }
            _ => true,
        }
    }

    /// The clause that a word stands in. In a Chinese headline a space parts clauses too.
    fn clause(&self, hit: &Hit) -> Range<usize> {
        let text = self.folded.as_str();
        let ends_clause = |&(at, c): &(usize, char)| {
            let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
            let is_digit = |c: char| c.is_ascii_digit();
            match c {
                ',' => !(before.ends_with(is_digit) && after.starts_with(is_digit)),
                ' ' => before.ends_with(is_han) && (after.starts_with(is_han) || !text.contains('。')),
                _ => matches!(c, ';' | ':' | '。' | '!' | '?' | '|' | '—'),
            }
        };
        let start =
            text[..hit.range.start].char_indices().rfind(ends_clause).map_or(0, |(at, c)| at + c.len_utf8());
        let mut later = text[hit.range.end..].char_indices().map(|(at, c)| (hit.range.end + at, c));
        start..later.find(ends_clause).map_or(text.len(), |(at, _)| at)
    }

    fn within(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| range.start <= hit.range.start && hit.range.end <= range.end)
    }

    fn statement(&self, hit: &Hit, clause: &Range<usize>) -> Statement<'_> {
        let previous_toll = self.within(clause.start..hit.range.start).rfind(|other| {
            // "确认死亡" after "抢救无效" is the same toll again, and shares its count.
            kind_of(other).is_some_and(|kind| kind.is_toll() && Some(kind) != kind_of(hit))
        });
        // "The toll from the fire in Leeds, Yorkshire, has risen to 17."
        let end =
            if self.folded[hit.range.clone()].ends_with("toll") { self.folded.len() } else { clause.end };
        Statement {
            before: &self.folded
                [previous_toll.map_or(clause.start, |other| other.range.end)..hit.range.start],
            word: &self.folded[hit.range.clone()],
            after: &self.folded[hit.range.end..end],
        }
    }

    /// Whether the word is negated, supposed, asked or taken back. `is_counted` says that it is a toll with a figure.
    fn is_denied(&self, hit: &Hit, clause: &Range<usize>, is_counted: bool) -> bool {
        let reaches = |other: &Hit| {
            let between = &self.folded[other.range.end..hit.range.start];
            between.len() <= DENIAL_BYTES && !CONJUNCTIONS.iter().any(|word| between.contains(word))
        };
        let is_official =
            kind_of(hit).is_some_and(|kind| kind.is_official() || kind == FactKind::HazardWarning);
        let denies = |other: &Hit| match other.cue {
            // "无牌货车侧翻致3死" and "因未披露被罚" say why it happened.
            Cue::Negates => {
                let passive = self.folded[other.range.end..hit.range.end].find(['被', '遭']);
                reaches(other) && !is_counted && passive.is_none_or(|at| at <= '有'.len_utf8())
            }
            Cue::Denies => reaches(other),
            Cue::Demands => reaches(other) && !self.names_authority(clause.start..other.range.start),
            _ => false,
        };
        let is_question = self.folded[clause.end..].starts_with('?');
        is_question
            || AFTERTHOUGHTS.iter().any(|word| self.folded[hit.range.end..].starts_with(word))
            || self.within(clause.start..hit.range.start).any(denies)
            || (is_official && self.within(clause.clone()).any(|other| other.cue == Cue::Lifts))
    }

    /// Whether it happened in an earlier year. A time that opens a sentence holds for a disaster anywhere in it;
    /// an official step is often today's answer to something old, so only its own clause counts.
    fn is_past(&self, hit: &Hit, kind: FactKind, clause: &Range<usize>) -> bool {
        let mut scope = if kind.is_physical() { 0..clause.end } else { clause.clone() };
        // "去年上市的新车昨夜自燃".
        if let Some(recent) =
            self.within(scope.start..hit.range.start).rfind(|other| other.cue == Cue::Recent)
        {
            scope.start = recent.range.end;
        }
        let text = &self.folded[scope.clone()];
        let is_earlier_year = |number: &Number| {
            let (before, after) = (&text[..number.range.start], &text[number.range.end..]);
            let is_chinese_year = after.starts_with('年') && !after.starts_with("年款");
            let is_english_year = before.ends_with("in ") || before.ends_with("a ");
            let is_year = number.has_four_digits()
                && number.value >= OLDEST_YEAR
                && (is_chinese_year || is_english_year);
            let is_earlier = match self.year {
                Some(year) => number.value < f64::from(year),
                // An undated article that gives a whole date mostly gives its own.
                None => !after.contains('日'),
            };
            is_year && is_earlier
        };
        let is_dated = || {
            self.within(scope.clone()).any(|hit| hit.cue == Cue::Past)
                || numbers(text).iter().any(is_earlier_year)
        };
        // "召回2019年生产的汽车" dates the goods.
        kind != FactKind::Recall && is_dated()
    }

    fn names_authority(&self, range: Range<usize>) -> bool {
        self.within(range).any(|hit| matches!(hit.cue, Cue::Official(_)))
    }

    /// The authority of a known kind that stands nearest to a word.
    fn authority(&self, hit: &Hit) -> Option<Authority> {
        let named = self.hits.iter().filter_map(|other| match other.cue {
            Cue::Official(authority) => Some((other.range.start.abs_diff(hit.range.start), authority?)),
            _ => None,
        });
        named
            .min_by_key(|&(distance, authority)| (authority == Authority::Regulator, distance))
            .map(|(_, authority)| authority)
    }
}

fn kind_of(hit: &Hit) -> Option<FactKind> {
    match hit.cue {
        Cue::States(kind) | Cue::Counts(kind) | Cue::StatesWith(kind, _) | Cue::Orders(kind) => Some(kind),
        _ => None,
    }
}
