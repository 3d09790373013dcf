//! Who wrote an article, who published this copy, and whom the copy credits.

use webmine_core::{Url, site_of};

use super::Scene;
use super::names::{self, without_by};
use super::title::site_in_title;
use crate::layout::{Hints, has, head, position, tidy};

/// A line that opens with "By" is a byline up to this many bytes.
const BYLINE: usize = 160;
/// How many marked names of one line are read.
const MOST_MARKS: usize = 12;
const AUTHOR_LABELS: &[&str] = &["作者", "撰文", "撰稿", "文/", "文｜", "记者", "記者"];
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
        let checked = |names: &str| names::checked(names).filter(|names| Some(names.as_str()) != site);
        let all = |names: &mut dyn Iterator<Item = &str>| {
            let mut names: Vec<String> =
                names.filter_map(|name| checked(&tidy(without_by(name).unwrap_or(name)))).collect();
            names.dedup();
            // Scholarly pages write each name as "Roe, Ada".
            let mark = if names.iter().any(|name| name.contains(',')) { "; " } else { ", " };
            (!names.is_empty()).then(|| names.join(mark))
        };
        let marked = |line: usize| checked(&self.marked_author(line)?).filter(|_| !self.is_elsewhere(line));
        let is_author = |key: &str| key.contains("author") && !key.ends_with("id") || key == "byline";
        // Chinese sites put their own name or an editor's number in `<meta name=author>`, so the text comes first.
        all(&mut self.declared.linked.authors.iter().map(String::as_str))
            .or_else(|| checked(&self.labelled(AUTHOR_LABELS)?))
            .or_else(|| all(&mut self.declared.authors.iter().copied()))
            .or_else(|| self.byline_lines().find_map(marked))
            .or_else(|| {
                self.facts.iter().filter(|(key, _)| is_author(key)).find_map(|(_, name)| checked(name))
            })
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
            let has_mark = |text: &&str| {
                has(text, ":")
                    || (!text.is_ascii()
                        && ["：", "︰", "者", "文/", "文｜"].iter().any(|mark| has(text, mark)))
            };
            let mut ends = ends.into_iter().filter(has_mark);
            let value =
                ends.find_map(|text| labels.iter().find_map(|label| value_after(text, label, next)))?;
            (!self.is_elsewhere(line)).then(|| value.to_owned())
        })
    }

    fn marked_author(&self, line: usize) -> Option<String> {
        let (layout, text) = (self.layout, self.layout.text_of(line));
        let span = &layout.lines[line].span;
        let marks = layout.marks[layout.marks.partition_point(|mark| mark.span.end <= span.start)..].iter();
        let marks = marks
            .take_while(|mark| mark.span.end <= span.end)
            .filter(|mark| mark.hints.intersects(Hints::AUTHOR));
        let marked = marks.filter_map(|mark| layout.text.get(mark.span.clone()));
        let mut marked: Vec<&str> = marked
            .map(str::trim)
            .filter(|name| name.len() > 3 && !names::is_by(name))
            .take(MOST_MARKS)
            .collect();
        // An element comes after those inside it, and is of no use if it only wraps them.
        marked.dedup_by(|outer, inner| outer.contains(*inner));
        let follows_by = line > 0 && names::is_by(layout.text_of(line - 1)) && layout.lines[line].links < 2;
        let is_whole =
            text.len() < BYLINE / 3 && (follows_by || layout.hints_within(line, 1).intersects(Hints::AUTHOR));
        let listed = without_by(text).filter(|_| text.len() < BYLINE).map(names::leading);
        let names = match listed {
            Some(listed) if marked.first().is_none_or(|first| listed.starts_with(&format!("{first},"))) => {
                listed
            }
            _ if !marked.is_empty() => {
                let names = marked.iter().map(|name| names::leading(without_by(name).unwrap_or(name)));
                let mut names = names.filter(|name| is_worded(name) && names::checked(name).is_some());
                let first = names.next()?;
                names
                    .filter(|name| names::is_person(name))
                    .fold(first, |all, name| if all.contains(&name) { all } else { format!("{all}, {name}") })
            }
            _ if is_whole => names::leading(text),
            _ => return None,
        };
        is_worded(&names).then_some(names)
    }
}

