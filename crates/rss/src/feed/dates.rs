//! From the dates that an entry states to when it was published and updated.

use std::borrow::Cow;

use webmine_core::{Time, TimeError, Zone, is_chinese};
use webmine_text::is_han;

use super::{Feed, Flaw, Format};

/// How many headlines are read to tell whether a feed is Chinese.
const SAMPLE_HEADLINES: usize = 20;

/// What a date says of its entry. The first kind that can be read is when the entry was published.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DateKind {
    Published,
    /// As `Published`, but in an extension's element.
    PublishedByExtension,
    Issued,
    /// A date of no stated meaning, such as `dc:date`.
    Plain,
    Created,
    Updated,
}

/// A date as it is written.
pub(super) struct WrittenDate<'a> {
    pub kind: DateKind,
    pub text: Cow<'a, str>,
}

/// An entry's dates. Of two of one kind, the later in this list counts.
pub(super) type Dates<'a> = Vec<WrittenDate<'a>>;

impl Feed {
    /// Sets the times of the entries, given the dates of each.
    pub(super) fn read_dates(&mut self, dates: Vec<Dates<'_>>, given_zone: Option<Zone>) {
        let zone = given_zone.unwrap_or_else(|| if self.is_chinese() { Zone::CHINA } else { Zone::UTC });
        let mut should_report_zone = given_zone.is_none();
        for (index, (entry, mut dates)) in self.entries.iter_mut().zip(dates).enumerate() {
            dates.reverse();
            dates.sort_by_key(|date| date.kind);
            let parse = |date: &WrittenDate<'_>| Time::parse(&date.text, zone);
            let parsed = dates.iter().find_map(|date| parse(date).ok());
            entry.published = parsed.or_else(|| dates.iter().find_map(|date| Time::find(&date.text, zone)));
            if self.format == Format::Listing {
                continue;
            }
            let mut updates = dates.iter().filter(|date| date.kind == DateKind::Updated);
            entry.updated = updates.find_map(|date| parse(date).ok());
            if parsed.is_some() {
                continue;
            }
            match dates.iter().find_map(|date| parse(date).err()) {
                Some(error) if entry.published.is_none() => {
                    self.flaws.push(Flaw::Date { entry: index + 1, error })
                }
                Some(TimeError::Zone { zone, .. }) if should_report_zone => {
                    should_report_zone = false;
                    self.flaws.push(Flaw::Zone(zone));
                }
                _ => {}
            }
        }
    }

    /// Blog software declares English whatever the blog is in, so the title and the headlines count too.
    fn is_chinese(&self) -> bool {
        let declared = self.language.as_deref().and_then(|tag| tag.get(..2)).unwrap_or_default();
        let headlines: String =
            self.entries.iter().take(SAMPLE_HEADLINES).map(|entry| entry.title.as_str()).collect();
        declared.eq_ignore_ascii_case("zh")
            || [&self.title, &headlines].iter().any(|text| text.contains(is_han) && is_chinese(text))
    }
}
