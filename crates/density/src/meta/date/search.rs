//! The statements found so far, the declared ones, and the choice among them.

use serde::Serialize;
use webmine_core::time::Date;
use webmine_core::{Time, Zone};

use super::weights::{change, level, limit, source};
use crate::meta::Scene;
use crate::meta::declared::Claim;

/// Where the publication time was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DateSource {
    /// schema.org's `datePublished`.
    JsonLd,
    /// A `<meta>` element.
    Meta,
    /// An attribute, such as `<time datetime>`.
    Attribute,
    /// The page's visible text.
    Text,
    /// The page's address.
    Url,
    /// Data in a script.
    Script,
    /// The page states only when it was last changed.
    Modified,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Statement {
    pub time: Time,
    pub source: DateSource,
    pub weight: f32,
}

pub(super) struct Search<'a> {
    pub scene: &'a Scene<'a>,
    pub zone: Zone,
    /// How to read 01/02/2024 where nothing else on the page settles it; bare `en` does not say.
    pub month_first: Option<bool>,
    /// The year in the page's address.
    pub year: Option<i16>,
    /// Whether the byline has a time that needs the moment of fetching, which is unknown.
    pub is_relative: bool,
    pub found: Vec<Statement>,
    /// Which of those are bylines that are far from all that the page declares.
    pub corrections: Vec<usize>,
}

impl<'a> Search<'a> {
    pub fn new(scene: &'a Scene<'a>, zone: Zone, year: Option<i16>) -> Self {
        let language = scene.declared.language.unwrap_or("en").to_ascii_lowercase().replace('_', "-");
        let month_first = (language != "en").then_some(language == "en-us");
        Self {
            scene,
            zone,
            month_first,
            year,
            is_relative: false,
            found: Vec::new(),
            corrections: Vec::new(),
        }
    }

    pub fn add(&mut self, time: Time, source: DateSource, weight: f32) {
        if weight > 0.0 && self.found.len() < limit::STATEMENTS && limit::YEARS.contains(&time.date().year())
        {
            self.found.push(Statement { time, source, weight });
        }
    }

    pub fn is_convinced(&self) -> bool {
        self.found.iter().any(|statement| statement.weight >= level::CONVINCING)
    }

    pub fn field(&mut self, text: &str, source: DateSource, weight: f32) {
        if let Some(time) = Time::parse(text, self.zone)
            .ok()
            .filter(|_| text.len() > limit::ID)
            .or_else(|| Time::find(text, self.zone))
        {
            self.add(time, source, weight);
        }
    }

    pub fn declared(&mut self) {
        let declared = self.scene.declared;
        if let Some(text) = &declared.linked.published {
            self.field(
                text,
                DateSource::JsonLd,
                if declared.linked.is_article { source::JSON_LD_ARTICLE } else { source::JSON_LD },
            );
        }
        if let Some(text) = declared.linked.created.as_ref().filter(|_| self.found.is_empty()) {
            self.field(text, DateSource::JsonLd, source::CREATED);
        }
        if let Some(text) = &declared.linked.modified {
            self.field(text, DateSource::Modified, source::MODIFIED);
        }

        for (claim, source, weight) in [
            (Claim::Published, DateSource::Meta, source::META_PUBLISHED),
            (Claim::Unspecified, DateSource::Meta, source::META_UNSPECIFIED),
            (Claim::Modified, DateSource::Modified, source::MODIFIED),
        ] {
            let start = self.found.len();
            for (_, text) in declared.times.iter().filter(|time| time.0 == claim).take(limit::CLAIMS) {
                self.field(text, source, weight);
            }
            // Where such claims differ, the later ones are of republications.
            self.found[start..].sort_by_key(|statement| statement.time.timestamp() / limit::SAME_PUBLICATION);
            for (rank, statement) in self.found[start..].iter_mut().enumerate() {
                statement.weight += rank as f32 * change::LATER_CLAIM;
            }
        }
    }

    /// The fullest statement of the day with the most support.
    pub fn best(&self) -> Option<Statement> {
        let on_day = |day: Date| self.found.iter().filter(move |other| other.time.date() == day);
        let support = |statement: &&Statement| {
            let others = on_day(statement.time.date())
                .filter(|other| other.source != statement.source && other.source != DateSource::Modified);
            statement.weight + change::SUPPORT * others.map(|other| other.weight).fold(0.0, f32::max)
        };
        let chosen = self.found.iter().rev().max_by(|a, b| support(a).total_cmp(&support(b)))?;
        let fullness = |statement: &&Statement| {
            let is_own = statement.source != DateSource::Modified || chosen.source == DateSource::Modified;
            // Chinese sites often stamp Beijing time as UTC; the visible clock is then the one to trust.
            let mislabelled = self.zone == Zone::CHINA
                && on_day(chosen.time.date()).any(|other| {
                    other.source == DateSource::Text
                        && statement.time.offset().is_zero()
                        && other.time.local().map(|at| (at.hour(), at.minute()))
                            == statement.time.local().map(|at| (at.hour(), at.minute()))
                });
            (
                is_own,
                !statement.time.is_bare_date() && statement.weight > level::TRUSTED,
                !mislabelled,
                (statement.weight * 10.0) as i32,
            )
        };
        on_day(chosen.time.date()).rev().max_by_key(fullness).copied()
    }
}
