//! Grouping, tracking and statistics, through the public API.

mod facts;
mod following;
mod look_alikes;

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use webmine_core::time::Offset;
use webmine_core::{Time, Zone};
use webmine_opinion::trend::{bursts, forecast, shifts};
use webmine_opinion::*;
use webmine_text::Segmenter;

/// Title, body and date: a ferry accident, its inquiry, a library and a heat wave.
const NEWS: [(&str, &str, &str); 7] = [
    ("青屿渡轮海燕号搁浅", "海燕号渡轮在青屿港外搁浅，两百名乘客被救生艇转移上岸。", "2025-03-03"),
    ("市图书馆新馆开放", "新馆藏书八十万册，设有少儿阅览室和自习室。", "2025-03-03"),
    ("海燕号搁浅 乘客全部获救", "青屿港外搁浅的渡轮海燕号上，乘客已由救生艇全部转移。", "2025-03-04"),
    (
        "Heat wave closes Alder schools",
        "Schools in Alder closed on Monday as a heat wave set in.",
        "2025-03-04",
    ),
    (
        "Alder schools stay closed in heat",
        "The heat wave kept Alder schools closed for a second day.",
        "2025-03-05",
    ),
    ("海燕号事故调查报告公布", "调查认定青屿渡轮海燕号船长违规改变航线，航运公司被罚款。", "2025-05-20"),
    ("", "", "2025-05-21"),
];

fn time(text: &str) -> Option<Time> {
    Time::parse(text, Zone::CHINA).ok()
}

fn news() -> Vec<(Profile, Option<Time>)> {
    let segmenter = Segmenter::new();
    NEWS.iter()
        .map(|(title, body, date)| (Profile::new(&segmenter.segment(title, body)), time(date)))
        .collect()
}

fn items(articles: &[(Profile, Option<Time>)]) -> Vec<Item<'_>> {
    articles
        .iter()
        .enumerate()
        .map(|(group, (profile, published))| Item { profile, published: *published, group })
        .collect()
}

#[test]
fn an_inquiry_is_a_new_event_of_the_same_topic() {
    let grouping = group(&items(&news()));
    assert_eq!(grouping.events, [0, 1, 0, 3, 3, 5, 6]);
    assert_eq!(grouping.topics, [0, 1, 0, 3, 3, 0, 6]);
    assert_eq!(group(&[]), Grouping::default());

    let mut tracker = Tracker::new();
    let placed = news().into_iter().map(|(profile, published)| tracker.add(&profile, published, None));
    let placed: Vec<_> = placed.map(|at| (at.event, at.topic)).collect();
    assert_eq!(placed, [(1, 1), (2, 2), (1, 1), (3, 3), (3, 3), (4, 1), (5, 4)]);
}

#[test]
fn a_reprint_goes_where_its_story_goes_however_late() {
    let mut articles = news();
    articles.insert(0, (Profile::from_terms(["garbled"]), time("2026-01-01")));
    let mut items = items(&articles);
    items[0].group = items[2].group;
    assert_eq!(group(&items).events[0], 2);

    let original = Placement { event: 7, topic: 3 };
    assert_eq!(Tracker::new().add(&articles[0].0, None, Some(original)), original);
}

#[test]
fn the_lead_alone_gives_the_same_profile() {
    let segmenter = Segmenter::new();
    let numbered =
        |sentence: &str| (10..300).map(|n| sentence.replace('#', &n.to_string())).collect::<String>();
    for body in [numbered("第#号渡轮靠岸，乘客离船。"), numbered("Ferry # docks and Passengers leave. ")]
    {
        let profile = |body| Profile::new(&segmenter.segment("Ferry", body));
        assert!(Profile::lead(&body).len() < body.len());
        assert_eq!(profile(&body), profile(Profile::lead(&body)));
    }
}

#[test]
fn thousands_of_identical_articles_are_one_event() {
    let articles = vec![(Profile::from_terms(["ferry", "aground"]), None); 3000];
    assert!(group(&items(&articles)).events.iter().all(|&event| event == 0));
}

