//! Messages, and the channels that they leave by.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::alert::Alert;

/// What the outbox holds. As JSON it is the alert or the note itself.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Message {
    /// An alert that a rule raised.
    Alert(Alert),
    /// Any other text.
    Note(Note),
}

/// A message that is no alert, such as a brief.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// Names it for good: a note of an id that was queued before is not sent again.
    pub id: String,
    /// Its subject line.
    pub title: String,
    /// Its body as plain text.
    pub text: String,
    /// Its body as HTML, for channels that show it.
    pub html: Option<String>,
}

/// A way to a receiver, such as a [`Webhook`](super::Webhook).
pub trait Channel: Send + Sync {
    /// Names the receiver without giving away a secret. Channels with one receiver share a queue and a rate limit.
    fn destination(&self) -> String;

    /// Sends one message, or if the channel has a [rate limit](Self::per_minute), several alerts as one.
    ///
    /// # Errors
    /// Unless the receiver says that it has taken them.
    fn send(&self, messages: &[Message]) -> Result<(), Refusal>;

    /// How many posts the receiver takes in a minute. A flood is folded to keep within that.
    fn per_minute(&self) -> Option<usize> {
        None
    }
}

/// Why a message was not taken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The receiver is down or busy. It is tried again at the first poll after a pause.
    #[error("{cause}")]
    Transient {
        /// What happened.
        cause: String,
        /// How long to leave it alone.
        pause: Duration,
    },
    /// The receiver is gone or set up wrongly. The message is sent again only on request.
    #[error("{0}")]
    Lasting(String),
    /// The receiver objects to what the message says. Alerts that were folded are tried one by one.
    #[error("{0}")]
    Content(String),
}

impl Message {
    /// The same in every attempt to deliver it.
    pub fn id(&self) -> &str {
        match self {
            Self::Alert(alert) => &alert.id,
            Self::Note(note) => &note.id,
        }
    }
}

/// Stands for a receiver's address in the store and in messages.
pub(super) fn short_digest(address: &str) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(address.as_bytes()) as u32)
}
