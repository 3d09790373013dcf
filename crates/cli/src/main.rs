//! The `webmine` command: arguments, progress and printing around the library.

mod commands;
mod filter;
mod labelled;
mod layout;
mod messages;
mod network;
mod output;
mod overwrite;
mod parallel;
mod setup;
mod shell;
mod tables;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::shell::Shell;

/// Parsing allocates for every link and node, and mimalloc does that faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Mine the web, in Chinese and English: pages and feeds in; articles, reprints, keywords, categories,
/// topics, tone and alerts out.
///
/// Results are JSON Lines on standard output, in input order, so commands chain with pipes. A bad record is
/// named on standard error and the run goes on. Exit status: 0 all went well, 1 some input failed, 2 wrong
/// usage.
#[derive(Parser)]
#[command(name = "webmine", version, after_help = "Example:\n  webmine analyze pages/ --out results")]
#[command(mut_subcommand("train", |train| {
    train.after_help("Example:\n  webmine train classify filed.csv --out desks.model")
}))]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    options: shell::Options,
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let shell = Shell::new(cli.options);
    let result = shell.in_pool(|| {
        overwrite::check(&matches)?;
        cli.command.run(&shell)
    });
    shell.finish(result)
}
