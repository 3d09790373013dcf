//! Events from embeddings of your own, in place of the built-in profile of words.

use webmine::core::Article;
use webmine::monitor::{Builtin, Pipeline, Record};
use webmine::opinion::Profile;
use webmine::text::Segmented;

/// Stands for a real model, which gives near vectors to reports of one happening in any words.
fn embed(text: &str) -> Vec<f32> {
    let meanings = [["ferry", "boat"], ["aground", "stranded"], ["library", "books"], ["opens", "new"]];
    meanings.iter().map(|words| f32::from(words.iter().any(|word| text.contains(word)))).collect()
}

fn main() -> Result<(), webmine::monitor::Error> {
    let embedder =
        |text: &Segmented, record: &mut Record| record.profile = Profile::from_vector(&embed(text.body()));
    let pipeline = Pipeline::builder().without(Builtin::Profile).stage(embedder).build()?;

    let texts =
        ["The ferry ran aground.", "The library opens.", "A boat is stranded.", "A new home for books."];
    let results = pipeline.collate(texts.map(|text| pipeline.annotate(Article::new(text, text))).into());
    for (position, text) in texts.iter().enumerate() {
        println!("{text} belongs with: {}", results.standing(position).event);
    }
    Ok(())
}
