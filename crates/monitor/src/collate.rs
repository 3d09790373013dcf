//! Many articles together: their reprints, events, topics and report.

use std::borrow::Borrow;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use webmine_core::Article;
use webmine_dedup::Dedup;
use webmine_opinion::{Analysis, Grouping, Item, Mention, Profile, TopicStats};

use crate::config::Config;
use crate::draft::Draft;
use crate::report::Report;
use crate::subjects::SubjectStats;
use crate::{Error, Notes, Record, Standing};

/// Articles, each with its reprint group, event and topic. Their texts are not needed, and may be empty.
#[derive(Debug)]
pub struct Results {
    articles: Vec<Record>,
    standings: Standings,
}

/// For each article, the position of the first of its reprint group, its event and its topic.
#[derive(Debug)]
pub(crate) struct Standings {
    firsts: Vec<usize>,
    grouping: Grouping,
}

impl Standings {
    /// Finds events and topics. Of `articles` only ids and times are read.
    pub fn new<'p>(
        articles: &[impl Borrow<Article>],
        profile: impl Fn(usize) -> &'p Profile,
        firsts: Vec<usize>,
    ) -> Self {
        let mut order: Vec<usize> = (0..articles.len()).collect();
        order.sort_by_cached_key(|&at| articles[at].borrow().order());
        let item = |&at: &usize| Item {
            profile: profile(at),
            published: articles[at].borrow().published,
            group: firsts[at],
        };
        let sorted = webmine_opinion::group(&order.iter().map(item).collect::<Vec<_>>());
        let mut grouping = sorted.clone();
        for (rank, &at) in order.iter().enumerate() {
            grouping.events[at] = order[sorted.events[rank]];
            grouping.topics[at] = order[sorted.topics[rank]];
        }
        Self { firsts, grouping }
    }

    /// Where the article at a position stands.
    pub fn of<'a>(&self, articles: &'a [impl Borrow<Article>], position: usize) -> Standing<'a> {
        let id = |of: &[usize]| articles[of[position]].borrow().id.as_str();
        Standing {
            group: id(&self.firsts),
            event: id(&self.grouping.events),
            topic: id(&self.grouping.topics),
        }
    }
}

impl Results {
    /// Groups reprints by the default settings, then finds events and topics.
    /// [`Pipeline::collate`](crate::Pipeline::collate) takes a configuration's settings.
    pub fn new(articles: Vec<Record>) -> Self {
        Self::with_settings(articles, &Dedup::default())
    }

    /// The texts are dropped once the reprints are known, to save memory.
    pub(crate) fn with_settings(mut articles: Vec<Record>, dedup: &Dedup) -> Self {
        let firsts = dedup.group(&articles).firsts().to_vec();
        for record in &mut articles {
            record.article.text = String::new();
        }
        Self::with_groups(articles, firsts)
    }

    /// Finds events and topics, given for each article the position of the first of its reprint group.
    ///
    /// # Panics
    /// If `firsts` does not have one such position for each article.
    pub fn with_groups(articles: Vec<Record>, firsts: Vec<usize>) -> Self {
        assert!(firsts.len() == articles.len() && firsts.iter().all(|&first| first < articles.len()));
        let standings = Standings::new(&articles, |at| &articles[at].profile, firsts);
        Self { articles, standings }
    }

    pub(crate) fn with_standings(articles: Vec<Record>, standings: Standings) -> Self {
        Self { articles, standings }
    }

    /// The articles, in the order given.
    pub fn articles(&self) -> &[Record] {
        &self.articles
    }

    /// Where the article at a position stands.
    ///
    /// # Panics
    /// If there is no such article.
    pub fn standing(&self, position: usize) -> Standing<'_> {
        self.standings.of(&self.articles, position)
    }

    /// The facts of every article, for an [`Analysis`].
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        self.articles.iter().enumerate().map(|(position, one)| one.mention(self.standing(position))).collect()
    }

    /// How many reprint groups there are.
    pub fn stories(&self) -> usize {
        self.standings.firsts.iter().enumerate().filter(|(position, first)| position == *first).count()
    }

    /// Writes `topics.jsonl`, `subjects.jsonl` and `report.html` into a folder, and returns the number of topics.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn write(&self, config: &Config, folder: &Path) -> Result<usize, Error> {
        let (drafts, topics) = self.draft(config, folder)?;
        drafts.into_iter().try_for_each(Draft::commit)?;
        Ok(topics)
    }

    /// Writes only the rows of `topics.jsonl`, to a file of any name.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_topics(&self, config: &Config, path: &Path) -> Result<(), Error> {
        let mentions = self.mentions();
        draft_rows(&topics(&Analysis::new(&mentions), config, |position| &self.articles[position]), path)?
            .commit()
    }

    pub(crate) fn draft(&self, config: &Config, folder: &Path) -> Result<([Draft; 3], usize), Error> {
        let mentions = self.mentions();
        let analysis = Analysis::new(&mentions);
        let topics = topics(&analysis, config, |position| &self.articles[position]);
        let rows = draft_rows(&topics, &folder.join("topics.jsonl"))?;
        let subjects = subjects(&analysis, config, |position| &self.articles[position]);
        let subject_rows = draft_rows(&subjects, &folder.join("subjects.jsonl"))?;
        let notes: Vec<_> = self.articles.iter().map(|record| &record.notes).collect();
        let report = report(&analysis, &topics, &subjects, &notes, config);
        let page = Draft::write(&folder.join("report.html"), |out| report.write(out))?;
        Ok(([rows, subject_rows, page], topics.len()))
    }
}

fn draft_rows(rows: &[impl Serialize], path: &Path) -> Result<Draft, Error> {
    Draft::write(path, |out| {
        for row in rows {
            serde_json::to_writer(&mut *out, row)?;
            out.write_all(b"\n")?;
        }
        Ok(())
    })
}

/// The configured topics, then the found ones.
pub(crate) fn topics<'a>(
    analysis: &Analysis<'a>,
    config: &'a Config,
    article: impl Fn(usize) -> &'a Record,
) -> Vec<TopicStats<'a>> {
    let defined = config.topics.iter().map(|topic| {
        let is_on = |&position: &usize| article(position).notes.on_topics.contains(&topic.name);
        analysis.defined(&topic.name, (0..analysis.mentions().len()).filter(is_on))
    });
    defined.chain(analysis.found()).collect()
}

/// The configured subjects, over the configured period.
pub(crate) fn subjects<'a>(
    analysis: &Analysis<'a>,
    config: &'a Config,
    article: impl Fn(usize) -> &'a Record,
) -> Vec<SubjectStats<'a>> {
    SubjectStats::all(&config.subjects, analysis, article, config.period_days.map(usize::from))
}

/// The report as the configuration has it. `notes` has those of each of the analysis's mentions.
pub(crate) fn report<'a>(
    analysis: &'a Analysis<'a>,
    topics: &'a [TopicStats<'a>],
    subjects: &'a [SubjectStats<'a>],
    notes: &'a [&'a Notes],
    config: &'a Config,
) -> Report<'a> {
    Report::new(analysis, topics)
        .subjects(subjects, notes)
        .language(config.language)
        .title(config.title.as_deref().unwrap_or_default())
        .max_listed(config.max_listed)
}
