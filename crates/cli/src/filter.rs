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
        let [since, until] = self.period(shell, Time::now())?;
        let states_no_zone = |text: &String| Time::parse(text, Zone::UTC) != Time::parse(text, Zone::CHINA);
        let is_local = shell.zone().is_none() && self.since.iter().chain(&self.until).all(states_no_zone);
        let filter = self.timeless().by_local_clock(is_local);
        Ok(filter.since(since).until(until))
    }

    /// The filter without `--since` and `--until`.
    pub fn timeless(&self) -> Filter {
        Filter::default().hosts(&self.host).outlets(&self.outlet).languages(&self.language)
    }

    /// `--since` and `--until`. A span such as `7d` is counted back from `now`.
    pub fn period(&self, shell: &Shell, now: Time) -> Result<[Option<Time>; 2], Usage> {
        let time = |option, text: &Option<String>| {
            let Some(text) = text else { return Ok(None) };
            match text.parse::<Span>() {
                Ok(span) => Ok(span.before(now)),
                Err(_) => Time::parse(text, shell.zone().unwrap_or_else(|| Zone::for_text(text)))
                    .map(Some)
                    .map_err(|error| Usage(format!("--{option}: {error}, or give a span such as 7d"))),
            }
        };
        Ok([time("since", &self.since)?, time("until", &self.until)?])
    }
}
