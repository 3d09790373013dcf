//! Choosing a query, and taking in its results, after 10,000 and 100,000 made documents.

use std::time::Instant;

use criterion::{BenchmarkId, Criterion};
use strum::VariantArray;
use webmine::zipf::{Curve, Database, Method, Planner};

/// A hundred words that follow Zipf's law, out of 200,000.
fn text(random: &mut fastrand::Rng) -> String {
    let mut text = String::new();
    for _ in 0..100 {
        let word = (10.0 * 20_000_f64.powf(random.f64())) as usize;
        text.extend([1, 26, 676, 17_576].map(|unit| char::from(b'a' + (word / unit % 26) as u8)));
        text.push(' ');
    }
    text
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut benches = criterion.benchmark_group("harvest");
    let points: Vec<_> = (1..=100).map(|rank| (rank, 1e4 / (rank as f64 + 2.7))).collect();
    benches.bench_function("fit", |b| b.iter(|| Curve::fit(&points)));
    for size in [10_000, 100_000] {
        let mut random = fastrand::Rng::with_seed(1);
        // A harvest that has seen `size` documents, two thirds of its collection.
        let database = std::cell::LazyCell::new(|| {
            Database::new((0..size * 3 / 2).map(|_| text(&mut random))).cap(size / 100)
        });
        for &method in Method::VARIANTS {
            let mut planner = None;
            benches.bench_function(BenchmarkId::new(format!("choose/{method}"), size), |b| {
                let planner = planner.get_or_insert_with(|| {
                    let mut planner = Planner::new(method.policy());
                    planner.suggest("kaaa");
                    database.harvest(&mut planner).find(|step| step.total >= size);
                    planner
                });
                b.iter(|| planner.next_query().map(str::len));
            });
        }
        benches.bench_function(BenchmarkId::new("whole", size), |b| {
            b.iter_custom(|runs| {
                let (database, start) = (&*database, Instant::now());
                for _ in 0..runs {
                    let mut planner = Planner::new(Method::default().policy());
                    planner.suggest("kaaa");
                    database.harvest(&mut planner).find(|step| step.total >= size);
                }
                start.elapsed()
            });
        });
    }
    benches.finish();
    criterion.final_summary();
}
