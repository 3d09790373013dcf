//! The counts of a set of articles that the page does not list whole.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use webmine_core::Time;
use webmine_opinion::{Analysis, Calendar, Mention, Polarity};

use super::clip::clip;
use crate::span::MINUTE;

/// How many outlets, credits and categories are counted one by one: of all articles, and of a topic or subject.
pub(super) const VALUES_OF_ALL: usize = 5000;
pub(super) const VALUES_OF_PART: usize = 30;
/// A calendar of so few days is charted by the hour.
const HOURLY_DAYS: usize = 2;
const HOUR_MINUTES: i64 = 60;
const DAY_MINUTES: i64 = 24 * HOUR_MINUTES;

/// The page's form of a time: minutes since the calendar's first midnight. A bare date is put at noon.
pub(super) fn minute(calendar: &Calendar, time: Time) -> Option<i64> {
    let day = calendar.day_of(time)? as i64;
    let minute_of_day = calendar.clock(time).map_or(DAY_MINUTES / 2, |seconds| seconds / MINUTE);
    Some(day * DAY_MINUTES + minute_of_day)
}

/// The minutes in each period that is counted.
pub(super) fn step(calendar: &Calendar) -> i64 {
    if calendar.days() <= HOURLY_DAYS { HOUR_MINUTES } else { DAY_MINUTES }
}

/// An article of a set, with its tone in that set: towards a subject, or else its own.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub index: usize,
    pub tone: Option<Polarity>,
}

impl Member {
    pub fn new(analysis: &Analysis<'_>, index: usize) -> Option<Self> {
        Some(Self { index, tone: analysis.mentions().get(index)?.tone })
    }
}

/// First copies and then reprints, each as negative, neutral, positive and of unknown tone.
#[derive(Default, Serialize)]
struct Tally([[usize; 4]; 2]);

impl Tally {
    fn add(&mut self, analysis: &Analysis<'_>, member: Member) {
        let tone = match member.tone {
            Some(Polarity::Negative) => 0,
            Some(Polarity::Neutral) => 1,
            Some(Polarity::Positive) => 2,
            None => 3,
        };
        self.0[usize::from(analysis.is_reprint(member.index))][tone] += 1;
    }

    fn total(&self) -> usize {
        self.0.as_flattened().iter().sum()
    }
}

/// A tally for each value of a field.
type Table<K> = Vec<(K, Tally)>;

#[derive(Serialize)]
struct Distinct {
    story: usize,
    event: usize,
    outlet: usize,
}

#[derive(Serialize)]
pub(super) struct Counts<'a> {
    all: Tally,
    distinct: Distinct,
    time: Option<Table<Option<i64>>>,
    outlet: Table<&'a str>,
    credit: Table<&'a str>,
    label: Table<&'a str>,
}

impl<'a> Counts<'a> {
    /// Counts by time, and by the commonest `values` outlets, credits and categories.
    pub fn new(analysis: &Analysis<'a>, members: &[Member], values: usize) -> Self {
        let mentions = analysis.mentions();
        let (calendar, step) = (analysis.calendar(), step(analysis.calendar()));
        let period = |mention: &Mention<'_>| Some(minute(calendar, mention.published?)? / step * step);
        let by = |field: fn(&Mention<'a>) -> Option<&'a str>| {
            table(analysis, members, values, |mention| field(mention).map(clip))
        };
        let distinct = |field: fn(&Mention<'a>) -> Option<&'a str>| {
            members.iter().filter_map(|member| field(&mentions[member.index])).collect::<HashSet<_>>().len()
        };
        let mut all = Tally::default();
        for &member in members {
            all.add(analysis, member);
        }
        Self {
            all,
            distinct: Distinct {
                story: distinct(|mention| Some(mention.story_id())),
                event: distinct(|mention| Some(mention.event_id())),
                outlet: distinct(|mention| mention.source),
            },
            time: Some(table(analysis, members, usize::MAX, |mention| Some(period(mention)))),
            outlet: by(|mention| mention.source),
            credit: by(|mention| mention.credit),
            label: by(|mention| mention.label),
        }
    }

    /// The counts of a topic's or a name's articles, each in its own tone.
    pub fn of_part(analysis: &Analysis<'a>, indices: &[usize]) -> Self {
        let members: Vec<_> = indices.iter().filter_map(|&index| Member::new(analysis, index)).collect();
        Self::new(analysis, &members, VALUES_OF_PART)
    }

    /// Drops the largest table, for a set that has no chart.
    pub fn without_time(self) -> Self {
        Self { time: None, ..self }
    }
}

/// The `limit` commonest keys.
fn table<'a, K: Copy + Ord + Hash>(
    analysis: &Analysis<'a>,
    members: &[Member],
    limit: usize,
    key: impl Fn(&Mention<'a>) -> Option<K>,
) -> Table<K> {
    let mut tallies: HashMap<K, Tally> = HashMap::default();
    for &member in members {
        if let Some(key) = key(&analysis.mentions()[member.index]) {
            tallies.entry(key).or_default().add(analysis, member);
        }
    }
    let mut rows: Vec<_> = tallies.into_iter().collect();
    rows.sort_unstable_by_key(|(key, tally)| (Reverse(tally.total()), *key));
    rows.truncate(limit);
    rows
}
