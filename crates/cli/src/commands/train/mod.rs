//! What `train` can fit, one model to a file.

mod extract;
mod keywords;
mod wrapper;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Extract(extract::Args),
    Keywords(keywords::Args),
    Wrapper(wrapper::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Extract(args) => extract::run(args, shell),
            Self::Keywords(args) => keywords::run(args, shell),
            Self::Wrapper(args) => wrapper::run(args, shell),
        }
    }
}
