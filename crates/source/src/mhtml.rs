//! A page that a browser saved with its pictures and styles as one MIME message.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders};
use memchr::memmem;
use url::Url;
use webmine_core::{Page, is_web, without_credentials};

use crate::Cause;

/// How many first bytes hold the message's header.
const HEADER_BYTES: usize = 4 << 10;

/// Whether bytes open with the header of a MIME message that holds a page.
pub(crate) fn is_mhtml(bytes: &[u8]) -> bool {
    let bytes = without_preamble(bytes);
    if !bytes.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEADER_BYTES)]).to_ascii_lowercase();
    let mut types = head
        .lines()
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("content-type:"));
    let is_page = |media: &str| {
        media.contains("multipart/related") || (media.contains("text/html") && head.contains("mime-version:"))
    };
    !head.starts_with("http/") && !head.starts_with("warc/") && types.any(is_page)
}

fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// The HTML page inside, with its address, charset and time of saving. Any other page stays as it is.
pub(crate) fn unpack(saved: Page) -> Result<Page, Cause> {
    if !is_mhtml(&saved.bytes) {
        return Ok(saved);
    }
    let malformed = |problem: &str| Cause::Malformed(format!("the MHTML file {problem}"));
    let raw = without_preamble(&saved.bytes);
    // The parser decodes every picture, and the page nearly always comes before them.
    let opening = up_to_second_part(raw).and_then(|opening| MessageParser::default().parse(opening));
    let message = match opening.filter(|opening| named_root(opening).is_some()) {
        Some(opening) => opening,
        None => MessageParser::default().parse(raw).ok_or_else(|| malformed("has no header"))?,
    };
    let root = named_root(&message).or_else(|| message.parts.iter().find(|part| is_html(part)));
    let root = root.ok_or_else(|| malformed("holds no HTML page"))?;
    // The parser's own text of a part ignores a charset that only `<meta>` declares.
    let body = raw.get(root.offset_body as usize..root.offset_end as usize).unwrap_or_default();
    let bytes = match root.content_transfer_encoding().map(str::to_ascii_lowercase).as_deref() {
        Some("quoted-printable") => quoted_printable_decode(body),
        Some("base64") => base64_decode(body),
        _ => Some(body.to_vec()),
    };
    let location = root.content_location().or_else(|| message.header_raw("Snapshot-Content-Location"));
    let url = location.and_then(|location| Url::parse(location.trim()).ok()).filter(is_web);
    let charset = root.content_type().and_then(|media| media.attribute("charset"));
    Ok(Page {
        id: saved.id.clone(),
        url: url.as_ref().map(without_credentials).or_else(|| saved.url.clone()),
        content_type: Some(
            charset.map_or("text/html".into(), |charset| format!("text/html; charset={charset}")),
        ),
        fetched: message.header_raw("Date").and_then(|date| date.parse().ok()),
        bytes: bytes.ok_or_else(|| malformed("has a damaged page"))?,
    })
}

/// The message as far as the delimiter that ends its first part.
fn up_to_second_part(raw: &[u8]) -> Option<&[u8]> {
    let header = MessageParser::default().parse_headers(raw)?;
    let delimiter = format!("\n--{}", header.content_type()?.attribute("boundary")?);
    let is_whole_line = |end: &usize| matches!(raw.get(*end), Some(b'\r' | b'\n'));
    let mut ends = memmem::find_iter(raw, &delimiter).map(|at| at + delimiter.len()).filter(is_whole_line);
    ends.nth(1).map(|end| &raw[..end])
}

/// The page that `start` names, or without one the first: frames follow the page itself.
fn named_root<'m>(message: &'m Message) -> Option<&'m MessagePart<'m>> {
    let start = message.content_type().and_then(|media| media.attribute("start"));
    let is_named =
        |part: &MessagePart| start.is_none_or(|id| part.content_id() == Some(id.trim_matches(['<', '>'])));
    message.parts.iter().find(|part| is_html(part) && is_named(part))
}

fn is_html(part: &MessagePart) -> bool {
    let subtype = part.content_type().and_then(|media| media.subtype());
    subtype.is_some_and(|subtype| {
        subtype.eq_ignore_ascii_case("html") || subtype.eq_ignore_ascii_case("xhtml+xml")
    })
}
