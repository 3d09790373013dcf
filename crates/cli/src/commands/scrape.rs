//! `webmine scrape`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use webmine::cluster::{Clusterer, Colours, Kind, Profile, Scraper, SiteMap, Survey, Wrapper};
use webmine::core::{Fetch, Url};
use webmine::crawl::Left;
use webmine::source::{PendingPage, SavedSite, as_url};

use super::cluster::{read_all, save_wrappers};
use super::crawl::{self, Reach};
use crate::network::Network;
use crate::output::Printing;
use crate::shell::{Shell, Usage};
use crate::tables::Tables;

const DEFAULT_BUDGET: usize = 1000;

/// Turn a site into records, or take a wrapper's fields from pages
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  webmine scrape https://shop.example/ --out shop.xlsx --wrappers rules/\n  \
    webmine scrape --model product.toml shop/products/"
)]
pub struct Args {
    /// One site: a URL to crawl from, a mirror folder or a WARC. With a wrapper's file as --model, any pages
    #[arg(required = true, value_name = "SITE")]
    inputs: Vec<OsString>,
    /// A wrapper, a folder of wrappers or a site map [default: find the kinds of page and their wrappers]
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    /// Save the wrappers that were found as DIR/<kind>.toml, to edit and give as --model
    #[arg(long, value_name = "DIR")]
    wrappers: Option<PathBuf>,
    /// Keep the crawl in this .warc.gz file or folder, from which a later run goes on
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// Crawl at most this many pages [default: 1000]
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    network: Network,
}

/// Where a site's kinds of page come from.
enum Kinds {
    Found(Survey),
    Mapped(SiteMap, Vec<Option<usize>>),
    Given(Scraper),
}

pub fn run(mut args: Args, shell: &Shell) -> anyhow::Result<()> {
    let printing = std::mem::take(&mut args.printing);
    let kinds = match &args.model {
        None => Kinds::Found(Survey::default()),
        Some(folder) if folder.is_dir() => Kinds::Given(Scraper::load(folder)?),
        Some(path) if SiteMap::is_stored_in(path) => Kinds::Mapped(SiteMap::load(path)?, Vec::new()),
        Some(path) => return scrape_pages(&Wrapper::load(path)?.zone(shell.zone()), &args, printing, shell),
    };
    match &args.inputs[..] {
        [site] => scrape_site(site, kinds, &args, printing, shell),
        _ => Err(Usage("give one site, or a wrapper's file as --model".into()).into()),
    }
}

fn scrape_pages(wrapper: &Wrapper, args: &Args, printing: Printing, shell: &Shell) -> anyhow::Result<()> {
    if args.budget.is_some() || args.save.is_some() || args.wrappers.is_some() || args.reach.is_set() {
        return Err(Usage(
            "a wrapper's file scrapes just the pages named; to crawl, give its folder as --model".into(),
        )
        .into());
    }
    let pages = args.network.reader(shell, &args.inputs).pages(&args.inputs).deferred();
    let scrape = |pending: PendingPage| {
        let (place, page) = (pending.place(), pending.load()?);
        let scraped = wrapper.scrape(&page).map_err(|error| anyhow!("{place}: {error}"))?;
        anyhow::Ok((place, page, scraped))
    };
    let mut out = Tables::open(printing, [wrapper].into_iter(), shell)?;
    shell.process(pages, scrape, |(place, page, scraped)| {
        if !scraped.fits {
            shell.fail(format_args!(
                "{place}: does not fit the wrapper: it is another kind of page, or the site has changed"
            ));
        } else if !scraped.missing.is_empty() {
            shell.note(format_args!("{place}: not found: {}", scraped.missing.join(", ")));
        }
        out.add(None, &page, &scraped)
    })?;
    out.finish(shell)
}

