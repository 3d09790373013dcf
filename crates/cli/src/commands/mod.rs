//! The commands, one to a file.

mod completions;
mod dedup;
mod topics;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Dedup(dedup::Args),
    Topics(topics::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Dedup(args) => dedup::run(args, shell),
            Self::Topics(args) => topics::run(args, shell),
            Self::Completions(args) => completions::run(args, shell),
        }
    }
}
