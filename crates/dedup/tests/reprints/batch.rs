use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use webmine_core::Article;
use webmine_dedup::stages::{Holder, Key, Verifier, weight};
use webmine_dedup::{Dedup, Groups, Subject};

use crate::{article, newsroom, prose, seeded, story};

fn names<'a>(articles: &'a [Article], groups: &Groups) -> BTreeMap<&'a str, &'a str> {
    articles
        .iter()
        .zip(groups.firsts())
        .map(|(article, &first)| (&*article.id, &*articles[first].id))
        .collect()
}

/// The stages as a cluster would run them, with holders passed as JSON and every candidate verified.
fn by_shuffles(dedup: Dedup, articles: &[Article]) -> Groups {
    let sketches: Vec<_> = articles.iter().map(|article| dedup.sketch(article)).collect();
    let mut by_digest = BTreeMap::<u64, Vec<_>>::new();
    for (at, sketch) in sketches.iter().enumerate() {
        sketch
            .iter()
            .for_each(|sketch| by_digest.entry(sketch.holder.digest()).or_default().push((at, sketch)));
    }
    let mut pairs = Vec::new();
    let mut by_key = BTreeMap::<Key, Vec<_>>::new();
    for copies in by_digest.values() {
        let (first, sketch) = *copies.iter().min_by_key(|(at, _)| articles[*at].order()).unwrap();
        pairs.extend(copies.iter().map(|&(copy, _)| (first, copy)));
        let sent: Holder = serde_json::from_str(&serde_json::to_string(&sketch.holder).unwrap()).unwrap();
        sketch.keys.iter().for_each(|&key| by_key.entry(key).or_default().push((first, sent)));
    }
    let mut boilerplate = vec![Vec::new(); articles.len()];
    let mut votes = BTreeMap::new();
    for (key, held) in by_key {
        let (positions, holders): (Vec<_>, Vec<_>) = held.into_iter().unzip();
        let decision = dedup.decide(&holders);
        positions.iter().for_each(|&at| boilerplate[at].extend(decision.boilerplate.then_some(key)));
        decision
            .votes
            .iter()
            .for_each(|&(a, b)| *votes.entry((positions[a], positions[b])).or_insert(0) += 1);
    }
    let weight = |at: usize| weight(sketches[at].as_ref().unwrap().keys.len(), boilerplate[at].len());
    let subject = |at: usize| Subject { article: &articles[at], boilerplate: &boilerplate[at] };
    let mut verifier = Verifier::new(dedup);
    for ((a, b), votes) in votes {
        if dedup.is_candidate(votes, weight(a), weight(b))
            && verifier.verify(subject(a), subject(b)).is_reprint()
        {
            pairs.push((a, b));
        }
    }
    Groups::from_pairs(articles, pairs)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn groups_are_those_of_comparing_every_pair(seed: u64) {
        let (dedup, articles) = (Dedup::default(), newsroom(seed, 8, 30));
        let groups = dedup.group(&articles);
        let subject = |at| groups.subject(&articles, at);
        let pairs = (0..articles.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let naive = Groups::from_pairs(&articles, pairs.filter(|&(a, b)| dedup.compare(subject(a), subject(b)).verdict.is_reprint()));
        prop_assert_eq!(groups.firsts(), naive.firsts());
        prop_assert!(names(&articles, &groups).iter().all(|(id, first)| story(id) == story(first)));
    }

    #[test]
    fn texts_that_are_kept_elsewhere_give_the_same_groups(seed: u64) {
        let (dedup, articles) = (Dedup::default(), newsroom(seed, 8, 60));
        let heads: Vec<_> = articles.iter().map(|article| Article { published: article.published, ..Article::new(&article.id, "") }).collect();
        let prepared = || articles.iter().map(|article| dedup.prepare(article)).collect();
        let groups = dedup.group_prepared(&heads, prepared(), |at| Ok::<_, ()>(Cow::Owned(articles[at].clone()))).unwrap();
        prop_assert_eq!(names(&articles, &groups), names(&articles, &dedup.group(&articles)));
        prop_assert_eq!(dedup.group_prepared(&heads, prepared(), |_| Err("unreadable")).err(), Some("unreadable"));
    }

    #[test]
    fn order_threads_and_shuffles_change_nothing(seed: u64, min_shorter in 0.3..1f32) {
        let (dedup, articles) = (Dedup::default().min_shorter(min_shorter), newsroom(seed, 8, 120));
        let mut shuffled = articles.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        let on = |threads, articles| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| dedup.group(articles));
        let expected = names(&articles, &on(1, &articles));
        prop_assert_eq!(&names(&shuffled, &on(3, &shuffled)), &expected);
        prop_assert_eq!(&names(&shuffled, &by_shuffles(dedup, &shuffled)), &expected);
    }

    #[test]
    fn any_text_is_taken(texts in proptest::collection::vec(proptest::collection::vec(any::<char>(), 0..200), 1..6)) {
        let texts = texts.iter().map(String::from_iter);
        let articles: Vec<_> = texts.flat_map(|text| [article(0, 1, &text, &text), article(1, 1, "", &text.repeat(2))]).collect();
        let groups = Dedup::default().group(&articles);
        prop_assert_eq!(groups.members().concat().len(), articles.len());
        for passage in Dedup::default().compare(&articles[0], &articles[1]).passages {
            prop_assert!(articles[0].text.get(passage.a).is_some() && articles[1].text.get(passage.b).is_some());
        }
    }
}

