//! The published method, CABSW: Zhao, Chen and Li (2010), section 3.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::colour::{Colours, Histogram};
use crate::mark::distance;
use crate::survey::Survey;

/// Groups closer than this in DISTC are one group.
const SAME_GROUP: f32 = 0.18;
/// A group closer than this to a class in Clr joins it.
const SAME_CLASS: f32 = 0.4;
/// A link collection with more links than this is a large one.
const LARGE: usize = 15;

/// The paper's Maxw, for which it gives no value.
pub(crate) const PER_COLLECTION: usize = 10;

/// The paper's Qcol: large link collections, largest first; then single links; then the rest.
#[derive(Debug, Default)]
pub(crate) struct Queue(BinaryHeap<(u8, usize, Reverse<usize>)>);

impl Queue {
    /// Of equal collections, the one with the lower number comes first.
    pub fn push(&mut self, collection: usize, links: usize) {
        let rank = if links > LARGE { 2 } else { u8::from(links == 1) };
        self.0.push((rank, links, Reverse(collection)));
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.0.pop().map(|(_, _, Reverse(collection))| collection)
    }
}

/// The link paths that most pages of a group have, and their mean histogram.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub paths: Vec<u64>,
    pub histogram: Histogram,
}

impl Summary {
    /// The class with the least Clr, if that is low enough.
    pub fn nearest<'a>(&self, classes: impl Iterator<Item = &'a Self>) -> Option<usize> {
        let structural = classes.map(|class| (class, distance(&self.paths, &class.paths))).enumerate();
        structural
            .filter(|(_, (_, apart))| *apart < SAME_CLASS)
            .map(|(i, (class, apart))| (i, apart + self.histogram.distance(&class.histogram)))
            .filter(|&(_, clr)| clr < SAME_CLASS)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(i, _)| i)
    }
}

/// Pages taken to be of one kind.
#[derive(Default)]
struct Group {
    pages: Vec<usize>,
    page_counts: BTreeMap<u64, usize>,
    summary: Summary,
}

impl Group {
    fn new(survey: &Survey, pages: Vec<usize>, colours: &mut Option<&mut Colours>) -> Self {
        let mut parts = Self::default();
        for &page in &pages {
            for path in survey.paths(page) {
                *parts.page_counts.entry(path).or_default() += 1;
            }
            if let Some(colours) = colours {
                parts.summary.histogram.add(&colours.of_pictures(survey.resources(page)), 1.0);
            }
        }
        let mut group = Self::default();
        group.absorb(Self { pages, ..parts });
        group
    }

    fn absorb(&mut self, other: Self) {
        self.pages.extend(other.pages);
        for (path, count) in other.page_counts {
            *self.page_counts.entry(path).or_default() += count;
        }
        let usual = self.page_counts.iter().filter(|&(_, count)| count * 2 > self.pages.len());
        self.summary.paths = usual.map(|(&path, _)| path).collect();
        self.summary.histogram.add(&other.summary.histogram, other.summary.histogram.mass());
    }
}

/// The classes of all surveyed pages, and what each is known by.
pub(crate) fn classes(
    survey: &Survey,
    per_collection: usize,
    mut colours: Option<&mut Colours>,
) -> Vec<(Vec<usize>, Summary)> {
    let mut classes: Vec<Group> = Vec::new();
    for batch in batches(survey, per_collection) {
        for pages in groups(survey, batch) {
            let group = Group::new(survey, pages, &mut colours);
            match group.summary.nearest(classes.iter().map(|class| &class.summary)) {
                Some(class) => classes[class].absorb(group),
                None => classes.push(group),
            }
        }
    }
    classes.iter_mut().for_each(|class| class.pages.sort_unstable());
    classes.into_iter().map(|class| (class.pages, class.summary)).collect()
}

/// Steps 2 to 4 and 8: the pages in the batches that the queue draws them in, from the home page on. A page
/// that the queue never draws is a further seed.
fn batches(survey: &Survey, per_collection: usize) -> Vec<Vec<usize>> {
    let mut drawn = vec![false; survey.len()];
    let mut unread: Vec<_> = survey.collections.iter().map(|collection| collection.links.iter()).collect();
    let (mut queue, mut batches) = (Queue::default(), Vec::new());
    let mut seeds = survey.home().into_iter().chain(0..survey.len());
    loop {
        let mut is_new = |page: &usize| !std::mem::replace(&mut drawn[*page], true);
        let batch: Vec<_> = match queue.pop() {
            Some(collection) => {
                let pages = unread[collection].by_ref().filter_map(|link| survey.find(link.target));
                pages.filter(is_new).take(per_collection).collect()
            }
            None => match seeds.find(&mut is_new) {
                Some(seed) => vec![seed],
                None => return batches,
            },
        };
        for &collection in batch.iter().flat_map(|&page| &survey.pages[page].collections) {
            if unread[collection as usize].len() > 0 {
                queue.push(collection as usize, survey.collections[collection as usize].links.len());
            }
        }
        batches.extend((!batch.is_empty()).then_some(batch));
    }
}

/// Steps 5 and 6: pages with equal link-path sets are grouped; largest first, a group absorbs the near ones.
fn groups(survey: &Survey, batch: Vec<usize>) -> Vec<Vec<usize>> {
    let mut equal: HashMap<Vec<u64>, Vec<usize>> = HashMap::default();
    for page in batch {
        equal.entry(survey.paths(page).collect()).or_default().push(page);
    }
    let mut equal = Vec::from_iter(equal);
    equal.sort_by_key(|(_, pages)| (Reverse(pages.len()), pages[0]));
    let mut groups: Vec<(Vec<u64>, Vec<usize>)> = Vec::new();
    for (paths, pages) in equal {
        match groups.iter_mut().find(|(first, _)| distance(first, &paths) < SAME_GROUP) {
            Some((_, group)) => group.extend(pages),
            None => groups.push((paths, pages)),
        }
    }
    groups.into_iter().map(|(_, pages)| pages).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queue_takes_large_collections_then_single_links_then_the_rest() {
        let (sizes, mut queue) = ([3, 16, 1, 15, 40], Queue::default());
        sizes.iter().enumerate().for_each(|(collection, &links)| queue.push(collection, links));
        let order: Vec<_> = std::iter::from_fn(|| queue.pop()).map(|collection| sizes[collection]).collect();
        assert_eq!(order, [40, 16, 1, 15, 3]);
    }
}
