//! `webmine train wrapper`.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;
use webmine::cluster::{Example, Wrapper};
use webmine::core::Page;
use webmine::source::Row;

use crate::network::Network;
use crate::shell::Shell;

/// Learn a scraper for one kind of page, from a few examples or from the pages alone
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine train wrapper shop/products/ --examples wanted.jsonl --out product.toml"
)]
pub struct Args {
    /// Pages of one kind: HTML files, folders, WARC files, URLs or -
    #[arg(required = true)]
    pages: Vec<OsString>,
    /// Rows with a page's `id` and `fields`, an object of name to text, list or null (the page has none); or a table
    /// with `id` and a column for each field. Without it, the fields that vary and the lists are proposed
    #[arg(long, value_name = "ROWS")]
    examples: Option<OsString>,
    /// Where to write the wrapper, as TOML
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    network: Network,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let rows: Vec<Row> = match &args.examples {
        Some(rows) => shell.reader().rows(rows)?.filter_map(|row| shell.ok(row)).collect(),
        None => Vec::new(),
    };
    let mut wanted: HashSet<_> = rows.iter().map(Row::id).collect();
    let (mut shown, mut others) = (HashMap::new(), Vec::new());
    for pending in args.network.reader(shell, &args.pages).pages(&args.pages).deferred() {
        if wanted.remove(pending.id()) {
            shown.extend(shell.ok(pending.load()).map(|page| (page.id.clone(), page)));
        } else if others.len() < Wrapper::OTHER_PAGES {
            others.extend(shell.ok(pending.load()));
        } else if wanted.is_empty() {
            break;
        }
    }
    let learned = if args.examples.is_some() {
        let examples: Vec<_> = rows.iter().filter_map(|row| shell.ok(example(row, &shown))).collect();
        Wrapper::learn(&examples, &others)?
    } else {
        Wrapper::propose(&others)?
    };
    shell.fail_all(&learned.problems);
    learned.wrapper.save(&args.out)?;
    let names: Vec<_> = learned.wrapper.fields().chain(learned.wrapper.lists()).collect();
    shell.note(format_args!("{}: rules for {}", args.out.display(), names.join(", ")));
    Ok(())
}

fn example<'a>(row: &Row, pages: &'a HashMap<String, Page>) -> anyhow::Result<Example<'a>> {
    let Some(page) = pages.get(&*row.id()) else {
        bail!(
            "{}: no page has the id {:?}; a page's id is its path inside the folder, without the extension",
            row.place(),
            row.id()
        );
    };
    // Read as a row, a number keeps the digits that it was written with.
    let fields = match row.json("fields") {
        Some(_) => Row::parse(&row.require("fields")?)
            .map_err(|_| anyhow::anyhow!("{}: `fields` is not an object", row.place()))?,
        None => row.clone(),
    };
    let mut example = Example::new(page);
    for (name, json) in fields.fields().filter(|(name, _)| name != "id" || row.json("fields").is_some()) {
        example = match json.as_bytes().first() {
            Some(b'{') => bail!("{}: the value of `{name}` is neither a text nor a list", row.place()),
            Some(b'[') => example.list(&*name, fields.list(&name)),
            _ => example.field(&*name, fields.get(&name).unwrap_or_default()),
        };
    }
    Ok(example)
}
