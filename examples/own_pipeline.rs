//! The whole job with a model trained in memory, one stage left out and one added.

use webmine::classify::Trainer;
use webmine::core::Article;
use webmine::monitor::{Builtin, Pipeline, Record, Stage};
use webmine::text::Segmented;

/// Adds a field to each row. Any closure over the same two arguments would do as well.
struct ReadingTime {
    words_a_minute: usize,
}

impl Stage for ReadingTime {
    fn run(&self, text: &Segmented, record: &mut Record) {
        record.fields.set("minutes", &text.words().count().div_ceil(self.words_a_minute));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let desks = Trainer::default().fit([("暴雨橙色预警", "weather"), ("地铁三号线延误", "transit")])?;
    let pipeline = Pipeline::builder()
        .classifier(desks)
        .without(Builtin::Tone)
        .stage(ReadingTime { words_a_minute: 200 })
        .build()?;

    let articles =
        [Article::new("a", "气象台预计明日有暴雨。"), Article::new("b", "地铁二号线今早延误十分钟。")];
    let results = pipeline.collate(articles.map(|article| pipeline.annotate(article)).into());
    for (position, record) in results.articles().iter().enumerate() {
        println!("{}", record.row(Some(results.standing(position))));
    }
    Ok(())
}
