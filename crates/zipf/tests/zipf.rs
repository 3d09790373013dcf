//! The curve against the paper and known parameters; the policies against made collections.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;
use webmine_zipf::policy::Recapture;
use webmine_zipf::{
    Cost, Curve, Database, Error, Method, Observed, Order, Planner, Policy, Step, for_each_word, rank,
};

const WORDS: [&str; 7] = ["办公", "商务", "计算机", "工具", "财务", "教学", "游戏"];

fn listed(words: &[Observed]) -> Vec<&'static str> {
    rank(words).unwrap().iter().map(|ranked| WORDS[ranked.0]).collect()
}

#[test]
fn the_papers_totals_give_its_first_list() {
    let hits = [
        [19, 170, 11],
        [22, 111, 6],
        [47, 458, 14],
        [115, 617, 16],
        [8, 305, 16],
        [177, 76, 8],
        [248, 230, 48],
    ];
    let words = hits.map(|sites| Observed { in_sample: 0.0, known: Some(sites.iter().sum::<i32>().into()) });
    assert_eq!(listed(&words), ["工具", "游戏", "计算机", "财务", "教学", "办公", "商务"]);
}

#[test]
fn the_papers_frequencies_merge_into_its_second_list() {
    let words =
        [0.073, 0.051, 0.19, 0.273, 0.074, 0.132, 0.746].map(|f| Observed { in_sample: 0.0, known: Some(f) });
    assert_eq!(listed(&words), ["游戏", "工具", "计算机", "教学", "财务", "办公", "商务"]);
}

#[test]
fn the_papers_three_known_words_give_a_curve_for_every_rank() {
    // The exact fit has β near -3.73, and so no value at ranks 1 to 3.
    let curve = Curve::fit(&[(4, 0.19), (5, 0.073), (6, 0.051)]).unwrap();
    assert!(curve.beta > -1.0 && (0.9..1.0).contains(&curve.r_squared), "{curve:?}");
    let known = [0.073, 0.051, 0.19];
    let in_sample = [0.039, 0.037, 0.08, 0.273, 0.03, 0.245, 0.39];
    let words: Vec<_> =
        (0..7).map(|at| Observed { in_sample: in_sample[at], known: known.get(at).copied() }).collect();
    assert_eq!(listed(&words), ["游戏", "工具", "教学", "计算机", "办公", "商务", "财务"]);
}

#[test]
fn degenerate_points_are_named() {
    for (points, error) in [
        (&[][..], Error::TooFew { ranks: 0 }),
        (&[(1, 3.0), (1, 2.0), (2, 1.0)], Error::TooFew { ranks: 2 }),
        (&[(0, 3.0), (1, 2.0), (2, 1.0)], Error::BadPoint { rank: 0, frequency: 3.0 }),
        (&[(1, 3.0), (2, 2.0), (3, 0.0)], Error::BadPoint { rank: 3, frequency: 0.0 }),
        (&[(1, 100.0), (2, 100.0), (9, 100.0)], Error::NotFalling),
        (&[(1, 1.0), (2, 2.0), (3, 3.0)], Error::NotFalling),
        (&[(1, 1e6), (2, 1e3), (3, 1.0)], Error::TooSteep),
    ] {
        assert_eq!(Curve::fit(points), Err(error));
    }
    assert!(Curve::fit(&[(1, f64::NAN), (2, 2.0), (3, 1.0)]).is_err());
}

#[test]
fn words_keep_their_script_and_skip_numbers() {
    let mut words = Vec::new();
    for_each_word("經濟, Café mp3 1998 of フェリ", |word| words.push(word.to_owned()));
    assert_eq!(words, ["café", "經濟", "フェ", "ェリ"]);
}

fn spell(number: usize) -> String {
    format!("w{number:04}")
        .chars()
        .map(|c| c.to_digit(10).map_or(c, |d| char::from(b'a' + d as u8)))
        .collect()
}

/// Texts of uneven length whose words follow Zipf's law.
fn collection(size: usize) -> Database {
    let mut random = fastrand::Rng::with_seed(7);
    let text = |_| {
        (0..random.usize(10..50))
            .map(|_| spell(4000_f64.powf(random.f64()) as usize) + " ")
            .collect::<String>()
    };
    Database::new((0..size).map(text))
}

fn until(share: f64, database: &Database, policy: Box<dyn Policy>) -> Vec<Step> {
    let mut planner = Planner::new(policy);
    ["absent".into(), spell(9)].iter().for_each(|word| planner.suggest(word));
    let goal = (database.texts().len() as f64 * share) as usize;
    database.harvest(&mut planner).take_while(|step| step.total - step.new < goal).collect()
}

