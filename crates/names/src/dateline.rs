//! Datelines and source lines: where a dispatch's own words begin, and whom it credits.

use std::ops::Range;

use webmine_text::is_han;

/// Headlines, captions and a summary may come before a dateline. It starts within this many bytes.
const OPENING_BYTES: usize = 900;
/// A source line lies within this many bytes of either end of a body.
const EDGE_BYTES: usize = 240;
/// The most characters of an outlet and a place together.
const LONGEST_HEAD: usize = 24;
const LONGEST_BYLINE_BYTES: usize = 120;
const OUTLET_ENDINGS: [&str; 17] = [
    "社",
    "网",
    "網",
    "报",
    "報",
    "在线",
    "新闻",
    "新聞",
    "客户端",
    "财经",
    "科技",
    "之家",
    "周刊",
    "电视台",
    "本台",
    "体育",
    "娱乐",
];
const SOURCE_LABELS: [&str; 6] = ["来源", "來源", "稿源", "转自", "转载自", "Source"];
/// What may stand before a source label without changing what it is the source of.
const OF_THE_ARTICLE: [&str; 7] = ["文章", "本文", "稿件", "新闻", "内容", "信息", "原文"];
const NEXT_LABELS: [&str; 9] = ["作者", "责任", "責任", "责编", "编辑", "編輯", "记者", "发布时间", "原标题"];

/// The opening of a dispatch, which says who filed it, where and when: `某某社青屿3月1日电(记者某某)`, `本报讯`,
/// `ALDER (Wire) -`.
///
/// ```
/// let body = "南岸社青屿3月7日电(记者林晓)渡轮今晨复航。";
/// let dateline = webmine_names::Dateline::find(body).unwrap();
/// assert_eq!((dateline.outlet, &body[dateline.range.end..]), (Some("南岸社"), "渡轮今晨复航。"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dateline<'a> {
    /// Its bytes in the body, with any byline and the spaces after it.
    pub range: Range<usize>,
    /// The agency or outlet, unless it is only "this paper".
    pub outlet: Option<&'a str>,
}

impl<'a> Dateline<'a> {
    /// The first dateline that opens a line or a sentence near the start of a body.
    pub fn find(body: &'a str) -> Option<Self> {
        let opening = &body[..body.floor_char_boundary(OPENING_BYTES)];
        let (mut opens, mut opens_line) = (true, true);
        for (at, c) in opening.char_indices() {
            if opens && !c.is_whitespace() {
                let text = &body[at..];
                let found = if is_han(c) { chinese(text) } else { None };
                if let Some(found) = found.or_else(|| if opens_line { english(text) } else { None }) {
                    return Some(Self { range: at..at + found.range.end, ..found });
                }
            }
            opens = c.is_whitespace() || matches!(c, '。' | ')' | '）' | '】');
            opens_line = c == '\n' || opens_line && c.is_whitespace();
        }
        None
    }

    /// The dateline that a text starts with.
    pub fn at_start(text: &'a str) -> Option<Self> {
        chinese(text).or_else(|| english(text))
    }
}

fn ends_like_outlet(name: &str) -> bool {
    // The last byte rules out most endings without a comparison of strings.
    OUTLET_ENDINGS
        .iter()
        .any(|ending| ending.as_bytes().last() == name.as_bytes().last() && name.ends_with(ending))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || ('０'..='９').contains(&c)
}

/// The text after a leading `3月7日`, `7日` or `2025年3月7日`.
fn after_date(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c| is_digit(c) || matches!(c, '年' | '月' | ' '));
    rest.strip_prefix('日').filter(|_| text.starts_with(is_digit))
}

fn chinese(text: &str) -> Option<Dateline<'_>> {
    let is_head = |c: char| {
        (is_han(c) || c.is_ascii_alphabetic() || matches!(c, '·' | ' ' | '-' | '－'))
            && !matches!(c, '讯' | '訊')
    };
    let head = &text[..text.chars().take(LONGEST_HEAD).take_while(|&c| is_head(c)).map(char::len_utf8).sum()];
    let rest = &text[head.len()..];
    // A date, a byline or 讯 follows every head. This spares most sentences the search for an outlet.
    if !rest.starts_with(['(', '（', '讯', '訊']) && after_date(rest).is_none() {
        return None;
    }
    let named = head.strip_suffix("报道").unwrap_or(head);
    let mut ends = named.char_indices().rev().map(|(at, c)| at + c.len_utf8());
    let outlet = ends.find(|&end| ends_like_outlet(&named[..end]))?;
    let (outlet, place) = head.split_at(outlet);
    let (quoted, outlet) = outlet.strip_prefix(['据', '據']).map_or((false, outlet), |outlet| (true, outlet));
    let has_byline = rest.starts_with(['(', '（']);
    let rest = match after_date(rest) {
        Some(rest) => {
            // 据某报7日报道 is part of its sentence.
            let verbs = ["电讯", "专电", "电", "電", "讯", "訊", "消息", "报道"];
            verbs[..if quoted { 6 } else { verbs.len() }].iter().find_map(|verb| rest.strip_prefix(verb))?
        }
        None if has_byline && matches!(place, "电" | "消息" | "报道") => rest,
        // 腾讯, 通讯 and 资讯 end no dateline.
        None if matches!(place, "" | "快") => rest.strip_prefix(['讯', '訊'])?,
        None => return None,
    };
    if outlet.contains(' ') {
        return None;
    }
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '，' | ',' | '：' | ':' | '】');
    let mut rest = rest.trim_start_matches(is_gap);
    if rest.starts_with(['(', '（'])
        && let Some((byline, after)) = rest.split_once([')', '）'])
        && byline.len() < LONGEST_BYLINE_BYTES
    {
        rest = after.trim_start_matches(is_gap);
    }
    Some(Dateline {
        range: 0..text.len() - rest.len(),
        outlet: Some(outlet).filter(|name| !name.starts_with('本')),
    })
}

