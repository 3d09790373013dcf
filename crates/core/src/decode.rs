//! Bytes to text, for pages and feeds.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How many bytes of text the detector reads. It is slow, and markup tells it nothing.
const DETECTOR_SAMPLE: usize = 4 << 10;
/// It stops sooner, after so many bytes beyond ASCII, which are all that it learns from.
const DETECTOR_EVIDENCE: usize = 512;
/// How many broken sequences are read before bytes are judged to be UTF-8 or not.
const UTF8_SAMPLE: usize = 200;
/// UTF-8 has at least this many whole characters beyond ASCII for each broken one.
const WHOLE_PER_BROKEN: usize = 4;

/// A document's text, and the encoding that it was read in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// The text, without a byte-order mark. Stray bytes are U+FFFD.
    pub text: Cow<'a, str>,
    /// The encoding, which is also the one that the page's forms submit in.
    pub encoding: &'static Encoding,
}

/// Reads a page or feed in the encoding that it declares: by byte-order mark, by the charset of
/// `content_type`, or by its XML prolog or `<meta>`, however late that comes. With no label, chardetng guesses.
///
/// Labels lie, so one that the bytes contradict counts as absent: `gb2312` on UTF-8, and the reverse.
pub fn decode<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Decoded<'a> {
    if marked(bytes).is_none()
        && !bytes.is_ascii()
        && let Ok(text) = simdutf8::basic::from_utf8(bytes)
    {
        return Decoded { text: Cow::Borrowed(text), encoding: UTF_8 };
    }
    let encoding = marked(bytes).unwrap_or_else(|| {
        let header = content_type.and_then(|value| label_after(value.as_bytes(), b"charset"));
        // Servers send Latin-1 when nobody has told them the encoding.
        let (server_default, header) =
            if header == Some(WINDOWS_1252) { (header, None) } else { (None, header) };
        let own = std::iter::once_with(|| declared(bytes)).flatten();
        let mut labels = header.into_iter().chain(own).chain(server_default);
        // Markup in UTF-16 is full of zero bytes.
        let fits = |label: &&'static Encoding| ![UTF_16LE, UTF_16BE].contains(label) || bytes.contains(&0);
        if bytes.is_ascii() {
            labels.find(fits).unwrap_or(UTF_8)
        } else if is_cut_utf8(bytes) {
            UTF_8
        } else {
            labels.filter(fits).find(|&label| label != UTF_8).unwrap_or_else(|| detect(bytes))
        }
    });
    Decoded { text: encoding.decode_with_bom_removal(bytes).0, encoding }
}

/// Whether the bytes are UTF-8 but for a few cut characters. Other encodings almost never are by chance.
fn is_cut_utf8(bytes: &[u8]) -> bool {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks().take(UTF8_SAMPLE) {
        whole += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    whole >= broken * WHOLE_PER_BROKEN
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample(bytes), false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The first lines and texts between tags that are not all ASCII.
fn sample(mut rest: &[u8]) -> Vec<u8> {
    let (mut sample, mut evidence) = (Vec::with_capacity(DETECTOR_SAMPLE), 0);
    loop {
        let first = Encoding::ascii_valid_up_to(rest);
        if first == rest.len() {
            return sample;
        }
        let start = memchr::memrchr3(b'<', b'>', b'\n', &rest[..first]).map_or(0, |edge| edge + 1);
        let end =
            memchr::memchr3(b'<', b'>', b'\n', &rest[first..]).map_or(rest.len(), |edge| first + edge + 1);
        for &byte in &rest[start..end] {
            sample.push(byte);
            evidence += usize::from(!byte.is_ascii());
            if sample.len() == DETECTOR_SAMPLE || evidence == DETECTOR_EVIDENCE {
                return sample;
            }
        }
        rest = &rest[end..];
    }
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
            ("<meta charset=gb2312>", Some("text/html; charset=ISO-8859-1"), GBK, SIMPLIFIED),
            ("<meta charset=iso-8859-1>", None, WINDOWS_1252, "café"),
        ] {
            let page = format!("{head}{body}");
            let bytes = encoding.encode(&page).0;
            assert_eq!(decode(&bytes, header), Decoded { text: page.as_str().into(), encoding }, "{body}");
        }
    }

    #[test]
    fn the_detector_reads_text_and_no_more_than_it_needs() {
        assert_eq!(sample(b"<p>plain</p><p>caf\xe9 noir</p>\n\xe0 la"), b"caf\xe9 noir<\xe0 la");
        assert_eq!(sample(&[0xb0; 2 * DETECTOR_EVIDENCE]).len(), DETECTOR_EVIDENCE);
        assert_eq!(sample(&b"a long word and one \xe9 ".repeat(400)).len(), DETECTOR_SAMPLE);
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
