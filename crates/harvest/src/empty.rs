//! What a page without results says.

use webmine_dom::Document;

use crate::Form;
use crate::query::Query;

const NOTHING: &[&str] = &[
    "no results",
    "no matches",
    "no documents",
    "nothing found",
    "not match any",
    " 0 results",
    " 0 rows",
    " 0 records",
    "nothing was found",
    "没有找到",
    "未找到",
    "找不到",
    "沒有找到",
    "没有相关",
    "暂无结果",
    "无结果",
];
const CHALLENGES: &[&str] = &[
    "captcha",
    "unusual traffic",
    "too many requests",
    "are you a robot",
    "you are human",
    "验证码",
    "人机验证",
    "过于频繁",
    "太频繁",
    "访问频繁",
];

/// A page's text, in lower case.
pub(crate) fn text_of(page: &Document) -> String {
    page.body().map(|body| body.text().to_lowercase()).unwrap_or_default()
}

/// Whether a page's [text](text_of) says that nothing was found.
pub(crate) fn says_nothing(text: &str) -> bool {
    NOTHING.iter().any(|phrase| text.contains(phrase))
}

/// Whether the page asks the visitor to sign in or prove to be human.
pub(crate) fn is_challenge(page: &Document, query: &Query) -> bool {
    let text = text_of(page);
    let wants_password =
        page.nodes().any(|node| node.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("password")));
    let says_so = CHALLENGES.iter().any(|phrase| text.contains(phrase) && !query.word().contains(phrase));
    // An ordinary empty page may have a login box too, but it says so or offers another search.
    (says_so || wants_password) && !says_nothing(&text) && Form::find(page).is_none()
}
