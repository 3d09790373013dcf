//! The check, for every command alike, that it would not write over a file that it reads.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ArgMatches;
use webmine::monitor::Config;
use webmine::source::check_not_input;

use crate::shell::{Usage, is_config};

/// The options that name a file to write. Every other path is read.
const OUTPUTS: [&str; 6] = ["out", "stats", "map", "wrappers", "opml", "state"];
/// The model that `train site` takes up is meant to be replaced.
const UPDATED: &str = "update";

pub fn check(mut matches: &ArgMatches) -> Result<(), Usage> {
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    let paths = |id: &str| -> Vec<PathBuf> {
        let paths = matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().cloned();
        paths
            .chain(
                matches.try_get_many::<OsString>(id).ok().flatten().into_iter().flatten().map(PathBuf::from),
            )
            .collect()
    };
    let read = matches.ids().map(clap::Id::as_str).filter(|id| !OUTPUTS.contains(id) && *id != UPDATED);
    let mut inputs: Vec<_> = read.flat_map(paths).collect();
    let results = paths("saved").into_iter().map(|folder| folder.join("articles.jsonl"));
    inputs.extend(results.filter(|file| file.exists()));
    let outputs: Vec<_> = OUTPUTS.into_iter().flat_map(paths).collect();
    if !outputs.is_empty() {
        // A configuration that cannot be read is reported by the command.
        for config in inputs
            .clone()
            .iter()
            .filter(|path| is_config(path) || paths("config").contains(path))
            .flat_map(Config::load)
        {
            inputs.extend(config.sources().map(PathBuf::from).chain([config.store.clone()]));
        }
    }
    for (index, output) in outputs.iter().enumerate() {
        check_not_input(output, &inputs).map_err(|error| Usage(error.to_string()))?;
        if outputs[..index].contains(output) {
            return Err(Usage(format!("{}: is named for two results", output.display())));
        }
    }
    Ok(())
}
