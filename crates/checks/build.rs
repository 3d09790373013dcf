//! Turns each `rust` block of the manual into Rust, so that a stale one fails to compile or to run.
//!
//! Doctests would need hidden lines for `?`, which a repository's web view shows, and would link a program each.
//!
//! | a block | becomes, in `OUT_DIR` |
//! | --- | --- |
//! | of a crate's README | a test in `readmes.rs` |
//! | of a guide, which is a whole program | a file named after the guide |
//! | of any other page | a function in `manual.rs` |

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/pages.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod pages;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut manual, mut readmes) = (String::new(), String::new());
    println!("cargo::rerun-if-changed=../../docs");
    for page in pages::all() {
        println!("cargo::rerun-if-changed={}", pages::root().join(&page.path).display());
        let name = identifier(&page.path);
        for block in page.blocks("rust") {
            let (line, code) = (block.line, block.code);
            let signature = format!("fn {name}_line_{line}() -> Result<(), Box<dyn std::error::Error>>");
            if page.path.starts_with("docs/guides") {
                fs::write(out.join(format!("{name}.rs")), code)?;
            } else if page.path.starts_with("crates") {
                writeln!(readmes, "#[test]\n{signature} {{\n{code}Ok(())\n}}")?;
            } else {
                writeln!(manual, "{signature} {{\n{code}Ok(())\n}}")?;
            }
        }
    }
    fs::write(out.join("readmes.rs"), readmes)?;
    Ok(fs::write(out.join("manual.rs"), manual)?)
}

fn identifier(page: &Path) -> String {
    let name = page.with_extension("").to_string_lossy().to_lowercase();
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
