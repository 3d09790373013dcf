//! Whether a page is an article at all.

use serde::Serialize;
use webmine_dom::Tag;
use webmine_learn::boost::sigmoid;

use crate::layout::{Hints, head};
use crate::meta::Scene;

/// What sort of page it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PageKind {
    /// A story, post or other piece of writing.
    Article,
    /// A front page, a section or another list of links and teasers.
    Index,
    /// A request to sign in, subscribe or pass a check, with little else.
    LoginWall,
    /// A notice that the page is missing or refused.
    Error,
    /// A page with too little text to be any of these.
    Empty,
}

impl PageKind {
    /// Whether it is [`Article`](Self::Article).
    pub fn is_article(self) -> bool {
        self == Self::Article
    }
}

const ERRORS: &[&str] = &[
    "not found",
    "t be found",
    "not be found",
    "no longer available",
    "t exist",
    "does not exist",
    "access denied",
    "forbidden",
    "server error",
    "bad gateway",
    "service unavailable",
    "error 404",
    "404 error",
    "页面不存在",
    "頁面不存在",
    "网页不存在",
    "文章不存在",
    "内容不存在",
    "找不到",
    "未找到",
    "没有找到",
    "已被删除",
    "已删除",
    "已刪除",
    "出错了",
    "无法访问",
    "無法顯示",
    "页面走丢",
    "拒绝访问",
    "404错误",
];
const WALLS: &[&str] = &[
    "sign in to",
    "log in to",
    "login to",
    "please sign in",
    "please log in",
    "subscribe to continue",
    "subscribe to read",
    "subscribers only",
    "to continue reading",
    "just a moment",
    "you are human",
    "are you a robot",
    "enable javascript",
    "请登录",
    "请先登录",
    "登录后",
    "請登入",
    "請先登入",
    "登入後",
    "订阅后",
    "付费后",
    "安全验证",
    "完成验证",
];
/// A notice is at most this many bytes long; a longer text only mentions such things.
const NOTICE: usize = 500;

/// The page's kind, and the chance that it is an article. `kept` are the body's lines and their chances.
pub(crate) fn judge(
    scene: &Scene,
    kept: &[(usize, f32)],
    title: &str,
    text: &str,
    is_dated: bool,
) -> (PageKind, f32) {
    let (layout, declared) = (scene.layout, scene.declared);
    if text.len() < NOTICE {
        let heading = (0..layout.lines.len())
            .find(|&line| layout.heading_level(line) == Some(1))
            .map_or("", |line| layout.text_of(line));
        let (title, text) = (
            format!("{} {}", head(title, NOTICE), head(heading, NOTICE)).to_lowercase(),
            text.to_lowercase(),
        );
        let says =
            |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase) || title.contains(phrase));
        let is_story = is_dated && scene.headline.is_some() && text.len() > 150;
        let is_login = ["login", "log in", "sign in", "登录", "登入"].iter().any(|word| title.contains(word));
        if !is_story
            && (says(ERRORS)
                || title
                    .split(|c: char| !c.is_alphanumeric())
                    .next()
                    .is_some_and(|code| matches!(code, "403" | "404" | "500" | "502" | "503")))
        {
            return (PageKind::Error, 0.02);
        }
        if (says(WALLS) && (!is_story || text.len() < 250))
            || (declared.has_password && is_login && !is_story)
        {
            return (PageKind::LoginWall, 0.05);
        }
    }
    let plain = |&(line, _): &(usize, f32)| layout.lines[line].plain() as f32;
    let sure: f32 = kept.iter().map(|line| plain(line) * line.1).sum();
    let certainty = if kept.is_empty() { 0.8 } else { sure / kept.iter().map(plain).sum::<f32>().max(1.0) };
    let size = if kept.is_empty() { text.len() as f32 } else { sure };
    let has_sentence = text.lines().any(|line| {
        line.len() > 250
            || (line.len() > 20 && line.contains(['。', '！', '？', '，']))
            || (line.len() > 40 && line.ends_with(['.', '!', '?', '"', '”']))
    });
    let evidence = [
        if has_sentence { 0.0 } else { -2.0 },
        (size.clamp(10.0, 3000.0) / 200.0).ln(),
        3.0 * (certainty - 0.6),
        if opens_with_teaser(scene, kept) { -6.0 } else { 0.0 },
        if scene.headline.is_some() { 0.6 } else { -0.4 },
        if is_dated { 0.7 } else { -0.3 },
        if declared.says_article { 0.7 } else { 0.0 },
    ];
    let confidence =
        if text.is_empty() { 0.0 } else { (sigmoid(evidence.iter().sum()) * 100.0).round() / 100.0 };
    let kind = match () {
        () if confidence >= 0.5 => PageKind::Article,
        () if layout.anchors.len() + layout.omitted >= 5 => PageKind::Index,
        () => PageKind::Empty,
    };
    (kind, confidence)
}

/// Whether the first paragraph stands under a link to another page, in a heading like several others.
fn opens_with_teaser(scene: &Scene, kept: &[(usize, f32)]) -> bool {
    let layout = scene.layout;
    let Some(&(opening, _)) = kept.iter().find(|line| layout.lines[line.0].plain() > 40) else {
        return false;
    };
    let is_link = |line: usize| {
        layout.lines[line].linked > 5 && layout.lines[line].plain() < 4 && !layout.lines[line].jumps
    };
    let style = |line: usize| {
        let frame = &layout.frames[layout.lines[line].frame];
        (frame.tag, &frame.tokens, frame.depth)
    };
    let is_title = |&line: &usize| {
        layout.heading_level(line).is_some() || layout.hints_within(line, 1).intersects(Hints::TITLE)
    };
    let Some(title) = (opening.saturating_sub(6)..opening).rfind(is_title) else { return false };
    // A card may be covered by an empty link, so that its heading is none.
    let is_card = || {
        layout.around(title).take(3).any(|frame| {
            frame.tag == Tag::Article && !frame.lines.contains(&scene.body.end.max(opening + 12))
        })
    };
    let is_own =
        scene.declared.linked.is_article || scene.declared.title.contains(head(layout.text_of(title), 20));
    let likes = || {
        (title + 1..layout.lines.len())
            .filter(|&line| style(line) == style(title) && is_link(line) == is_link(title))
    };
    !is_own && (is_link(title) || is_card()) && likes().nth(1).is_some()
}
