//! Judges the kinds of pages again, once the other pages of their sites are known.

use serde::{Deserialize, Serialize};
use webmine_core::Article;
use webmine_density::{Outline, PageKind, revise_kinds};

use crate::Error;
use crate::intake::{Intake, Outcome, Step};

/// What one step comes to.
pub(super) struct Done {
    pub outcomes: Vec<Outcome>,
    /// For a saved page, whose outcome is then the only one.
    pub page: Option<Outlined>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outlined {
    outline: Outline,
    /// The text of a skipped page that may prove to be an article.
    article: Option<Box<Article>>,
}

impl Intake<'_> {
    pub(super) fn work_outlined(&self, step: Step) -> Done {
        let page = match step {
            Step::Page(page) if !self.filter.rules_out(page.id()) => page,
            step => return Done { outcomes: self.work(step), page: None },
        };
        match self.extract(page) {
            Ok((_, found)) => {
                let article = found.outline.may_be_article().then(|| Box::new(found.article.clone()));
                Done {
                    outcomes: vec![self.outcome(found.article, found.kind)],
                    page: Some(Outlined { outline: found.outline, article }),
                }
            }
            Err(error) => Done { outcomes: vec![Outcome::Failure(error)], page: None },
        }
    }
}

/// Where a page stands among the job's results.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Record(usize),
    Skipped(usize),
    /// It was filtered out or is a repeat, and only speaks for its site.
    None,
}

/// The pages so far.
#[derive(Default)]
pub(super) struct Sites {
    outlines: Vec<Outline>,
    pages: Vec<(Slot, Option<Box<Article>>)>,
}

/// The pages whose kind changes.
#[derive(Default)]
pub(super) struct Revision {
    /// The positions of records that are indexes after all, ascending.
    pub indexes: Vec<usize>,
    /// The positions of skipped rows that are articles after all, ascending.
    pub found: Vec<usize>,
    /// What all those pages now come to.
    pub outcomes: Vec<Outcome>,
}

impl Sites {
    pub fn add(&mut self, page: Outlined, slot: Slot) {
        self.outlines.push(page.outline);
        self.pages.push((slot, page.article));
    }

    /// `load` gives the article of the record at a position.
    pub fn revise(
        self,
        intake: &Intake<'_>,
        load: impl Fn(usize) -> Result<Article, Error>,
    ) -> Result<Revision, Error> {
        let mut revision = Revision::default();
        for (kind, page) in revise_kinds(&self.outlines).into_iter().zip(self.pages) {
            match (kind, page) {
                (PageKind::Index, (Slot::Record(position), _)) => {
                    revision.indexes.push(position);
                    revision.outcomes.push(intake.outcome(load(position)?, kind));
                }
                (PageKind::Article, (Slot::Skipped(position), Some(article))) => {
                    revision.found.push(position);
                    revision.outcomes.push(intake.outcome(*article, kind));
                }
                _ => {}
            }
        }
        Ok(revision)
    }
}

/// The items that are at none of the ascending `positions`.
pub(super) fn without<T>(items: impl IntoIterator<Item = T>, positions: &[usize]) -> impl Iterator<Item = T> {
    items
        .into_iter()
        .enumerate()
        .filter(|(position, _)| positions.binary_search(position).is_err())
        .map(|(_, item)| item)
}
