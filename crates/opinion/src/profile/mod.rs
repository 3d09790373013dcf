//! What grouping needs to remember of an article.

mod embedding;
mod marks;
mod region;
mod term;
pub(crate) mod traits;

use serde::{Deserialize, Serialize};
use webmine_learn::sparse::SparseVector;
use webmine_names::{Gazetteer, Level, PlaceMention};
use webmine_text::{MAX_IDF, Numbering, Pos, Segmented, Token, idf};

pub(crate) use self::marks::{ROLE_BITS, Role};
use self::term::{bare, hash, short_name};
pub(crate) use self::traits::Trait;
use crate::bilingual::best_translation;
use crate::facts::{self, Fact, FactKind};

/// More terms than this add time but, on long stories, no accuracy.
const TERMS: usize = 64;
/// Only this many bytes of a body are read: news says what happened first.
const LEAD_BYTES: usize = 1500;
/// A word counts 1 at the start of the body, and a half this many bytes in.
const FADE_BYTES: f32 = 600.0;
const TITLE_COUNT: f32 = 4.0;
/// An English name weighs this much more than another word as rare. A Chinese one is rare enough as it is.
const CAPITALISED: f32 = 1.5;
/// A country or a province has many stories at a time.
const REGION: f32 = 0.9;
/// The lowest bit of a weight says whether the term is a name, in a profile that notes its language.
const NAME_BIT: u8 = 1;
/// Names hold a story together where common nouns only make a theme, but they do not tell its events apart. So only
/// topics weigh them up, and regions down.
const TOPIC_NAME: f32 = 2.0;
const TOPIC_REGION: f32 = 0.5;
const NUMERAL: f32 = 0.7;
/// A death toll is a term if it is at least this high: lower ones coincide.
const TELLING_TOLL: f64 = 3.0;

/// The script of an article.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Chinese,
    Latin,
}

/// An article's most telling terms and the names it is about, hashed: under a kilobyte, whatever its length.
///
/// It depends on no other article, so it can be made on any thread or machine, stored, and used after the
/// text is gone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(u32, u8)>", into = "Vec<(u32, u8)>")]
pub struct Profile {
    /// By ascending hash; no weight is 0.
    terms: Box<[(u32, u8)]>,
    /// Ascending. They are serialised after the terms, with weight 0.
    marks: Box<[u32]>,
}

/// One occurrence of a term.
struct Occurrence {
    hash: u32,
    /// How prominent this place in the article is.
    count: f32,
    /// How much the word says wherever it stands.
    rarity: f32,
    /// Whether it is a name that holds a story together: any but a country's or a province's.
    is_name: bool,
}

impl Occurrence {
    fn count_at(token: &Token<'_>) -> f32 {
        if token.in_title() { TITLE_COUNT } else { 1.0 / (1.0 + token.start as f32 / FADE_BYTES) }
    }

    fn of_words<'a>(text: &'a Segmented, tokens: &'a [Token<'a>]) -> impl Iterator<Item = Self> {
        let telling = tokens.iter().filter(|token| token.is_word() & !token.stop & (token.info.chars > 1));
        telling.map(|token| {
            let rarity = match token.pos {
                Pos::Numeral => NUMERAL,
                Pos::Latin if text.surface(token).starts_with(char::is_uppercase) => {
                    CAPITALISED * rarity(token.idf())
                }
                _ => rarity(token.idf()),
            };
            Self {
                hash: term::of_token(token),
                count: Self::count_at(token),
                rarity,
                is_name: token.pos.is_name(),
            }
        })
    }

    /// A place goes by one term, in whichever language and form it is named.
    fn of_place(mention: &PlaceMention, first: &Token<'_>) -> Self {
        let name = bare(mention.place.chinese());
        let is_name = mention.place.level() > Level::Province;
        let breadth = if is_name { 1.0 } else { REGION };
        Self {
            hash: term::of_place(mention.place),
            count: Self::count_at(first),
            rarity: breadth * rarity(idf(name).min(idf(short_name(mention.place)))),
            is_name,
        }
    }

    /// So does a death toll, in digits or in words.
    fn of_toll(fact: &Fact) -> Option<Self> {
        let toll = fact.amount.filter(|&toll| fact.kind == FactKind::Deaths && toll >= TELLING_TOLL)?;
        Some(Self { hash: hash(format!("{toll} dead").as_bytes()), count: 1.0, rarity: 1.0, is_name: false })
    }
}

