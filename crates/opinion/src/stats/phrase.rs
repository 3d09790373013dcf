//! The name of a topic: a phrase of its own titles.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use webmine_names::Gazetteer;
use webmine_text::{Kind, is_han, is_stop_word, tokens};

use super::naming::{Keyword, LowerKeywords, lowercase};

/// A name is of these many ideographs, an English word counting as two.
const LENGTHS: Range<usize> = 4..17;
/// A clause of one title is of these many.
const CLAUSE_LENGTHS: Range<usize> = 7..25;
/// A phrase stands in two titles at least, and in one of every so many.
const TITLES_PER_USE: usize = 10;
/// A phrase is a fragment if a longer one has this share of its uses.
const FRAGMENT: f64 = 0.7;
/// A phrase must say this share of the keywords, by their scores.
const MIN_KEYWORD_SHARE: f64 = 0.3;
/// About so many runs of a title are new.
const RUNS_PER_TITLE: usize = 100;
/// The name of a column or a speaker that opens a title has at most this many characters.
const LABEL_CHARS: usize = 6;
/// What is left at the start of a phrase when its number is cut off.
const MEASURES: [char; 6] = ['例', '个', '级', '万', '亿', '余'];

/// An ideograph, a word or a number, by its bytes in a title.
type Unit = Range<usize>;

/// The runs of units between punctuation marks. In Chinese a space parts them too.
fn clauses(title: &str) -> Vec<Vec<Unit>> {
    let mut clauses = vec![Vec::new()];
    let mut end = 0;
    for piece in tokens(title) {
        let is_mark = piece.kind == Kind::Punctuation && !"“”\"‘’'《》「」、·%.-+/&".contains(piece.text);
        let is_spaced = piece.start > end
            && (piece.kind == Kind::Han || title[..end].ends_with(|c| is_han(c) || c == '”'));
        let is_dash = piece.start > end && piece.text == "-";
        if is_mark || is_spaced || is_dash {
            clauses.push(Vec::new());
        }
        end = piece.range().end;
        if is_mark {
            continue;
        }
        let Some(clause) = clauses.last_mut() else { continue };
        if piece.kind == Kind::Han {
            clause.extend(
                piece.text.char_indices().map(|(at, c)| piece.start + at..piece.start + at + c.len_utf8()),
            );
        } else {
            clause.push(piece.range());
        }
    }
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

fn text<'a>(title: &'a str, units: &[Unit]) -> &'a str {
    &title[units[0].start..units[units.len() - 1].end]
}

fn length(title: &str, units: &[Unit]) -> usize {
    units
        .iter()
        .map(|unit| if title[unit.clone()].starts_with(|c: char| c.is_ascii_alphabetic()) { 2 } else { 1 })
        .sum()
}

/// How a run of units is used in the titles.
#[derive(Default)]
struct Uses<'a> {
    titles: usize,
    last_title: usize,
    /// The same run without its first unit, and without its last.
    parts: [&'a str; 2],
    /// The most titles that have it with one more unit.
    extended: usize,
    has_clean_ends: bool,
    length: usize,
}

/// The phrase that the titles repeat and that says most of the keywords, such as 西昌森林火灾. Failing that, the clause of
/// the headline that does; failing that, the headline.
pub(super) fn name<'a>(titles: &[&'a str], headline: &'a str, keywords: &[Keyword<'_>]) -> &'a str {
    if titles.len() < 2 {
        return headline;
    }
    let keywords = LowerKeywords::new(keywords);
    repeated(titles, &keywords).or_else(|| leading_clause(headline, &keywords)).unwrap_or(headline)
}

