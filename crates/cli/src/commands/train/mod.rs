//! What `train` can fit, one model to a file.

mod keywords;
mod wrapper;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Keywords(keywords::Args),
    Wrapper(wrapper::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Keywords(args) => keywords::run(args, shell),
            Self::Wrapper(args) => wrapper::run(args, shell),
        }
    }
}
