//! Text that a reader does not see: hidden, moved off the screen, or noise against copying.

use foldhash::HashMap;
use webmine_dom::{Document, Node, Tag};

use super::spacing::head;

/// How much of a `style` attribute is read.
const LONGEST_STYLE: usize = 2048;
/// A longer `<style>` is the site's whole design, in which rules undo each other.
const LONGEST_SHEET: usize = 4 << 10;
/// How many `<style>` elements are read.
const MOST_SHEETS: usize = 8;
/// An offset of this many pixels puts an element off the screen.
const OFF_SCREEN: f32 = 999.0;
/// White print of at most this many pixels is not meant to be read.
const SMALL_PRINT: f32 = 10.0;

/// What a style does to text, the strongest last.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Visibility {
    #[default]
    Shown,
    /// White, which is unseen on most pages.
    White,
    /// Without size or colour. Elements inside it may set their own.
    Blank,
    Hidden,
}

impl Visibility {
    pub fn of_style(style: &str) -> Self {
        let style = head(style, LONGEST_STYLE);
        let (mut found, mut is_white, mut is_small) = (Self::Shown, false, false);
        for colon in memchr::memchr_iter(b':', style.as_bytes()) {
            let named = |name: &str| {
                let before = style.as_bytes()[..colon].trim_ascii_end();
                let start = before.len().saturating_sub(name.len());
                before[start..].eq_ignore_ascii_case(name.as_bytes())
                    && (start == 0 || before[start - 1] != b'-')
            };
            let value = style[colon + 1..].trim_ascii_start();
            let is =
                |word: &str| value.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
            // Most declarations are ruled out by their value's first byte.
            if !value.starts_with(|c: char| c.is_ascii_digit() || "nNhH-r#wW".contains(c)) {
                continue;
            }
            let is_far = || is("-") && number(&value[1..]) >= Some(OFF_SCREEN);
            if (is("none") && named("display"))
                || (is("hidden") && named("visibility"))
                || (is_far() && (named("left") || named("top")))
                || (is("rect(") && named("clip") && number(&value[5..]).is_some_and(|edge| edge <= 1.0))
            {
                return Self::Hidden;
            }
            if named("font-size") {
                let size = number(value);
                let is_in_pixels = value.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with("px");
                is_small = is_in_pixels && size <= Some(SMALL_PRINT);
                if size == Some(0.0) || (is_in_pixels && size == Some(1.0)) {
                    found = Self::Blank;
                }
            } else if named("color") {
                is_white = is("white")
                    || is("#ffffff")
                    || (is("#fff") && !value[4..].starts_with(char::is_alphanumeric));
            }
        }
        match is_white && !style.contains("background") {
            true if is_small => Self::Blank,
            true => found.max(Self::White),
            false => found,
        }
    }
}

/// The number that a value starts with.
fn number(value: &str) -> Option<f32> {
    value[..value.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(value.len())].parse().ok()
}

/// Whether the classes include a customary one of text for screen readers or editors alone.
pub(super) fn is_only_spoken(classes: &str) -> bool {
    const ENDINGS: [&str; 8] = [
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
        "screen-reader-only",
        "offscreen",
        "element-invisible",
        "mw-editsection",
    ];
    // `md:not-sr-only` and the like show it again on some screens.
    ENDINGS.iter().any(|name| classes.ends_with(name) || classes.starts_with(name)) && !classes.contains(':')
}

/// Whether a text is the random characters that forums add to each line, such as `7 k% R2 x( m; Q`.
pub(super) fn is_noise(text: &str) -> bool {
    let words = || text.split_ascii_whitespace();
    if !(9..=60).contains(&text.len()) || !text.is_ascii() || !words().all(|word| word.len() <= 2) {
        return false;
    }
    let mut marks: Vec<u8> = text.bytes().filter(u8::is_ascii_punctuation).collect();
    marks.sort_unstable();
    marks.dedup();
    let pairs = words().filter(|word| word.len() == 2).count();
    pairs >= 3 && pairs * 2 >= words().count() && marks.len() >= 2
}

/// What the page's own short style sheets do to single classes.
pub(super) struct Sheet<'d>(HashMap<&'d str, Visibility>);

impl<'d> Sheet<'d> {
    pub fn of(document: &'d Document) -> Self {
        let mut classes = HashMap::default();
        let sheets =
            document.nodes().filter(|node| node.tag() == Tag::Style && node.attr("media") != Some("print"));
        for sheet in sheets.map(Node::raw_text).take(MOST_SHEETS).filter(|sheet| sheet.len() <= LONGEST_SHEET)
        {
            // Rules inside `@media` hold on some screens only.
            let mut is_nested = false;

            for rule in sheet.split('}') {
                let Some((selectors, style)) = rule.split_once('{') else {
                    is_nested = false;
                    continue;
                };
                is_nested |= style.contains('{');
                let visibility = if is_nested { Visibility::Shown } else { Visibility::of_style(style) };
                for selector in selectors.split(',').filter(|_| visibility != Visibility::Shown) {
                    if let Some((tag, class)) = selector.trim().split_once('.')
                        && tag.bytes().all(|byte| byte.is_ascii_alphabetic())
                    {
                        classes.insert(class, visibility);
                    }
                }
            }
        }
        Self(classes)
    }

    pub fn visibility(&self, classes: &str) -> Visibility {
        classes
            .split_ascii_whitespace()
            .filter_map(|class| self.0.get(class).copied())
            .max()
            .unwrap_or_default()
    }
}
