//! The date in a page's address.

use webmine_core::time::Date;
use webmine_core::{Time, Zone};

use super::weights::limit;
use crate::layout::head;

/// How much of a path is read.
const LONGEST: usize = 400;

/// The day in `/2025/03/07/`, `/2025-03/07/`, `/2025/0307/` or `/t20250307_1.html`.
pub(super) fn day(path: &str) -> Option<Date> {
    let numbers: Vec<&str> = head(path, LONGEST)
        .split(|c: char| !c.is_ascii_digit())
        .filter(|number| !number.is_empty())
        .collect();
    let day = |digits: &str| {
        Time::parse(digits, Zone::UTC)
            .ok()
            .map(Time::date)
            .filter(|date| limit::WEB_YEARS.contains(&date.year()))
    };
    (0..numbers.len()).find_map(|at| match numbers[at..] {
        [whole, ..] if whole.len() == 8 => day(whole),
        [first, second, ..] if matches!((first.len(), second.len()), (4, 4) | (6, 2)) => {
            day(&format!("{first}{second}"))
        }
        [year, month, date, ..] if year.len() == 4 => day(&format!("{year}-{month}-{date}")),
        _ => None,
    })
}

/// The year in a folder such as `/2025/` or `/202503/`.
pub(super) fn year(path: &str) -> Option<i16> {
    let folders = head(path, LONGEST).rsplit('/').skip(1);
    let mut years = folders
        .filter(|name| matches!(name.len(), 4 | 6 | 7) && name.parse::<u32>().is_ok() != name.contains('-'));
    years.find_map(|name| name.get(..4)?.parse().ok().filter(|year| limit::WEB_YEARS.contains(year)))
}
