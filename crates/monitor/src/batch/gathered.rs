//! What a job keeps in memory while it reads its inputs. The texts and the notes wait in the journal.

use std::borrow::{Borrow, Cow};
use std::mem::take;

use webmine_core::Article;
use webmine_dedup::{Dedup, Prepared};
use webmine_opinion::Profile;
use webmine_source::Row;

use super::journal::{Articles, Frame};
use super::sites::{Done, Sites, Slot, without};
use crate::collate::Standings;
use crate::intake::{Intake, Outcome};
use crate::repeats::Seen;
use crate::{Error, Pipeline, Record, Summary};

/// A record, less all that its group, event and topic do not depend on.
pub(super) struct Stub {
    /// Its id and time.
    article: Article,
    profile: Profile,
    prepared: Prepared,
    place: Place,
}

/// Where the whole of a record is.
enum Place {
    Journal(Frame),
    /// It is of a page that proved to be an article only when the journal was written.
    Memory(Box<Record>),
}

impl Stub {
    /// The whole record, under the id that the job gave it.
    pub fn load(&self, articles: &Articles<'_>) -> Result<Record, Error> {
        let mut record = match &self.place {
            Place::Journal(frame) => articles.read(*frame)?,
            Place::Memory(record) => Record::clone(record),
        };
        record.rename(self.article.id.clone());
        Ok(record)
    }
}

impl Borrow<Article> for Stub {
    fn borrow(&self) -> &Article {
        &self.article
    }
}

/// What finding reprints needs of each outcome of a step. Any thread may do this before the step's turn.
pub(super) fn prepare(outcomes: &[Outcome], dedup: &Dedup) -> Vec<Prepared> {
    let prepare = |outcome: &Outcome| match outcome {
        Outcome::Article(record) => dedup.prepare(&record.article),
        _ => Prepared::default(),
    };
    outcomes.iter().map(prepare).collect()
}

/// The steps so far.
#[derive(Default)]
pub(super) struct Gathered {
    pub stubs: Vec<Stub>,
    pub skipped: Vec<Row>,
    pub summary: Summary,
    seen: Seen,
    sites: Sites,
}

impl Gathered {
    /// Adds a step, given for each outcome what was [prepared](prepare) and its frame. `fail` hears of failures.
    pub fn add_step(
        &mut self,
        done: Done,
        prepared: Vec<Prepared>,
        frames: Vec<Frame>,
        mut fail: impl FnMut(&Error),
    ) {
        let (stubs, skipped) = (self.stubs.len(), self.skipped.len());
        for ((outcome, prepared), frame) in done.outcomes.into_iter().zip(prepared).zip(frames) {
            self.add(outcome, prepared, Some(frame), &mut fail);
        }
        let slot = if self.stubs.len() > stubs {
            Slot::Record(stubs)
        } else if self.skipped.len() > skipped {
            Slot::Skipped(skipped)
        } else {
            Slot::None
        };
        if let Some(page) = done.page {
            self.sites.add(page, slot);
        }
    }

    /// Ends the gathering: moves the pages whose sites show them to be of another kind.
    pub fn revise(
        &mut self,
        intake: &Intake<'_>,
        articles: &Articles<'_>,
        mut fail: impl FnMut(&Error),
    ) -> Result<(), Error> {
        let revision =
            take(&mut self.sites).revise(intake, |at| Ok(self.stubs[at].load(articles)?.article))?;
        self.stubs = without(take(&mut self.stubs), &revision.indexes).collect();
        self.skipped = without(take(&mut self.skipped), &revision.found).collect();
        self.summary.skipped = self.skipped.len();
        let prepared = prepare(&revision.outcomes, &intake.pipeline.config().reprints);
        for (outcome, prepared) in revision.outcomes.into_iter().zip(prepared) {
            self.add(outcome, prepared, None, &mut fail);
        }
        self.seen = Seen::default();
        Ok(())
    }

    /// Finds reprints, events and topics, and frees what only they needed.
    pub fn collate(&mut self, dedup: &Dedup, articles: &Articles<'_>) -> Result<Standings, Error> {
        let prepared = self.stubs.iter_mut().map(|stub| take(&mut stub.prepared)).collect();
        let load = |at: usize| Ok::<_, Error>(Cow::Owned(self.stubs[at].load(articles)?.article));
        let firsts = dedup.group_prepared(&self.stubs, prepared, load)?.firsts().to_vec();
        let profiles: Vec<_> = self.stubs.iter_mut().map(|stub| take(&mut stub.profile)).collect();
        Ok(Standings::new(&self.stubs, |at| &profiles[at], firsts))
    }

    fn add(
        &mut self,
        outcome: Outcome,
        prepared: Prepared,
        frame: Option<Frame>,
        fail: &mut impl FnMut(&Error),
    ) {
        match outcome {
            Outcome::Article(mut record) => {
                if !self.seen.admit_record(&mut record) {
                    return;
                }
                self.summary.long += usize::from(!Pipeline::reads_whole(&record.article));
                let Article { id, published, .. } = &record.article;
                let article = Article { published: *published, ..Article::new(id, "") };
                let profile = take(&mut record.profile);
                let place = frame.map_or(Place::Memory(record), Place::Journal);
                self.stubs.push(Stub { article, profile, prepared, place });
            }
            Outcome::NotArticle(row) => {
                self.summary.skipped += 1;
                self.skipped.push(row);
            }
            Outcome::Filtered => self.summary.filtered += 1,
            Outcome::Undated => {
                self.summary.filtered += 1;
                self.summary.undated += 1;
            }
            Outcome::Failure(error) => {
                self.summary.failures += 1;
                fail(&error);
            }
        }
    }
}
