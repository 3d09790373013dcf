//! A topic's course over the days: heat, bursts, turning points, forecast and warning.

use foldhash::HashSet;
use webmine_text::Polarity;

use super::warning::Recent;
use super::{Analysis, Day, Measure, Outlook, Spike, TopicStats, TurningPoint, Warning};
use crate::facts::{Fact, FactKind};
use crate::trend::{self, Forecast};

const HALF_LIFE_DAYS: f64 = 3.0;
const RECENT_DAYS: usize = 2;
/// The recent days are compared with this many before them.
const EARLIER_DAYS: usize = 14;
const LASTING_DAYS: usize = 4;
/// A topic is judged over its own days and this many on either side.
const MARGIN_DAYS: usize = 28;
/// Fewer articles make no burst or turning point.
const MIN_ARTICLES: usize = 4;
/// Attention is high if a topic has one in this many of all articles.
const HIGH_ATTENTION: usize = 50;
/// It takes at least this many articles on one day, and this many on the recent days.
const MIN_HIGH_IN_A_DAY: usize = 2;
const MIN_HIGH_RECENTLY: usize = 3;
/// This many times that minimum is high in a collection of any size.
const ALWAYS_HIGH: usize = 10;
/// A forecast needs a calendar of this many days.
const MIN_FORECAST_DAYS: usize = 3;
/// It also needs an article in this many last days.
const FORECAST_REACH_DAYS: usize = 7;
/// The prior of the usual negative share, for a topic that is all there is: two articles of ten.
const PRIOR_NEGATIVE: usize = 2;
const PRIOR_ARTICLES: usize = 10;
/// Added to each day's exposure, which keeps it level where there is little else.
const BASE_EXPOSURE: f64 = 3.0;

/// A topic's days, each with its number in the calendar.
struct Course {
    days: Vec<NumberedDay>,
    /// The span of the calendar over which the topic is judged.
    start: usize,
    end: usize,
}

struct NumberedDay {
    number: usize,
    day: Day,
}

impl Course {
    /// A value for every day of its span; 0 where the topic had no article.
    fn series(&self, value: fn(&Day) -> usize) -> Vec<f64> {
        let mut series = vec![0.0; self.end - self.start];
        for NumberedDay { number, day } in &self.days {
            series[number - self.start] = value(day) as f64;
        }
        series
    }

    /// The turning points of the share of negative articles.
    fn tone_changes(&self) -> Vec<TurningPoint> {
        let shifts =
            trend::shifts(&self.series(|day| day.tone.negative), &self.series(|day| day.tone.total()));
        let turning_point = |shift: trend::Shift| {
            // A change is dated to the first day that shows it, not to a silent one before.
            let first_shown = self.days.partition_point(|day| day.number < self.start + shift.day);
            TurningPoint {
                date: self.days[first_shown.min(self.days.len() - 1)].day.date,
                measure: Measure::NegativeShare,
                before: rounded(shift.before),
                after: rounded(shift.after),
            }
        };
        shifts.into_iter().map(turning_point).collect()
    }
}

