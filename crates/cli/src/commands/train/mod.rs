//! What `train` can fit, one model to a file.

mod classify;
mod dictionary;
mod extract;
mod keywords;
mod site;
mod tone;
mod wrapper;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Extract(extract::Args),
    Keywords(keywords::Args),
    Dictionary(dictionary::Args),
    Classify(classify::Args),
    Tone(tone::Args),
    Wrapper(wrapper::Args),
    Site(site::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Extract(args) => extract::run(args, shell),
            Self::Keywords(args) => keywords::run(args, shell),
            Self::Dictionary(args) => dictionary::run(args, shell),
            Self::Classify(args) => classify::run(args, shell),
            Self::Tone(args) => tone::run(args, shell),
            Self::Wrapper(args) => wrapper::run(args, shell),
            Self::Site(args) => site::run(args, shell),
        }
    }
}
