//! The query grammar. `NEAR` binds tightest, then `NOT`, then `AND` (or a space), then `OR`.

use super::haystack::{EDGE, normalize};
use super::{Node, Query, foreign};
use crate::token::is_blank;
use crate::{Error, fold_char, is_han};

const AND: [&str; 4] = ["and", "且", "并且", "与"];
const OR: [&str; 3] = ["or", "或", "或者"];
const NOT: [&str; 2] = ["not", "非"];

/// What is wrong with a query.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A word, phrase or group is missing.
    #[error("a word, a phrase or `(` is needed here")]
    MissingTerm,
    /// A quotation mark has no partner.
    #[error("this quotation mark is never closed")]
    OpenQuote,
    /// A `(` has no partner.
    #[error("this `(` is never closed")]
    OpenGroup,
    /// A `)` has no partner.
    #[error("this `)` closes nothing")]
    StrayClose,
    /// A term has nothing to search for.
    #[error("this term has no letter, digit or ideograph; the operators are AND, OR and NOT")]
    EmptyTerm,
    /// A mark that other query languages give a meaning.
    #[error("`{0}` is no operator here: write AND or OR, or put the term in quotation marks")]
    Mark(char),
    /// A word that other query languages give a meaning, or an operator with no spaces round it.
    #[error(
        "the operators are AND, OR, NOT, NEAR/n and ATLEAST/n, with spaces round them; to search for this text, \
         put it in quotation marks"
    )]
    UnknownOperator,
    /// `NEAR` or `ATLEAST` has no usable number.
    #[error("a whole number is needed, as in `NEAR/10` or `ATLEAST/3`")]
    MissingNumber,
    /// An operand of `NEAR` or `ATLEAST` holds another operator than `OR`.
    #[error("NEAR and ATLEAST take a term, or terms joined by OR in parentheses")]
    NotCountable,
    /// `=` stands before Chinese in a build that has no dictionary.
    #[error("whole Chinese words need the feature `jieba`")]
    NoDictionary,
    /// A field other than `title:`.
    #[error("the only field is `title:`; to search for this text, put it in quotation marks")]
    UnknownField,
    /// It nests deeper than [`Query::MAX_DEPTH`].
    #[error("it nests more than {} deep", Query::MAX_DEPTH)]
    TooDeep,
    /// It is longer than [`Query::MAX_LENGTH`].
    #[error("it is longer than {} characters", Query::MAX_LENGTH)]
    TooLong,
}

pub(super) fn parse(source: &str) -> Result<Node, Error> {
    let written: Vec<char> = source.chars().take(Query::MAX_LENGTH + 1).collect();
    let mut parser = Parser { folded: written.iter().copied().map(fold_char).collect(), written, at: 0 };
    if parser.written.len() > Query::MAX_LENGTH {
        return Err(parser.error(Query::MAX_LENGTH, Problem::TooLong));
    }
    let root = parser.any(0, false)?;
    if parser.peek().is_some() { Err(parser.error(parser.at, Problem::StrayClose)) } else { Ok(root) }
}

/// Reads the folded characters, so that `（`, `“` and `or` work as `(`, `"` and `OR` do.
struct Parser {
    written: Vec<char>,
    folded: Vec<char>,
    at: usize,
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '(' | ')' | '"')
}

fn joined(mut nodes: Vec<Node>, join: fn(Vec<Node>) -> Node) -> Node {
    if nodes.len() == 1 { nodes.remove(0) } else { join(nodes) }
}

impl Parser {
    fn error(&self, at: usize, problem: Problem) -> Error {
        let shown = |c: &char| if is_blank(*c) { ' ' } else { *c };
        let (before, after) = self.written.split_at(at);
        let near = before[at.saturating_sub(20)..]
            .iter()
            .chain(&['▶'])
            .chain(after.iter().take(20))
            .map(shown)
            .collect();
        Error::Query { column: at + 1, near, problem }
    }

    /// The next visible character.
    fn peek(&mut self) -> Option<char> {
        self.at += self.folded[self.at..].iter().take_while(|&&c| is_blank(c)).count();
        self.folded.get(self.at).copied()
    }

    fn sees(&mut self, text: &str) -> bool {
        self.peek();
        self.folded[self.at..].iter().copied().take(text.chars().count()).eq(text.chars())
    }

    fn sees_operator(&mut self, names: &[&str]) -> bool {
        let word = self.next_word();
        names.contains(&word.as_str())
    }

    /// The folded characters up to the next space, parenthesis or quotation mark.
    fn next_word(&mut self) -> String {
        self.peek();
        self.folded[self.at..].iter().take_while(|&&c| !ends_word(c)).collect()
    }

    fn takes(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        if seen {
            self.at += text.chars().count();
        }
        seen
    }

    fn takes_operator(&mut self, names: &[&str]) -> bool {
        let word = self.next_word();
        names.contains(&word.as_str()) && self.takes(&word)
    }

