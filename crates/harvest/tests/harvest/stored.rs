//! The files that earlier releases wrote.

use std::path::Path;

use webmine_harvest::Harvester;

use crate::site::{SIZE, Site, from, home, plain, run};

#[test]
fn version_1_opens_and_foreign_files_are_left_alone() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::new(plain));
    let (out, log) = (folder.path().join("v1.jsonl"), folder.path().join("v1.jsonl.progress"));
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let settings = || Harvester::default().queries(2).out(out.clone());
    let refusal = || run(settings(), &site).0.unwrap_err().to_string();
    let in_folder = run(Harvester::default().out(folder.path().to_owned()), &site);
    assert!(in_folder.0.unwrap_err().to_string().contains("not a regular file"));
    std::fs::copy(stored.join("v1.jsonl"), &out).unwrap();
    assert!(refusal().contains("is there already"));
    let entries = std::fs::read_to_string(stored.join("v1.jsonl.progress")).unwrap();
    for (from, to, cause) in
        [(":1,", ":3,", "version 3"), ("port.", "quay.", "quay.example"), ("done", "?", "line 3")]
    {
        std::fs::write(&log, entries.replace(from, to)).unwrap();
        assert!(refusal().contains(cause), "{cause}");
    }
    std::fs::write(&log, format!("\u{feff}{}", entries.replace('\n', "\r\n\r\n"))).unwrap();
    let held = settings().start(&site, &home()).unwrap();
    assert!(refusal().contains("another harvest"));
    drop(held);
    let (_, seen) = run(settings(), &site);
    assert_eq!((&*site.asked()[0], seen.steps[0].total), ("/find POST q=harbour&page=2", SIZE - 2));
}

#[test]
fn version_2_opens() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::new(plain));
    for name in ["v2.jsonl", "v2.jsonl.progress"] {
        std::fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name),
            folder.path().join(name),
        )
        .unwrap();
    }
    let (_, seen) = run(from(&["harbour"]).queries(2).out(folder.path().join("v2.jsonl")), &site);
    assert_eq!((seen.articles.len(), seen.steps[0].total), (SIZE - 2, SIZE - 1));
}
