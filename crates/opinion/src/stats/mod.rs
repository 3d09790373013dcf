//! Describing topics: who, how much, in what tone, and where it is heading.

mod calendar;
mod course;
mod measures;
mod mention;
mod naming;
mod phrase;
mod topic;
mod turn;
mod warning;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use webmine_core::Time;

pub use self::calendar::Calendar;
pub use self::measures::{Kind, Measure, Spike, Tones, TurningPoint};
pub use self::mention::Mention;
use self::naming::{Keyword, Vocabulary, headline, sample};
pub use self::topic::*;
pub use self::turn::Turn;
pub use self::warning::{Level, Reason, Warning};

/// A collection of articles, ready to describe any topic in it.
#[derive(Debug)]
pub struct Analysis<'a> {
    mentions: &'a [Mention<'a>],
    calendar: Calendar,
    /// Each article's day of the calendar, if it has one.
    days: Vec<Option<usize>>,
    /// Each article's place in order of publication.
    ranks: Vec<u32>,
    reprints: Vec<bool>,
    /// Articles on each day of the calendar.
    totals: Vec<usize>,
    story_totals: Vec<usize>,
    tone: Tones,
    /// The share of a day's articles that is usually out by the hour at which the collection ends.
    last_day_elapsed: f64,
    vocabulary: Vocabulary<'a>,
}

/// The articles that have one value of a field.
struct Part<'a> {
    key: &'a str,
    members: Vec<usize>,
}

