//! Makes wrappers, from examples or from pages alone.

use webmine_core::Page;
use webmine_dom::Document;

use super::candidates::{BETWEEN, Lesson};
use super::field::Field;
use super::learn::{self, Told};
use super::names::Names;
use super::value::Value;
use super::view::{View, ink};
use super::{VERSION, Wrapper, propose, records, structured};
use crate::Error;

/// A proposed field is taught by its values on this many pages, and by its absence from so many.
const SHOWN: usize = 4;
const SHOWN_ABSENT: usize = 2;
/// The most fields that are proposed for what pages declare and do not show.
const MAX_DECLARED: usize = 16;

/// A page and the values wanted from it.
#[derive(Debug, Clone)]
pub struct Example<'a> {
    page: &'a Page,
    fields: Vec<(String, Option<String>)>,
    /// The names of the fields that were given as lists.
    lists: Vec<String>,
}

impl<'a> Example<'a> {
    /// An example with no fields yet. A field that it never names may or may not be on the page.
    pub fn new(page: &'a Page) -> Self {
        Self { page, fields: Vec::new(), lists: Vec::new() }
    }

    /// Adds a value as the page shows it; white space need not match. A blank one is [`absent`](Self::absent).
    #[must_use]
    pub fn field(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.fields.push((name.into(), Some(value.into()).filter(|value| !value.trim().is_empty())));
        self
    }

    /// Adds all the values of a field that has several, such as tags, in the order of the page. The field is
    /// then a list on every page.
    #[must_use]
    pub fn list(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let (name, values): (String, Vec<_>) = (name.into(), values.into_iter().collect());
        let values: Vec<_> =
            values.iter().map(AsRef::as_ref).filter(|value| !value.trim().is_empty()).collect();
        self.lists.push(name.clone());
        self.field(name, values.join(BETWEEN))
    }

    /// Says that this page lacks a field, so that no rule may find one here.
    #[must_use]
    pub fn absent(self, name: impl Into<String>) -> Self {
        self.field(name, "")
    }

    fn told(&self, field: &str) -> Told<'_> {
        match self.fields.iter().find(|(name, _)| name == field) {
            Some((_, Some(value))) => Told::Value(value),
            Some((_, None)) => Told::Absent,
            None => Told::Nothing,
        }
    }
}

/// A new wrapper, and what could not be used in making it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Learned {
    /// The wrapper.
    pub wrapper: Wrapper,
    /// What was left out or is not reproduced.
    pub problems: Vec<Problem>,
}

/// A fault in one example or page. The others were still used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The page is beyond the parser's limits.
    #[error("{page}: {cause}")]
    Unreadable {
        /// The page's id.
        page: String,
        /// Which limit.
        cause: webmine_dom::Error,
    },
    /// The example's value is nowhere on its page.
    #[error("{page}: the value {value:?} of `{field}` is not on the page")]
    NotOnPage {
        /// The page's id.
        page: String,
        /// The field's name.
        field: String,
        /// The value given.
        value: String,
    },
    /// No example shows where this field is.
    #[error("`{field}` is left out: no example has a value of it that could be found")]
    Unlearned {
        /// The field's name.
        field: String,
    },
    /// The rules that suit the examples best give something else on this one.
    #[error("{page}: no rule gives `{field}` as in this example and in the others too")]
    NotReproduced {
        /// The page's id.
        page: String,
        /// The field's name.
        field: String,
    },
}

impl Wrapper {
    /// How many pages without examples are looked at.
    pub const OTHER_PAGES: usize = 16;

    /// Learns rules for the examples' fields; two or three examples are usually enough.
    ///
    /// `others` are more pages of the class, and may be none. Of the rules that suit the examples, they favour
    /// those that find like values elsewhere.
    ///
    /// # Errors
    /// If no value of any field is on its page.
    pub fn learn(examples: &[Example], others: &[Page]) -> Result<Learned, Error> {
        let mut problems = Vec::new();
        let unlabelled: Vec<_> = others.iter().take(Self::OTHER_PAGES).map(Example::new).collect();
        let (examples, documents): (Vec<_>, Vec<_>) = (examples.iter().chain(&unlabelled))
            .filter_map(|example| Some((example.clone(), parse(example.page, &mut problems)?)))
            .unzip();
        let mut pages: Vec<_> = documents.iter().map(|document| Lesson::new(View::new(document))).collect();
        let wrapper = teach(&examples, &mut pages, &mut problems);
        if wrapper.field.is_empty() {
            return Err(Error::NothingLearned {
                cause: "no example has a value that is on its page",
                problems,
            });
        }
        Ok(Learned { wrapper, problems })
    }

