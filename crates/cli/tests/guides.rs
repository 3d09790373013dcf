//! Follows the guides as a reader does.
//!
//! A guide's `sh` blocks are run in one shell. Each line of a `text` block must be in the output of the commands
//! before it. Any other block is saved, under the name in backticks that ends the sentence before it.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::Folder;
use common::server::{Reply, serve};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The address that stands for the reader's own site.
const LIVE_SITE: &str = "https://shop.example/";
/// Printed before the output of each block of commands.
const SEPARATOR: &str = "--- next block";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[derive(Default)]
struct Guide {
    script: String,
    /// For each block of commands, the lines that the guide shows of its output.
    shown: Vec<String>,
}

impl Guide {
    fn read(name: &str) -> Self {
        let page = fs::read_to_string(repository().join("docs/guides").join(name)).unwrap();
        let (mut guide, mut file, mut events) = (Self::default(), String::new(), Parser::new(&page));
        while let Some(event) = events.next() {
            match event {
                Event::Code(code) => file = code.into_string(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let mut code = String::new();
                    while let Some(Event::Text(text)) = events.next() {
                        code += &text;
                    }
                    guide.add(&language, &code, &file);
                }
                _ => {}
            }
        }
        guide
    }

    fn add(&mut self, language: &str, code: &str, file: &str) {
        match language {
            "sh" => {
                self.script += &format!("echo '{SEPARATOR}'\n{code}");
                self.shown.push(String::new());
            }
            "text" => *self.shown.last_mut().unwrap() += code,
            _ => self.script += &format!("cat > '{file}' <<'END'\n{code}END\n"),
        }
    }

    /// Runs it in a folder that has the samples, and returns that folder.
    fn follow(&self) -> Folder {
        let folder = Folder::new();
        let start = r#"exec 2>&1; cp -R "$SAMPLES" examples; webmine() { "$WEBMINE" "$@"; }"#;
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("{start}\n{}", self.script)]).current_dir(folder.path(""));
        shell.env("SAMPLES", repository().join("examples")).env("WEBMINE", env!("CARGO_BIN_EXE_webmine"));
        let output = shell.env("NO_PROXY", "*").env("no_proxy", "*").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{printed}");

        let outputs: Vec<_> = printed.split(SEPARATOR).skip(1).collect();
        assert_eq!(outputs.len(), self.shown.len());
        for (output, shown) in outputs.iter().zip(&self.shown) {
            for line in shown.lines() {
                assert!(output.contains(line), "{line}\nis not in{output}");
            }
        }
        folder
    }
}

#[test]
fn monitor_a_company() {
    for (guide, work) in [("monitor-a-company.md", "quillon"), ("monitor-a-company.zh.md", "lanjing")] {
        let folder = Guide::read(guide).follow();
        assert!(folder.path(&format!("{work}/results/report.html")).is_file());
        let bad_news = folder.rows(&["tone", &format!("{work}/bad-news.xlsx")]);
        assert_eq!(bad_news.len(), 5, "{guide}");
    }
}

#[test]
fn turn_a_site_into_a_table() {
    let address = serve(|path, _| {
        let file = if path == "/" { "index.html" } else { &path[1..] };
        let page = fs::read_to_string(repository().join("examples/shop.example").join(file));
        Some(page.map_or_else(|_| Reply::missing(), Reply::html))
    });
    let mut guide = Guide::read("site-to-table.md");
    guide.script = guide.script.replace(LIVE_SITE, &format!("{address}/ --delay 0"));
    let folder = guide.follow();
    for table in ["shop-0.csv", "live-0.csv", "again-0.csv"] {
        assert_eq!(folder.read(table).lines().count(), 13, "{table} has a header and twelve teas");
    }
}
