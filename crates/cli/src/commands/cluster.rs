//! `webmine cluster`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use serde_json::json;
use webmine::cluster::{
    Clusterer, Colours, Crawler, Method, Order, Profile, Scraper, SiteMap, Skipped, Survey,
};
use webmine::core::Fetch;
use webmine::learn::file::write_atomically;
use webmine::source::{SavedSite, as_url, par_map};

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

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let model = args.model.as_ref().map(SiteMap::load).transpose()?;
    let (mut crawler, mut clusterer) =
        (Crawler::default(), Clusterer::default().method(args.method).colour(!args.no_colour));
    crawler = crawler.order(args.order.unwrap_or(if args.method == Method::Cabsw {
        Order::Cabsw
    } else {
        Order::Novelty
    }));
    if let Some(pages) = args.budget {
        crawler = crawler.budget(pages.get());
    }
    if let Some(pages) = args.per_collection {
        (crawler, clusterer) = (crawler.per_collection(pages.get()), clusterer.per_collection(pages.get()));
    }
    let (fetch, home, whole): (Arc<dyn Fetch>, _, _) = match as_url(&args.site) {
        Some(url) => (args.network.client(shell, [&args.site]), url, None),
        None => {
            let saved = Arc::new(SavedSite::open(&args.site, shell.reader().limit())?);
            (saved.clone(), saved.home().clone(), args.budget.is_none().then_some(saved))
        }
    };
    let mut colours = if args.no_colour { Colours::default() } else { Colours::new(&*fetch) };

    let (mut survey, mut assigned) = (Survey::default(), Vec::new());
    let mut take = |page: Profile| {
        shell.tick();
        match &model {
            Some(map) => assigned.push((page.id().to_owned(), map.assign(&page, &mut colours))),
            None => survey.add(page),
        }
    };
    match whole {
        Some(saved) => read_all(&saved, shell, take)?,
        None => report(&crawler.visit(&*fetch, &home, &mut take)?, "dead links", shell, |skipped| {
            if skipped.is_failure() { shell.fail(skipped) } else { shell.note(skipped) }
        }),
    }
    ensure!(survey.len() + assigned.len() > 0, "{}: no pages here", args.site.display());

    if model.is_none() {
        let clustering = clusterer.cluster(&survey, &mut colours);
        assigned
            .extend(survey.ids().zip(clustering.labels()).map(|(id, &class)| (id.to_owned(), Some(class))));
        let mut no_colours = Colours::default();
        let is_kept = args.out.is_some() || args.map.is_some();
        // Palettes cost requests, and only a map that is kept shows them.
        let map = SiteMap::new(&clustering, if is_kept { &mut colours } else { &mut no_colours });
        for (number, class) in map.classes().iter().enumerate() {
            shell.note(format_args!("{number}: {class}"));
        }
        // The rows are still printed if a file cannot be written: a crawl is costly to repeat.
        write_files(&args, &map, shell);
        if let Some(folder) = &args.wrappers {
            let pages = survey.urls().cloned().zip(clustering.labels().iter().copied());
            save_wrappers(&Scraper::propose(pages, &*fetch), folder, shell);
        }
    }
    report(colours.skipped(), "missing pictures and style sheets", shell, |skipped| shell.note(skipped));
    let mut out = shell.output();
    for (id, class) in assigned {
        out.json(&json!({ "id": id, "cluster": class }))?;
    }
    out.finish()
}

pub fn read_all(
    saved: &SavedSite,
    shell: &Shell,
    mut take: impl FnMut(Profile) + Send,
) -> anyhow::Result<()> {
    let profile = |(): &mut (), page: Result<_, webmine::source::Error>| {
        let page = page?;
        Profile::new(&page).map_err(|error| anyhow!("{}: {error}", page.id))
    };
    par_map(
        saved.pages(),
        || (),
        profile,
        |profile| {
            shell.ok(profile).into_iter().for_each(&mut take);
            Ok(())
        },
    )
}

/// Hands each fault to `tell`. What does not exist is only counted, as a mirror may lack thousands of files.
fn report(skipped: &[Skipped], what: &str, shell: &Shell, tell: impl Fn(&Skipped)) {
    let (missing, faults): (Vec<_>, Vec<_>) = skipped.iter().partition(|skipped| skipped.is_missing());
    faults.into_iter().for_each(tell);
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
