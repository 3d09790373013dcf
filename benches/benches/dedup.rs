//! Reprint detection on invented news, on one thread.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use webmine::core::{Article, Time};
use webmine::dedup::{Dedup, Index};
use webmine_benches::invented;

fn index(articles: &[Article]) -> Index {
    let (mut index, now) = (Index::default(), Time::now());
    for article in articles {
        index.add(article, now);
    }
    index
}

fn dedup(c: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    let batch = |articles: &[Article]| pool.install(|| Dedup::default().group(articles));
    let mut group = c.benchmark_group("dedup");
    group.sample_size(10);
    for count in [1_000, 10_000] {
        let news = invented::news(&mut fastrand::Rng::with_seed(1), count);
        let identical = vec![news[0].clone(); count];
        let retitled: Vec<_> =
            (0..count).map(|n| Article { title: n.to_string(), ..news[0].clone() }).collect();
        group.throughput(Throughput::Elements(count as u64));
        for (name, articles) in [("batch", &news), ("identical", &identical), ("retitled", &retitled)] {
            group.bench_function(BenchmarkId::new(name, count), |bench| bench.iter(|| batch(articles)));
        }
        group.bench_function(BenchmarkId::new("index", count), |bench| bench.iter(|| index(&news)));
    }
}

criterion_group!(benches, dedup);
criterion_main!(benches);
