//! The commands, one to a file.

mod completions;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Completions(args) => completions::run(args, shell),
        }
    }
}
