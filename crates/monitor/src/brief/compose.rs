//! Choosing what a brief tells.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use webmine_core::time::Offset;
use webmine_core::{Time, Url};
use webmine_names::{Prominence, Subject, Subjects};
use webmine_opinion::{Analysis, Event, Mention, Tones, Turn};

use super::words::{CHINESE, ENGLISH, Words, say};
use super::{Brief, DAY, Item, Period, Section};
use crate::report::Language;
use crate::subjects::{Coverage, SubjectStats};
use crate::{Config, SavedArticle};

/// How many events a section lists, and how many of the other news follow those that the user follows.
const EVENTS: usize = 10;
const OTHER_EVENTS: usize = 5;
/// How many bad stories are quoted for each subject.
const QUOTES: usize = 2;
const QUOTE_CHARS: usize = 200;

/// The articles of one period.
struct Part<'a> {
    articles: Vec<&'a SavedArticle>,
    mentions: Vec<Mention<'a>>,
}

impl<'a> Part<'a> {
    fn new(all: &'a [SavedArticle], after: i64, up_to: i64) -> Self {
        let is_within = |time: Time| after < time.timestamp() && time.timestamp() <= up_to;
        let articles: Vec<_> =
            all.iter().filter(|saved| saved.record.article.published.is_some_and(is_within)).collect();
        Self {
            mentions: articles.iter().map(|saved| saved.record.mention(saved.standing())).collect(),
            articles,
        }
    }

    fn negative_share(&self) -> String {
        let mut tones = Tones::default();
        self.mentions.iter().for_each(|mention| tones.add(mention.tone));
        percent(tones.negative_share())
    }

    /// The number of articles on each configured topic, and their tones.
    fn topics(&self) -> BTreeMap<&'a str, (usize, Tones)> {
        let mut topics = BTreeMap::<_, (usize, Tones)>::new();
        for notes in self.articles.iter().map(|saved| &saved.record.notes) {
            for topic in &notes.on_topics {
                let (count, tones) = topics.entry(topic.as_str()).or_default();
                *count += 1;
                tones.add(notes.tone);
            }
        }
        topics
    }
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
    let all = Part::new(articles, i64::MIN, i64::MAX);
    let calendar = *Analysis::new(&all.mentions).calendar();
    let offset = match config.timezone {
        Some(zone) => zone.offset_at(period.to.date().at(12, 0, 0, 0)),
        None => calendar.offset(),
    };
    let (start, end) = period.seconds(offset);
    let earlier_start = start.saturating_sub(end - start);
    let reaches_back = calendar.days() > 0 && calendar.date(0).timestamp() - DAY <= earlier_start;
    let language = config.language.unwrap_or_else(|| Language::of_most(&all.mentions));
    let so_far = Part::new(articles, i64::MIN, end);
    let composer = Composer {
        words: if language == Language::Chinese { &CHINESE } else { &ENGLISH },
        offset,
        start,
        by_id: so_far.articles.iter().map(|&saved| (saved.record.article.id.as_str(), saved)).collect(),
        current: Part::new(articles, start, end),
        previous: reaches_back.then(|| Part::new(articles, earlier_start, start)),
    };
    let topics = Analysis::new(&so_far.mentions).found();
    let events: Vec<_> = topics.iter().flat_map(|topic| &topic.events).collect();
    let named = subjects_named_in(articles);
    let mut sections = vec![composer.turned(&events)];
    sections.extend(composer.new_events(&events));
    sections.extend([composer.subjects(subjects.unwrap_or(&named)), composer.topics(config)]);
    sections.retain(|section| !section.items.is_empty() || section.table.len() > 1);

    let words = composer.words;
    let [from, to] = [period.from, period.to].map(|time| composer.when(time));
    let days = if from == to { to } else { say(words.range, &[&from, &to]) };
    let title = say(words.heading, &[&config.title.as_deref().unwrap_or(words.title), &days]);
    Brief { language, title, totals: composer.totals(articles.len() - all.articles.len()), sections }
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
    let now = now.to_string();
    before.map_or(now.clone(), |before| format!("{now} ({})", before.to_string()))
}

