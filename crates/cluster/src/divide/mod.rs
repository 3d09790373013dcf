//! The default method: divide the pages wherever both sides have marks of their own.

mod evidence;
mod split;
mod template;

use foldhash::HashMap;
pub(crate) use template::Template;

use crate::mark::{Mark, Marks, distance, spread};
use crate::survey::Survey;

/// No decision looks at more pages than this, which keeps time and memory linear in the site's size.
const SAMPLE: usize = 512;

/// Pages that fit no class are compared with this many earlier such pages at most.
const ODD_CLASSES: usize = 256;

/// The pages' own marks, and those that links to them add.
pub(crate) struct Site<'a> {
    survey: &'a Survey,
    in_links: Vec<Marks>,
}

/// A mark among some sampled pages.
struct Count {
    mark: Mark,
    pages: f32,
    weight: f32,
}

impl<'a> Site<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { survey, in_links: survey.in_links() }
    }

    /// The classes, as lists of pages.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        let (mut classes, mut strays) = (Vec::new(), Vec::new());
        let leaves = self.divide((0..self.survey.len()).collect());
        for (pages, template) in self.reassign(self.merge(leaves)) {
            classes.push(self.expel(pages, &template, &mut strays));
        }
        // A class too small a share of a large site to be cut off is a large share of the strays.
        let mut loners = Vec::new();
        for pages in self.divide(strays) {
            let template = self.template(&pages);
            classes.push(self.expel(pages, &template, &mut loners));
        }
        classes.extend(self.gather(loners));
        classes.retain(|pages| !pages.is_empty());
        classes.iter_mut().for_each(|pages| pages.sort_unstable());
        classes
    }

    pub fn template(&self, pages: &[usize]) -> Template {
        Template::new(self, pages)
    }

    fn marks(&self, page: usize) -> impl Iterator<Item = Mark> {
        self.survey.pages[page].marks.iter().chain(self.in_links[page].iter())
    }

    fn has(&self, page: usize, mark: Mark) -> bool {
        self.survey.pages[page].marks.has(mark) || self.in_links[page].has(mark)
    }

    /// The marks of a sample of these pages, sorted; those of a single page among many are left out.
    fn count(&self, pages: &[usize]) -> Vec<Count> {
        let mut tally: HashMap<Mark, (u16, u16)> = HashMap::default();
        for mark in spread(pages, SAMPLE).flat_map(|page| self.marks(page)) {
            let (pages, repeats) = tally.entry(mark.key()).or_default();
            *pages += 1;
            *repeats += u16::from(mark.repeats());
        }
        let mut counts: Vec<_> = (tally.into_iter())
            .filter(|(_, (count, _))| *count > 1 || pages.len() <= 12)
            .map(|(mark, (pages, repeats))| Count {
                mark,
                pages: pages.into(),
                weight: mark.weight(f32::from(repeats) / f32::from(pages)),
            })
            .collect();
        counts.sort_unstable_by_key(|count| count.mark);
        counts
    }

    /// Cuts until no part can be cut.
    fn divide(&self, pages: Vec<usize>) -> Vec<Vec<usize>> {
        let (mut open, mut leaves) = (vec![pages], Vec::new());
        while let Some(pages) = open.pop() {
            match split::best_cut(self, &pages) {
                Some(mark) => {
                    let (with, without) = pages.iter().partition(|&&page| self.has(page, mark));
                    open.extend([without, with]);
                }
                None if pages.is_empty() => {}
                None => leaves.push(pages),
            }
        }
        leaves
    }

    /// Joins the parts of a class that an early cut went through, most alike first.
    fn merge(&self, leaves: Vec<Vec<usize>>) -> Vec<(Vec<usize>, Template)> {
        let mut classes: Vec<(Vec<usize>, Template)> = Vec::new();
        let mut alike: Vec<(f32, usize, usize)> = Vec::new();
        let mut waiting = leaves;
        loop {
            for pages in waiting.drain(..) {
                let template = self.template(&pages);
                let others = classes.iter().enumerate().filter(|(_, (pages, _))| !pages.is_empty());
                let pairs = others.map(|(i, (_, other))| (template.contrast(other), i, classes.len()));
                alike.extend(pairs.filter(|pair| pair.0 < evidence::ENOUGH));
                classes.push((pages, template));
            }
            let Some(&(_, a, b)) = alike.iter().min_by(|x, y| x.0.total_cmp(&y.0)) else { break };
            alike.retain(|&(_, x, y)| ![a, b].contains(&x) && ![a, b].contains(&y));
            waiting.push([a, b].map(|i| std::mem::take(&mut classes[i].0)).concat());
        }
        classes.retain(|(pages, _)| !pages.is_empty());
        classes
    }

    /// Moves the pages that one mark sent the wrong way.
    fn reassign(&self, classes: Vec<(Vec<usize>, Template)>) -> Vec<(Vec<usize>, Template)> {
        let mut members = vec![Vec::new(); classes.len()];
        for (class, (pages, template)) in classes.iter().enumerate() {
            for &page in pages {
                let has = |mark| self.has(page, mark);
                let rivals = if template.oddness(has) < 1.0 { 0 } else { classes.len() };
                let duel = |best: usize, rival: usize| {
                    if classes[rival].1.beats(&classes[best].1, has) { rival } else { best }
                };
                members[(0..rivals).fold(class, duel)].push(page);
            }
        }
        members.into_iter().zip(classes).map(|(pages, (_, template))| (pages, template)).collect()
    }

    /// Keeps the pages that fit the template.
    fn expel(&self, pages: Vec<usize>, template: &Template, strays: &mut Vec<usize>) -> Vec<usize> {
        let fits = |&page: &usize| !template.rejects(&self.survey.pages[page].marks, true);
        let (kept, rejected): (Vec<_>, Vec<_>) = pages.into_iter().partition(fits);
        strays.extend(rejected);
        kept
    }

    /// Groups pages too few to weigh evidence on, by plain likeness of structure.
    fn gather(&self, pages: Vec<usize>) -> Vec<Vec<usize>> {
        let mut groups: Vec<(Vec<Mark>, Vec<usize>)> = Vec::new();
        for page in pages {
            let marks: Vec<_> = self.survey.pages[page].marks.structure().collect();
            match groups.iter_mut().rev().take(ODD_CLASSES).find(|(first, _)| distance(first, &marks) < 0.2) {
                Some((_, pages)) => pages.push(page),
                None => groups.push((marks, vec![page])),
            }
        }
        groups.into_iter().map(|(_, pages)| pages).collect()
    }
}
