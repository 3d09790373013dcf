//! `webmine crawl`, and the crawl that `scrape` starts with.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use webmine::core::{Fetch, FetchError, Url};
use webmine::crawl::{Budget, Cause, Crawler, Error, Event, Left, Pattern, Skipped, Visit};
use webmine::source::{Recorder, as_url};

use crate::network::Network;
use crate::shell::Shell;

/// Save a site as a WARC or a folder; run again, it goes on where it stopped
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine crawl https://example.org/ --out site.warc.gz --exclude '/tag/*'"
)]
pub struct Args {
    /// The page to start from. The crawl keeps to its host and folder
    #[arg(value_parser = address)]
    url: Url,
    /// A .warc.gz or .warc file, or a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Read at most this many pages, counting earlier runs with the same --out [default: no limit]
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    network: Network,
}

/// Which links a crawl follows.
#[derive(clap::Args)]
pub struct Reach {
    /// Follow at most this many links from the first page, and read no sitemap
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Follow only links that fit, such as '/news/*', anywhere on the host; may be repeated
    #[arg(long, value_name = "PATTERN")]
    include: Vec<Pattern>,
    /// Follow no link that fits, such as '*sort=*'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<Pattern>,
    /// Read no sitemap
    #[arg(long)]
    no_sitemaps: bool,
    /// Follow links into calendars and other traps too, and those marked nofollow
    #[arg(long)]
    all_links: bool,
}

impl Reach {
    pub fn is_set(&self) -> bool {
        self.depth.is_some()
            || !self.include.is_empty()
            || !self.exclude.is_empty()
            || self.no_sitemaps
            || self.all_links
    }

    pub fn crawler(&self, pages: usize) -> Crawler {
        let budget = Budget::UNLIMITED.pages(pages).depth(self.depth.unwrap_or(usize::MAX));
        let mut crawler =
            Crawler::default().budget(budget).sitemaps(!self.no_sitemaps).all_links(self.all_links);
        for pattern in &self.include {
            crawler = crawler.include(pattern.clone());
        }
        for pattern in &self.exclude {
            crawler = crawler.exclude(pattern.clone());
        }
        crawler
    }
}

pub fn address(text: &str) -> Result<Url, &'static str> {
    as_url(text.as_ref()).ok_or("expected an address that starts with http:// or https://")
}

#[derive(serde::Serialize)]
struct Row<'a> {
    url: &'a Url,
    depth: usize,
    bytes: usize,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let client = args.network.client(shell, [args.url.as_str()]);
    let crawler = args.reach.crawler(args.budget.map_or(usize::MAX, NonZeroUsize::get));
    let mut out = shell.output();
    save(&crawler, &*client, &args.url, &args.out, shell, |visit, depth| {
        out.json(&Row { url: &visit.url, depth, bytes: visit.page.bytes.len() })?;
        // A page takes a second, so each row is shown at once.
        out.with(std::io::Write::flush)
    })?;
    Ok(())
}

/// Crawls into `path`, hands each page and its depth to `take`, and says what was left.
pub fn save<'f>(
    crawler: &Crawler,
    live: &'f dyn Fetch,
    home: &Url,
    path: &Path,
    shell: &Shell,
    mut take: impl FnMut(&Visit, usize) -> anyhow::Result<()>,
) -> anyhow::Result<Recorder<'f>> {
    let recorder = Recorder::open(path, home, live)?;
    let (mut dead, mut forbidden) = (Left::default(), Left::default());
    let summary = crawler.run(&recorder, home, |event| {
        match event {
            Event::Page { visit, depth, .. } => {
                shell.tick();
                take(visit, depth)?;
            }
            Event::Skipped(link) if link.is_missing() => dead.add(&link.url),
            Event::Skipped(link) if link.is_failure() => shell.fail(link),
            Event::Skipped(Skipped { url, cause: Cause::Fetch(FetchError::Robots) }) => forbidden.add(url),
            Event::Skipped(link @ Skipped { cause: Cause::Outside(_), .. }) => {
                recorder.discard_last_page()?;
                shell.note(link);
            }
            Event::Skipped(link) => shell.note(link),
            _ => {}
        }
        anyhow::Ok(())
    });
    let summary = summary.map_err(|error| match error.downcast_ref() {
        Some(Error::Failing { .. }) => anyhow::anyhow!("{error}; the same command goes on from here"),
        _ => error,
    })?;
    for (what, left) in [
        ("dead links", &dead),
        ("links that robots.txt forbids", &forbidden),
        ("links left as a trap (--all-links follows them)", &summary.traps),
        ("links marked nofollow (--all-links follows them)", &summary.nofollow),
    ] {
        if let Some(example) = &left.example {
            shell.note(format_args!("{what}: {}, such as {example}", left.count));
        }
    }
    let mut message = format!("pages: {}", summary.pages);
    if recorder.replayed() > 0 {
        message += &format!("; answers taken from an earlier run: {}", recorder.replayed());
    }
    if summary.waiting > 0 {
        message += &format!("; addresses left for a larger --budget: {}", summary.waiting);
    }
    shell.note(message);
    Ok(recorder)
}
