//! The table of crates in `docs/ARCHITECTURE.md`, and their READMEs.

use std::fs;

use crate::pages::{self, Page};

/// The published crates' folders, from the top of the table.
fn listed() -> Vec<String> {
    let text = Page::read("docs/ARCHITECTURE.md").text;
    let table = text.lines().skip_while(|line| !line.starts_with("| crate |")).skip(2);
    table.map_while(|line| line.split('`').nth(1)).map(str::to_owned).collect()
}

fn manifest(name: &str) -> toml::Table {
    let path = pages::root().join("crates").join(name).join("Cargo.toml");
    fs::read_to_string(path).unwrap().parse().unwrap()
}

#[test]
fn the_table_has_every_published_crate() {
    let listed = listed();
    for entry in fs::read_dir(pages::root().join("crates")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_published = manifest(&name)["package"].get("publish").is_none();
        assert_eq!(listed.contains(&name), is_published, "{name}");
    }
}

#[test]
fn a_crate_uses_only_those_above_it() {
    let listed = listed();
    for (position, name) in listed.iter().enumerate() {
        for package in manifest(name)["dependencies"].as_table().unwrap().keys() {
            if let Some(used) = package.strip_prefix("webmine-") {
                assert!(listed[..position].iter().any(|above| above == used), "{name} uses {used}");
            }
        }
    }
}

#[test]
fn each_readme_has_an_example() {
    for name in listed() {
        let language = if name == "cli" { "sh" } else { "rust" };
        assert!(!Page::read(format!("crates/{name}/README.md")).blocks(language).is_empty(), "{name}");
    }
}
