//! A scheduler of a few lines, for `webmine stage`.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};

use super::Folder;

const STAGES: [&str; 9] =
    ["annotate", "distinct", "decide", "offer", "verify", "join", "gather", "report", "finish"];

pub fn task(folder: &Folder, args: &[&str], lines: &str) -> Result<String, String> {
    let input = File::open(folder.write("task", lines).path("task")).unwrap();
    let ran = folder.command(&[&["stage"], args].concat()).stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if ran.status.success() { Ok(text(ran.stdout)) } else { Err(text(ran.stderr)) }
}

/// Runs each stage as up to `tasks` tasks, and returns the sorted lines of every address.
pub fn schedule(
    folder: &Folder,
    inputs: &[&str],
    tasks: u64,
    report_articles: &str,
    options: &[&str],
) -> BTreeMap<String, Vec<String>> {
    let inputs = inputs.iter().enumerate().map(|(at, path)| format!("{at}\t{}", json!(path)));
    let mut lines = BTreeMap::from([("annotate".to_owned(), inputs.collect::<Vec<_>>())]);
    for stage in STAGES {
        let mut parts = BTreeMap::<u64, String>::new();
        for line in &lines[stage] {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(line.split('\t').next());
            *parts.entry(hash % tasks).or_default() += &format!("{line}\n");
        }
        let args = match stage {
            "annotate" => [&[stage], options].concat(),
            "join" => vec![stage, "--report-articles", report_articles],
            "report" => [&[stage, "--out", "many"], options].concat(),
            _ => vec![stage],
        };
        for part in parts.values() {
            for line in task(folder, &args, part).unwrap().lines() {
                let (to, rest) = line.split_once('\t').unwrap();
                lines.entry(to.to_owned()).or_default().push(rest.to_owned());
            }
        }
        lines.values_mut().for_each(|lines| lines.sort());
    }
    lines
}

pub fn rows(lines: &[String]) -> Vec<Value> {
    lines.iter().map(|line| serde_json::from_str(line.split_once('\t').unwrap().1).unwrap()).collect()
}
