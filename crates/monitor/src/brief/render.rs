//! A brief as Markdown, HTML and plain text. Text from articles stays text in each.

use askama::Template;
use webmine_source::printable;
use webmine_text::with_single_spaces;

use super::{Brief, Item};

#[derive(Template)]
#[template(path = "brief.html")]
struct Page<'a> {
    brief: &'a Brief,
}

impl Brief {
    /// As a page fit for mail: its styles are inline, and it has no script or picture.
    pub fn html(&self) -> String {
        printable(&Page { brief: self }.to_string()).into_owned() + "\n"
    }

    /// As Markdown, with GitHub's tables.
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", escaped(&self.title)), escaped(&self.totals)];
        for section in &self.sections {
            blocks.push(format!("## {}", section.heading));
            let items = section.items.iter().map(markdown_item);
            // The note explains the table, or else says what the list leaves out.
            if let [header, rows @ ..] = &section.table[..] {
                blocks.push(markdown_table(header, rows));
                blocks.push(section.note.clone());
                blocks.extend(items);
            } else {
                blocks.extend(items);
                blocks.push(section.note.clone());
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }

    /// As plain text without its title, for a chat message or the other part of a mail.
    pub fn text(&self) -> String {
        let mut lines = vec![self.totals.clone()];
        for section in &self.sections {
            lines.extend([String::new(), format!("== {} ==", section.heading)]);
            if let [header, rows @ ..] = &section.table[..] {
                for row in rows {
                    let figures: Vec<_> =
                        header.iter().zip(row).skip(1).map(|(name, cell)| format!("{name} {cell}")).collect();
                    lines.push(format!("{}: {}", row[0], figures.join(", ")));
                }
            }
            for Item { lead, title, url, details, .. } in &section.items {
                let lead = if lead.is_empty() { String::new() } else { format!("[{lead}] ") };
                lines.push(format!("- {lead}{title} ({details})"));
                lines.extend(url.clone());
            }
            if !section.note.is_empty() {
                lines.push(section.note.clone());
            }
        }
        lines.iter().map(|line| one_line(line) + "\n").collect()
    }
}

/// A table whose first column names things and whose others are figures.
fn markdown_table(header: &[String], rows: &[Vec<String>]) -> String {
    let line = |cells: &[String]| {
        let cells: Vec<_> = cells.iter().map(|cell| escaped(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines = vec![line(header), format!("| --- |{}", " --: |".repeat(header.len() - 1))];
    lines.extend(rows.iter().map(|row| line(row)));
    lines.join("\n")
}

fn markdown_item(Item { lead, title, url, details, quote }: &Item) -> String {
    let lead = if lead.is_empty() { String::new() } else { format!("**{}** · ", escaped(lead)) };
    let title = match url {
        Some(url) => format!("[{}](<{}>)", escaped(title), url.replace('\\', "%5C")),
        None => escaped(title),
    };
    let quote = if quote.is_empty() { String::new() } else { format!("\n  > {}", escaped(quote)) };
    format!("- {lead}{title} — {}{quote}", escaped(details))
}

fn one_line(text: &str) -> String {
    with_single_spaces(&printable(text))
}

/// Text in which nothing is Markdown or HTML, even at the start of a line.
fn escaped(text: &str) -> String {
    let text = one_line(text);
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        // `- a`, `1. a` or `1) a`.
        let opens_list = if at == 0 { "-+=".contains(c) } else { at == digits && ".)".contains(c) };
        if opens_list || "\\`*_[]<>#|~&$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
