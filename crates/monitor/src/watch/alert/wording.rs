//! An alert in Chinese or English words.

use webmine_core::Time;
use webmine_opinion::{Level, facts};

use super::message::{Alert, Cause, News};

/// A message tells of this many articles at most.
const MAX_ARTICLES: usize = 2;
const TITLE_CHARS: usize = 80;
/// In bytes, since a Chinese sentence says as much as an English one of three times its characters.
const SENTENCE_BYTES: usize = 360;

impl Alert {
    /// One line on why it was raised, which leads with what is new. An alert from a store of version 1 gives its message.
    pub fn describe(&self, chinese: bool) -> String {
        let Some(cause) = self.cause else { return self.message.clone() };
        let what = self.what_is_new(cause, chinese);
        let why = cause_in_words(cause, chinese);
        let (topic, count) = (one_line(&self.topic, TITLE_CHARS), self.count);
        let percent = (100.0 * self.negative_share).round();
        let articles = if count == 1 { "article" } else { "articles" };
        match (chinese, what.is_empty()) {
            (true, true) => format!("“{topic}”{why}：{count} 篇报道，负面占 {percent}%。"),
            (true, false) => format!("【{what}】“{topic}”{why}：{count} 篇报道，负面占 {percent}%。"),
            (false, true) => {
                format!("{} “{topic}”: {count} {articles}, {percent}% negative.", capitalised(why))
            }
            (false, false) => {
                format!("{}: {why} “{topic}” ({count} {articles}, {percent}% negative).", capitalised(&what))
            }
        }
    }

    /// The words, warning or facts that raised it; empty if there are none.
    fn what_is_new(&self, cause: Cause, chinese: bool) -> String {
        let facts: Vec<_> = self.news.iter().take(1).flat_map(|lead| &lead.facts).collect();
        match cause {
            Cause::Words => {
                let words: Vec<_> =
                    self.news.iter().flat_map(|news| &news.words).map(String::as_str).collect();
                words.join(if chinese { "、" } else { ", " })
            }
            Cause::Warning => warning(self.level.unwrap_or_default(), chinese).to_owned(),
            _ if cause == Cause::Turn || !facts.is_empty() => facts::describe(&facts, chinese),
            _ => String::new(),
        }
    }

    /// That line, and the title, sentence, outlet, time and link of the articles that raised it.
    pub(super) fn compose(&self, chinese: bool) -> String {
        let mut lines = vec![self.describe(chinese)];
        lines.extend(self.news.iter().take(MAX_ARTICLES).flat_map(News::lines));
        lines.join("\n")
    }
}

impl News {
    fn lines(&self) -> Vec<String> {
        let article = &self.article;
        let mut lines = vec![one_line(&article.title, TITLE_CHARS)];
        if self.sentence != article.title {
            let chars = self.sentence[..self.sentence.floor_char_boundary(SENTENCE_BYTES)].chars().count();
            lines.push(one_line(&self.sentence, chars));
        }
        let source = article.source.as_deref().map(|source| one_line(source, TITLE_CHARS));
        let details: Vec<_> = [source, article.published.map(clock)].into_iter().flatten().collect();
        lines.push(details.join(" · "));
        lines.extend(article.url.as_deref().map(|url| one_line(url, usize::MAX)));
        lines.retain(|line| !line.is_empty());
        lines
    }
}

fn cause_in_words(cause: Cause, chinese: bool) -> &'static str {
    let (zh, en) = match cause {
        Cause::New => ("有新事件", "a new event on"),
        Cause::Turn => ("有新进展", "a turn in"),
        Cause::Words => ("出现关注词", "words you watch for in"),
        Cause::Story => ("有新报道", "a new story on"),
        Cause::Growth => ("报道持续增多", "a growing event on"),
        Cause::Burst => ("报道量激增", "a burst on"),
        Cause::Warning => ("舆情预警升级", "a higher warning for"),
    };
    if chinese { zh } else { en }
}

fn warning(level: Level, chinese: bool) -> &'static str {
    let (zh, en) = match level {
        Level::Red => ("红色", "red"),
        Level::Orange => ("橙色", "orange"),
        Level::Yellow => ("黄色", "yellow"),
        Level::Blue | Level::None => ("蓝色", "blue"),
    };
    if chinese { zh } else { en }
}

/// `2025-03-07 15:05 +08:00`.
fn clock(time: Time) -> String {
    let Some(local) = time.local() else { return time.to_string() };
    let minutes = time.offset().seconds() / 60;
    let sign = if minutes < 0 { '-' } else { '+' };
    format!("{} {sign}{:02}:{:02}", local.strftime("%Y-%m-%d %H:%M"), minutes.abs() / 60, minutes.abs() % 60)
}

/// An article's text cannot start a line of its own in a message.
fn one_line(text: &str, max_chars: usize) -> String {
    let mut line: String = text
        .chars()
        .take(max_chars)
        .map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c })
        .collect();
    if text.chars().nth(max_chars).is_some() {
        line.push('…');
    }
    line
}

fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    match chars.next() {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => String::new(),
    }
}
