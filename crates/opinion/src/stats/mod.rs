//! Describing topics: who, how much, in what tone, and where it is heading.

mod calendar;
mod course;
mod measures;
mod naming;
mod phrase;
mod topic;
mod turn;
mod warning;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use webmine_core::Time;

pub use self::calendar::Calendar;
pub use self::measures::{Measure, Spike, Tones, TurningPoint};
use self::naming::{Vocabulary, headline, sample};
pub use self::topic::*;
pub use self::turn::Turn;
pub use self::warning::{Level, Reason, Warning};

/// A collection of articles, ready to describe any topic in it.
#[derive(Debug)]
pub struct Analysis<'a> {
    mentions: &'a [Mention<'a>],
    calendar: Calendar,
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
        let mut order: Vec<usize> = (0..mentions.len()).collect();
        order.sort_by_cached_key(|&at| {
            let when = mentions[at]
                .published
                .and_then(|time| Some((calendar.day_of(time)?, time.latest_timestamp())));
            (when.unwrap_or((usize::MAX, 0)), mentions[at].id)
        });
        let (mut ranks, mut reprints) = (vec![0; mentions.len()], vec![false; mentions.len()]);
        let mut seen = HashSet::default();
        for (rank, at) in order.into_iter().enumerate() {
            ranks[at] = rank as u32;
            reprints[at] = !seen.insert(mentions[at].story_id());
        }

        let (mut totals, mut story_totals) = (vec![0; calendar.days()], vec![0; calendar.days()]);
        for (mention, &reprint) in mentions.iter().zip(&reprints) {
            if let Some(day) = mention.published.and_then(|time| calendar.day_of(time)) {
                totals[day] += 1;
                story_totals[day] += usize::from(!reprint);
            }
        }
        let stories = mentions.iter().zip(&reprints).filter(|story| !story.1).map(|story| story.0);
        let vocabulary = Vocabulary::new(stories);
        let mut tone = Tones::default();
        mentions.iter().for_each(|mention| tone.add(mention.tone));
        let last_day_elapsed = last_day_elapsed(&calendar, &times, now);
        Self { mentions, calendar, ranks, reprints, totals, story_totals, tone, last_day_elapsed, vocabulary }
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
        self.ranks.iter().enumerate().for_each(|(at, &rank)| order[rank as usize] = at);
        order
    }

    /// Every topic that the articles name, hottest first, then largest.
    pub fn found(&self) -> Vec<TopicStats<'a>> {
        let topics = self.split(&self.order(), |mention| Some(mention.topic_id()));
        let mut topics: Vec<_> =
            topics.into_iter().map(|(id, members)| self.describe(id, Kind::Found, members)).collect();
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

    fn describe(&self, id: &'a str, kind: Kind, members: Vec<usize>) -> TopicStats<'a> {
        let dated: Vec<_> = members.iter().map_while(|&at| Some((self.dated(at)?.0, at))).collect();
        let stories = self.stories(&members);
        let scored = self.vocabulary.keywords(&stories);
        let keywords: Vec<_> = scored.iter().map(|keyword| keyword.0).collect();
        let events = self.split(&members, |mention| Some(mention.event_id()));
        let events: Vec<_> = events.iter().map(|(id, members)| self.event(id, members)).collect();
        let main_event = events.iter().find(|event| 3 * event.articles.len() >= 2 * members.len());
        let headline = main_event.map_or_else(|| headline(&stories, &scored), |event| event.headline);
        let name = match kind {
            Kind::Found if !headline.is_empty() => {
                let titles: Vec<_> = sample(&stories).map(|story| story.title).collect();
                phrase::name(&titles, headline, &scored)
            }
            Kind::Found => keywords.first().copied().unwrap_or(id),
            Kind::Defined => id,
        };
        let outlet = |(name, members): (&'a str, Vec<usize>)| Outlet {
            name,
            first: self.dated(members[0]).map(|dated| dated.1),
            articles: members.len(),
            reprints: members.iter().filter(|&&at| self.is_reprint(at)).count(),
        };
        let credit = |(name, members): (&'a str, Vec<usize>)| Credit { name, articles: members.len() };
        let labels = self.split(&members, |mention| mention.label);
        let mut topic = TopicStats {
            id,
            kind,
            name: name.to_owned(),
            headline,
            keywords,
            label: labels.iter().find(|label| 2 * label.1.len() >= members.len()).map(|label| label.0),
            articles: members.len(),
            stories: stories.len(),
            undated: members.len() - dated.len(),
            first: self.origin(&members),
            last: dated.last().and_then(|last| self.mentions[last.1].published),
            heat: 0.0,
            hot: false,
            lasting: false,
            tone: self.tones(members.iter().copied()),
            days: Vec::new(),
            bursts: Vec::new(),
            turning_points: Vec::new(),
            forecast: None,
            warning: Warning::default(),
            outlets: self.split(&members, |mention| mention.source).into_iter().map(outlet).collect(),
            credits: self.split(&members, |mention| mention.credit).into_iter().map(credit).collect(),
            events,
            members,
        };
        topic.credits.sort_by_key(|credit| Reverse(credit.articles));
        self.trace(&mut topic, &dated);
        topic
    }

    fn event(&self, id: &'a str, members: &[usize]) -> Event<'a> {
        let stories = self.stories(members);
        let keywords = if stories.len() > 1 { self.vocabulary.keywords(&stories) } else { Vec::new() };
        Event {
            id,
            headline: headline(&stories, &keywords),
            stories: stories.len(),
            outlets: count_outlets(members.iter().map(|&at| &self.mentions[at])),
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
        Some(Origin { id, published: self.dated(at)?.1, source, credit })
    }

    /// An article's day and time, if it lies within the calendar.
    fn dated(&self, at: usize) -> Option<(usize, Time)> {
        let time = self.mentions[at].published?;
        Some((self.calendar.day_of(time)?, time))
    }

    /// Parts articles by a key, in order of first appearance. Those with no key are left out.
    fn split(
        &self,
        members: &[usize],
        key: fn(&Mention<'a>) -> Option<&'a str>,
    ) -> Vec<(&'a str, Vec<usize>)> {
        let (mut parts, mut places) = (Vec::new(), HashMap::default());
        for (key, at) in members.iter().filter_map(|&at| Some((key(&self.mentions[at])?, at))) {
            let place = *places.entry(key).or_insert_with(|| {
                parts.push((key, Vec::new()));
                parts.len() - 1
            });
            parts[place].1.push(at);
        }
        parts
    }
}

fn count_outlets<'a>(mentions: impl Iterator<Item = &'a Mention<'a>>) -> usize {
    mentions.filter_map(|mention| mention.source).collect::<HashSet<_>>().len()
}

fn last_day_elapsed(calendar: &Calendar, times: &[Time], now: Option<Time>) -> f64 {
    let clock = |&time: &Time| Some((calendar.day_of(time)? + 1 == calendar.days(), calendar.clock(time)?));
    let Some((true, end)) = times.iter().chain(&now).filter_map(clock).max() else { return 1.0 };
    let earlier = times.iter().filter_map(clock).filter(|clock| !clock.0);
    let (out, all) =
        earlier.fold((1.0, 1.0), |(out, all), clock| (out + f64::from(clock.1 <= end), all + 1.0));
    out / all
}
