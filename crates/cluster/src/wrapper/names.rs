//! Names for proposed fields, by what they mean.

use foldhash::HashSet;
use webmine_core::{Time, Zone};
use webmine_dom::{Node, Tag};

/// Each name, and the words of a class or id that mean it. The more specific come first.
const MEANINGS: [(&str, &str); 21] = [
    ("price", "price cost amount money jiage"),
    ("rating", "rating stars score"),
    ("sku", "sku isbn mpn"),
    ("availability", "availability stock instock inventory"),
    ("brand", "brand vendor manufacturer"),
    ("tags", "tag tags keywords keyword"),
    ("categories", "category categories cat cats genre genres"),
    ("author", "author authors byline writer editor"),
    ("source", "source origin laiyuan"),
    ("updated", "updated modified"),
    ("date", "date time datetime published pubdate posted created timestamp"),
    ("comments", "comments replies"),
    ("views", "views hits clicks"),
    ("phone", "phone tel telephone"),
    ("email", "email"),
    ("address", "address addr"),
    ("location", "location city place"),
    ("company", "company employer"),
    ("summary", "summary excerpt abstract intro teaser lead subtitle"),
    ("description", "description desc"),
    ("title", "title heading headline tit name"),
];
/// The names that stand for several values, and those that stand for one however often the markup repeats.
const PLURAL: [&str; 2] = ["tags", "categories"];
const SINGULAR: [&str; 4] = ["price", "title", "date", "link"];
/// Words of class names that say how something looks or where it stands.
const PRESENTATION: &str = "active align animate animated badge bg big block body bold border bottom box btn caption \
    card cell center centered clear clearfix col color column container content cur current cursor dark display even fade fadein first \
    fl flex float font fr full grid group hidden holder icon info inline inner item large last left lg light link \
    list main margin md media meta mb ml mr mt muted mx my odd outer padding pb primary pt pull px py right row \
    secondary section sm small span style text top txt value visible wow wrap wrapper xl xs";
const CURRENCIES: [char; 7] = ['$', '¥', '￥', '€', '£', '₹', '元'];
/// A date or price with a few words around it is no longer.
const SHORT_CHARS: usize = 32;
/// How far up the markup may still speak of a value.
const ANCESTORS: usize = 3;

/// The words of a class, id or key, in lower case: `priceOld`, `price-old` and `price__old` are alike.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        last = c;
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn marks(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.classes().chain(node.attr("id")).chain(node.attr("rel"))
}

/// What an element's own markup says that it holds.
fn meaning(node: Node) -> Option<&'static str> {
    // The last word of a name is its head: `tag-count` is no tag.
    let heads: Vec<_> =
        marks(node).filter_map(|mark| words(mark).into_iter().rfind(|word| !is_presentation(word))).collect();
    let said =
        MEANINGS.iter().find(|(_, known)| known.split(' ').any(|word| heads.iter().any(|head| head == word)));
    said.map(|(name, _)| *name).or(match node.tag() {
        Tag::Time => Some("date"),
        Tag::Title => Some("page_title"),
        Tag::Address => Some("address"),
        tag => tag.heading_level().map(|_| "title"),
    })
}

fn is_presentation(word: &str) -> bool {
    word.contains(char::is_numeric) || word.len() < 3 || PRESENTATION.split(' ').any(|known| known == word)
}

/// An element's class or id without the words about looks, if any other is left.
pub(super) fn own_name(node: Node) -> Option<String> {
    marks(node).filter(|mark| !mark.contains([':', '['])).find_map(|mark| {
        let all = words(mark);
        let kept: Vec<_> = all.iter().filter(|word| !is_presentation(word)).map(String::as_str).collect();
        // What follows `text-` or `fade` is about looks too, unless it is a known meaning.
        let is_known =
            |word: &&str| MEANINGS.iter().any(|(_, known)| known.split(' ').any(|known| known == *word));
        let is_about_looks = is_presentation(all.first()?) && !kept.iter().any(is_known);
        (!kept.is_empty() && !is_about_looks).then(|| kept.join("_"))
    })
}

/// What the values look like.
fn look(values: &[&str]) -> Option<&'static str> {
    let all = |holds: &dyn Fn(&str) -> bool| {
        let count =
            values.iter().filter(|value| value.chars().count() <= SHORT_CHARS && holds(value)).count();
        count > 0 && count * 5 >= values.len() * 4
    };
    if all(&|value| Time::find(value, Zone::UTC).is_some()) {
        Some("date")
    } else if all(&|value| value.contains(CURRENCIES) && value.contains(|c: char| c.is_ascii_digit())) {
        Some("price")
    } else {
        None
    }
}

/// Names for what `holder` holds, the best first. Nothing from `scope` upwards speaks of it.
pub(super) fn suggest(holder: Node, scope: Option<Node>, values: &[&str]) -> Vec<String> {
    let around = holder.ancestors().take_while(|&node| Some(node) != scope && node.tag() != Tag::Body);
    let around: Vec<_> = around.take(if Some(holder) == scope { 0 } else { ANCESTORS }).collect();
    let property = [holder].into_iter().chain(around.first().copied()).find_map(|node| node.attr("itemprop"));
    let property = property.map(property_name).filter(|name| !name.is_empty());
    // In `<div class=author><span class=name>` the name is the author's.
    let (own, outer) = (meaning(holder), around.iter().find_map(|&node| meaning(node)));
    let is_heading = holder.tag().heading_level().is_some();
    let said = if own == Some("title") && !is_heading && outer.is_some() { outer } else { own };
    let meant = [said, look(values), outer].into_iter().flatten().next().map(String::from);
    let marked = [holder].into_iter().chain(around.first().copied()).filter_map(own_name);
    meant.into_iter().chain(property).chain(marked).collect()
}

/// A schema.org or OpenGraph property by our names.
pub(super) fn property_name(property: &str) -> String {
    let name = words(property).join("_");
    let known = match name.as_str() {
        "name" | "headline" => "title",
        "date_published" | "published_time" | "date_created" => "date",
        "date_modified" | "modified_time" | "updated_time" => "updated",
        "rating_value" => "rating",
        "keywords" | "tag" => "tags",
        "article_body" => "text",
        "price_amount" => "price",
        "price_currency" => "currency",
        _ => return name,
    };
    known.into()
}

pub(super) fn is_plural(names: &[String]) -> bool {
    names.first().is_some_and(|name| PLURAL.contains(&name.as_str()))
}

pub(super) fn is_singular(names: &[String]) -> bool {
    names.first().is_some_and(|name| SINGULAR.contains(&name.as_str()))
}

/// The names in use among one set of fields.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// A name for each set of wishes. Those with none choose last, which leaves `text` to an article.
    pub fn claim_all(&mut self, wishes: &[&[String]]) -> Vec<String> {
        let wished: Vec<_> =
            wishes.iter().map(|wishes| (!wishes.is_empty()).then(|| self.claim(wishes))).collect();
        wished.into_iter().map(|name| name.unwrap_or_else(|| self.claim(&[]))).collect()
    }

    /// The first of `wishes` that is free, or else the first with a number. With no wish, it is `text`.
    pub fn claim(&mut self, wishes: &[String]) -> String {
        let stem = wishes.first().map_or("text", String::as_str);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut all = [stem.to_owned()].into_iter().chain(wishes.iter().cloned()).chain(numbered);
        all.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
