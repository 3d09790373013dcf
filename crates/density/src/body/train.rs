//! Fitting a [`Model`] to pages whose text is known.

use std::sync::Arc;

use webmine_core::{Page, site_of};
use webmine_dom::Document;
use webmine_learn::boost::{Booster, Forest, Table};

use super::cues::Cues;
use super::label::labels;
use super::model::{Model, Parts, first_odds};
use super::survey::{self, Survey};
use super::threshold::{Threshold, pieces};
use super::{Anchors, Totals, context};
use crate::Error;
use crate::layout::{Amendments, Hints, Layout, Line, mix};
use crate::meta::{Declared, Headlines};

/// Each stage learns from what the stage before says of sites that it did not see, in so many parts.
const FOLDS: u32 = 3;
/// One in so many lines that are plainly not body text stands for them all.
const THINNING: usize = 4;

/// A page, and which of its lines are the article.
#[derive(Debug, Clone)]
pub struct Example {
    layout: Layout,
    anchors: Anchors,
    labels: Vec<f32>,
    densities: Vec<(f32, bool)>,
    site: u32,
    weight: f32,
}

impl Example {
    /// Finds `text`, the article's body, in its page. White space, punctuation and case do not matter.
    ///
    /// # Errors
    /// If the page is past the parser's limits, or shows less than half of `text`.
    pub fn new(page: &Page, text: &str) -> Result<Self, Error> {
        let document = Document::from_page(page)?;
        let layout = Layout::new(&document, &Amendments::default());
        let labels = labels((0..layout.lines.len()).map(|line| layout.text_of(line)), text);
        let found: f32 =
            layout.lines.iter().zip(&labels).map(|(line, label)| line.len() as f32 * label).sum();
        let wanted = text.split_whitespace().map(str::len).sum::<usize>();
        if found * 2.0 <= wanted as f32 {
            return Err(Error::TextNotOnPage { found: found as usize, wanted });
        }
        let is_body = |node| layout.line_of(node).is_some_and(|line| labels[line] > 0.5);
        let densities =
            pieces(&document).iter().map(|piece| (piece.density, is_body(piece.node.id()))).collect();
        let declared = Declared::new(&document);
        let anchors = Anchors::new(&layout, &declared, Headlines::new(&layout, &declared).line(None));
        let site = page.url.as_ref().and_then(site_of).unwrap_or(&page.id);
        let site = site.bytes().fold(0, |hash, byte| mix(hash, byte.into()));
        Ok(Self { layout, anchors, labels, densities, site, weight: 1.0 })
    }

    /// Makes the page count as this many (1).
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight: weight.max(0.0), ..self }
    }

    /// How much each line matters: by its share of the article, so that every page counts alike.
    fn line_weights(&self) -> Vec<f32> {
        let lines = &self.layout.lines;
        let body: f32 = lines.iter().zip(&self.labels).map(|(line, label)| line.len() as f32 * label).sum();
        let weight = |(index, line): (usize, &Line)| {
            let share = (line.len() as f32 + 10.0) / (body + 500.0);
            if Some(index) == self.anchors.headline { 0.0 } else { self.weight * 40.0 * share.min(0.1) }
        };
        lines.iter().enumerate().map(weight).collect()
    }

    /// Each name's stem with the share of its frame that is body text.
    fn name_sightings(&self) -> Vec<(u32, u32, f32)> {
        let lines = || self.layout.lines.iter();
        let all = Totals::new(lines().map(|line| line.len() as f32));
        let body = Totals::new(lines().zip(&self.labels).map(|(line, label)| line.len() as f32 * label));
        let mut sightings = Vec::new();
        for frame in self.layout.frames.iter().filter(|frame| all.over(&frame.lines) > 40.0) {
            let share = body.over(&frame.lines) / all.over(&frame.lines);
            sightings.extend(
                self.layout.tokens[frame.tokens.clone()].iter().map(|&token| (token, self.site, share)),
            );
        }
        sightings
    }

    /// The same page with no class names, as on sites whose names mean nothing to us.
    fn nameless(&self) -> Self {
        let mut copy = self.clone();
        // Frames that had different names must still be told apart.
        copy.layout.tokens.iter_mut().for_each(|token| *token = mix(*token, 1));
        for frame in copy.layout.frames.iter_mut().filter(|frame| !frame.tokens.is_empty()) {
            frame.hints = Hints::empty();
        }
        copy.layout.lines.iter_mut().for_each(|line| line.hints = Hints::empty());
        copy
    }

    /// The same page with only the start of its article, as a news brief would have it.
    fn brief(&self) -> Self {
        let lines = &self.layout.lines;
        let last = self.labels.iter().rposition(|&label| label > 0.5).unwrap_or(0);
        let (mut bytes, wanted) = (0, 150 + self.site % 500);
        let enough = (0..last).find(|&line| {
            bytes += lines[line].len() * u32::from(self.labels[line] > 0.5);
            bytes > wanted
        });
        let cut = enough.unwrap_or(last) + 1..last + 1;
        let mut copy = self.clone();
        copy.layout.remove_lines(&cut);
        copy.labels.drain(cut.clone());
        for anchor in [&mut copy.anchors.headline, &mut copy.anchors.described] {
            *anchor = anchor.filter(|&line| line < cut.start);
        }
        copy
    }
}

