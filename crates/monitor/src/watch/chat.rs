//! Messages as plain text that fits a chat service's limit.

use super::alert::{Alert, Link};
use super::channel::{Message, Note};

/// WeCom takes 2,048 bytes of text, the least of the four chat services. One alert gets no more on any of them.
pub(super) const SHORT_BYTES: usize = 2000;
/// The others take this much, for a note or for alerts that are folded.
pub(super) const LONG_BYTES: usize = 12_000;
/// Kept free for the count of what did not fit, and the id.
const TAIL_BYTES: usize = 60;
const TITLE_CHARS: usize = 120;
const LINE_CHARS: usize = 360;
const ID_CHARS: usize = 24;

/// What the messages say, as far as it fits, then how many articles, lines or alerts did not, and the id.
pub(super) fn text(messages: &[Message], max_bytes: usize) -> String {
    let chat = match messages {
        [Message::Alert(alert)] => Chat::of_alert(alert),
        [Message::Note(note)] => Chat::of_note(note, max_bytes),
        _ => Chat::of_folded(messages, max_bytes),
    };
    let mut text = chat.text;
    if chat.left_out > 0 {
        text += &format!("(+{})\n", chat.left_out);
    }
    let id = messages.first().map(Message::id).unwrap_or_default();
    text + "#" + &one_line(id, ID_CHARS)
}

/// The start of a text, with a space for each control character.
pub(super) fn one_line(text: &str, max_chars: usize) -> String {
    text.chars().take(max_chars).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A chat message that takes pieces while they fit.
struct Chat {
    text: String,
    bytes_left: usize,
    left_out: usize,
}

impl Chat {
    /// It starts with `webmine`, which can be a bot's keyword.
    fn new(max_bytes: usize) -> Self {
        Self { text: "webmine: ".into(), bytes_left: max_bytes - TAIL_BYTES, left_out: 0 }
    }

    /// Returns whether the piece fits.
    fn add(&mut self, piece: &str) -> bool {
        // What stands in for a bracket is two bytes longer.
        let size = piece.len() + 2 * piece.matches(['<', '>']).count();
        let fits = size <= self.bytes_left;
        if fits {
            self.bytes_left -= size;
            self.text += piece;
        }
        fits
    }

    /// The alert's message, and then the articles that the message does not link to.
    fn of_alert(alert: &Alert) -> Self {
        let mut chat = Self::new(SHORT_BYTES);
        let mut shown_lines = Vec::new();
        for line in lines(&alert.message) {
            if chat.add(&line) {
                shown_lines.push(line);
            }
        }
        let mut shown_articles = 0;
        for link in links(alert) {
            if shown_lines.contains(&url_line(link)) || chat.add(&title_and_url(link)) {
                shown_articles += 1;
            }
        }
        chat.left_out = alert.count.saturating_sub(shown_articles);
        chat
    }

    fn of_note(note: &Note, max_bytes: usize) -> Self {
        let mut chat = Self::new(max_bytes);
        for line in lines(&note.title).chain(lines(&note.text)) {
            // No line may follow a gap.
            if chat.left_out > 0 || !chat.add(&line) {
                chat.left_out += 1;
            }
        }
        chat
    }

    fn of_folded(messages: &[Message], max_bytes: usize) -> Self {
        let mut chat = Self::new(max_bytes);
        let count = messages.len();
        if messages.first().is_some_and(|first| webmine_core::is_chinese(&summary(first))) {
            chat.add(&format!("{count} 条预警，全部见报告。\n"));
        } else {
            chat.add(&format!("{count} alerts; the report has them all.\n"));
        }
        for message in messages {
            if !chat.add(&format!("\n{}", summary(message))) {
                chat.left_out += 1;
            }
        }
        chat
    }
}

/// An alert's first line and leading article, or a note's title.
fn summary(message: &Message) -> String {
    match message {
        Message::Alert(alert) => {
            let first_line = lines(&alert.message).next().unwrap_or_default();
            first_line + &links(alert).next().map(title_and_url).unwrap_or_default()
        }
        Message::Note(note) => lines(&note.title).collect(),
    }
}

/// Each line with its line end.
fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| one_line(line, LINE_CHARS) + "\n")
}

/// An alert's articles, those that raised it first.
fn links(alert: &Alert) -> impl Iterator<Item = &Link> {
    let news = || alert.news.iter().map(|news| &news.article);
    let others = alert.articles.iter().filter(move |link| !news().any(|news| news.id == link.id));
    news().chain(others)
}

fn title_and_url(link: &Link) -> String {
    one_line(&link.title, TITLE_CHARS) + "\n" + &url_line(link)
}

fn url_line(link: &Link) -> String {
    one_line(link.url.as_deref().unwrap_or_default(), SHORT_BYTES) + "\n"
}
