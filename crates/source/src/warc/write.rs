//! Writing WARC records.

use std::fmt::Write;
use std::io;

use data_encoding::BASE32;
use flate2::{Compress, Compression, FlushCompress, Status};
use jiff::Timestamp;
use sha1::{Digest, Sha1};
use url::Url;
use xxhash_rust::xxh3::xxh3_128;

/// Headers that describe a transfer that the stored body has left behind, or that hold the visitor's session.
const UNSTORED: [&str; 4] = ["content-encoding", "content-length", "transfer-encoding", "set-cookie"];
const WINDOW_BITS: u8 = 15;
/// Higher levels make compression the largest cost of a crawl.
const LEVEL: u32 = 1;
/// Room for a gzip member's header and trailer.
const GZIP_FRAME_BYTES: usize = 64;

/// An HTTP response to be stored.
pub(crate) struct Answer<'a> {
    pub url: &'a Url,
    pub status: u16,
    pub headers: &'a [(String, String)],
    /// Decoded. `None` if it was not read.
    pub body: Option<&'a [u8]>,
}

/// Makes the bytes of WARC 1.1 records, each a gzip member of its own if they are compressed.
pub(crate) struct Encoder {
    compress: Option<Compress>,
    record: Vec<u8>,
    count: u64,
}

impl Encoder {
    pub fn new(gzip: bool) -> Self {
        let compress = gzip.then(|| Compress::new_gzip(Compression::new(LEVEL), WINDOW_BITS));
        Self { compress, record: Vec::new(), count: 0 }
    }

    /// Appends a `warcinfo` record to `out`.
    pub fn info(&mut self, fields: &str, out: &mut Vec<u8>) -> io::Result<()> {
        let header = "WARC-Type: warcinfo\r\nContent-Type: application/warc-fields\r\n";
        self.encode(header, [fields.as_bytes(), &[]], out)
    }

    /// Appends a `response` record to `out`.
    pub fn response(&mut self, answer: &Answer, out: &mut Vec<u8>) -> io::Result<()> {
        let body = answer.body.unwrap_or_default();
        let reason = if answer.status == 200 { "OK" } else { "" };
        let mut http = format!("HTTP/1.1 {} {reason}\r\n", answer.status);
        for (name, value) in answer.headers {
            let is_unstored = UNSTORED.iter().any(|unstored| unstored.eq_ignore_ascii_case(name));
            if !is_unstored && !name.contains(['\r', '\n']) && !value.contains(['\r', '\n']) {
                http.extend([name, ": ", value, "\r\n"]);
            }
        }
        // Writing to a string cannot fail.
        let _ = write!(http, "content-length: {}\r\n\r\n", body.len());
        let header = format!(
            "WARC-Type: response\r\nWARC-Target-URI: {}\r\nWARC-Payload-Digest: sha1:{}\r\n{}\
             Content-Type: application/http; msgtype=response\r\n",
            answer.url,
            BASE32.encode(&Sha1::digest(body)),
            if answer.body.is_none() { "WARC-Truncated: unspecified\r\n" } else { "" },
        );
        self.encode(&header, [http.as_bytes(), body], out)
    }

    fn encode(&mut self, header: &str, block: [&[u8]; 2], out: &mut Vec<u8>) -> io::Result<()> {
        let now = Timestamp::now();
        self.count += 1;
        let id = uuid(&format!("{now} {} {} {header}", std::process::id(), self.count));
        let length = block[0].len() + block[1].len();
        let header = format!(
            "WARC/1.1\r\n{header}WARC-Record-ID: <urn:uuid:{id}>\r\nWARC-Date: {now:.0}\r\nContent-Length: {length}\r\n\r\n"
        );
        self.record.clear();
        for part in [header.as_bytes(), block[0], block[1], b"\r\n\r\n"] {
            self.record.extend_from_slice(part);
        }
        let Some(compress) = &mut self.compress else {
            out.extend_from_slice(&self.record);
            return Ok(());
        };
        compress.reset();
        loop {
            let rest = &self.record[compress.total_in() as usize..];
            out.reserve(self.record.len() / 2 + GZIP_FRAME_BYTES);
            if compress.compress_vec(rest, out, FlushCompress::Finish)? == Status::StreamEnd {
                return Ok(());
            }
        }
    }
}

/// A UUID of version 8, which is the one for hashes of one's own choosing.
fn uuid(unique: &str) -> String {
    let hex = format!("{:032x}", xxh3_128(unique.as_bytes()));
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
