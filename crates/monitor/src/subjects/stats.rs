//! A subject's volume, tone and share of voice over a collection.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use webmine_classify::Polarity;
use webmine_core::Time;
use webmine_names::{Prominence, Subject, Subjects};
use webmine_opinion::{Analysis, Tones};

use super::SubjectNote;
use crate::Record;

/// The days of a period, unless the caller says or the collection is shorter than two of them.
const DEFAULT_PERIOD_DAYS: usize = 7;
/// How many of the worst and of the best stories are quoted.
const QUOTES: usize = 5;
/// The day of an article that is on no day of the calendar. It sorts last, as such articles do.
const UNDATED: usize = usize::MAX;

/// How much was said of a subject in some articles, and in what tone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The articles that name it, reprints included.
    pub articles: usize,
    /// How many of them are about it. The others name it in passing.
    pub about: usize,
    /// Their reprint groups.
    pub stories: usize,
    /// Those articles by their tone towards it.
    pub tone: Tones,
    /// The mean of their scores, from -1 to 1; `None` if there are none.
    pub score: Option<f64>,
    /// Its articles as a share of its own and each rival's; `None` if it has no rivals, or nobody is named.
    pub share_of_voice: Option<f64>,
}

/// The coverage of a run of days.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// The first day.
    pub from: Time,
    /// The last day.
    pub to: Time,
    /// What was said in those days.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// What one article says of a subject.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quote<'a> {
    /// The article's place in [`Analysis::mentions`].
    #[serde(skip)]
    pub position: usize,
    /// The article's id.
    pub id: &'a str,
    /// Its title.
    pub title: &'a str,
    /// Its address.
    pub url: Option<&'a str>,
    /// Its outlet.
    pub source: Option<&'a str>,
    /// When it was published.
    pub published: Option<Time>,
    /// Its tone towards the subject, from -1 to 1.
    pub score: f32,
    /// The sentence that speaks most for that tone.
    pub sentence: &'a str,
}

/// One subject over a collection: a row of `subjects.jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SubjectStats<'a> {
    /// Its name.
    pub name: &'a str,
    /// The subjects that share of voice is reckoned against.
    pub rivals: &'a [String],
    /// All articles, undated ones included.
    #[serde(flatten)]
    pub total: Coverage,
    /// The last days of the collection; `None` if no article is dated.
    pub period: Option<Period>,
    /// As many days before those; `None` if the collection does not reach back over all of them.
    pub previous: Option<Period>,
    /// Each day of the collection's calendar.
    pub days: Vec<Period>,
    /// The stories that are worst for it: those about it first, then the most negative.
    pub worst: Vec<Quote<'a>>,
    /// The stories that are best for it, likewise.
    pub best: Vec<Quote<'a>>,
    /// The places in [`Analysis::mentions`] of the articles that name it, earliest first.
    #[serde(skip)]
    pub positions: Vec<usize>,
}

/// An article that names a subject.
struct SubjectArticle<'a> {
    position: usize,
    /// Its day of the calendar, or [`UNDATED`].
    day: usize,
    note: &'a SubjectNote,
}

/// The articles that name each subject, by day.
struct SubjectIndex<'a, 'n> {
    analysis: &'n Analysis<'a>,
    by_subject: HashMap<&'a str, Vec<SubjectArticle<'a>>>,
}

impl<'a> SubjectStats<'a> {
    /// The statistics of every subject, in their order. `record` gives the record behind each of the analysis's
    /// mentions. A period is `period_days` long; by default a week, or half of a collection that is under two.
    pub fn all(
        subjects: &'a Subjects,
        analysis: &Analysis<'a>,
        record: impl Fn(usize) -> &'a Record,
        period_days: Option<usize>,
    ) -> Vec<Self> {
        if subjects.is_empty() {
            return Vec::new();
        }
        let index = SubjectIndex::new(analysis, record);
        let days = analysis.calendar().days();
        let length = period_days.unwrap_or(DEFAULT_PERIOD_DAYS.min(days / 2)).max(1);
        let describe = |subject: &'a Subject| Self {
            name: subject.name(),
            rivals: subject.rival_names(),
            total: index.coverage(subject, None),
            period: (days > 0).then(|| index.period(subject, days.saturating_sub(length)..days)),
            previous: (days / 2 >= length).then(|| index.period(subject, days - 2 * length..days - length)),
            days: (0..days).map(|day| index.period(subject, day..day + 1)).collect(),
            worst: index.quotes(subject, Polarity::Negative),
            best: index.quotes(subject, Polarity::Positive),
            positions: index.of(subject.name(), None).iter().map(|article| article.position).collect(),
        };
        subjects.iter().map(describe).collect()
    }
}