fn rarity(idf: f32) -> f32 {
    (idf / MAX_IDF).sqrt()
}

impl Profile {
    /// The profile of a title and a body.
    pub fn new(text: &Segmented) -> Self {
        let lead = Self::lead(text.body()).len();
        let count = text.tokens().take_while(|token| token.in_title() || token.start < lead).count();
        let tokens: Vec<_> = text.tokens_in(0..count).collect();
        let places = Gazetteer::builtin().find_in(text, 0..tokens.len());
        let facts = facts::leading(text);

        let mut occurrences = Vec::with_capacity(tokens.len());
        occurrences.extend(facts.iter().filter_map(Occurrence::of_toll));
        let (mut read, mut chinese_words, mut latin_words) = (0, 0, 0);
        for mention in &places {
            occurrences.extend(Occurrence::of_words(text, &tokens[read..mention.tokens.start]));
            occurrences.push(Occurrence::of_place(mention, &tokens[mention.tokens.start]));
            read = mention.tokens.end.min(tokens.len());
        }
        occurrences.extend(Occurrence::of_words(text, &tokens[read..]));
        for token in &tokens {
            chinese_words += usize::from(token.info.is_han);
            latin_words += usize::from(token.pos == Pos::Latin);
        }

        let mut marks = marks::marks(text, &tokens, &places);
        marks.extend(traits::of_facts(&facts));
        if chinese_words + latin_words > 0 {
            marks.push(if 2 * chinese_words >= latin_words { Trait::Chinese } else { Trait::Latin }.mark());
        }
        if text.title().is_empty() && !text.is_empty() {
            marks.push(Trait::Untitled.mark());
        }
        marks.sort_unstable();
        marks.dedup();
        Self { marks: marks.into(), ..Self::weigh(&occurrences) }
    }

    /// The part of a body that [`new`](Self::new) reads. If nothing else needs the words, segment only this.
    pub fn lead(body: &str) -> &str {
        let most = &body[..body.floor_char_boundary(LEAD_BYTES)];
        match most.rfind([' ', '\n', '。', '，']) {
            Some(end) if most.len() < body.len() && end > LEAD_BYTES / 2 => &most[..end],
            _ => most,
        }
    }

    /// A profile from words that you cut yourself. Equal strings are the same term; give no stop words.
    ///
    /// It knows no names, so look-alike reports of different places are told apart by their terms alone.
    pub fn from_terms<S: AsRef<str>>(terms: impl IntoIterator<Item = S>) -> Self {
        let occurrence = |term: S| Occurrence {
            hash: hash(term.as_ref().as_bytes()),
            count: 1.0,
            rarity: 1.0,
            is_name: false,
        };
        Self::weigh(&terms.into_iter().map(occurrence).collect::<Vec<_>>())
    }

