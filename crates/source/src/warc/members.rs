//! A WARC's bytes, unpacked one gzip member at a time so that records keep their offsets in the file.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use flate2::bufread::GzDecoder;

use super::ahead::{Chunk, ReadAhead};
use crate::body::GZIP_MAGIC;
use crate::stream::{BUFFER_BYTES, Packing, Stream};

/// The file as stored, and how far it has been read.
pub(super) struct Counted {
    stream: ReadAhead,
    position: u64,
}

pub(super) enum Unpacked {
    Plain(Counted),
    /// Unpacked already, so that no place in it is an offset in the file.
    Undone(Counted),
    Gzip(Box<Members>),
}

pub(super) struct Members {
    /// `None` after the last member.
    current: Option<Member>,
    /// Where the current member starts in the file.
    start: u64,
    /// How much of the current member, unpacked, has been consumed.
    consumed: u64,
    end: Option<End>,
    buffer: Vec<u8>,
    unread: std::ops::Range<usize>,
}

#[expect(clippy::large_enum_variant, reason = "a file has one at a time")]
enum Member {
    /// It is being inflated into the buffer.
    Streamed(GzDecoder<Counted>),
    /// It was inflated with this chunk, and the file is past it.
    Ready(Arc<Chunk>, Counted),
}

/// How the current member ended.
enum End {
    Whole,
    /// The error waits until the bytes before it are consumed.
    Broken(io::Error),
    Reported,
}

impl Unpacked {
    pub(super) fn new(stream: Stream, packing: Packing, position: u64) -> Self {
        let file = Counted { stream: ReadAhead::new(stream), position };
        match packing {
            Packing::None => return Self::Plain(file),
            Packing::Undone => return Self::Undone(file),
            Packing::Gzip => {}
        }
        Self::Gzip(Box::new(Members {
            current: Some(Member::Streamed(GzDecoder::new(file))),
            start: position,
            consumed: 0,
            end: None,
            buffer: vec![0; BUFFER_BYTES],
            unread: 0..0,
        }))
    }

    /// Chunks further on in the file, for another thread to inflate.
    pub(super) fn share(&mut self) -> Vec<Arc<Chunk>> {
        let Self::Gzip(members) = self else { return Vec::new() };
        match &mut members.current {
            Some(Member::Streamed(decoder)) => decoder.get_mut().stream.share(),
            Some(Member::Ready(_, file)) => file.stream.share(),
            None => Vec::new(),
        }
    }

    /// The place of the next byte, just after `fill_buf`, and whether it is an offset in the file. Inside a
    /// gzip member it is not, and counts unpacked bytes.
    pub(super) fn position(&self) -> (u64, bool) {
        match self {
            Self::Plain(file) => (file.position, true),
            Self::Undone(file) => (file.position, false),
            Self::Gzip(members) => (members.start + members.consumed, members.consumed == 0),
        }
    }
}

impl Members {
    fn refill(&mut self) -> io::Result<()> {
        while self.unread.is_empty() {
            match self.end.take() {
                Some(End::Broken(error)) => {
                    self.end = Some(End::Reported);
                    return Err(error);
                }
                Some(end) => self.next_member(matches!(end, End::Reported))?,
                None => {}
            }
            let decoder = match &mut self.current {
                Some(Member::Streamed(decoder)) => decoder,
                Some(Member::Ready(..)) => continue,
                None => break,
            };
            self.unread = 0..0;
            while self.end.is_none() && self.unread.end < self.buffer.len() {
                match decoder.read(&mut self.buffer[self.unread.end..]) {
                    Ok(0) => self.end = Some(End::Whole),
                    Ok(count) => self.unread.end += count,
                    Err(error) => {
                        // What precedes a cut is sound; what precedes a failed checksum is not.
                        if error.kind() != io::ErrorKind::UnexpectedEof {
                            self.unread = 0..0;
                        }
                        self.end = Some(End::Broken(error));
                    }
                }
            }
        }
        Ok(())
    }

    /// Starts on the next member, looking for it if the last one was damaged.
    fn next_member(&mut self, search: bool) -> io::Result<()> {
        self.unread = 0..0;
        let mut file = match self.current.take() {
            Some(Member::Streamed(decoder)) => decoder.into_inner(),
            Some(Member::Ready(_, file)) => file,
            None => return Ok(()),
        };
        loop {
            let buffer = file.fill_buf()?;
            if buffer.is_empty() {
                return Ok(());
            }
            let is_start = |at: &usize| buffer[*at..].iter().zip(GZIP_MAGIC).all(|(a, b)| a == b);
            let start = if search { memchr::memchr_iter(0x1f, buffer).find(is_start) } else { Some(0) };
            let skipped = start.unwrap_or(buffer.len());
            file.consume(skipped);
            if start.is_some() {
                break;
            }
        }
        (self.start, self.consumed) = (file.position, 0);
        self.current = Some(match file.stream.member() {
            Some(ready) => {
                file.consume(ready.packed);
                (self.unread, self.end) = (ready.bytes, Some(End::Whole));
                Member::Ready(ready.chunk, file)
            }
            None => Member::Streamed(GzDecoder::new(file)),
        });
        Ok(())
    }

    fn unread(&self) -> &[u8] {
        match &self.current {
            Some(Member::Ready(chunk, _)) => &chunk.inflate()[self.unread.clone()],
            _ => &self.buffer[self.unread.clone()],
        }
    }
}

impl BufRead for Counted {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.stream.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.position += count as u64;
        self.stream.consume(count);
    }
}

impl BufRead for Unpacked {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match self {
            Self::Plain(file) | Self::Undone(file) => file.fill_buf(),
            Self::Gzip(members) => members.refill().map(|()| members.unread()),
        }
    }

    fn consume(&mut self, count: usize) {
        match self {
            Self::Plain(file) | Self::Undone(file) => file.consume(count),
            Self::Gzip(members) => {
                members.unread.start += count;
                members.consumed += count as u64;
            }
        }
    }
}

fn read_buffered(reader: &mut impl BufRead, out: &mut [u8]) -> io::Result<usize> {
    let count = reader.fill_buf()?.read(out)?;
    reader.consume(count);
    Ok(count)
}

impl Read for Counted {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, out)
    }
}

impl Read for Unpacked {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, out)
    }
}
