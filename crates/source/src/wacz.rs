//! WACZ: a zip file with WARCs in it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use flate2::bufread::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::Cause;
use crate::format::Format;
use crate::parallel::lock;

/// A WARC's name in the zip file, and its bytes.
pub(crate) type Member = (String, Box<dyn Read + Send>);

/// The WARCs, in the order of their names. Each is read where it lies.
pub(crate) fn members(file: File) -> Result<Vec<Member>, Cause> {
    let malformed = |error| Cause::Malformed(format!("cannot be read as a WACZ file: {error}"));
    let mut zip = ZipArchive::new(BufReader::new(file.try_clone()?)).map_err(malformed)?;
    let (file, mut members) = (Arc::new(Mutex::new(file)), Vec::<Member>::new());
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(malformed)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let Some(position) = member.data_start().filter(|_| Format::of_name(&name) == Format::Warc) else {
            continue;
        };
        let stored = Part { file: file.clone(), position }.take(member.compressed_size());
        members.push(match member.compression() {
            CompressionMethod::STORE => (name, Box::new(stored)),
            CompressionMethod::DEFLATE => (name, Box::new(DeflateDecoder::new(BufReader::new(stored)))),
            other => {
                return Err(Cause::Malformed(format!("{name} is compressed by {other}, which is not read")));
            }
        });
    }
    members.sort_by(|a, b| a.0.cmp(&b.0));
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
