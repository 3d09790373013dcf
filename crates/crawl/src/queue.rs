//! The addresses that wait their turn. Beyond a few megabytes they wait in a temporary file.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;
use webmine_core::Url;

const MEMORY_BYTES: usize = 4 << 20;
/// The store is written and read this much at a time.
const BATCH_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Waiting {
    pub url: Url,
    pub depth: usize,
    /// Whether the page that links to it said nothing new.
    pub from_stale: bool,
}

/// First in, first out. Each address is a line, which passes from `newest` through `store` to `oldest`.
pub(crate) struct Queue {
    newest: Vec<u8>,
    store: SpooledTempFile,
    /// How much of the store has been read.
    read: u64,
    oldest: VecDeque<String>,
    len: usize,
}

impl Queue {
    pub fn new() -> Self {
        Self {
            newest: Vec::new(),
            store: SpooledTempFile::new(MEMORY_BYTES),
            read: 0,
            oldest: VecDeque::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, waiting: &Waiting) -> io::Result<()> {
        writeln!(self.newest, "{} {} {}", waiting.depth, waiting.from_stale, waiting.url)?;
        self.len += 1;
        if self.newest.len() >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn pop(&mut self) -> io::Result<Option<Waiting>> {
        if self.oldest.is_empty() && self.len > 0 {
            self.refill()?;
        }
        let Some(line) = self.oldest.pop_front() else { return Ok(None) };
        self.len -= 1;
        parse(line.trim_end()).map(Some).ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.store.seek(SeekFrom::End(0))?;
        self.store.write_all(&self.newest)?;
        self.newest.clear();
        Ok(())
    }

    fn refill(&mut self) -> io::Result<()> {
        self.flush()?;
        let enough = self.store.seek(SeekFrom::Start(self.read))? + BATCH_BYTES as u64;
        let mut lines = BufReader::new(&mut self.store);
        while self.read < enough {
            let mut line = String::new();
            if lines.read_line(&mut line)? == 0 {
                break;
            }
            self.read += line.len() as u64;
            self.oldest.push_back(line);
        }
        Ok(())
    }
}

fn parse(line: &str) -> Option<Waiting> {
    let (depth, rest) = line.split_once(' ')?;
    let (from_stale, url) = rest.split_once(' ')?;
    Some(Waiting { url: url.parse().ok()?, depth: depth.parse().ok()?, from_stale: from_stale.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_behaves_like_a_deque_in_memory_and_on_disk(rounds in prop::collection::vec((0..900_usize, 0..900_usize), 1..12)) {
            let (mut queue, mut oracle) = (Queue::new(), VecDeque::new());
            for (round, (pushes, pops)) in rounds.into_iter().enumerate() {
                for depth in 0..pushes {
                    let url = format!("http://a.example/{round}/{}", "x".repeat(depth * 3)).parse().unwrap();
                    oracle.push_back(Waiting { url, depth, from_stale: depth % 2 == 0 });
                    queue.push(oracle.back().unwrap()).unwrap();
                }
                for _ in 0..pops {
                    prop_assert_eq!(queue.pop().unwrap(), oracle.pop_front());
                }
                prop_assert_eq!(queue.len(), oracle.len());
            }
        }
    }
}
