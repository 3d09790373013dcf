//! Pages that are only a notice: of an error, or of what the reader must do first.

use super::Findings;
use crate::formulas::Formula;
use crate::layout::head;

/// A notice is at most this many bytes long; a longer text only mentions such things.
const NOTICE: usize = 500;
/// A consent wall is wordier.
const CONSENT_WALL: usize = 4000;
/// A dated text under a headline is a story from this size on, or from this size if it mentions signing in.
const STORY: usize = 150;
const STORY_WITH_WALL: usize = 250;
/// A sentence with at most this many bytes beside an error's phrase says nothing else.
const REMAINDER: usize = 9;
/// A button has at most this many bytes.
const BUTTON: usize = 40;

const ERRORS: &[&str] = &[
    "not found",
    "t be found",
    "t find",
    "not find",
    "been blocked",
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
    "checking your browser",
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
/// What an error page says is missing.
const SUBJECTS: &[&str] = &[
    "page",
    "url",
    "article",
    "story",
    "post ",
    "content",
    "resource",
    "server",
    "looking for",
    "requested",
    "40",
    "50",
    "页",
    "頁",
    "文章",
    "内容",
    "內容",
    "链接",
    "連結",
    "网址",
    "網址",
    "资源",
    "文件",
    "帖",
    "主题",
    "稿件",
    "视频",
    "访问",
    "blocked",
];
const APOLOGIES: &[&str] = &["sorry", "oops", "抱歉", "对不起", "對不起"];
/// What the heading of an error page says, beside those.
const ALERTS: &[&str] = &["error", "提示", "错误", "錯誤"];
const STATUSES: [&str; 6] = ["403", "404", "410", "500", "502", "503"];
const LOGINS: &[&str] = &["login", "log in", "sign in", "登录", "登入"];
const ASSENTS: &[&str] =
    &["accept", "agree", "allow", "consent", "akzeptier", "zustimm", "同意", "接受", "允许"];
const PLACEHOLDERS: &[&str] = &["loading", "加载", "載入"];

fn has(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Whether a sentence says that the page is missing, and not that a person or a table is.
fn reports_error(text: &str) -> bool {
    text.split(['\n', '。', '.', '！', '!', '|', '_']).flat_map(|text| text.split(" - ")).any(|sentence| {
        let is_alone = |phrase: &str| {
            sentence.trim().len() <= phrase.len() + if phrase.is_ascii() { REMAINDER } else { 3 }
        };
        ERRORS.iter().any(|phrase| {
            sentence.contains(phrase)
                && (is_alone(phrase) || has(sentence, SUBJECTS) || has(sentence, APOLOGIES))
        })
    })
}

impl Findings<'_> {
    /// The title and the first `<h1>`, in lower case.
    fn headings(&self) -> String {
        let layout = self.scene.layout;
        let first = (0..layout.lines.len()).find(|&line| layout.heading_level(line) == Some(1));
        format!(
            "{}\n{}",
            head(self.title, NOTICE),
            head(first.map_or("", |line| layout.text_of(line)), NOTICE)
        )
        .to_lowercase()
    }

    fn is_story(&self, least: usize) -> bool {
        self.is_dated && self.scene.headline.is_some() && self.text.len() > least
    }

    pub(super) fn is_error(&self) -> bool {
        if self.text.len() >= NOTICE || self.is_story(STORY) {
            return false;
        }
        let headings = self.headings();
        let (status, rest) = headings.split_at(headings.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let is_status = STATUSES.contains(&status)
            && (!rest.trim_start_matches(' ').starts_with(char::is_alphabetic) || has(rest, ALERTS));
        // Under a headline of its own, a longer text is about something else.
        let is_about_else = self.scene.headline.is_some()
            && self.text.len() > STORY_WITH_WALL
            && !has(&headings, APOLOGIES)
            && !has(&headings, ALERTS);
        is_status || reports_error(&headings) || (!is_about_else && reports_error(&self.text.to_lowercase()))
    }

    pub(super) fn is_wall(&self) -> bool {
        if self.text.len() >= NOTICE {
            return self.is_consent_wall();
        }
        let headings = self.headings();
        ((has(&self.text.to_lowercase(), WALLS) || has(&headings, WALLS)) && !self.is_story(STORY_WITH_WALL))
            || (self.scene.declared.has_password && has(&headings, LOGINS) && !self.is_story(STORY))
            || self.is_consent_wall()
    }

    fn is_consent_wall(&self) -> bool {
        let Self { scene, text, .. } = *self;
        let is_button = |line: usize| {
            let own = &scene.layout.lines[line];
            own.plain() < BUTTON as u32
                && has(&head(scene.layout.text_of(line), 2 * BUTTON).to_lowercase(), ASSENTS)
        };
        let has_button = || {
            let near = scene.body.start..scene.layout.lines.len().min(scene.body.end + 6);
            near.into_iter().any(is_button)
                || scene.declared.submit.iter().any(|label| has(&label.to_lowercase(), ASSENTS))
        };
        text.len() < CONSENT_WALL
            && !self.is_story(STORY)
            && has_button()
            && Formula::Consent.fits(head(text, NOTICE))
    }

    /// Whether the text only says that the body is on its way.
    pub(super) fn is_loading(&self) -> bool {
        self.text.len() < STORY && has(&self.text.to_lowercase(), PLACEHOLDERS)
    }
}