/// Rows for one forest.
struct Lessons {
    table: Table,
    targets: Vec<f32>,
    weights: Vec<f32>,
}

impl Lessons {
    fn new(width: usize) -> Self {
        Self { table: Table::new(width), targets: Vec::new(), weights: Vec::new() }
    }

    fn fit(&self, booster: &Booster) -> Forest {
        booster.fit(&self.table, &self.targets, &self.weights)
    }
}

/// Settings for fitting a [`Model`].
///
/// ```
/// use webmine_core::Page;
/// use webmine_density::{Example, Extractor, Trainer};
///
/// let text = "The night market on the south bank opens again this Friday.";
/// let page = Page::new("a", format!("<a href=/>Front page</a><p>{text}</p>"));
/// let model = Trainer::default().fit(&[Example::new(&page, text)?])?;
/// assert_eq!(Extractor::default().model(model).extract(&page)?.article.text, text);
/// # Ok::<(), webmine_density::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Trainer {
    loss_ratio: f32,
    base: Option<Model>,
}

impl Default for Trainer {
    fn default() -> Self {
        Self { loss_ratio: 1.0, base: Some(Model::builtin()) }
    }
}

impl Trainer {
    /// A trainer that starts from nothing, and not from the built-in model. It needs hundreds of sites.
    pub fn from_scratch() -> Self {
        Self { loss_ratio: 1.0, base: None }
    }

    /// For the published method's threshold: how many times worse it is to lose a text node of the
    /// body than to keep another (1).
    #[must_use]
    pub fn loss_ratio(self, loss_ratio: f32) -> Self {
        Self { loss_ratio, ..self }
    }

    /// Fits the threshold and the block model. The same examples give the same model.
    ///
    /// # Errors
    /// If there is no example.
    pub fn fit(&self, examples: &[Example]) -> Result<Model, Error> {
        if examples.is_empty() {
            return Err(Error::NoExamples);
        }
        let densities = examples.iter().flat_map(|example| example.densities.iter().copied());
        let threshold = Threshold::fit(densities, self.loss_ratio);
        Ok(Model(Arc::new(match &self.base {
            Some(base) => adapt(&base.0, examples, threshold),
            None => fit_all(examples, threshold),
        })))
    }
}

/// Adds trees to the second forest that mend its mistakes on the examples.
fn adapt(base: &Parts, examples: &[Example], threshold: Threshold) -> Parts {
    let mut lessons = Lessons::new(context::WIDTH);
    for example in examples {
        let survey = Survey::new(&example.layout, example.anchors, &base.names);
        second_lessons(example, &survey, &first_odds(&base.first, &survey), &base.words, &mut lessons);
    }
    let booster = Booster::default().trees(60).rate(0.2).smoothing(1.0);
    let second = booster.extend(base.second.clone(), &lessons.table, &lessons.targets, &lessons.weights);
    Parts {
        threshold,
        names: base.names.clone(),
        words: base.words.clone(),
        first: base.first.clone(),
        second,
    }
}

