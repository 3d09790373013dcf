//! The program of `docs/guides/rust-pipeline.md` prints what that page says.

use std::cell::RefCell;
use std::{env, fs};

use walkdir::WalkDir;

use crate::pages::{self, Page};

thread_local! {
    static PRINTED: RefCell<String> = RefCell::default();
}

/// Takes the place of the standard macro in the program, to keep what it prints.
macro_rules! println {
    ($($arguments:tt)*) => {
        super::PRINTED.with_borrow_mut(|printed| *printed += &format!("{}\n", format_args!($($arguments)*)))
    };
}

mod program {
    include!(concat!(env!("OUT_DIR"), "/docs_guides_rust_pipeline.rs"));

    pub fn run() {
        main().unwrap();
    }
}

#[test]
fn the_pipeline_guide_runs_on_the_sample_newsroom() {
    let (folder, newsroom) = (tempfile::tempdir().unwrap(), pages::root().join("examples/newsroom"));
    for entry in WalkDir::new(&newsroom) {
        let entry = entry.unwrap();
        let copy = folder.path().join("pages").join(entry.path().strip_prefix(&newsroom).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
    // No other test of this crate uses a relative path.
    env::set_current_dir(&folder).unwrap();
    program::run();
    env::set_current_dir(pages::root()).unwrap();

    let (printed, shown) = (PRINTED.take(), &Page::read("docs/guides/rust-pipeline.md").blocks("text")[0]);
    for line in shown.code.lines() {
        assert!(printed.contains(line), "{line}\nis not in\n{printed}");
    }
    assert!(folder.path().join("results/report.html").is_file());
}
