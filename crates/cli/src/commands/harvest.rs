//! `webmine harvest`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use webmine::core::{Encoding, Url};
use webmine::density::Extractor;
use webmine::dom::Selector;
use webmine::harvest::{Event, Harvester, Record, Stop, Template};
use webmine::zipf::policy::Recapture;
use webmine::zipf::{Cost, Method, Step};

use super::crawl::address;
use crate::network::Network;
use crate::shell::{Shell, Usage};

/// Collect the documents behind a search form, with few queries
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine harvest https://example.org/archive --queries 300 --out archive.jsonl"
)]
pub struct Args {
    /// A page with a search form
    #[arg(value_parser = address)]
    url: Url,
    /// Send at most this many queries, counting earlier runs with the same --out
    #[arg(long, value_name = "N", default_value_t = 100)]
    queries: usize,
    /// Ask for at most this many pages in this run, documents included
    #[arg(long, value_name = "N")]
    requests: Option<NonZeroUsize>,
    /// Read at most this many result pages for a query [default: 100]
    #[arg(long, value_name = "N")]
    pages: Option<NonZeroUsize>,
    /// Stop at this estimated coverage, such as 0.9 or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    coverage: Option<f64>,
    /// Keep the documents here as JSON Lines. With FILE.progress beside it, a later run goes on from there
    /// [default: print them, as `documents` in the row of the query that brought them]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// recapture, or a published rule: ntoulas, zipf or generic
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// What recapture is sparing with: queries or pages [default: queries]
    #[arg(long, value_name = "NAME")]
    cost: Option<Cost>,
    /// A word to start from; may be repeated
    #[arg(long, value_name = "WORD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    word: Vec<String>,
    /// Search by this address, of a page or a JSON API, with {query} and perhaps {page} or {offset} in it, and not by the form
    #[arg(long, value_name = "URL", conflicts_with = "form")]
    template: Option<Template>,
    /// Send queries in this encoding [default: the form's or page's]
    #[arg(long, value_name = "NAME", value_parser = charset)]
    charset: Option<&'static Encoding>,
    /// The search form, or its text field
    #[arg(long, value_name = "SELECTOR")]
    form: Option<Selector>,
    /// The result links, or the items that hold them
    #[arg(long, value_name = "SELECTOR")]
    results: Option<Selector>,
    /// The link or button to the next page
    #[arg(long, value_name = "SELECTOR")]
    next: Option<Selector>,
    /// The elements with a document's text
    #[arg(long, value_name = "SELECTOR")]
    content: Option<Selector>,
    #[command(flatten)]
    network: Network,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse().ok().map(|number: f64| number / whole);
    share.filter(|&share| share > 0.0 && share <= 1.0).ok_or("expected a share, such as 0.9 or 90%")
}

fn charset(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("expected an encoding, such as utf-8 or gbk")
}

#[derive(serde::Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    step: &'a Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    documents: Option<Vec<Record>>,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let policy = match (args.method, args.cost) {
        (method, None) => method.policy(),
        (Method::Recapture, Some(cost)) => Box::new(Recapture::default().cost(cost)),
        (method, Some(_)) => return Err(Usage(format!("--cost does not apply to --method {method}")).into()),
    };
    let mut documents = args.out.is_none().then(Vec::new);
    let mut settings = Harvester::default()
        .policy(policy)
        .queries(args.queries)
        .coverage(args.coverage)
        .out(args.out)
        .words(args.word)
        .template(args.template)
        .charset(args.charset)
        .form(args.form)
        .results(args.results)
        .next(args.next)
        .content(args.content)
        .extractor(Extractor::default().zone(shell.zone()));
    if let Some(requests) = args.requests {
        settings = settings.requests(requests.get());
    }
    if let Some(pages) = args.pages {
        settings = settings.pages(pages.get());
    }
    let client = args.network.client(shell, [args.url.as_str()]);
    let mut harvest = settings.start(&*client, &args.url)?;
    let stop = harvest.run(|event| {
        match event {
            Event::Query(step) => {
                // A query can take minutes, so each row is shown at once.
                let mut out = shell.output();
                out.json(&Row { step, documents: documents.as_mut().map(std::mem::take) })?;
                out.finish()?;
            }
            Event::Failure(error) => shell.fail(error),
            Event::Document(record) => {
                shell.tick();
                if let Some(documents) = &mut documents {
                    documents.push(record.clone());
                }
            }
            _ => {}
        }
        anyhow::Ok(())
    });
    if let Some(documents) = documents.filter(|documents| !documents.is_empty()) {
        let mut out = shell.output();
        out.json(&serde_json::json!({ "query": null, "documents": documents }))?;
        out.finish()?;
    }
    let why = match stop? {
        Stop::Coverage => "the coverage is reached",
        Stop::Words => "no query is left to send",
        _ => "the budget is spent",
    };
    let share = harvest.estimate().map(|e| format!(", about {:.0}% of {}", 100.0 * e.coverage, e.size));
    let (documents, queries) = (harvest.documents(), harvest.queries());
    shell.note(format_args!(
        "{why}: {queries} queries brought {documents} documents{}",
        share.unwrap_or_default()
    ));
    Ok(())
}
