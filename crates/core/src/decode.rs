//! Bytes to text, for pages and feeds.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How many bytes of text the detector reads. It is slow, and markup tells it nothing.
const DETECTOR_SAMPLE: usize = 4 << 10;

/// A document's text, and the encoding that it was read in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// The text, without a byte-order mark. Stray bytes are U+FFFD.
    pub text: Cow<'a, str>,
    /// The encoding, which is also the one that the page's forms submit in.
    pub encoding: &'static Encoding,
}

/// Reads a page or feed in the encoding that it declares: by byte-order mark, by the charset of
/// `content_type`, or by its XML prolog or `<meta>`, however late that comes.
///
/// Labels lie, so one that the bytes contradict counts as absent. With no label, text that is UTF-8
/// is read as such and the rest is left to chardetng.
pub fn decode<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Decoded<'a> {
    let read =
        |encoding: &'static Encoding| Decoded { text: encoding.decode_with_bom_removal(bytes).0, encoding };
    if let Some(encoding) = marked(bytes) {
        return read(encoding);
    }
    let header = content_type.and_then(|value| label_after(value.as_bytes(), b"charset"));
    let mut labels = header.into_iter().chain(std::iter::once_with(|| declared(bytes)).flatten());
    if bytes.is_ascii() {
        let usable = |e: &&'static Encoding| {
            e.is_ascii_compatible()
                || *e == ISO_2022_JP
                || (bytes.contains(&0) && e.output_encoding() == UTF_8)
        };
        return read(labels.find(usable).unwrap_or(UTF_8));
    }
    // Other encodings almost never form UTF-8 by chance, so such bytes contradict every other label.
    if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
        return Decoded { text: Cow::Borrowed(text), encoding: UTF_8 };
    }
    may_be_utf8(bytes)
        .then_some(UTF_8)
        .into_iter()
        .chain(labels.filter(|e| e.is_ascii_compatible() || bytes.contains(&0)))
        .map(read)
        .find(|decoded| !contradicted(decoded))
        .unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let texts = bytes.split_inclusive(|byte| b"<>\n".contains(byte)).filter(|text| !text.is_ascii());
            detector.feed(&texts.flatten().copied().take(DETECTOR_SAMPLE).collect::<Vec<_>>(), false);
            read(detector.guess(None, Utf8Detection::Allow))
        })
}

/// A wrong encoding breaks far more than one in five of the characters beyond ASCII; a cut or
/// pasted snippet breaks far fewer.
fn contradicted(Decoded { text, encoding }: &Decoded<'_>) -> bool {
    let bytes = text.as_bytes();
    let beyond_ascii = bytes.iter().filter(|&&b| b >= 0xc0).count();
    if *encoding == WINDOWS_1252 {
        // Servers' default label can decode any byte, but its accented letters seldom come in runs.
        let in_runs = bytes.windows(2).filter(|pair| pair[0] >= 0x80 && pair[1] >= 0xc0).count();
        return in_runs > 8 && in_runs * 2 > beyond_ascii;
    }
    // Big5 read as GBK falls into the private use area, whose first byte is 0xee.
    let broken =
        memchr::memmem::find_iter(bytes, "\u{fffd}").count() + memchr::memchr_iter(0xee, bytes).count();
    broken * 5 > beyond_ascii
}

/// Whether there is UTF-8 among the first two hundred breaks, which spares decoding most other pages twice.
fn may_be_utf8(bytes: &[u8]) -> bool {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks().take(200) {
        whole += chunk.valid().bytes().filter(|&b| b >= 0xc0).count();
        broken += 1;
    }
    broken < 200 || whole > broken
}

/// The encoding that the first bytes show: a byte-order mark, or `<?` in UTF-16.
fn marked(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [b'<', 0, b'?', 0, ..] => Some(UTF_16LE),
        [0, b'<', 0, b'?', ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    }
}

