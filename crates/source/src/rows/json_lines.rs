//! One JSON object on each line.

use std::io::BufRead;

use super::{Row, json};
use crate::Cause;
use crate::body::read_line;
use crate::stream::{Stream, skip_blank};

pub(super) struct JsonLines {
    stream: Stream,
    buffer: Vec<u8>,
    line: u64,
    limit: usize,
}

impl JsonLines {
    pub fn new(stream: Stream, limit: usize) -> Self {
        Self { stream, buffer: Vec::new(), line: 0, limit }
    }

    /// The next line's number, and the row or why there is none.
    pub fn next(&mut self) -> Option<(u64, Result<Row, Cause>)> {
        self.line += 1;
        let read = skip_blank(&mut self.stream, self.limit).and_then(|blank_lines| {
            self.line += blank_lines;
            read_line(&mut self.stream, &mut self.buffer, self.limit.saturating_add(1))
        });
        match read {
            Ok(()) if self.buffer.is_empty() => None,
            Ok(()) => Some((self.line, self.parse())),
            Err(error) => Some((self.line, Err(error.into()))),
        }
    }

    fn parse(&mut self) -> Result<Row, Cause> {
        if self.buffer.len() > self.limit && !self.buffer.ends_with(b"\n") {
            self.stream.skip_until(b'\n')?;
            return Err(Cause::TooLarge { limit: self.limit });
        }
        let text = simdutf8::basic::from_utf8(&self.buffer)
            .map_err(|_| Cause::Malformed("not UTF-8; save the file as UTF-8".into()))?;
        // Files that were joined end to end keep a byte-order mark each.
        let text = text.trim_start_matches('\u{feff}');
        Row::parse(text).map_err(|error| {
            if self.line == 1 && (text.starts_with('[') || text.trim() == "{") {
                self.stream = Box::new(std::io::empty());
                return Cause::Malformed("this is one JSON document; put one object on each line".into());
            }
            Cause::Malformed(format!("bad JSON: {}", json::reason(&error)))
        })
    }
}
