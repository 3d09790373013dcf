//! Prints any number of article-length rows for scale tests, with the vocabulary of a real corpus.
//!
//! Usage: `generate_articles ROWS COUNT`
//!
//! Background words follow the corpus's word pairs. Each event has names of its own and borrows the
//! telling words of one real article; a quarter of the rows are reprints, cut or with a credit added. The
//! rows span a hundred days, and `planted` names each one's story.

use std::io::{BufWriter, Write};

use fastrand::Rng;
use webmine::core::Time;
use webmine::core::time::Offset;
use webmine::source::Reader;
use webmine::text::Segmenter;

const START: i64 = 1_735_689_600;
const SPAN: i64 = 100 * 86_400;
/// How many events are being reported at any moment, and how many stories can still be reprinted.
const LIVE: usize = 500;

struct Corpus {
    words: Vec<String>,
    /// The rare words of each article, and its length in words.
    articles: Vec<(Vec<String>, usize)>,
}

impl Corpus {
    fn read(path: &str) -> anyhow::Result<Self> {
        let (segmenter, mut words, mut articles) = (Segmenter::new(), Vec::new(), Vec::new());
        for row in Reader::default().rows(path)? {
            let text = segmenter.segment("", &row?.undated_article().text);
            let spaced = |word: &str| if word.is_ascii() { format!("{word} ") } else { word.to_owned() };
            words.extend(text.tokens().map(|token| spaced(text.surface(&token))));
            let rare: Vec<_> = text
                .words()
                .filter(|word| word.is_content() && word.idf() > 7.0)
                .map(|word| spaced(word.term))
                .collect();
            articles.extend((rare.len() >= 10).then_some((rare, text.len())));
        }
        anyhow::ensure!(!articles.is_empty(), "{path} holds no article");
        Ok(Self { words, articles })
    }

    fn event(&self, rng: &mut Rng) -> Vec<String> {
        let terms = &self.articles[rng.usize(..self.articles.len())].0;
        let any = |rng: &mut Rng| {
            let terms = &self.articles[rng.usize(..self.articles.len())].0;
            terms[rng.usize(..terms.len())].clone()
        };
        (0..16).map(|n| if n < 8 { any(rng) } else { terms[rng.usize(..terms.len())].clone() }).collect()
    }

    fn text(&self, rng: &mut Rng, event: &[String], words: usize, share: f32) -> String {
        let mut text = String::new();
        for pair in 0..words / 2 {
            let at = rng.usize(1..self.words.len());
            let first =
                if rng.f32() < share { &event[rng.usize(..event.len())] } else { &self.words[at - 1] };
            text.extend([first.as_str(), self.words[at].as_str(), if pair % 30 == 29 { "。\n" } else { "" }]);
        }
        text
    }
}

fn main() -> anyhow::Result<()> {
    let [_, path, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: generate_articles ROWS COUNT")
    };
    let (corpus, count, rng) = (Corpus::read(path)?, count.parse::<i64>()?, &mut Rng::with_seed(1));
    let mut events: Vec<_> = (0..LIVE).map(|_| corpus.event(rng)).collect();
    let mut stories: Vec<(i64, String, String)> = Vec::new();
    let mut out = BufWriter::new(std::io::stdout().lock());
    for number in 0..count {
        let outlet = format!("outlet{}.example", rng.usize(..300).min(rng.usize(..300)));
        let (story, title, text) = if !stories.is_empty() && rng.f32() < 0.25 {
            let (story, title, text) = stories[rng.usize(..stories.len())].clone();
            let kept = if rng.bool() { text.len() } else { text.floor_char_boundary(text.len() * 2 / 3) };
            (story, title, format!("{}\n{outlet}", &text[..kept]))
        } else {
            // Low slots are picked most and renewed as often as any, so events come in all sizes.
            let slot = (rng.f32().powi(3) * LIVE as f32) as usize;
            if rng.f32() < 0.2 {
                events[rng.usize(..LIVE)] = corpus.event(rng);
            }
            let length = corpus.articles[rng.usize(..corpus.articles.len())].1;
            let story = (
                number,
                corpus.text(rng, &events[slot], 12, 0.8),
                corpus.text(rng, &events[slot], length, 0.2),
            );
            if stories.len() == LIVE {
                stories.swap_remove(rng.usize(..LIVE));
            }
            stories.push(story.clone());
            story
        };
        let published = Time::from_timestamp(START + SPAN * number / count, Offset::constant(8));
        let url = format!("https://{outlet}/{number}");
        let row = serde_json::json!({ "id": number.to_string(), "url": url, "title": title, "published": published, "text": text, "planted": story });
        writeln!(out, "{row}")?;
    }
    Ok(out.flush()?)
}
