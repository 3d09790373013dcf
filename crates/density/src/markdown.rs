//! Blocks as CommonMark with GitHub's tables. A page's text stays text: it never becomes markup.

use std::fmt::Write;

use crate::{Block, Text};

pub(crate) fn render(blocks: &[Block]) -> String {
    let mut out = String::new();
    // The number of the latest item at each depth of the current list.
    let mut numbers: Vec<usize> = Vec::new();
    for block in blocks {
        let is_item = matches!(block, Block::Item { .. });
        if !out.is_empty() {
            out.push_str(if is_item && !numbers.is_empty() { "\n" } else { "\n\n" });
        }
        if !is_item {
            numbers.clear();
        }
        match block {
            Block::Paragraph(text) => inline(&mut out, text),
            Block::Heading { level, text } => {
                out.extend(std::iter::repeat_n('#', usize::from(*level)).chain([' ']));
                inline(&mut out, text);
            }
            Block::Item { ordered, depth, text } => {
                let depth = usize::from(*depth).min(numbers.len());
                numbers.resize(depth + 1, 0);
                numbers[depth] += 1;
                out.push_str(&"    ".repeat(depth));
                out.push_str(&if *ordered { format!("{}. ", numbers[depth]) } else { "- ".to_owned() });
                inline(&mut out, text);
            }
            Block::Quote(text) => {
                out.push_str("> ");
                inline(&mut out, text);
            }
            Block::Code(code) => {
                let longest = code.text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                let _ = write!(out, "{fence}\n{}\n{fence}", code.text);
            }
            Block::Table { rows } => table(&mut out, rows),
            Block::Image(image) => {
                out.push('!');
                link(&mut out, &image.alt, &image.url);
            }
        }
    }
    out
}

fn table(out: &mut String, rows: &[Vec<Text>]) {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    for (index, row) in rows.iter().enumerate() {
        out.push_str(if index == 0 { "|" } else { "\n|" });
        for cell in row {
            out.push(' ');
            inline(out, cell);
            out.push_str(" |");
        }
        // Only the header sets the width; later rows may be short.
        if index == 0 {
            let _ = write!(out, "{}\n|{}", "  |".repeat(width - row.len()), " --- |".repeat(width));
        }
    }
}

fn inline(out: &mut String, text: &Text) {
    let mut done = 0;
    for found in &text.links {
        let (Some(before), Some(label)) =
            (text.text.get(done..found.span.start), text.text.get(found.span.clone()))
        else {
            continue;
        };
        escape(out, before, done == 0);
        if out.ends_with('!') {
            out.insert(out.len() - 1, '\\');
        }
        link(out, label, &found.url);
        done = found.span.end;
    }
    escape(out, &text.text[done..], done == 0);
}

fn link(out: &mut String, label: &str, url: &str) {
    out.push('[');
    escape(out, label, false);
    out.push_str("](");
    let may_be_reference = url.contains(';');
    for c in url.chars() {
        if c <= ' ' || "()<>\\|\"".contains(c) {
            let _ = write!(out, "%{:02X}", c as u32);
        } else {
            out.push(c);
        }
        // `&colon;` in an address would be read as a character reference.
        if c == '&' && may_be_reference {
            out.push_str("amp;");
        }
    }
    out.push(')');
}

fn escape(out: &mut String, text: &str, opens_line: bool) {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next();
        let is_markup = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '|' | '~' => true,
            '&' => next.is_some_and(|next| next == '#' || next.is_ascii_alphabetic()),
            '#' => (opens_line && at == 0) || next.is_none(),
            '>' | '-' | '+' | '=' => opens_line && at == 0,
            '.' | ')' => opens_line && at == digits && digits > 0 && next.is_none_or(|next| next == ' '),
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(if matches!(c, '\n' | '\r') { ' ' } else { c });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_markup() {
        for (text, want) in [
            ("# 1 <b>x</b> [a](b) &amp; R & D", r"\# 1 \<b>x\</b> \[a\](b) \&amp; R & D"),
            ("1871. A good year - 2*3", r"1871\. A good year - 2\*3"),
            ("3.5 metres", "3.5 metres"),
        ] {
            assert_eq!(render(&[Block::Paragraph(text.to_owned().into())]), want);
        }
        assert_eq!(render(&[Block::Code("```".to_owned().into())]), "````\n```\n````");
    }
}
