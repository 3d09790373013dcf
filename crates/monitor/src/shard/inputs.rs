//! The first stage: everything that one input tells by itself.

use std::io::{BufRead, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use serde_json::json;
use webmine_dedup::Dedup;
use webmine_source::Row;

use super::Counts;
use super::lines::{self, ALL, Packed, Printer};
use super::messages::{
    Claim, Name, Number, Settings, Sketched, Text, ToDistinct, ToFinish, ToGather, ToJoin, ToOffer, Words,
};
use crate::repeats::Entry;
use crate::{Error, Job, Outcome, Record};

/// Reads inputs. A key is an input's position among all inputs, and its value is the path as a JSON string.
///
/// A bad record becomes a line for `failures`.
///
/// # Errors
/// As [every stage](super#errors), and if an input cannot be opened: another attempt or another machine may do
/// better.
pub fn annotate(job: &Job<'_>, input: impl BufRead, output: impl Write + Send) -> Result<(), Error> {
    let mut out = Printer(output);
    for line in lines::read::<PathBuf>(input) {
        let (key, path) = line?;
        let position =
            key.parse().map_err(|_| Error::Lines(format!("has {key:?} for the position of an input")))?;
        annotate_input(job, position, &path, &mut out)?;
    }
    out.close()
}

fn annotate_input(
    job: &Job<'_>,
    position: u32,
    path: &Path,
    out: &mut Printer<impl Write + Send>,
) -> Result<(), Error> {
    std::fs::File::open(path).map_err(Error::file(path))?;
    let dedup = job.intake.pipeline.config().reprints;
    let number = |article: u32| Number { input: position, article };
    let mut counts = Counts::default();
    let mut articles = 0;
    job.annotate([path], |outcome| {
        if !matches!(outcome, Outcome::Article(_)) {
            counts.add(&outcome);
        }
        match outcome {
            Outcome::Article(record) => {
                send_article(number(articles), record, dedup, &mut counts, out)?;
                articles += 1;
                Ok(())
            }
            Outcome::NotArticle(row) => out.send_row("skipped", number(counts.skipped as u32), &row),
            Outcome::Failure(error) => {
                out.send("failures", number(counts.failures as u32), &json!({ "error": error.to_string() }))
            }
            Outcome::Filtered | Outcome::Undated => Ok(()),
        }
    })?;
    out.send("join", ALL, &ToJoin::Input { position, articles })?;
    out.send("join", ALL, &ToJoin::Counts(Box::new(counts)))
}

/// Sends each later stage its part of an article.
fn send_article(
    number: Number,
    mut record: Box<Record>,
    dedup: Dedup,
    counts: &mut Counts,
    out: &mut Printer<impl Write>,
) -> Result<(), Error> {
    out.send("finish", number, &ToFinish::Row(record.row(None).to_string()))?;

    let name = Name { number, id: record.article.id.clone(), published: record.article.published };
    let mut claim = Claim { name, entry: Entry::of(&record), counts: None };
    if claim.entry.is_some() {
        claim.counts.insert(Counts::default()).add_article(&record);
    } else {
        counts.add_article(&record);
    }
    out.send("distinct", json!(stem(&record.article.id)), &ToDistinct::Claim(Packed(claim)))?;

    let sketch = dedup.sketch(&record.article);
    let words = Words { title: record.article.title.clone(), text: take(&mut record.article.text) };
    if let Some(sketch) = sketch {
        let settings = Settings::new(dedup);
        out.send("offer", number, &ToOffer::Text(Text { words, keys: sketch.keys.len(), settings }))?;
        let digest = format!("{:x}", sketch.holder.digest());
        let sketched = Sketched { number, published: record.article.published, sketch, settings };
        out.send("distinct", digest, &ToDistinct::Sketch(Packed(sketched)))?;
    }

    record.fields = Row::default();
    out.send("gather", number, &ToGather::Record(Packed(record)))
}

/// An id without endings such as `#2`. Only ids of one stem can meet when repeats are numbered.
fn stem(mut id: &str) -> &str {
    while let Some((rest, ending)) = id.rsplit_once('#')
        && ending.bytes().all(|byte| byte.is_ascii_digit())
    {
        id = rest;
    }
    id
}
