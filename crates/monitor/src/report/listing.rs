//! Which articles and topics the page lists. It only counts the rest, so that its size is bounded.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use webmine_opinion::{Kind, Level, Mention, Polarity, TopicStats};

use super::{AlertNote, Report, counts};
use crate::subjects::SubjectStats;

/// No text on the page has more characters than this.
const MAX_CHARACTERS: usize = 600;
/// A longer address is not linked.
pub(super) const MAX_URL_BYTES: usize = 2048;
const MAX_KEYWORDS: usize = 10;
const MAX_NAMES: usize = 20;
/// If the listed articles hold more text than this on average, fewer are listed.
const BYTES_PER_ARTICLE: usize = 1200;
const MAX_ALERTS: usize = 500;
/// The limits on found topics and on the rows of their counts, where not every article is listed.
const MAX_TOPICS: usize = 1000;
const MAX_COUNT_ROWS: usize = 60_000;
/// How many of a topic's latest articles, of its latest turns and of its largest events are listed at least.
const SAMPLE: usize = 4;
/// So many of the most reprinted stories are listed, with so many of their first copies.
const MOST_REPRINTED: usize = 100;
const FIRST_COPIES: usize = 10;
/// Each kind of article that is wanted whatever its age may fill one part in this many of the list.
const PARTS: usize = 6;

/// The start of a text that is too long for the page.
pub(super) fn clip(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

pub(super) fn keywords<'a>(mention: &Mention<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    mention.keywords.iter().take(MAX_KEYWORDS).map(|keyword| clip(keyword))
}

pub(super) fn names<'a>(report: &Report<'a>, index: usize) -> impl Iterator<Item = &'a str> + use<'a> {
    let names = report.notes.get(index).into_iter().flat_map(|notes| &notes.names);
    names.take(MAX_NAMES).map(|name| clip(&name.text))
}

/// How much text an article brings to the page.
fn bytes(report: &Report<'_>, index: usize) -> usize {
    let mention = &report.analysis.mentions()[index];
    let on_subjects = report.notes.get(index).into_iter().flat_map(|notes| notes.subject_tones.values());
    let texts = [mention.id, mention.title, mention.summary]
        .into_iter()
        .chain([mention.source, mention.credit, mention.label].into_iter().flatten())
        .chain(keywords(mention))
        .chain(names(report, index))
        .chain(on_subjects.flat_map(|note| &note.sentences).map(String::as_str));
    texts.map(|text| clip(text).len()).sum::<usize>()
        + mention.url.map_or(0, |url| url.len().min(MAX_URL_BYTES))
}

/// What is listed. An *index* is that of a mention; a *place* is among the listed articles.
pub(super) struct Listing<'a> {
    /// Indices, earliest first and undated last.
    pub articles: Vec<usize>,
    pub topics: Vec<&'a TopicStats<'a>>,
    /// Latest first.
    pub alerts: Vec<&'a AlertNote>,
    /// The indices of the copies of each story that has reprints, earliest first.
    copies: HashMap<&'a str, Vec<usize>>,
    places: HashMap<usize, usize>,
    places_by_id: HashMap<&'a str, usize>,
    mentions: &'a [Mention<'a>],
}

impl<'a> Listing<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let (mentions, order) = (report.analysis.mentions(), report.analysis.order());
        let mut copies: HashMap<_, Vec<_>> = HashMap::default();
        for &at in order.iter().filter(|&&at| report.analysis.is_reprint(at)) {
            copies.entry(mentions[at].story_id()).or_default().push(at);
        }
        for &at in order.iter().filter(|&&at| !report.analysis.is_reprint(at)) {
            if let Some(reprints) = copies.get_mut(mentions[at].story_id()) {
                reprints.insert(0, at);
            }
        }
        let mut alerts: Vec<_> = report.alerts.iter().collect();
        alerts.sort_by_key(|alert| Reverse(alert.time));
        alerts.truncate(MAX_ALERTS);
        let topics = report.shown_topics().collect();
        let (places, places_by_id) = Default::default();
        let mut listing = Self { articles: order, topics, alerts, copies, places, places_by_id, mentions };

        let room = report.max_listed.saturating_mul(BYTES_PER_ARTICLE);
        if mentions.len() > report.max_listed
            || (0..mentions.len()).map(|at| bytes(report, at)).sum::<usize>() > room
        {
            listing.topics = leading(&listing.topics);
            let chosen = listing.choose(report, room);
            listing.articles.retain(|at| chosen.contains(at));
        }
        for (place, &at) in listing.articles.iter().enumerate() {
            listing.places.insert(at, place);
            listing.places_by_id.insert(mentions[at].id, place);
        }
        listing
    }

    pub fn place(&self, index: usize) -> Option<usize> {
        self.places.get(&index).copied()
    }

    pub fn place_of_id(&self, id: &str) -> Option<usize> {
        self.places_by_id.get(id).copied()
    }

    /// The first copy of an article's story, which is listed if the article is.
    pub fn first_copy(&self, index: usize) -> usize {
        self.copies.get(self.mentions[index].story_id()).map_or(index, |copies| copies[0])
    }

    /// How many reprints an article's story has, listed or not.
    pub fn reprints(&self, index: usize) -> usize {
        self.copies.get(self.mentions[index].story_id()).map_or(0, |copies| copies.len() - 1)
    }

    /// The articles that the page's figures lead to, and then the latest. `self.articles` still holds all.
    fn choose(&self, report: &Report<'a>, mut room: usize) -> HashSet<usize> {
        let calendar = report.analysis.calendar();
        let is_dated = |at: usize| self.mentions[at].published.and_then(|t| calendar.day_of(t)).is_some();
        let (dated, undated) = self.articles.split_at(self.articles.partition_point(|&at| is_dated(at)));
        let indices: HashMap<_, _> = self.mentions.iter().enumerate().map(|(at, m)| (m.id, at)).collect();
        let index = |id: &str| indices.get(id).copied();

        let mut reprinted: Vec<_> = self.copies.values().collect();
        reprinted.sort_unstable_by_key(|copies| (Reverse(copies.len()), copies[0]));
        let wanted: [Vec<usize>; 4] = [
            by_turns(report.subjects.iter().map(|subject| negative_articles(subject, report))),
            self.alerts.iter().flat_map(|alert| &alert.articles).filter_map(|id| index(id)).collect(),
            by_turns(self.topics.iter().map(|topic| landmarks(topic, index))),
            reprinted
                .iter()
                .take(MOST_REPRINTED)
                .flat_map(|all| all.iter().take(FIRST_COPIES))
                .copied()
                .collect(),
        ];
        let wanted = wanted.iter().flat_map(|kind| kind.iter().take(report.max_listed / PARTS));
        // Topics and subjects of another analysis may name articles that this one lacks.
        let wanted = wanted.filter(|&&at| at < self.mentions.len());

        let mut chosen = HashSet::default();
        for at in wanted.chain(dated.iter().rev()).chain(undated).flat_map(|&at| [self.first_copy(at), at]) {
            if chosen.contains(&at) {
                continue;
            }
            let size = bytes(report, at);
            if chosen.len() == report.max_listed || size > room {
                break;
            }
            room -= size;
            chosen.insert(at);
        }
        chosen
    }
}

