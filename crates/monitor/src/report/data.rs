//! The page's data, as blocks of JSON that `templates/report/data.js` reads.

use std::io::{self, Write};

use foldhash::HashMap;
use serde::Serialize;
use serde_json::json;
use webmine_core::Time;
use webmine_opinion::{Calendar, Kind, Outlook, Polarity, Spike, TopicStats, TurningPoint, Warning};

use super::Report;

/// Rows to a block, so that no string in the browser or buffer here grows with the collection.
const BLOCK: usize = 10_000;
/// Summaries are most of the bytes. Only this many of the latest stories keep theirs.
const SUMMARIES: usize = 20_000;
const KEYWORDS: usize = 5;

/// Numbers strings in order of first appearance.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<&'a str, usize>,
    names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }
}

/// Minutes into the calendar, or the text of a date outside it.
#[derive(Serialize)]
#[serde(untagged)]
enum When {
    Minute(i64),
    /// A bare date, as its day in a list of one.
    Day([usize; 1]),
    Outside(Time),
}

fn when(calendar: &Calendar, time: Time) -> When {
    match (calendar.day_of(time), calendar.clock(time)) {
        (Some(day), Some(seconds)) => When::Minute(day as i64 * 1440 + seconds / 60),
        (Some(day), None) => When::Day([day]),
        (None, _) => When::Outside(time),
    }
}

/// What the page cannot count for itself from a topic's articles.
#[derive(Serialize)]
struct TopicRow<'a> {
    id: &'a str,
    kind: Kind,
    name: &'a str,
    headline: &'a str,
    keywords: &'a [&'a str],
    label: Option<&'a str>,
    heat: f64,
    hot: bool,
    lasting: bool,
    bursts: &'a [Spike],
    turns: &'a [TurningPoint],
    forecast: Option<Outlook>,
    warning: &'a Warning,
    /// The number and headline of each event that has several stories.
    headlines: Vec<(usize, &'a str)>,
    members: Vec<usize>,
}

pub(super) fn write<'a>(report: &Report<'a>, out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let (mentions, calendar, order) = (analysis.mentions(), analysis.calendar(), analysis.order());
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &at)| places[at] = place);
    let latest_stories = order.iter().rev().filter(|&&at| !analysis.is_reprint(at));
    let first_summary = latest_stories.take(SUMMARIES).last().map_or(0, |&at| places[at]);

    let [mut names, mut stories, mut events] = std::array::from_fn(|_| Names::default());
    let article = |&at: &usize| {
        let mention = &mentions[at];
        let summarised =
            mention.title.is_empty() || (!analysis.is_reprint(at) && places[at] >= first_summary);
        (
            if mention.url == Some(mention.id) { "" } else { mention.id },
            mention.title,
            mention.url,
            mention.published.map(|time| when(calendar, time)),
            [mention.source, mention.credit, mention.label].map(|name| name.map(|name| names.number(name))),
            stories.number(mention.story_id()),
            events.number(mention.event_id()),
            mention.tone.and_then(|tone| {
                [Polarity::Negative, Polarity::Neutral, Polarity::Positive].iter().position(|&t| t == tone)
            }),
            &mention.keywords[..mention.keywords.len().min(KEYWORDS)],
            if summarised { mention.summary } else { "" },
        )
    };
    blocks(out, "articles", order.iter().map(article))?;

    let row = |topic: &'a TopicStats<'a>| TopicRow {
        id: topic.id,
        kind: topic.kind,
        name: &topic.name,
        headline: topic.headline,
        keywords: &topic.keywords,
        label: topic.label,
        heat: topic.heat,
        hot: topic.hot,
        lasting: topic.lasting,
        bursts: &topic.bursts,
        turns: &topic.turning_points,
        forecast: topic.forecast,
        warning: &topic.warning,
        headlines: topic
            .events
            .iter()
            .filter(|e| e.stories > 1)
            .map(|e| (events.number(e.id), e.headline))
            .collect(),
        members: topic.members.iter().filter_map(|&at| places.get(at).copied()).collect(),
    };
    let topics = report.topics.iter().filter(|topic| topic.kind == Kind::Defined || topic.articles > 1);
    blocks(out, "topics", topics.map(row))?;
    blocks(out, "alerts", report.alerts.iter())?;
    blocks(out, "feeds", report.feeds.iter())?;
    blocks(out, "names", names.names.iter())?;
    let about = json!({
        "title": report.title,
        "start": calendar.date(0),
        "days": calendar.days(),
        "offset": calendar.offset().seconds() / 60,
    });
    blocks(out, "about", [about].iter())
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
