//! Reading within a size limit, and undoing HTTP's codings.

use std::io::{self, BufRead, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};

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
            "gzip" | "x-gzip" if packed.starts_with(GZIP_MAGIC) => {
                bytes = unpack_members(packed, limit)?;
                continue;
            }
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

/// Unpacks gzip as browsers do: a server may leave out the last trailer, stop after a flush, or print more after
/// the last member. Data that breaks off inside a block is cut short.
fn unpack_members(mut packed: &[u8], limit: usize) -> Result<Vec<u8>, Cause> {
    const FLUSH_MARK: &[u8] = b"\0\0\xff\xff";
    const TRAILER_BYTES: usize = 8;
    let mut plain = Vec::with_capacity(limit.min(packed.len() * 4));
    while packed.starts_with(GZIP_MAGIC) {
        let (start, is_flushed) = (plain.len(), packed.ends_with(FLUSH_MARK));
        let header = GzDecoder::new(packed);
        if header.header().is_none() {
            return Err(Cause::Cut);
        }
        packed = header.into_inner();
        match read_limited(DeflateDecoder::new(&mut packed), &mut plain, limit) {
            Err(Cause::Cut) if is_flushed => break,
            read => read?,
        }
        let Some((trailer, rest)) = packed.split_at_checked(TRAILER_BYTES) else { break };
        let mut checksum = flate2::Crc::new();
        checksum.update(&plain[start..]);
        if !trailer.starts_with(&checksum.sum().to_le_bytes()) {
            return Err(Cause::Malformed("the gzip data does not match its checksum".into()));
        }
        packed = rest;
    }
    Ok(plain)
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
