//! `webmine watch`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use webmine::monitor::store::Store;
use webmine::monitor::watch::{Notice, Tally, Until, Watch};
use webmine::monitor::{Error, Pipeline};

use crate::network::Network;
use crate::shell::{Shell, Usage};

/// Poll feeds into a store, raise alerts and refresh the report
///
/// Each new alert is also printed as a row. Stop it at any moment: nothing is lost.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine watch watch.toml --once")]
pub struct Args {
    /// The TOML file that names feeds, topics and alerts
    config: PathBuf,
    /// Poll once and end
    #[arg(long)]
    once: bool,
    /// Send again the alerts that webhooks refused, or those with these ids, in one poll
    #[arg(long, value_name = "ID", num_args = 0..)]
    resend: Option<Vec<String>>,
    #[command(flatten)]
    network: Network,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(Some(&args.config))?;
    anyhow::ensure!(!config.feeds.is_empty(), Usage(format!("{}: names no `feeds`", args.config.display())));
    if let Some(ids) = &args.resend {
        let count = Store::open(&config.store)?.resend(ids)?;
        shell.note(format_args!("alerts to send again: {count}"));
        if count < ids.len() {
            shell.fail("not every id is that of a refused alert");
        }
    }
    let client = args.network.client_of(shell, &config);
    let mut watch = match Watch::open(Pipeline::new(config)?, client) {
        Err(Error::Busy(_)) if args.resend.is_some() => {
            shell.note("the watch that is running will send them");
            return Ok(());
        }
        Err(error @ Error::Config(_)) => return Err(Usage(error.to_string()).into()),
        watch => watch?,
    };
    let until = if args.once || args.resend.is_some() { Until::OnePoll } else { Until::Stopped };
    let mut printed = Ok(());
    watch.run(until, |notice| {
        match notice {
            Notice::Alert(alert) => {
                let mut out = shell.output();
                printed = out.json(&alert).and_then(|()| out.finish());
            }
            Notice::Failure(error) => shell.fail(error),
            Notice::Polled(Tally { articles, corrections, alerts, .. }) => {
                shell.note(format_args!(
                    "new articles: {articles}, corrected: {corrections}, alerts: {alerts}"
                ));
            }
            _ => {}
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed
}
