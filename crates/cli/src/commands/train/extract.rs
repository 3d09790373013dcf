//! `webmine train extract`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context;
use webmine::density::{Example, Trainer};
use webmine::source::PendingPage;

use crate::network::Network;
use crate::shell::Shell;

/// Fit the block model and the density threshold to pages whose text you know
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine train extract pages/ --examples corrected.jsonl --out extract.model"
)]
pub struct Args {
    /// HTML files, folders of them, WARC files or URLs
    #[arg(required = true)]
    pages: Vec<OsString>,
    /// Rows with a page's `id` and its right `text`, such as corrected output of `webmine extract`
    #[arg(long, value_name = "ROWS")]
    examples: OsString,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from nothing instead of correcting the built-in model; this needs hundreds of sites
    #[arg(long)]
    from_scratch: bool,
    /// For the threshold: how many times worse it is to lose body text than to keep other text
    #[arg(long, value_name = "RATIO", default_value_t = 1.0, value_parser = positive)]
    loss_ratio: f32,
    #[command(flatten)]
    network: Network,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio: &f32| ratio.is_finite() && *ratio > 0.0)
        .ok_or("expected a number above 0")
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut rows = BTreeMap::new();
    for row in shell.reader().rows(&args.examples)?.filter_map(|row| shell.ok(row)) {
        if let Some(earlier) = rows.insert(row.id().into_owned(), row) {
            shell.fail(format_args!(
                "{}: a later row has the same id, and replaces this one",
                earlier.place()
            ));
        }
    }
    let label = |page: PendingPage| {
        let place = page.place();
        let mut page = page.load()?;
        let Some(row) = rows.get(&page.id) else { return Ok(None) };
        page.url = page.url.or_else(|| row.get("url")?.parse().ok());
        let example = row
            .require("text")
            .map_err(Into::into)
            .and_then(|text| Example::new(&page, &text).context(place));
        anyhow::Ok(Some((page.id, example)))
    };
    let mut examples = Vec::new();
    let mut used = Vec::new();
    let pages = args.network.reader(shell, &args.pages).pages(&args.pages).deferred();
    shell.process(pages, label, |labelled| {
        if let Some((id, example)) = labelled {
            used.push(id);
            examples.extend(shell.ok(example));
        }
        Ok(())
    })?;
    for id in &used {
        rows.remove(id);
    }
    for (id, row) in &rows {
        shell.fail(format_args!("{}: no page has the id {id:?}", row.place()));
    }

    let trainer = if args.from_scratch { Trainer::from_scratch() } else { Trainer::default() };
    let model = trainer.loss_ratio(args.loss_ratio).fit(&examples)?;
    model.save(&args.out)?;
    shell.note(format_args!(
        "{}: fitted to {} pages; the density threshold is {}",
        args.out.display(),
        examples.len(),
        model.threshold()
    ));
    Ok(())
}
