//! The pages lead where they say, and each can be reached.

use std::path::Path;

use crate::pages::{self, Page};

/// The links of a page that lead to no file or heading of the repository.
fn broken(page: &Page) -> Vec<String> {
    let leads_somewhere = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
        pages::root().join(&target).exists()
            && (anchor.is_empty() || Page::read(target).anchors().iter().any(|known| known == anchor))
    };
    let mut links = page.links();
    links.retain(|link| !link.contains("://") && !leads_somewhere(link));
    links
}

#[test]
fn no_link_or_anchor_is_broken() {
    let mut faults = Vec::new();
    for page in pages::all() {
        faults.extend(broken(&page).iter().map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let text = "[a](glossary.md#glossary) [b](glossary.md#none) ![c](none.png) `[d](code.md)`".into();
    assert_eq!(broken(&Page { path: "docs/new.md".into(), text }), ["glossary.md#none", "none.png"]);
}

#[test]
fn each_page_of_the_manual_is_in_an_index() {
    let mut listed = Vec::new();
    for index in ["docs/README.md", "docs/evaluation/README.md"].map(Path::new) {
        listed.push(index.to_owned());
        listed.extend(Page::read(index).links().iter().map(|link| index.with_file_name(link)));
    }
    for page in pages::all().iter().filter(|page| page.path.starts_with("docs")) {
        assert!(listed.contains(&page.path), "{} is in no index", page.path.display());
    }
}
