//! The envelope around every stored model and index, and writes that are all or nothing.
//!
//! A file is `WEBMINE\0`, the kind's length (one byte) and name, the version (`u32`), the payload's
//! length (`u64`), the payload, and a CRC-32 of all that came before. Numbers are little-endian.
//!
//! ```
//! use webmine_learn::file::Format;
//!
//! const WEIGHTS: Format = Format::new("weights", 1);
//! let bytes = WEIGHTS.encode(&vec![0.5f32, 2.0])?;
//! assert_eq!(WEIGHTS.decode::<Vec<f32>>(&bytes)?, [0.5, 2.0]);
//! # Ok::<(), webmine_learn::file::Error>(())
//! ```

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const MAGIC: &[u8] = b"WEBMINE\0";
const DRAFT_PREFIX: &str = ".webmine-draft-";

/// Why a stored file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file system refused.
    #[error("{0}")]
    Io(io::Error),
    /// It does not start as webmine's files do.
    #[error("not a webmine model or index file")]
    Foreign,
    /// It holds something else.
    #[error("holds a {found}, where a {wanted} is needed")]
    Kind {
        /// What it holds.
        found: String,
        /// What was asked for.
        wanted: &'static str,
    },
    /// A later release wrote it.
    #[error("is in format version {found}, and this release reads up to {known}: upgrade webmine")]
    Newer {
        /// The file's version.
        found: u32,
        /// The newest version that this release reads.
        known: u32,
    },
    /// An earlier release wrote it, and the caller gave no way to read that version.
    #[error("is in format version {found}, and was read as version {known}")]
    Older {
        /// The file's version.
        found: u32,
        /// The version that was asked for.
        known: u32,
    },
    /// It ends early.
    #[error("is cut short: it ends after {found} bytes")]
    Cut {
        /// Its length.
        found: usize,
    },
    /// Its checksum or contents are wrong.
    #[error("is damaged: {0}")]
    Damaged(String),
    /// Any of the others, with the file's name.
    #[error("{}: {cause}", path.display())]
    At {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    /// Adds the file's name to the message.
    #[must_use]
    pub fn at(self, path: &Path) -> Self {
        Self::At { path: path.to_owned(), cause: Box::new(self) }
    }
}

/// A kind of stored file, at the version that this release writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    kind: &'static str,
    version: u32,
}

impl Format {
    /// `kind` is stored in the file and shown in messages, such as `"keyword model"`.
    ///
    /// # Panics
    /// If `kind` is longer than 255 bytes.
    pub const fn new(kind: &'static str, version: u32) -> Self {
        assert!(kind.len() <= u8::MAX as usize);
        Self { kind, version }
    }

    /// Wraps bytes in the envelope.
    pub fn seal(self, payload: &[u8]) -> Vec<u8> {
        let (version, length) = (self.version.to_le_bytes(), (payload.len() as u64).to_le_bytes());
        let parts =
            [MAGIC, &[self.kind.len() as u8], self.kind.as_bytes(), &version, &length, payload, &[0; 4]];
        let mut bytes = parts.concat();
        let end = bytes.len() - 4;
        let sum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&sum.to_le_bytes());
        bytes
    }

    /// Checks the envelope, and returns the version that it was written in and its payload. A format
    /// with several versions reads its older ones through this.
    ///
    /// # Errors
    /// If the bytes are cut short or damaged, hold something else or are of a later release.
    pub fn open(self, bytes: &[u8]) -> Result<(u32, &[u8]), Error> {
        let cut = || Error::Cut { found: bytes.len() };
        let rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| if MAGIC.starts_with(bytes) { cut() } else { Error::Foreign })?;
        let (&length, rest) = rest.split_first().ok_or_else(cut)?;
        let (kind, rest) = rest.split_at_checked(length.into()).ok_or_else(cut)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| cut())?;
        let (payload, rest) = rest.split_at_checked(length).ok_or_else(cut)?;
        let (sum, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        if !rest.is_empty() || crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*sum) {
            return Err(Error::Damaged("its checksum does not match".into()));
        }
        if kind != self.kind.as_bytes() {
            return Err(Error::Kind { found: String::from_utf8_lossy(kind).into_owned(), wanted: self.kind });
        }
        match u32::from_le_bytes(*version) {
            found if found > self.version => Err(Error::Newer { found, known: self.version }),
            found => Ok((found, payload)),
        }
    }

    /// A value as a whole file's bytes, in postcard.
    ///
    /// # Errors
    /// If the value cannot be serialised.
    pub fn encode<T: Serialize + ?Sized>(self, value: &T) -> Result<Vec<u8>, Error> {
        Ok(self.seal(&postcard::to_stdvec(value).map_err(|error| Error::Io(io::Error::other(error)))?))
    }

    /// The value in a whole file's bytes, which it may borrow from. A file of another version is refused.
    ///
    /// # Errors
    /// As [`open`](Self::open), and if they are of an older version or do not hold a `T`.
    pub fn decode<'a, T: Deserialize<'a>>(self, bytes: &'a [u8]) -> Result<T, Error> {
        self.decode_or(bytes, |older| Err(self.refuse(older)))
    }

    /// As [`decode`](Self::decode), with `upgrade` to read the earlier versions.
    ///
    /// # Errors
    /// As [`open`](Self::open), if they do not hold a `T`, or if the migration fails.
    pub fn decode_or<'a, T: Deserialize<'a>>(
        self,
        bytes: &'a [u8],
        upgrade: impl FnOnce(Payload<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (version, bytes) = self.open(bytes)?;
        let payload = Payload { version, bytes };
        if version == self.version { payload.decode() } else { upgrade(payload) }
    }

    fn refuse(self, older: Payload<'_>) -> Error {
        Error::Older { found: older.version, known: self.version }
    }

    /// Writes a value to a file, atomically.
    ///
    /// # Errors
    /// If the value cannot be serialised or the file cannot be written. The error names the path.
    pub fn save<T: Serialize + ?Sized>(self, path: impl AsRef<Path>, value: &T) -> Result<(), Error> {
        let path = path.as_ref();
        write_atomically(path, &self.encode(value)?).map_err(|error| Error::Io(error).at(path))
    }

    /// Reads a value from a file of this version.
    ///
    /// # Errors
    /// As [`decode`](Self::decode), or if the file cannot be read. The error names the path.
    pub fn load<T: DeserializeOwned>(self, path: impl AsRef<Path>) -> Result<T, Error> {
        self.load_or(path, |older| Err(self.refuse(older)))
    }

    /// As [`load`](Self::load), with `upgrade` to read the earlier versions.
    ///
    /// # Errors
    /// As [`decode_or`](Self::decode_or), or if the file cannot be read. The error names the path.
    pub fn load_or<T: DeserializeOwned>(
        self,
        path: impl AsRef<Path>,
        upgrade: impl FnOnce(Payload<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let path = path.as_ref();
        std::fs::read(path)
            .map_err(Error::Io)
            .and_then(|bytes| self.decode_or(&bytes, upgrade))
            .map_err(|error| error.at(path))
    }
}

/// The contents of a checked file.
#[derive(Debug, Clone, Copy)]
pub struct Payload<'a> {
    /// The version that it was written in.
    pub version: u32,
    bytes: &'a [u8],
}

