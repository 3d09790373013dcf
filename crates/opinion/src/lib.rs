//! Which events are there, how hot, in what tone, and what deserves an alert?
//!
//! An *event* is one happening, and a *topic* is the running story that it belongs to. Each article is
//! boiled down to a small [`Profile`]. [`group`] sorts a whole collection of them into events and topics; a
//! [`Tracker`] does so one article at a time and revises them on request. Both join Chinese reports
//! with English ones. [`facts`] finds what is grave in an article, and whether that is news. An [`Analysis`] of
//! the articles' [`Mention`]s then describes each [`TopicStats`], found or chosen by the caller: attention, tone,
//! spread, bursts, a forecast and a graded [`Warning`]. The methods for daily counts are in [`trend`].
//!
//! Time and memory grow linearly with the number of articles.
//!
//! ```
//! use webmine_opinion::{Profile, Tracker};
//!
//! let segmenter = webmine_text::Segmenter::new();
//! let mut tracker = Tracker::new();
//! let mut place = |title| tracker.add(&Profile::new(&segmenter.segment(title, "")), None, None);
//! let first = place("Ferry runs aground off Port Alder");
//! assert_eq!(place("Passengers rescued from ferry aground near Port Alder"), first);
//! assert_ne!(place("Library opens a new reading room").topic, first.topic);
//! ```

mod bilingual;
pub mod facts;
mod gist;
mod group;
mod profile;
mod scene;
mod stats;
pub mod trend;

pub use gist::Gist;
pub use group::{Grouping, Item, Move, Placement, Tracker, group};
pub use profile::Profile;
pub use stats::{
    Analysis, Calendar, Credit, Day, Event, Kind, Level, Measure, Mention, Origin, Outlet, Outlook, Reason,
    Spike, Tones, TopicStats, Turn, TurningPoint, Warning,
};
pub use webmine_text::Polarity;

/// Why a tracker could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is unreadable, damaged, of another kind or from a newer release.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
}
