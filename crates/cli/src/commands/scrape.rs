//! `webmine scrape`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::anyhow;
use webmine::cluster::{Scraped, Wrapper};
use webmine::source::{PendingPage, par_map};

use crate::network::Network;
use crate::shell::Shell;

/// Take a wrapper's fields and records from pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine scrape --model product.toml shop/products/")]
pub struct Args {
    /// HTML files, folders, WARC files, URLs or -
    #[arg(required = true)]
    pages: Vec<OsString>,
    /// A wrapper from `train wrapper`, or your own
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    #[command(flatten)]
    network: Network,
}

#[derive(serde::Serialize)]
struct Row {
    id: String,
    #[serde(flatten)]
    scraped: Scraped,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let wrapper = Wrapper::load(&args.model)?;
    let pages = args.network.reader(shell, &args.pages).pages(&args.pages).deferred();
    let scrape = |(): &mut (), pending: PendingPage| {
        let (place, page) = (pending.place(), pending.load()?);
        let scraped = wrapper.scrape(&page).map_err(|error| anyhow!("{place}: {error}"))?;
        anyhow::Ok((place, Row { id: page.id, scraped }))
    };
    let mut out = shell.output();
    par_map(
        pages,
        || (),
        scrape,
        |result| {
            shell.tick();
            let Some((place, row)) = shell.ok(result) else { return Ok(()) };
            if !row.scraped.fits {
                shell.fail(format_args!(
                    "{place}: does not fit the wrapper: it is another kind of page, or the site has changed"
                ));
            } else if !row.scraped.missing.is_empty() {
                shell.note(format_args!("{place}: not found: {}", row.scraped.missing.join(", ")));
            }
            out.json(&row)
        },
    )?;
    out.finish()
}
