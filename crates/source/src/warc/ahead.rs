//! Reading a gzipped WARC ahead in chunks, so that many threads can inflate its members.
//!
//! No thread is started. Each page that the reader hands out takes some chunks along, and the thread that loads the
//! page inflates them. The reader itself inflates a chunk that it reaches first.
//!
//! A chunk ends where a member seems to start, which may be wrong. So an inflated member is used only if the reader
//! arrives at its first byte. All else, such as damage or one huge member, it reads as it does without chunks.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use flate2::bufread::GzDecoder;
use memchr::memmem;

use crate::body::GZIP_MAGIC;
use crate::stream::Stream;

/// A chunk ends at the first member after so many bytes, or else at the greater size.
const CHUNK_BYTES: usize = 128 << 10;
const LARGEST_CHUNK: usize = 1 << 20;
/// What a chunk may inflate to, and by how many times it usually does at most.
const LARGEST_INFLATED: usize = 4 << 20;
const USUAL_RATIO: usize = 6;
const CHUNKS_PER_THREAD: usize = 2;
const MOST_CHUNKS: usize = 64;

/// Some bytes of the file.
pub(crate) struct Chunk {
    packed: Vec<u8>,
    inflated: OnceLock<Inflated>,
}

/// The whole and sound members that a chunk starts with.
#[derive(Default)]
struct Inflated {
    bytes: Vec<u8>,
    members: Vec<Member>,
}

struct Member {
    packed: Range<usize>,
    inflated: Range<usize>,
}

impl Chunk {
    /// Inflates it, unless another thread has.
    pub(crate) fn inflate(&self) -> &[u8] {
        &self.inflated().bytes
    }

    fn inflated(&self) -> &Inflated {
        self.inflated.get_or_init(|| {
            let (mut rest, mut all) = (self.packed.as_slice(), Inflated::default());
            while rest.starts_with(GZIP_MAGIC) {
                let start = self.packed.len() - rest.len();
                let from = all.members.last().map_or(0, |member| member.inflated.end);
                let Some(to) = inflate_member(&mut rest, &mut all.bytes, from) else { break };
                all.members
                    .push(Member { packed: start..self.packed.len() - rest.len(), inflated: from..to });
            }
            all
        })
    }
}

/// Writes the first member of `packed` into `out` from `at` on. Returns where it ends, if it is sound and fits.
fn inflate_member(packed: &mut &[u8], out: &mut Vec<u8>, mut at: usize) -> Option<usize> {
    let growth = USUAL_RATIO * packed.len();
    let mut decoder = GzDecoder::new(packed);
    while at < LARGEST_INFLATED {
        if at == out.len() {
            out.resize(LARGEST_INFLATED.min(at + growth.max(at / 2)), 0);
        }
        match decoder.read(&mut out[at..]).ok()? {
            0 => return Some(at),
            count => at += count,
        }
    }
    None
}

impl fmt::Debug for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk").field("bytes", &self.packed.len()).finish_non_exhaustive()
    }
}

/// A member that was inflated ahead.
pub(super) struct Ready {
    pub chunk: Arc<Chunk>,
    /// Its place in what the chunk inflates to.
    pub bytes: Range<usize>,
    /// Its length in the file.
    pub packed: usize,
}

/// The bytes of a file, some of which may have been read ahead.
pub(super) struct ReadAhead {
    chunks: VecDeque<Arc<Chunk>>,
    /// How many bytes of the first chunk are consumed.
    consumed: usize,
    /// How many of the first chunks some page has taken along.
    shared: usize,
    /// The failure that follows the chunks.
    error: Option<io::Error>,
    /// What follows the chunks. A failing disk or pipe is reported once, and is the end.
    stream: Option<Stream>,
}

impl ReadAhead {
    pub fn new(stream: Stream) -> Self {
        Self { chunks: VecDeque::new(), consumed: 0, shared: 0, error: None, stream: Some(stream) }
    }

    /// Reads ahead for the threads of the current pool, if there are several, and returns the chunks that the next
    /// page takes along. That is half of those left, so that the others go to other threads.
    pub fn share(&mut self) -> Vec<Arc<Chunk>> {
        if rayon::current_thread_index().is_none() || rayon::current_num_threads() == 1 {
            return Vec::new();
        }
        let wanted = MOST_CHUNKS.min(CHUNKS_PER_THREAD * rayon::current_num_threads());
        while self.chunks.len() < wanted && self.stream.is_some() {
            self.read_chunk();
        }
        let first = self.shared;
        self.shared += (self.chunks.len() - first).div_ceil(2);
        self.chunks.range(first..self.shared).cloned().collect()
    }

    fn read_chunk(&mut self) {
        let mut packed = Vec::with_capacity(2 * CHUNK_BYTES);
        while packed.len() < LARGEST_CHUNK {
            let buffer = self.fill_stream();
            let least = CHUNK_BYTES.saturating_sub(packed.len()).min(buffer.len());
            let next_member = memmem::find(&buffer[least..], GZIP_MAGIC).map(|offset| least + offset);
            let count = next_member.unwrap_or(buffer.len());
            packed.extend_from_slice(&buffer[..count]);
            let Some(stream) = &mut self.stream else { break };
            stream.consume(count);
            if next_member.is_some() {
                break;
            }
        }
        if !packed.is_empty() {
            self.chunks.push_back(Arc::new(Chunk { packed, inflated: OnceLock::new() }));
        }
    }

    /// The stream's next bytes. At its end or failure there are none, and it is let go.
    fn fill_stream(&mut self) -> &[u8] {
        if let Some(stream) = &mut self.stream {
            match stream.fill_buf() {
                Ok([]) => self.stream = None,
                Ok(_) => {}
                Err(error) => (self.stream, self.error) = (None, Some(error)),
            }
        }
        self.stream.as_mut().and_then(|stream| stream.fill_buf().ok()).unwrap_or_default()
    }

    /// The member that starts at the next byte, if it is inflated with its chunk.
    pub fn member(&self) -> Option<Ready> {
        let chunk = self.chunks.front()?;
        let members = &chunk.inflated().members;
        let index = members.binary_search_by_key(&self.consumed, |member| member.packed.start).ok()?;
        let Member { packed, inflated } = &members[index];
        Some(Ready { chunk: chunk.clone(), bytes: inflated.clone(), packed: packed.len() })
    }

    pub fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if !self.chunks.is_empty() {
            return Ok(&self.chunks[0].packed[self.consumed..]);
        }
        self.fill_stream();
        match self.error.take() {
            Some(error) => Err(error),
            None => Ok(self.fill_stream()),
        }
    }

    pub fn consume(&mut self, count: usize) {
        if let Some(chunk) = self.chunks.front() {
            self.consumed += count;
            if self.consumed == chunk.packed.len() {
                self.chunks.pop_front();
                (self.consumed, self.shared) = (0, self.shared.saturating_sub(1));
            }
        } else if let Some(stream) = &mut self.stream {
            stream.consume(count);
        }
    }
}
