//! Which articles and topics the page lists. It only counts the rest, so that its size is bounded.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use webmine_opinion::{Analysis, Kind, Level, Mention, Polarity, TopicStats};

use super::{AlertNote, Report, clip, counts};
use crate::subjects::SubjectStats;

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

fn bytes(report: &Report<'_>, index: usize) -> usize {
    clip::bytes(&report.analysis.mentions()[index], report.notes.get(index).copied())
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
        let mut alerts: Vec<_> = report.alerts.iter().collect();
        alerts.sort_by_key(|alert| Reverse(alert.time));
        alerts.truncate(MAX_ALERTS);
        let mut listing = Self {
            copies: copies_by_story(report.analysis, &order),
            articles: order,
            topics: report.shown_topics().collect(),
            alerts,
            places: HashMap::default(),
            places_by_id: HashMap::default(),
            mentions,
        };

        let byte_budget = report.max_listed.saturating_mul(BYTES_PER_ARTICLE);
        let total_bytes = || (0..mentions.len()).map(|at| bytes(report, at)).sum::<usize>();
        if mentions.len() > report.max_listed || total_bytes() > byte_budget {
            listing.topics = leading(&listing.topics);
            let chosen = listing.choose(report, byte_budget);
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

    /// The featured articles and then the latest, while there is room. `self.articles` still holds all.
    fn choose(&self, report: &Report<'a>, mut byte_budget: usize) -> HashSet<usize> {
        let calendar = report.analysis.calendar();
        let is_dated =
            |at: usize| self.mentions[at].published.and_then(|time| calendar.day_of(time)).is_some();
        let (dated, undated) = self.articles.split_at(self.articles.partition_point(|&at| is_dated(at)));
        let mut candidates = self.featured(report);
        candidates.extend(dated.iter().rev());
        candidates.extend(undated);

        let mut chosen = HashSet::default();
        for at in candidates.into_iter().flat_map(|at| [self.first_copy(at), at]) {
            if chosen.contains(&at) {
                continue;
            }
            let size = bytes(report, at);
            if chosen.len() == report.max_listed || size > byte_budget {
                break;
            }
            byte_budget -= size;
            chosen.insert(at);
        }
        chosen
    }

    /// The articles that the page's figures lead to, which are wanted whatever their age.
    fn featured(&self, report: &Report<'a>) -> Vec<usize> {
        let indices: HashMap<_, _> =
            self.mentions.iter().enumerate().map(|(at, mention)| (mention.id, at)).collect();
        let index_of = |id: &str| indices.get(id).copied();
        let of_subjects =
            round_robin(report.subjects.iter().map(|subject| negative_articles(subject, report)));
        let of_alerts =
            self.alerts.iter().flat_map(|alert| &alert.articles).filter_map(|id| index_of(id)).collect();
        let of_topics = round_robin(self.topics.iter().map(|topic| landmarks(topic, index_of)));

        let mut featured = Vec::new();
        for kind in [of_subjects, of_alerts, of_topics, self.most_reprinted()] {
            featured.extend(kind.into_iter().take(report.max_listed / PARTS));
        }
        // Topics and subjects of another analysis may name articles that this one lacks.
        featured.retain(|&at| at < self.mentions.len());
        featured
    }

    fn most_reprinted(&self) -> Vec<usize> {
        let mut stories: Vec<_> = self.copies.values().collect();
        stories.sort_unstable_by_key(|copies| (Reverse(copies.len()), copies[0]));
        stories.truncate(MOST_REPRINTED);
        stories.into_iter().flat_map(|copies| copies.iter().take(FIRST_COPIES)).copied().collect()
    }
}

/// The copies of each story that has reprints: its first, and then the others in `order`.
fn copies_by_story<'a>(analysis: &Analysis<'a>, order: &[usize]) -> HashMap<&'a str, Vec<usize>> {
    let story = |at: usize| analysis.mentions()[at].story_id();
    let mut copies: HashMap<_, Vec<_>> = HashMap::default();
    for &at in order {
        if analysis.is_reprint(at) {
            copies.entry(story(at)).or_default().push(at);
        }
    }
    for &at in order {
        if !analysis.is_reprint(at)
            && let Some(reprints) = copies.get_mut(story(at))
        {
            reprints.insert(0, at);
        }
    }
    copies
}

/// The first of each list, then the second of each, and so on, so that a limit falls on all alike.
fn round_robin(lists: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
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

/// The topics that there is room for: the user's own, and then the found ones by their [`ranks`].
fn leading<'a>(topics: &[&'a TopicStats<'a>]) -> Vec<&'a TopicStats<'a>> {
    let mut ranked: Vec<_> = topics.iter().copied().zip(ranks(topics)).collect();
    ranked.sort_by_key(|&(topic, rank)| (topic.kind != Kind::Defined, rank, Reverse(topic.articles)));

    let mut leading = Vec::new();
    let mut rows = 0;
    for (topic, _) in ranked {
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

/// Each topic's best rank: by heat, by size, or by its warning.
fn ranks(topics: &[&TopicStats<'_>]) -> Vec<usize> {
    let mut by_heat: Vec<usize> = (0..topics.len()).collect();
    by_heat.sort_by(|&a, &b| topics[b].heat.total_cmp(&topics[a].heat));
    let mut by_size: Vec<usize> = (0..topics.len()).collect();
    by_size.sort_by_key(|&at| Reverse(topics[at].articles));
    let mut by_warning = by_heat.clone();
    by_warning.retain(|&at| topics[at].warning.level != Level::None);
    by_warning.sort_by_key(|&at| Reverse(topics[at].warning.level));

    let mut ranks = vec![usize::MAX; topics.len()];
    // Warnings go first two at a time. They may be many, and must not crowd out every large topic.
    for (order, per_rank) in [(by_heat, 1), (by_size, 1), (by_warning, 2)] {
        for (position, at) in order.into_iter().enumerate() {
            ranks[at] = ranks[at].min(position / per_rank);
        }
    }
    ranks
}
