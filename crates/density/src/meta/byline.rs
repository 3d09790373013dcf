//! Who wrote an article, who published this copy, and whom the copy credits.

use webmine_core::{Url, site_of};

use super::Scene;
use super::headline::site_in_title;
use crate::layout::{Hints, head, position, tidy};

const AUTHOR_LABELS: &[&str] = &["作者", "撰文", "撰稿", "记者", "記者"];
const CREDIT_LABELS: &[&str] = &["来源", "來源", "稿源", "出处", "出處", "转自", "轉自", "Source"];
/// Labels that end the value before them, where markup leaves no space.
const OTHER_LABELS: &[&str] = &[
    "作者",
    "来源",
    "來源",
    "责任",
    "責任",
    "责编",
    "编辑",
    "編輯",
    "发布",
    "發布",
    "发表",
    "时间：",
    "時間",
    "日期",
    "字号",
    "字体",
    "浏览",
    "阅读",
    "点击",
    "分享",
    "我要",
    "报道",
    "報導",
    "報道",
    "通讯员",
    "实习生",
];
/// What stands before a label that is about a picture or a table, not the article.
const NOT_THE_ARTICLE: &[&str] =
    &["图片", "圖片", "图", "圖", "数据", "资料", "資料", "视频", "摄影", "Image ", "Photo ", "Data "];

impl Scene<'_> {
    pub fn author(&self, site: Option<&str>) -> Option<String> {
        let is_name = |name: &String| {
            (2..120).contains(&name.len())
                && Some(name.as_str()) != site
                && !name.contains("://")
                && !name.starts_with(|c: char| c.is_ascii_digit())
        };
        let linked = || Some(self.declared.linked.authors.join(", "));
        let shown = || self.labelled(AUTHOR_LABELS);
        let declared = || self.declared.author.map(|author| tidy(without_by(author).unwrap_or(author)));
        let marked = || {
            self.byline_lines()
                .filter(|&line| !self.is_elsewhere(line))
                .find_map(|line| self.marked_author(line))
        };
        // Chinese sites put their own name or an editor's number in `<meta name=author>`, so the text comes first.
        [&linked as &dyn Fn() -> Option<String>, &shown, &declared, &marked]
            .iter()
            .find_map(|find| find().filter(is_name))
    }

    pub fn credit(&self) -> Option<String> {
        self.labelled(CREDIT_LABELS).or_else(|| self.declared.credit.map(tidy))
    }

    /// The name that the site gives itself, or else its domain, or else the end of its title.
    pub fn source(&self, url: Option<&Url>, headline: &str) -> Option<String> {
        let named = self.declared.site_name.or(self.declared.linked.publisher.as_deref());
        named
            .or_else(|| url.and_then(site_of))
            .or_else(|| site_in_title(&self.declared.title, headline))
            .map(tidy)
    }

    /// The first value that follows one of `labels` in a byline.
    fn labelled(&self, labels: &[&str]) -> Option<String> {
        self.byline_lines().find_map(|line| {
            let text = self.layout.text_of(line);
            // In a paragraph, a byline is at one end.
            let ends = if text.len() <= 240 {
                [text, ""]
            } else {
                [head(text, 100), &text[text.ceil_char_boundary(text.len() - 80)..]]
            };
            let next = self.layout.lines.get(line + 1).map_or("", |_| self.layout.text_of(line + 1));
            // Most lines have neither a colon nor the 者 of a reporter or an author.
            let mut ends = ends
                .into_iter()
                .filter(|text| [":", "：", "︰", "者"].iter().any(|mark| text.contains(mark)));
            let value =
                ends.find_map(|text| labels.iter().find_map(|label| value_after(text, label, next)))?;
            (!self.is_elsewhere(line)).then(|| value.to_owned())
        })
    }

    fn marked_author(&self, line: usize) -> Option<String> {
        let (layout, text) = (self.layout, self.layout.text_of(line));
        let span = &layout.lines[line].span;
        let marks = layout.marks[layout.marks.partition_point(|mark| mark.span.end <= span.start)..].iter();
        let mut marks = marks
            .take_while(|mark| mark.span.end <= span.end)
            .filter(|mark| mark.hints.intersects(Hints::AUTHOR));
        let marked = marks
            .find_map(|mark| layout.text.get(mark.span.clone()).map(str::trim).filter(|name| name.len() > 3));
        let whole =
            (layout.hints_within(line, 1).intersects(Hints::AUTHOR) && text.len() < 40).then_some(text);
        let name = marked
            .map(|name| without_by(name).unwrap_or(name))
            .or(without_by(text).filter(|_| text.len() < 120))
            .or(whole)?;
        let end = ["|", "·", "•", ",", " - ", " on ", " Published", " Updated", "\n"]
            .iter()
            .filter_map(|mark| position(name, mark))
            .min();
        Some(tidy(&name[..end.unwrap_or(name.len())]))
            .filter(|name| !name.contains(|c: char| c.is_ascii_digit() || c == '：'))
    }
}