impl<'a> Composer<'a> {
    fn totals(&self, undated: usize) -> String {
        let (words, current) = (self.words, &self.current);
        let stories = current.mentions.iter().map(Mention::story_id).collect::<HashSet<_>>().len();
        let mut text = match current.articles.len() {
            0 => words.nothing.to_owned(),
            count => say(words.totals, &[&count, &stories, &current.negative_share()]),
        };
        if let Some(previous) = &self.previous {
            text += &say(words.before, &[&previous.articles.len(), &previous.negative_share()]);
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
        let (mut told, mut retold) = (HashSet::default(), HashSet::default());
        for turn in turns {
            let saved = self.by_id[turn.article];
            let topics =
                saved.record.notes.on_topics.iter().map(String::as_str).chain([saved.standing().topic]);
            let Some((kind, amount)) = turn.facts.first().and_then(|fact| Some((fact.kind, fact.amount?)))
            else {
                continue;
            };
            for topic in topics {
                if !told.insert((topic, kind, amount.to_bits())) {
                    retold.insert(turn.article);
                }
            }
        }
        retold
    }

    /// The events that a later report made graver, each by its gravest turn of the period; of equals, the last.
    fn turned(&self, events: &[&Event<'_>]) -> Section {
        let gravity = |turn: &Turn<'_>| turn.facts.first().map(|fact| Reverse(fact.kind));
        let retold = self.retold(events);
        let mut turned = Vec::new();
        for &event in events {
            let is_news = |turn: &&Turn<'_>| {
                self.is_in_period(turn.published)
                    && Some(&turn.article) != event.articles.first()
                    && !retold.contains(turn.article)
                    && (!turn.facts.is_empty() || self.is_followed(event))
            };
            if let Some(turn) = event.turns.iter().filter(is_news).max_by_key(|turn| gravity(turn)) {
                turned.push((event, turn));
            }
        }
        turned.sort_by_cached_key(|(event, turn)| {
            Reverse((self.is_followed(event), gravity(turn), event.articles.len()))
        });
        let item = |(event, turn): &(&Event<'_>, &Turn<'_>)| {
            self.item(turn.article, turn.describe(self.words.is_chinese), turn.sentence, event.articles.len())
        };
        let followed = turned.partition_point(|(event, _)| self.is_followed(event));
        let most = if followed == 0 { EVENTS } else { EVENTS.min(followed + OTHER_EVENTS) };
        self.listing(self.words.turned, turned.iter().take(most).map(item).collect(), turned.len())
    }

    /// The events that began in the period, the most reported first. Those that the user follows come apart.
    fn new_events(&self, events: &[&Event<'_>]) -> [Section; 2] {
        let mut new: Vec<_> = events
            .iter()
            .filter(|event| self.is_in_period(event.first.map(|first| first.published)))
            .collect();
        new.sort_by_key(|event| Reverse((event.outlets, event.articles.len(), !event.turns.is_empty())));
        let (followed, others): (Vec<_>, Vec<_>) = new.into_iter().partition(|event| self.is_followed(event));
        let section = |heading, events: &[&&Event<'_>], most| {
            let item = |event: &&&Event<'_>| {
                let is_typical = |id: &&&str| self.by_id[**id].record.article.title == event.headline;
                let id = event.articles.iter().find(is_typical).unwrap_or(&event.articles[0]);
                self.item(id, String::new(), &self.by_id[id].record.notes.summary, event.articles.len())
            };
            self.listing(heading, events.iter().take(most).map(item).collect(), events.len())
        };
        let (heading, most) =
            if followed.is_empty() { (self.words.new, EVENTS) } else { (self.words.elsewhere, OTHER_EVENTS) };
        [section(self.words.new, &followed, EVENTS), section(heading, &others, most)]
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
        fn stats<'s>(subjects: &'s Subjects, part: &'s Part<'_>) -> Vec<SubjectStats<'s>> {
            SubjectStats::all(
                subjects,
                &Analysis::new(&part.mentions),
                |position| &part.articles[position].record,
                None,
            )
        }
        let mut section = self.comparison(self.words.subjects, &self.words.subject_columns);
        let previous = self.previous.as_ref().map(|previous| stats(subjects, previous));
        let share = |coverage: Coverage| coverage.share_of_voice.map_or("–".into(), percent);
        for (index, subject) in stats(subjects, &self.current).iter().enumerate() {
            let (now, before) = (subject.total, previous.as_ref().map(|previous| previous[index].total));
            section.table.push(vec![
                subject.name.into(),
                compared(now.articles, before.map(|before| before.articles)),
                compared(now.tone.negative, before.map(|before| before.tone.negative)),
                compared(now.tone.positive, before.map(|before| before.tone.positive)),
                compared(share(now), before.filter(|_| !subject.rivals.is_empty()).map(share)),
            ]);
            for quote in subject.worst.iter().take(QUOTES) {
                section.items.push(self.item(
                    quote.id,
                    say(self.words.bad_for, &[&subject.name]),
                    quote.sentence,
                    1,
                ));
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
            let of = |topics: &BTreeMap<&str, (usize, Tones)>| topics.get(name).copied().unwrap_or_default();
            let ((count, tones), before) = (of(&current), previous.as_ref().map(of));
            section.table.push(vec![
                name.into(),
                compared(count, before.map(|(count, _)| count)),
                compared(tones.negative, before.map(|(_, tones)| tones.negative)),
            ]);
        }
        section
    }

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
            url: url.filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from),
            details: details.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            quote: if sentence == article.title { String::new() } else { quote },
        }
    }

    fn when(&self, time: Time) -> String {
        let local = Time::from_timestamp(time.timestamp(), self.offset).and_then(Time::local);
        match local.filter(|_| !time.is_bare_date()) {
            Some(local) => format!("{} {:02}:{:02}", local.date(), local.hour(), local.minute()),
            None => time.date().to_string(),
        }
    }
}