impl<'a> Payload<'a> {
    /// The contents, as the type of that version.
    ///
    /// # Errors
    /// If the contents are no `T`.
    pub fn decode<T: Deserialize<'a>>(self) -> Result<T, Error> {
        postcard::from_bytes(self.bytes).map_err(|error| Error::Damaged(error.to_string()))
    }
}

/// Replaces a file with these bytes, or leaves it as it was.
///
/// # Errors
/// If the file cannot be written. An earlier one is then unchanged.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Removes the drafts that killed processes left in a folder that no other process is writing to.
///
/// # Errors
/// If the folder cannot be listed or a draft cannot be removed.
pub fn remove_drafts(folder: impl AsRef<Path>) -> io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// A buffered file that appears under its name only when it is [committed](Self::commit) whole.
#[derive(Debug)]
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl AtomicFile {
    /// Starts a hidden draft in the folder of `path`. Dropping it removes the draft.
    ///
    /// # Errors
    /// If no file can be made in its folder.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        // A rename would replace a link or a device itself.
        let path = path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned());
        if std::fs::metadata(&path).is_ok_and(|facts| !facts.is_file()) {
            return Err(io::Error::other("is not a regular file"));
        }
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; a result should be as readable as any new file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.prefix(DRAFT_PREFIX).tempfile_in(folder)?;
        if let Ok(old) = std::fs::metadata(&path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft: BufWriter::with_capacity(1 << 16, draft), path })
    }

    /// Waits until the draft is on disk, which is when a full disk shows at the latest.
    ///
    /// # Errors
    /// If the bytes cannot be written, as on a full disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.draft.flush()?;
        self.draft.get_ref().as_file().sync_all()
    }

    /// Gives the draft its name, once it is wholly on disk.
    ///
    /// # Errors
    /// If the bytes cannot be written or the file cannot be renamed.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        draft.persist(self.path).map(drop).map_err(|error| error.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format::new("note", 2);

    #[test]
    fn each_fault_is_named() {
        let bytes = NOTE.encode("text").unwrap();
        for end in 0..bytes.len() {
            assert!(matches!(NOTE.open(&bytes[..end]), Err(Error::Cut { .. })), "{end}");
            let mut changed = bytes.clone();
            changed[end] ^= 1;
            assert!(NOTE.open(&changed).is_err(), "{end}");
        }
        assert!(matches!(NOTE.open(b"PK\x03\x04"), Err(Error::Foreign)));
        assert!(matches!(Format::new("map", 2).open(&bytes), Err(Error::Kind { .. })));
        assert!(matches!(Format::new("note", 1).open(&bytes), Err(Error::Newer { found: 2, known: 1 })));
        assert_eq!(Format::new("note", 3).open(&bytes).unwrap().0, 2);
    }

    #[test]
    fn an_earlier_version_is_never_read_as_the_present_one() {
        let bytes = Format::new("note", 1).encode(&7u8).unwrap();
        assert!(matches!(NOTE.decode::<u8>(&bytes), Err(Error::Older { found: 1, known: 2 })));
        let upgrade = |older: Payload<'_>| Ok((older.version, older.decode::<u8>()?));
        assert_eq!(NOTE.decode_or(&bytes, upgrade).unwrap(), (1, 7));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        NOTE.save(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        NOTE.save(&link, "new").unwrap();
        assert_eq!(NOTE.load::<String>(&file).unwrap(), "new");
    }

    #[test]
    fn an_abandoned_draft_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note");
        NOTE.save(&path, "old").unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"half").unwrap();
        assert_eq!(NOTE.load::<String>(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