fn second_lessons(example: &Example, survey: &Survey, odds: &[f32], words: &Cues, lessons: &mut Lessons) {
    let (candidates, weights) = (context::candidates(odds), example.line_weights());
    context::describe(survey, odds, &candidates, words, &mut lessons.table);
    lessons.targets.extend(candidates.iter().map(|&line| example.labels[line]));
    lessons.weights.extend(candidates.iter().map(|&line| weights[line]));
}

/// A part for each fold, fitted without it, and last a part fitted to everything.
fn without_each_fold<T>(fit: impl Fn(&dyn Fn(u32) -> bool) -> T) -> Vec<T> {
    (0..=FOLDS).map(|fold| fit(&|site| site % FOLDS != fold)).collect()
}

fn fit_all(examples: &[Example], threshold: Threshold) -> Parts {
    let sightings: Vec<_> = examples.iter().flat_map(Example::name_sightings).collect();
    let mut names =
        without_each_fold(|seen| Cues::fit(sightings.iter().copied().filter(|sighting| seen(sighting.1))));

    let mut variants = Vec::new();
    for (index, example) in examples.iter().enumerate() {
        // A brief is hardest to find on a page with much other prose.
        let others = example
            .layout
            .lines
            .iter()
            .zip(&example.labels)
            .filter(|(line, label)| **label == 0.0 && line.plain() > 100);
        if index % 6 == 2 || others.count() >= 8 {
            let brief = example.brief().weight(example.weight / 2.0);
            variants.push(if index % 3 == 1 { brief.nameless() } else { brief });
        }
        variants.extend((index % 6 == 0).then(|| example.nameless()));
    }
    let fold = |example: &Example| (example.site % FOLDS) as usize;
    let pages = examples.iter().chain(&variants);
    let pages: Vec<_> = pages
        .map(|example| (example, Survey::new(&example.layout, example.anchors, &names[fold(example)])))
        .collect();

    let mut firsts = without_each_fold(|seen| {
        let mut lessons = Lessons::new(survey::WIDTH);
        for (example, survey) in pages.iter().filter(|(example, _)| seen(example.site)) {
            for (line, weight) in example.line_weights().into_iter().enumerate() {
                let nearby = &example.labels[line.saturating_sub(3)..example.labels.len().min(line + 4)];
                let plain = survey.wordings[line].prose < 10.0 && nearby.iter().all(|&label| label == 0.0);
                if let Some(row) = survey.rows[line].as_ref().filter(|_| !plain || line % THINNING == 0) {
                    lessons.table.push(row);
                    lessons.targets.push(example.labels[line]);
                    lessons.weights.push(weight * if plain { THINNING as f32 } else { 1.0 });
                }
            }
        }
        lessons.fit(&Booster::default().trees(60).rate(0.25).smoothing(20.0))
    });
    let odds: Vec<_> =
        pages.iter().map(|(example, survey)| first_odds(&firsts[fold(example)], survey)).collect();

    let mut sightings = Vec::new();
    for (example, odds) in examples.iter().zip(&odds) {
        for line in
            context::candidates(odds).into_iter().filter(|&line| Some(line) != example.anchors.headline)
        {
            context::line_tokens(example.layout.text_of(line), |_, token| {
                sightings.push((token, example.site, example.labels[line]))
            });
        }
    }
    let mut words =
        without_each_fold(|seen| Cues::fit(sightings.iter().copied().filter(|sighting| seen(sighting.1))));

    let mut lessons = Lessons::new(context::WIDTH);
    for ((example, survey), odds) in pages.iter().zip(&odds) {
        second_lessons(example, survey, odds, &words[fold(example)], &mut lessons);
    }
    let second = lessons.fit(&Booster::default().trees(200).rate(0.07).smoothing(30.0));
    let whole = FOLDS as usize;
    Parts {
        threshold,
        names: names.swap_remove(whole),
        words: words.swap_remove(whole),
        first: firsts.swap_remove(whole),
        second,
    }
}
