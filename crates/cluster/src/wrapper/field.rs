//! Fields and lists: a name, and the rules that find its values.

use serde::{Deserialize, Serialize};
use webmine_core::Time;
use webmine_dom::Node;

use super::rule::{Css, Rule, is_default};
use super::value::{Record, Value, number};
use super::view::{View, ends_in_colon, same_label, shape};

/// A text that ends in a colon is a label unless it has this many bytes.
const LABEL_BYTES: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Field {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub many: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub kind: Type,
    /// Tried in order.
    pub rule: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct List {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    pub select: Css,
    pub field: Vec<Field>,
}

/// What a value must look like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Expect {
    #[default]
    Text,
    /// At least one digit.
    Digits,
    /// More digits than letters.
    Number,
}

/// What a value is turned into.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Type {
    #[default]
    Text,
    Number,
    Date,
}

/// A field's value on one page.
pub(super) struct Found<'d> {
    /// Where its first text is.
    pub node: Node<'d>,
    pub value: Value,
    pub by_label: bool,
}

impl Field {
    /// Whether a text can be this field's value, and not the next label or a note in its place.
    pub fn admits(&self, value: &str) -> bool {
        let [digits, letters, _] = shape(value);
        let expected = match self.expect {
            Expect::Text => true,
            Expect::Digits => digits > 0.0,
            Expect::Number => digits > letters,
        };
        expected && !(ends_in_colon(value) && value.len() < LABEL_BYTES)
    }

    /// `labels` are never values: an empty cell is followed by the next row's label.
    pub fn find<'d>(&self, view: &View<'d>, scope: Node<'d>, labels: &[&str]) -> Option<Found<'d>> {
        self.rule.iter().find_map(|rule| {
            let found = rule.values(view, &rule.nodes(view, scope), self.many);
            let node = found.first()?.0;
            if rule.label().is_none() && rule.is_positional() && self.belongs_to_another(view, node) {
                return None;
            }
            let is_label =
                |text: &str| rule.after.is_some() && labels.iter().any(|label| same_label(label, text));
            let texts =
                found.into_iter().map(|(_, text)| text).filter(|text| self.admits(text) && !is_label(text));
            let mut values: Vec<_> = texts.filter_map(|text| self.convert(view, text)).collect();
            let value = if self.many && !values.is_empty() { Value::List(values) } else { values.pop()? };
            Some(Found { node, value, by_label: rule.label().is_some() })
        })
    }

    /// Whether this field is known by a label, and the node stands behind a different one.
    fn belongs_to_another(&self, view: &View, node: Node) -> bool {
        let own = || self.rule.iter().filter_map(|rule| rule.after.as_deref());
        let before = view.texts[..view.position(node)].last().filter(|text| text.is_plainly_label());
        own().next().is_some() && before.is_some_and(|text| !own().any(|label| same_label(label, &text.text)))
    }

    fn convert(&self, view: &View, text: String) -> Option<Value> {
        match self.kind {
            Type::Text => Some(Value::Text(text)),
            Type::Number => number(&text).map(Value::Number),
            Type::Date => {
                let time = Time::parse(&text, view.zone()).ok().or_else(|| Time::find(&text, view.zone()))?;
                Some(Value::Text(time.to_string()))
            }
        }
    }
}

impl List {
    /// The records that have any value.
    pub fn records(&self, view: &View) -> Vec<Record> {
        let found = |node| self.field.iter().map(|field| field.find(view, node, &[])).collect::<Vec<_>>();
        let all = view.document.select(&self.select.selector).map(found);
        all.filter(|found| found.iter().any(Option::is_some))
            .map(|found| record(&self.field, found))
            .collect()
    }
}

/// The fields with what was found of each. A list that was not found is empty.
pub(super) fn record(fields: &[Field], found: Vec<Option<Found>>) -> Record {
    let entry = |(field, found): (&Field, Option<Found>)| {
        let value = found.map(|found| found.value).or_else(|| field.many.then(|| Value::List(Vec::new())));
        (field.name.clone(), value)
    };
    Record(fields.iter().zip(found).map(entry).collect())
}
