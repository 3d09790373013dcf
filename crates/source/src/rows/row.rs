//! One row, kept as the JSON it came as.

use std::borrow::Cow;
use std::ops::Range;
use std::{fmt, io};

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::json::{as_list, as_text, reason, to_json, unquote};
use super::names::{self, Meaning};
use crate::{Cause, Error, Place};

/// A JSON object that keeps all its fields, in order and as they were spelt.
///
/// Only the fields that are asked for are decoded, and writing a row back is a copy. A name is matched
/// exactly, or else in any letter case, or else by a usual synonym such as `标题` or `content`.
#[derive(Debug, Clone)]
pub struct Row {
    /// Always one whole object, on one line.
    json: String,
    fields: Vec<Field>,
    place: Option<Place>,
}

/// Where a name, with its quotes, and its value are in the JSON.
#[derive(Debug, Clone)]
struct Field {
    name: Range<usize>,
    /// The name has no escape, and so is compared as it stands.
    plain: bool,
    meaning: Option<Meaning>,
    value: Range<usize>,
}

impl Field {
    /// The field whose name, with its quotes, and value are at these places in `json`.
    fn new(json: &str, name: Range<usize>, value: Range<usize>) -> Self {
        let quoted = &json[name.clone()];
        Self { plain: !quoted.contains('\\'), meaning: names::meaning(&unquote(quoted)), name, value }
    }
}

/// Room for the fields that a command adds.
const SPARE_BYTES: usize = 160;
const USUAL_FIELDS: usize = 12;

impl Default for Row {
    fn default() -> Self {
        Self { json: "{}".into(), fields: Vec::new(), place: None }
    }
}

impl Row {
    /// Reads one JSON object.
    ///
    /// # Errors
    /// If the text is anything else.
    pub fn parse(json: &str) -> Result<Self, serde_json::Error> {
        let json = json.trim_ascii();
        let mut parser = serde_json::Deserializer::from_str(json);
        let fields = parser.deserialize_map(Fields(json))?;
        parser.end()?;
        let mut owned = String::with_capacity(json.len() + SPARE_BYTES);
        owned.push_str(json);
        if memchr::memchr2(b'\n', b'\r', json.as_bytes()).is_some() {
            owned = owned.replace(['\n', '\r'], " ");
        }
        Ok(Self { json: owned, fields, place: None })
    }

    /// The row of a struct or map, such as an [`Article`](webmine_core::Article).
    ///
    /// # Errors
    /// If the value cannot be serialised, or is no object in JSON.
    pub fn from_value(value: &impl Serialize) -> Result<Self, serde_json::Error> {
        Self::parse(&serde_json::to_string(value)?)
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.place = Some(place);
        self
    }

    /// The file and line that the row was read from.
    pub fn place(&self) -> Place {
        self.place.clone().unwrap_or_else(|| Place::input(format_args!("row {:?}", self.id())))
    }