fn without_by(text: &str) -> Option<&str> {
    let labels = ["By ", "by ", "BY ", "By: ", "Written by ", "Posted by ", "Author: "];
    labels
        .iter()
        .find_map(|label| text.strip_prefix(label))
        .filter(|name| name.starts_with(char::is_uppercase))
}

/// The name after `来源：` or `（记者 `. `next` is the line after, for a label that stands alone.
fn value_after<'t>(text: &'t str, label: &str, next: &'t str) -> Option<&'t str> {
    let at = position(text, label)?;
    let (before, rest) = (&text[..at], &text[at + label.len()..]);
    let rest = rest.strip_prefix(['于', '於']).filter(|rest| rest.starts_with(['：', ':'])).unwrap_or(rest);
    let value = rest.trim_start_matches([' ', '：', ':', '︰', '/', '／', '|', '丨', '｜']);
    let has_colon = rest[..rest.len() - value.len()].contains(|c| c != ' ');
    // Without a colon, only brackets or a line to itself tell a reporter's byline from "记者获悉".
    let bracketed = before.rfind(['（', '(', '【', '〔']) > before.rfind(['）', ')', '】', '〕']);
    let is_byline =
        matches!(label, "记者" | "記者") && (bracketed || (value.len() < rest.len() && !text.contains('，')));
    if !(has_colon || is_byline) || NOT_THE_ARTICLE.iter().any(|word| before.ends_with(word)) {
        return None;
    }
    let value = if value.is_empty() && before.is_empty() && next.len() < 40 { next } else { value };
    let latin = value.starts_with(|c: char| c.is_ascii());
    let ends =
        |c: char| "|｜丨/／()（）[]【】〔〕，,。;；:：".contains(c) || (c == ' ' && !latin && !is_byline);
    let end = OTHER_LABELS
        .iter()
        .filter_map(|label| position(value, label))
        .chain(value.find(ends))
        .chain(position(value, "20"))
        .min();
    let value = value[..end.unwrap_or(value.len())].trim();
    Some(value).filter(|value| {
        (2..60).contains(&value.len()) && !matches!(*value, "未知" | "佚名" | "原创" | "http" | "https")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_where_the_next_field_starts() {
        for (text, label, want) in [
            ("2025-03-07 来源：南岸晨报 作者：林晓", "来源", Some("南岸晨报")),
            ("来源:南岸晨报编辑:周宁", "来源", Some("南岸晨报")),
            ("来源： 作者：林晓", "来源", None),
            ("图片来源：南岸晨报", "来源", None),
            ("资金来源于财政拨款", "来源", None),
            ("晨报讯（记者林晓 周宁）港口今晨复航，", "记者", Some("林晓 周宁")),
            ("记者从港务局获悉，", "记者", None),
            ("Source: Harbour Courier | Print", "Source", Some("Harbour Courier")),
        ] {
            assert_eq!(value_after(text, label, ""), want, "{text}");
        }
    }
}