/// The first of each list, then the second of each, and so on, so that a limit falls on all alike.
fn by_turns(lists: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
    let mut ranked: Vec<_> = lists.flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, at)| at).collect()
}

/// A subject's worst articles, and then its latest negative ones.
fn negative_articles(subject: &SubjectStats<'_>, report: &Report<'_>) -> Vec<usize> {
    let tone = |at: usize| Some(report.notes.get(at)?.subject_tones.get(subject.name)?.tone);
    let latest = subject.positions.iter().rev().copied().filter(|&at| tone(at) == Some(Polarity::Negative));
    subject.worst.iter().map(|quote| quote.position).chain(latest).collect()
}

/// A topic's first and latest articles, its latest turns, and the first of each of its largest events.
fn landmarks(topic: &TopicStats<'_>, index: impl Fn(&str) -> Option<usize>) -> Vec<usize> {
    let mut events: Vec<_> = topic.events.iter().collect();
    events.sort_by_key(|event| Reverse(event.articles.len()));
    let openings = events.iter().take(SAMPLE).filter_map(|event| index(event.articles.first()?));
    let ends = topic.members.first().into_iter().chain(topic.members.iter().rev().take(SAMPLE));
    let mut turns: Vec<_> = topic.events.iter().flat_map(|event| &event.turns).collect();
    turns.sort_by_key(|turn| Reverse(turn.published));
    let turns = turns.iter().take(SAMPLE).filter_map(|turn| index(turn.article));
    ends.copied().chain(turns).chain(openings).collect()
}

/// The user's topics, then those with warnings, then the hottest and the largest by turns.
fn leading<'a>(topics: &[&'a TopicStats<'a>]) -> Vec<&'a TopicStats<'a>> {
    let mut ranks = vec![usize::MAX; topics.len()];
    let mut by_heat: Vec<usize> = (0..topics.len()).collect();
    let mut by_size = by_heat.clone();
    by_heat.sort_by(|&a, &b| topics[b].heat.total_cmp(&topics[a].heat));
    by_size.sort_by_key(|&at| Reverse(topics[at].articles));
    for (rank, &at) in by_heat.iter().enumerate().chain(by_size.iter().enumerate()) {
        ranks[at] = ranks[at].min(rank);
    }
    // Warnings may be many, and must not crowd out every large topic.
    let mut warned: Vec<_> =
        by_heat.into_iter().filter(|&at| topics[at].warning.level != Level::None).collect();
    warned.sort_by_key(|&at| Reverse(topics[at].warning.level));
    for (rank, at) in warned.into_iter().enumerate() {
        ranks[at] = ranks[at].min(rank / 2);
    }
    by_size.sort_by_key(|&at| (topics[at].kind != Kind::Defined, ranks[at]));

    let (mut leading, mut rows) = (Vec::new(), 0);
    for topic in by_size.into_iter().map(|at| topics[at]) {
        if topic.kind == Kind::Found && (leading.len() >= MAX_TOPICS || rows >= MAX_COUNT_ROWS) {
            break;
        }
        rows += topic.days.len()
            + topic.outlets.len().min(counts::VALUES_OF_PART)
            + topic.credits.len().min(counts::VALUES_OF_PART);
        leading.push(topic);
    }
    leading
}
