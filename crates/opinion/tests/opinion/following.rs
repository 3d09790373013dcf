//! One event in two languages, the tracker's revisions, and the names of topics.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use webmine_opinion::{Analysis, Mention, Placement, Profile, Tracker, group};
use webmine_text::Segmenter;

use super::{items, on};

/// An event, a title and a body.
const TWO_LANGUAGES: [(usize, &str, &str); 7] = [
    (0, "武汉一仓库发生火灾 致6人死亡", "湖北武汉一处仓库凌晨起火，造成6人死亡，消防员已将大火扑灭。"),
    (1, "智利发生6.8级地震", "智利北部沿海发生6.8级地震，部分房屋受损，暂无海啸风险。"),
    (2, "央行宣布降息", "中国人民银行宣布下调贷款利率，以支持经济增长，股市应声上涨。"),
    (
        0,
        "Warehouse fire in Wuhan kills six",
        "Six people died in a fire at a warehouse in Wuhan, Hubei, before firefighters put it out.",
    ),
    (
        4,
        "Magnitude 6.8 earthquake strikes Japan",
        "An earthquake of magnitude 6.8 struck off northern Japan and damaged houses.",
    ),
    (
        1,
        "Strong quake shakes northern Chile",
        "A 6.8-magnitude earthquake damaged houses on the coast of Chile. There was no tsunami risk.",
    ),
    (6, "Library opens a new reading room", "The room has 200 seats and a shelf of children's books."),
];

fn profile(title: &str, body: &str) -> Profile {
    Profile::new(&Segmenter::new().segment(title, body))
}

/// For each of a tracker's stories, the first story of its event.
fn first_stories(tracker: &Tracker) -> Vec<usize> {
    let events: Vec<_> = (0..).map_while(|story| tracker.placement(story)).map(|at| at.event).collect();
    events.iter().map(|event| events.iter().position(|other| other == event).unwrap()).collect()
}

#[test]
fn chinese_and_english_reports_of_one_happening_are_one_event() {
    let articles = TWO_LANGUAGES.map(|(_, title, body)| (profile(title, body), on(0)));
    let expected = TWO_LANGUAGES.map(|report| report.0);
    assert_eq!(group(&items(&articles)).events, expected);

    let mut tracker = Tracker::new();
    for (profile, published) in &articles {
        tracker.add(profile, *published, None);
        tracker.revise();
    }
    assert_eq!(first_stories(&tracker), expected);
}

#[test]
fn a_month_apart_they_are_two() {
    let articles =
        [(0, 0), (3, 30)].map(|(at, day)| (profile(TWO_LANGUAGES[at].1, TWO_LANGUAGES[at].2), on(day)));
    assert_eq!(group(&items(&articles)).events, [0, 1]);
}

#[test]
fn a_county_is_in_its_province_and_a_stronger_earthquake_is_another() {
    let titles = ["泸定县发生4.1级地震", "四川发生4.1级地震", "云南发生4.1级地震", "泸定县发生5.8级地震"];
    let articles = titles.map(|title| (profile(title, "震源深度10千米，震中附近有震感。"), on(0)));
    assert_eq!(group(&items(&articles)).events, [0, 0, 2, 3]);
}

#[test]
fn a_revision_merges_into_the_oldest_id_and_splits_under_new_ones() {
    let ferry = Profile::from_terms(["ferry", "aground", "alder"]);
    let library = Profile::from_terms(["library", "opens", "room"]);
    let mut tracker = Tracker::new();
    for (profile, id) in [(&ferry, 1), (&library, 1), (&ferry, 2)] {
        tracker.restore(profile, None, Placement { event: id, topic: id });
    }
    assert!(tracker.revise().is_empty());
    tracker.add(&ferry, None, None);
    let moves: Vec<_> =
        tracker.revise().iter().map(|moved| (moved.story, moved.to.event, moved.to.topic)).collect();
    assert_eq!(moves, [(1, 3, 3), (2, 1, 1), (3, 1, 1)]);
}

#[test]
fn an_event_too_large_to_regroup_keeps_its_id() {
    let ferry = Profile::from_terms(["ferry", "aground", "alder"]);
    let mut tracker = Tracker::new();
    (0..1000).for_each(|_| _ = tracker.add(&ferry, None, None));
    assert!(tracker.revise().is_empty());
    tracker.add(&ferry, None, None);
    assert!(tracker.revise().is_empty());
}

#[test]
fn a_stored_tracker_of_version_2_finishes_its_revision() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/tracker-2.bin");
    let mut tracker = Tracker::load(path).unwrap();
    assert_eq!(first_stories(&tracker), [0, 1, 2, 3, 4, 5, 6, 0]);
    tracker.revise();
    assert_eq!(first_stories(&tracker)[3], 0);
}

#[test]
fn a_topic_is_named_by_a_whole_phrase_and_never_by_a_place_alone() {
    let cases: [(&[&str], &[&str], &str); 3] = [
        (
            &["青屿新增境外输入病例3例", "境外输入病例增至9例", "又现境外输入病例"],
            &["病例", "输入"],
            "境外输入病例",
        ),
        (
            &["黑龙江省春耕全面展开 农机下田", "黑龙江省发放种子补贴"],
            &["黑龙江", "春耕"],
            "黑龙江省春耕全面展开",
        ),
        (
            &["Inquiry into the Alder ferry disaster opens", "Captain blamed for the Alder ferry disaster"],
            &["ferry", "Alder"],
            "Alder ferry disaster",
        ),
    ];
    for (titles, keywords, name) in cases {
        let keywords: Vec<_> = keywords.iter().map(|&keyword| keyword.to_owned()).collect();
        let mention =
            |&title| Mention { id: title, title, topic: "t", keywords: &keywords, ..Mention::default() };
        let mentions: Vec<_> = titles.iter().map(mention).collect();
        assert_eq!(Analysis::new(&mentions).found()[0].name, name);
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn moves_tell_every_change_and_an_event_stays_in_one_topic(
        articles in prop::collection::vec((prop::collection::vec("[a-p]", 0..6), any::<bool>()), 1..50),
    ) {
        let (mut tracker, mut placed) = (Tracker::new(), Vec::new());
        for (terms, revises) in articles {
            placed.push(tracker.add(&Profile::from_terms(terms), None, None));
            for moved in if revises { tracker.revise() } else { Vec::new() } {
                prop_assert_eq!(std::mem::replace(&mut placed[moved.story], moved.to), moved.from);
            }
        }
        for (story, at) in placed.iter().enumerate() {
            prop_assert_eq!(tracker.placement(story), Some(*at));
            prop_assert!(placed.iter().all(|other| other.event != at.event || other.topic == at.topic));
        }
    }

    #[test]
    fn one_revision_of_everything_is_a_grouping(articles in prop::collection::vec(prop::collection::vec("[a-p]", 0..6), 1..50)) {
        let articles: Vec<_> = articles.iter().map(|terms| (Profile::from_terms(terms), None)).collect();
        let mut tracker = Tracker::new();
        articles.iter().for_each(|(profile, _)| _ = tracker.add(profile, None, None));
        tracker.revise();
        prop_assert_eq!(first_stories(&tracker), group(&items(&articles)).events);
    }
}