    /// Proposes a wrapper from pages of one class: a field for each value that differs between them, named after
    /// its label or meaning, those that the pages declare in JSON-LD, microdata or OpenGraph, and the repeated
    /// records of list pages. One page is enough for records.
    ///
    /// # Errors
    /// If the pages have neither.
    pub fn propose(pages: &[Page]) -> Result<Learned, Error> {
        let mut problems = Vec::new();
        let (mut examples, documents): (Vec<_>, Vec<_>) = (pages.iter().take(Self::OTHER_PAGES))
            .filter_map(|page| Some((Example::new(page), parse(page, &mut problems)?)))
            .unzip();
        let mut pages: Vec<_> = documents.iter().map(|document| Lesson::new(View::new(document))).collect();
        let views: Vec<_> = pages.iter().map(|page| &page.view).collect();
        let bodies = propose::Bodies::new(&views);
        let list = records::lists(&views, &bodies);
        let proposals = propose::fields(&views, &list, bodies);
        let mut names = Names::default();
        let order =
            names.claim_all(&proposals.iter().map(|proposal| &proposal.wishes[..]).collect::<Vec<_>>());
        for (proposal, name) in proposals.iter().zip(&order) {
            let (mut shown, mut absent) = (0..SHOWN, 0..if proposal.labelled { SHOWN_ABSENT } else { 0 });
            for (example, values) in examples.iter_mut().zip(&proposal.values) {
                let turns = if values.is_empty() { &mut absent } else { &mut shown };
                if turns.next().is_some() {
                    example.fields.push((name.clone(), (!values.is_empty()).then(|| values.join(BETWEEN))));
                    example.lists.extend(proposal.many.then(|| name.clone()));
                }
            }
        }
        // These examples are our own guesses, so their faults are not the user's to hear about.
        let mut wrapper = Self { list, ..teach(&examples, &mut pages, &mut Vec::new()) };
        wrapper.field.sort_by_key(|field| order.iter().position(|name| *name == field.name));
        let views: Vec<_> = pages.iter().map(|page| &page.view).collect();
        wrapper.field.retain(|field| propose::varies(&column(field, &views)));
        add_declared(&mut wrapper.field, &views, names);
        if wrapper.field.is_empty() && wrapper.list.is_empty() {
            return Err(Error::NothingLearned {
                cause: "the pages have no varying field and no list",
                problems,
            });
        }
        Ok(Learned { wrapper, problems })
    }
}

/// A value as an example states it.
fn spelled(value: &Value) -> String {
    match value {
        Value::List(values) => values.iter().map(spelled).collect::<Vec<_>>().join(BETWEEN),
        _ => value.to_string(),
    }
}

/// What a field gives on each page.
fn column(field: &Field, pages: &[&View]) -> Vec<Vec<String>> {
    let value = |view: &&View| field.find(view, view.document.root(), &[]).map(|found| spelled(&found.value));
    pages.iter().map(|view| value(view).into_iter().collect()).collect()
}

/// Whether three in four of a field's values are another's too.
fn mostly_equal(values: &[Vec<String>], other: &[Vec<String>]) -> bool {
    let given = || values.iter().zip(other).filter(|(value, _)| !value.is_empty());
    given().filter(|(value, other)| value == other).count() * 4 >= given().count() * 3
}

/// Adds the fields that the pages declare, where these vary and are not among the others.
fn add_declared(fields: &mut Vec<Field>, pages: &[&View], mut names: Names) {
    let mut columns: Vec<_> = fields.iter().map(|field| column(field, pages)).collect();
    let limit = fields.len() + MAX_DECLARED;
    for (field, wishes) in structured::fields(pages) {
        let values = column(&field, pages);
        if fields.len() < limit
            && propose::varies(&values)
            && !columns.iter().any(|known| propose::repeats(&values, known) || mostly_equal(&values, known))
        {
            fields.push(Field {
                name: names.claim(&wishes),
                optional: values.iter().any(Vec::is_empty),
                ..field
            });
            columns.push(values);
        }
    }
}

fn parse<'a>(page: &'a Page, problems: &mut Vec<Problem>) -> Option<Document<'a>> {
    let report = |cause| problems.push(Problem::Unreadable { page: page.id.clone(), cause });
    Document::from_page(page).map_err(report).ok()
}

fn teach(examples: &[Example], pages: &mut [Lesson], problems: &mut Vec<Problem>) -> Wrapper {
    let mut wrapper =
        Wrapper { version: VERSION, landmarks: Vec::new(), field: Vec::new(), list: Vec::new(), zone: None };
    let mut names: Vec<&str> = Vec::new();
    for (name, _) in examples.iter().flat_map(|example| &example.fields) {
        names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
    }
    let values: Vec<_> = examples
        .iter()
        .flat_map(|example| &example.fields)
        .filter_map(|(_, value)| value.as_deref())
        .flat_map(|value| value.split(BETWEEN))
        .collect();
    let mut nodes = Vec::new();
    for name in names {
        let mut told: Vec<_> = examples.iter().map(|example| example.told(name)).collect();
        let many = examples.iter().any(|example| example.lists.iter().any(|list| list == name));
        let field = learn::field(name, many, pages, &mut told, &values);
        if field.is_none() {
            problems.push(Problem::Unlearned { field: name.into() });
        }
        let mut first = None;
        for ((example, page), told) in examples.iter().zip(&*pages).zip(told) {
            let found =
                field.as_ref().and_then(|field| field.find(&page.view, page.view.document.root(), &[]));
            let (page, field) = (example.page.id.clone(), name.to_owned());
            match (example.told(name), told, found) {
                (Told::Value(value), Told::Nothing, _) => {
                    problems.push(Problem::NotOnPage { page, field, value: value.replace(BETWEEN, ", ") })
                }
                (_, Told::Value(value), Some(found)) if ink(value).eq(ink(&spelled(&found.value))) => {
                    first = first.or(Some(found.node))
                }
                (_, Told::Nothing, _) | (_, Told::Absent, None) => {}
                _ => problems.push(Problem::NotReproduced { page, field }),
            }
        }
        nodes.extend(first);
        wrapper.field.extend(field);
    }
    let shown: Vec<_> = pages
        .iter()
        .zip(examples)
        .filter(|(_, example)| !example.fields.is_empty())
        .map(|(page, _)| &page.view)
        .collect();
    wrapper.landmarks = learn::landmarks(&nodes, &shown);
    wrapper
}
