//! The names of the fields that commands read.

/// Each name, and what Chinese spreadsheets and common exports call the same field.
const NAMES: [(&str, &[&str]); 9] = [
    ("id", &[]),
    ("title", &["标题", "標題", "headline"]),
    ("text", &["正文", "内容", "內容", "content", "body"]),
    ("published", &["发布时间", "發布時間", "发布日期", "發布日期"]),
    ("url", &["链接", "連結", "网址", "網址", "link"]),
    ("source", &["媒体", "媒體"]),
    ("label", &["类别", "類別", "分类", "分類"]),
    ("keywords", &["关键词", "關鍵詞"]),
    ("fields", &[]),
];

pub(super) fn synonyms(name: &str) -> &'static [&'static str] {
    NAMES.iter().find(|(known, _)| *known == name).map_or(&[], |(_, synonyms)| synonyms)
}

/// A known name in lower case, and any other as it is.
pub(super) fn canonical(name: &str) -> &str {
    NAMES.iter().map(|(known, _)| *known).find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
}

/// Whether a cell is a known name or a synonym, and so marks its line as a header.
pub(super) fn is_known(cell: &str) -> bool {
    let mut names = NAMES.iter().flat_map(|(known, synonyms)| synonyms.iter().chain([known]));
    names.any(|name| name.eq_ignore_ascii_case(cell))
}