    /// Whether the article has no term at all. It is then like no other.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub(crate) fn terms(&self) -> &[(u32, u8)] {
        &self.terms
    }

    /// Whether one is in Chinese and the other is not, so that only their [`Gist`](crate::Gist)s can be compared.
    pub fn is_foreign_to(&self, other: &Self) -> bool {
        self.language().zip(other.language()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// Whether its head names something that the head of an earlier article is about, other than a country or a province.
    pub fn shares_subject_with(&self, earlier: &Self) -> bool {
        let is_in_head = |word: u32| {
            self.marks.iter().any(|&mark| mark & !ROLE_BITS == word && mark & ROLE_BITS <= Role::Form as u32)
        };
        earlier
            .marks
            .iter()
            .any(|&mark| (Role::Name.is_of(mark) || Role::Guess.is_of(mark)) && is_in_head(mark & !ROLE_BITS))
    }

    /// The hashes of its `count` heaviest terms, to find related articles by in an index of your own. Each Chinese word
    /// is followed by its likeliest English translation, so articles in the two languages have some in common.
    pub fn search_terms(&self, count: usize) -> Vec<u32> {
        let mut terms = self.terms.to_vec();
        terms.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        terms
            .into_iter()
            .take(count)
            .flat_map(|(term, _)| std::iter::once(term).chain(best_translation(term)))
            .collect()
    }

    pub(crate) fn language(&self) -> Option<Language> {
        match self.marks.first() {
            Some(&mark) if mark == Trait::Chinese.mark() => Some(Language::Chinese),
            Some(&mark) if mark == Trait::Latin.mark() => Some(Language::Latin),
            _ => None,
        }
    }

    pub(crate) fn vector(&self) -> SparseVector {
        self.terms.iter().map(|&(term, weight)| (term, f32::from(weight))).collect()
    }

    /// The same as topics weigh it.
    pub(crate) fn topic_vector(&self) -> SparseVector {
        let notes_names = self.language().is_some();
        let factor = |term, weight| {
            if notes_names && region::is_region_term(term) {
                TOPIC_REGION
            } else if notes_names && weight & NAME_BIT != 0 {
                TOPIC_NAME
            } else {
                1.0
            }
        };
        self.terms.iter().map(|&(term, weight)| (term, f32::from(weight) * factor(term, weight))).collect()
    }

    pub(crate) fn marks(&self) -> &[u32] {
        &self.marks
    }

    fn weigh(occurrences: &[Occurrence]) -> Self {
        #[derive(Clone, Copy, Default)]
        struct Sum {
            occurrences: u32,
            count: f32,
            rarity: f32,
            /// As its first occurrence is.
            is_name: bool,
        }
        let mut numbers = Numbering::with_capacity(occurrences.len());
        let mut sums = vec![Sum::default(); occurrences.len()];
        for occurrence in occurrences {
            let sum = &mut sums[numbers.number(occurrence.hash.into())];
            sum.is_name |= (sum.occurrences == 0) & occurrence.is_name;
            sum.occurrences += 1;
            sum.count += occurrence.count;
            sum.rarity += occurrence.rarity;
        }
        let weigh = |(&hash, sum): (&u64, &Sum)| {
            (hash as u32, sum.count.ln_1p() * sum.rarity / sum.occurrences as f32)
        };
        let weights = numbers.keys().iter().zip(&sums).map(weigh).collect();
        let mut profile = Self::from_weights(&SparseVector::from_largest(weights, TERMS));
        for (term, weight) in &mut profile.terms {
            let is_name = numbers.get((*term).into()).is_some_and(|number| sums[number].is_name);
            *weight = (*weight).max(2) & !NAME_BIT | u8::from(is_name);
        }
        profile
    }

    fn from_weights(terms: &SparseVector) -> Self {
        let scale = 255.0 / terms.iter().fold(0.0, |most, term| term.1.max(most));
        let mut terms: Vec<_> =
            terms.iter().map(|(hash, weight)| (hash, (weight * scale).round() as u8)).collect();
        terms.retain(|term| term.1 > 0);
        Self { terms: terms.into(), marks: Box::default() }
    }
}

/// From `(term hash, weight)` pairs, which is also the serialised form. A pair of weight 0 is no term:
/// it marks a name or a word of the title.
impl From<Vec<(u32, u8)>> for Profile {
    fn from(mut terms: Vec<(u32, u8)>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        let marks = terms.iter().filter(|term| term.1 == 0).map(|term| term.0).collect();
        terms.retain(|term| term.1 > 0);
        terms.dedup_by_key(|term| term.0);
        Self { terms: terms.as_slice().into(), marks }
    }
}

impl From<Profile> for Vec<(u32, u8)> {
    fn from(profile: Profile) -> Self {
        profile.terms.iter().copied().chain(profile.marks.iter().map(|&mark| (mark, 0))).collect()
    }
}
