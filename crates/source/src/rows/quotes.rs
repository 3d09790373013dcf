//! The lines of a CSV file, with stray quotes made harmless.
//!
//! To a CSV parser, a cell that opens with a quote runs to the next quote, however many rows later. Here a cell
//! may span lines only if it closes as a cell should.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use crate::body::read_line;
use crate::stream::Stream;

/// What was wrong with the quotes of a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stray {
    /// The line is whole without the quote's meaning.
    Mended,
    /// What follows is no row, so the cell goes on there and its end is unknown.
    Unclosed,
}

/// How a line leaves the cell that is quoted last.
#[derive(PartialEq)]
enum Quote {
    Closed,
    /// It is still open. It began at this byte, if on this line.
    Open(Option<usize>),
    /// Text follows its closing quote. It began at this byte, if on this line.
    Broken(Option<usize>),
}

/// Gives a line at a time, and no more than `left` bytes, so that one record cannot fill the memory.
pub(super) struct Lines {
    stream: Stream,
    ahead: VecDeque<Vec<u8>>,
    current: Cursor<Vec<u8>>,
    /// How many lines ahead are known to belong to the present record.
    checked: usize,
    /// `None` where quotes have no meaning.
    delimiter: Option<u8>,
    limit: usize,
    pub left: usize,
    pub line: u64,
    /// The first line of this record that is not empty, or 0.
    pub first_line: u64,
    pub stray: Option<Stray>,
}

impl Lines {
    pub fn new(stream: Stream, delimiter: Option<u8>, limit: usize) -> Self {
        let (ahead, current) = Default::default();
        Self {
            stream,
            ahead,
            current,
            checked: 0,
            delimiter,
            limit,
            left: 0,
            line: 0,
            first_line: 0,
            stray: None,
        }
    }

    /// The line that is so many ahead; empty past the end.
    fn peek(&mut self, index: usize) -> io::Result<&[u8]> {
        while self.ahead.len() <= index {
            let mut line = Vec::new();
            read_line(&mut self.stream, &mut line, self.limit)?;
            self.ahead.push_back(line);
        }
        Ok(&self.ahead[index])
    }

    fn advance(&mut self) -> io::Result<()> {
        self.peek(0)?;
        let mut line = self.ahead.pop_front().unwrap_or_default();
        if self.checked > 0 {
            self.checked -= 1;
        } else if let Some(delimiter) = self.delimiter {
            match scan(&line, false, delimiter) {
                Quote::Closed => {}
                Quote::Open(_) if self.closes_well(delimiter)? => {}
                Quote::Open(Some(start)) => {
                    let is_cut = !line.ends_with(b"\n");
                    let cells = |line: &[u8]| line.iter().filter(|&&byte| byte == delimiter).count();
                    let next = self.peek(0)?;
                    let row_follows =
                        next.trim_ascii().is_empty() || cells(next) >= cells(&line[..start]).max(1);
                    self.stray = Some(if row_follows && !is_cut { Stray::Mended } else { Stray::Unclosed });
                    line = mended(&line, start, delimiter);
                }
                Quote::Broken(Some(start)) => {
                    self.stray = Some(Stray::Mended);
                    line = mended(&line, start, delimiter);
                }
                Quote::Open(None) | Quote::Broken(None) => {}
            }
        }
        self.line += 1;
        if self.first_line == 0 && !line.trim_ascii().is_empty() {
            self.first_line = self.line;
        }
        self.current = Cursor::new(line);
        Ok(())
    }

    /// Whether the lines ahead end the record as they should. One over the limit is left for the caller to refuse.
    fn closes_well(&mut self, delimiter: u8) -> io::Result<bool> {
        let (mut count, mut bytes) = (0, 0);
        loop {
            let line = self.peek(count)?;
            let quote = scan(line, true, delimiter);
            if line.is_empty() || matches!(quote, Quote::Broken(_)) {
                return Ok(false);
            }
            // Each waiting line costs its vector too.
            (count, bytes) = (count + 1, bytes + line.len().max(size_of::<Vec<u8>>()));
            if quote == Quote::Closed || bytes > self.limit {
                self.checked = count;
                return Ok(true);
            }
        }
    }
}

impl Read for Lines {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.advance()?;
        }
        let room = out.len().min(self.left);
        let count = self.current.read(&mut out[..room])?;
        self.left -= count;
        Ok(count)
    }
}

fn ends_cell(byte: Option<&u8>, delimiter: u8) -> bool {
    byte.is_none_or(|&byte| byte == delimiter || matches!(byte, b'\r' | b'\n'))
}

fn scan(line: &[u8], mut is_open: bool, delimiter: u8) -> Quote {
    let (mut start, mut quotes) = (None, memchr::memchr_iter(b'"', line));
    while let Some(at) = quotes.next() {
        if !is_open {
            is_open = ends_cell(line[..at].last(), delimiter);
            start = Some(at);
        } else if line.get(at + 1) == Some(&b'"') {
            quotes.next();
        } else if ends_cell(line[at + 1..].iter().find(|&&byte| byte != b' '), delimiter) {
            is_open = false;
        } else {
            return Quote::Broken(start);
        }
    }
    if is_open { Quote::Open(start) } else { Quote::Closed }
}

/// The line with each faulty cell, the first of which is at `start`, quoted as it should have been.
fn mended(line: &[u8], start: usize, delimiter: u8) -> Vec<u8> {
    let (mut out, mut rest) = (line[..start].to_vec(), &line[start..]);
    loop {
        // A cell ends at a delimiter that is not between two of its quotes; failing that, at the first.
        let mut quotes = 0;
        let paired = rest.iter().position(|byte| {
            quotes += usize::from(*byte == b'"');
            quotes % 2 == 0 && ends_cell(Some(byte), delimiter)
        });
        let first = || rest.iter().position(|byte| ends_cell(Some(byte), delimiter));
        let end = paired.or((quotes % 2 == 0).then_some(rest.len())).or_else(first).unwrap_or(rest.len());
        out.push(b'"');
        for &byte in &rest[..end] {
            out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
        }
        out.push(b'"');
        rest = &rest[end..];
        let (Quote::Open(Some(next)) | Quote::Broken(Some(next))) = scan(rest, false, delimiter) else {
            out.extend(rest);
            return out;
        };
        out.extend(&rest[..next]);
        rest = &rest[next..];
    }
}
