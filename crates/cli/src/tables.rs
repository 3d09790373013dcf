//! Where `scrape`'s records go: a row for each page, or a table for each kind of page and each of its lists.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use webmine::cluster::{Kind, Scraped, Wrapper};
use webmine::core::{Page, Url};
use webmine::source::Row;

use crate::output::{Output, Printing};
use crate::shell::Shell;

pub enum Tables {
    Pages(Output),
    Single(Output),
    /// Each in a file named after `path`.
    Several {
        path: PathBuf,
        open: BTreeMap<PathBuf, Output>,
    },
}

#[derive(serde::Serialize)]
struct PageRow<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a Url>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a Kind>,
    #[serde(flatten)]
    scraped: &'a Scraped,
}

impl Tables {
    /// For what these wrappers give.
    pub fn open<'a>(
        printing: Printing,
        wrappers: impl Iterator<Item = &'a Wrapper>,
        shell: &Shell,
    ) -> anyhow::Result<Self> {
        // A wrapper's own fields make one table, and each of its lists another.
        let tables_of =
            |wrapper: &Wrapper| usize::from(wrapper.fields().next().is_some()) + wrapper.lists().count();
        let count: usize = wrappers.map(tables_of).sum();
        Ok(match printing.table_path() {
            Some(path) if count > 1 => Self::Several { path: path.into(), open: BTreeMap::new() },
            _ if printing.is_table() && count == 1 => Self::Single(shell.output_to(printing)?),
            _ => Self::Pages(shell.output_to(printing)?),
        })
    }

    pub fn add(&mut self, kind: Option<&Kind>, page: &Page, scraped: &Scraped) -> anyhow::Result<()> {
        match self {
            Self::Pages(out) => {
                out.json(&PageRow { id: &page.id, url: page.url.as_ref(), cluster: kind, scraped })
            }
            Self::Single(out) => {
                for row in scraped.rows(page) {
                    out.json(&row)?;
                }
                Ok(())
            }
            Self::Several { path, open } => {
                for row in scraped.rows(page) {
                    let out = match open.entry(named(path, kind, row.list)) {
                        Entry::Occupied(table) => table.into_mut(),
                        Entry::Vacant(place) => {
                            let out = Output::open(Printing::to_file(place.key()))?;
                            place.insert(out)
                        }
                    };
                    out.row(&Row::from_value(&row)?)?;
                }
                Ok(())
            }
        }
    }

    pub fn finish(self, shell: &Shell) -> anyhow::Result<()> {
        match self {
            Self::Pages(out) | Self::Single(out) => out.finish(),
            Self::Several { open, .. } => {
                for (path, out) in open {
                    out.finish()?;
                    shell.note(format_args!("wrote {}", path.display()));
                }
                Ok(())
            }
        }
    }
}

/// `shop-1-items.csv` for `shop.csv`.
fn named(path: &Path, kind: Option<&Kind>, list: Option<&str>) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    // A list may be named by a page's own words.
    for part in [kind.map(Kind::to_string).as_deref(), list].into_iter().flatten() {
        name.push(format!("-{}", part.replace(|c: char| !c.is_alphanumeric(), "_")));
    }
    name.push(".");
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}