fn repeated<'a>(titles: &[&'a str], keywords: &LowerKeywords<'_>) -> Option<&'a str> {
    let mut runs = count_runs(titles);
    runs.retain(|_, uses| uses.titles >= (titles.len() / TITLES_PER_USE).max(2));
    let parts: Vec<_> = runs
        .values()
        .filter(|uses| uses.has_clean_ends)
        .flat_map(|uses| uses.parts.map(|part| (part, uses.titles)))
        .collect();
    for (part, titles) in parts {
        if let Some(uses) = runs.get_mut(part) {
            uses.extended = uses.extended.max(titles);
        }
    }
    // A place alone says nothing of what happened there.
    let themes = keywords.only(|keyword| Gazetteer::builtin().get(keyword).is_none());
    let mut candidates = Vec::new();
    for (phrase, uses) in runs {
        let is_fragment = uses.extended as f64 >= FRAGMENT * uses.titles as f64;
        if !uses.has_clean_ends || !LENGTHS.contains(&uses.length) || is_fragment {
            continue;
        }
        let share = keywords.share_in(phrase);
        if share >= MIN_KEYWORD_SHARE && themes.share_in(phrase) > 0.0 {
            candidates.push(Keyword { text: phrase, score: share * (uses.titles as f64).ln_1p() });
        }
    }
    let best = candidates.into_iter().max_by(|a, b| a.score.total_cmp(&b.score).then(b.text.cmp(a.text)))?;
    Some(best.text)
}

/// A title without the short names of columns and speakers that open it: 【地评线】, 财经观察：.
fn without_label(mut title: &str) -> &str {
    while let Some((at, mark)) =
        title.char_indices().take(LABEL_CHARS + 1).find(|&(_, c)| "：:】丨|".contains(c))
    {
        title = &title[at + mark.len_utf8()..];
    }
    title
}

fn count_runs<'a>(titles: &[&'a str]) -> HashMap<&'a str, Uses<'a>> {
    let mut runs: HashMap<&str, Uses<'_>> = HashMap::with_capacity(RUNS_PER_TITLE * titles.len());
    for (number, title) in (1..).zip(titles.iter().map(|title| without_label(title))) {
        for clause in clauses(title) {
            for start in 0..clause.len() {
                let mut run_length = length(title, &clause[start..=start]);
                for last in start + 1..clause.len() {
                    run_length += length(title, &clause[last..=last]);
                    if run_length > LENGTHS.end {
                        break;
                    }
                    let run = &clause[start..=last];
                    let uses = runs.entry(text(title, run)).or_default();
                    uses.titles += usize::from(uses.last_title != number);
                    uses.last_title = number;
                    // Most runs are in one title only, and are never looked at again.
                    if uses.titles == 2 {
                        uses.parts = [text(title, &run[1..]), text(title, &run[..run.len() - 1])];
                        uses.has_clean_ends = has_clean_ends(title, run);
                        uses.length = run_length;
                    }
                }
            }
        }
    }
    runs
}

/// Whether a run closes its quotes, and neither begins nor ends with a number, a mark or a function word.
fn has_clean_ends(title: &str, run: &[Unit]) -> bool {
    let is_clean = |unit: &Unit| {
        let word = lowercase(&title[unit.clone()]);
        let is_function_word = if word.starts_with(is_han) {
            "的了在与和及等为对将已被把于是从向第同".contains(&*word)
        } else {
            is_stop_word(&word)
        };
        !is_function_word && word.starts_with(|c: char| c.is_alphabetic() || "“”《》".contains(c))
    };
    let phrase = text(title, run);
    let is_closed = |open, close| {
        phrase.matches(open).count() == phrase.matches(close).count()
            && phrase.find(open) <= phrase.find(close)
    };
    !phrase.starts_with(MEASURES)
        && is_clean(&run[0])
        && is_clean(&run[run.len() - 1])
        && is_closed('“', '”')
        && is_closed('《', '》')
}

fn leading_clause<'a>(headline: &'a str, keywords: &LowerKeywords<'_>) -> Option<&'a str> {
    let clauses = clauses(headline);
    let fitting = clauses.iter().filter(|clause| CLAUSE_LENGTHS.contains(&length(headline, clause)));
    let is_closed = |clause: &&str| clause.matches(['“', '”']).count().is_multiple_of(2);
    let texts = fitting.map(|clause| text(headline, clause)).filter(is_closed);
    let scored = texts.map(|text| Keyword { text, score: keywords.share_in(text) });
    let best = scored.min_by(|a, b| b.score.total_cmp(&a.score))?;
    (best.score >= FRAGMENT * keywords.share_in(headline)).then_some(best.text)
}
