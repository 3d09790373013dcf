//! The publication time: every statement of one is weighed, and statements of one day support each other.

mod address;
mod scripts;
mod search;
mod text;
mod weights;

use webmine_core::{Time, Zone};

pub use self::search::DateSource;
use self::search::Search;
use self::weights::{change, limit, source};
use super::{Addresses, Scene};
use crate::layout::head;

impl Scene<'_> {
    pub fn published(&self, addresses: &Addresses, zone: Zone) -> Option<(Time, DateSource)> {
        let paths = || addresses.own().into_iter().chain(&addresses.canonical).map(|url| url.path());
        let mut search = Search::new(self, zone, paths().find_map(address::year));
        search.declared();
        search.facts();
        if let Some(date) = paths().find_map(address::day) {
            search.add(Time::on(date, zone), DateSource::Url, source::URL);
        }
        let mut bylines = Vec::new();
        for line in self.byline_lines() {
            let is_after = line >= self.body.end && !self.body.is_empty() && line > self.top() + 1;
            let is_closing = is_after || (line + 2 >= self.body.end && line > self.body.start + 1);
            if !is_closing {
                let distance =
                    line.abs_diff(self.top()).min(line.abs_diff(self.body.start) + limit::BODY_START);
                let under = source::UNDER_HEADLINE + change::PER_LINE * distance as f32;
                let weight = if line < self.top() { source::OVER_HEADLINE } else { under };
                search.line(line, weight);
                bylines.push((line, weight));
            } else if !search.is_convinced()
                || head(self.layout.text_of(line), 2 * limit::WORDS).contains("riginally")
            {
                search.line(line, source::BODY_END);
            }
        }
        search.apply_corrections();
        for (line, weight) in bylines {
            if search.is_convinced() {
                break;
            }
            search.pieces(line, weight);
            search.partial(line, weight);
        }
        if !search.is_convinced() {
            search.scripts();
        }
        // Where the byline's own time cannot be placed, a date further off is another thing's.
        if !search.is_convinced() && !search.is_relative {
            let (top, lines) = (self.top(), self.layout.lines.len());
            for line in (top.saturating_sub(limit::FAR_OVER)..lines).take(limit::FAR_LINES) {
                let distance = line.abs_diff(top).min(line.abs_diff(self.body.end) + limit::BODY_END);
                // Far from the headline, a date inside a link is another story's.
                if self.layout.lines[line].plain() > 0 || distance < limit::FAR_LINKS {
                    search.line(line, source::FAR + change::FAR_DISTANCE * (1.0 + distance as f32).ln());
                }
            }
        }
        search.best().map(|best| (best.time, best.source))
    }
}
