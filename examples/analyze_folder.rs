//! A folder of saved pages in; each story out once, with its reprints, category, tone and keywords.
//!
//! With no argument it reads the sample newsroom beside this file.

use webmine::monitor::{Config, Pipeline, Results};
use webmine::source::Reader;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/newsroom");
    let folder = std::env::args_os().nth(1).unwrap_or_else(|| sample.into());
    let pipeline = Pipeline::new(Config::default())?;

    let mut articles = Vec::new();
    for page in Reader::default().pages([folder]) {
        let found = pipeline.extractor().extract(&page?)?;
        if found.is_article() {
            articles.push(pipeline.annotate(found.article));
        }
    }

    let results = Results::new(articles);
    let mut copies = std::collections::HashMap::<_, usize>::new();
    (0..results.articles().len()).for_each(|at| *copies.entry(results.standing(at).group).or_default() += 1);
    for one in results.articles() {
        let Some(count) = copies.get(one.article.id.as_str()) else { continue };
        let label = one.notes.label.as_deref().unwrap_or("no category");
        let tone = one.notes.tone.map_or("no tone", |tone| tone.as_str());
        println!("{count} × {}", one.article.title);
        println!("    {label}, {tone}: {}", one.notes.keywords.join(", "));
    }
    Ok(())
}
