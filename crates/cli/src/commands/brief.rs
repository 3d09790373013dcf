//! `webmine brief`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use webmine::core::Time;
use webmine::learn::file::write_atomically;
use webmine::monitor::brief::{Brief, Period};
use webmine::monitor::report::Language;
use webmine::monitor::{Filter, Saved, Span};

use super::search::Source;
use crate::filter::bound;
use crate::shell::{Shell, Usage};

/// Write a period's brief: what turned, what is new, and each subject against the period before
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  webmine brief watch.toml --since 7d\n  webmine brief results/ --since 2025-03-01 --until 2025-03-07 --out week.html"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Where the period starts: a date, a time, or a span before its end such as 7d or 12h
    #[arg(long, value_name = "TIME", default_value = "1d")]
    since: String,
    /// Where it ends [default: now for a store, and the last day of the articles for a folder]
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// zh or en [default: the configuration's, or that of most articles]
    #[arg(long)]
    language: Option<Language>,
    /// How to write it [default: by the name of --out, otherwise markdown]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write it to this file instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    /// A page fit for mail
    #[value(alias = "htm")]
    Html,
    #[value(alias = "txt")]
    Text,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let (saved, mut config) = args.source.open(shell)?;
    config.language = args.language.or(config.language);
    let articles = Brief::gather(&saved, &Filter::default())?;
    let to = match (&args.until, &saved) {
        (Some(until), _) => bound("until", until, config.timezone, Time::now())?,
        (None, Saved::Folder(_)) => {
            articles.last_day().context("no article has a date, so there is no period")?
        }
        (None, _) => Time::now(),
    };
    let from = match args.since.parse::<Span>() {
        Ok(span) => span.start_of_period(to).ok_or_else(|| Usage("--since: too long ago".into()))?,
        Err(_) => bound("since", &args.since, config.timezone, to)?,
    };
    ensure!(from.date() <= to.date(), Usage(format!("--since: {from} is after the period's end, {to}")));
    let brief = articles.brief(Period::new(from, to), &config);

    let by_name = || clap::ValueEnum::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let text = match args.format.or_else(by_name).unwrap_or(Format::Markdown) {
        Format::Markdown => brief.markdown(),
        Format::Html => brief.html(),
        Format::Text => format!("{}\n{}", webmine::source::printable(&brief.title), brief.text()),
    };
    if let Some(path) = &args.out {
        return write_atomically(path, text.as_bytes()).with_context(|| path.display().to_string());
    }
    let mut out = shell.output();
    out.with(|out| out.write_all(text.as_bytes()))?;
    out.finish()
}
