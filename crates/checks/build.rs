//! Turns each `rust` block of the manual into a function, so that a stale one fails to compile.
//!
//! Doctests would need hidden lines for `?`, which a repository's web view shows, and would link a program each.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut code = String::new();
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = Vec::new();
    for folder in ["../..", "../../docs"] {
        for entry in fs::read_dir(folder)? {
            pages.push(entry?.path());
        }
    }
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    for page in pages {
        println!("cargo::rerun-if-changed={}", page.display());
        let text = fs::read_to_string(&page)?;
        let mut lines = text.lines().zip(1..);
        while let Some((_, number)) = lines.find(|(line, _)| line.trim() == "```rust") {
            let block: Vec<_> =
                lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```").collect();
            let (name, block) = (identifier(&page), block.join("\n"));
            writeln!(code, "fn {name}_line_{number}() -> Result<(), Box<dyn std::error::Error>> {{")?;
            writeln!(code, "{block}\nOk(())\n}}")?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("manual.rs"), code)?)
}

fn identifier(page: &Path) -> String {
    let stem = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
