//! Scores grouping, bursts and forecasts: `eval_topics DATA [--fitted]`.
//!
//! DATA holds `topics/{stories,ecbplus,zh-events,en-events,bilingual-apart}.test.jsonl.gz` and
//! `corpus/{sohu2016,chinanews2020}.jsonl.gz`. Each labelled set is grouped whole, and scored on each half of its
//! stories. `--fitted` shows only the halves that settings may be chosen on.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use webmine::core::Time;
use webmine::core::time::Offset;
use webmine::learn::partition::Scores;
use webmine::opinion::trend::forecast;
use webmine::opinion::{Analysis, Grouping, Item, Mention, Profile, Tracker, group};
use webmine::source::Reader;
use webmine::text::Segmenter;
use webmine_benches::measures::{FITTED_HALF, HELD_OUT_HALF, b_cubed_of, rows_of_half};

/// The tracker revises after this many articles, as after a poll.
const POLL: usize = 20;

#[derive(Clone)]
struct Labelled {
    profile: Profile,
    published: Option<Time>,
    label: String,
}

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).context("usage: eval_topics DATA [--fitted]")?;
    let only_fitted = std::env::args().any(|argument| argument == "--fitted");
    let segmenter = Segmenter::new();
    let read = |name: &str| read(&Path::new(&folder).join(format!("{name}.jsonl.gz")), &segmenter);
    let stories = read("topics/stories.test")?;
    let (sohu, chinanews) = (read("corpus/sohu2016")?, read("corpus/chinanews2020")?);

    let parts = [
        ("fitted", Some(FITTED_HALF), &sohu),
        ("held out", Some(HELD_OUT_HALF), &chinanews),
        ("whole", None, &chinanews),
    ];
    let shown = &parts[..if only_fitted { 1 } else { 3 }];
    let halves: Vec<_> = shown.iter().map(|&(part, half, _)| (part, half)).collect();
    println!("B-cubed F1 (precision, recall), and the share of Chinese-English pairs that is joined");
    for name in ["ecbplus", "zh-events", "en-events", "bilingual-apart"] {
        score(name, &read(&format!("topics/{name}.test"))?, &halves, |grouping| grouping.events);
    }
    score("stories", &stories, &halves, |grouping| grouping.topics);
    score("stories among news", &[&stories[..], &chinanews].concat(), &halves, |grouping| grouping.topics);

    println!(
        "\nForecasts: mean absolute error, that of \"same as yesterday\", share inside the 80% interval"
    );
    for &(part, half, news) in &parts[..if only_fitted { 1 } else { 2 }] {
        let stories = select(&stories, half);
        backtest(&format!("stories, {part}"), &stories, stories.iter().map(|row| &row.label));
        backtest(&format!("found topics, {part}"), news, batch(news).topics.into_iter());
    }

    println!(
        "\nBursts in made streams: false alarms a topic-day; share of planted bursts found at 3x, 5x, 10x"
    );
    for (rate, reprinted) in
        [(0.5, false), (3.0, false), (20.0, false), (0.5, true), (3.0, true), (20.0, true)]
    {
        let [steady, three, five, ten] = [1.0, 3.0, 5.0, 10.0].map(|factor| alarms(rate, reprinted, factor));
        let kind = if reprinted { "with reprints" } else { "no reprints" };
        println!("{rate:>5} stories a day, {kind:<14} {steady:.4}  {three:.2} {five:.2} {ten:.2}");
    }
    Ok(())
}

fn read(path: &Path, segmenter: &Segmenter) -> Result<Vec<Labelled>> {
    let label = |row| {
        let row: webmine::source::Row = row?;
        let article = row.article(None)?;
        let profile = Profile::new(&segmenter.segment(&article.title, Profile::lead(&article.text)));
        Ok(Labelled {
            profile,
            published: article.published,
            label: row.get("topic").unwrap_or_default().into(),
        })
    };
    Reader::default().rows(path)?.map(label).collect()
}

fn labels(rows: &[Labelled]) -> Vec<&str> {
    rows.iter().map(|row| row.label.as_str()).collect()
}

fn select(rows: &[Labelled], half: Option<usize>) -> Vec<Labelled> {
    rows_of_half(&labels(rows), half).into_iter().map(|at| rows[at].clone()).collect()
}

fn batch(rows: &[Labelled]) -> Grouping {
    let items = rows.iter().enumerate().map(|(group, row)| Item {
        profile: &row.profile,
        published: row.published,
        group,
    });
    group(&items.collect::<Vec<_>>())
}

fn tracked(rows: &[Labelled]) -> Grouping {
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&at| rows[at].published);
    let mut tracker = Tracker::new();
    for poll in order.chunks(POLL) {
        for &at in poll {
            tracker.add(&rows[at].profile, rows[at].published, None);
        }
        tracker.revise();
    }
    let mut grouping = Grouping { events: vec![0; rows.len()], topics: vec![0; rows.len()] };
    for (at, placement) in order.into_iter().zip((0..).map_while(|story| tracker.placement(story))) {
        (grouping.events[at], grouping.topics[at]) = (placement.event as usize, placement.topic as usize);
    }
    grouping
}

