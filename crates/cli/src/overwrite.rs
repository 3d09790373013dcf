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
    let outputs: Vec<_> = OUTPUTS.into_iter().flat_map(|id| paths(matches, id)).collect();
    if outputs.is_empty() {
        return Ok(());
    }
    let inputs = inputs(matches);
    for (index, output) in outputs.iter().enumerate() {
        check_not_input(output, &inputs).map_err(|error| Usage(error.to_string()))?;
        if outputs[..index].contains(output) {
            return Err(Usage(format!("{}: is named for two results", output.display())));
        }
    }
    Ok(())
}

/// The files that the arguments name, and those that a folder of results or a configuration among them stands for.
fn inputs(matches: &ArgMatches) -> Vec<PathBuf> {
    let ids = matches.ids().map(clap::Id::as_str).filter(|id| !OUTPUTS.contains(id) && *id != UPDATED);
    let named: Vec<_> = ids.flat_map(|id| paths(matches, id)).collect();
    let mut inputs = named.clone();
    let results = paths(matches, "saved").into_iter().map(|folder| folder.join("articles.jsonl"));
    inputs.extend(results.filter(|file| file.exists()));
    let configs = paths(matches, "config");
    for path in &named {
        // A configuration that cannot be read is reported by the command.
        if (is_config(path) || configs.contains(path))
            && let Ok(config) = Config::load(path)
        {
            inputs.extend(config.sources().map(PathBuf::from));
            inputs.push(config.store);
        }
    }
    inputs
}

/// The values of an argument, if the command has it and it takes paths.
fn paths(matches: &ArgMatches, id: &str) -> Vec<PathBuf> {
    if let Ok(Some(paths)) = matches.try_get_many::<PathBuf>(id) {
        paths.cloned().collect()
    } else if let Ok(Some(names)) = matches.try_get_many::<OsString>(id) {
        names.map(PathBuf::from).collect()
    } else {
        Vec::new()
    }
}
