//! The commands, one to a file.

mod aggregate;
mod analyze;
mod brief;
mod classify;
mod cluster;
mod completions;
mod crawl;
mod dedup;
mod discover;
mod evaluate;
mod extract;
mod feed;
mod harvest;
mod keywords;
mod names;
mod scrape;
mod search;
mod site;
mod stage;
mod tone;
mod topics;
mod train;
mod watch;

use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Analyze(analyze::Args),
    Extract(extract::Args),
    Dedup(dedup::Args),
    Keywords(keywords::Args),
    Names(names::Args),
    Classify(classify::Args),
    Tone(tone::Args),
    Topics(topics::Args),
    Feed(feed::Args),
    Aggregate(aggregate::Args),
    Watch(watch::Args),
    Search(search::Args),
    Brief(brief::Args),
    Crawl(crawl::Args),
    Cluster(cluster::Args),
    Scrape(scrape::Args),
    Site(site::Args),
    Discover(discover::Args),
    Harvest(harvest::Args),
    /// Fit a model on your own labelled data
    #[command(subcommand)]
    Train(train::Command),
    Evaluate(evaluate::Args),
    Completions(completions::Args),
    Stage(stage::Args),
}

impl Command {
    pub fn run(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Analyze(args) => analyze::run(args, shell),
            Self::Extract(args) => extract::run(args, shell),
            Self::Dedup(args) => dedup::run(args, shell),
            Self::Keywords(args) => keywords::run(args, shell),
            Self::Names(args) => names::run(args, shell),
            Self::Classify(args) => classify::run(args, shell),
            Self::Tone(args) => tone::run(args, shell),
            Self::Topics(args) => topics::run(args, shell),
            Self::Feed(args) => feed::run(args, shell),
            Self::Aggregate(args) => aggregate::run(args, shell),
            Self::Watch(args) => watch::run(args, shell),
            Self::Brief(args) => brief::run(args, shell),
            Self::Search(args) => search::run(args, shell),
            Self::Crawl(args) => crawl::run(args, shell),
            Self::Cluster(args) => cluster::run(args, shell),
            Self::Scrape(args) => scrape::run(args, shell),
            Self::Site(args) => site::run(args, shell),
            Self::Discover(args) => discover::run(args, shell),
            Self::Harvest(args) => harvest::run(args, shell),
            Self::Train(command) => command.run(shell),
            Self::Evaluate(args) => evaluate::run(args, shell),
            Self::Completions(args) => completions::run(args, shell),
            Self::Stage(args) => stage::run(args, shell),
        }
    }
}
