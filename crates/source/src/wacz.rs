//! WACZ: a zip file with WARCs in it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use flate2::bufread::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::Cause;
use crate::format::Format;
use crate::parallel::lock;

/// A WARC in the zip file.
pub(crate) struct Member {
    pub name: String,
    pub bytes: Box<dyn Read + Send>,
}

/// The WARCs, in the order of their names. Each is read where it lies.
pub(crate) fn members(file: File) -> Result<Vec<Member>, Cause> {
    let malformed = |error| Cause::Malformed(format!("cannot be read as a WACZ file: {error}"));
    let mut zip = ZipArchive::new(BufReader::new(file.try_clone()?)).map_err(malformed)?;
    let file = Arc::new(Mutex::new(file));
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(malformed)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if Format::of_name(&name) != Format::Warc {
            continue;
        }
        let Some(position) = member.data_start() else { continue };
        let stored = Part { file: file.clone(), position }.take(member.compressed_size());
        let bytes: Box<dyn Read + Send> = match member.compression() {
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(BufReader::new(stored))),
            other => {
                return Err(Cause::Malformed(format!("{name} is compressed by {other}, which is not read")));
            }
        };
        members.push(Member { name, bytes });
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    if members.is_empty() { Err(Cause::Malformed("holds no WARC".into())) } else { Ok(members) }
}

/// A shared file, from a position of its own.
struct Part {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl Read for Part {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}