#[test]
fn a_stored_tracker_of_version_1_knows_its_events() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/tracker-1.bin");
    let (profile, published) = news().swap_remove(4);
    assert_eq!(Tracker::load(path).unwrap().add(&profile, published, None), Placement { event: 3, topic: 3 });
    assert!(Tracker::load(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).is_err());
}

/// Articles that each take most of their words from one of several disjoint vocabularies.
fn planted() -> impl Strategy<Value = Vec<(usize, Profile)>> {
    let article = (0..6_usize, prop::sample::subsequence((0..12).collect::<Vec<_>>(), 10), any::<u32>());
    let profile = |(event, words, noise): (usize, Vec<i32>, u32)| {
        let words =
            words.iter().map(|word| format!("{event}/{word}")).chain([noise.to_string(), "said".into()]);
        (event, Profile::from_terms(words))
    };
    prop::collection::vec(article.prop_map(profile), 0..80)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn planted_events_are_recovered(planted in planted()) {
        let articles: Vec<_> = planted.iter().map(|article| (article.1.clone(), None)).collect();
        let grouping = group(&items(&articles));
        for (at, (event, _)) in planted.iter().enumerate() {
            prop_assert_eq!(Some(grouping.events[at]), planted.iter().position(|other| other.0 == *event));
            prop_assert_eq!(grouping.topics[at], grouping.topics[grouping.events[at]]);
        }
    }

    #[test]
    fn a_reloaded_tracker_carries_on_as_if_never_stopped(
        articles in prop::collection::vec(prop::collection::vec("[a-z]", 0..6), 2..60),
    ) {
        let profiles: Vec<_> = articles.iter().map(Profile::from_terms).collect();
        let add = |tracker: &mut Tracker, profiles: &[Profile]| -> Vec<_> {
            profiles.iter().map(|profile| tracker.add(profile, None, None)).collect()
        };
        let (before, after) = profiles.split_at(profiles.len() / 2);
        let (folder, mut tracker) = (tempfile::tempdir().unwrap(), Tracker::new());
        add(&mut tracker, before);
        tracker.save(folder.path().join("tracker")).unwrap();
        let mut reloaded = Tracker::load(folder.path().join("tracker")).unwrap();
        prop_assert_eq!(add(&mut reloaded, after), add(&mut tracker, after));
    }

    #[test]
    fn counts_agree_with_counting(rows in prop::collection::vec((0..3_usize, 0..8_usize, prop::option::of(0..9_i64)), 0..60)) {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        let mention = |&(source, story, day): &(usize, usize, Option<i64>)| Mention {
            source: Some(names[source]),
            group: names[story],
            topic: names[story % 3],
            published: day.and_then(on),
            ..Mention::default()
        };
        let mentions: Vec<_> = rows.iter().map(mention).collect();
        let topics = Analysis::new(&mentions).found();
        prop_assert_eq!(topics.iter().map(|topic| topic.articles).sum::<usize>(), rows.len());
        for topic in topics {
            let own = || mentions.iter().filter(|mention| mention.topic == topic.id);
            prop_assert_eq!(topic.stories, own().map(|m| m.group).collect::<HashSet<_>>().len());
            prop_assert_eq!(topic.outlets.len(), own().map(|m| m.source).collect::<HashSet<_>>().len());
            prop_assert_eq!(topic.undated, own().filter(|m| m.published.is_none()).count());
            prop_assert_eq!(topic.first.map(|first| first.published), own().filter_map(|m| m.published).min());
            for day in &topic.days {
                prop_assert_eq!(day.articles, own().filter(|m| m.published.map(Time::date) == Some(day.date.date())).count());
            }
        }
    }

    #[test]
    fn trends_take_any_series(counts in prop::collection::vec(0..50_u8, 0..40), exposure in 0..3_u8) {
        let counts: Vec<_> = counts.into_iter().map(f64::from).collect();
        let exposures = vec![f64::from(exposure); counts.len()];
        prop_assert!(bursts(&counts, &exposures).iter().all(|burst| burst.count > burst.expected));
        prop_assert!(shifts(&counts, &exposures).iter().all(|shift| shift.day > 0 && shift.before != shift.after));
        let next = forecast(&counts);
        prop_assert!(0.0 <= next.low && next.low <= next.expected && next.expected <= next.high);
    }
}