fn english(text: &str) -> Option<Dateline<'_>> {
    const LONGEST_BYTES: usize = 70;
    let opening = text[..text.floor_char_boundary(LONGEST_BYTES)].lines().next()?;
    // Every dateline has a capital, which spares most Chinese lines the search for a dash.
    if !opening.contains(|c: char| !is_han(c) && c.is_uppercase()) {
        return None;
    }
    let dashes = [" -- ", " - ", "—", " – ", ")- ", ")--"].iter();
    let dash =
        dashes.filter_map(|dash| Some(opening.find(dash)? + usize::from(dash.starts_with(')')))).min()?;
    let head = text[..dash].trim_end();
    let (place, outlet) = match head.strip_suffix(')').and_then(|head| head.rsplit_once('(')) {
        Some((place, outlet)) => (place, Some(outlet.trim())),
        None => (head, None),
    };
    let is_capitalised = |word: &str| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    let city = place.split(',').next().unwrap_or_default();
    let in_capitals =
        city.len() > 3 && city.contains(char::is_uppercase) && !city.contains(char::is_lowercase);
    let is_dateline = place.split_whitespace().all(is_capitalised)
        && !head.contains(is_han)
        && outlet.map_or(in_capitals, |outlet| outlet.starts_with(char::is_uppercase));
    let rest = text[dash..].trim_start_matches([' ', '-', '—', '–']);
    is_dateline.then(|| Dateline { range: 0..text.len() - rest.len(), outlet })
}

/// Whom a body credits: the outlet of a source line (来源) at either end, or else of its dateline.
///
/// ```
/// assert_eq!(webmine_names::credit("渡轮今晨复航。（来源：南岸晨报）"), Some("南岸晨报"));
/// assert_eq!(webmine_names::credit("ALDER, March 7 (Wire) - The ferry sailed."), Some("Wire"));
/// ```
pub fn credit(body: &str) -> Option<&str> {
    let ends = [
        0..body.floor_char_boundary(EDGE_BYTES),
        body.floor_char_boundary(body.len().saturating_sub(EDGE_BYTES))..body.len(),
    ];
    let labelled = ends.into_iter().find_map(|end| {
        SOURCE_LABELS.iter().filter(|label| body[end.clone()].contains(**label)).find_map(|label| {
            let mut places = body[end.clone()].match_indices(label).map(|(at, _)| end.start + at);
            places.find_map(|at| source_after(&body[..at], &body[at + label.len()..]))
        })
    });
    labelled.or_else(|| Dateline::find(body)?.outlet).or_else(|| signature(body))
}

/// The name in `after`, if the label between the two is the article's and not a picture's or a fund's.
fn source_after<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    const LONGEST_BYTES: usize = 60;
    let before = OF_THE_ARTICLE.iter().find_map(|word| before.strip_suffix(word)).unwrap_or(before);
    let in_english_phrase =
        before.strip_suffix(' ').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_alphabetic()));
    if before.ends_with(is_han) || in_english_phrase {
        return None;
    }
    let value = after
        .trim_start_matches([' ', '于'])
        .strip_prefix([':', '：', '|', '｜', '/'])?
        .trim_start_matches([' ', '《']);
    let is_chinese = value.starts_with(is_han);
    let ends =
        |c: char| "\r\n\u{3000}|｜/()（）[]【】》，,。;；:：".contains(c) || is_chinese && c.is_whitespace();
    let value = value.split(ends).next()?;
    let value =
        value[..NEXT_LABELS.iter().filter_map(|label| value.find(label)).min().unwrap_or(value.len())].trim();
    let is_name = (2..LONGEST_BYTES).contains(&value.len())
        && !["未知", "原创", "网络", "本站", "http", "https"].contains(&value);
    is_name.then_some(value)
}

/// The outlet in brackets that closes a brief: `……。（南岸财经）`.
fn signature(body: &str) -> Option<&str> {
    let (before, name) = body.trim_end().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    let is_outlet = name.chars().all(is_han) && ends_like_outlet(name);
    (is_outlet && name.chars().count() <= LONGEST_HEAD / 2 && before.trim_end().ends_with(['。', '”']))
        .then_some(name)
}