    /// The row's `id`. A row that was read without one has been given its number, counted from 1.
    pub fn id(&self) -> Cow<'_, str> {
        self.get("id").unwrap_or_default()
    }

    /// Each field's name, and its value as JSON.
    pub fn fields(&self) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
        self.fields.iter().map(|field| (self.name(field), self.json_of(field)))
    }

    /// A field's value as JSON.
    pub fn json(&self, name: &str) -> Option<&str> {
        Some(self.json_of(&self.fields[self.find(name)?]))
    }

    /// The field that has a name, or else stands in for it.
    fn find(&self, name: &str) -> Option<usize> {
        self.position(name)
            .or_else(|| self.fields.iter().rposition(|field| self.name(field).eq_ignore_ascii_case(name)))
            .or_else(|| self.find_synonym(name))
            .or_else(|| if name == "credit" { self.find_second_source() } else { None })
    }

    /// The field with the surest synonym of a name. Of equals, the last.
    fn find_synonym(&self, name: &str) -> Option<usize> {
        // An object or a list under such a name is some other program's.
        let must_be_text = matches!(name, "source" | "label" | "author");
        let mut best = None;
        let mut best_rank = u8::MAX;
        for (index, field) in self.fields.iter().enumerate() {
            if let Some(meaning) = field.meaning
                && meaning.field == name
                && meaning.rank <= best_rank
                && !(must_be_text && self.json_of(field).starts_with(['{', '[']))
            {
                best = Some(index);
                best_rank = meaning.rank;
            }
        }
        best
    }

    /// A field such as `来源` says whom the article credits, if another field names its outlet.
    fn find_second_source(&self) -> Option<usize> {
        let may_be_credit =
            |index: usize| self.fields[index].meaning.is_some_and(|meaning| meaning.may_be_credit);
        (0..self.fields.len()).rev().find(|&index| may_be_credit(index) && Some(index) != self.find("source"))
    }

    /// The texts of all the fields whose names mean this one.
    pub(super) fn all_meaning(&self, name: &str) -> Vec<Cow<'_, str>> {
        let fields =
            self.fields.iter().filter(|field| field.meaning.is_some_and(|meaning| meaning.field == name));
        fields.filter_map(|field| as_text(self.json_of(field))).collect()
    }

    /// The fields that stand in for others, in order, each with the name that it stands for.
    pub(super) fn stand_ins(&self) -> Vec<(String, &'static str)> {
        let mut found: Vec<_> =
            names::fields().filter_map(|field| Some((self.find(field)?, field))).collect();
        found.sort_unstable();
        let mut stand_ins = Vec::new();
        for (index, field) in found {
            let name = self.name(&self.fields[index]);
            if !name.eq_ignore_ascii_case(field) {
                stand_ins.push((name.into_owned(), field));
            }
        }
        stand_ins
    }

    /// Whether it has a `title` or a `text`, even an empty one.
    pub(super) fn has_text(&self) -> bool {
        self.json("text").or_else(|| self.json("title")).is_some()
    }

    /// A field as text: a string's content, or any other value's JSON. `None` if absent, null or blank.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.json(name).and_then(as_text).filter(|text| !text.trim_start().is_empty())
    }

    /// As [`get`](Self::get), for a field that must have a value.
    ///
    /// # Errors
    /// If it has none. The error names the row and the fields that it does have.
    pub fn require(&self, name: &str) -> Result<Cow<'_, str>, Error> {
        self.get(name).ok_or_else(|| self.missing(name))
    }

    /// A field as a list of texts: a JSON array, or a cell whose parts are divided by `;`, `,`, `、` or `|`.
    pub fn list(&self, name: &str) -> Vec<String> {
        let Some(text) = self.get(name) else { return Vec::new() };
        if let Some(items) = as_list(&text) {
            return items.into_iter().map(Cow::into_owned).collect();
        }
        let dividers: &[char] =
            if text.contains([';', '；']) { &[';', '；'] } else { &[',', '，', '、', '|'] };
        text.split(dividers).map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect()
    }

    /// A field as any type. In a table, a cell that holds JSON is read as that.
    ///
    /// # Errors
    /// If the field is absent, or is not of that type.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        let json = self.json(name).ok_or_else(|| self.missing(name))?;
        let error = match serde_json::from_str(json) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let cell = as_text(json).unwrap_or_default();
        serde_json::from_str(&cell)
            .map_err(|_| self.place().error(Cause::Malformed(format!("`{name}`: {}", reason(&error)))))
    }

    /// Replaces a field's value, or adds the field at the end. A value that JSON cannot hold becomes null.
    pub fn set<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        self.set_json(name, &to_json(value));
    }

    /// As [`set`](Self::set), but a different value that the field had is [set aside](Self::set_aside).
    pub fn set_keeping<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        let value = to_json(value);
        if self.position(name).is_some() && self.json(name).and_then(cell_text) != cell_text(&value) {
            self.set_aside(name);
        }
        self.set_json(name, &value);
    }

    /// Renames a field `own_NAME`, to make room for a result. A blank one is dropped. Where `own_NAME` is
    /// taken, a `label` or `tone` becomes `own_own_NAME`, and any other field is an earlier result and is dropped.
    pub fn set_aside(&mut self, name: &str) {
        if self.position(name).is_none() {
            return;
        }
        let mut own_name = format!("own_{name}");
        // A label or a tone may have been corrected since the last one was set aside.
        while matches!(name, "label" | "tone")
            && self.get(&own_name).is_some_and(|kept| Some(kept) != self.get(name))
        {
            own_name.insert_str(0, "own_");
        }
        let is_blank = self.json(name).and_then(cell_text).is_none_or(|text| text.trim().is_empty());
        if !is_blank && self.get(&own_name).is_none() {
            let old = self.json(name).unwrap_or_default().to_owned();
            self.set_json(&own_name, &old);
        }
        self.retain(|other, _| other != name);
    }

    /// The row with the names that `rename` gives.
    pub(super) fn renamed(&self, rename: impl Fn(&str) -> Option<String>) -> Self {
        let mut renamed = Self { place: self.place.clone(), ..Self::default() };
        for (name, json) in self.fields() {
            renamed.push(&to_json(rename(&name).as_deref().unwrap_or(&name)), json);
        }
        renamed
    }

    /// Sets every field that another row has.
    pub fn merge(&mut self, other: &Self) {
        for (name, json) in other.fields() {
            self.set_json(&name, json);
        }
    }

    /// Keeps only the fields for whose name and JSON `keep` says so.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &str) -> bool) {
        let mut kept = Self { place: self.place.take(), ..Self::default() };
        for field in &self.fields {
            let json = self.json_of(field);
            if keep(&self.name(field), json) {
                kept.push(&self.json[field.name.clone()], json);
            }
        }
        *self = kept;
    }

    fn set_json(&mut self, name: &str, value: &str) {
        let Some(index) = self.position(name) else { return self.push(&to_json(name), value) };
        let old = self.fields[index].value.clone();
        self.json.replace_range(old.clone(), value);
        let shift = |at: usize| at + value.len() - old.len();
        self.fields[index].value.end = shift(old.end);
        for field in &mut self.fields[index + 1..] {
            field.name = shift(field.name.start)..shift(field.name.end);
            field.value = shift(field.value.start)..shift(field.value.end);
        }
    }

    /// Adds a field whose name and value are JSON already.
    pub(super) fn push(&mut self, name: &str, value: &str) {
        self.json.pop();
        if !self.fields.is_empty() {
            self.json.push(',');
        }
        let start = self.json.len();
        self.json.extend([name, ":", value, "}"]);
        let colon = start + name.len();
        self.fields.push(Field::new(&self.json, start..colon, colon + 1..self.json.len() - 1));
    }

    /// The row as JSON, on one line.
    pub fn as_str(&self) -> &str {
        &self.json
    }

    /// Writes the row as a line of JSON Lines.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_to(&self, out: &mut (impl io::Write + ?Sized)) -> io::Result<()> {
        out.write_all(self.json.as_bytes())?;
        out.write_all(b"\n")
    }

    #[inline]
    fn name(&self, field: &Field) -> Cow<'_, str> {
        let Range { start, end } = field.name;
        if field.plain { self.json[start + 1..end - 1].into() } else { unquote(&self.json[start..end]) }
    }

    #[inline]
    fn json_of(&self, field: &Field) -> &str {
        &self.json[field.value.clone()]
    }

    /// Of fields with the same name the last counts, as in most JSON readers.
    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().rposition(|field| self.name(field) == name)
    }

    pub(super) fn missing(&self, name: &str) -> Error {
        let found = self.fields().map(|(name, _)| name.into_owned()).collect();
        self.place().error(Cause::MissingField { name: name.into(), found })
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.json)
    }
}

