//! `webmine cluster`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use webmine::cluster::{
    Clusterer, Colours, Crawler, Method, Order, Profile, Scraper, SiteMap, Skipped, Survey,
};
use webmine::core::Fetch;
use webmine::learn::file::write_atomically;
use webmine::source::{SavedSite, as_url};

use crate::network::Network;
use crate::shell::Shell;

/// Sort a site's pages into kinds, such as article, list and home page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine cluster https://example.org/ --budget 100 --map site.html")]
pub struct Args {
    /// A mirror folder or a WARC, all of whose pages are read, or a URL to crawl from
    site: OsString,
    /// Crawl at most this many pages from the home page, in a folder too [default for a URL: 200]
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    /// marks, or cabsw for the published method
    #[arg(long, value_name = "NAME", default_value_t, conflicts_with = "model")]
    method: Method,
    /// Which links a crawl follows first: novelty, cabsw or breadth-first [default: the method's own]
    #[arg(long, value_name = "NAME")]
    order: Option<Order>,
    /// How many pages cabsw draws from a link collection at a time (the paper's Maxw) [default: 10]
    #[arg(long, value_name = "N")]
    per_collection: Option<NonZeroUsize>,
    /// Read no picture or style sheet
    #[arg(long, alias = "no-color")]
    no_colour: bool,
    /// Save the site map, for --model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the site map as an HTML page
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Propose a wrapper for each class, as DIR/<class>.toml; this reads up to 16 of its pages again
    #[arg(long, value_name = "DIR")]
    wrappers: Option<PathBuf>,
    /// Assign the pages to the classes of a saved site map, or to null
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "map", "wrappers"])]
    model: Option<PathBuf>,
    #[command(flatten)]
    network: Network,
}

impl Args {
    fn crawler(&self) -> Crawler {
        let usual_order = if self.method == Method::Cabsw { Order::Cabsw } else { Order::Novelty };
        let mut crawler = Crawler::default().order(self.order.unwrap_or(usual_order));
        if let Some(pages) = self.budget {
            crawler = crawler.budget(pages.get());
        }
        if let Some(pages) = self.per_collection {
            crawler = crawler.per_collection(pages.get());
        }
        crawler
    }

    fn clusterer(&self) -> Clusterer {
        let mut clusterer = Clusterer::default().method(self.method).colour(!self.no_colour);
        if let Some(pages) = self.per_collection {
            clusterer = clusterer.per_collection(pages.get());
        }
        clusterer
    }
}

#[derive(serde::Serialize)]
struct Row {
    cluster: Option<usize>,
    id: String,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let model = args.model.as_ref().map(SiteMap::load).transpose()?;
    let mut saved = None;
    let (fetch, home): (Arc<dyn Fetch>, _) = match as_url(&args.site) {
        Some(url) => (args.network.client(shell, [&args.site]), url),
        None => {
            let site = saved.insert(Arc::new(SavedSite::open(&args.site, shell.reader().limit())?));
            (site.clone(), site.home().clone())
        }
    };
    let mut colours = if args.no_colour { Colours::default() } else { Colours::new(&*fetch) };

    let mut survey = Survey::default();
    let mut rows = Vec::new();
    let mut take = |page: Profile| match &model {
        Some(map) => rows.push(Row { id: page.id().to_owned(), cluster: map.assign(&page, &mut colours) }),
        None => survey.add(page),
    };
    if let Some(saved) = &saved
        && args.budget.is_none()
    {
        read_all(saved, shell, take)?;
    } else {
        let skipped = args.crawler().visit(&*fetch, &home, |page| {
            shell.tick();
            take(page);
        })?;
        report(&skipped, "dead links", shell, |skipped| {
            if skipped.is_failure() { shell.fail(skipped) } else { shell.note(skipped) }
        });
    }
    ensure!(survey.len() + rows.len() > 0, "{}: no pages here", args.site.display());

    if model.is_none() {
        rows = cluster(&survey, &mut colours, &*fetch, &args, shell);
    }
    report(colours.skipped(), "missing pictures and style sheets", shell, |skipped| shell.note(skipped));
    let mut out = shell.output();
    for row in rows {
        out.json(&row)?;
    }
    out.finish()
}

/// Finds the classes, writes the files that were asked for, and gives each page's row.
fn cluster(
    survey: &Survey,
    colours: &mut Colours,
    fetch: &dyn Fetch,
    args: &Args,
    shell: &Shell,
) -> Vec<Row> {
    let clustering = args.clusterer().cluster(survey, colours);
    // Palettes cost requests, and only a map that is kept shows them.
    let is_kept = args.out.is_some() || args.map.is_some();
    let map = if is_kept {
        SiteMap::new(&clustering, colours)
    } else {
        SiteMap::new(&clustering, &mut Colours::default())
    };
    for (number, class) in map.classes().iter().enumerate() {
        shell.note(format_args!("{number}: {class}"));
    }
    // The rows are still printed if a file cannot be written: a crawl is costly to repeat.
    write_files(args, &map, shell);
    if let Some(folder) = &args.wrappers {
        let pages = survey.urls().cloned().zip(clustering.labels().iter().copied());
        save_wrappers(&Scraper::propose(pages, fetch), folder, shell);
    }
    let labelled = survey.ids().zip(clustering.labels());
    labelled.map(|(id, &class)| Row { id: id.to_owned(), cluster: Some(class) }).collect()
}

/// Hands `take` every page of a saved site.
pub fn read_all(
    saved: &SavedSite,
    shell: &Shell,
    mut take: impl FnMut(Profile) + Send,
) -> anyhow::Result<()> {
    let profile = |page: Result<_, webmine::source::Error>| {
        let page = page?;
        Profile::new(&page).map_err(|error| anyhow!("{}: {error}", page.id))
    };
    shell.process(saved.pages(), profile, |profile| {
        take(profile);
        Ok(())
    })
}

/// Hands each fault to `tell`. What does not exist is only counted, as a mirror may lack thousands of files.
fn report(skipped: &[Skipped], what: &str, shell: &Shell, tell: impl Fn(&Skipped)) {
    let (missing, faults): (Vec<_>, Vec<_>) = skipped.iter().partition(|skipped| skipped.is_missing());
    for fault in faults {
        tell(fault);
    }
    if let Some(first) = missing.first() {
        shell.note(format_args!("{what}: {}, such as {}", missing.len(), first.url.path()));
    }
}

fn write_files(args: &Args, map: &SiteMap, shell: &Shell) {
    if let Some(path) = &args.out {
        shell.ok(map.save(path));
    }
    if let Some(path) = &args.map {
        shell
            .ok(write_atomically(path, map.to_html().as_bytes()).with_context(|| path.display().to_string()));
    }
}

pub fn save_wrappers(scraper: &Scraper, folder: &Path, shell: &Shell) {
    // A class's number may differ from the last run's.
    for path in shell.ok(scraper.save(folder)).unwrap_or_default() {
        shell.fail(format_args!("{}: is there already, and was left as it is", path.display()));
    }
}