fn poisson(random: &mut fastrand::Rng, mean: f64) -> f64 {
    let mut left = mean;
    let arrivals = std::iter::repeat_with(|| {
        left += (1.0 - random.f64()).ln();
        left
    });
    arrivals.take_while(|&left| left > 0.0).count() as f64
}

#[test]
fn planted_bursts_are_found_and_steady_streams_are_quiet() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut found, mut false_alarms) = (0, 0);
    for _ in 0..100 {
        let mut counts: Vec<_> = (0..60).map(|_| poisson(&mut random, 5.0)).collect();
        false_alarms += bursts(&counts, &[1.0; 60]).len() + shifts(&counts, &[1.0; 60]).len();
        counts[30..32].fill_with(|| poisson(&mut random, 25.0));
        found += usize::from(bursts(&counts, &[1.0; 60]).iter().any(|burst| burst.days.contains(&30)));
    }
    assert!(found >= 97 && false_alarms <= 12, "{found} found, {false_alarms} false in 6,000 days");
}

#[test]
fn a_busy_day_for_everything_is_no_burst() {
    let counts = [4.0, 4.0, 4.0, 40.0, 4.0, 4.0];
    assert_eq!(bursts(&counts, &[1.0; 6]).len(), 1);
    assert_eq!(bursts(&counts, &counts.map(|count| 10.0 * count)), []);
}

#[test]
fn a_step_is_one_turning_point() {
    let counts = [[2.0; 10], [12.0; 10]].concat();
    let found: Vec<_> = shifts(&counts, &[1.0; 20]).iter().map(|s| (s.day, s.before, s.after)).collect();
    assert_eq!(found, [(10, 2.0, 12.0)]);
}

/// Noon, that many days after 1 March 2025.
fn on(day: i64) -> Option<Time> {
    Time::from_timestamp((20_148 + day) * 86_400 + 4 * 3600, Offset::constant(8))
}

#[test]
fn absurd_dates_do_not_stretch_the_calendar() {
    for absurd in ["1970-01-01", "2099-12-31", "2005-03-02", "2052-03-02"] {
        let times = [time(absurd), None, on(0), on(1), on(4)];
        let mentions = times.map(|published| Mention { published, topic: "t", ..Mention::default() });
        let analysis = Analysis::new(&mentions);
        let topic = &analysis.found()[0];
        assert_eq!((analysis.calendar().days(), topic.articles, topic.undated), (5, 5, 2), "{absurd}");
        assert_eq!(topic.first.map(|first| first.published), on(0));
    }
}

#[test]
fn a_name_joins_keywords_as_the_titles_do() {
    let keywords = ["森林", "云雾山", "火灾"].map(str::to_owned);
    let titles = ["云雾山森林火灾蔓延", "云雾山森林火灾已扑灭", "森林火灾起因查明"];
    let mentions = titles.map(|title| Mention {
        id: title,
        title,
        topic: "t",
        keywords: &keywords,
        ..Mention::default()
    });
    assert_eq!(Analysis::new(&mentions).found()[0].name, "云雾山森林火灾");
}

#[test]
fn a_few_negative_articles_are_no_warning_where_much_is_negative_unless_they_are_followed() {
    let ids: Vec<_> = (0..400).map(|id| id.to_string()).collect();
    for (other_negative, level) in [(0, Level::Blue), (300, Level::None)] {
        let mention = |n: usize| Mention {
            id: &ids[n],
            event: if n < 3 { "scandal" } else { "" },
            tone: Some(if n < 3 + other_negative { Polarity::Negative } else { Polarity::Neutral }),
            published: on(0),
            ..Mention::default()
        };
        let mentions: Vec<_> = (0..400).map(mention).collect();
        let analysis = Analysis::new(&mentions);
        assert_eq!(analysis.found().iter().find(|topic| topic.id == "scandal").unwrap().warning.level, level);
        assert_eq!(analysis.defined("t", 0..3).warning.level, Level::Blue);
    }
}

