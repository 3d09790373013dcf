//! An ordered, streaming parallel map.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Batches that may be under way or waiting for their turn, per thread.
const BATCHES_PER_THREAD: usize = 8;
/// A batch grows while it takes less than this, so that cheap items do not pay for a lock each.
const BATCH_TIME: Duration = Duration::from_micros(500);
const MAX_BATCH: usize = 64;

/// Applies `work` to each item on rayon's current pool, and hands the results to `sink` in input order.
///
/// Only a few batches per thread are held at a time, so `items` may be endless. Each thread makes its own
/// scratch space with `init` (pass `|| ()` if you need none). The
/// threads take turns at reading and at `sink`, so none is set aside for them; on a pool of one thread this
/// is a plain loop.
///
/// ```
/// let mut squares = Vec::new();
/// webmine_source::par_map(1..5, || (), |(), n| n * n, |square| {
///     squares.push(square);
///     Ok::<(), std::io::Error>(())
/// })?;
/// assert_eq!(squares, [1, 4, 9, 16]);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// The first error of `sink`, which ends the run.
pub fn par_map<T, S, U: Send, E: Send>(
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> U + Sync,
    mut sink: impl FnMut(U) -> Result<(), E> + Send,
) -> Result<(), E> {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        let mut scratch = init();
        return items.into_iter().try_for_each(|item| sink(work(&mut scratch, item)));
    }
    let run = Run {
        items: Mutex::new((0, items.into_iter().fuse())),
        state: Mutex::new(State {
            room: threads * BATCHES_PER_THREAD,
            resting: 0,
            next: 0,
            done: BTreeMap::new(),
            sink: Some(sink),
            error: None,
        }),
        init,
        work,
    };
    rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|scope| run.worker(scope))));
    lock(&run.state).error.take().map_or(Ok(()), Err)
}

struct Run<I, N, W, U, K, E> {
    /// The number of the next batch, and the items left.
    items: Mutex<(u64, I)>,
    state: Mutex<State<U, K, E>>,
    init: N,
    work: W,
}

struct State<U, K, E> {
    /// How many more batches may be started.
    room: usize,
    /// Workers that left for want of room. They do not block, as `work` and `sink` may use the pool too.
    resting: usize,
    /// The batch whose turn it is.
    next: u64,
    done: BTreeMap<u64, Vec<U>>,
    /// Taken by the one thread that is delivering.
    sink: Option<K>,
    error: Option<E>,
}

/// Locks in spite of a panic elsewhere, which the scope passes on to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<I, N, S, W, U, K, E> Run<I, N, W, U, K, E>
where
    I: Iterator + Send,
    N: Fn() -> S + Sync,
    W: Fn(&mut S, I::Item) -> U + Sync,
    U: Send,
    K: FnMut(U) -> Result<(), E> + Send,
    E: Send,
{
    fn worker<'s>(&'s self, scope: &rayon::Scope<'s>) {
        let mut scratch = None;
        let mut size = 1;
        while self.reserve() {
            let mut items = lock(&self.items);
            let started = Instant::now();
            let batch: Vec<_> = items.1.by_ref().take(size).collect();
            if batch.is_empty() {
                return;
            }
            let number = items.0;
            items.0 += 1;
            drop(items);
            let scratch = scratch.get_or_insert_with(&self.init);
            let results = batch.into_iter().map(|item| (self.work)(scratch, item)).collect();
            size = if started.elapsed() < BATCH_TIME { MAX_BATCH.min(size * 2) } else { size.div_ceil(2) };
            self.deliver(number, results, scope);
        }
    }

    fn reserve(&self) -> bool {
        let mut state = lock(&self.state);
        if state.error.is_some() || state.room == 0 {
            state.resting += 1;
            return false;
        }
        state.room -= 1;
        true
    }

    fn deliver<'s>(&'s self, number: u64, results: Vec<U>, scope: &rayon::Scope<'s>) {
        let mut state = lock(&self.state);
        state.done.insert(number, results);
        let Some(mut sink) = state.sink.take() else { return };
        loop {
            let next = state.next;
            let Some(results) = state.done.remove(&next) else { break };
            drop(state);
            let outcome = results.into_iter().try_for_each(&mut sink);
            state = lock(&self.state);
            if let Err(error) = outcome {
                state.error = Some(error);
                return;
            }
            state.next += 1;
            state.room += 1;
            if state.resting > 0 {
                state.resting -= 1;
                scope.spawn(|scope| self.worker(scope));
            }
        }
        state.sink = Some(sink);
    }
}
