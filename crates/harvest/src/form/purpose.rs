//! What a form is for, going by the words in its markup.

use std::cmp::Reverse;

use webmine_dom::{Node, Tag};

use super::controls::{is_private, is_submit, is_text, kind};

const QUERY_NAMES: &[&str] = &[
    "q", "s", "k", "kw", "wd", "qt", "query", "word", "words", "keys", "keyword", "keywords", "term", "terms",
];
const SEARCH_WORDS: &[&str] =
    &["search", "sousuo", "搜索", "搜尋", "检索", "檢索", "查询", "查詢", "关键", "關鍵", "検索"];
const OTHER_WORDS: &[&str] = &[
    "login",
    "logon",
    "signin",
    "signup",
    "register",
    "subscri",
    "newsletter",
    "email",
    "username",
    "passw",
    "comment",
    "feedback",
    "contact",
    "checkout",
    "cart",
    "basket",
    "vote",
    "delete",
    "captcha",
    "登录",
    "登錄",
    "登入",
    "注册",
    "註冊",
    "订阅",
    "訂閱",
    "留言",
    "评论",
    "評論",
    "邮箱",
    "密码",
    "验证码",
    "删除",
];

/// What a form of lists alone may say, besides a search, if it is to be posted.
const FILTER_WORDS: &[&str] = &["filter", "browse", "show", "find", "list", "筛选", "篩選", "查找"];
/// What a field says of itself counts this many times what its form or the buttons say.
const OWN_WEIGHT: usize = 2;

/// A text field, and how much speaks for its being a search box.
pub(super) struct SearchField<'d> {
    pub node: Node<'d>,
    pub evidence: usize,
}

/// Letters only, in lower case, so that `Sign in` and `sign-in` read alike.
pub(super) fn letters_of(text: &str) -> String {
    let letters: String = text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    letters.replace("research", "")
}

pub(super) fn mentions(description: &str, words: &[&str]) -> bool {
    words.iter().any(|word| description.contains(word))
}

/// All that an element says of its purpose: the [letters](letters_of) of each attribute, and a space after each.
pub(super) fn describe(node: Node<'_>) -> String {
    let names = ["id", "name", "class", "role", "type", "placeholder", "title", "aria-label", "alt", "value"];
    let label = (node.tag() == Tag::Button).then(|| node.text());
    let texts = names.iter().filter_map(|name| node.attr(name)).chain(label.as_deref());
    texts.map(|text| letters_of(text) + " ").collect()
}

fn says_search(description: &str) -> bool {
    mentions(description, SEARCH_WORDS)
}

pub(super) fn says_search_or_filter(description: &str) -> bool {
    says_search(description) || mentions(description, FILTER_WORDS)
}

/// Whether some part speaks of signing in, subscribing or the like, and not of a search too.
pub(super) fn says_other_purpose(description: &str) -> bool {
    description.split(' ').any(|part| mentions(part, OTHER_WORDS) && !says_search(part))
}

/// The button that a visitor would press: one that says "search", or else the first after the field.
pub(super) fn search_button<'d>(field: Node<'d>, controls: &[Node<'d>]) -> Option<Node<'d>> {
    let buttons = controls.iter().copied().filter(|&control| is_submit(control));
    buttons.min_by_key(|&button| (!says_search(&describe(button)), button.id().index() < field.id().index()))
}

/// The text field most like a search box; of equals, the first. `None` for a form that is never to be sent.
pub(super) fn best_field<'d>(form: Node<'d>, controls: &[Node<'d>]) -> Option<SearchField<'d>> {
    if controls.iter().copied().any(is_private) {
        return None;
    }
    let of_form = describe(form) + &letters_of(form.attr("action").unwrap_or_default());
    let buttons = controls.iter().copied().filter(|&control| is_submit(control) || kind(control) == "button");
    let of_buttons: String = buttons.map(describe).collect();
    let from_around = usize::from(says_search(&of_form)) + usize::from(says_search(&of_buttons));

    let rate = |node: Node<'d>| {
        let name = node.attr("name").unwrap_or_default().to_ascii_lowercase();
        let own = usize::from(says_search(&describe(node))) + usize::from(QUERY_NAMES.contains(&&*name));
        SearchField { node, evidence: from_around + OWN_WEIGHT * own }
    };
    controls
        .iter()
        .copied()
        .filter(|&control| is_text(control))
        .map(rate)
        .min_by_key(|field| Reverse(field.evidence))
}
