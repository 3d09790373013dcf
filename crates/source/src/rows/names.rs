//! The names of the fields that commands read, and what people call them.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Each field, then what spreadsheets and monitoring services call it, the surest first. Spaces divide them.
const NAMES: [(&str, &str); 15] = [
    ("id", ""),
    (
        "title",
        "标题 新闻标题 文章标题 信息标题 报道标题 稿件标题 原文标题 资讯标题 内容标题 题目 题名 headline articletitle newstitle",
    ),
    (
        "text",
        "正文 正文内容 新闻正文 文章正文 新闻内容 文章内容 信息内容 报道内容 稿件内容 微博正文 微博内容 全文 内容 内文 文本 \
         fulltext articletext articlebody bodytext maintext content body",
    ),
    (
        "published",
        "发布时间 发表时间 发文时间 发稿时间 刊发时间 报道时间 新闻时间 发帖时间 发布日期 发表日期 发文日期 发稿日期 刊发日期 报道日期 \
         新闻日期 出版日期 见报日期 日期时间 日期 时间 publishedat datepublished publisheddate publishdate publishtime publishedtime \
         publicationdate datepublish pubdate pubtime datetime date timestamp time",
    ),
    ("url", "原文链接 文章链接 新闻链接 报道链接 原文地址 链接地址 链接 连结 网址 articleurl permalink link"),
    (
        "source",
        "媒体 媒体名称 发布媒体 刊发媒体 报道媒体 来源网站 网站名称 站点名称 来源媒体 媒体来源 网站 站点 公众号 来源 信息来源 新闻来源 \
         文章来源 稿件来源 出处 outlet publication publisher sourcename medianame mediaoutlet newspaper sitename",
    ),
    ("credit", "转载来源 转载自 原发媒体 首发媒体 稿源"),
    ("author", "作者 记者 撰稿 byline authors"),
    ("language", "语言 语种 lang"),
    ("label", "类别 分类 category"),
    ("keywords", "关键词 关键字"),
    ("summary", "摘要"),
    ("tone", "情感 情感倾向 情感属性 倾向性 调性 正负面 sentiment"),
    ("subjects", ""),
    ("fields", ""),
];

/// Beside another column for the outlet, these say whom it credits.
const CREDITS: [&str; 5] = ["来源", "信息来源", "新闻来源", "文章来源", "稿件来源"];

/// The traditional forms of the characters above, each before its simplified form.
const TRADITIONAL: &str = "標标題题聞闻報报訊讯資资內内發发佈布時时間间見见鏈链連连結结網网體体稱称來来點点眾众號号處处轉转載载記记語语種种類类別别關关鍵键詞词傾倾屬属調调負负";

/// The field that a name stands for. Of several names for one field, the lowest rank counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Meaning {
    pub field: &'static str,
    pub rank: u8,
    pub may_be_credit: bool,
}

static MEANINGS: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let mut meanings = HashMap::default();
    for (field, synonyms) in NAMES {
        for (name, rank) in std::iter::once(field).chain(synonyms.split_whitespace()).zip(0..) {
            meanings.insert(name, Meaning { field, rank, may_be_credit: CREDITS.contains(&name) });
        }
    }
    meanings
});

/// What a name means, in any letter case or script, however its words are joined, and with any note in brackets.
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    if let Some(&meaning) = MEANINGS.get(name) {
        return Some(meaning);
    }
    if name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    // A long text goes on in `text (2)`, which is no second name for it.
    let bare = match name.split_once(['(', '（']) {
        Some((bare, note)) if !note.starts_with(|c: char| c.is_ascii_digit()) => bare,
        _ => name,
    };
    let letters = bare.chars().filter(|&c| !c.is_whitespace() && !"_-:：*".contains(c));
    MEANINGS.get(letters.map(simplified).collect::<String>().as_str()).copied()
}

fn simplified(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    let mut pairs = TRADITIONAL.chars();
    while let (Some(traditional), Some(simplified)) = (pairs.next(), pairs.next()) {
        if traditional == c {
            return simplified;
        }
    }
    c
}

/// The fields that commands read.
pub(super) fn fields() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|(field, _)| *field)
}

/// A field's own name in lower case, and any other as it is.
pub(super) fn canonical(name: &str) -> &str {
    fields().find(|field| field.eq_ignore_ascii_case(name)).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_understood_as_people_write_them() {
        for (name, want) in [
            ("發佈時間", Some("published")),
            ("发布时间（北京）", Some("published")),
            ("Publish Date", Some("published")),
            ("published_at", Some("published")),
            ("標 題：", Some("title")),
            ("來源網站", Some("source")),
            ("text (2)", None),
            ("采集时间", None),
            ("tone_score", None),
        ] {
            assert_eq!(meaning(name).map(|meaning| meaning.field), want, "{name}");
        }
    }
}