impl<'a> Analysis<'a> {
    /// Takes the present to be when the latest article appeared, as suits an archive.
    pub fn new(mentions: &'a [Mention<'a>]) -> Self {
        Self::build(mentions, None)
    }

    /// Takes the present to be `now`, so that topics cool when nothing more is published.
    pub fn as_of(mentions: &'a [Mention<'a>], now: Time) -> Self {
        Self::build(mentions, Some(now))
    }

    fn build(mentions: &'a [Mention<'a>], now: Option<Time>) -> Self {
        let times: Vec<_> = mentions.iter().filter_map(|mention| mention.published).collect();
        let calendar = Calendar::new(&times, now);
        let days: Vec<_> = mentions.iter().map(|mention| calendar.day_of(mention.published?)).collect();
        let mut order: Vec<usize> = (0..mentions.len()).collect();
        order.sort_by_cached_key(|&at| match (days[at], mentions[at].published) {
            (Some(day), Some(time)) => (day, time.latest_timestamp(), mentions[at].id),
            _ => (usize::MAX, 0, mentions[at].id),
        });

        let mut ranks = vec![0; mentions.len()];
        let mut reprints = vec![false; mentions.len()];
        let mut totals = vec![0; calendar.days()];
        let mut story_totals = vec![0; calendar.days()];
        let mut tone = Tones::default();
        let mut seen_stories = HashSet::default();
        for (rank, at) in order.into_iter().enumerate() {
            ranks[at] = rank as u32;
            reprints[at] = !seen_stories.insert(mentions[at].story_id());
            tone.add(mentions[at].tone);
            if let Some(day) = days[at] {
                totals[day] += 1;
                story_totals[day] += usize::from(!reprints[at]);
            }
        }
        let vocabulary =
            Vocabulary::new((0..mentions.len()).filter(|&at| !reprints[at]).map(|at| &mentions[at]));
        let last_day_elapsed = last_day_elapsed(&calendar, &times, now);
        Self {
            mentions,
            calendar,
            days,
            ranks,
            reprints,
            totals,
            story_totals,
            tone,
            last_day_elapsed,
            vocabulary,
        }
    }

    /// The articles, as they were given.
    pub fn mentions(&self) -> &'a [Mention<'a>] {
        self.mentions
    }

    /// The days that the collection covers.
    pub fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    /// Whether an earlier article is of the same story as the one at this index.
    pub fn is_reprint(&self, index: usize) -> bool {
        self.reprints.get(index).is_some_and(|&reprint| reprint)
    }

    /// The indices of all articles, earliest first; undated ones last, and equals by id.
    pub fn order(&self) -> Vec<usize> {
        let mut order = vec![0; self.ranks.len()];
        for (at, &rank) in self.ranks.iter().enumerate() {
            order[rank as usize] = at;
        }
        order
    }

    /// Every topic that the articles name, hottest first, then largest.
    pub fn found(&self) -> Vec<TopicStats<'a>> {
        let topics = self.split(&self.order(), |mention| Some(mention.topic_id()));
        let mut topics: Vec<_> =
            topics.into_iter().map(|part| self.describe(part.key, Kind::Found, part.members)).collect();
        topics.sort_by_cached_key(|topic| Reverse(((topic.heat * 100.0).round() as u64, topic.articles)));
        topics
    }

    /// A topic of your own, from the indices of its articles. Indices out of range are ignored.
    pub fn defined(&self, name: &'a str, members: impl IntoIterator<Item = usize>) -> TopicStats<'a> {
        let mut members: Vec<_> = members.into_iter().filter(|&at| at < self.mentions.len()).collect();
        members.sort_unstable_by_key(|&at| self.ranks[at]);
        members.dedup();
        self.describe(name, Kind::Defined, members)
    }

    /// `members` are in order of publication, so the undated ones are last.
    fn describe(&self, id: &'a str, kind: Kind, members: Vec<usize>) -> TopicStats<'a> {
        let dated = &members[..members.partition_point(|&at| self.days[at].is_some())];
        let stories = self.stories(&members);
        let keywords = self.vocabulary.keywords(&stories);
        let events = self.split(&members, |mention| Some(mention.event_id()));
        let events: Vec<_> = events.iter().map(|part| self.event(part.key, &part.members)).collect();
        // An event with two thirds of the articles gives the topic its headline.
        let headline = match events.iter().find(|event| 3 * event.articles.len() >= 2 * members.len()) {
            Some(main_event) => main_event.headline,
            None => headline(&stories, &keywords),
        };
        let name = match kind {
            Kind::Found => found_name(&stories, headline, &keywords).unwrap_or(id),
            Kind::Defined => id,
        };
        let labels = self.split(&members, |mention| mention.label);
        let mut topic = TopicStats {
            id,
            kind,
            name: name.to_owned(),
            headline,
            keywords: keywords.iter().map(|keyword| keyword.text).collect(),
            label: labels
                .iter()
                .find(|label| 2 * label.members.len() >= members.len())
                .map(|label| label.key),
            articles: members.len(),
            stories: stories.len(),
            undated: members.len() - dated.len(),
            first: self.origin(&members),
            last: dated.last().and_then(|&last| self.time(last)),
            heat: 0.0,
            hot: false,
            lasting: false,
            tone: self.tones(&members),
            days: Vec::new(),
            bursts: Vec::new(),
            turning_points: Vec::new(),
            forecast: None,
            warning: Warning::default(),
            outlets: self.outlets(&members),
            credits: self.credits(&members),
            events,
            members: Vec::new(),
        };
        self.add_course(&mut topic, dated);
        TopicStats { members, ..topic }
    }

    fn outlets(&self, members: &[usize]) -> Vec<Outlet<'a>> {
        let outlet = |Part { key, members }: Part<'a>| Outlet {
            name: key,
            first: self.time(members[0]),
            articles: members.len(),
            reprints: members.iter().filter(|&&at| self.is_reprint(at)).count(),
        };
        self.split(members, |mention| mention.source).into_iter().map(outlet).collect()
    }

    fn credits(&self, members: &[usize]) -> Vec<Credit<'a>> {
        let parts = self.split(members, |mention| mention.credit);
        let mut credits: Vec<_> =
            parts.iter().map(|part| Credit { name: part.key, articles: part.members.len() }).collect();
        credits.sort_by_key(|credit| Reverse(credit.articles));
        credits
    }

    fn count_outlets(&self, members: &[usize]) -> usize {
        members.iter().filter_map(|&at| self.mentions[at].source).collect::<HashSet<_>>().len()
    }

    fn tones(&self, members: &[usize]) -> Tones {
        let mut tones = Tones::default();
        for &at in members {
            tones.add(self.mentions[at].tone);
        }
        tones
    }

    fn event(&self, id: &'a str, members: &[usize]) -> Event<'a> {
        let stories = self.stories(members);
        let keywords = if stories.len() > 1 { self.vocabulary.keywords(&stories) } else { Vec::new() };
        Event {
            id,
            headline: headline(&stories, &keywords),
            stories: stories.len(),
            outlets: self.count_outlets(members),
            first: self.origin(members),
            articles: members.iter().map(|&at| self.mentions[at].id).collect(),
            turns: turn::turns(members.iter().map(|&at| (&self.mentions[at], self.is_reprint(at)))),
        }
    }

    /// The first of these articles in each story.
    fn stories(&self, members: &[usize]) -> Vec<&'a Mention<'a>> {
        let mut seen = HashSet::default();
        members
            .iter()
            .map(|&at| &self.mentions[at])
            .filter(|mention| seen.insert(mention.story_id()))
            .collect()
    }

    fn origin(&self, members: &[usize]) -> Option<Origin<'a>> {
        let &at = members.first()?;
        let Mention { id, source, credit, .. } = self.mentions[at];
        Some(Origin { id, published: self.time(at)?, source, credit })
    }

    /// An article's time, if it lies within the calendar.
    fn time(&self, at: usize) -> Option<Time> {
        self.days[at].and(self.mentions[at].published)
    }

    /// Parts articles by a key, in order of first appearance. Those with no key are left out.
    fn split(&self, members: &[usize], key_of: fn(&Mention<'a>) -> Option<&'a str>) -> Vec<Part<'a>> {
        let mut parts = Vec::new();
        let mut positions = HashMap::default();
        for &at in members {
            let Some(key) = key_of(&self.mentions[at]) else { continue };
            let position = *positions.entry(key).or_insert(parts.len());
            if position == parts.len() {
                parts.push(Part { key, members: Vec::new() });
            }
            parts[position].members.push(at);
        }
        parts
    }
}

/// A phrase of a found topic's titles, or with no headline, its first keyword.
fn found_name<'a>(stories: &[&Mention<'a>], headline: &'a str, keywords: &[Keyword<'a>]) -> Option<&'a str> {
    if headline.is_empty() {
        return keywords.first().map(|keyword| keyword.text);
    }
    let titles: Vec<_> = sample(stories).map(|story| story.title).collect();
    Some(phrase::name(&titles, headline, keywords))
}

/// The share of the earlier days' articles that were out by the time of day at which the last day ends. It is 1 if
/// that day has no clock time.
fn last_day_elapsed(calendar: &Calendar, times: &[Time], now: Option<Time>) -> f64 {
    let is_on_last_day = |time: Time| calendar.day_of(time).map(|day| day + 1 == calendar.days());
    let on_last_day = times.iter().chain(&now).filter(|&&time| is_on_last_day(time) == Some(true));
    let Some(end) = on_last_day.filter_map(|&time| calendar.clock(time)).max() else { return 1.0 };
    // One article more on both sides keeps the share defined, and above 0.
    let (mut out_by_then, mut all) = (1.0, 1.0);
    for &time in times {
        if is_on_last_day(time) == Some(false)
            && let Some(clock) = calendar.clock(time)
        {
            out_by_then += f64::from(clock <= end);
            all += 1.0;
        }
    }
    out_by_then / all
}
