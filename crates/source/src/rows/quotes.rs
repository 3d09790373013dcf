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

/// Gives a line at a time, and no more than `byte_budget` bytes, so that one record cannot fill the memory.
pub(super) struct Lines {
    stream: Stream,
    ahead: VecDeque<Vec<u8>>,
    current: Cursor<Vec<u8>>,
    /// How many lines ahead are known to belong to the present record.
    checked: usize,
    /// `None` where quotes have no meaning.
    delimiter: Option<u8>,
    limit: usize,
    pub byte_budget: usize,
    pub line: u64,
    /// The first line of this record that is not empty, or 0.
    pub first_line: u64,
    pub stray: Option<Stray>,
}

impl Lines {
    pub fn new(stream: Stream, delimiter: Option<u8>, limit: usize) -> Self {
        Self {
            stream,
            ahead: VecDeque::new(),
            current: Cursor::default(),
            checked: 0,
            delimiter,
            limit,
            byte_budget: 0,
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
            line = self.check_quotes(line, delimiter)?;
        }
        self.line += 1;
        if self.first_line == 0 && !line.trim_ascii().is_empty() {
            self.first_line = self.line;
        }
        self.current = Cursor::new(line);
        Ok(())
    }

    /// The first line of a record, mended if it has a stray quote.
    fn check_quotes(&mut self, line: Vec<u8>, delimiter: u8) -> io::Result<Vec<u8>> {
        let (start, stray) = match scan(&line, false, delimiter) {
            Quote::Open(_) if self.closes_well(delimiter)? => return Ok(line),
            Quote::Open(Some(start)) => {
                let cells = |line: &[u8]| line.iter().filter(|&&byte| byte == delimiter).count();
                let next = self.peek(0)?;
                let row_follows = next.trim_ascii().is_empty() || cells(next) >= cells(&line[..start]).max(1);
                let is_whole = line.ends_with(b"\n");
                (start, if row_follows && is_whole { Stray::Mended } else { Stray::Unclosed })
            }
            Quote::Broken(Some(start)) => (start, Stray::Mended),
            Quote::Closed | Quote::Open(None) | Quote::Broken(None) => return Ok(line),
        };
        self.stray = Some(stray);
        Ok(mended(&line, start, delimiter))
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
            bytes += line.len().max(size_of::<Vec<u8>>());
            count += 1;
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
        let room = out.len().min(self.byte_budget);
        let count = self.current.read(&mut out[..room])?;
        self.byte_budget -= count;
        Ok(count)
    }
}

fn ends_cell(byte: Option<&u8>, delimiter: u8) -> bool {
    byte.is_none_or(|&byte| byte == delimiter || matches!(byte, b'\r' | b'\n'))
}

/// Follows the quotes of a line, which starts inside a quoted cell if `is_open`.
fn scan(line: &[u8], mut is_open: bool, delimiter: u8) -> Quote {
    let mut start = None;
    let mut quotes = memchr::memchr_iter(b'"', line);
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
    let mut out = line[..start].to_vec();
    let mut rest = &line[start..];
    loop {
        let end = end_of_faulty_cell(rest, delimiter);
        out.push(b'"');
        for &byte in &rest[..end] {
            if byte == b'"' {
                out.push(b'"');
            }
            out.push(byte);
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

/// A cell ends at a delimiter that is not between two of its quotes; failing that, at the first.
fn end_of_faulty_cell(text: &[u8], delimiter: u8) -> usize {
    let mut is_quoted = false;
    for (at, byte) in text.iter().enumerate() {
        is_quoted ^= *byte == b'"';
        if !is_quoted && ends_cell(Some(byte), delimiter) {
            return at;
        }
    }
    if !is_quoted {
        return text.len();
    }
    text.iter().position(|byte| ends_cell(Some(byte), delimiter)).unwrap_or(text.len())
}
