//! A topic's course over the days: heat, bursts, turning points, forecast and warning.

use foldhash::HashSet;
use webmine_text::Polarity;

use super::warning::Recent;
use super::{
    Analysis, Day, Measure, Outlook, Spike, Tones, TopicStats, Turn, TurningPoint, Warning, count_outlets,
};
use crate::facts::Fact;
use crate::trend::{self, Forecast};

const HALF_LIFE_DAYS: f64 = 3.0;
const RECENT_DAYS: usize = 2;
/// The recent days are compared with this many before them.
const EARLIER_DAYS: usize = 14;
const LASTING_DAYS: usize = 4;
/// A topic is judged over its own days and this many on either side.
const MARGIN_DAYS: usize = 28;
/// Fewer articles make no burst or turning point.
const LEAST_ARTICLES: usize = 4;

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// Whether `own` articles out of `all` are high attention: one in fifty, but between `least` and ten times that.
fn is_high(own: usize, all: usize, least: usize) -> bool {
    own >= (all / 50).clamp(least, 10 * least)
}

impl Analysis<'_> {
    /// Fills in what depends on time, from the topic's dated members with their days.
    pub(super) fn trace(&self, topic: &mut TopicStats<'_>, dated: &[(usize, usize)]) {
        let end = self.calendar.days();
        let mut numbers = Vec::new();
        for same_day in dated.chunk_by(|a, b| a.0 == b.0) {
            let (number, members) = (same_day[0].0, same_day.iter().map(|member| member.1));
            let day = Day {
                date: self.calendar.date(number),
                articles: same_day.len(),
                stories: members.clone().filter(|&at| !self.is_reprint(at)).count(),
                outlets: count_outlets(members.clone().map(|at| &self.mentions[at])),
                tone: self.tones(members),
            };
            let age = (end - 1 - number) as f64;
            topic.heat += (day.articles + day.stories) as f64 / 2.0 * (-age / HALF_LIFE_DAYS).exp2();
            topic.days.push(day);
            numbers.push(number);
        }
        let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else { return };
        topic.heat = rounded(topic.heat);
        let high_days =
            numbers.iter().zip(&topic.days).filter(|(n, day)| is_high(day.articles, self.totals[**n], 2));
        topic.lasting = high_days.count() >= LASTING_DAYS;

        let start = first.saturating_sub(MARGIN_DAYS);
        let span = (last + 1 + MARGIN_DAYS).min(end) - start;
        let series = |days: &[Day], value: fn(&Day) -> usize| {
            let mut series = vec![0.0; span];
            numbers.iter().zip(days).for_each(|(number, day)| series[number - start] = value(day) as f64);
            series
        };
        if dated.len() >= LEAST_ARTICLES {
            self.find_changes(topic, start, &series(&topic.days, |day| day.stories));
            let negative = series(&topic.days, |day| day.tone.negative);
            let turns = trend::shifts(&negative, &series(&topic.days, |day| day.tone.total()));
            // A change is dated to the first day that shows it, not to a silent one before.
            let shown =
                |day: usize| numbers.partition_point(|&number| number < start + day).min(numbers.len() - 1);
            topic.turning_points.extend(turns.iter().map(|turn| TurningPoint {
                date: topic.days[shown(turn.day)].date,
                measure: Measure::NegativeShare,
                before: rounded(turn.before),
                after: rounded(turn.after),
            }));
            topic.turning_points.sort_by_key(|turn| turn.date);
        }
        if end >= 3 && last + 7 >= end {
            topic.forecast = Some(self.outlook(series(&topic.days, |day| day.articles)));
        }

        let since = end.saturating_sub(RECENT_DAYS);
        let members = dated[dated.partition_point(|member| member.0 < since)..].iter().map(|member| member.1);
        topic.hot = is_high(members.len(), self.totals[since..].iter().sum(), 3);
        let earlier = numbers
            .iter()
            .zip(&topic.days)
            .filter(|(number, _)| (since.saturating_sub(EARLIER_DAYS)..since).contains(number));
        let is_recent =
            |turn: &&Turn<'_>| turn.published.and_then(|time| self.calendar.day_of(time)) >= Some(since);
        let turns = || topic.events.iter().flat_map(|event| &event.turns);
        // A follow-up that is an event of its own repeats the figures of an earlier one.
        let figure = |fact: &&Fact| Some((fact.kind, fact.amount?.to_bits()));
        let old: HashSet<_> =
            turns().filter(|turn| !is_recent(turn)).flat_map(|turn| &turn.facts).filter_map(figure).collect();
        let facts = turns().filter(is_recent).flat_map(|turn| &turn.facts);
        let negative: Vec<_> =
            members.clone().filter(|&at| self.mentions[at].tone == Some(Polarity::Negative)).collect();
        let negative_by_event = self.split(&negative, |mention| Some(mention.event_id()));
        let recent = Recent {
            kind: topic.kind,
            negative_in_one_event: negative_by_event
                .iter()
                .map(|(_, members)| members.len())
                .max()
                .unwrap_or(0),
            facts: facts
                .filter(|fact| figure(fact).is_none_or(|figure| !old.contains(&figure)))
                .map(|fact| fact.kind)
                .collect(),
            daily_negative: negative.len() as f64 / RECENT_DAYS as f64,
            earlier_negative: earlier
                .map(|(_, day)| day.tone.negative)
                .filter(|&negative| negative > 0)
                .collect(),
            since: self.calendar.date(since),
            articles: members.len(),
            outlets: count_outlets(members.clone().map(|at| &self.mentions[at])),
            tone: self.tones(members),
            hot: topic.hot,
            // Ten imagined articles, two of them negative, stand in where the topic is all there is.
            usual_negative_share: (self.tone.negative - topic.tone.negative + 2) as f64
                / (self.tone.total() - topic.tone.total() + 10) as f64,
        };
        topic.warning = Warning::grade(&recent, &topic.bursts, &topic.turning_points);
    }

    pub(super) fn tones(&self, members: impl Iterator<Item = usize>) -> Tones {
        let mut tones = Tones::default();
        members.for_each(|at| tones.add(self.mentions[at].tone));
        tones
    }

    /// Bursts and turning points are sought in new stories. Reprints come in clumps, which would be false alarms.
    fn find_changes(&self, topic: &mut TopicStats<'_>, start: usize, counts: &[f64]) {
        let mean = |series: &[f64]| series.iter().sum::<f64>() / series.len() as f64;
        // A day's exposure is the rest of its coverage. The constant keeps it level where there is little else.
        let level = mean(counts) + 3.0;
        let exposures: Vec<_> = counts
            .iter()
            .zip(&self.story_totals[start..])
            .map(|(own, &all)| all as f64 - own + level)
            .collect();
        let spike = |burst: trend::Burst| Spike {
            from: self.calendar.date(start + burst.days.start),
            to: self.calendar.date(start + burst.days.end - 1),
            stories: burst.count as usize,
            expected: rounded(burst.expected),
        };
        // A share also moves when all else does, so the count itself must agree.
        let bursts = trend::bursts(counts, &exposures).into_iter();
        topic.bursts =
            bursts.filter(|burst| mean(&counts[burst.days.clone()]) > mean(counts)).map(spike).collect();
        for turn in trend::shifts(counts, &exposures) {
            let (before, after) = (mean(&counts[turn.since..turn.day]), mean(&counts[turn.day..turn.until]));
            if (after - before) * (turn.after - turn.before) > 0.0 {
                let (date, before, after) =
                    (self.calendar.date(start + turn.day), rounded(before), rounded(after));
                topic.turning_points.push(TurningPoint { date, measure: Measure::Stories, before, after });
            }
        }
    }

    /// Forecasts from counts that end on the calendar's last day, which may not be over.
    fn outlook(&self, mut counts: Vec<f64>) -> Outlook {
        let so_far = counts.pop().unwrap_or(0.0);
        let left = 1.0 - self.last_day_elapsed;
        // The rest of the day goes at a blend of its pace so far and what was expected of it.
        counts.push(so_far + left * (so_far + left * trend::forecast(&counts).expected));
        let forecast = trend::forecast(&counts);
        Outlook {
            date: self.calendar.date(self.calendar.days()),
            articles: Forecast { expected: rounded(forecast.expected), ..forecast },
            previous: so_far as usize,
        }
    }
}
