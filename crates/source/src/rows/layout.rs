//! What a user tells of a table that the table does not tell itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use webmine_core::time::Partial;
use webmine_core::{Time, TimeError, Zone};

use super::{Row, names};

/// How to read rows whose names or dates are not plain. It is the `[rows]` table of the configuration.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Layout {
    /// For a field such as `text`, the column that holds it. The column takes the field's name.
    pub columns: BTreeMap<String, String>,
    /// The year of dates that state none, such as `3月7日`.
    pub year: Option<i16>,
    /// How to read a date such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
    /// The one sheet of a workbook to read.
    pub sheet: Option<String>,
}

/// Which of a date's first two numbers is the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
}

impl Layout {
    /// The field that a column of this name would be read as.
    pub(super) fn field_of(&self, name: &str) -> Option<&str> {
        self.mapped_field(name).or_else(|| Some(names::meaning(name)?.field))
    }

    /// The field that the user has given this column.
    fn mapped_field(&self, name: &str) -> Option<&str> {
        let (field, _) = self.columns.iter().find(|(_, column)| column.eq_ignore_ascii_case(name))?;
        Some(field)
    }

    /// Renames the mapped columns, and completes the date.
    pub(super) fn apply(&self, row: &mut Row) {
        if !self.columns.is_empty() {
            *row = row.renamed(|name| {
                if let Some(field) = self.mapped_field(name) {
                    return Some(field.into());
                }
                // A column gives way to another that is to take its name.
                let is_displaced = self.columns.get(name).is_some_and(|column| row.json(column).is_some());
                is_displaced.then(|| format!("own_{name}"))
            });
        }
        if (self.year.is_some() || self.date_order.is_some())
            && let Some(date) = row.published().and_then(|written| self.complete(written.trim()))
        {
            row.set("published", &date);
        }
    }

    /// A date that lacks its year or has two readings, written in full with whatever followed it.
    fn complete(&self, written: &str) -> Option<String> {
        match Time::parse(written, Zone::UTC).err()? {
            TimeError::Ambiguous { day_first, month_first, .. } => {
                let date = if self.date_order? == DateOrder::Dmy { day_first } else { month_first };
                let clock = written.find([' ', 'T']).map_or("", |at| &written[at..]);
                Some(format!("{date}{clock}"))
            }
            _ => {
                let partial = Partial::find(written).filter(|partial| partial.span().start == 0)?;
                let time = partial.in_year(self.year?, Zone::UTC)?;
                let stated = time.local().map_or(time.date().to_string(), |local| local.to_string());
                Some(stated + &written[partial.span().end..])
            }
        }
    }
}