impl<'a, 'n> SubjectIndex<'a, 'n> {
    fn new(analysis: &'n Analysis<'a>, record: impl Fn(usize) -> &'a Record) -> Self {
        let mut by_subject: HashMap<_, Vec<_>> = HashMap::default();
        for position in analysis.order() {
            let published = analysis.mentions()[position].published;
            let day = published.and_then(|time| analysis.calendar().day_of(time)).unwrap_or(UNDATED);
            for (name, note) in &record(position).notes.subject_tones {
                by_subject.entry(name.as_str()).or_default().push(SubjectArticle { position, day, note });
            }
        }
        Self { analysis, by_subject }
    }

    /// The articles that name a subject in some days, or at any time.
    fn of(&self, name: &str, days: Option<&Range<usize>>) -> &[SubjectArticle<'a>] {
        let Some(all) = self.by_subject.get(name) else { return &[] };
        let Some(days) = days else { return all };
        let start = all.partition_point(|article| article.day < days.start);
        let end = all.partition_point(|article| article.day < days.end);
        &all[start..end]
    }

    fn story(&self, article: &SubjectArticle<'_>) -> &'a str {
        self.analysis.mentions()[article.position].story_id()
    }

    fn coverage(&self, subject: &Subject, days: Option<&Range<usize>>) -> Coverage {
        let own = self.of(subject.name(), days);
        let rivals = subject.rival_names();
        let voices = own.len() + rivals.iter().map(|rival| self.of(rival, days).len()).sum::<usize>();
        let mut tone = Tones::default();
        let mut scores = 0.0;
        for article in own {
            tone.add(Some(article.note.tone));
            scores += f64::from(article.note.score);
        }
        Coverage {
            articles: own.len(),
            about: own.iter().filter(|article| article.note.prominence == Prominence::About).count(),
            stories: own.iter().map(|article| self.story(article)).collect::<HashSet<_>>().len(),
            tone,
            score: (!own.is_empty()).then(|| rounded(scores / own.len() as f64)),
            share_of_voice: (!rivals.is_empty() && voices > 0)
                .then(|| rounded(own.len() as f64 / voices as f64)),
        }
    }

    fn period(&self, subject: &Subject, days: Range<usize>) -> Period {
        let calendar = self.analysis.calendar();
        Period {
            from: calendar.date(days.start),
            to: calendar.date(days.end - 1),
            coverage: self.coverage(subject, Some(&days)),
        }
    }

    /// The first copy of each of the strongest stories in one tone.
    fn quotes(&self, subject: &Subject, tone: Polarity) -> Vec<Quote<'a>> {
        let mut seen = HashSet::default();
        let mut stories = Vec::new();
        for article in self.of(subject.name(), None) {
            if article.note.tone == tone && seen.insert(self.story(article)) {
                stories.push(article);
            }
        }
        stories.sort_by(|a, b| {
            b.note.prominence.cmp(&a.note.prominence).then(b.note.score.abs().total_cmp(&a.note.score.abs()))
        });
        let quote = |&SubjectArticle { position, note, .. }: &SubjectArticle<'a>| {
            let mention = &self.analysis.mentions()[position];
            Quote {
                position,
                id: mention.id,
                title: mention.title,
                url: mention.url,
                source: mention.source,
                published: mention.published,
                score: note.score,
                sentence: note.sentences.first().map_or("", String::as_str),
            }
        };
        stories.into_iter().take(QUOTES).map(quote).collect()
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
