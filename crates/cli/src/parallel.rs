//! The loop of a command that works on many records at once.

use std::fmt::Display;

use webmine::source::par_map;

use crate::shell::Shell;

impl Shell {
    /// Runs `work` on all threads, and hands each result to `take` in the order of `items`. Each item counts on
    /// the progress bar, and one that fails is [named](Self::fail).
    pub fn process<T, U: Send, E: Display + Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(T) -> Result<U, E> + Sync,
        mut take: impl FnMut(U) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let sink = |result| {
            self.tick();
            match self.ok(result) {
                Some(value) => take(value),
                None => Ok(()),
            }
        };
        par_map(items, || (), |(), item| work(item), sink)
    }
}
