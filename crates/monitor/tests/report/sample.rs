//! Made-up collections, and the pages that they give.

use serde_json::json;
use webmine_core::Article;
use webmine_monitor::report::{AlertNote, Delivery, FeedHealth, Report};
use webmine_monitor::subjects::SubjectStats;
use webmine_monitor::{Config, Record, Standing};
use webmine_opinion::{Analysis, Polarity};

pub const LONG_OUTLET: &str = "the-alder-harbour-and-northern-islands-evening-telegraph.news.example";
pub const STORMS: usize = 8;

/// An article with its story, event and topic.
#[derive(Clone)]
pub struct Entry {
    pub record: Record,
    pub story: String,
    pub event: String,
    pub topic: String,
}

impl Entry {
    /// A neutral article that is a story, event and topic of its own.
    pub fn new(id: &str, title: &str, outlet: &str, published: &str) -> Self {
        let mut record = Record::from(Article::new(id, ""));
        record.article.title = title.to_owned();
        record.article.source = Some(outlet.to_owned());
        record.article.published = published.parse().ok();
        record.notes.tone = Some(Polarity::Neutral);
        Self { record, story: id.to_owned(), event: id.to_owned(), topic: id.to_owned() }
    }

    fn within(self, event: &str, topic: &str) -> Self {
        Self { event: event.to_owned(), topic: topic.to_owned(), ..self }
    }

    fn toned(mut self, tone: Polarity) -> Self {
        self.record.notes.tone = Some(tone);
        self
    }

    fn naming(mut self, subject: &str, tone: Polarity, sentence: &str) -> Self {
        let score = if tone == Polarity::Negative { -0.5 } else { 0.5 };
        let note = json!({"prominence": "about", "mentions": 1, "tone": tone, "score": score, "sentences": [sentence]});
        self.record.notes.subject_tones.insert(subject.to_owned(), serde_json::from_value(note).unwrap());
        let names = json!([
            {"text": subject, "kind": "organisation", "count": 1},
            {"text": "Port Alder", "kind": "place", "count": 1},
        ]);
        self.record.notes.names = serde_json::from_value(names).unwrap();
        self
    }
}

/// Six days from 30 March 2025. A ferry has two events and a reprint; 120 market reports fall 20 to a day, and
/// name two rival lines; and on the last day each of [`STORMS`] storms has four negative articles.
pub fn harbour() -> Vec<Entry> {
    let ferry = |id, title, outlet, time, event| Entry::new(id, title, outlet, time).within(event, "f1");
    let reprint = ferry("f2", "Ferry aground, say passengers", LONG_OUTLET, "2025-03-30T11:00:00Z", "f1");
    let mut entries = vec![
        ferry("f1", "Ferry aground", "post.example", "2025-03-30T09:00:00Z", "f1"),
        Entry { story: "f1".into(), ..reprint },
        ferry("f3", "Tugs free the ferry", "wire.example", "2025-03-31T09:00:00Z", "f1"),
        ferry("f4", "Ferry inquiry opens", "wire.example", "2025-04-02T09:00:00Z", "f4"),
        ferry("f5", "Ferry inquiry hears the master", "post.example", "2025-04-03", "f4"),
    ];
    let days = ["03-30", "03-31", "04-01", "04-02", "04-03", "04-04"];
    for number in 0..120 {
        let time = format!("2025-{}T12:{:02}:00Z", days[number / 20], number % 20);
        let entry =
            Entry::new(&format!("m{number}"), &format!("Market report {number}"), "wire.example", &time);
        let entry = entry.within(&format!("m{}", number / 2 * 2), "m0");
        entries.push(match number % 4 {
            0 => {
                entry.naming("Alder Lines", Polarity::Negative, &format!("Alder Lines lost route {number}."))
            }
            1 | 2 => entry.naming("Alder Lines", Polarity::Positive, "Alder Lines won a route."),
            _ => entry.naming("Coast Ferries", Polarity::Positive, "Coast Ferries won a route."),
        });
    }
    for storm in 0..STORMS {
        for number in 0..4 {
            let (id, first) = (format!("s{storm}-{number}"), format!("s{storm}-0"));
            let entry = Entry::new(
                &id,
                &format!("Storm {storm} floods street {number}"),
                "post.example",
                "2025-04-04T15:00:00Z",
            );
            entries.push(entry.within(&first, &first).toned(Polarity::Negative));
        }
    }
    entries
}

/// An alert that counted 70 articles, and named these.
pub fn alert(id: &str, time: &str, articles: &[&str]) -> AlertNote {
    AlertNote {
        id: id.to_owned(),
        time: time.parse().unwrap(),
        topic: "ferries".to_owned(),
        english: "A new event: 70 articles.".to_owned(),
        chinese: "有新事件：70 篇报道。".to_owned(),
        sentences: Vec::new(),
        delivery: Delivery::Refused,
        reason: Some("HTTP status 403".to_owned()),
        count: 70,
        articles: articles.iter().map(|&id| id.to_owned()).collect(),
    }
}

pub fn page(entries: &[Entry]) -> String {
    page_with(entries, &[alert("first", "2025-03-30T12:00:00Z", &["f1", "f2"])], Report::MAX_LISTED)
}

pub fn page_with(entries: &[Entry], alerts: &[AlertNote], max_listed: usize) -> String {
    let config: Config = "[[subject]]\nname = 'Alder Lines'\nrivals = ['Coast Ferries']".parse().unwrap();
    let mentions: Vec<_> = entries
        .iter()
        .map(|Entry { record, story, event, topic }| record.mention(Standing { group: story, event, topic }))
        .collect();
    let analysis = Analysis::new(&mentions);
    let topics = analysis.found();
    let subjects = SubjectStats::all(&config.subjects, &analysis, |at| &entries[at].record, None);
    let notes: Vec<_> = entries.iter().map(|entry| &entry.record.notes).collect();
    let feeds = [FeedHealth {
        url: format!("https://{LONG_OUTLET}/feed.xml"),
        error: Some("HTTP status 404".to_owned()),
        ..FeedHealth::default()
    }];
    let report = Report::new(&analysis, &topics).subjects(&subjects, &notes).alerts(alerts).feeds(&feeds);
    written(report.max_listed(max_listed))
}

pub fn written(report: Report<'_>) -> String {
    let mut page = Vec::new();
    report.write(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}
