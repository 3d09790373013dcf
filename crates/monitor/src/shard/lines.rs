//! What the stages say to each other, and how it is written as lines.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, BufRead, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use webmine_core::{Article, Time};
use webmine_dedup::Dedup;
use webmine_dedup::stages::{Holder, Key, Sketch};
use webmine_source::Row;

use super::Counts;
use crate::repeats::Entry;
use crate::{Error, Record};

/// The key of a stage that is one task.
pub const ALL: &str = "all";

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

/// A value in binary form, which is shorter than JSON and keeps the zone of a bare date.
pub struct Packed<T>(pub T);

impl<T: Serialize> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_allocvec(&self.0).map_err(ser::Error::custom)?;
        serializer.serialize_str(&BASE64_STANDARD_NO_PAD.encode(bytes))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(<&str>::deserialize(deserializer)?);
        postcard::from_bytes(&bytes.map_err(de::Error::custom)?).map(Self).map_err(de::Error::custom)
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

/// All but the words of one side of a pair.
#[derive(Serialize, Deserialize)]
pub struct Side {
    pub name: Name,
    pub boilerplate: Vec<Key>,
    pub weight: u32,
    pub settings: Settings,
}

/// An article's boilerplate keys, and its votes for later articles.
#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub boilerplate: Vec<Key>,
    pub votes: BTreeMap<Number, u32>,
}

#[derive(Serialize, Deserialize)]
pub enum ToDistinct {
    /// An entry of a feed is counted only once it is known to be no repeat.
    Name(Packed<(Name, Option<(Entry, Counts)>)>),
    Sketch(Packed<(Number, Option<Time>, Sketch, Settings)>),
}

pub type ToDecide = Packed<(Number, Holder, Settings)>;

#[derive(Serialize, Deserialize)]
pub enum ToOffer {
    Name(Packed<Name>),
    /// With the number of the article's keys.
    Words(Words, usize, Settings),
    /// The article that stands for a set of identical ones, which may be this one.
    SameAs(Packed<Number>),
    /// What one task found.
    Tally(Packed<Tally>),
}

/// An earlier article with the pair's votes or, with no votes, the article that the key names.
pub type ToVerify<S = Side, W = Words> = (Option<u32>, Packed<S>, W);

#[derive(Serialize, Deserialize)]
pub enum ToJoin {
    /// An input, with the number of its articles.
    Input(u32, u32),
    Counts(Box<Counts>),
    /// An entry that another feed brought before.
    Repeat(Packed<Number>),
    /// An article and some that are in its group. Each of those is named by a link of its own.
    Link(Packed<(Name, Vec<Number>)>),
}

#[derive(Serialize, Deserialize)]
pub enum ToGather {
    Facts(Packed<Box<Record>>),
    /// The id, where it had to be changed.
    Id(String),
    /// The report covers this article, which has this one as the first of its group.
    Chosen(Packed<(Number, Number)>),
}

#[derive(Serialize, Deserialize)]
pub enum ToReport {
    /// The counts over all articles, and how many of them the report covers.
    Totals(Box<Counts>, usize),
    /// An article, and the first of its group.
    Facts(Packed<(Number, Number, Box<Record>)>),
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

/// The lines that a task prints.
pub struct Outbox<W>(pub W);

impl<W: Write> Outbox<W> {
    pub fn send<T: Serialize>(&mut self, stage: &str, key: impl Display, value: &T) -> Result<(), Error> {
        self.write(|out| {
            write!(out, "{stage}\t{key}\t")?;
            serde_json::to_writer(&mut *out, value)?;
            out.write_all(b"\n")
        })
    }

    pub fn send_row(&mut self, result: &str, key: impl Display, row: &Row) -> Result<(), Error> {
        // A nested value keeps the spacing that it was read with, which may be tabs.
        self.write(|out| writeln!(out, "{result}\t{key}\t{}", row.as_str().replace('\t', " ")))
    }

    pub fn close(mut self) -> Result<(), Error> {
        self.write(W::flush)
    }

    fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<(), Error> {
        write(&mut self.0).map_err(Error::file(Path::new("the stage's output")))
    }
}

/// The key and value of each line.
pub fn read<T: DeserializeOwned>(input: impl BufRead) -> impl Iterator<Item = Result<(String, T), Error>> {
    input.lines().zip(1u64..).map(|(line, number)| {
        let bad = |cause: &dyn Display| Error::Lines(format!("is faulty at line {number}: {cause}"));
        let line = line.map_err(|error| bad(&error))?;
        let (key, value) = line.split_once('\t').ok_or_else(|| bad(&"expected a key, a tab and a value"))?;
        Ok((key.to_owned(), serde_json::from_str(value).map_err(|error| bad(&error))?))
    })
}

/// Hands `each` every key with all its values, which are in no particular order.
pub fn by_key<T: DeserializeOwned>(
    input: impl BufRead,
    mut each: impl FnMut(&str, Vec<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut current, mut values) = (String::new(), Vec::new());
    for line in read(input) {
        let (key, value) = line?;
        if key < current {
            return Err(Error::Lines(format!("is not sorted: {key} follows {current}")));
        }
        if key != current && !values.is_empty() {
            each(&current, std::mem::take(&mut values))?;
        }
        current = key;
        values.push(value);
    }
    if values.is_empty() { Ok(()) } else { each(&current, values) }
}

/// The error for a key that did not get all its lines.
pub fn incomplete(key: impl Display) -> Error {
    Error::Lines(format!("lacks lines for the key {key}"))
}
