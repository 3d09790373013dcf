//! How much of the collection is still unseen.

use serde::Serialize;

/// Queries favour words that are common in the documents seen once, so these come again more readily than
/// unseen ones come at all. This much more, on three collections of news.
const RECAPTURE_BIAS: f64 = 1.2;
/// Older result lists decay at this rate for each turnover of the documents seen once.
const DECAY_RATE: f64 = 8.0;
/// One list keeps at least this share of the older ones, so that one or two lists never decide.
const MIN_KEPT: f64 = 0.7;
/// An estimate needs so many queries with results, and so many results that were known.
const MIN_ANSWERED: usize = 10;
const MIN_RECAPTURED: usize = 30;

/// How large a collection seems to be. It counts only documents that some query can reach.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of documents, seen and unseen.
    pub size: usize,
    /// The share of them that was seen, from 0 to 1.
    pub coverage: f64,
}

/// Capture and recapture. Unseen documents are most like those that one query alone has returned, so they
/// are to these as a result list's new documents are to those that it returns for the second time.
#[derive(Debug, Clone, Default)]
pub(crate) struct Census {
    seen: usize,
    once: usize,
    answered: usize,
    recaptured: usize,
    recent_new: f64,
    recent_second: f64,
}

impl Census {
    pub fn seen(&self) -> usize {
        self.seen
    }

    /// Counts a result list, given how often each of its documents was returned before. Returns how many are new.
    pub fn record(&mut self, times: impl Iterator<Item = u32> + Clone) -> usize {
        let count = |wanted| times.clone().filter(|&times| times == wanted).count();
        let (new, second) = (count(0), count(1));
        // The odds change as the pool of documents seen once turns over, so older lists decay at that pace.
        let kept =
            (-DECAY_RATE * (new + second) as f64 / (self.once + new).max(1) as f64).exp().max(MIN_KEPT);
        self.recent_new = self.recent_new * kept + new as f64;
        self.recent_second = self.recent_second * kept + second as f64;
        self.seen += new;
        self.once = self.once + new - second;
        let returned = times.count();
        self.recaptured += returned - new;
        self.answered += usize::from(returned > 0);
        new
    }

    pub fn estimate(&self) -> Option<Estimate> {
        if self.answered < MIN_ANSWERED || self.recaptured < MIN_RECAPTURED {
            return None;
        }
        let unseen = RECAPTURE_BIAS * self.once as f64 * (self.recent_new + 0.5) / (self.recent_second + 1.0);
        let size = self.seen as f64 + unseen;
        Some(Estimate { size: size.round() as usize, coverage: self.seen as f64 / size })
    }
}
