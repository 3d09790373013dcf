use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use rayon::prelude::*;
use webmine_source::par_map;

fn on<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[test]
fn results_keep_their_order_even_if_the_work_uses_the_pool() {
    let work = |n: u64| (0..n % 97).into_par_iter().sum::<u64>();
    for threads in [1, 2, 5] {
        let mut got = Vec::new();
        let keep = |sum| {
            got.push(sum);
            Ok::<(), ()>(())
        };
        on(threads, || par_map(0..5000, || (), |(), n| work(n), keep)).unwrap();
        assert_eq!(got, (0..5000).map(work).collect::<Vec<_>>());
    }
}

#[test]
fn an_endless_stream_is_read_only_a_little_ahead_and_stops_at_an_error() {
    let read = AtomicUsize::new(0);
    let items = std::iter::repeat_with(|| read.fetch_add(1, SeqCst));
    let sink = |n: usize| {
        assert!(read.load(SeqCst) - n <= 2000);
        if n < 20_000 { Ok(()) } else { Err(n) }
    };
    assert_eq!(on(3, || par_map(items, || (), |(), n| n, sink)), Err(20_000));
}
