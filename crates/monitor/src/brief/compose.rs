//! Choosing what a brief tells.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use webmine_core::time::Offset;
use webmine_core::{Time, Url, is_web};
use webmine_names::{Prominence, Subject, Subjects};
use webmine_opinion::facts::FactKind;
use webmine_opinion::{Analysis, Event, Turn};

use super::part::{Part, TopicCount};
use super::words::{CHINESE, ENGLISH, Words, say};
use super::{Bounds, Brief, Item, Period, Section};
use crate::language::Language;
use crate::span::DAY;
use crate::subjects::Coverage;
use crate::{Config, SavedArticle};

/// How many events a section lists, and how many of the other news follow those that the user follows.
const EVENTS: usize = 10;
const OTHER_EVENTS: usize = 5;
/// How many bad stories are quoted for each subject.
const QUOTES: usize = 2;
const QUOTE_CHARS: usize = 200;

/// An event and the turn that a brief tells of it.
struct TurnedEvent<'e> {
    event: &'e Event<'e>,
    turn: &'e Turn<'e>,
    is_followed: bool,
}

struct Composer<'a> {
    words: &'static Words,
    offset: Offset,
    /// The period starts after this second.
    start: i64,
    by_id: HashMap<&'a str, &'a SavedArticle>,
    current: Part<'a>,
    /// `None` if the collection does not reach back over it.
    previous: Option<Part<'a>>,
}

pub(super) fn compose(
    articles: &[SavedArticle],
    period: Period,
    subjects: Option<&Subjects>,
    config: &Config,
) -> Brief {
    let dated = Part::new(articles, Bounds::ALL_TIME);
    let calendar = *Analysis::new(&dated.mentions).calendar();
    let offset = match config.timezone {
        Some(zone) => zone.offset_at(period.to.date().at(12, 0, 0, 0)),
        None => calendar.offset(),
    };
    let bounds = period.bounds(offset);
    let reaches_back = calendar.days() > 0 && calendar.date(0).timestamp() - DAY <= bounds.previous().after;
    let language = config.language.unwrap_or_else(|| Language::of_most(&dated.mentions));
    let so_far = Part::new(articles, Bounds { up_to: bounds.up_to, ..Bounds::ALL_TIME });
    let composer = Composer {
        words: if language == Language::Chinese { &CHINESE } else { &ENGLISH },
        offset,
        start: bounds.after,
        by_id: so_far.articles.iter().map(|&saved| (saved.record.article.id.as_str(), saved)).collect(),
        current: Part::new(articles, bounds),
        previous: reaches_back.then(|| Part::new(articles, bounds.previous())),
    };

    let topics = Analysis::new(&so_far.mentions).found();
    let events: Vec<_> = topics.iter().flat_map(|topic| &topic.events).collect();
    let mut sections = vec![composer.turned(&events)];
    sections.extend(composer.new_events(&events));
    sections.push(match subjects {
        Some(subjects) => composer.subjects(subjects),
        None => composer.subjects(&subjects_named_in(articles)),
    });
    sections.push(composer.topics(config));
    // A table's first row is its header.
    sections.retain(|section| !section.items.is_empty() || section.table.len() > 1);

    let undated = articles.len() - dated.articles.len();
    Brief { language, title: composer.title(period, config), totals: composer.totals(undated), sections }
}

