//! Reading and writing single JSON values.

use std::borrow::Cow;
use std::fmt;

use serde::de::Visitor;
use serde::{Deserializer, Serialize};
use serde_json::value::RawValue;

pub(super) fn to_json<T: Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".into())
}

/// A JSON error without its position, which would count lines within the row.
pub(super) fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(reason, _)| reason).to_owned()
}

pub(super) fn as_text(json: &str) -> Option<Cow<'_, str>> {
    match json {
        "null" => None,
        _ if json.starts_with('"') => Some(unquote(json)),
        _ => Some(json.into()),
    }
}

pub(super) fn as_list(json: &str) -> Option<Vec<Cow<'_, str>>> {
    if !json.starts_with('[') {
        return None;
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(items.into_iter().filter_map(|item| as_text(item.get())).collect())
}

/// The content of a valid JSON string.
pub(super) fn unquote(json: &str) -> Cow<'_, str> {
    let inner = &json[1..json.len() - 1];
    if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
        return inner.into();
    }
    // Read as bytes, half a surrogate pair (an emoji cut in two) costs one character and not the text.
    serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).unwrap_or_default().into()
}

/// Reads a string's bytes, with a replacement character for any that are not UTF-8.
struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        match simdutf8::basic::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(_) => Ok(String::from_utf8_lossy(bytes).into()),
        }
    }
}