    /// Reads an operator such as `NEAR/10` or `NEAR10`, and gives its number.
    fn takes_numbered(&mut self, name: &str, least: usize) -> Result<Option<usize>, Error> {
        let word = self.next_word();
        let Some(rest) = word.strip_prefix(name) else { return Ok(None) };
        let in_capitals = self.written[self.at..][..name.len()].iter().all(|c| c.is_uppercase());
        if !(rest.starts_with('/')
            || rest.starts_with(|c: char| c.is_ascii_digit())
            || rest.is_empty() && in_capitals)
        {
            return Ok(None);
        }
        let number = rest.strip_prefix('/').unwrap_or(rest).parse().ok().filter(|&number| number >= least);
        let number = number.ok_or_else(|| self.error(self.at, Problem::MissingNumber))?;
        self.takes(&word);
        Ok(Some(number))
    }

    fn any(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let mut nodes = vec![self.all(depth, title_only)?];
        while self.takes_operator(&OR) {
            nodes.push(self.all(depth, title_only)?);
        }
        Ok(joined(nodes, Node::Any))
    }

    fn all(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let mut nodes = vec![self.one(depth, title_only)?];
        while self.peek().is_some_and(|c| c != ')') && !self.sees_operator(&OR) {
            self.takes_operator(&AND);
            nodes.push(self.one(depth, title_only)?);
        }
        Ok(joined(nodes, Node::All))
    }

    fn one(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let (first, start) = (self.peek(), self.at);
        if depth > Query::MAX_DEPTH {
            return Err(self.error(start, Problem::TooDeep));
        }
        if first.is_none_or(|c| c == ')')
            || self.sees_operator(&AND)
            || self.sees_operator(&OR)
            || self.takes_numbered("near", 0)?.is_some()
        {
            return Err(self.error(start, Problem::MissingTerm));
        }
        if self.takes_operator(&NOT) || !self.sees("- ") && self.takes("-") {
            return Ok(Node::Not(Box::new(self.one(depth + 1, title_only)?)));
        }
        if self.takes("title:") || self.takes("标题:") {
            return self.one(depth + 1, true);
        }
        if let Some(count) = self.takes_numbered("atleast", 1)? {
            return Ok(Node::AtLeast { operand: Box::new(self.countable(depth, title_only)?), count });
        }
        let node =
            if self.takes("(") { self.group(start, depth, title_only)? } else { self.term(title_only)? };
        let Some(distance) = self.takes_numbered("near", 0)? else { return Ok(node) };
        if !node.is_countable() {
            return Err(self.error(start, Problem::NotCountable));
        }
        Ok(Node::Near { operands: Box::new([node, self.countable(depth, title_only)?]), distance })
    }

    fn countable(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        self.peek();
        let start = self.at;
        let node = self.one(depth + 1, title_only)?;
        if node.is_countable() { Ok(node) } else { Err(self.error(start, Problem::NotCountable)) }
    }

    fn group(&mut self, open: usize, depth: usize, title_only: bool) -> Result<Node, Error> {
        let node = self.any(depth + 1, title_only)?;
        if self.takes(")") { Ok(node) } else { Err(self.error(open, Problem::OpenGroup)) }
    }

    fn term(&mut self, title_only: bool) -> Result<Node, Error> {
        let start = self.at;
        let marked = !self.sees("= ") && self.takes("=");
        self.peek();
        let from = self.at;
        let needle = if self.takes("\"") { self.phrase(from)? } else { self.word(from)? };
        if !needle.contains(char::is_alphanumeric) {
            return Err(self.error(start, Problem::EmptyTerm));
        }
        // Words in other scripts are always whole.
        let whole = marked && needle.contains(is_han);
        if whole && cfg!(not(feature = "jieba")) {
            return Err(self.error(start, Problem::NoDictionary));
        }
        Ok(Node::Term { needle, title_only, whole })
    }

    fn phrase(&mut self, quote: usize) -> Result<String, Error> {
        let len = self.folded[self.at..].iter().position(|&c| c == '"');
        let end = self.at + len.ok_or_else(|| self.error(quote, Problem::OpenQuote))?;
        self.at = end + 1;
        Ok(normalize(&String::from_iter(&self.written[quote + 1..end])))
    }

    fn word(&mut self, start: usize) -> Result<String, Error> {
        self.at += self.folded[start..].iter().take_while(|&&c| !ends_word(c)).count();
        let prefix = self.folded[start..self.at].ends_with(&['*']);
        let word = start..self.at - usize::from(prefix);
        if let Some(found) = foreign::find(&self.written[word.clone()], &self.folded[word.clone()]) {
            return Err(self.error(start + found.at, found.problem));
        }
        let mut needle = normalize(&String::from_iter(&self.written[word]));
        if prefix && needle.ends_with(EDGE) {
            needle.pop();
        }
        Ok(needle)
    }
}