#[test]
fn under_a_cap_the_default_lies_between_the_oracle_and_the_published_rules() {
    for order in [Order::Density, Order::Fixed] {
        let database = collection(3000).cap(40).order(order);
        let queries: Vec<_> =
            Method::VARIANTS.iter().map(|method| until(0.9, &database, method.policy()).len()).collect();
        let (&ours, published) = queries.split_first().unwrap();
        let oracle = database.oracle().position(|step| step.total >= 2700).unwrap();
        assert!(
            oracle < ours && published.iter().all(|&theirs| ours < theirs),
            "{oracle} {ours} {published:?}"
        );
    }
}

#[test]
fn the_size_and_the_cap_are_learned() {
    let database = collection(3000).cap(40);
    let mut planner = Planner::new(Method::default().policy());
    planner.suggest(&spell(9));
    assert_eq!(planner.estimate(), None);
    let step =
        database.harvest(&mut planner).find(|step| step.estimate.is_some_and(|e| e.coverage >= 0.8)).unwrap();
    assert!((2200..2600).contains(&step.total), "{step:?}");
    assert_eq!(planner.sample().cap(), Some(40));
}

#[test]
fn a_few_lists_of_the_same_documents_give_no_estimate() {
    let mut planner = Planner::new(Method::default().policy());
    let newest: Vec<_> = (0..100).map(|_| planner.add("notice")).collect();
    assert!((0..9).all(|word| planner.record(&spell(word), newest.iter().copied()).estimate.is_none()));
}

#[test]
fn sparing_pages_prefers_a_short_list_with_little_overlap() {
    let choice = |cost| {
        let mut planner = Planner::new(Box::new(Recapture::default().cost(cost)));
        let ids: Vec<_> = (0..500).map(|at| planner.add(if at < 450 { "broad" } else { "narrow" })).collect();
        planner.record("first", ids.iter().copied());
        planner.record("second", ids[..350].iter().copied());
        planner.next_query().unwrap().to_owned()
    };
    assert_eq!([Cost::Queries, Cost::Pages].map(choice), ["broad", "narrow"]);
}

#[test]
fn names_are_read_back() {
    assert!(Method::VARIANTS.iter().all(|&method| method.to_string().parse() == Ok(method)));
    assert!("best".parse::<Method>().unwrap_err().to_string().contains("ntoulas"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn known_parameters_are_recovered(
        alpha in 0.01..1e6_f64,
        beta in -0.9..50_f64,
        gamma in 0.3..3_f64,
        ranks in prop::collection::btree_set(1..300_usize, 3..12),
    ) {
        let points: Vec<_> = ranks.iter().map(|&r| (r, alpha * (r as f64 + beta).powf(-gamma))).collect();
        let curve = Curve::fit(&points).unwrap();
        prop_assert!((curve.alpha / alpha - 1.0).abs() < 0.01 && (curve.gamma - gamma).abs() < 0.01, "{curve:?}");
        prop_assert!((curve.beta - beta).abs() < 0.05 && curve.r_squared > 0.999_999, "{curve:?}");
    }

    #[test]
    fn counts_and_the_oracle_agree_with_plain_sets(
        texts in prop::collection::vec(prop::collection::vec(0..15_usize, 0..5), 0..40),
        cap in 1..12_usize,
    ) {
        let texts = texts.iter().map(|words| words.iter().map(|&word| spell(word) + " ").collect::<String>());
        let database = Database::new(texts).cap(cap);
        for &method in Method::VARIANTS {
            let mut planner = Planner::new(method.policy());
            (0..3).for_each(|word| planner.suggest(&spell(word)));
            let (mut sent, mut seen) = (BTreeSet::new(), BTreeSet::new());
            for step in database.harvest(&mut planner) {
                let new = database.search(&step.query).filter(|&at| seen.insert(at)).count();
                prop_assert_eq!((step.new, step.total), (new, seen.len()));
                prop_assert!(sent.insert(step.query));
            }
            prop_assert!(seen.iter().flat_map(|&at| database.texts()[at].split_whitespace()).all(|w| sent.contains(w)));
        }
        let mut seen = BTreeSet::new();
        for step in database.oracle() {
            let gain = |word| database.search(&spell(word)).filter(|at| !seen.contains(at)).count();
            prop_assert_eq!(Some(step.new), (0..15).map(gain).max());
            seen.extend(database.search(&step.query));
        }
    }
}

#[test]
fn the_papers_rule_reads_the_sites_counts_for_words_from_common_to_rare() {
    let steps = until(0.5, &collection(3000).cap(40), Method::Zipf.policy());
    let answered = steps.iter().filter(|step| step.returned > 0);
    let counts: Vec<_> = answered.skip(3).take(7).map(|step| step.stated.unwrap()).collect();
    assert!(counts[0] > 1000 && counts[0] > 10 * counts.iter().min().unwrap(), "{counts:?}");
}
