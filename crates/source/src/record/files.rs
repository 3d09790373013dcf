//! Pages as files, named so that a [`Mirror`](crate::Mirror) finds them by their addresses.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::Cause;
use crate::mirror::JOURNAL;

/// File systems take 255 bytes, and a hash and an extension may follow.
const NAME_BYTES: usize = 200;
/// What some file system forbids in a name.
const FORBIDDEN: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// Makes the folder, unless it holds something other than an earlier run's pages.
pub(super) fn prepare(folder: &Path) -> Result<(), Cause> {
    fs::create_dir_all(folder)?;
    if !folder.join(JOURNAL).exists() && fs::read_dir(folder)?.next().is_some() {
        return Err(Cause::Malformed("is not empty, and is not a crawl to go on with".into()));
    }
    Ok(())
}

/// Writes a page inside the folder. Where its name is taken by another page, it gets a hash added. Returns
/// the file's path.
pub(super) fn write(folder: &Path, url: &Url, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut path = folder.join(relative(url));
    // A kill may have left this very page, or an empty file for it.
    let is_free = match fs::read(&path) {
        Ok(old) => old.is_empty() || old == bytes,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    let is_usable = is_free && path.parent().is_some_and(|parent| fs::create_dir_all(parent).is_ok());
    if !is_usable {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        path = folder.join(format!("{stem}-{:016x}.html", xxh3_64(url.as_str().as_bytes())));
    }
    fs::write(&path, bytes)?;
    Ok(path)
}

/// `/news/` is `news/index.html`, `/about` is `about.html` and `/story.php?id=2` is `story.php@id=2.html`.
fn relative(url: &Url) -> PathBuf {
    let (folders, name) = url.path().rsplit_once('/').unwrap_or_default();
    let mut name = if name.is_empty() { "index.html".to_owned() } else { name.to_owned() };
    if let Some(query) = url.query() {
        name.extend(["@", query]);
    }
    let mut name = safe(&name);
    if !name.ends_with(".html") && !name.ends_with(".htm") {
        name.push_str(".html");
    }
    folders.split('/').filter(|part| !part.is_empty()).map(safe).chain([name]).collect()
}

/// One part of a path that is neither hidden nor a way out of its folder.
fn safe(part: &str) -> String {
    let decoded = percent_decode_str(part).decode_utf8().unwrap_or(part.into());
    let mut name = decoded.replace(|c: char| c.is_control() || FORBIDDEN.contains(&c), "_");
    if name.starts_with('.') {
        name.insert(0, '_');
    }
    if name.len() > NAME_BYTES {
        name = format!("{}-{:016x}", &name[..name.floor_char_boundary(NAME_BYTES)], xxh3_64(part.as_bytes()));
    }
    name
}
