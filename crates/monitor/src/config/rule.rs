//! An `[[alert]]` table: which articles count, what raises an alert, and where and when it is sent.

use serde::Deserialize;
use webmine_classify::Polarity;
use webmine_core::{Time, Zone};
use webmine_opinion::Level;
use webmine_text::Query;

use super::{QuietHours, Secret};
#[cfg(feature = "store")]
use crate::Notes;

/// When to raise an alert. By default an event alerts when it is new, and again at each turn for the worse.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    /// Identifies the rule in the store. Without it, its topic, subject and kind of condition do.
    pub name: Option<String>,
    /// The topic that the event's articles must be on; by default any article counts.
    pub topic: Option<String>,
    /// The `name` of a subject that they must name.
    pub subject: Option<String>,
    /// The tone that they must have: towards the subject, if there is one.
    pub tone: Option<Polarity>,
    /// How many such articles the event must have, reprints included. It always needs one.
    pub min_articles: usize,
    /// The share of them, from 0 to 1, that must be negative in tone.
    pub min_negative_share: Option<f64>,
    /// What raises an alert. By default a new event and a turn do, unless one of the next four keys is set.
    pub on: Option<Vec<Trigger>>,
    /// Alerts when a story is the first of its event to match one of these words or queries.
    pub words: Vec<Query>,
    /// Alerts when an event has this many times the articles that it had at its last alert, or at first.
    pub growth: Option<f64>,
    /// Alerts on each burst of the topic; the other conditions then hold for the burst.
    pub burst: bool,
    /// Alerts when the topic's warning reaches this level, and each higher one.
    pub min_warning: Option<Level>,
    /// The hours in which alerts are held back, to be sent at their end.
    pub quiet: Option<QuietHours>,
    /// Where the alert is posted. Without it, the alert is only printed and shown in the report.
    pub webhook: Option<Secret>,
    /// What a Feishu or DingTalk bot checks signatures with.
    pub secret: Option<Secret>,
    /// The shape of the posted message; by default the one that the webhook's host expects.
    pub format: Option<Shape>,
}

/// What may raise an alert for an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trigger {
    /// It meets the rule's conditions for the first time.
    New,
    /// A story brings a grave fact that it lacked, or its first bad news.
    Turn,
    /// It has a further story, that is, an article that is no reprint.
    Story,
}

impl Rule {
    /// What tells the rule from the others of its configuration. Stores hold this text, so its form is fixed.
    pub(crate) fn key(&self) -> String {
        if let Some(name) = &self.name {
            return format!("name {name}");
        }
        let topic = self.topic.as_deref().unwrap_or("");
        let mut key =
            format!("burst {} tone {} topic {topic}", self.burst, self.min_negative_share.is_some());
        if let Some(subject) = &self.subject {
            key += &format!(" subject {subject}");
        }
        if self.min_warning.is_some() {
            key += " warning";
        }
        key
    }

    /// What is wrong with its values, if anything.
    pub(crate) fn mistake(&self) -> Option<&'static str> {
        if self.min_negative_share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            Some("`min_negative_share` must be from 0 to 1")
        } else if self.growth.is_some_and(|factor| factor.is_nan() || factor <= 1.0) {
            Some("`growth` must be above 1, such as 2 for each doubling")
        } else if self.min_warning == Some(Level::None) {
            Some("`min_warning` must be blue, yellow, orange or red")
        } else if !self.follows_events() && !self.follows_topics() {
            Some("`on` is empty, so it never alerts")
        } else if self.webhook.as_ref().is_some_and(|url| !url.has_variables() && url.reveal_url().is_err()) {
            Some("`webhook` must be an http or https URL")
        } else {
            None
        }
    }

    /// Whether this trigger raises an alert.
    pub(crate) fn is_on(&self, trigger: Trigger) -> bool {
        if let Some(triggers) = &self.on {
            return triggers.contains(&trigger);
        }
        let has_own_condition = !self.words.is_empty() || self.growth.is_some() || self.follows_topics();
        !has_own_condition && matches!(trigger, Trigger::New | Trigger::Turn)
    }

    /// Whether anything about a single event raises an alert.
    pub(crate) fn follows_events(&self) -> bool {
        let has_trigger =
            [Trigger::New, Trigger::Turn, Trigger::Story].into_iter().any(|trigger| self.is_on(trigger));
        has_trigger || !self.words.is_empty() || self.growth.is_some()
    }

    /// Whether it needs the statistics of topics.
    pub(crate) fn follows_topics(&self) -> bool {
        self.burst || self.min_warning.is_some()
    }

    /// Whether an article counts under it.
    #[cfg(feature = "store")]
    pub(crate) fn covers(&self, notes: &Notes) -> bool {
        self.topic.as_ref().is_none_or(|topic| notes.on_topics.contains(topic))
            && self.subject.as_ref().is_none_or(|subject| notes.subject_tones.contains_key(subject))
            && self.tone.is_none_or(|tone| self.tone_of(notes) == Some(tone))
    }

    /// An article's tone: towards the rule's subject, if it has one.
    #[cfg(feature = "store")]
    pub(crate) fn tone_of(&self, notes: &Notes) -> Option<Polarity> {
        match &self.subject {
            Some(subject) => notes.subject_tones.get(subject).map(|note| note.tone),
            None => notes.tone,
        }
    }

    /// The earliest time at which an alert may be sent: `now`, or the end of the quiet hours in this zone.
    pub fn not_before(&self, now: Time, zone: Option<Zone>) -> Time {
        match (self.quiet, zone) {
            (Some(quiet), Some(zone)) => quiet.end(now, zone).unwrap_or(now),
            _ => now,
        }
    }
}

/// The message shapes that webhooks expect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// The alert itself, as JSON.
    Json,
    /// A Slack incoming webhook.
    Slack,
    /// A Feishu or Lark custom bot.
    Feishu,
    /// A DingTalk custom robot.
    DingTalk,
    /// A WeCom group robot.
    WeCom,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_hours_hold_an_alert_until_their_end() {
        for (quiet, now, sent) in [
            ("22:00-07:00", "2025-03-07T13:59:00Z", "2025-03-07T13:59:00Z"),
            ("22:00-07:00", "2025-03-07T14:00:00Z", "2025-03-07T23:00:00Z"),
            ("22:00-07:00", "2025-03-07T22:59:00Z", "2025-03-07T23:00:00Z"),
            ("22:00-07:00", "2025-03-07T23:00:00Z", "2025-03-07T23:00:00Z"),
            ("12：00 ～ 13：30", "2025-03-07T04:10:00Z", "2025-03-07T05:30:00Z"),
        ] {
            let rule = Rule { quiet: quiet.parse().ok(), ..Rule::default() };
            let [now, sent] = [now, sent].map(|time| time.parse::<Time>().unwrap());
            assert_eq!(
                rule.not_before(now, Some(Zone::CHINA)).timestamp(),
                sent.timestamp(),
                "{quiet} {now}"
            );
        }
    }
}
