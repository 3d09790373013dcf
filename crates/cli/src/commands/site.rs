//! `webmine site`, and what it shares with `train site` and `discover`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use serde::Serialize;
use webmine::core::{Fetch, Url, without_credentials};
use webmine::site::{Budget, Model, Verdict};
use webmine::source::http::Client;
use webmine::source::{Archive, Ids, Mirror, as_url, par_map};

use crate::network::Network;
use crate::shell::Shell;

/// Classify whole sites, each from as few of its pages as will do
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine site --model sectors.model mirrors/* https://harbour.example/")]
pub struct Args {
    /// Mirror folders, WARC files of one site each, or the URLs of home pages
    #[arg(required = true, value_name = "SITE")]
    sites: Vec<OsString>,
    /// A model from `webmine train site`
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    network: Network,
}

#[derive(clap::Args)]
pub struct Limits {
    /// The most pages to open on one site [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_pages: Option<u32>,
    /// The most addresses to try on one site, dead links included [default: 200, or 10 for each of --max-pages]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_requests: Option<u32>,
    /// The most links between the home page and another page [default: no limit]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
}

impl Limits {
    pub fn budget(&self) -> Budget {
        let (pages, requests) = (self.max_pages.map(|n| n as usize), self.max_requests.map(|n| n as usize));
        let budget = pages.into_iter().fold(Budget::default(), Budget::pages);
        let budget = requests
            .or(pages.map(|pages| pages.saturating_mul(10)))
            .into_iter()
            .fold(budget, Budget::requests);
        self.max_depth.into_iter().fold(budget, Budget::depth)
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
    let (path, limit) = (Path::new(name), shell.reader().limit());
    // `.` and `..` are known by the name of the folder that they stand for.
    let named =
        if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
    let id = named.file_name().unwrap_or(name).to_string_lossy().into_owned();
    if !path.is_file() {
        let mirror = Mirror::open(path)?.max_bytes(limit);
        let home = mirror.home();
        anyhow::ensure!(home.path() != "/", "{}: has no home page, such as index.html", path.display());
        return Ok(Opened { id, home, fetch: Arc::new(mirror) });
    }
    let lower = id.to_ascii_lowercase();
    let stem = lower.strip_suffix(".gz").unwrap_or(&lower).strip_suffix(".warc");
    let stem = stem
        .with_context(|| format!("{}: a site is a folder, a WARC or a URL, not one page", path.display()))?;
    let archive = Archive::open(path)?.max_bytes(limit);
    archive.damage().iter().for_each(|error| shell.fail(error));
    let home = archive.home().with_context(|| format!("{}: holds no web page", path.display()))?.clone();
    Ok(Opened { id: id[..stem.len()].into(), home, fetch: Arc::new(archive) })
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let model = Model::load(&args.model)?.with_budget(args.limits.budget());
    let client = args.network.client(shell, &args.sites);
    let classify = |(): &mut (), name: &OsString| {
        let Opened { id, fetch, home } = open(name, &client, shell)?;
        let verdict = model.classify(&*fetch, &home).with_context(|| id.clone())?;
        anyhow::Ok((id, verdict))
    };
    let (mut out, mut ids) = (shell.output(), Ids::default());
    par_map(
        &args.sites,
        || (),
        classify,
        |result| {
            shell.tick();
            let Some((id, verdict)) = shell.ok(result) else { return Ok(()) };
            out.json(&Classified { id: &ids.claim(id), verdict: &verdict })
        },
    )?;
    out.finish()
}
