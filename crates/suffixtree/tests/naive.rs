//! Every answer of the tree against a plain scan of the texts.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_suffixtree::{Error, Match, Place, Repeat, SuffixTree};

fn places(texts: &[Vec<u8>], pattern: &[u8]) -> Vec<Place> {
    let all =
        texts.iter().enumerate().flat_map(|(text, s)| (0..s.len()).map(move |offset| Place { text, offset }));
    all.filter(|place| texts[place.text][place.offset..].starts_with(pattern)).collect()
}

fn longest_match(texts: &[Vec<u8>], query: &[u8], start: usize) -> Match {
    let found = (1..=query.len() - start).map_while(|len| {
        Some(Match { start, len, place: *places(texts, &query[start..start + len]).first()? })
    });
    found.last().unwrap_or(Match { start, len: 0, place: Place::default() })
}

fn longest_repeat(texts: &[Vec<u8>]) -> Option<Repeat> {
    let mut best: Option<Repeat> = None;
    for place in places(texts, &[]) {
        let rest = &texts[place.text][place.offset..];
        for len in best.map_or(1, |repeat| repeat.len + 1)..=rest.len() {
            if places(texts, &rest[..len]).len() < 2 {
                break;
            }
            best = Some(Repeat { place, len });
        }
    }
    best
}

fn check(tree: &SuffixTree<u8>, texts: &[Vec<u8>], query: &[u8]) {
    assert_eq!(tree.len(), texts.concat().len());
    assert_eq!(tree.longest_repeat(), longest_repeat(texts));
    for pattern in (1..=7).flat_map(|len| query.windows(len)) {
        let expected = places(texts, pattern);
        assert_eq!(tree.contains(pattern), !expected.is_empty());
        assert_eq!(tree.count(pattern), expected.len());
        assert_eq!(tree.occurrences(pattern), expected);
    }
    let longest: Vec<_> = (0..query.len()).map(|start| longest_match(texts, query, start)).collect();
    assert_eq!(tree.matching_statistics(query).collect::<Vec<_>>(), longest);
    assert_eq!(tree.longest_prefix(query), longest_match(texts, query, 0));
    let best = longest.iter().rev().filter(|m| m.len > 0).max_by_key(|m| m.len);
    assert_eq!(tree.longest_common_substring(query), best.copied());
    let inside = |m: &Match| longest[..m.start].iter().any(|other| other.in_query().end >= m.in_query().end);
    let maximal: Vec<_> = longest.iter().copied().filter(|m| m.len >= 2 && !inside(m)).collect();
    assert_eq!(tree.maximal_matches(query, 2).collect::<Vec<_>>(), maximal);
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    (1..5u8).prop_flat_map(|letters| vec(0..letters, 0..30))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn several_texts_in_a_reused_tree(stale in text(), texts in vec(text(), 0..5), query in text()) {
        let mut tree = SuffixTree::from_text(&stale)?;
        tree.count([0]);
        tree.clear();
        for (number, text) in texts.iter().enumerate() {
            assert_eq!(tree.add_text(text)?, number);
        }
        check(&tree, &texts, &query);
    }

    #[test]
    fn after_every_symbol(closed in text(), open in text(), query in vec(0..3u8, 0..10)) {
        let mut tree = SuffixTree::new();
        tree.add_text(&closed)?;
        let mut texts = [closed, Vec::new()];
        for symbol in open {
            tree.push(symbol)?;
            texts[1].push(symbol);
            check(&tree, &texts, &query);
        }
    }
}

/// At this length a quadratic build, scan or walk would never finish, and a recursive one would overflow.
#[test]
fn the_most_repetitive_texts() -> Result<(), Error> {
    let (mut shorter, mut fibonacci) = (b"a".to_vec(), b"ab".to_vec());
    while fibonacci.len() < 500_000 {
        (fibonacci, shorter) = ([&fibonacci[..], &shorter].concat(), fibonacci);
    }
    let n = fibonacci.len();
    for (text, repeat) in [(vec![b'a'; n], n - 1), (fibonacci, shorter.len() - 2)] {
        let mut tree = SuffixTree::<u8>::new();
        tree.add_text(&text)?;
        assert_eq!(tree.longest_repeat().map(|repeat| repeat.len), Some(repeat));
        assert_eq!(tree.count(b"aa"), text.windows(2).filter(|pair| pair == b"aa").count());
        assert!(tree.matching_statistics(&text).map(|m| m.len).eq((1..=n).rev()));
        assert!(tree.heap_size() <= 70 * n);
    }
    Ok(())
}

#[test]
fn a_tree_grown_symbol_by_symbol_stays_small() -> Result<(), Error> {
    let mut tree = SuffixTree::new();
    for (symbol, n) in "青川跨江大桥今天通车".chars().cycle().zip(1..5000) {
        tree.push(symbol)?;
        assert!(tree.heap_size() <= 70 * n + 200);
    }
    Ok(())
}

#[test]
fn the_reserved_code_is_refused_and_matches_nothing() -> Result<(), Error> {
    let mut tree = SuffixTree::<u32>::new();
    tree.add_text([7, 8])?;
    assert_eq!(tree.extend([9, u32::MAX]), Err(Error::ReservedSymbol { offset: 1 }));
    assert_eq!(tree.longest_prefix([7, 8, u32::MAX, 9]).len, 2);
    assert_eq!(tree.occurrences([9]), [Place { text: 1, offset: 0 }]);
    Ok(())
}

#[test]
fn trees_cross_threads() -> Result<(), Error> {
    let tree = SuffixTree::<char>::from_text("人人为我，我为人人".chars())?;
    let count = std::thread::scope(|scope| scope.spawn(|| tree.count("人人".chars())).join());
    assert_eq!(count.ok(), Some(2));
    Ok(())
}
