//! The page's data, as blocks of JSON that `templates/report/data.js` reads.

use std::io::{self, Write};

use foldhash::HashMap;
use serde::Serialize;
use webmine_core::Time;
use webmine_opinion::{Level, Polarity};
use webmine_text::fold_char;

use super::clip::{self, MAX_URL_BYTES, clip};
use super::counts::{self, Counts, Member, VALUES_OF_ALL};
use super::failure::Failure;
use super::listing::Listing;
use super::subjects::{SubjectRow, leading_names};
use super::topics::TopicRow;
use super::{AlertNote, FeedHealth, Report};

/// Rows to a block, so that no string in the browser or buffer here grows with the collection.
const BLOCK: usize = 5000;

#[derive(Serialize)]
struct ArticleRow<'a> {
    /// Absent if it is the address.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    title: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    time: Option<i64>,
    /// Whether it has a date and no time of day.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bare: bool,
    /// A date outside the calendar.
    #[serde(skip_serializing_if = "Option::is_none")]
    stray: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edited: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outlet: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    tone: Option<Polarity>,
    /// The place of its story's first copy.
    story: usize,
    /// Those of its story, listed or not.
    reprints: usize,
    /// The place of its event's first listed article.
    event: usize,
    keywords: Vec<&'a str>,
    /// Its organisations and places, for search.
    names: Vec<&'a str>,
    /// Absent if a reprint's is that of the first copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
}

#[derive(Serialize)]
struct AlertRow<'a> {
    #[serde(flatten)]
    note: &'a AlertNote,
    /// The places of its listed articles.
    members: Vec<usize>,
    failure: Option<Failure<'a>>,
}

#[derive(Serialize)]
struct FeedRow<'a> {
    #[serde(flatten)]
    health: &'a FeedHealth,
    failure: Option<Failure<'a>>,
}

#[derive(Serialize)]
struct About<'a> {
    title: &'a str,
    start: Time,
    days: usize,
    /// Minutes east of UTC.
    offset: i32,
    step: i64,
    /// How many there are, listed or not.
    topics: usize,
    warnings: usize,
    alerts: usize,
    /// Absent if every article is listed.
    counts: Option<Counts<'a>>,
    folding: Folding,
}

/// Each character that folding changes, and what it becomes.
#[derive(Serialize)]
struct Folding {
    from: String,
    to: String,
}

impl Folding {
    fn new() -> Self {
        let from: String = (char::MIN..=char::MAX).filter(|&c| fold_char(c) != c).collect();
        Self { to: from.chars().map(fold_char).collect(), from }
    }
}

pub(super) fn write(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let (analysis, listing) = (report.analysis, Listing::new(report));
    let alerts = listing.alerts.iter().map(|&note| AlertRow {
        note,
        members: note.articles.iter().filter_map(|id| listing.place_of_id(id)).collect(),
        failure: note.reason.as_deref().map(Failure::new),
    });
    let feeds = report
        .feeds
        .iter()
        .map(|health| FeedRow { health, failure: health.error.as_deref().map(Failure::new) });
    blocks(out, "articles", articles(report, &listing))?;
    blocks(out, "topics", listing.topics.iter().map(|topic| TopicRow::new(topic, analysis, &listing)))?;
    blocks(out, "subjects", report.subjects.iter().map(|one| SubjectRow::new(one, report, &listing)))?;
    blocks(out, "names", leading_names(report, &listing).iter())?;
    blocks(out, "alerts", alerts)?;
    blocks(out, "feeds", feeds)?;
    blocks(out, "about", [about(report, &listing)].iter())
}

fn articles<'a>(report: &Report<'a>, listing: &Listing<'a>) -> impl Iterator<Item = ArticleRow<'a>> {
    let (calendar, mentions) = (report.analysis.calendar(), report.analysis.mentions());
    let mut first_places = HashMap::default();
    listing.articles.iter().enumerate().map(move |(place, &at)| {
        let (mention, first) = (&mentions[at], listing.first_copy(at));
        let time = mention.published.and_then(|time| counts::minute(calendar, time));
        let url = mention.url.filter(|url| url.len() <= MAX_URL_BYTES);
        ArticleRow {
            id: (url != Some(mention.id)).then(|| clip(mention.id)),
            title: clip(mention.title),
            url,
            time,
            bare: mention.published.is_some_and(|time| time.is_bare_date()),
            stray: mention.published.filter(|_| time.is_none()),
            edited: report.edits.get(at).copied().flatten(),
            outlet: mention.source.map(clip),
            credit: mention.credit.map(clip),
            label: mention.label.map(clip),
            tone: mention.tone,
            story: listing.place(first).unwrap_or(place),
            reprints: listing.reprints(at),
            event: *first_places.entry(mention.event_id()).or_insert(place),
            keywords: clip::keywords(mention).collect(),
            names: clip::names(report.names(at)).collect(),
            summary: (first == at || mention.summary != mentions[first].summary)
                .then(|| clip(mention.summary)),
        }
    })
}

fn about<'a>(report: &Report<'a>, listing: &Listing<'a>) -> About<'a> {
    let (analysis, calendar) = (report.analysis, report.analysis.calendar());
    let articles = analysis.mentions().len();
    let counts = (listing.articles.len() < articles).then(|| {
        let all: Vec<_> = (0..articles).filter_map(|at| Member::new(analysis, at)).collect();
        Counts::new(analysis, &all, VALUES_OF_ALL)
    });
    About {
        title: report.title,
        start: calendar.date(0),
        days: calendar.days(),
        offset: calendar.offset().seconds() / 60,
        step: counts::step(calendar),
        topics: report.shown_topics().count(),
        warnings: report.shown_topics().filter(|topic| topic.warning.level != Level::None).count(),
        alerts: report.alerts.len(),
        counts,
        folding: Folding::new(),
    }
}

/// Writes rows as JSON arrays inside `<script>` elements. With `<` escaped, no text can end one.
fn blocks<T: Serialize>(
    out: &mut impl Write,
    kind: &str,
    mut rows: impl Iterator<Item = T>,
) -> io::Result<()> {
    loop {
        let block: Vec<T> = rows.by_ref().take(BLOCK).collect();
        if block.is_empty() {
            return Ok(());
        }
        let json = serde_json::to_string(&block)?.replace('<', "\\u003c");
        writeln!(out, r#"<script type="application/json" class="{kind}">{json}</script>"#)?;
    }
}