/// In JSON a row is its object, and in a binary format the text of that.
impl Serialize for Row {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_str(&self.json);
        }
        serde_json::from_str::<&RawValue>(&self.json)
            .map_err(serde::ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let row = if deserializer.is_human_readable() {
            Self::parse(Box::<RawValue>::deserialize(deserializer)?.get())
        } else {
            Self::parse(&String::deserialize(deserializer)?)
        };
        row.map_err(serde::de::Error::custom)
    }
}

/// A value as a table shows it. A list of texts, or of objects that each have a `text`, is joined with `; `.
pub(super) fn cell_text(json: &str) -> Option<Cow<'_, str>> {
    match joined_list(json) {
        Some(joined) => Some(joined.into()),
        None => as_text(json),
    }
}

fn joined_list(json: &str) -> Option<String> {
    let mut items = as_list(json)?;
    let first_item = json[1..].trim_start();
    if first_item.starts_with('[') {
        return None;
    }
    if first_item.starts_with('{') {
        for item in &mut items {
            *item = Row::parse(item).ok()?.get("text")?.into_owned().into();
        }
    }
    Some(items.join("; "))
}

/// Finds the fields of the object that it holds.
struct Fields<'a>(&'a str);

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Vec<Field>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one JSON object on each line")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Vec<Field>, A::Error> {
        let span = |part: &RawValue| {
            let start = part.get().as_ptr().addr() - self.0.as_ptr().addr();
            start..start + part.get().len()
        };
        let mut fields = Vec::with_capacity(USUAL_FIELDS);
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            fields.push(Field::new(self.0, span(name), span(value)));
        }
        Ok(fields)
    }
}
