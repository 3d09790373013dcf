//! Rebuilds the feature weights of the built-in keyword model.
//!
//! `rebuild_keywords crates/keywords/data/weights.tsv ROWS...`, where the rows have `title`, `text` and `keywords`.
//! `docs/evaluation/keywords.md` names the sets. Each set counts alike, whatever its size, and no word of it is kept.

use std::fmt::Write;

use anyhow::{Result, bail};
use webmine::keywords::Trainer;
use webmine::source::Reader;
use webmine::text::Segmenter;

/// How many texts each set counts for.
const SET_WEIGHT: f32 = 300.0;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, out, sets @ ..] = &args[..] else { bail!("usage: rebuild_keywords OUT ROWS...") };
    let (segmenter, trainer, mut texts) =
        (Segmenter::new(), Trainer::default().from_scratch(true), Vec::new());
    for set in sets {
        let rows = Reader::default().rows(set)?.collect::<Result<Vec<_>, _>>()?;
        for row in &rows {
            let article = row.undated_article();
            let text = segmenter.segment(&article.title, &article.text);
            texts.push(trainer.label(&text, &row.list("keywords")).weight(SET_WEIGHT / rows.len() as f32));
        }
    }
    let mut table = String::from("feature\tenglish\tchinese\tstyle\n");
    for (name, [english, chinese, style]) in trainer.fit(&texts)?.weights() {
        writeln!(table, "{name}\t{english:.3}\t{chinese:.3}\t{style:.3}")?;
    }
    Ok(std::fs::write(out, table)?)
}
