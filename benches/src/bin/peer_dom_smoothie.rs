//! dom_smoothie's text of each page, for `benches/peers`. It is empty where none is found.

use dom_smoothie::{Config, Readability, TextMode};
use webmine_benches::timed::{print_timed, read_texts};

fn text(html: &str) -> String {
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let article = Readability::new(html, None, Some(config)).and_then(|mut page| page.parse());
    article.map(|article| article.text_content.to_string()).unwrap_or_default()
}

fn main() -> anyhow::Result<()> {
    let pages = read_texts()?;
    print_timed(|| Vec::from_iter(pages.iter().map(|html| text(html))))
}
