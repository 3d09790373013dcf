//! `webmine site`, and what it shares with `train site` and `discover`.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use serde::Serialize;
use webmine::core::{Fetch, Url, without_credentials};
use webmine::site::{Budget, Categories, Model, Verdict};
use webmine::source::http::Client;
use webmine::source::{Ids, SavedSite, as_url};

use crate::network::Network;
use crate::shell::{Shell, Usage};

const REQUESTS_PER_PAGE: usize = 10;

/// Classify whole sites, each from as few of its pages as will do
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  webmine site https://harbour.example/\n  webmine site --model sectors.model mirrors/*"
)]
pub struct Args {
    /// Mirror folders, WARC files of one site each, or the URLs of home pages
    #[arg(required = true, value_name = "SITE")]
    sites: Vec<OsString>,
    /// A model from `webmine train site` [default: the 16 built-in news categories]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Under this confidence the label is "unknown" [default: 0.4, or 0 with --model]
    #[arg(long, value_name = "SHARE")]
    min_confidence: Option<f32>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    network: Network,
}

#[derive(clap::Args)]
pub struct Limits {
    /// The most pages to open on one site [default: 20]
    #[arg(long, value_name = "N")]
    max_pages: Option<NonZeroUsize>,
    /// The most addresses to try on one site, dead links included [default: 200, or 10 for each of --max-pages]
    #[arg(long, value_name = "N")]
    max_requests: Option<NonZeroUsize>,
    /// The most links between the home page and another page [default: no limit]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
}

impl Limits {
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(pages) = self.max_pages.map(NonZeroUsize::get) {
            budget = budget.pages(pages).requests(pages.saturating_mul(REQUESTS_PER_PAGE));
        }
        if let Some(requests) = self.max_requests {
            budget = budget.requests(requests.get());
        }
        budget.depth(self.max_depth.unwrap_or(usize::MAX))
    }
}

/// A site's row.
#[derive(Serialize)]
pub struct Classified<'a> {
    pub id: &'a str,
    #[serde(flatten)]
    pub verdict: &'a Verdict,
}

/// A site that is ready to be read.
pub struct Opened {
    pub id: String,
    pub fetch: Arc<dyn Fetch>,
    pub home: Url,
}

/// Opens a URL, a mirror folder or a WARC.
pub fn open(name: &OsStr, client: &Arc<Client>, shell: &Shell) -> anyhow::Result<Opened> {
    if let Some(url) = as_url(name) {
        let home = without_credentials(&url);
        return Ok(Opened { id: home.to_string(), fetch: client.clone(), home });
    }
    let site = SavedSite::open(name, shell.reader().limit())?;
    shell.fail_all(site.damage());
    Ok(Opened { id: site.name().into(), home: site.home().clone(), fetch: Arc::new(site) })
}

pub fn check_confidence(min_confidence: Option<f32>) -> Result<(), Usage> {
    if min_confidence.is_some_and(|min_confidence| !(0.0..=1.0).contains(&min_confidence)) {
        return Err(Usage("--min-confidence takes a number from 0 to 1".into()));
    }
    Ok(())
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    check_confidence(args.min_confidence)?;
    let (budget, min_confidence) = (args.limits.budget(), args.min_confidence);
    let model = args.model.as_ref().map(Model::load).transpose()?.map(|model| model.with_budget(budget));
    let judge = |fetch: &dyn Fetch, home: &Url| match (&model, min_confidence) {
        (Some(model), _) => Ok(model.classify(fetch, home)?.or_unknown(min_confidence.unwrap_or(0.0))),
        (None, Some(min_confidence)) => {
            Categories::default().budget(budget).min_confidence(min_confidence).classify(fetch, home)
        }
        (None, None) => Categories::default().budget(budget).classify(fetch, home),
    };
    let client = args.network.client(shell, &args.sites);
    let classify = |name: &OsString| {
        let Opened { id, fetch, home } = open(name, &client, shell)?;
        let verdict = judge(&*fetch, &home).with_context(|| id.clone())?;
        anyhow::Ok((id, verdict))
    };
    let mut out = shell.output();
    let mut ids = Ids::default();
    shell.process(&args.sites, classify, |(id, verdict)| {
        out.json(&Classified { id: &ids.claim(id), verdict: &verdict })
    })?;
    out.finish()
}
