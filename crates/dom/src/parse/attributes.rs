//! A tag's attributes: reading them, and the little of them that the tree builder must see.

use std::hash::BuildHasher;

use fearless_simd::Simd;
use foldhash::HashMap;
use foldhash::fast::FixedState;
use html5ever::tendril::StrTendril;
use html5ever::{LocalName, QualName, local_name, ns};

use super::arena::Arena;
use super::references::Place;
use super::search::{NotLowerCase, find};
use crate::record::{Attribute, Span};
use crate::{Error, Tag};

const SPACE: u8 = 1;
const SLASH: u8 = 2;
const CLOSE: u8 = 4;
const EQUALS: u8 = 8;
/// A byte of a value that is not kept as it stands.
const DECODED: u8 = 16;
const ENDS_NAME: u8 = SPACE | SLASH | CLOSE | EQUALS;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b' ' | b'\t' | b'\n' | b'\r' | b'\x0c' => SPACE,
            b'/' => SLASH,
            b'>' => CLOSE,
            b'=' => EQUALS,
            b'&' | 0 => DECODED,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// The offset of the first byte in a class of `stop`, and the classes of the bytes before it.
#[inline]
fn run(bytes: &[u8], mut at: usize, stop: u8) -> Option<(usize, u8)> {
    let mut seen = 0;
    loop {
        let class = CLASSES[usize::from(*bytes.get(at)?)];
        if class & stop != 0 {
            return Some((at, seen));
        }
        seen |= class;
        at += 1;
    }
}

#[inline]
fn skip(bytes: &[u8], mut at: usize, classes: u8) -> Option<usize> {
    while CLASSES[usize::from(*bytes.get(at)?)] & classes != 0 {
        at += 1;
    }
    Some(at)
}

/// Where a tag ends.
pub(super) struct TagEnd {
    pub offset: usize,
    pub self_closing: bool,
}

/// Adds the attributes from `at` on to the arena. Returns `None` if the source ends first or there are too many.
#[inline(always)]
pub(super) fn scan<S: Simd>(
    simd: S,
    bytes: &[u8],
    mut at: usize,
    has_nul: bool,
    arena: &mut Arena<'_>,
) -> Option<TagEnd> {
    let first = arena.attributes.len();
    // A one-word Bloom filter of the names so far, which spares most searches for a repeat.
    let mut names = 0u64;
    loop {
        // Nearly all attributes are spelt ` name="value"`, and each step tries that first.
        let start = match *bytes.get(at..)? {
            [b'>', ..] => return Some(TagEnd { offset: at + 1, self_closing: false }),
            [b' ', b'a'..=b'z', ..] => at + 1,
            _ => match skip(bytes, at, SPACE | SLASH)? {
                end if bytes[end] == b'>' => {
                    return Some(TagEnd { offset: end + 1, self_closing: bytes[end - 1] == b'/' });
                }
                start => start,
            },
        };
        at = find(simd, NotLowerCase, bytes, start);
        let (mut name, mut initial, mut value) = (Span::new(start, at), bytes[start], Span::default());
        if at > start && bytes[at..].starts_with(b"=\"") {
            (value, at) = quoted_value(simd, bytes, at + 2, b'"', has_nul, arena)?;
        } else {
            let (end, _) = run(bytes, at.max(start + 1), ENDS_NAME)?;
            if end > at {
                name = arena.fold_name(Span::new(start, end));
                initial = arena.strings.bytes(name)[0];
            }
            at = skip(bytes, end, SPACE)?;
            if bytes[at] == b'=' {
                let start = skip(bytes, at + 1, SPACE)?;
                (value, at) = match bytes[start] {
                    quote @ (b'"' | b'\'') => quoted_value(simd, bytes, start + 1, quote, has_nul, arena)?,
                    _ => bare_value(bytes, start, arena)?,
                };
            }
        }
        let bit = 1 << ((name.end - name.start + 5 * u32::from(initial)) % u64::BITS);
        if names & bit != 0 && !is_new(name, first, arena)? {
            continue;
        }
        names |= bit;
        arena.attributes.push(Attribute { name, value });
    }
}

/// The value from `start` to the closing quote, and the offset after that.
#[inline(always)]
fn quoted_value<S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
    quote: u8,
    has_nul: bool,
    arena: &mut Arena<'_>,
) -> Option<(Span, usize)> {
    let special = find(simd, [quote, b'&', b'\r'], bytes, start);
    if *bytes.get(special)? == quote && !has_nul {
        return Some((Span::new(start, special), special + 1));
    }
    let end = find(simd, [quote], bytes, special);
    Some((arena.decode(start..end, Place::Attribute), end + 1))
}

/// The value without quotes at `start`, and the offset after it.
fn bare_value(bytes: &[u8], start: usize, arena: &mut Arena<'_>) -> Option<(Span, usize)> {
    let (end, seen) = run(bytes, start, SPACE | CLOSE)?;
    let value =
        if seen & DECODED == 0 { Span::new(start, end) } else { arena.decode(start..end, Place::Attribute) };
    Some((value, end))
}