fn scrape_site(
    site: &OsStr,
    mut kinds: Kinds,
    args: &Args,
    printing: Printing,
    shell: &Shell,
) -> anyhow::Result<()> {
    let mut urls = Vec::new();
    let mut take = |page: Profile| {
        urls.push(page.url().clone());
        match &mut kinds {
            Kinds::Found(survey) => survey.add(page),
            Kinds::Mapped(map, classes) => classes.push(map.assign(&page, &mut Colours::default())),
            Kinds::Given(_) => {}
        }
    };
    // Every page is read twice, so a live site is saved first.
    let (client, scratch) = (args.network.client(shell, [site]), tempfile::tempdir()?);
    let fetch: Box<dyn Fetch> = if let Some(home) = as_url(site) {
        let crawler = args.reach.crawler(args.budget.map_or(DEFAULT_BUDGET, NonZeroUsize::get)).details(true);
        let path = args.save.clone().unwrap_or_else(|| scratch.path().join("site.warc.gz"));
        Box::new(crawl::save(&crawler, &*client, &home, &path, shell, |visit, _| {
            if !visit.is_copy {
                take(Profile::from_document(&visit.page.id, &visit.document));
            }
            Ok(())
        })?)
    } else if args.budget.is_some() || args.save.is_some() || args.reach.is_set() {
        return Err(Usage("a saved site is read whole: the options of a crawl need a URL".into()).into());
    } else {
        let saved = SavedSite::open(site, shell.reader().limit())?;
        read_all(&saved, shell, take)?;
        Box::new(saved)
    };
    let (scraper, map) = wrap(kinds, &urls, &*fetch);
    if let Some(folder) = &args.wrappers {
        save_wrappers(&scraper, folder, shell);
    }
    let out = Tables::open(printing, scraper.wrappers().map(|(_, wrapper)| wrapper), shell)?;
    write_records(&scraper.zone(shell.zone()), map.as_ref(), &urls, &*fetch, out, shell)
}

/// The wrappers for each kind of page, and the site's map unless they were given.
fn wrap(kinds: Kinds, urls: &[Url], fetch: &dyn Fetch) -> (Scraper, Option<SiteMap>) {
    let (map, classes) = match kinds {
        Kinds::Given(scraper) => return (scraper, None),
        Kinds::Mapped(map, classes) => (map, classes),
        Kinds::Found(survey) => {
            let clustering = Clusterer::default().colour(false).cluster(&survey, &mut Colours::default());
            (
                SiteMap::new(&clustering, &mut Colours::default()),
                clustering.labels().iter().copied().map(Some).collect(),
            )
        }
    };
    let pages = urls.iter().zip(classes).filter_map(|(url, class)| Some((url.clone(), class?)));
    (Scraper::propose(pages, fetch), Some(map))
}

fn write_records(
    scraper: &Scraper,
    map: Option<&SiteMap>,
    urls: &[Url],
    fetch: &dyn Fetch,
    mut out: Tables,
    shell: &Shell,
) -> anyhow::Result<()> {
    let scrape = |url: &Url| {
        let page = fetch.get(url).with_context(|| url.to_string())?.with_url(url.clone());
        let found = scraper.scrape(&page).with_context(|| url.to_string())?;
        anyhow::Ok((page, found.filter(|(_, scraped)| scraped.fits)))
    };
    let mut counts: BTreeMap<&Kind, usize> = BTreeMap::new();
    let mut empty = Left::default();
    shell.process(urls, scrape, |(page, found)| {
        if let Some((kind, scraped)) = found {
            *counts.entry(kind).or_default() += 1;
            out.add(Some(kind), &page, &scraped)?;
        } else if let Some(url) = &page.url {
            empty.add(url);
        }
        Ok(())
    })?;
    out.finish(shell)?;
    for (kind, wrapper) in scraper.wrappers() {
        shell.note(describe_kind(kind, wrapper, map, counts.get(kind).copied().unwrap_or(0)));
    }
    if let Some(example) = empty.example {
        shell.note(format_args!("pages that gave no record: {}, such as {example}", empty.count));
    }
    ensure!(
        !counts.is_empty(),
        "no page gave a record: the site may build its pages by scripts, or no wrapper fits"
    );
    Ok(())
}

fn describe_kind(kind: &Kind, wrapper: &Wrapper, map: Option<&SiteMap>, scraped: usize) -> String {
    let class = match (kind, map) {
        (Kind::Number(number), Some(map)) => format!(" ({})", map.classes()[*number]),
        _ => String::new(),
    };
    let mut names: Vec<_> = wrapper.fields().map(String::from).collect();
    names.extend(wrapper.lists().map(|list| format!("[{list}]")));
    format!("kind {kind}{class}: {scraped} scraped: {}", names.join(", "))
}
