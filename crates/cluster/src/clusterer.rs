//! Settings, methods and the result of clustering.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::Error;
use crate::cabsw::{self, Summary};
use crate::colour::accent::{self, Probe};
use crate::colour::{Colours, Hue};
use crate::divide::{Site, Template};
use crate::profile::Profile;
use crate::survey::{Resource, Survey};

/// How pages are put into classes.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// Divides the pages wherever both sides have markup, labels or incoming links of their own.
    #[default]
    Marks,
    /// The published method: link paths and the dominant colour of pictures.
    Cabsw,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// Finds the classes of a site's pages. The number of classes is not a setting.
#[derive(Debug, Clone)]
pub struct Clusterer {
    method: Method,
    colour: bool,
    per_collection: usize,
}

impl Default for Clusterer {
    fn default() -> Self {
        Self { method: Method::default(), colour: true, per_collection: cabsw::PER_COLLECTION }
    }
}

impl Clusterer {
    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether colour counts (the default). Without it, no picture or style sheet is read.
    #[must_use]
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// The paper's Maxw: how many pages [`Method::Cabsw`] draws from a link collection at a time (10).
    #[must_use]
    pub fn per_collection(self, pages: usize) -> Self {
        Self { per_collection: pages.max(1), ..self }
    }

    /// Puts every page into one class.
    pub fn cluster<'a>(&self, survey: &'a Survey, colours: &mut Colours) -> Clustering<'a> {
        let (mut classes, mut matcher) = match self.method {
            Method::Marks => self.by_marks(survey, colours),
            Method::Cabsw => {
                let found = cabsw::classes(survey, self.per_collection, self.colour.then_some(colours));
                let (classes, summaries) = found.into_iter().unzip();
                (classes, Matcher { rule: Rule::Cabsw(summaries), numbers: Vec::new() })
            }
        };
        let mut order: Vec<_> = (0..classes.len()).collect();
        order.sort_by_key(|&class| (Reverse(classes[class].len()), classes[class][0]));
        matcher.numbers = vec![0; classes.len()];
        let mut labels = vec![0; survey.len()];
        for (number, &class) in order.iter().enumerate() {
            matcher.numbers[class] = number;
            classes[class].iter().for_each(|&page| labels[page] = number);
        }
        let classes = order.into_iter().map(|class| std::mem::take(&mut classes[class])).collect();
        Clustering { survey, labels, classes, matcher }
    }

    fn by_marks(&self, survey: &Survey, colours: &mut Colours) -> (Vec<Vec<usize>>, Matcher) {
        let site = Site::new(survey);
        let (mut classes, mut families) = (Vec::new(), Vec::new());
        for pages in site.classes() {
            let (template, first) = (site.template(&pages).standalone(), classes.len());
            let sections = self.colour.then(|| accent::sections(survey, &pages, colours)).flatten();
            let accents = match sections {
                Some((probe, sections)) => {
                    let (hues, sections): (_, Vec<_>) = sections.into_iter().unzip();
                    classes.extend(sections);
                    Some((probe, hues))
                }
                None => {
                    classes.push(pages);
                    None
                }
            };
            families.push(Family { template, first, accents });
        }
        (classes, Matcher { rule: Rule::Marks(families), numbers: Vec::new() })
    }
}

/// The classes of a survey's pages, numbered from 0, largest first.
#[derive(Debug, Clone)]
pub struct Clustering<'a> {
    pub(crate) survey: &'a Survey,
    labels: Vec<usize>,
    classes: Vec<Vec<usize>>,
    pub(crate) matcher: Matcher,
}

impl Clustering<'_> {
    /// Each page's class, in the survey's order.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// Each class's pages, as their places in the survey.
    pub fn classes(&self) -> &[Vec<usize>] {
        &self.classes
    }
}

/// Recognises the classes in new pages.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Matcher {
    rule: Rule,
    /// The public number of each class, in the order that the rule knows them.
    numbers: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Rule {
    Marks(Vec<Family>),
    Cabsw(Vec<Summary>),
}

/// A template, and the classes that use it: one, or one for each accent.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Family {
    template: Template,
    first: usize,
    accents: Option<(Probe, Vec<Hue>)>,
}

impl Matcher {
    /// Whether it can only answer with one of this many classes.
    pub fn fits(&self, classes: usize) -> bool {
        let families = if let Rule::Marks(families) = &self.rule { &families[..] } else { &[] };
        self.numbers.iter().chain(families.iter().map(|family| &family.first)).all(|&class| class < classes)
    }

    pub fn assign(&self, page: &Profile, colours: &mut Colours) -> Option<usize> {
        let resources = || {
            let mut seen = foldhash::HashSet::default();
            let all = page.assets.iter().filter_map(|asset| Resource::new(page, asset));
            all.filter(|resource| seen.insert(resource.key)).collect::<Vec<_>>()
        };
        let class = match &self.rule {
            Rule::Marks(families) => {
                let fitting = families.iter().filter(|family| !family.template.rejects(&page.marks, false));
                let family = fitting.reduce(|best, rival| {
                    if rival.template.beats(&best.template, |mark| page.marks.has(mark)) {
                        rival
                    } else {
                        best
                    }
                })?;
                let section = family.accents.as_ref().and_then(|(probe, hues)| {
                    let hue = probe.read(resources().iter(), colours)?;
                    Some(hues.iter().position(|known| known.is_like(hue)))
                });
                // No clear colour means the largest section; a clear but unknown one, none of them.
                family.first + section.unwrap_or(Some(0))?
            }
            Rule::Cabsw(classes) => {
                let mut summary = Summary {
                    paths: page.lists.iter().map(|list| list.path).collect(),
                    ..Summary::default()
                };
                if classes.iter().any(|class| class.histogram.mass() > 0.0) {
                    summary.histogram = colours.of_pictures(resources().iter());
                }
                summary.nearest(classes.iter())?
            }
        };
        self.numbers.get(class).copied()
    }
}
