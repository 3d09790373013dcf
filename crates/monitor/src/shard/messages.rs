//! What the stages say to each other. `ToJoin` is a line for the stage `join`, and so on.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use webmine_core::{Article, Time};
use webmine_dedup::Dedup;
use webmine_dedup::stages::{Holder, Key, Sketch};

use super::Counts;
use super::lines::Packed;
use crate::Record;
use crate::repeats::Entry;

/// The reprint settings travel with the work, so that no stage can have others. The default takes one byte.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settings(Option<Dedup>);

impl Settings {
    pub fn new(dedup: Dedup) -> Self {
        Self((dedup != Dedup::default()).then_some(dedup))
    }

    pub fn dedup(self) -> Dedup {
        self.0.unwrap_or_default()
    }
}

/// An article's place in input order. As a key it sorts in that order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Number {
    pub input: u32,
    pub article: u32,
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}{:08x}", self.input, self.article)
    }
}

/// What decides whether an article is the first of its group.
#[derive(Clone, Serialize, Deserialize)]
pub struct Name {
    pub number: Number,
    pub id: String,
    pub published: Option<Time>,
}

impl Name {
    pub fn article(self) -> Article {
        Article { id: self.id, published: self.published, ..Article::default() }
    }
}

/// An article's words stay out of [`Packed`], where a shuffle could not compress them.
#[derive(Serialize, Deserialize)]
pub struct Words {
    pub title: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub enum ToDistinct {
    /// Under the stem of the article's id.
    Claim(Packed<Claim>),
    /// Under the digest of its text.
    Sketch(Packed<Sketched>),
}

/// An article's claim to its id.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub name: Name,
    /// Set if a feed brought it.
    pub entry: Option<Entry>,
    /// An entry of a feed is counted only once it is known to be no repeat, so it brings its counts along.
    pub counts: Option<Counts>,
}

#[derive(Serialize, Deserialize)]
pub struct Sketched {
    pub number: Number,
    pub published: Option<Time>,
    pub sketch: Sketch,
    pub settings: Settings,
}

/// An article that has the line's key.
#[derive(Serialize, Deserialize)]
pub struct Posting {
    pub number: Number,
    pub holder: Holder,
    pub settings: Settings,
}

pub type ToDecide = Packed<Posting>;

#[derive(Serialize, Deserialize)]
pub enum ToOffer {
    Name(Packed<Name>),
    Text(Text),
    /// The article that stands for a set of identical ones, which may be this one.
    SameAs(Packed<Number>),
    /// What one task of `decide` found.
    Tally(Packed<Tally>),
}

#[derive(Serialize, Deserialize)]
pub struct Text {
    pub words: Words,
    /// How many keys its sketch has.
    pub keys: usize,
    pub settings: Settings,
}

/// An article's boilerplate keys, and its votes for later articles.
#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub boilerplate: Vec<Key>,
    pub votes: BTreeMap<Number, u32>,
}

impl Tally {
    pub fn merge(&mut self, other: Self) {
        self.boilerplate.extend(other.boilerplate);
        for (later, votes) in other.votes {
            *self.votes.entry(later).or_default() += votes;
        }
    }
}

/// One side of a pair. It is sent with borrowed parts, and read with owned ones.
#[derive(Serialize, Deserialize)]
pub struct ToVerify<S = Packed<Side>, W = Words> {
    /// The pair's votes if this is the earlier article; `None` if it is the one that the key names.
    pub votes: Option<u32>,
    pub side: S,
    pub words: W,
}

/// All but the words of one side of a pair.
#[derive(Serialize, Deserialize)]
pub struct Side {
    pub name: Name,
    pub boilerplate: Vec<Key>,
    pub weight: u32,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
pub enum ToJoin {
    Input {
        position: u32,
        articles: u32,
    },
    Counts(Box<Counts>),
    /// An entry that another feed brought before.
    Repeat(Packed<Number>),
    Link(Packed<Link>),
}

/// An article and some that are in its group. Each of those is named by a link of its own.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub name: Name,
    pub others: Vec<Number>,
}

#[derive(Serialize, Deserialize)]
pub enum ToGather {
    Record(Packed<Box<Record>>),
    /// The id, where it had to be changed.
    Id(String),
    Chosen(Packed<Chosen>),
}

/// An article that the report covers.
#[derive(Serialize, Deserialize)]
pub struct Chosen {
    pub number: Number,
    pub first_of_group: Number,
}

#[derive(Serialize, Deserialize)]
pub enum ToReport {
    Totals(Box<Totals>),
    Article(Packed<Covered>),
}

#[derive(Serialize, Deserialize)]
pub struct Totals {
    /// Over all articles.
    pub counts: Counts,
    /// How many of them the report covers.
    pub covered: usize,
}

/// An article that the report covers, without its text.
#[derive(Serialize, Deserialize)]
pub struct Covered {
    pub chosen: Chosen,
    pub record: Box<Record>,
}

#[derive(Serialize, Deserialize)]
pub enum ToFinish {
    Row(String),
    /// `None` for an entry that another feed brought before.
    Id(Option<String>),
    Group(String),
    Placed {
        event: String,
        topic: String,
    },
}