#[test]
fn a_routine_beat_is_no_warning() {
    let ids: Vec<_> = (0..200).map(|id| id.to_string()).collect();
    let mention = |n: usize| {
        let (topic, event, day, tone) = match n {
            0..24 => ("daily cases", "cases", n / 4, Polarity::Negative),
            24..29 => ("blotter", "", 4 + n % 2, Polarity::Negative),
            _ => ("", "", n % 6, Polarity::Neutral),
        };
        Mention {
            id: &ids[n],
            topic,
            event,
            published: on(day as i64),
            tone: Some(tone),
            ..Mention::default()
        }
    };
    let mentions: Vec<_> = (0..200).map(mention).collect();
    for topic in Analysis::new(&mentions).found() {
        assert!(
            !topic.warning.reasons.iter().any(|reason| matches!(reason, Reason::Negative { .. })),
            "{}",
            topic.id
        );
    }
}

#[test]
fn an_event_lists_its_turns() {
    let titles =
        ["海燕号渡轮首航", "海燕号渡轮搁浅 3人受伤", "渡轮搁浅致三人受伤", "海燕号渡轮沉没 14人遇难"];
    let segmenter = Segmenter::new();
    let facts = titles.map(|title| webmine_opinion::facts::find(&segmenter.segment(title, ""), None));
    let mention = |n: usize| Mention {
        id: titles[n],
        event: "ferry",
        published: on(n as i64),
        facts: &facts[n],
        ..Mention::default()
    };
    let mentions: Vec<_> = (0..4).map(mention).collect();
    let topic = Analysis::new(&mentions).defined("t", 0..4);
    let turns: Vec<_> =
        topic.events[0].turns.iter().map(|turn| (turn.article, turn.describe(true))).collect();
    assert_eq!(turns, [(titles[1], "3人受伤、事故".into()), (titles[3], "14人死亡、沉船".into())]);
}

#[test]
fn a_sudden_bad_story_is_red_until_it_has_passed() {
    let ids: Vec<_> = (0..200).map(|id| id.to_string()).collect();
    let keywords = ["渡轮".to_owned(), "搁浅".to_owned()];
    let steady = (0..100).map(|n| Mention {
        id: &ids[n],
        topic: "steady",
        published: on(n as i64 / 10),
        ..Mention::default()
    });
    let sudden = (100..120).map(|n| Mention {
        id: &ids[n],
        title: if n == 105 { "渡轮搁浅" } else { "港口消息" },
        topic: "ferry",
        event: "aground",
        source: Some(&ids[n % 6]),
        published: on(9),
        keywords: &keywords,
        tone: Some(Polarity::Negative),
        ..Mention::default()
    });
    let mentions: Vec<_> = steady.chain(sudden).collect();
    let topics = Analysis::new(&mentions).found();
    let [steady, ferry] = ["steady", "ferry"].map(|id| topics.iter().find(|topic| topic.id == id).unwrap());
    assert_eq!((steady.warning.level, steady.lasting, steady.bursts.len()), (Level::None, true, 0));
    assert_eq!((ferry.name.as_str(), ferry.hot, ferry.lasting), ("渡轮搁浅", true, false));

    let row = serde_json::to_value(ferry).unwrap();
    assert_eq!(row["warning"]["level"], "red");
    let reasons: Vec<_> =
        row["warning"]["reasons"].as_array().unwrap().iter().map(|r| &r["reason"]).collect();
    assert_eq!(reasons, ["negative", "burst", "volume", "spread"]);
    assert_eq!(
        (&row["bursts"][0]["from"], &row["forecast"]["date"]),
        (&"2025-03-10".into(), &"2025-03-11".into())
    );

    let later = Analysis::as_of(&mentions, on(14).unwrap()).defined("mine", 100..999);
    assert_eq!(
        (later.name.as_str(), later.articles, later.warning.level, later.hot),
        ("mine", 20, Level::None, false)
    );
    assert_eq!(Analysis::new(&[]).defined("nothing", []).articles, 0);
}
