//! `webmine aggregate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use webmine::core::{Page, Url};
use webmine::learn::file::write_atomically;
use webmine::monitor::{Config, Feeds, Pipeline};
use webmine::rss::opml::{self, Subscription};
use webmine::rss::{Channel, Item, Method, Rating, State};
use webmine::source::{CsvWriter, Row};

use crate::network::Network;
use crate::shell::{Shell, Usage};

/// Print the articles of the configured feeds that are on the configured topics, and find further feeds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine aggregate topics.toml --format atom --opml found.opml > quakes.xml"
)]
pub struct Args {
    /// A TOML file with `feeds` and [[topic]] tables
    config: PathBuf,
    /// How to print the articles
    #[arg(long, value_enum, default_value_t = Format::Rows)]
    format: Format,
    /// What entries are judged on: staged, metadata, content or together (the published method)
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Remember here what was seen, and print only what is new
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Read at most this many pages of each live feed, the newest first
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_entries: usize,
    /// Follow at most this many links, and rate this many feeds, in search of further feeds
    #[arg(long, value_name = "N", default_value_t = 10)]
    discover: usize,
    /// Add the discovered feeds that have relevant entries to this list, the best first
    #[arg(long, value_name = "FILE")]
    opml: Option<PathBuf>,
    /// Request the pages of saved feeds too
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    network: Network,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// JSON Lines
    Rows,
    /// A table for spreadsheets
    Csv,
    /// RSS 2.0
    Rss,
    /// Atom 1.0
    Atom,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(Some(&args.config))?;
    if config.feeds.is_empty() {
        return Err(Usage(format!("{}: no `feeds` to read", args.config.display())).into());
    }
    // A file that is not OPML is refused before any request.
    if let Some(path) = &args.opml {
        with_feeds(path, &[])?;
    }
    let pipeline = Pipeline::new(config)?;
    let config = pipeline.config();
    let mut state = match &args.state {
        Some(path) if path.exists() => State::load(path)?,
        _ => State::default(),
    };
    let client = args.network.client_of(shell, config);
    let mut feeds =
        Feeds::open(&config.feeds, &shell.reader().fetcher(client.clone()), &*client, config.timezone);
    let aggregator = pipeline.aggregator(pipeline.topics()).method(args.method).max_entries(args.max_entries);
    let mut poll = feeds.poll(&aggregator, &*client, args.fetch, &mut state);
    shell.fail_all(feeds.take_failures(&mut poll));
    for rating in &poll.ratings {
        shell.note(rating);
    }

    let may_request = |item: &&Item| args.fetch || feeds.saved.iter().all(|saved| saved.id != item.feed);
    let known: Vec<Url> =
        poll.ratings.iter().filter_map(|rating| rating.url.clone()).chain(feeds.urls.clone()).collect();
    let budget = if args.method == Method::Metadata { 0 } else { args.discover };
    let found = aggregator.discover(&*client, poll.items.iter().filter(may_request), &known, budget);
    for rating in &found.feeds {
        shell.note(format_args!("discovered {rating}"));
    }
    if let Some(path) = &args.opml {
        subscribe(path, &found.feeds)?;
    }

    let channel = channel(config, &poll.items, &known);
    print(poll.items, args.format, &channel, shell)?;
    // Only what was printed counts as seen.
    if let Some(path) = &args.state {
        state.save(path)?;
    }
    Ok(())
}

fn channel(config: &Config, items: &[Item], feeds: &[Url]) -> Channel {
    let topics: Vec<_> = config.topics.iter().map(|topic| topic.name.as_str()).collect();
    let mut channel = match &config.title {
        Some(title) => Channel::new(title),
        None if topics.is_empty() => Channel::new("News"),
        None => Channel::new(topics.join(", ")),
    };
    // Otherwise the channel takes its link from an article.
    if items.is_empty()
        && let Some(feed) = feeds.first()
        && let Ok(site) = feed.join("/")
    {
        channel = channel.link(webmine::core::without_credentials(&site));
    }
    channel
}

/// Adds the feeds that have relevant entries to an OPML file.
fn subscribe(path: &Path, feeds: &[Rating]) -> anyhow::Result<()> {
    let mut list = Vec::new();
    for feed in feeds {
        if feed.relevant > 0
            && let Some(url) = &feed.url
        {
            list.push(Subscription { url: url.clone(), title: feed.title.clone() });
        }
    }
    write_atomically(path, with_feeds(path, &list)?.as_bytes()).with_context(|| path.display().to_string())
}

/// The OPML file at `path`, or a new one, with these feeds.
fn with_feeds(path: &Path, feeds: &[Subscription]) -> anyhow::Result<String> {
    let name = || path.display().to_string();
    let old = if path.exists() { std::fs::read(path).with_context(name)? } else { Vec::new() };
    if old.is_empty() {
        return Ok(opml::write("Discovered feeds", feeds));
    }
    opml::merge(&Page::new("", old), feeds).with_context(name)
}

fn print(items: Vec<Item>, format: Format, channel: &Channel, shell: &Shell) -> anyhow::Result<()> {
    let mut out = shell.output();
    match format {
        Format::Rows => {
            for item in &items {
                out.json(item)?;
            }
        }
        Format::Csv => out.with(|out| {
            let mut table = CsvWriter::new(out)?;
            for item in &items {
                table.write(&Row::from_value(item)?)?;
            }
            table.finish()?;
            Ok(())
        })?,
        Format::Rss | Format::Atom => {
            let mut articles: Vec<_> = items.into_iter().map(|item| item.article).collect();
            articles.sort_by_key(|article| std::cmp::Reverse(article.published));
            let xml =
                if matches!(format, Format::Rss) { channel.rss(&articles) } else { channel.atom(&articles) };
            out.with(|out| out.write_all(xml.as_bytes()))?;
        }
    }
    out.finish()
}
