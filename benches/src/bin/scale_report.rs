//! Writes the report on many invented articles, to be opened in a browser: `scale_report COUNT DAYS FILE`.

use std::fs::File;
use std::io::BufWriter;
use std::time::Instant;

use anyhow::{Context, bail};
use fastrand::Rng;
use webmine::core::Time;
use webmine::core::time::Offset;
use webmine::monitor::report::Report;
use webmine::opinion::{Analysis, Mention, Polarity};
use webmine_benches::invented;

/// Articles share so many texts, which are as long as those of real Chinese news.
const TEXTS: usize = 10_000;
const OUTLETS: usize = 2000;
const START: i64 = 1_600_000_000;
const DAY: usize = 86_400;

struct Text {
    title: String,
    summary: String,
    keywords: Vec<String>,
}

impl Text {
    fn new(rng: &mut Rng) -> Self {
        let keywords = (0..10).map(|_| invented::chinese(rng, 3)).collect();
        Self { title: invented::chinese(rng, 24), summary: invented::chinese(rng, 135), keywords }
    }
}

fn main() -> anyhow::Result<()> {
    const USAGE: &str = "usage: scale_report COUNT DAYS FILE";
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [count, days, path] = &args[..] else { bail!(USAGE) };
    let (count, days): (usize, usize) = (count.parse().context(USAGE)?, days.parse().context(USAGE)?);

    let mut rng = Rng::with_seed(1);
    let texts: Vec<_> = (0..TEXTS).map(|_| Text::new(&mut rng)).collect();
    let outlets: Vec<_> = (0..OUTLETS).map(|at| format!("news{at}.example")).collect();
    let urls: Vec<_> = (0..count).map(|at| format!("https://news.example/society/{at:012}.html")).collect();
    // Every fourth article is a reprint. Topics run through the whole period, and a few are very large.
    let mention = |at: usize| {
        let story = if at % 4 == 3 { at - 1 } else { at };
        let event = story / 8;
        let topic = (count as f64 / 40.0).powf(Rng::with_seed(event as u64).f64()) as usize;
        let text = &texts[story % TEXTS];
        Mention {
            id: &urls[at],
            url: Some(&urls[at]),
            title: &text.title,
            summary: &text.summary,
            keywords: &text.keywords,
            published: Time::from_timestamp(START + (at * days * DAY / count) as i64, Offset::UTC),
            source: Some(&outlets[rng.usize(..OUTLETS)]),
            group: &urls[story],
            event: &urls[event],
            topic: &urls[topic % count],
            tone: rng.choice([Polarity::Negative, Polarity::Neutral, Polarity::Positive]),
            ..Mention::default()
        }
    };
    let mentions: Vec<_> = (0..count).map(mention).collect();
    let analysis = Analysis::new(&mentions);
    let topics = analysis.found();

    let start = Instant::now();
    Report::new(&analysis, &topics).write(BufWriter::new(File::create(path)?))?;
    let (seconds, megabytes) = (start.elapsed().as_secs_f64(), std::fs::metadata(path)?.len() as f64 / 1e6);
    println!("{count} articles in {} topics: {megabytes:.1} MB, written in {seconds:.1} s", topics.len());
    Ok(())
}