/// Whether no attribute from `first` on has this name. `None` if there are too many.
#[inline(never)]
fn is_new(name: Span, first: usize, arena: &mut Arena<'_>) -> Option<bool> {
    let (earlier, name) = (&arena.attributes[first..], arena.strings.bytes(name));
    arena.steps += earlier.len();
    if earlier.iter().any(|other| arena.strings.bytes(other.name) == name)
        && arena.steps <= arena.limits.max_steps
    {
        return Some(false);
    }
    if earlier.len() >= arena.limits.max_attributes {
        arena.refusal = Some(Error::TooManyAttributes(arena.limits.max_attributes));
        return None;
    }
    Some(true)
}

/// Makes what the tree builder sees of a start tag's attributes.
#[derive(Default)]
pub(super) struct Shown {
    /// The first attributes seen with each hash. The builder compares open formatting elements by
    /// their attributes, so equal ones must get one ticket.
    formatting: HashMap<u64, Span>,
}

impl Shown {
    /// Most elements take their attributes from the sink when the builder creates them. Those that it
    /// may copy or merge later carry a [`ticket`] instead.
    #[inline]
    pub fn of(
        &mut self,
        tag: Tag,
        foreign: bool,
        own: Span,
        arena: &mut Arena<'_>,
    ) -> Vec<html5ever::Attribute> {
        let mut shown = Vec::new();
        if own.start == own.end {
            return shown;
        }
        match tag {
            // Only one `<a>` is ever open, so none is compared.
            Tag::A | Tag::Html | Tag::Body => shown = vec![ticket(own)],
            _ if tag.is_formatting() => shown = vec![ticket(self.first_equal(own, arena))],
            _ => {}
        }
        // Equal formatting tags must be shown alike wherever they stand; of them, only `<font>` and `<a>` can
        // be foreign.
        let may_be_foreign = matches!(tag, Tag::Font | Tag::Svg | Tag::Math)
            || (foreign && (tag == Tag::A || !tag.is_formatting()));
        if may_be_foreign || tag == Tag::Input {
            let mut font_leaves_drawing = false;
            for attribute in &arena.attributes[own.range()] {
                let value = || StrTendril::from_slice(arena.strings.get(attribute.value));
                match (tag, arena.strings.get(attribute.name)) {
                    (Tag::Font, "color" | "face" | "size") => font_leaves_drawing = true,
                    (Tag::Input, name @ "type") | (Tag::Other, name @ "encoding") => {
                        shown.push(plain(name.into(), value()))
                    }
                    (_, name) if may_be_foreign && may_be_respelled(name) => {
                        shown.push(plain(name.into(), StrTendril::new()));
                    }
                    _ => {}
                }
            }
            if font_leaves_drawing {
                shown.push(plain(local_name!("color"), StrTendril::new()));
            }
        }
        shown
    }

    fn first_equal(&mut self, own: Span, arena: &mut Arena<'_>) -> Span {
        let pairs = |span: Span| {
            arena.attributes[span.range()]
                .iter()
                .map(|a| (arena.strings.bytes(a.name), arena.strings.bytes(a.value)))
        };
        let hash =
            pairs(own).fold(0, |sum: u64, pair| sum.wrapping_add(FixedState::default().hash_one(pair)));
        let first = *self.formatting.entry(hash).or_insert(own);
        let equal = first == own
            || (pairs(first).len() == pairs(own).len() && pairs(own).all(|a| pairs(first).any(|b| a == b)));
        arena.steps += own.range().len().pow(2);
        if equal { first } else { own }
    }
}

/// SVG and MathML give capitals to some all-letter names: `refX`, `refY`, and longer ones such as `viewBox`.
fn may_be_respelled(name: &str) -> bool {
    (name.len() >= "viewbox".len() || name.starts_with("ref"))
        && !matches!(name, "transform" | "focusable" | "version" | "opacity")
        && name.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Spells an SVG element's attributes as the builder would. Returns false, with nothing changed, if only it can tell.
pub(super) fn respell_for_drawing(own: Span, arena: &mut Arena<'_>) -> bool {
    let mut view_box = None;
    for index in own.range() {
        match arena.strings.get(arena.attributes[index].name) {
            "viewbox" => view_box = Some(index),
            name if may_be_respelled(name) => return false,
            _ => {}
        }
    }
    if let Some(index) = view_box {
        arena.attributes[index].name = arena.keep("viewBox");
    }
    true
}

#[inline]
fn plain(name: LocalName, value: StrTendril) -> html5ever::Attribute {
    html5ever::Attribute { name: QualName::new(None, ns!(), name), value }
}

/// A nameless attribute that holds a range of the arena's attributes, in eight seven-bit bytes so that
/// it needs no allocation.
#[inline]
fn ticket(span: Span) -> html5ever::Attribute {
    let number = u64::from(span.start) << 26 | u64::from(span.end - span.start);
    let digits: [u8; 8] = std::array::from_fn(|place| (number >> (7 * place)) as u8 & 0x7f);
    plain(local_name!(""), StrTendril::from_slice(str::from_utf8(&digits).unwrap_or_default()))
}

/// The range in a [`ticket`], if these attributes have one.
#[inline]
pub(super) fn redeem(shown: &[html5ever::Attribute]) -> Option<Span> {
    let ticket = shown.first().filter(|first| first.name.local == local_name!(""))?;
    let number = ticket.value.bytes().rev().fold(0, |number, digit| number << 7 | u64::from(digit));
    let start = (number >> 26) as u32;
    Some(Span { start, end: start + (number & ((1 << 26) - 1)) as u32 })
}
