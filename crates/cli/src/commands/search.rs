//! `webmine search`.

use std::path::PathBuf;

use webmine::monitor::Error;
use webmine::monitor::store::Store;
use webmine::text::Query;

use crate::filter::Filters;
use crate::output::Printing;
use crate::shell::Shell;

/// Find or export the articles that watch has stored, the last to arrive first
#[derive(clap::Args)]
#[command(
    visible_alias = "export",
    after_help = "Examples:\n  webmine search news.db '地震 NOT title:演练' --limit 20\n  webmine export news.db --csv > news.csv"
)]
pub struct Args {
    /// The store, or the configuration (.toml) that names it
    store: PathBuf,
    /// A topic query [default: every article]
    query: Option<Query>,
    /// Print at most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let is_config = args.store.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let store = Store::open(if is_config { shell.config(Some(&args.store))?.store } else { args.store })?;
    let filter = args.filters.filter(shell)?;
    let mut out = shell.output_to(args.printing)?;
    let (mut left, mut printed) = (args.limit.unwrap_or(usize::MAX), Ok(()));
    let searched = store.search(args.query.as_ref(), |stored| {
        if left > 0 && filter.keeps(&stored.record.article) {
            left -= 1;
            printed = out.row(&stored.row());
        }
        left > 0 && printed.is_ok()
    });
    printed?;
    match searched {
        Err(damage @ Error::Damaged { .. }) => shell.fail(damage),
        searched => searched?,
    }
    out.finish()
}
