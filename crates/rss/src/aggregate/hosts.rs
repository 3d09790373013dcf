//! Working on many hosts at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use webmine_core::Url;

/// `work` on each job, with the results in order. One host's jobs run one after another, so a client's
/// pause for that host holds up no other. The threads mostly wait, and so are not taken from a CPU pool.
pub(super) fn map<'j, J: Sync, U: Send>(
    jobs: &'j [J],
    threads: usize,
    url: impl Fn(&'j J) -> Option<&'j Url>,
    work: impl Fn(&'j J) -> U + Sync,
) -> Vec<U> {
    let mut hosts: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
    for (index, job) in jobs.iter().enumerate() {
        hosts.entry(url(job).and_then(Url::host_str)).or_default().push(index);
    }
    let mut queues: Vec<_> = hosts.into_values().collect();
    queues.sort_by_key(|queue| std::cmp::Reverse(queue.len()));
    let next = AtomicUsize::new(0);
    let serve = || {
        let mut results = Vec::new();
        while let Some(queue) = queues.get(next.fetch_add(1, Ordering::Relaxed)) {
            for &index in queue {
                results.push((index, work(&jobs[index])));
            }
        }
        results
    };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(queues.len())).map(|_| scope.spawn(serve)).collect();
        let mut results = serve();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
