//! `webmine extract`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;
use webmine::core::Article;
use webmine::density::{Extractor, Method, Model, PageKind};
use webmine::source::{PendingPage, Row, par_map};

use crate::network::Network;
use crate::output::Printing;
use crate::shell::Shell;

/// Print each page's article: headline, date, byline and text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine extract saved-pages/ crawl.warc.gz > articles.jsonl")]
pub struct Args {
    /// HTML files, folders of them, WARC files, URLs, or - for standard input
    #[arg(required = true)]
    pages: Vec<OsString>,
    /// How to find the body: blocks (the fitted model) or density (the published threshold)
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// A model from `webmine train extract` [default: built in]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How to write `text`
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Add the typed blocks and pictures, the canonical address, the next page, and where the date was found
    #[arg(long)]
    details: bool,
    /// Download the later pages of a paginated article and join them
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// One paragraph a line
    Text,
    /// With headings, lists, tables, code, links and pictures
    Markdown,
}

/// A row without `--details`.
#[derive(Serialize)]
struct Brief<'a> {
    #[serde(flatten)]
    article: &'a Article,
    kind: PageKind,
    extraction_confidence: f32,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut extractor = Extractor::default().method(args.method).zone(shell.zone());
    if let Some(path) = &args.model {
        extractor = extractor.model(Model::load(path)?);
    }
    let client = args.network.client(shell, &args.pages);
    let work = |(): &mut (), page: PendingPage| {
        let place = page.place();
        let mut found = extractor.extract(&page.load()?).with_context(|| place.clone())?;
        if args.fetch {
            shell.ok(extractor.join_pages(&mut found, &*client).context(place));
        }
        if args.format == Format::Markdown {
            found.article.text = found.markdown();
        }
        let brief =
            Brief { article: &found.article, kind: found.kind, extraction_confidence: found.confidence };
        anyhow::Ok(if args.details { Row::from_value(&found)? } else { Row::from_value(&brief)? })
    };
    let mut out = shell.output_to(args.printing)?;
    let pages = shell.reader().fetcher(client.clone()).pages(&args.pages).deferred();
    par_map(
        pages,
        || (),
        work,
        |row| {
            shell.tick();
            shell.ok(row).map_or(Ok(()), |row| out.row(&row))
        },
    )?;
    out.finish()
}
