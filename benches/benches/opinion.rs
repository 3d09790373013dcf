//! Grouping, tracking and describing a made news stream, at two sizes to show how time grows.
//!
//! `ARTICLES=1000000` runs one size of your choice instead.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use webmine::core::Time;
use webmine::core::time::Offset;
use webmine::opinion::{Analysis, Item, Mention, Profile, Tracker, group};

/// Articles whose words are a third their event's, a sixth their topic's and the rest Zipf-distributed.
fn stream(articles: usize) -> Vec<(Profile, Option<Time>)> {
    let mut random = fastrand::Rng::with_seed(1);
    let article = |at: usize| {
        let event = at / 4 + random.usize(..200);
        let topic = event / 4000 * 1000 + event % 500;
        let word = |place| match place % 6 {
            0 | 1 => format!("e{event}/{}", random.u8(..12)),
            2 => format!("t{topic}/{}", random.u8(..10)),
            _ => (20.0 * 5000_f64.powf(random.f64())).round().to_string(),
        };
        let published = Time::from_timestamp(1_740_000_000 + 20 * at as i64, Offset::UTC);
        (Profile::from_terms((0..60).map(word)), published)
    };
    (0..articles).map(article).collect()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut benches = criterion.benchmark_group("opinion");
    let chosen = std::env::var("ARTICLES").ok().and_then(|size| size.parse().ok());
    for size in chosen.map_or(vec![2_000, 20_000], |size| vec![size]) {
        let articles = stream(size);
        let item = |(group, (profile, published))| Item { profile, published, group };
        let items: Vec<_> =
            articles.iter().map(|(profile, time)| (profile, *time)).enumerate().map(item).collect();
        benches.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(size as u64));
        benches.bench_function(BenchmarkId::new("group", size), |b| b.iter(|| group(&items)));
        benches.bench_function(BenchmarkId::new("track", size), |b| {
            b.iter(|| {
                let mut tracker = Tracker::new();
                items.iter().map(|item| tracker.add(item.profile, item.published, None)).collect::<Vec<_>>()
            });
        });
        benches.bench_function(BenchmarkId::new("describe", size), |b| {
            let ids: Vec<_> = (0..size).map(|at| at.to_string()).collect();
            let mention = |(at, item): (usize, &Item)| {
                let (id, event, topic) = (&ids[at], &ids[at / 4], &ids[at / 4000 * 100 + at / 4 % 100]);
                Mention { id, event, topic, published: item.published, ..Mention::default() }
            };
            let mentions: Vec<_> = items.iter().enumerate().map(mention).collect();
            b.iter(|| Analysis::new(&mentions).found().len());
        });
    }
    benches.finish();
    criterion.final_summary();
}
