//! From annotated articles to their events, topics and report.

use std::io::{self, Write};
use std::path::Path;

use webmine_learn::file::AtomicFile;
use webmine_opinion::{Analysis, Grouping, Item, Mention, TopicStats};

use crate::config::Config;
use crate::report::Report;
use crate::{Annotated, Error, Standing};

/// Articles, each with its reprint group, event and topic. Their texts are not needed, and may be empty.
#[derive(Debug)]
pub struct Results {
    articles: Vec<Annotated>,
    firsts: Vec<usize>,
    grouping: Grouping,
}

impl Results {
    /// Groups reprints, then finds events and topics. The texts are dropped in between, to save memory.
    pub fn new(mut articles: Vec<Annotated>) -> Self {
        let firsts = webmine_dedup::Dedup::default().group(&articles).firsts().to_vec();
        articles.iter_mut().for_each(|annotated| annotated.article.text = String::new());
        Self::with_groups(articles, firsts)
    }

    /// Finds events and topics, given for each article the position of the first of its reprint group.
    ///
    /// # Panics
    /// If `firsts` does not have one such position for each article.
    pub fn with_groups(articles: Vec<Annotated>, firsts: Vec<usize>) -> Self {
        assert!(firsts.len() == articles.len() && firsts.iter().all(|&first| first < articles.len()));
        let items: Vec<_> = (articles.iter().zip(&firsts))
            .map(|(one, &group)| Item { profile: &one.profile, published: one.article.published, group })
            .collect();
        let grouping = webmine_opinion::group(&items);
        Self { articles, firsts, grouping }
    }

    /// The articles, in the order given.
    pub fn articles(&self) -> &[Annotated] {
        &self.articles
    }

    /// Where the article at a position stands.
    ///
    /// # Panics
    /// If there is no such article.
    pub fn standing(&self, position: usize) -> Standing<'_> {
        let id = |of: &[usize]| self.articles[of[position]].article.id.as_str();
        Standing {
            group: id(&self.firsts),
            event: id(&self.grouping.events),
            topic: id(&self.grouping.topics),
        }
    }

    /// The facts of every article, for an [`Analysis`].
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        self.articles.iter().enumerate().map(|(position, one)| one.mention(self.standing(position))).collect()
    }

    /// How many reprint groups there are.
    pub fn stories(&self) -> usize {
        self.firsts.iter().enumerate().filter(|(position, first)| position == *first).count()
    }

    /// Writes `topics.jsonl` and `report.html` into a folder, and returns the number of topics.
    pub fn write(&self, config: &Config, folder: &Path) -> Result<usize, Error> {
        let (drafts, topics) = self.draft(config, folder)?;
        drafts.into_iter().try_for_each(Draft::commit)?;
        Ok(topics)
    }

    pub(crate) fn draft(&self, config: &Config, folder: &Path) -> Result<([Draft; 2], usize), Error> {
        let mentions = self.mentions();
        let analysis = Analysis::new(&mentions);
        let topics = topics(&analysis, config, |position| &self.articles[position]);
        let rows = Draft::write(&folder.join("topics.jsonl"), |out| {
            topics.iter().try_for_each(|topic| {
                serde_json::to_writer(&mut *out, topic)?;
                out.write_all(b"\n")
            })
        })?;
        let report =
            Draft::write(&folder.join("report.html"), |out| report(&analysis, &topics, config).write(out))?;
        Ok(([rows, report], topics.len()))
    }
}

/// The configured topics, then the found ones.
pub(crate) fn topics<'a>(
    analysis: &Analysis<'a>,
    config: &'a Config,
    article: impl Fn(usize) -> &'a Annotated,
) -> Vec<TopicStats<'a>> {
    let defined = config.topics.iter().map(|topic| {
        let is_on = |&position: &usize| article(position).notes.on_topics.contains(&topic.name);
        analysis.defined(&topic.name, (0..analysis.mentions().len()).filter(is_on))
    });
    defined.chain(analysis.found()).collect()
}

pub(crate) fn report<'a>(
    analysis: &'a Analysis<'a>,
    topics: &'a [TopicStats<'a>],
    config: &'a Config,
) -> Report<'a> {
    let report = Report::new(analysis, topics).language(config.language);
    config.title.as_deref().into_iter().fold(report, Report::title)
}

/// A file that is wholly on disk, but does not yet have its name.
pub(crate) struct Draft {
    file: AtomicFile,
    path: std::path::PathBuf,
}

impl Draft {
    pub fn write(path: &Path, write: impl FnOnce(&mut AtomicFile) -> io::Result<()>) -> Result<Self, Error> {
        let draft = || {
            let mut file = AtomicFile::create(path)?;
            write(&mut file)?;
            file.sync()?;
            Ok(Self { file, path: path.to_owned() })
        };
        draft().map_err(Error::file(path))
    }

    pub fn commit(self) -> Result<(), Error> {
        self.file.commit().map_err(Error::file(&self.path))
    }
}