impl Analysis<'_> {
    /// Fills in what depends on time. `dated` are those of the topic's members that are within the calendar.
    pub(super) fn add_course(&self, topic: &mut TopicStats<'_>, dated: &[usize]) {
        let Some(course) = self.course(dated) else { return };
        topic.days = course.days.iter().map(|numbered| numbered.day).collect();
        topic.heat = self.heat(&course);
        let is_high_day =
            |day: &&NumberedDay| is_high(day.day.articles, self.totals[day.number], MIN_HIGH_IN_A_DAY);
        topic.lasting = course.days.iter().filter(is_high_day).count() >= LASTING_DAYS;

        if dated.len() >= MIN_ARTICLES {
            self.add_volume_changes(topic, &course);
            topic.turning_points.extend(course.tone_changes());
            topic.turning_points.sort_by_key(|turn| turn.date);
        }
        let calendar_days = self.calendar.days();
        let is_alive =
            course.days.last().is_some_and(|last| last.number + FORECAST_REACH_DAYS >= calendar_days);
        if calendar_days >= MIN_FORECAST_DAYS && is_alive {
            topic.forecast = Some(self.outlook(course.series(|day| day.articles)));
        }

        let recent = self.recent(topic, &course, dated);
        topic.hot = recent.hot;
        topic.warning = Warning::grade(&recent, &topic.bursts, &topic.turning_points);
    }

    /// `None` if there is no article.
    fn course(&self, dated: &[usize]) -> Option<Course> {
        let mut days = Vec::new();
        for members in dated.chunk_by(|&a, &b| self.days[a] == self.days[b]) {
            let number = self.days[members[0]]?;
            let day = Day {
                date: self.calendar.date(number),
                articles: members.len(),
                stories: members.iter().filter(|&&at| !self.is_reprint(at)).count(),
                outlets: self.count_outlets(members),
                tone: self.tones(members),
            };
            days.push(NumberedDay { number, day });
        }
        let start = days.first()?.number.saturating_sub(MARGIN_DAYS);
        let end = (days.last()?.number + 1 + MARGIN_DAYS).min(self.calendar.days());
        Some(Course { days, start, end })
    }

    fn heat(&self, course: &Course) -> f64 {
        let mut heat = 0.0;
        for NumberedDay { number, day } in &course.days {
            let age = (self.calendar.days() - 1 - number) as f64;
            // A story counts 1, and a reprint a half.
            heat += (day.articles + day.stories) as f64 / 2.0 * (-age / HALF_LIFE_DAYS).exp2();
        }
        rounded(heat)
    }

    /// What a warning is graded on.
    fn recent(&self, topic: &TopicStats<'_>, course: &Course, dated: &[usize]) -> Recent {
        let since = self.calendar.days().saturating_sub(RECENT_DAYS);
        let members = &dated[dated.partition_point(|&at| self.days[at] < Some(since))..];
        let mut negative = members.to_vec();
        negative.retain(|&at| self.mentions[at].tone == Some(Polarity::Negative));
        let negative_by_event = self.split(&negative, |mention| Some(mention.event_id()));

        let earlier_span = since.saturating_sub(EARLIER_DAYS)..since;
        let earlier_days = course.days.iter().filter(|day| earlier_span.contains(&day.number));
        let other_negative = self.tone.negative - topic.tone.negative;
        let other_articles = self.tone.total() - topic.tone.total();
        Recent {
            kind: topic.kind,
            since: self.calendar.date(since),
            articles: members.len(),
            outlets: self.count_outlets(members),
            tone: self.tones(members),
            hot: is_high(members.len(), self.totals[since..].iter().sum(), MIN_HIGH_RECENTLY),
            facts: self.new_facts(topic, since),
            negative_in_one_event: negative_by_event
                .iter()
                .map(|event| event.members.len())
                .max()
                .unwrap_or(0),
            daily_negative: negative.len() as f64 / RECENT_DAYS as f64,
            earlier_negative: earlier_days
                .map(|day| day.day.tone.negative)
                .filter(|&count| count > 0)
                .collect(),
            usual_negative_share: (other_negative + PRIOR_NEGATIVE) as f64
                / (other_articles + PRIOR_ARTICLES) as f64,
        }
    }

    /// The kinds of the facts that a topic's turns have brought since a day. A follow-up that is an event of its own
    /// repeats the figures of an earlier one, so those are left out.
    fn new_facts(&self, topic: &TopicStats<'_>, since: usize) -> Vec<FactKind> {
        let figure = |fact: &Fact| Some((fact.kind, fact.amount?.to_bits()));
        let mut old_figures = HashSet::default();
        let mut recent: Vec<&Fact> = Vec::new();
        for turn in topic.events.iter().flat_map(|event| &event.turns) {
            let day = turn.published.and_then(|time| self.calendar.day_of(time));
            if day.is_some_and(|day| day >= since) {
                recent.extend(&turn.facts);
            } else {
                old_figures.extend(turn.facts.iter().filter_map(|fact| figure(fact)));
            }
        }
        recent.retain(|fact| figure(fact).is_none_or(|figure| !old_figures.contains(&figure)));
        recent.iter().map(|fact| fact.kind).collect()
    }

    /// Bursts and turning points are sought in new stories. Reprints come in clumps, which would be false alarms.
    fn add_volume_changes(&self, topic: &mut TopicStats<'_>, course: &Course) {
        let counts = course.series(|day| day.stories);
        let date = |day: usize| self.calendar.date(course.start + day);
        // A day's exposure is the rest of its coverage.
        let level = mean(&counts) + BASE_EXPOSURE;
        let totals = &self.story_totals[course.start..];
        let exposures: Vec<_> =
            counts.iter().zip(totals).map(|(own, &all)| all as f64 - own + level).collect();

        // A share also moves when all else does, so the count itself must agree.
        for burst in trend::bursts(&counts, &exposures) {
            if mean(&counts[burst.days.clone()]) > mean(&counts) {
                topic.bursts.push(Spike {
                    from: date(burst.days.start),
                    to: date(burst.days.end - 1),
                    stories: burst.count as usize,
                    expected: rounded(burst.expected),
                });
            }
        }
        for shift in trend::shifts(&counts, &exposures) {
            let before = mean(&counts[shift.since..shift.day]);
            let after = mean(&counts[shift.day..shift.until]);
            if (after - before) * (shift.after - shift.before) > 0.0 {
                topic.turning_points.push(TurningPoint {
                    date: date(shift.day),
                    measure: Measure::Stories,
                    before: rounded(before),
                    after: rounded(after),
                });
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

/// Whether `own` articles out of `all` are high attention, which takes `minimum` at least.
fn is_high(own: usize, all: usize, minimum: usize) -> bool {
    own >= (all / HIGH_ATTENTION).clamp(minimum, ALWAYS_HIGH * minimum)
}

fn mean(series: &[f64]) -> f64 {
    series.iter().sum::<f64>() / series.len() as f64
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
