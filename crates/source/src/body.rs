//! Reading within a size limit, and undoing HTTP's codings.

use std::io::{self, BufRead, Read};

use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use crate::Cause;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";

const MAX_CODINGS: usize = 4;

/// Appends all of `reader` to `bytes`, which may not grow past `limit`.
pub(crate) fn read_limited(reader: impl Read, bytes: &mut Vec<u8>, limit: usize) -> Result<(), Cause> {
    let room = (limit.saturating_sub(bytes.len()) as u64).saturating_add(1);
    reader.take(room).read_to_end(bytes)?;
    if bytes.len() > limit { Err(Cause::TooLarge { limit }) } else { Ok(()) }
}

/// Replaces `line` by the next line, or by its first `limit` bytes. It is empty at the end of the data.
pub(crate) fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>, limit: usize) -> io::Result<()> {
    line.clear();
    while line.len() < limit {
        let buffer = reader.fill_buf()?;
        let buffer = &buffer[..buffer.len().min(limit - line.len())];
        let end = memchr::memchr(b'\n', buffer);
        let taken = end.map_or(buffer.len(), |end| end + 1);
        line.extend_from_slice(&buffer[..taken]);
        reader.consume(taken);
        if end.is_some() || taken == 0 {
            break;
        }
    }
    Ok(())
}

/// Unpacks `bytes` if they are a gzip file.
pub(crate) fn gunzip(bytes: Vec<u8>, limit: usize) -> Result<Vec<u8>, Cause> {
    decompress(bytes, "gzip", limit)
}

/// Undoes a `Content-Encoding`.
pub(crate) fn decompress(mut bytes: Vec<u8>, codings: &str, limit: usize) -> Result<Vec<u8>, Cause> {
    if codings.split(',').count() > MAX_CODINGS {
        return Err(Cause::Malformed(format!("the body is encoded more than {MAX_CODINGS} times")));
    }
    for coding in codings.rsplit(',') {
        let packed = bytes.as_slice();
        let decoder: Box<dyn Read> = match coding.trim().to_ascii_lowercase().as_str() {
            _ if packed.is_empty() => break,
            // Some crawlers unpack the body and keep the header.
            "gzip" | "x-gzip" if packed.starts_with(GZIP_MAGIC) => Box::new(MultiGzDecoder::new(packed)),
            "deflate" if packed[0] & 0x0f == 8 => Box::new(ZlibDecoder::new(packed)),
            "deflate" => Box::new(DeflateDecoder::new(packed)),
            "br" => Box::new(brotli_decompressor::Decompressor::new(packed, 1 << 14)),
            "zstd" | "compress" => {
                return Err(Cause::Malformed(format!("the content encoding `{coding}` is not supported")));
            }
            _ => continue,
        };
        let mut plain = Vec::with_capacity(limit.min(packed.len() * 4));
        read_limited(decoder, &mut plain, limit)?;
        bytes = plain;
    }
    Ok(bytes)
}

/// Joins the chunks of a chunked body; `None` if it is not one. A last chunk that is cut short is kept.
pub(crate) fn dechunk(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::with_capacity(rest.len());
    while let Some(end) = memchr::memchr(b'\n', rest) {
        let digits = str::from_utf8(&rest[..end]).ok()?.split(';').next()?.trim();
        let size = usize::from_str_radix(digits, 16).ok()?;
        if size == 0 {
            return Some(body);
        }
        rest = &rest[end + 1..];
        let (chunk, after) = rest.split_at(size.min(rest.len()));
        body.extend_from_slice(chunk);
        rest = after.trim_ascii_start();
    }
    (!body.is_empty()).then_some(body)
}
