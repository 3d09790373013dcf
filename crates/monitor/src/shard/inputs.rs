//! The first stage: everything that one input tells by itself.

use std::io::{BufRead, Write};
use std::mem::take;
use std::path::PathBuf;

use serde_json::json;
use webmine_dedup::Dedup;
use webmine_source::Row;

use super::Counts;
use super::lines::{
    self, ALL, Name, Number, Outbox, Packed, ToDistinct, ToFinish, ToGather, ToJoin, ToOffer, Words,
};
use crate::{Annotated, Error, Job, Outcome};

/// Reads inputs. A key is an input's position among all inputs, and its value is the path as a JSON string.
///
/// A bad record becomes a line for `failures`. An input that cannot be opened is an error instead, since
/// another attempt or another machine may do better.
pub fn annotate(job: &Job<'_>, input: impl BufRead, output: impl Write + Send) -> Result<(), Error> {
    let mut out = Outbox(output);
    for line in lines::read::<PathBuf>(input) {
        let (key, path) = line?;
        let input =
            key.parse().map_err(|_| Error::Input(format!("{key:?} is not the position of an input")))?;
        std::fs::File::open(&path).map_err(Error::file(&path))?;
        let mut counts = Counts::default();
        job.annotate([&path], |outcome| {
            let number =
                |count| u32::try_from(count).map(|article| Number { input, article }).map_err(Error::input);
            let Counts { articles, skipped, failures, .. } = counts;
            counts.add(&outcome);
            match outcome {
                Outcome::Article(annotated, row) => article(number(articles)?, annotated, &row, &mut out),
                Outcome::NotArticle(row) => out.send_row("skipped", number(skipped)?, &row),
                Outcome::Failure(error) => {
                    out.send("failures", number(failures)?, &json!({ "error": error.to_string() }))
                }
                Outcome::Filtered => Ok(()),
            }
        })?;
        out.send("join", ALL, &ToJoin::Input(input, Box::new(counts)))?;
    }
    out.close()
}

fn article(
    number: Number,
    mut annotated: Box<Annotated>,
    row: &Row,
    out: &mut Outbox<impl Write>,
) -> Result<(), Error> {
    let sketch = Dedup::default().sketch(&annotated.article);
    let article = &mut annotated.article;
    let words = Words { title: article.title.clone(), text: take(&mut article.text) };
    if let Some(sketch) = sketch {
        out.send("offer", number, &ToOffer::Words(words, sketch.keys.len()))?;
        let digest = format!("{:x}", sketch.holder.digest());
        out.send("distinct", digest, &ToDistinct::Sketch(Packed((number, article.published, sketch))))?;
    }
    let name = Name { number, id: article.id.clone(), published: article.published };
    out.send("distinct", json!(stem(&article.id)), &ToDistinct::Name(Packed(name)))?;
    out.send("finish", number, &ToFinish::Row(lines::json(row)?))?;
    out.send("gather", number, &ToGather::Facts(Packed(annotated)))
}

/// An id without endings such as `#2`. Only ids of one stem can meet when repeats are numbered.
fn stem(mut id: &str) -> &str {
    while let Some((rest, _)) = id.rsplit_once('#').filter(|(_, end)| end.bytes().all(|b| b.is_ascii_digit()))
    {
        id = rest;
    }
    id
}