fn score(name: &str, rows: &[Labelled], halves: &[(&str, Option<usize>)], level: fn(Grouping) -> Vec<usize>) {
    let methods = [("batch", level(batch(rows))), ("tracker", level(tracked(rows)))];
    for &(part, half) in halves {
        print!("{:<30}", format!("{name}, {part}"));
        let labels = labels(rows);
        let scored = rows_of_half(&labels, half);
        for (method, found) in &methods {
            let Scores { precision, recall, f1 } = b_cubed_of(&labels, found, &scored);
            print!("  {method} {f1:.3} ({precision:.3}, {recall:.3})");
            let (mut joined, mut foreign) = (0.0, 0.0);
            for &at in &scored {
                for (other, row) in rows.iter().enumerate() {
                    if row.label == rows[at].label && row.profile.is_foreign_to(&rows[at].profile) {
                        foreign += 1.0;
                        joined += f64::from(found[other] == found[at]);
                    }
                }
            }
            if foreign > 0.0 {
                print!(" joined {:.3}", joined / foreign);
            }
        }
        println!();
    }
}

/// Forecasts each day of each topic of ten articles or more that had an article in the week before.
fn backtest<K: Ord>(name: &str, rows: &[Labelled], topics: impl Iterator<Item = K>) {
    let mentions: Vec<_> =
        rows.iter().map(|row| Mention { published: row.published, ..Mention::default() }).collect();
    let calendar = *Analysis::new(&mentions).calendar();
    let mut series = BTreeMap::new();
    for (topic, day) in
        topics.zip(rows).filter_map(|(topic, row)| Some((topic, calendar.day_of(row.published?)?)))
    {
        series.entry(topic).or_insert_with(|| vec![0.0; calendar.days()])[day] += 1.0;
    }
    let (mut error, mut naive, mut inside, mut days) = (0.0, 0.0, 0.0, 0.0);
    for counts in series.values().filter(|counts| counts.iter().sum::<f64>() >= 10.0) {
        // A collection's last day is cut short.
        for day in 2..counts.len() - 1 {
            if counts[day.saturating_sub(7)..day].iter().any(|&count| count > 0.0) {
                let said = forecast(&counts[..day]);
                error += (said.expected - counts[day]).abs();
                naive += (counts[day - 1] - counts[day]).abs();
                inside += f64::from((said.low..=said.high).contains(&counts[day]));
                days += 1.0;
            }
        }
    }
    println!("{name:<30}  {:.2}  {:.2}  {:.2}  ({days} days)", error / days, naive / days, inside / days);
}

/// The share of topics that are bursting on the last of 28 days, when their rate that day is `factor` times
/// the usual. Weekends are half as busy; with reprints, a story has 2.5 copies on average.
fn alarms(rate: f64, reprinted: bool, factor: f64) -> f64 {
    const DAYS: i64 = 28;
    let names: Vec<_> = (0..20).map(|topic| topic.to_string()).collect();
    let stories: Vec<_> = (0..100_000).map(|story| story.to_string()).collect();
    // A burst is planted in two topics of the twenty.
    let (watched, runs) = if factor > 1.0 { (&names[..2], 50) } else { (&names[..], 100) };
    let mut random = fastrand::Rng::with_seed(1);
    let mut alarms = 0;
    for _ in 0..runs {
        let mut mentions = Vec::new();
        for (day, topic) in (0..DAYS).flat_map(|day| names.iter().map(move |topic| (day, topic))) {
            let planted = if day == DAYS - 1 && watched.contains(topic) { factor } else { 1.0 };
            let mut left = rate * planted * if day % 7 < 2 { 0.5 } else { 1.0 };
            let published = Time::from_timestamp((20_000 + day) * 86_400, Offset::UTC);
            loop {
                left += (1.0 - random.f64()).ln();
                if left < 0.0 {
                    break;
                }
                let copies = 1 + (0..).take_while(|_| reprinted && random.f64() < 0.6).count();
                let group = stories[mentions.len() % stories.len()].as_str();
                mentions.extend(std::iter::repeat_n(
                    Mention { topic, event: topic, group, published, ..Mention::default() },
                    copies,
                ));
            }
        }
        let analysis = Analysis::new(&mentions);
        let today = analysis.calendar().date(analysis.calendar().days() - 1);
        for name in watched {
            let topic = analysis.defined(name, (0..mentions.len()).filter(|&at| mentions[at].topic == name));
            alarms += usize::from(topic.bursts.last().is_some_and(|burst| burst.to == today));
        }
    }
    alarms as f64 / (runs * watched.len()) as f64
}
