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
    ids: [String; 3],
}

impl SavedArticle {
    /// Its group, event and topic.
    pub fn standing(&self) -> Standing<'_> {
        let [group, event, topic] = &self.ids;
        Standing { group, event, topic }
    }

    fn read(row: Row) -> Result<Self, Error> {
        let mut record = Record::from(row.article(None).unwrap_or_else(|_| row.undated_article()));
        record.notes = serde_json::from_str(row.as_str())?;
        let ids = ["group", "event", "topic"].map(|name| row.get(name).unwrap_or_default().into_owned());
        Ok(Self { record, row, ids })
    }

    /// Drops the text and the row, which statistics do not need.
    pub(crate) fn lighten(mut self) -> Self {
        (self.record.article.text, self.row) = Default::default();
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
        if published.is_bare_date() && (0..86_400).contains(&(published.timestamp() - arrived.timestamp())) {
            *published = webmine_core::Time::from_timestamp(arrived.timestamp(), published.offset())
                .unwrap_or(arrived);
        }
        Self { record, row, ids: [group, event, topic] }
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
        let folder = match self {
            Self::Folder(folder) => folder,
            #[cfg(feature = "store")]
            Self::Store(store) => return store.search(query, |stored| each(stored.into())),
        };
        let mut damage = Ok(());
        for file in article_files(folder)? {
            for row in Reader::default().max_bytes(usize::MAX).rows(file)? {
                match row.map_err(Error::from).and_then(SavedArticle::read) {
                    Ok(saved) => {
                        let Article { title, text, .. } = &saved.record.article;
                        if query.is_none_or(|query| query.matches(title, text)) && !each(saved) {
                            return damage;
                        }
                    }
                    Err(error) => damage = damage.and(Err(error)),
                }
            }
        }
        damage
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

/// `articles.jsonl`, or the parts that Spark wrote.
fn article_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (whole, parts) = (folder.join("articles.jsonl"), folder.join("articles"));
    if whole.exists() || !parts.is_dir() {
        whole.metadata().map_err(Error::file(&whole))?;
        return Ok(vec![whole]);
    }
    let entries = std::fs::read_dir(&parts)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .map_err(Error::file(&parts))?;
    let is_part = |entry: &&std::fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"part-");
    let mut files: Vec<_> = entries.iter().filter(is_part).map(std::fs::DirEntry::path).collect();
    files.sort();
    files.retain(|file| file.metadata().is_ok_and(|facts| facts.len() > 0));
    Ok(files)
}
