//! The options that narrow a job to some hosts, languages and dates.

use webmine::core::{Time, Zone};
use webmine::monitor::{Filter, Span};

use crate::shell::{Shell, Usage};

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Keep only articles on these hosts or below them
    #[arg(long, value_name = "HOST,...", value_delimiter = ',')]
    host: Vec<String>,
    /// Keep only articles of these outlets
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    outlet: Vec<String>,
    /// Keep only articles in these languages, such as zh,en
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    language: Vec<String>,
    /// Keep only articles published on or after this date or time, or in the last 7d, 12h or 2w
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Keep only articles published on or before this date or time
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
}

impl Filters {
    pub fn filter(&self, shell: &Shell) -> Result<Filter, Usage> {
        let time = |option, text: &Option<String>| {
            text.as_ref().map(|text| bound(option, text, shell.zone(), Time::now())).transpose()
        };
        let filter = Filter::default().hosts(&self.host).outlets(&self.outlet).languages(&self.language);
        let states_no_zone = |text: &String| Time::parse(text, Zone::UTC) != Time::parse(text, Zone::CHINA);
        let is_local = shell.zone().is_none() && self.since.iter().chain(&self.until).all(states_no_zone);
        Ok(filter
            .by_local_clock(is_local)
            .since(time("since", &self.since)?)
            .until(time("until", &self.until)?))
    }
}

/// The value of `--since` or `--until`. A span such as `7d` is counted back from `now`.
pub fn bound(option: &str, text: &str, zone: Option<Zone>, now: Time) -> Result<Time, Usage> {
    if let Some(time) = text.parse::<Span>().ok().and_then(|span| span.before(now)) {
        return Ok(time);
    }
    Time::parse(text, zone.unwrap_or_else(|| Zone::for_text(text)))
        .map_err(|error| Usage(format!("--{option}: {error}, or give a span such as 7d")))
}