/// The first label in an XML prolog or a `<meta>` tag outside comments.
fn declared(mut rest: &[u8]) -> Option<&'static Encoding> {
    loop {
        rest = &rest[memchr::memchr(b'<', rest)? + 1..];
        let key: &[u8] = match rest.get(..4)? {
            [b'!', b'-', b'-', _] => {
                rest = &rest[memchr::memmem::find(rest, b"-->")?..];
                continue;
            }
            b"?xml" => b"encoding",
            name if name.eq_ignore_ascii_case(b"meta") => b"charset",
            _ => continue,
        };
        let (tag, after) = rest.split_at(memchr::memchr(b'>', rest)?);
        if let Some(encoding) = label_after(tag, key) {
            // A label that could be read as ASCII is not in UTF-16, whatever it says.
            return Some(encoding.output_encoding());
        }
        rest = after;
    }
}

/// The encoding named by `key=label`, with or without quotes.
fn label_after(text: &[u8], key: &[u8]) -> Option<&'static Encoding> {
    let at = text.windows(key.len()).position(|window| window.eq_ignore_ascii_case(key))?;
    let value = text[at + key.len()..].trim_ascii_start().strip_prefix(b"=")?;
    let label = value.split(|b| b" \t\r\n\"';,/?".contains(b)).find(|part| !part.is_empty())?;
    Encoding::for_label_no_replacement(label)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK};

    use super::*;

    const SIMPLIFIED: &str = "市图书馆本周起延长开放时间，读者可以在晚上九点之前办理借书和还书手续。";
    const TRADITIONAL: &str = "市圖書館本週起延長開放時間，讀者可以在晚上九點之前辦理借書和還書手續。";

    #[test]
    fn reads_the_true_encoding_whatever_the_labels() {
        let late = format!("<style>{}</style><meta charset=big5>", " ".repeat(20_000));
        for (head, header, encoding, body) in [
            ("<meta charset='gb2312'>", None, GBK, SIMPLIFIED),
            ("<META content=\"text/html; Charset=GBK\">", None, GBK, "镕"),
            ("<?xml version='1.0' encoding='big5'?>", None, BIG5, "館"),
            (late.as_str(), None, BIG5, "館"),
            ("<!-- <meta charset=big5> --><meta charset=gbk>", None, GBK, "馆"),
            ("<meta charset=big5>", Some("text/html; charset=\"gbk\""), GBK, "馆"),
            ("<meta charset=gbk>", Some("text/html; charset=utf-8"), GBK, "图书馆"),
            ("<meta charset=gb2312>", None, UTF_8, SIMPLIFIED),
            ("<meta charset=utf-8>", None, GBK, SIMPLIFIED),
            ("<meta charset=utf-16>", None, UTF_8, "plain"),
            ("", None, BIG5, TRADITIONAL),
            ("<meta charset=gb2312>", None, BIG5, TRADITIONAL),
            ("<meta charset=gb2312>", Some("text/html; charset=ISO-8859-1"), GBK, SIMPLIFIED),
            ("<meta charset=us-ascii>", None, GBK, SIMPLIFIED),
            ("<meta charset=iso-8859-1>", None, WINDOWS_1252, "café"),
        ] {
            let page = format!("{head}{body}");
            let bytes = encoding.encode(&page).0;
            assert_eq!(decode(&bytes, header), Decoded { text: page.as_str().into(), encoding }, "{body}");
        }
    }

    #[test]
    fn a_byte_order_mark_wins_and_is_dropped() {
        assert_eq!(decode(b"\xef\xbb\xbfa", Some("text/html; charset=gbk")).text, "a");
        assert_eq!(decode(b"\xff\xfea\0", None).text, "a");
    }

    #[test]
    fn a_cut_character_costs_only_itself() {
        let bytes = [SIMPLIFIED.as_bytes(), b"\xe5\x9b..."].concat();
        assert_eq!(decode(&bytes, None).text, format!("{SIMPLIFIED}\u{fffd}..."));
    }
}
