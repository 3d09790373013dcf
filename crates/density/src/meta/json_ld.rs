//! schema.org's facts about an article, read without building the whole of a large script.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use webmine_dom::unescape;

use crate::layout::tidy;

/// How deep `@graph` and `mainEntity` are followed.
const MAX_DEPTH: usize = 4;
const MOST_AUTHORS: usize = 20;
/// How many people and organisations are kept for an author's `@id` to refer to.
const MOST_NAMED: usize = 100;

/// An object's members, their values unparsed.
struct Object<'a>(Vec<(Key<'a>, &'a RawValue)>);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<'de>, A::Error> {
                let mut members = Vec::with_capacity(16);
                while let Some(member) = map.next_entry()? {
                    members.push(member);
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

impl<'a> Object<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| name.0 == key).map(|(_, value)| value.get())
    }

    /// The strings under `key`, where an object stands for its own `inner` member.
    fn strings(&self, key: &str, inner: &str) -> impl Iterator<Item = String> {
        let string = move |json: &str| {
            let json = if json.starts_with('{') { first::<Object>(json)?.get(inner)? } else { json };
            Some(tidy(&unescape(&first::<Key>(json)?.0))).filter(|text| !text.is_empty())
        };
        self.get(key).into_iter().flat_map(items).filter_map(string)
    }
}

/// The value that a text starts with; scripts often have a semicolon or a comment after it.
fn first<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(json)).ok()
}

fn escape_line_breaks(json: &str) -> String {
    let (mut mended, mut in_string, mut escaped) = (String::with_capacity(json.len()), false, false);
    for c in json.chars() {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        match c {
            '\n' if in_string => mended.push_str("\\n"),
            _ => mended.push(c.max(' ')),
        }
    }
    mended
}

/// An array's items, or the one value.
fn items(json: &str) -> Vec<&str> {
    if json.starts_with('[') {
        first::<Vec<&RawValue>>(json).unwrap_or_default().into_iter().map(RawValue::get).collect()
    } else {
        vec![json]
    }
}

/// What a page's JSON-LD says.
#[derive(Debug, Default)]
pub(crate) struct Linked {
    /// Whether it describes an article, whose facts then outrank those of the page or a video.
    pub is_article: bool,
    /// Whether that article is news.
    pub is_news: bool,
    /// Whether it describes a live blog.
    pub is_live: bool,
    pub headline: Option<String>,
    pub published: Option<String>,
    pub created: Option<String>,
    pub modified: Option<String>,
    pub authors: Vec<String>,
    /// The `@id`s of authors who are named elsewhere, and the names of the things that have one.
    author_ids: Vec<String>,
    named: Vec<(String, String)>,
    pub publisher: Option<String>,
    pub image: Option<String>,
    /// `articleBody`, still as JSON: it is seldom needed.
    body: Option<String>,
}

impl Linked {
    pub fn read(&mut self, script: &str) {
        let is_complete = self.is_article && self.author_ids.is_empty();
        let Some(start) = script.find(['{', '[']).filter(|_| !is_complete) else { return };
        if script[start..].trim_start_matches(['{', '[']).trim_start().starts_with("&quot;") {
            return self.read(&script.replace("&quot;", "\""));
        }
        let script = &script[start..];
        let script =
            script.strip_prefix("[CDATA[").map_or(script, |rest| &rest[rest.find(['{', '[']).unwrap_or(0)..]);
        if !["\"date", "\"headline", "\"articleBody", "\"Person\""].iter().any(|word| script.contains(word)) {
            return;
        }
        // Templates paste line breaks into strings, which JSON forbids.
        if !self.visit(script, 0) && !self.visit(&escape_line_breaks(script), 0) && self.published.is_none() {
            // The date can still be read from JSON that is past mending.
            self.published = script
                .split_once("\"datePublished\"")
                .and_then(|(_, rest)| rest.split('"').nth(1))
                .map(str::to_owned);
        }
        let named = |id: &String| self.named.iter().find(|named| named.0 == *id).map(|named| named.1.clone());
        if let Some(names) = self.author_ids.iter().map(named).collect::<Option<Vec<_>>>() {
            self.authors.extend(names);
            self.author_ids.clear();
        }
    }

    /// Returns whether there was an object.
    fn visit(&mut self, json: &str, depth: usize) -> bool {
        let mut any = false;
        for object in items(json).into_iter().filter_map(first::<Object>) {
            any = true;
            self.take(&object);
            for inner in ["@graph", "mainEntity"]
                .into_iter()
                .filter_map(|key| object.get(key))
                .filter(|_| depth < MAX_DEPTH)
            {
                self.visit(inner, depth + 1);
            }
        }
        any
    }

    fn take(&mut self, object: &Object) {
        let kind = object.get("@type").unwrap_or_default();
        let is_article = ["Article", "Posting", "Report"].iter().any(|name| kind.contains(name));
        let is_other =
            ["Video", "Image", "Comment", "Organization", "WebSite"].iter().any(|name| kind.contains(name));
        if ["Person", "Organization"].iter().any(|name| kind.contains(name)) && self.named.len() < MOST_NAMED
        {
            self.named.extend(object.strings("@id", "").zip(object.strings("name", "@value")));
        }
        if self.is_article || (is_other && !is_article) {
            return;
        }
        let update = |field: &mut Option<String>, key, inner| {
            if is_article || field.is_none() {
                *field = object.strings(key, inner).next().or(field.take());
            }
        };
        update(&mut self.headline, "headline", "@value");
        let published =
            ["datePublished", "pubDate"].iter().find_map(|key| object.strings(key, "@value").next());
        if published.is_some() && (is_article || self.published.is_none()) {
            self.published = published;
        }
        update(&mut self.created, "dateCreated", "@value");
        update(&mut self.modified, "dateModified", "@value");
        update(&mut self.publisher, "publisher", "name");
        update(&mut self.image, "image", "url");
        if is_article || self.authors.is_empty() {
            self.authors = object.strings("author", "name").take(MOST_AUTHORS).collect();
            let is_reference = |name: &String| name.contains("://") || name.starts_with('#');
            // A bare string is a name, unless it is an address.
            self.authors.retain(|name| !is_reference(name));
            let people = object.get("author").into_iter().flat_map(items).filter_map(first::<Object>);
            let unnamed = people
                .filter(|person| person.get("name").is_none())
                .filter_map(|person| person.strings("@id", "").next());
            self.author_ids = unnamed
                .chain(object.get("author").and_then(first::<String>).filter(is_reference))
                .take(MOST_AUTHORS)
                .collect();
        }
        self.body = object.get("articleBody").map(str::to_owned).or(self.body.take());
        self.is_live = kind.contains("LiveBlog");
        (self.is_article, self.is_news) = (is_article, kind.contains("NewsArticle"));
    }

    /// The most that the body can hold, in bytes.
    pub fn body_size(&self) -> usize {
        self.body.as_ref().map_or(0, String::len)
    }

    /// The body, which may be plain text or markup.
    pub fn body(&self) -> Option<String> {
        first(self.body.as_ref()?)
    }
}
