//! The first stage: everything that one input tells by itself.

use std::io::{BufRead, Write};
use std::mem::take;
use std::path::PathBuf;

use serde_json::json;
use webmine_dedup::Dedup;
use webmine_source::Row;

use super::Counts;
use super::lines::{
    self, ALL, Name, Number, Outbox, Packed, Settings, ToDistinct, ToFinish, ToGather, ToJoin, ToOffer, Words,
};
use crate::repeats::Entry;
use crate::{Error, Job, Outcome, Record};

/// Reads inputs. A key is an input's position among all inputs, and its value is the path as a JSON string.
///
/// A bad record becomes a line for `failures`. An input that cannot be opened is an error instead, since
/// another attempt or another machine may do better.
pub fn annotate(job: &Job<'_>, input: impl BufRead, output: impl Write + Send) -> Result<(), Error> {
    let (mut out, dedup) = (Outbox(output), job.intake.pipeline.config().reprints);
    for line in lines::read::<PathBuf>(input) {
        let (key, path) = line?;
        let input =
            key.parse().map_err(|_| Error::Lines(format!("has {key:?} for the position of an input")))?;
        std::fs::File::open(&path).map_err(Error::file(&path))?;
        let (mut counts, mut articles) = (Counts::default(), 0);
        job.annotate([&path], |outcome| {
            let number = |count: u64| Number { input, article: count as u32 };
            if !matches!(outcome, Outcome::Article(_)) {
                counts.add(&outcome);
            }
            match outcome {
                Outcome::Article(record) => {
                    articles += 1;
                    article(Number { input, article: articles - 1 }, record, dedup, &mut counts, &mut out)
                }
                Outcome::NotArticle(row) => out.send_row("skipped", number(counts.skipped), &row),
                Outcome::Failure(error) => {
                    out.send("failures", number(counts.failures), &json!({ "error": error.to_string() }))
                }
                Outcome::Filtered | Outcome::Undated => Ok(()),
            }
        })?;
        out.send("join", ALL, &ToJoin::Input(input, articles))?;
        out.send("join", ALL, &ToJoin::Counts(Box::new(counts)))?;
    }
    out.close()
}

fn article(
    number: Number,
    mut record: Box<Record>,
    dedup: Dedup,
    counts: &mut Counts,
    out: &mut Outbox<impl Write>,
) -> Result<(), Error> {
    out.send("finish", number, &ToFinish::Row(record.row(None).to_string()))?;
    let mut entry = Entry::of(&record).map(|entry| (entry, Counts::default()));
    entry.as_mut().map_or(counts, |(_, own)| own).add_article(&record);

    let (sketch, settings) = (dedup.sketch(&record.article), Settings::new(dedup));
    let article = &mut record.article;
    let words = Words { title: article.title.clone(), text: take(&mut article.text) };
    if let Some(sketch) = sketch {
        out.send("offer", number, &ToOffer::Words(words, sketch.keys.len(), settings))?;
        let digest = format!("{:x}", sketch.holder.digest());
        out.send(
            "distinct",
            digest,
            &ToDistinct::Sketch(Packed((number, article.published, sketch, settings))),
        )?;
    }
    let name = Name { number, id: article.id.clone(), published: article.published };
    out.send("distinct", json!(stem(&article.id)), &ToDistinct::Name(Packed((name, entry))))?;
    record.fields = Row::default();
    out.send("gather", number, &ToGather::Facts(Packed(record)))
}

/// An id without endings such as `#2`. Only ids of one stem can meet when repeats are numbered.
fn stem(mut id: &str) -> &str {
    while let Some((rest, _)) = id.rsplit_once('#').filter(|(_, end)| end.bytes().all(|b| b.is_ascii_digit()))
    {
        id = rest;
    }
    id
}
