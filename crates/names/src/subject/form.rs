//! One way to write a subject's name, and whether a place in a text means it.

use std::ops::Range;

use memchr::memmem;
use webmine_text::{MAX_IDF, Pos, Segmented, fold_str, idf, in_dictionary, is_han, is_whole_word};

use super::occurrence::Occurrence;
use crate::characters::WIDTH;
use crate::vocabulary::{
    Known, has_capitals_of, is_modified, is_near_business, may_end_a_person, stands_as_firm,
};

/// A Chinese name this long is not spelt by chance by the ends of other words.
const LONG_NAME: usize = 4;
/// An English word this rare is a name with or without its capital.
const RARE_IDF: f32 = MAX_IDF - 1.0;

/// One way to write a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Form {
    pub written: String,
    /// Its folded words and runs of ideographs. Spaces and hyphens between them are optional.
    pub pieces: Vec<String>,
    /// Whether it is an ordinary Chinese word too, so that a text must show that it means the name.
    ordinary: bool,
    /// Whether it is an ordinary English word without its capitals.
    needs_capitals: bool,
}

impl Form {
    pub fn new(written: &str) -> Self {
        let written = written.trim();
        let pieces: Vec<String> =
            webmine_text::tokens(written).map(|piece| piece.term()).filter(|term| term != "-").collect();
        let folded = fold_str(written);
        let is_chinese = folded.contains(is_han);
        let ordinary =
            is_chinese && (Known::get(&folded).is_some_and(|known| known.ordinary) || folded.ends_with('的'));
        let needs_capitals = !is_chinese && pieces.iter().all(|piece| idf(piece) < RARE_IDF);
        Self { written: written.to_owned(), pieces, ordinary, needs_capitals }
    }

    /// Where the folded text spells it, with no English word or number cut in two.
    pub fn find<'a>(&'a self, terms: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_letter = |c: char| c.is_alphanumeric() && !is_han(c);
        let starts =
            self.pieces.first().into_iter().flat_map(|first| memmem::find_iter(terms.as_bytes(), first));
        starts.filter_map(move |start| {
            let mut rest = &terms[start..];
            for piece in &self.pieces {
                rest = rest.trim_start_matches([' ', '-']).strip_prefix(piece.as_str())?;
            }
            let range = start..terms.len() - rest.len();
            let name = &terms[range.clone()];
            let cuts = name.starts_with(is_letter) && terms[..start].ends_with(is_letter)
                || name.ends_with(is_letter) && rest.starts_with(is_letter);
            (!cuts).then_some(range)
        })
    }
}

/// Whether a place that spells a form names the subject.
pub(super) enum Verdict {
    Yes,
    /// It is the subject unless the text uses the ordinary word elsewhere.
    Likely,
    /// It is the ordinary word.
    Ordinary,
    /// It is the subject if the text names that beyond doubt elsewhere.
    IfMeant,
    No,
}

/// Judges the place at some bytes of `terms`, the folded form of the text.
pub(super) fn judge(
    text: &Segmented,
    terms: &str,
    form: &Form,
    folded: &Range<usize>,
    at: &Occurrence,
) -> Verdict {
    let name = &terms[folded.clone()];
    if !name.contains(is_han) {
        let field = if at.in_title() { text.title() } else { text.body() };
        let among_chinese = terms[folded.end..].trim_start().starts_with(is_han);
        let is_name =
            !form.needs_capitals || among_chinese || has_capitals_of(&form.written, &field[at.range.clone()]);
        return if is_name { Verdict::Yes } else { Verdict::No };
    }
    if !is_whole_word(terms, folded.clone()) {
        return match name.len() / WIDTH {
            // 中国银行业 is no bank.
            _ if form.ordinary || terms[folded.end..].starts_with('业') => Verdict::No,
            LONG_NAME.. => Verdict::Yes,
            // The dictionary cannot defend a name that it lacks against the words beside it.
            _ if !in_dictionary(name) => Verdict::IfMeant,
            _ => Verdict::No,
        };
    }
    if !form.ordinary && !may_end_a_person(text, at.tokens.clone()) {
        return Verdict::Yes;
    }
    let is_inside_name = text.phrase(at.tokens.clone()).len() > name.len()
        && text
            .get(at.tokens.start)
            .is_some_and(|token| token.pos == Pos::Organization || token.term.ends_with("公司"));
    if is_modified(text, at.tokens.clone()) {
        Verdict::Ordinary
    } else if is_inside_name || stands_as_firm(text, at.tokens.clone()) {
        Verdict::Yes
    } else if is_near_business(text, at.tokens.clone()) {
        Verdict::Likely
    } else {
        Verdict::IfMeant
    }
}
