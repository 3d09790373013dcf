//! `webmine watch`.

use std::path::PathBuf;
use std::time::Instant;

use webmine::monitor::Pipeline;
use webmine::monitor::watch::Watch;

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
    #[command(flatten)]
    network: Network,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(Some(&args.config))?;
    anyhow::ensure!(!config.feeds.is_empty(), Usage(format!("{}: names no `feeds`", args.config.display())));
    let interval = config.interval;
    let client = args.network.or_delay(config.delay).client(shell, &config.feeds);
    let mut watch = Watch::open(Pipeline::new(config)?, client)?;
    loop {
        let started = Instant::now();
        let round = watch.poll()?;
        round.failures.iter().for_each(|error| shell.fail(error));
        shell.note(format_args!("new articles: {}, alerts: {}", round.articles, round.alerts.len()));
        let mut out = shell.output();
        round.alerts.iter().try_for_each(|alert| out.json(alert))?;
        out.finish()?;
        if args.once {
            return Ok(());
        }
        std::thread::sleep(interval.saturating_sub(started.elapsed()));
    }
}
