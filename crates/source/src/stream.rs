//! The buffered bytes that every reader works on.

use std::io::{self, BufRead, BufReader, Read};

pub(crate) const BUFFER_BYTES: usize = 128 << 10;

pub(crate) type Stream = Box<dyn BufRead + Send>;
/// How a stream is compressed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    None,
    Gzip,
    /// It was, so a place in the stream is none in the file.
    Undone,
}

/// A stream's first bytes, and the rest. An error among them waits its turn, after the rows that precede it.
pub(crate) fn split_head(mut stream: Stream) -> (Vec<u8>, Stream) {
    let mut head = Vec::with_capacity(BUFFER_BYTES);
    match stream.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head) {
        Ok(_) => (head, stream),
        Err(error) => (head, Box::new(BufReader::new(Failing(Some(error))))),
    }
}

/// Fails once.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// Passes white space, and returns the number of line ends in it. More than `limit` bytes of it are refused, as a
/// small compressed file can hold any amount.
pub(crate) fn skip_blank(reader: &mut impl BufRead, limit: usize) -> io::Result<u64> {
    let (mut lines, mut bytes) = (0, 0);
    loop {
        let buffer = reader.fill_buf()?;
        let count = buffer.len() - buffer.trim_ascii_start().len();
        let is_over = count < buffer.len() || count == 0;
        lines += memchr::memchr_iter(b'\n', &buffer[..count]).count() as u64;
        reader.consume(count);
        bytes += count;
        if bytes > limit {
            return Err(too_much_blank(limit));
        } else if is_over {
            return Ok(lines);
        }
    }
}

pub(crate) fn too_much_blank(limit: usize) -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("has more than {limit} bytes of blank lines, so the rest is not read"),
    )
}
