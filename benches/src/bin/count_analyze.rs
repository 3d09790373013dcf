//! The workload of `analyze` for `.ci/instructions`: every stage, the grouping and the rows, on one thread.

use std::error::Error;
use std::path::Path;

use fastrand::Rng;
use webmine::core::time::Offset;
use webmine::core::{Article, Time};
use webmine::monitor::{Config, Pipeline};
use webmine::source::Reader;
use webmine::text::sentences;

const ARTICLES_OF_A_LANGUAGE: i64 = 100;
const SENTENCES: usize = 15;

/// Articles of sentences that are drawn from the sample company's news.
fn articles(language: &str, random: &mut Rng) -> Result<Vec<Article>, Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/company/{language}/news.csv"));
    let mut samples = Vec::new();
    for row in Reader::default().rows(path)? {
        samples.push(row?.undated_article());
    }
    let pool: Vec<&str> = samples.iter().flat_map(|sample| sentences(&sample.text)).collect();
    let article = |number: i64| {
        let text: Vec<&str> = (0..SENTENCES).map(|_| pool[random.usize(..pool.len())]).collect();
        Article {
            title: samples[random.usize(..samples.len())].title.clone(),
            published: Time::from_timestamp(1_740_000_000 + 3600 * number, Offset::UTC),
            ..Article::new(format!("{language}-{number}"), text.join("\n"))
        }
    };
    Ok((0..ARTICLES_OF_A_LANGUAGE).map(article).collect())
}

/// The bytes of the rows.
fn analyze(pipeline: &Pipeline, articles: Vec<Article>) -> usize {
    let results = pipeline.collate(articles.into_iter().map(|article| pipeline.annotate(article)).collect());
    let records = results.articles().iter().enumerate();
    records.map(|(at, record)| record.row(Some(results.standing(at))).as_str().len()).sum()
}

#[inline(never)]
fn workload(pipeline: &Pipeline, articles: Vec<Article>) -> usize {
    std::hint::black_box(analyze(pipeline, articles))
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut random = Rng::with_seed(1);
    let articles = [articles("zh", &mut random)?, articles("en", &mut random)?].concat();
    let pipeline = Pipeline::new(Config::default())?;
    // Dictionaries and models load on first use, which is not to be counted.
    analyze(&pipeline, articles.iter().step_by(20).cloned().collect());
    println!("{}", workload(&pipeline, articles));
    Ok(())
}
