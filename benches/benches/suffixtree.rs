//! The suffix tree beside general-sam and generalized_suffix_tree, on generated Chinese text.
//!
//! `pair` builds on one article and finds its longest common substring with another. `build` and `scan` time
//! the two halves from 2,000 to 2,000,000 characters. Every side starts from a `&str` and allocates afresh.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use general_sam::{BTreeTransTable, GeneralSam, HashTransTable, SAM_ROOT_NODE_ID, TransitionTable};
use generalized_suffix_tree::GeneralizedSuffixTree;
use webmine::suffixtree::SuffixTree;
use webmine_benches::invented;

fn chinese(chars: usize, seed: u64) -> String {
    invented::chinese(&mut fastrand::Rng::with_seed(seed), chars)
}

fn ours(text: &str) -> SuffixTree<char> {
    let mut tree = SuffixTree::new();
    tree.reserve(text.chars().count());
    tree.extend(text.chars()).expect("the text fits");
    tree
}

fn our_longest(tree: &SuffixTree<char>, query: &str) -> usize {
    tree.longest_common_substring(query.chars()).map_or(0, |found| found.len)
}

fn btree_sam(text: &str) -> GeneralSam<BTreeTransTable<char>> {
    GeneralSam::from_chars(text)
}

/// The faster of its two forms on Chinese.
fn sam(text: &str) -> GeneralSam<HashTransTable<char>> {
    GeneralSam::from_chars(text)
}

/// general-sam has no call for this, so we walk its automaton.
fn sam_longest<T: TransitionTable<KeyType = char>>(sam: &GeneralSam<T>, query: &str) -> usize {
    let node = |id| sam.get_node(id).expect("a state of this automaton");
    let (mut state, mut len, mut longest) = (SAM_ROOT_NODE_ID, 0, 0);
    for c in query.chars() {
        let mut next = node(state).get_trans().get(&c);
        while next.is_none() && state != SAM_ROOT_NODE_ID {
            state = node(state).get_suffix_parent_id();
            len = node(state).max_suffix_len();
            next = node(state).get_trans().get(&c);
        }
        if let Some(&next) = next {
            (state, len) = (next, len + 1);
            longest = longest.max(len);
        }
    }
    longest
}

/// Only built, never scanned: its scan panics when a match ends inside a character.
fn generalized(text: &str) -> GeneralizedSuffixTree {
    let mut tree = GeneralizedSuffixTree::new();
    tree.add_string(text.to_owned(), '\0');
    tree
}

fn pair(c: &mut Criterion) {
    // With one pair over and over, the branch predictor would learn the text.
    let pairs: Vec<_> = (0..64).map(|n| (chinese(2000, 2 * n), chinese(2000, 2 * n + 1))).collect();
    for (a, b) in &pairs {
        assert_eq!(our_longest(&ours(a), b), sam_longest(&sam(a), b));
    }
    let mut group = c.benchmark_group("suffixtree/pair");
    let mut time = |name: &str, longest: fn(&str, &str) -> usize| {
        let mut pairs = pairs.iter().cycle();
        group.bench_function(name, |bench| bench.iter(|| pairs.next().map(|(a, b)| longest(a, b))));
    };
    time("webmine", |a, b| our_longest(&ours(a), b));
    time("general-sam", |a, b| sam_longest(&sam(a), b));
    time("general-sam-btree", |a, b| sam_longest(&btree_sam(a), b));
}

fn by_size<T>(c: &mut Criterion, name: &str, build: fn(&str) -> T, scan: Option<fn(&T, &str) -> usize>) {
    let mut group = c.benchmark_group("suffixtree");
    group.sample_size(10);
    for chars in [2_000, 20_000, 200_000, 2_000_000] {
        // Made on first use, so that a filtered run does not pay for the largest.
        let text = std::cell::LazyCell::new(|| chinese(chars, 1));
        let scanned = std::cell::LazyCell::new(|| (build(&text), chinese(chars, 2)));
        group.throughput(Throughput::Elements(chars as u64));
        group.bench_function(BenchmarkId::new(format!("build/{name}"), chars), |bench| {
            let text = &*text;
            bench.iter(|| build(black_box(text)));
        });
        if let Some(scan) = scan {
            group.bench_function(BenchmarkId::new(format!("scan/{name}"), chars), |bench| {
                let (index, query) = &*scanned;
                bench.iter(|| scan(index, black_box(query)));
            });
        }
    }
}

fn sizes(c: &mut Criterion) {
    by_size(c, "webmine", ours, Some(our_longest));
    by_size(c, "general-sam", sam, Some(sam_longest));
    by_size(c, "general-sam-btree", btree_sam, Some(sam_longest));
    by_size(c, "generalized_suffix_tree", generalized, None);
}

criterion_group!(benches, pair, sizes);
criterion_main!(benches);
