//! Hidden Markov tree inference, in time per node.
//!
//! `chain`, `map` and `counts` are the sequences that HMM libraries handle. `dom` is a forest of parsed pages: those
//! in the folder that `WEBMINE_PAGES` names, or else generated ones. `million` shows that time stays linear.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use webmine::dom::Document;
use webmine::hmt::ndarray::{Array2, Axis};
use webmine::hmt::{Hmt, Tree};
use webmine::source::Reader;

const STATES: [usize; 4] = [2, 10, 32, 71];

fn problem(nodes: usize, states: usize) -> (Hmt, Array2<f64>) {
    let mut rng = fastrand::Rng::with_seed(states as u64);
    let mut random = |rows| Array2::from_shape_fn((rows, states), |_| 0.01 + 0.99 * rng.f64());
    let mut transition = random(states);
    transition /= &transition.sum_axis(Axis(1)).insert_axis(Axis(1));
    (Hmt::new(transition.row(0).to_owned(), transition).expect("rows sum to 1"), random(nodes))
}

fn posteriors(model: &Hmt, tree: &Tree, likelihood: &Array2<f64>) {
    black_box(model.posteriors(tree, likelihood).expect("a valid problem"));
}

fn time(
    c: &mut Criterion,
    name: &str,
    trees: &[Tree],
    states: &[usize],
    work: fn(&Hmt, &Tree, &Array2<f64>),
) {
    let mut group = c.benchmark_group("hmt");
    group.throughput(Throughput::Elements(trees.iter().map(|tree| tree.len() as u64).sum()));
    for &states in states {
        group.bench_function(BenchmarkId::new(name, states), |b| {
            let problems: Vec<_> = trees.iter().map(|tree| (problem(tree.len(), states), tree)).collect();
            b.iter(|| problems.iter().for_each(|((model, likelihood), tree)| work(model, tree, likelihood)));
        });
    }
}

fn chains(c: &mut Criterion) {
    let chain = [Tree::chain(1000).expect("a chain")];
    time(c, "chain", &chain, &STATES, posteriors);
    time(c, "counts", &chain, &STATES, |model, tree, likelihood| {
        black_box(model.posteriors(tree, likelihood).expect("a valid problem").counts());
    });
    time(c, "map", &chain, &STATES, |model, tree, likelihood| {
        black_box(model.most_likely(tree, likelihood).expect("a valid problem"));
    });
}

fn million(c: &mut Criterion) {
    let star = Tree::new((0..1_000_000).map(|node| (node > 0).then_some(0))).expect("a star");
    time(c, "million/star", &[star], &STATES[..2], posteriors);
    time(c, "million/chain", &[Tree::chain(1_000_000).expect("a chain")], &STATES[..2], posteriors);
}

/// Menus, lists and paragraphs in nested boxes.
fn generated_page(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut part = |_| match rng.u8(..4) {
        0 => format!("<ul>{}</ul>", "<li><a>link</a></li>".repeat(rng.usize(3..30))),
        1 => "<p>text <b>and</b> more</p>".repeat(rng.usize(1..10)),
        2 => "<div>".to_owned(),
        _ => "</div>".to_owned(),
    };
    (0..100).map(&mut part).collect()
}

fn dom(c: &mut Criterion) {
    let shape = |html: &str| {
        let document = Document::parse(html).ok()?;
        let below = document.nodes().map(|node| node.parent().map(|parent| parent.id().index()));
        Tree::new([None].into_iter().chain(below)).ok()
    };
    let trees: Vec<Tree> = match std::env::var_os("WEBMINE_PAGES") {
        Some(folder) => {
            let pages = Reader::default().pages([folder]).take(100);
            pages.filter_map(|page| shape(&page.expect("a readable page").text())).collect()
        }
        None => (0..20).filter_map(|seed| shape(&generated_page(seed))).collect(),
    };
    time(c, "dom", &trees, &STATES, posteriors);
}

criterion_group!(benches, chains, dom, million);
criterion_main!(benches);
