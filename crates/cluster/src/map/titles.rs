//! Titles without the site's name.

use foldhash::{HashMap, HashSet};

const SEPARATORS: [char; 9] = ['|', '｜', '-', '–', '—', '_', '·', '•', '»'];
const SHOWN_CHARS: usize = 60;

/// The parts that most of a site's titles have at their start or end.
pub(super) struct SiteName<'a>(HashSet<&'a str>);

impl<'a> SiteName<'a> {
    pub fn new(titles: impl Iterator<Item = &'a str>) -> Self {
        let titles: HashSet<_> = titles.collect();
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for title in &titles {
            for part in title.split(SEPARATORS).map(str::trim).collect::<HashSet<_>>() {
                *counts.entry(part).or_default() += 1;
            }
        }
        let is_common = |count: usize| count > 1 && count * 3 > titles.len();
        Self(counts.into_iter().filter(|(_, count)| is_common(*count)).map(|(part, _)| part).collect())
    }

    /// The start of what is a title's own. A title that is only the site's name keeps that.
    pub fn strip(&self, title: &str) -> String {
        let is_site = |part: &str| part.trim().is_empty() || self.0.contains(part.trim());
        let mut own = title;
        while let Some((rest, _)) = own.rsplit_once(SEPARATORS).filter(|(_, last)| is_site(last)) {
            own = rest;
        }
        while let Some((_, rest)) = own.split_once(SEPARATORS).filter(|(first, _)| is_site(first)) {
            own = rest;
        }
        own.trim().chars().take(SHOWN_CHARS).collect()
    }
}

/// The title that most of the pages have, or else one of middle length.
pub(super) fn typical(mut titles: Vec<String>) -> String {
    titles.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    titles.get(titles.len().saturating_sub(1) / 2).cloned().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sites_name_goes_from_either_end() {
        let titles = ["Co-op opens - News | Harbour", "Tides - News | Harbour", "Harbour_渡轮", "Harbour"];
        let name = SiteName::new(titles.into_iter());
        assert_eq!(titles.map(|title| name.strip(title)), ["Co-op opens", "Tides", "渡轮", "Harbour"]);
    }
}