fn count(articles: &[Article]) -> usize {
    Dedup::default().group(articles).firsts().iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn a_long_sidebar_neither_joins_stories_nor_parts_copies() {
    let page =
        |story, site: u64| article(story, 1, "某某新闻网", &(prose(story, 150) + &prose(100 + site, 900)));
    let articles: Vec<_> = (0..20).flat_map(|story| [page(story, 0), page(story, 1)]).collect();
    let expected: Vec<_> = (0..20).map(|story| vec![2 * story, 2 * story + 1]).collect();
    assert_eq!(Dedup::default().group(&articles).members(), expected);
}

#[test]
fn a_page_of_only_boilerplate_links_nothing() {
    let mut articles: Vec<_> =
        (0..10).map(|n| article(n, 1, &prose(n, 12), &(prose(n, 200) + &prose(100, 200)))).collect();
    articles.push(article("empty", 1, "", &prose(100, 200)));
    assert_eq!(count(&articles), 11);
}

#[test]
fn a_popular_story_is_not_boilerplate() {
    for introduction in [10, 150] {
        let copy = |n| {
            article(
                n,
                1,
                &prose(0, 14),
                &[prose(n, introduction), prose(0, 600), prose(n + 500, 30)].concat(),
            )
        };
        assert_eq!(count(&(1..200).map(copy).collect::<Vec<_>>()), 1);
    }
}

#[test]
fn little_text_is_no_evidence() {
    let headline = "青川跨江大桥今天上午正式通车";
    let articles = [
        (1, "", ""),
        (1, "", ""),
        (1, "图片", "……"),
        (1, "图片", "……"),
        (1, headline, ""),
        (1, headline, ""),
        (5, headline, ""),
    ]
    .map(|(on, title, text)| article("x", on, title, text));
    assert_eq!(Dedup::default().group(&articles).firsts(), [0, 1, 2, 3, 4, 4, 6]);
}

#[test]
fn the_first_is_earliest_then_by_id_and_undated_last() {
    let text = prose(1, 100);
    let dated = |id, time: &str| Article { published: time.parse().ok(), ..Article::new(id, &text) };
    let articles = [
        dated("a", ""),
        dated("b", "2025-03-07"),
        dated("d", "2025-03-07T23:00:00Z"),
        dated("c", "2025-03-07T23:00:00Z"),
    ];
    assert_eq!(Dedup::default().group(&articles).members(), [[3, 0, 1, 2]]);
}

#[test]
fn a_keys_votes_are_linear_in_its_holders() {
    let dedup = Dedup::default();
    let holders: Vec<_> = (0..1000)
        .map(|n| dedup.sketch(&article(n, 1, &n.to_string(), &prose(0, 50))).unwrap().holder)
        .collect();
    let decision = dedup.decide(&holders);
    assert!(!decision.boilerplate && (999..=12_000).contains(&decision.votes.len()));
}
