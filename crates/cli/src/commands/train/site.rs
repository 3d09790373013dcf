//! `webmine train site`.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail};
use webmine::core::decode;
use webmine::site::{Method, Model, Part, Site, Trainer};
use webmine::source::{Row, as_url};

use crate::commands::site::{Limits, open};
use crate::network::Network;
use crate::shell::{Shell, Usage};

/// Fit a model of whole sites, from rows with `id` and `label`
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  webmine train site labels.csv --root mirrors --out sectors.model\n  \
    webmine train site more.csv --fetch --update sectors.model --out sectors.model")]
pub struct Args {
    /// A JSON Lines, CSV or TSV file, or - for standard input
    rows: OsString,
    /// The folder that holds each site, as the mirror folder <id> or as <id>.warc or <id>.warc.gz
    #[arg(long, value_name = "DIR", required_unless_present = "fetch")]
    root: Option<PathBuf>,
    /// Crawl the `url` of each row that has no saved site
    #[arg(long)]
    fetch: bool,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// `linear`, or the published `msc`, `two-phase`, `page-hmt`, `zero-order` or `super-knn`
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Switch off parts of a published method: `dom`, `fusion`, `neighbours`, `reclassification`,
    /// `block-denoising`, `page-denoising`, `pruning`
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    without: Vec<Part>,
    /// Denoise by the words in this file, one entry a line [default: learn them]
    #[arg(long, value_name = "FILE")]
    thesaurus: Option<PathBuf>,
    /// Add the sites to what this model has learnt, keeping its method
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "without", "thesaurus"])]
    update: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    network: Network,
}

impl Args {
    fn trainer(&self) -> anyhow::Result<Trainer> {
        let mut trainer = Trainer::default().method(self.method);
        for &part in &self.without {
            trainer = trainer.without(part);
        }
        if let Some(path) = &self.thesaurus {
            let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
            trainer = trainer.thesaurus(decode(&bytes, None).text.lines());
        }
        trainer.check().map_err(|error| Usage(error.to_string()))?;
        Ok(trainer)
    }

    /// The path or URL of a row's site.
    fn locate(&self, row: &Row) -> anyhow::Result<OsString> {
        let id = row.id();
        let is_plain = Path::new(&*id).components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain && let Some(root) = &self.root {
            for ending in ["", ".warc", ".warc.gz"] {
                let path = root.join(format!("{id}{ending}"));
                if path.exists() {
                    return Ok(path.into());
                }
            }
        }
        match row.get("url").map(|url| OsString::from(url.trim())) {
            Some(url) if as_url(&url).is_none() => bail!("`url` does not start with http:// or https://"),
            Some(url) if self.fetch => Ok(url),
            Some(_) => bail!("--root holds no site `{id}`; add --fetch to crawl the row's `url`"),
            None => bail!("--root holds no site `{id}`, and the row has no `url`"),
        }
    }
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let trainer = args.trainer()?;
    let earlier = args.update.as_ref().map(Model::load).transpose()?;
    let mut listed = Vec::new();
    for row in shell.reader().rows(&args.rows)?.filter_map(|row| shell.ok(row)) {
        let Some(label) = shell.ok(row.require("label")).map(|label| label.trim().to_owned()) else {
            continue;
        };
        if earlier.as_ref().is_some_and(|model| model.label(&label).is_err()) {
            shell.fail(format_args!("{}: an update cannot add the label `{label}`; train anew", row.place()));
        } else if let Some(name) = shell.ok(args.locate(&row).with_context(|| row.place().to_string())) {
            listed.push((name, label));
        }
    }

    let client = args.network.client(shell, listed.iter().map(|(name, _)| name));
    let crawl = |(name, label): (OsString, String)| {
        let site = open(&name, &client, shell)?;
        let read = Site::crawl(&*site.fetch, &site.home, args.limits.budget()).context(site.id.clone())?;
        let mut blocks = read.pages().iter().flat_map(|page| &page.blocks);
        anyhow::ensure!(
            blocks.any(|block| !block.text.trim().is_empty()),
            "{}: has no text to learn from",
            site.id
        );
        Ok((read, label))
    };
    let mut sites = Vec::new();
    shell.process(listed, crawl, |site| {
        sites.push(site);
        Ok(())
    })?;
    anyhow::ensure!(!sites.is_empty(), "no site could be read, so no model was written");

    let model = match earlier {
        Some(model) => model.updated(&sites)?,
        None => trainer.fit(&sites)?,
    };
    model.save(&args.out)?;
    let pages: usize = sites.iter().map(|(site, _)| site.pages().len()).sum();
    shell.note(format_args!(
        "learnt from {} sites ({pages} pages); labels: {}",
        sites.len(),
        model.labels().join(", ")
    ));
    Ok(())
}
