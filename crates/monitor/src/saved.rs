//! Analysed articles as they were saved: in a folder of results, or in a store.

use std::path::{Path, PathBuf};

use webmine_core::Article;
use webmine_names::{Subject, Subjects};
use webmine_source::{Reader, Row};
use webmine_text::Query;

#[cfg(feature = "store")]
use crate::store::{Store, Stored};
use crate::{Error, Record, Standing};

/// What `analyze`, the Spark job or `watch` wrote.
#[derive(Debug)]
#[non_exhaustive]
pub enum Saved {
    /// A folder of results.
    Folder(PathBuf),
    /// A store.
    #[cfg(feature = "store")]
    Store(Box<Store>),
}

/// One of the [`Saved`] articles.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SavedArticle {
    /// The article and its notes.
    pub record: Record,
    /// The row that was saved.
    pub row: Row,
    group: String,
    event: String,
    topic: String,
}

impl SavedArticle {
    /// Its group, event and topic.
    pub fn standing(&self) -> Standing<'_> {
        Standing { group: &self.group, event: &self.event, topic: &self.topic }
    }

    fn read(row: Row) -> Result<Self, Error> {
        let mut record = Record::from(row.article(None).unwrap_or_else(|_| row.undated_article()));
        record.notes = serde_json::from_str(row.as_str())?;
        let [group, event, topic] =
            ["group", "event", "topic"].map(|name| row.get(name).unwrap_or_default().into_owned());
        Ok(Self { record, row, group, event, topic })
    }

    /// Drops the text and the row, which statistics do not need.
    pub(crate) fn without_text(mut self) -> Self {
        self.record.article.text = String::new();
        self.row = Row::default();
        self
    }
}

#[cfg(feature = "store")]
impl From<Stored> for SavedArticle {
    fn from(stored: Stored) -> Self {
        let row = stored.row();
        let Stored { mut record, arrived, group, event, topic, .. } = stored;
        // News that a feed did not date is news of the time when it came.
        let published = record.article.published.get_or_insert(arrived);
        // So is news that is dated only with the day on which it came.
        let seconds_ahead = published.timestamp() - arrived.timestamp();
        if published.is_bare_date() && (0..crate::span::DAY).contains(&seconds_ahead) {
            *published = webmine_core::Time::from_timestamp(arrived.timestamp(), published.offset())
                .unwrap_or(arrived);
        }
        Self { record, row, group, event, topic }
    }
}

impl Saved {
    /// Opens a folder of results or a store.
    ///
    /// # Errors
    /// If the path is neither.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        #[cfg(feature = "store")]
        if !path.is_dir() {
            return Ok(Self::Store(Box::new(Store::open(path)?)));
        }
        article_files(path)?;
        Ok(Self::Folder(path.into()))
    }

    /// Hands `each` the articles that match, or with no query all, until it returns `false`. A folder gives them
    /// in its order, and a store the last to arrive first.
    ///
    /// # Errors
    /// If they cannot be read. A damaged row is passed over, and named at the end.
    pub fn search(
        &self,
        query: Option<&Query>,
        mut each: impl FnMut(SavedArticle) -> bool,
    ) -> Result<(), Error> {
        match self {
            Self::Folder(folder) => search_folder(folder, query, &mut each),
            #[cfg(feature = "store")]
            Self::Store(store) => store.search(query, |stored| each(stored.into())),
        }
    }

    /// The subjects that a folder's `subjects.jsonl` lists, with their rivals but not their aliases.
    pub(crate) fn subjects(&self) -> Option<Subjects> {
        #[allow(irrefutable_let_patterns, reason = "without the feature `store` there is one variant")]
        let Self::Folder(folder) = self else { return None };
        let rows = Reader::default().rows(folder.join("subjects.jsonl")).ok()?;
        let subject = |row: Row| Some(Subject::new(&row.get("name")?).rivals(row.list("rivals")));
        Subjects::new(rows.flatten().filter_map(subject)).ok()
    }
}

fn search_folder(
    folder: &Path,
    query: Option<&Query>,
    each: &mut impl FnMut(SavedArticle) -> bool,
) -> Result<(), Error> {
    let mut first_damage = None;
    'files: for file in article_files(folder)? {
        for row in Reader::default().max_bytes(usize::MAX).rows(file)? {
            let saved = match row.map_err(Error::from).and_then(SavedArticle::read) {
                Ok(saved) => saved,
                Err(error) => {
                    first_damage.get_or_insert(error);
                    continue;
                }
            };
            let Article { title, text, .. } = &saved.record.article;
            if query.is_none_or(|query| query.matches(title, text)) && !each(saved) {
                break 'files;
            }
        }
    }
    first_damage.map_or(Ok(()), Err)
}

/// `articles.jsonl`, or the parts that Spark wrote.
fn article_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (whole, parts) = (folder.join("articles.jsonl"), folder.join("articles"));
    if whole.exists() || !parts.is_dir() {
        whole.metadata().map_err(Error::file(&whole))?;
        return Ok(vec![whole]);
    }
    let mut files = Vec::new();
    for entry in std::fs::read_dir(&parts).map_err(Error::file(&parts))? {
        let entry = entry.map_err(Error::file(&parts))?;
        let is_part = entry.file_name().as_encoded_bytes().starts_with(b"part-");
        if is_part && entry.path().metadata().is_ok_and(|metadata| metadata.len() > 0) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
