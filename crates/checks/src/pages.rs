//! The repository's Markdown pages.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::{DirEntry, WalkDir};

pub struct Page {
    /// From the repository's root.
    pub path: PathBuf,
    pub text: String,
}

/// A fenced block of code.
pub struct Block {
    /// The line of its opening fence.
    #[cfg_attr(test, allow(dead_code, reason = "only the build script names blocks"))]
    pub line: usize,
    pub code: String,
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Every page, in sorted order.
pub fn all() -> Vec<Page> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name != "target" && !name.starts_with('.')
    };
    let mut pages = Vec::new();
    for folder in ["", "benches", "crates", "docs", "examples"] {
        // Users make folders of their own at the root.
        let depth = if folder.is_empty() { 1 } else { usize::MAX };
        let walk = WalkDir::new(root().join(folder)).max_depth(depth).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_ours) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(Page::read(path.strip_prefix(root()).unwrap()));
            }
        }
    }
    pages
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let text = fs::read_to_string(root().join(&path)).unwrap();
        Self { path: path.as_ref().to_owned(), text }
    }

    fn parse(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    pub fn blocks(&self, language: &str) -> Vec<Block> {
        let (mut blocks, mut open) = (Vec::new(), None);
        for (event, bytes) in self.parse().into_offset_iter() {
            match (event, &mut open) {
                (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), _) if &*name == language => {
                    let line = self.text[..bytes.start].lines().count() + 1;
                    open = Some(Block { line, code: String::new() });
                }
                (Event::Text(text), Some(block)) => block.code.push_str(&text),
                (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
                _ => {}
            }
        }
        blocks
    }

    /// Where its links and pictures lead.
    pub fn links(&self) -> Vec<String> {
        let mut links = Vec::new();
        for event in self.parse() {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                links.push(dest_url.into_string());
            }
        }
        links
    }

    /// The anchors of its headings, as GitHub makes them.
    pub fn anchors(&self) -> Vec<String> {
        let (mut anchors, mut heading) = (Vec::new(), String::new());
        for event in self.parse() {
            match event {
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(text) | Event::Code(text) => heading.push_str(&text.to_lowercase()),
                Event::End(TagEnd::Heading(_)) => {
                    heading.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                    anchors.push(heading.replace(' ', "-"));
                }
                _ => {}
            }
        }
        anchors
    }
}
