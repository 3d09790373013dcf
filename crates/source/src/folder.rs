//! Which of a folder's files are inputs.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::format::{Format, is_named_asset, stem};
use crate::notice::Omission;
use crate::{Error, Input, Kind, Place, Reader};

/// The files that together mark a folder as one that `analyze` wrote.
const MAIN_RESULTS: [&str; 3] = ["articles.jsonl", "topics.jsonl", "report.html"];
const OTHER_RESULTS: [&str; 4] = ["skipped.jsonl", "subjects.jsonl", "articles.csv", "articles.xlsx"];
const HOME_PAGES: [&str; 3] = ["index.html", "index.htm", "index.html.gz"];

/// A file that is to be read.
pub(crate) enum Member {
    /// A page's id and path.
    Page(String, PathBuf),
    /// A WARC, or rows or a feed if those are wanted.
    Input(Box<Input>),
}

/// What becomes of a file.
enum Verdict {
    Read(Member),
    Omit(Omission),
}

/// The files at any depth, in sorted order and without hidden ones.
pub(crate) struct Folder {
    pub root: PathBuf,
    walk: walkdir::IntoIter,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { walk: WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter(), root }
    }

    /// The next file to read. The reader's listener is told of those that are passed over.
    pub fn next(&mut self, reader: &Reader, only_pages: bool) -> Option<Result<Member, Error>> {
        loop {
            match self.next_file()?.and_then(|path| self.judge(path, reader, only_pages)) {
                Ok(Verdict::Read(member)) => return Some(Ok(member)),
                Ok(Verdict::Omit(omission)) => reader.listener.omit(omission),
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn judge(&self, path: PathBuf, reader: &Reader, only_pages: bool) -> Result<Verdict, Error> {
        if is_earlier_result(&path) {
            return Ok(Verdict::Omit(Omission::EarlierResult));
        }
        // Excel keeps a lock file such as `~$news.xlsx` beside an open workbook.
        if is_named_asset(&path) || stem(&path).starts_with("~$") {
            return Ok(Verdict::Omit(Omission::OtherFile));
        }
        let page = |path: PathBuf| Verdict::Read(Member::Page(id_in_folder(&self.root, &path), path));
        let named = Format::of_name(&path.to_string_lossy());
        if named == Format::Html {
            return Ok(page(path));
        }
        let input = reader.open(&path)?;
        // Any JSON object or word list could pass for rows, so those must be named as such, or start as articles.
        let is_rows = named.kind() == Kind::Rows || (input.kind() == Kind::Rows && input.names_text);
        Ok(match input.format {
            Format::Html => page(path),
            Format::Warc | Format::Wacz => Verdict::Read(Member::Input(Box::new(input))),
            _ if !is_rows && input.kind() != Kind::Feed => Verdict::Omit(Omission::OtherFile),
            _ if only_pages => Verdict::Omit(Omission::NoPage),
            _ if self.is_in_site(&path) => Verdict::Omit(Omission::SiteFile),
            _ => Verdict::Read(Member::Input(Box::new(input))),
        })
    }

    fn is_in_site(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        folders.any(|folder| HOME_PAGES.iter().any(|home| folder.join(home).is_file()))
    }

    fn next_file(&mut self) -> Option<Result<PathBuf, Error>> {
        loop {
            let entry = match self.walk.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let place = Place::input(error.path().unwrap_or(&self.root).display());
                    let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("a loop of links"));
                    return Some(Err(place.error(cause)));
                }
            };
            let hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            if hidden && entry.file_type().is_dir() {
                self.walk.skip_current_dir();
            } else if !hidden && entry.file_type().is_file() {
                return Some(Ok(entry.into_path()));
            }
        }
    }
}

/// Whether a file is one that `analyze` wrote, going by its name and its neighbours.
pub fn is_earlier_result(path: &Path) -> bool {
    MAIN_RESULTS.iter().chain(&OTHER_RESULTS).any(|name| path.ends_with(name))
        && MAIN_RESULTS.iter().all(|name| path.with_file_name(name).is_file())
}

/// A file's path inside `root`, with slashes and without its extension.
pub(crate) fn id_in_folder(root: &Path, path: &Path) -> String {
    let mut id = String::new();
    if let Some(folders) = path.strip_prefix(root).ok().and_then(Path::parent) {
        for folder in folders {
            id += &folder.to_string_lossy();
            id.push('/');
        }
    }
    id + &stem(path)
}
