//! What a running watch adds to the page: its alerts, and the health of its feeds.

use serde::Serialize;
use webmine_core::Time;

/// An alert that was raised.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AlertNote {
    /// Names it in the page's addresses, so it must be the same in every refresh.
    pub id: String,
    /// When.
    pub time: Time,
    /// The name of the topic that it is about.
    pub topic: String,
    /// What it said, in English.
    pub english: String,
    /// What it said, in Chinese.
    pub chinese: String,
    /// The sentences that raised it, as their articles have them.
    pub sentences: Vec<String>,
    /// How far it has come.
    pub delivery: Delivery,
    /// Why its receiver did not take it.
    pub reason: Option<String>,
    /// How many articles it counted.
    pub count: usize,
    /// The ids of those that it named.
    pub articles: Vec<String>,
}

/// How far a message has come. The store holds these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Delivery {
    /// It has no receiver, and is only printed.
    Printed,
    /// It waits to be sent, or to be tried again.
    Pending,
    /// Its receiver has taken it.
    Delivered,
    /// Its receiver has refused it for good.
    Refused,
}

/// How a feed is doing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct FeedHealth {
    /// Its address, as it may be shown: without credentials.
    pub url: String,
    /// When it was last asked.
    pub checked: Option<Time>,
    /// When it last answered well.
    pub last_success: Option<Time>,
    /// How many entries it then had.
    pub entries: usize,
    /// What went wrong when it was last asked.
    pub error: Option<String>,
}
