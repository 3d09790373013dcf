//! `webmine completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::shell::Shell;

/// Print a script that completes webmine's commands in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine completions bash > ~/.local/share/bash-completion/completions/webmine"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "webmine", &mut script);
    let mut out = shell.output();
    out.with(|out| out.write_all(&script))?;
    out.finish()
}