fn subjects_named_in(articles: &[SavedArticle]) -> Subjects {
    let names: BTreeSet<_> =
        articles.iter().flat_map(|saved| saved.record.notes.subject_tones.keys()).collect();
    Subjects::new(names.into_iter().map(|name| Subject::new(name))).unwrap_or_default()
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A figure, with that of the period before in brackets.
fn compared(now: impl ToString, before: Option<impl ToString>) -> String {
    match before {
        Some(before) => format!("{} ({})", now.to_string(), before.to_string()),
        None => now.to_string(),
    }
}

/// Greater for a graver turn, and least for one without a fact.
fn gravity(turn: &Turn<'_>) -> Option<Reverse<FactKind>> {
    turn.facts.first().map(|fact| Reverse(fact.kind))
}

impl<'a> Composer<'a> {
    fn title(&self, period: Period, config: &Config) -> String {
        let (from, to) = (self.when(period.from), self.when(period.to));
        let days = if from == to { to } else { say(self.words.range, &[&from, &to]) };
        say(self.words.heading, &[&config.title.as_deref().unwrap_or(self.words.title), &days])
    }

    fn totals(&self, undated: usize) -> String {
        let (words, current) = (self.words, &self.current);
        let mut text = match current.articles.len() {
            0 => words.nothing.to_owned(),
            count => say(words.totals, &[&count, &current.stories(), &percent(current.negative_share())]),
        };
        if let Some(previous) = &self.previous {
            text += &say(words.before, &[&previous.articles.len(), &percent(previous.negative_share())]);
        }
        if undated > 0 {
            text += &say(words.undated, &[&undated]);
        }
        text.trim_end().into()
    }

    fn is_in_period(&self, time: Option<Time>) -> bool {
        time.is_some_and(|time| time.timestamp() > self.start)
    }

    /// Whether an event is on a configured topic, or about a subject.
    fn is_followed(&self, event: &Event<'_>) -> bool {
        event.articles.iter().map(|id| &self.by_id[id].record.notes).any(|notes| {
            !notes.on_topics.is_empty()
                || notes.subject_tones.values().any(|note| note.prominence == Prominence::About)
        })
    }

    /// The articles whose turn gives a figure that another event of their topic gave first, as a memorial service
    /// repeats the toll of the fire.
    fn retold<'e>(&self, events: &[&Event<'e>]) -> HashSet<&'e str> {
        let mut turns: Vec<_> = events.iter().flat_map(|event| &event.turns).collect();
        turns.sort_by_key(|turn| turn.published);
        let mut told = HashSet::default();
        let mut retold = HashSet::default();
        for turn in turns {
            let Some(fact) = turn.facts.first() else { continue };
            let Some(amount) = fact.amount else { continue };
            let saved = self.by_id[turn.article];
            let configured = saved.record.notes.on_topics.iter().map(String::as_str);
            for topic in configured.chain([saved.standing().topic]) {
                if !told.insert((topic, fact.kind, amount.to_bits())) {
                    retold.insert(turn.article);
                }
            }
        }
        retold
    }

    /// The events that a later report made graver, each by its gravest turn of the period; of equals, the last.
    fn turned(&self, events: &[&Event<'_>]) -> Section {
        let retold = self.retold(events);
        let mut turned = Vec::new();
        for &event in events {
            let is_followed = self.is_followed(event);
            let is_news = |turn: &&Turn<'_>| {
                let opens_event = event.articles.first() == Some(&turn.article);
                self.is_in_period(turn.published)
                    && !opens_event
                    && !retold.contains(turn.article)
                    && (is_followed || !turn.facts.is_empty())
            };
            if let Some(turn) = event.turns.iter().filter(is_news).max_by_key(|turn| gravity(turn)) {
                turned.push(TurnedEvent { event, turn, is_followed });
            }
        }
        turned.sort_by_key(|one| Reverse((one.is_followed, gravity(one.turn), one.event.articles.len())));

        let followed = turned.iter().filter(|one| one.is_followed).count();
        let limit = if followed == 0 { EVENTS } else { EVENTS.min(followed + OTHER_EVENTS) };
        let mut items = Vec::new();
        for TurnedEvent { event, turn, .. } in turned.iter().take(limit) {
            let lead = turn.describe(self.words.is_chinese);
            items.push(self.item(turn.article, lead, turn.sentence, event.articles.len()));
        }
        self.listing(self.words.turned, items, turned.len())
    }

    /// The events that began in the period, the most reported first. Those that the user follows come apart.
    fn new_events(&self, events: &[&Event<'_>]) -> Vec<Section> {
        let mut new = events.to_vec();
        new.retain(|event| self.is_in_period(event.first.map(|first| first.published)));
        new.sort_by_key(|event| Reverse((event.outlets, event.articles.len(), !event.turns.is_empty())));
        let (followed, others): (Vec<_>, Vec<_>) = new.into_iter().partition(|event| self.is_followed(event));
        if followed.is_empty() {
            return vec![self.event_listing(self.words.new, &others, EVENTS)];
        }
        vec![
            self.event_listing(self.words.new, &followed, EVENTS),
            self.event_listing(self.words.elsewhere, &others, OTHER_EVENTS),
        ]
    }

    /// The first `limit` events, each by the article that gave it its headline. If that one is a turn, it may be listed
    /// as such already, and the article that began the event stands for it.
    fn event_listing(&self, heading: &str, events: &[&Event<'_>], limit: usize) -> Section {
        let mut items = Vec::new();
        for event in events.iter().take(limit) {
            let has_headline = |id: &str| self.by_id[id].record.article.title == event.headline;
            let is_turn = |id: &str| event.turns.iter().any(|turn| turn.article == id);
            let typical = event.articles.iter().find(|id| has_headline(id) && !is_turn(id));
            let id = typical.unwrap_or(&event.articles[0]);
            items.push(self.item(
                id,
                String::new(),
                &self.by_id[id].record.notes.summary,
                event.articles.len(),
            ));
        }
        self.listing(heading, items, events.len())
    }

    fn listing(&self, heading: &str, items: Vec<Item>, events: usize) -> Section {
        let note = if events > items.len() {
            say(self.words.more, &[&(events - items.len())])
        } else {
            String::new()
        };
        Section { heading: heading.into(), items, note, ..Section::default() }
    }

    fn comparison(&self, heading: &str, columns: &[&str]) -> Section {
        let note = if self.previous.is_some() { self.words.brackets } else { "" };
        let header = columns.iter().map(|&column| column.to_owned()).collect();
        Section { heading: heading.into(), table: vec![header], items: Vec::new(), note: note.into() }
    }

    fn subjects(&self, subjects: &Subjects) -> Section {
        let mut section = self.comparison(self.words.subjects, &self.words.subject_columns);
        let previous = self.previous.as_ref().map(|previous| previous.subjects(subjects));
        let share = |coverage: Coverage| coverage.share_of_voice.map_or("–".into(), percent);
        for (index, subject) in self.current.subjects(subjects).iter().enumerate() {
            let now = subject.total;
            let before = previous.as_ref().map(|previous| previous[index].total);
            let share_before = if subject.rivals.is_empty() { None } else { before.map(share) };
            section.table.push(vec![
                subject.name.into(),
                compared(now.articles, before.map(|before| before.articles)),
                compared(now.tone.negative, before.map(|before| before.tone.negative)),
                compared(now.tone.positive, before.map(|before| before.tone.positive)),
                compared(share(now), share_before),
            ]);
            for quote in subject.worst.iter().take(QUOTES) {
                let lead = say(self.words.bad_for, &[&subject.name]);
                section.items.push(self.item(quote.id, lead, quote.sentence, 1));
            }
        }
        section
    }

    fn topics(&self, config: &Config) -> Section {
        let mut section = self.comparison(self.words.topics, &self.words.topic_columns);
        let (current, previous) = (self.current.topics(), self.previous.as_ref().map(Part::topics));
        let mut names: BTreeSet<&str> = config.topics.iter().map(|topic| topic.name.as_str()).collect();
        names.extend(current.keys().chain(previous.iter().flat_map(BTreeMap::keys)));
        for name in names {
            let count_in =
                |topics: &BTreeMap<&str, TopicCount>| topics.get(name).copied().unwrap_or_default();
            let now = count_in(&current);
            let before = previous.as_ref().map(count_in);
            section.table.push(vec![
                name.into(),
                compared(now.articles, before.map(|before| before.articles)),
                compared(now.tones.negative, before.map(|before| before.tones.negative)),
            ]);
        }
        section
    }

    /// `reach` is how many articles the item stands for.
    fn item(&self, id: &str, lead: String, sentence: &str, reach: usize) -> Item {
        let article = &self.by_id[id].record.article;
        let reach = (reach > 1).then(|| say(self.words.reach, &[&reach]));
        let details = [article.source.clone(), article.published.map(|time| self.when(time)), reach];
        let url = article.url.as_deref().and_then(|url| Url::parse(url).ok());
        let mut quote: String = sentence.chars().take(QUOTE_CHARS).collect();
        if quote.len() < sentence.len() {
            quote.push('…');
        }
        Item {
            lead,
            title: if article.title.is_empty() { self.words.untitled.into() } else { article.title.clone() },
            url: url.filter(is_web).map(String::from),
            details: details.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            quote: if sentence == article.title { String::new() } else { quote },
        }
    }

    fn when(&self, time: Time) -> String {
        if !time.is_bare_date()
            && let Some(local) = Time::from_timestamp(time.timestamp(), self.offset).and_then(Time::local)
        {
            return format!("{} {:02}:{:02}", local.date(), local.hour(), local.minute());
        }
        time.date().to_string()
    }
}
