//! One row, kept as the JSON it came as.

use std::borrow::Cow;
use std::ops::Range;
use std::{fmt, io};

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use url::Url;
use webmine_core::{Article, Time, Zone, site_of};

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

impl Default for Row {
    fn default() -> Self {
        Self { json: "{}".into(), fields: Vec::new(), place: None }
    }
}

impl Row {
    /// Reads one JSON object.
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

    /// The row of a struct or map, such as an [`Article`].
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
        self.fields.iter().map(|field| (self.name(field), &self.json[field.value.clone()]))
    }

    /// A field's value as JSON.
    pub fn json(&self, name: &str) -> Option<&str> {
        Some(&self.json[self.fields[self.find(name)?].value.clone()])
    }

    /// The field that has a name, or else stands in for it.
    fn find(&self, name: &str) -> Option<usize> {
        let meaning = |index: usize| self.fields[index].meaning;
        let indices = || (0..self.fields.len()).rev();
        let in_any_case =
            || indices().find(|&index| self.name(&self.fields[index]).eq_ignore_ascii_case(name));
        let synonym = || {
            // An object or a list under such a name is some other program's.
            let is_text = |&index: &usize| {
                !matches!(name, "source" | "label" | "author")
                    || !self.json[self.fields[index].value.clone()].starts_with(['{', '['])
            };
            let ranked = indices()
                .filter(is_text)
                .filter_map(|index| Some((meaning(index).filter(|it| it.field == name)?.rank, index)));
            ranked.min_by_key(|(rank, _)| *rank).map(|(_, index)| index)
        };
        let credit = || {
            let may_be =
                |&index: &usize| name == "credit" && meaning(index).is_some_and(|it| it.may_be_credit);
            indices().filter(may_be).find(|&index| Some(index) != self.find("source"))
        };
        self.position(name).or_else(in_any_case).or_else(synonym).or_else(credit)
    }

    /// The fields that stand in for others, each with the name that it stands for.
    pub(super) fn stand_ins(&self) -> Vec<(String, &'static str)> {
        let mut found: Vec<_> =
            names::fields().filter_map(|field| Some((self.find(field)?, field))).collect();
        found.sort_unstable();
        let named =
            found.into_iter().map(|(index, field)| (self.name(&self.fields[index]).into_owned(), field));
        named.filter(|(name, field)| !name.eq_ignore_ascii_case(field)).collect()
    }

    /// Whether it has a `title` or a `text`, even an empty one.
    pub(super) fn has_text(&self) -> bool {
        self.json("text").or_else(|| self.json("title")).is_some()
    }

    /// The time as it is written. A date in one column and a clock time in another are put together.
    pub(super) fn published(&self) -> Option<Cow<'_, str>> {
        let times =
            self.fields.iter().filter(|field| field.meaning.is_some_and(|it| it.field == "published"));
        let texts: Vec<_> = times.filter_map(|field| as_text(&self.json[field.value.clone()])).collect();
        let joined = |date: &str, clock: &str| {
            let date = date.trim().trim_end_matches(" 00:00:00");
            let joined = format!("{date} {clock}");
            let is_bare = |text: &str| Time::parse(text, Zone::UTC).is_ok_and(Time::is_bare_date);
            let is_clock =
                Time::parse(&format!("2000-01-01 {clock}"), Zone::UTC).is_ok_and(|time| !time.is_bare_date());
            (is_clock && !is_bare(clock) && !date.is_empty() && !date.contains([':', '：'])).then_some(joined)
        };
        match &texts[..] {
            [a, b] => joined(a, b).or_else(|| joined(b, a)).map(Cow::from).or_else(|| self.get("published")),
            _ => self.get("published"),
        }
    }

    /// A field as text: a string's content, or any other value's JSON. `None` if absent, null or blank.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.json(name).and_then(as_text).filter(|text| !text.trim_start().is_empty())
    }

    /// As [`get`](Self::get), with an error that names the row and the fields that it does have.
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
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        let json = self.json(name).ok_or_else(|| self.missing(name))?;
        serde_json::from_str(json)
            .or_else(|error| serde_json::from_str(&as_text(json).unwrap_or_default()).map_err(|_| error))
            .map_err(|error| self.place().error(Cause::Malformed(format!("`{name}`: {}", reason(&error)))))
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
            let json = &self.json[field.value.clone()];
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

    /// The row's article. A time that states no zone is in `zone`; given none, it is +08:00 if the row is
    /// Chinese and UTC if not. Fails if `published` is there but is not a date.
    pub fn article(&self, zone: Option<Zone>) -> Result<Article, Error> {
        let mut article = self.undated_article();
        if let Some(published) = self.published() {
            let time = Time::parse(&published, zone.unwrap_or_else(|| article.zone()));
            article.published = Some(time.map_err(|error| self.place().error(error))?);
        }
        Ok(article)
    }

    /// The row's article without its time. `source` defaults to the URL's site.
    pub fn undated_article(&self) -> Article {
        let field = |name| self.get(name).map(Cow::into_owned);
        let url = field("url");
        let site = || site_of(&Url::parse(url.as_ref()?).ok()?).map(String::from);
        Article {
            id: self.id().into_owned(),
            title: field("title").unwrap_or_default(),
            published: None,
            author: field("author"),
            source: field("source").or_else(site),
            credit: field("credit"),
            language: field("language"),
            text: field("text").unwrap_or_default(),
            url,
        }
    }

    /// The row as JSON, on one line.
    pub fn as_str(&self) -> &str {
        &self.json
    }

    /// Writes the row as a line of JSON Lines.
    pub fn write_to(&self, out: &mut (impl io::Write + ?Sized)) -> io::Result<()> {
        out.write_all(self.json.as_bytes())?;
        out.write_all(b"\n")
    }

    #[inline]
    fn name(&self, field: &Field) -> Cow<'_, str> {
        let Range { start, end } = field.name;
        if field.plain { self.json[start + 1..end - 1].into() } else { unquote(&self.json[start..end]) }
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

/// A value as a table shows it. A list of texts, or of objects that each have a `text`, is joined with `; `.
pub(super) fn cell_text(json: &str) -> Option<Cow<'_, str>> {
    let text_of = |item: &str| Some(Row::parse(item).ok()?.get("text")?.into_owned());
    let joined = as_list(json).and_then(|items| match json[1..].trim_start().chars().next() {
        Some('{') => {
            items.iter().map(|item| text_of(item)).collect::<Option<Vec<_>>>().map(|texts| texts.join("; "))
        }
        Some('[') => None,
        _ => Some(items.join("; ")),
    });
    joined.map(Cow::from).or_else(|| as_text(json))
}

fn as_list(json: &str) -> Option<Vec<Cow<'_, str>>> {
    let items: Vec<&RawValue> = json.starts_with('[').then(|| serde_json::from_str(json).ok())??;
    Some(items.into_iter().filter_map(|item| as_text(item.get())).collect())
}

/// The content of a valid JSON string.
fn unquote(json: &str) -> Cow<'_, str> {
    let inner = &json[1..json.len() - 1];
    if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
        return inner.into();
    }
    // Read as bytes, half a surrogate pair (an emoji cut in two) costs one character and not the text.
    serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).unwrap_or_default().into()
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(simdutf8::basic::from_utf8(bytes)
            .map_or_else(|_| String::from_utf8_lossy(bytes).into(), String::from))
    }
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
        let mut fields = Vec::with_capacity(12);
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            fields.push(Field::new(self.0, span(name), span(value)));
        }
        Ok(fields)
    }
}
