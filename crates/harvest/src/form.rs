//! Finding a search form, and sending it as a browser would.

use std::borrow::Cow;
use std::cmp::Reverse;

use url::form_urlencoded::Serializer;
use webmine_core::{Encoding, Request, Url, site_of};
use webmine_dom::{Document, Node, Selector, Tag};

pub(crate) const URLENCODED: &str = "application/x-www-form-urlencoded";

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
/// Lists that do not choose documents.
const OTHER_LISTS: &[&str] = &[
    "sort", "order", "lang", "locale", "currency", "theme", "quantity", "qty", "perpage", "pagesize", "limit",
];
/// The values of an option that chooses everything.
const ANY: &[&str] = &["", "all", "any", "*", "-1"];
const MAX_CHOICES: usize = 10_000;

/// A search form, ready to be sent with any query.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Form {
    action: Url,
    post: bool,
    encoding: &'static Encoding,
    fields: Vec<(String, String)>,
    /// Which field takes the query.
    query: Option<usize>,
    /// For a form of lists alone, each query as `name=value&…`.
    choices: Vec<String>,
}

impl Form {
    /// The form that most plainly searches the page's own site. One that asks for a password, an e-mail
    /// address, a file or a long text never counts, nor one that speaks of signing in, subscribing or the like.
    /// Where no form takes words, one with lists to choose from will do.
    pub fn find(page: &Document) -> Option<Self> {
        let rated = forms(page).filter_map(|node| {
            let controls = controls(node);
            let (score, field) = best_field(node, &controls).filter(|best| best.0 > 0)?;
            let button = search_button(field, &controls);
            let form = Self::read(node, &controls, Some(field), button)?;
            form.is_harmless(node, Some(field), button).then_some((score, form))
        });
        let by_lists = || {
            let rated = forms(page).filter_map(|node| {
                let (form, button) = Self::of_lists(node)?;
                let said =
                    describe(node) + &button.map(describe).unwrap_or_default() + &squeeze(form.action.path());
                let searches = !form.post || mentions(&said, SEARCH_WORDS) || mentions(&said, FILTER_WORDS);
                (searches && form.is_harmless(node, None, button)).then_some(form)
            });
            rated.min_by_key(|form| Reverse(form.choices.len()))
        };
        rated.min_by_key(|rated| Reverse(rated.0)).map(|rated| rated.1).or_else(by_lists)
    }

    /// Whether it stays on the site, and nothing in it speaks of another purpose.
    fn is_harmless(&self, node: Node, field: Option<Node>, button: Option<Node>) -> bool {
        // The last step of the action says what is done; `/comments/search` is a search.
        let deed = self.action.path().rsplit('/').find(|step| !step.is_empty()).unwrap_or_default();
        let hidden = self.fields.iter().filter(|(name, _)| matches!(&**name, "action" | "act" | "do" | "op"));
        let said = [Some(node), field, button].into_iter().flatten().map(describe).chain([squeeze(deed)]);
        let is_other = |part: &str| mentions(part, OTHER_WORDS) && !mentions(part, SEARCH_WORDS);
        let other =
            said.chain(hidden.map(|field| squeeze(&field.1))).any(|said| said.split(' ').any(is_other));
        !other && site_of(&self.action) == node.document().url().and_then(site_of)
    }

    /// A form that has lists to choose from and no text field, and its button.
    fn of_lists(node: Node<'_>) -> Option<(Self, Option<Node<'_>>)> {
        let controls = controls(node);
        if controls.iter().any(|&control| is_private(control) || is_text(control)) {
            return None;
        }
        let button = search_button(node, &controls);
        let form = Self { choices: choices(&controls), ..Self::read(node, &controls, None, button)? };
        (!form.choices.is_empty()).then_some((form, button))
    }

    /// Every query of a form that has only lists to choose from, as `name=value&…`; none if it takes words.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// The form that a selector picks, or the one whose text field it picks. It need not look like a search
    /// form, but one that asks for a password, an e-mail address, a file or a long text still never counts.
    pub fn select(page: &Document, selector: &Selector) -> Option<Self> {
        forms(page).find_map(|node| {
            let controls = controls(node);
            let Some((_, best)) = best_field(node, &controls) else {
                return Self::of_lists(node).filter(|_| selector.matches(node)).map(|(form, _)| form);
            };
            let picked =
                controls.iter().copied().find(|&control| is_text(control) && selector.matches(control));
            let field = picked.or(selector.matches(node).then_some(best))?;
            Self::read(node, &controls, Some(field), search_button(field, &controls))
        })
    }

