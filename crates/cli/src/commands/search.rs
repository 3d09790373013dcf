//! `webmine search`, and the opening of saved articles that `brief` shares.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::bail;
use webmine::classify::Polarity;
use webmine::monitor::{Config, Saved, Selection};
use webmine::text::Query;

use crate::filter::Filters;
use crate::output::Printing;
use crate::shell::{Shell, is_config};

/// Find or export the articles that watch has stored (the last to arrive first) or analyze has written
#[derive(clap::Args)]
#[command(
    visible_alias = "export",
    after_help = "Examples:\n  webmine search news.db '地震 NOT title:演练' --limit 20\n  \
        webmine export watch.toml --subject 青屿港 --tone negative --since 7d --out bad-news.xlsx"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// A topic query [default: every article]
    query: Option<Query>,
    /// Print at most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Keep only these tones, or with --subject these tones towards it
    #[arg(long, value_name = "TONE,...", value_delimiter = ',')]
    tone: Vec<Polarity>,
    /// Keep only articles on this configured topic, or with this `topic`
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,
    /// Keep only articles that name this configured subject
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    printing: Printing,
}

#[derive(clap::Args)]
pub struct Source {
    /// A store, the configuration (.toml) that names it, or a folder that analyze wrote
    #[arg(value_name = "STORE_OR_DIR")]
    saved: PathBuf,
    /// The configuration, for its subjects, topics, title and language
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Source {
    pub fn open(self, shell: &Shell) -> anyhow::Result<(Saved, Config)> {
        let is_config = is_config(&self.saved);
        let config = shell.config(if is_config { Some(&self.saved) } else { self.config.as_deref() })?;
        Ok((Saved::open(if is_config { &config.store } else { &self.saved })?, config))
    }
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let (saved, config) = args.source.open(shell)?;
    let filter = args.filters.filter(shell)?;
    let mut selection = Selection::default();
    selection.tones = args.tone;
    selection.topic = args.topic;
    if let Some(name) = args.subject {
        // It may be an alias.
        selection.subject = Some(config.subjects.get(&name).map_or(name, |subject| subject.name().into()));
    }

    let mut out = shell.output_to(args.printing)?;
    let limit = args.limit.unwrap_or(usize::MAX);
    let mut count = 0;
    let mut printed = Ok(());
    let searched = saved.search(args.query.as_ref(), |found| {
        if count < limit && selection.keeps(&found.record, found.standing()) {
            if filter.keeps(&found.record.article) {
                count += 1;
                printed = out.row(&found.row);
            } else if filter.misses_date(&found.record.article) {
                shell.messages.count("undated, under a date filter", 1);
            }
        }
        count < limit && printed.is_ok()
    });
    printed?;
    shell.ok(searched);
    if count == 0 {
        check_names(&saved, &config, &selection)?;
    }
    out.finish()
}

/// A mistyped topic or subject would otherwise just find nothing.
fn check_names(saved: &Saved, config: &Config, selection: &Selection) -> anyhow::Result<()> {
    // A name in the configuration is right, whether or not an article has it. Any other is sought in the articles.
    let mut has_topic =
        selection.topic.as_ref().is_none_or(|name| config.topics.iter().any(|topic| topic.name == *name));
    let mut has_subject = selection.subject.as_ref().is_none_or(|name| config.subjects.get(name).is_some());
    let mut by_topic = Selection::default();
    by_topic.topic.clone_from(&selection.topic);
    let mut by_subject = Selection::default();
    by_subject.subject.clone_from(&selection.subject);
    let mut topics = BTreeSet::new();
    let mut subjects = BTreeSet::new();
    saved.search(None, |found| {
        has_topic |= by_topic.keeps(&found.record, found.standing());
        has_subject |= by_subject.keeps(&found.record, found.standing());
        topics.extend(found.record.notes.on_topics);
        subjects.extend(found.record.notes.subject_tones.into_keys());
        !(has_topic && has_subject)
    })?;
    if !has_topic {
        bail!("no article is on that topic; the configured topics that have articles are {topics:?}");
    } else if !has_subject {
        bail!(
            "no article was analysed for that subject; the configured subjects that have articles are {subjects:?}"
        );
    }
    Ok(())
}
