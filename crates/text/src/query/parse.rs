//! The query grammar. `NOT` binds tightest, then `AND` (or a space), then `OR`.

use super::haystack::{EDGE, normalize};
use super::{Node, Query};
use crate::token::is_blank;
use crate::{Error, fold_char};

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

    fn sees_operator(&mut self, name: &str) -> bool {
        self.sees(name) && self.folded.get(self.at + name.len()).is_none_or(|&c| ends_word(c))
    }

    fn takes(&mut self, text: &str) -> bool {
        self.sees(text).then(|| self.at += text.chars().count()).is_some()
    }

    fn takes_operator(&mut self, name: &str) -> bool {
        self.sees_operator(name) && self.takes(name)
    }

    fn any(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let mut nodes = vec![self.all(depth, title_only)?];
        while self.takes_operator("or") {
            nodes.push(self.all(depth, title_only)?);
        }
        Ok(joined(nodes, Node::Any))
    }

    fn all(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let mut nodes = vec![self.one(depth, title_only)?];
        while self.peek().is_some_and(|c| c != ')') && !self.sees_operator("or") {
            self.takes_operator("and");
            nodes.push(self.one(depth, title_only)?);
        }
        Ok(joined(nodes, Node::All))
    }

    fn one(&mut self, depth: usize, title_only: bool) -> Result<Node, Error> {
        let (first, start) = (self.peek(), self.at);
        if depth > Query::MAX_DEPTH {
            return Err(self.error(start, Problem::TooDeep));
        }
        if first.is_none_or(|c| c == ')') || self.sees_operator("and") || self.sees_operator("or") {
            return Err(self.error(start, Problem::MissingTerm));
        }
        if self.takes_operator("not") || !self.sees("- ") && self.takes("-") {
            return Ok(Node::Not(Box::new(self.one(depth + 1, title_only)?)));
        }
        if self.takes("title:") || self.takes("标题:") {
            return self.one(depth + 1, true);
        }
        if self.takes("(") {
            let node = self.any(depth + 1, title_only)?;
            return if self.takes(")") { Ok(node) } else { Err(self.error(start, Problem::OpenGroup)) };
        }
        let needle = if self.takes("\"") { self.phrase(start)? } else { self.word(start)? };
        if !needle.contains(char::is_alphanumeric) {
            return Err(self.error(start, Problem::EmptyTerm));
        }
        Ok(Node::Term { needle, title_only })
    }

    fn phrase(&mut self, quote: usize) -> Result<String, Error> {
        let len = self.folded[self.at..].iter().position(|&c| c == '"');
        let end = self.at + len.ok_or_else(|| self.error(quote, Problem::OpenQuote))?;
        self.at = end + 1;
        Ok(normalize(&String::from_iter(&self.written[quote + 1..end])))
    }

    fn word(&mut self, start: usize) -> Result<String, Error> {
        self.at += self.folded[start..].iter().take_while(|&&c| !ends_word(c)).count();
        let prefix = self.folded[self.at - 1] == '*';
        let word = &self.folded[start..self.at - usize::from(prefix)];
        for (i, &c) in word.iter().enumerate() {
            let between = |test: fn(&char) -> bool| {
                word[..i].last().is_some_and(test) && word.get(i + 1).is_some_and(test)
            };
            let is_mark = match c {
                ':' if i > 0 && word[..i].iter().all(char::is_ascii_alphabetic) => {
                    return Err(self.error(start, Problem::UnknownField));
                }
                ',' => !between(char::is_ascii_digit),
                '&' => !between(char::is_ascii_alphanumeric),
                '+' | '!' | '\'' => i == 0,
                _ => matches!(c, '|' | ';' | '、' | '*'),
            };
            if is_mark {
                return Err(self.error(start + i, Problem::Mark(self.written[start + i])));
            }
        }
        let mut needle = normalize(&String::from_iter(&self.written[start..start + word.len()]));
        if prefix && needle.ends_with(EDGE) {
            needle.pop();
        }
        Ok(needle)
    }
}