    /// The request that searches for `query`: words, or one of the [`choices`](Self::choices).
    pub fn request(&self, query: &str) -> Request {
        let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|text| self.encoding.encode(text).0;
        let mut fields = self.fields.clone();
        match self.query {
            Some(at) => fields[at].1 = query.into(),
            None => {
                for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
                    match fields.iter_mut().find(|(own, _)| *own == name) {
                        Some(field) => field.1 = value.into(),
                        None => fields.push((name.into(), value.into())),
                    }
                }
            }
        }
        let data =
            Serializer::new(String::new()).encoding_override(Some(encode)).extend_pairs(fields).finish();
        let mut url = self.action.clone();
        if self.post {
            return Request::post(url, URLENCODED, data);
        }
        url.set_query(Some(&data));
        Request::get(url)
    }

    pub(crate) fn encode_as(&mut self, encoding: &'static Encoding) {
        self.encoding = encoding;
    }

    /// The request that a click on a submit button makes.
    pub(crate) fn click(button: Node<'_>) -> Option<Request> {
        let mut all = forms(button.document());
        let (node, controls) =
            all.find_map(|node| Some((node, controls(node))).filter(|f| f.1.contains(&button)))?;
        let safe = !controls.iter().copied().any(is_private);
        Self::read(node, &controls, None, Some(button)).filter(|_| safe).map(|form| form.request(""))
    }

    fn read(
        node: Node<'_>,
        controls: &[Node<'_>],
        field: Option<Node<'_>>,
        button: Option<Node<'_>>,
    ) -> Option<Self> {
        let page = node.document();
        let setting =
            |own, name| button.and_then(|button| button.attr(own)).or(node.attr(name)).map(str::trim);
        let action = setting("formaction", "action").filter(|action| !action.is_empty());
        let mut action = action.map_or(page.url().cloned(), |action| page.resolve(action))?;
        action.set_fragment(None);
        let labels = node.attr("accept-charset").unwrap_or_default().split([' ', ',']);
        let mut encodings = labels.map(str::as_bytes).filter_map(Encoding::for_label);
        let encoding = encodings.next().or(page.encoding()).or(Encoding::for_label(b"utf-8"))?;

        let (mut fields, mut query) = (Vec::new(), None);
        for &control in controls {
            let Some(name) = control.attr("name").filter(|name| !name.is_empty()) else { continue };
            if Some(control) == field {
                query = Some(fields.len());
            }
            let value = control.attr("value");
            match &*kind(control) {
                "select" => fields.extend(chosen(control).into_iter().map(|value| (name.into(), value))),
                "checkbox" | "radio" if control.attr("checked").is_none() => {}
                "checkbox" | "radio" => fields.push((name.into(), value.unwrap_or("on").into())),
                "submit" | "image" | "button" | "reset" if Some(control) != button => {}
                "image" => fields.extend(["x", "y"].map(|axis| (format!("{name}.{axis}"), "0".into()))),
                _ => fields.push((name.into(), value.unwrap_or_default().into())),
            }
        }
        let post = setting("formmethod", "method").is_some_and(|method| method.eq_ignore_ascii_case("post"));
        matches!(action.scheme(), "http" | "https").then_some(Self {
            action,
            post,
            encoding,
            fields,
            query,
            choices: Vec::new(),
        })
    }
}

/// Finding a form's controls takes a pass over the page, so only the first forms are looked at.
fn forms<'d>(page: &'d Document<'d>) -> impl Iterator<Item = Node<'d>> {
    page.nodes().filter(|node| node.tag() == Tag::Form).take(200)
}

/// A form's enabled controls.
fn controls(form: Node<'_>) -> Vec<Node<'_>> {
    // `<table><form><tr>` leaves the form empty, yet browsers give it the rest of the table.
    let table = form.parent().filter(|parent| matches!(parent.tag(), Tag::Table | Tag::Tbody | Tag::Tr));
    let mut range = form.subtree();
    if let Some(table) = table.and_then(|_| form.ancestors().find(|node| node.tag() == Tag::Table)) {
        let later =
            table.descendants().find(|node| node.tag() == Tag::Form && node.id().index() >= range.end);
        range.end = later.map_or(table.subtree().end, |node| node.id().index());
    }
    let owns = |node: &Node<'_>| match node.attr("form") {
        Some(id) => form.attr("id") == Some(id),
        None => range.contains(&node.id().index()),
    };
    let is_control =
        |node: &Node<'_>| matches!(node.tag(), Tag::Input | Tag::Select | Tag::Textarea | Tag::Button);
    form.document()
        .nodes()
        .filter(is_control)
        .filter(owns)
        .filter(|node| node.attr("disabled").is_none())
        .collect()
}

fn kind(control: Node<'_>) -> String {
    let stated = control.attr("type").map(str::trim).filter(|kind| !kind.is_empty());
    match control.tag() {
        Tag::Input => stated.unwrap_or("text"),
        Tag::Button => stated.unwrap_or("submit"),
        _ => control.name(),
    }
    .to_ascii_lowercase()
}

fn is_text(control: Node<'_>) -> bool {
    matches!(&*kind(control), "text" | "search") && control.attr("name").is_some_and(|name| !name.is_empty())
}

