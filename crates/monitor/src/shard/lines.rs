//! How messages between stages are written and read as lines.

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use webmine_source::Row;

use crate::Error;

/// The key of a stage that is one task.
pub const ALL: &str = "all";

/// A value in binary form, which is shorter than JSON and keeps the zone of a bare date.
pub struct Packed<T>(pub T);

impl<T: Serialize> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_allocvec(&self.0).map_err(ser::Error::custom)?;
        serializer.serialize_str(&BASE64_STANDARD_NO_PAD.encode(bytes))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(<&str>::deserialize(deserializer)?);
        postcard::from_bytes(&bytes.map_err(de::Error::custom)?).map(Self).map_err(de::Error::custom)
    }
}

/// The lines that a task prints.
pub struct Printer<W>(pub W);

impl<W: Write> Printer<W> {
    pub fn send<T: Serialize>(&mut self, stage: &str, key: impl Display, value: &T) -> Result<(), Error> {
        self.write(|out| {
            write!(out, "{stage}\t{key}\t")?;
            serde_json::to_writer(&mut *out, value)?;
            out.write_all(b"\n")
        })
    }

    pub fn send_row(&mut self, result: &str, key: impl Display, row: &Row) -> Result<(), Error> {
        // A nested value keeps the spacing that it was read with, which may be tabs.
        self.write(|out| writeln!(out, "{result}\t{key}\t{}", row.as_str().replace('\t', " ")))
    }

    pub fn close(mut self) -> Result<(), Error> {
        self.write(W::flush)
    }

    fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<(), Error> {
        write(&mut self.0).map_err(Error::file(Path::new("the stage's output")))
    }
}

/// The key and value of each line.
pub fn read<T: DeserializeOwned>(input: impl BufRead) -> impl Iterator<Item = Result<(String, T), Error>> {
    input.lines().zip(1u64..).map(|(line, number)| {
        let bad = |cause: &dyn Display| Error::Lines(format!("is faulty at line {number}: {cause}"));
        let line = line.map_err(|error| bad(&error))?;
        let (key, value) = line.split_once('\t').ok_or_else(|| bad(&"expected a key, a tab and a value"))?;
        Ok((key.to_owned(), serde_json::from_str(value).map_err(|error| bad(&error))?))
    })
}

/// Hands `each` every key with all its values, which are in no particular order.
pub fn by_key<T: DeserializeOwned>(
    input: impl BufRead,
    mut each: impl FnMut(&str, Vec<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut current = String::new();
    let mut values = Vec::new();
    for line in read(input) {
        let (key, value) = line?;
        if key < current {
            return Err(Error::Lines(format!("is not sorted: {key} follows {current}")));
        }
        if key != current && !values.is_empty() {
            each(&current, std::mem::take(&mut values))?;
        }
        current = key;
        values.push(value);
    }
    if values.is_empty() { Ok(()) } else { each(&current, values) }
}

/// The error for a key that did not get all its lines.
pub fn incomplete(key: impl Display) -> Error {
    Error::Lines(format!("lacks lines for the key {key}"))
}