fn is_worded(names: &str) -> bool {
    !names.contains(|c: char| c.is_ascii_digit() || c == '：')
}

/// The name after `来源：` or `（记者 `. `next` is the line after, for a label that stands alone.
fn value_after<'t>(text: &'t str, label: &str, next: &'t str) -> Option<&'t str> {
    let at = position(text, label)?;
    let (before, rest) = (&text[..at], &text[at + label.len()..]);
    let rest = rest.strip_prefix(['于', '於']).filter(|rest| rest.starts_with(['：', ':'])).unwrap_or(rest);
    let value = rest.trim_start_matches([' ', '：', ':', '︰', '/', '／', '|', '丨', '｜']);
    // 文/ opens a byline, but ends 中文/英文.
    let is_marked = label.ends_with(['/', '｜'])
        && !before.ends_with(|c: char| c.is_alphabetic() && c != '图' && c != '圖');
    let has_colon = is_marked || rest[..rest.len() - value.len()].contains(|c| c != ' ');
    // Without a colon, only brackets or a line to itself tell a reporter's byline from "记者获悉".
    let bracketed = before.rfind(['（', '(', '【', '〔']) > before.rfind(['）', ')', '】', '〕']);
    let is_byline =
        matches!(label, "记者" | "記者") && (bracketed || (value.len() < rest.len() && !text.contains('，')));
    if !(has_colon || is_byline) || NOT_THE_ARTICLE.iter().any(|word| before.ends_with(word)) {
        return None;
    }
    let value = if value.is_empty() && before.is_empty() && next.len() < 40 { next } else { value };
    let latin = value.starts_with(|c: char| c.is_ascii());
    let ends = |c: char| "|｜丨/／()（）[]【】〔〕，,。;；:：".contains(c);
    let is_between_names = |at: usize, mark: &str| {
        let next = value[at + mark.len()..].split(|c| c == ' ' || ends(c)).next();
        matches!(mark, "，" | ",") && AUTHOR_LABELS.contains(&label) && next.is_some_and(is_coauthor)
    };
    let end = OTHER_LABELS
        .iter()
        .filter_map(|label| position(value, label))
        .chain(value.match_indices(ends).find(|&(at, mark)| !is_between_names(at, mark)).map(|(at, _)| at))
        .chain(position(value, "20"))
        .min();
    let (value, after) = value.split_at(end.unwrap_or(value.len()));
    // A word before a colon is the next label.
    let value = if after.starts_with([':', '：']) {
        value.rsplit_once(' ').map_or(value, |(start, _)| start)
    } else {
        value
    };
    let value = value.trim();
    // A space ends a Chinese value, unless it stands between the names of authors.
    let is_people = AUTHOR_LABELS.contains(&label) && !latin;
    let goes_on = |at: usize| is_people && value[at + 1..].split(' ').next().is_some_and(is_coauthor);
    let end = value.match_indices(' ').map(|(at, _)| at).find(|&at| !latin && !is_byline && !goes_on(at));
    Some(&value[..end.unwrap_or(value.len())]).filter(|value| {
        (2..60).contains(&value.len()) && !matches!(*value, "未知" | "佚名" | "原创" | "http" | "https")
    })
}

/// Whether the word after an author's name is another name, and not the next field's label.
fn is_coauthor(word: &str) -> bool {
    names::is_chinese_name(word) && Hints::all().phrases_in(word) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_where_the_next_field_starts() {
        for (text, label, want) in [
            ("2025-03-07 来源：南岸晨报 作者：林晓", "来源", Some("南岸晨报")),
            ("作者：林晓 周宁 举报", "作者", Some("林晓 周宁")),
            ("作者：林晓，周宁 编辑：石磊", "作者", Some("林晓，周宁")),
            ("2025-03-07 文/林晓", "文/", Some("林晓")),
            ("中文/英文", "文/", None),
            ("作者：林晓 人气：35", "作者", Some("林晓")),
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
