//! Precision, recall and pages fetched of the relevance filter: `eval_relevance ROWS EXAMPLES SUMMARY_CHARS`.
//!
//! The rows have a `title`, a `text` and a gold `topic`. Each is served as a page, and listed in one feed
//! with its first `SUMMARY_CHARS` characters. A topic is given by its first `EXAMPLES` articles, and no
//! topic's examples are judged. Only every second topic by name is scored: the others chose the thresholds.

use std::collections::BTreeMap;

use anyhow::Context;
use strum::VariantArray;
use webmine::core::{Article, FetchError, Page, Request, Response};
use webmine::rss::{Aggregator, Channel, Feed, Method, Topic};
use webmine::source::Reader;

fn html(article: &Article) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let (title, text) = (escape(&article.title), escape(&article.text).replace('\n', "<p>"));
    format!("<!doctype html><title>{title}</title><article><h1>{title}</h1><p>{text}</article>")
}

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [rows, count, chars] =
        args.first_chunk().context("usage: eval_relevance ROWS EXAMPLES SUMMARY_CHARS")?;
    let (count, chars): (usize, usize) = (count.parse()?, chars.parse()?);
    let mut examples: BTreeMap<String, Vec<Article>> = BTreeMap::new();
    let (mut pages, mut entries) = (BTreeMap::new(), Vec::new());
    for row in Reader::default().rows(rows)? {
        let row = row?;
        let (topic, article) = (row.require("topic")?.into_owned(), row.undated_article());
        let known = examples.entry(topic.clone()).or_default();
        if known.len() < count {
            known.push(article);
            continue;
        }
        let url = format!("https://news.example/{}", entries.len());
        pages.insert(url.clone(), (topic, html(&article)));
        entries.push(Article { url: Some(url), text: article.text.chars().take(chars).collect(), ..article });
    }
    let feed = Feed::parse(&Page::new("news", Channel::new("News").rss(&entries)), None)?;
    let fetch = |request: &Request| {
        let (_, html) = pages.get(request.url.as_str()).ok_or(FetchError::Status(404))?;
        Ok(Response::new(Page::new("", html.as_str())))
    };

    let segmenter = webmine::text::Segmenter::new();
    let topics: Vec<_> = examples
        .iter()
        .skip(1)
        .step_by(2)
        .map(|(name, examples)| {
            Topic::new(name).examples(examples.iter().map(|one| segmenter.segment(&one.title, &one.text)))
        })
        .collect();
    println!("{} topics, {} entries", topics.len(), entries.len());
    for &method in Method::VARIANTS {
        let [mut right, mut kept, mut relevant, mut fetched] = [0.0; 4];
        for topic in &topics {
            let poll = Aggregator::new([topic.clone()]).method(method).read(&feed, Some(&fetch));
            right +=
                poll.items.iter().filter(|item| pages[&item.article.id].0 == topic.name()).count() as f64;
            kept += poll.items.len() as f64;
            relevant += pages.values().filter(|(name, _)| name == topic.name()).count() as f64;
            fetched += poll.pages_fetched as f64;
        }
        let share = 100.0 * fetched / (topics.len() * entries.len()) as f64;
        println!(
            "{method:9} precision {:.3}  recall {:.3}  pages fetched {share:.0}%",
            right / kept,
            right / relevant
        );
    }
    Ok(())
}