pub(crate) fn is_submit(control: Node<'_>) -> bool {
    matches!(control.tag(), Tag::Input | Tag::Button) && matches!(&*kind(control), "submit" | "image")
}

fn is_private(control: Node<'_>) -> bool {
    matches!(&*kind(control), "password" | "email" | "tel" | "file" | "textarea")
}

/// The values that a `<select>` sends untouched.
fn chosen(select: Node<'_>) -> Vec<String> {
    let options = || select.descendants().filter(|node| node.tag() == Tag::Option);
    let mut chosen: Vec<_> = options().filter(|option| option.attr("selected").is_some()).collect();
    if select.attr("multiple").is_none() {
        chosen = chosen.pop().or_else(|| options().next()).into_iter().collect();
    }
    chosen.into_iter().map(option_value).collect()
}

fn option_value(option: Node<'_>) -> String {
    option.attr("value").map_or_else(|| option.text(), Into::into)
}

/// Every combination of the lists that must be chosen from, with each option of one other list at a time.
fn choices(controls: &[Node<'_>]) -> Vec<String> {
    let (mut required, mut optional) = (vec![String::new()], Vec::new());
    for &select in controls.iter().filter(|control| control.tag() == Tag::Select) {
        let Some(name) = select.attr("name").filter(|name| !mentions(&squeeze(name), OTHER_LISTS)) else {
            continue;
        };
        let options =
            select.descendants().filter(|node| node.tag() == Tag::Option && node.attr("disabled").is_none());
        let (any, values): (Vec<_>, Vec<_>) =
            options.map(option_value).partition(|value| ANY.contains(&&*value.to_lowercase()));
        // Only what would be misread is escaped, so that a choice can be shown as it is.
        let escape =
            |text: &str| text.replace('%', "%25").replace('&', "%26").replace('=', "%3D").replace('+', "%2B");
        let pairs: Vec<_> =
            values.iter().map(|value| format!("{}={}", escape(name), escape(value))).collect();
        if !any.is_empty() && select.attr("required").is_none() {
            optional.extend(pairs);
        } else if !pairs.is_empty() {
            required = combinations(&required, &pairs);
        }
    }
    let mut all = if optional.is_empty() { required } else { combinations(&required, &optional) };
    all.retain(|choice| !choice.is_empty());
    all
}

fn combinations(starts: &[String], pairs: &[String]) -> Vec<String> {
    let join = |start: &String, pair: &String| {
        if start.is_empty() { pair.clone() } else { format!("{start}&{pair}") }
    };
    starts
        .iter()
        .flat_map(|start| pairs.iter().map(move |pair| join(start, pair)))
        .take(MAX_CHOICES)
        .collect()
}

/// Letters only, in lower case, so that `Sign in` and `sign-in` read alike.
fn squeeze(text: &str) -> String {
    let letters: String = text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    letters.replace("research", "")
}

fn mentions(said: &str, words: &[&str]) -> bool {
    words.iter().any(|word| said.contains(word))
}

/// All that an element says of its purpose.
fn describe(node: Node<'_>) -> String {
    let names = ["id", "name", "class", "role", "type", "placeholder", "title", "aria-label", "alt", "value"];
    let label = (node.tag() == Tag::Button).then(|| node.text());
    let said = names.iter().filter_map(|name| node.attr(name)).chain(label.as_deref());
    said.map(|said| squeeze(said) + " ").collect()
}

/// The button that a visitor would press: one that says "search", or else the first after the field.
fn search_button<'d>(field: Node<'d>, controls: &[Node<'d>]) -> Option<Node<'d>> {
    let buttons = controls.iter().copied().filter(|&control| is_submit(control));
    buttons.min_by_key(|&b| (!mentions(&describe(b), SEARCH_WORDS), b.id().index() < field.id().index()))
}

/// The text field most like a search box, with the amount of evidence. `None` for a form never to be sent.
fn best_field<'d>(form: Node<'d>, controls: &[Node<'d>]) -> Option<(usize, Node<'d>)> {
    if controls.iter().copied().any(is_private) {
        return None;
    }
    let searches = |said: String| usize::from(mentions(&said, SEARCH_WORDS));
    let buttons = controls.iter().filter(|&&control| is_submit(control) || kind(control) == "button");
    let around = searches(describe(form) + &squeeze(form.attr("action").unwrap_or_default()))
        + searches(buttons.map(|&button| describe(button)).collect());
    let rate = |field: Node<'d>| {
        let name = field.attr("name").unwrap_or_default().to_ascii_lowercase();
        (around + 2 * searches(describe(field)) + 2 * usize::from(QUERY_NAMES.contains(&&*name)), field)
    };
    controls.iter().copied().filter(|&control| is_text(control)).map(rate).rev().max_by_key(|rated| rated.0)
}
