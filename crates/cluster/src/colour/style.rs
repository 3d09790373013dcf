//! The colours that a style sheet names.

use cssparser::color::{parse_hash_color, parse_named_color};
use cssparser::{ParseError, Parser, Token};

use super::Histogram;

/// Rules nested deeper than this are passed over.
const MAX_DEPTH: usize = 8;

/// Counts the hexadecimal, `rgb()` and named colours in the declarations of a sheet or a `style` attribute.
pub(crate) fn colours_in(css: &str) -> Histogram {
    let mut histogram = Histogram::default();
    block(&mut Parser::new(css), 0, false, &mut histogram);
    histogram
}

fn block(parser: &mut Parser, depth: usize, mut in_value: bool, histogram: &mut Histogram) {
    // `a:hover #fade {` reads like a declaration until its brace, so colours wait for their statement's end.
    let mut pending = Vec::new();
    while let Ok(token) = parser.next() {
        match token {
            Token::Colon => in_value = true,
            Token::Semicolon => {
                pending.drain(..).for_each(|colour| histogram.count(colour));
                in_value = false;
            }
            Token::Hash(digits) | Token::IDHash(digits) if in_value => {
                pending.extend(parse_hash_color(digits.as_bytes()).ok().map(|(r, g, b, _)| [r, g, b]));
            }
            Token::Ident(name) if in_value => {
                pending.extend(parse_named_color(name).ok().map(<[u8; 3]>::from))
            }
            Token::Function(name)
                if name.eq_ignore_ascii_case("rgb") || name.eq_ignore_ascii_case("rgba") =>
            {
                pending.extend(inside(parser, rgb).flatten());
            }
            Token::Function(_) if in_value && depth < MAX_DEPTH => {
                inside(parser, |parser| block(parser, depth + 1, true, histogram));
            }
            Token::CurlyBracketBlock if depth < MAX_DEPTH => {
                pending.clear();
                in_value = false;
                inside(parser, |parser| block(parser, depth + 1, false, histogram));
            }
            _ => {}
        }
    }
    pending.into_iter().for_each(|colour| histogram.count(colour));
}

/// Reads the block or function that the last token opened.
fn inside<T>(parser: &mut Parser, read: impl FnOnce(&mut Parser) -> T) -> Option<T> {
    parser.parse_nested_block(|parser| Ok::<_, ParseError<()>>(read(parser))).ok()
}

fn rgb(parser: &mut Parser) -> Option<[u8; 3]> {
    let mut levels = Vec::new();
    while let Ok(token) = parser.next() {
        match token {
            Token::Number { value, .. } => levels.push(*value as u8),
            Token::Percentage { unit_value, .. } => levels.push((unit_value * 255.0) as u8),
            _ => {}
        }
    }
    levels.first_chunk().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_come_from_values_and_not_from_selectors() {
        for (css, expected) in [
            ("a { color: #C00 }", "#cc0000"),
            ("a:hover #fade, .red { color: blue; }", "#0000ff"),
            ("@media print { p { background: RGBA(0, 128, 0, .5) } }", "#008000"),
            ("background: linear-gradient(#f80, #f80)", "#ff8800"),
            ("/* color: red */ #abc { margin: 0 }", ""),
        ] {
            let found: String = colours_in(css).palette().into_iter().map(|swatch| swatch.colour).collect();
            assert_eq!(found, expected, "{css}");
        }
    }
}
