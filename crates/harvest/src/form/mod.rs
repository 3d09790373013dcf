//! Finding a search form, and sending it as a browser would.

mod choices;
mod controls;
mod purpose;

use std::borrow::Cow;
use std::cmp::Reverse;

use url::form_urlencoded::Serializer;
use webmine_core::{Encoding, Request, Url, is_web, site_of};
use webmine_dom::{Document, Node, Selector};

use self::choices::choices;
pub(crate) use self::controls::is_submit;
use self::controls::{chosen, controls, forms, is_private, is_text, kind};
use self::purpose::{
    best_field, describe, letters_of, says_other_purpose, says_search_or_filter, search_button,
};

pub(crate) const URLENCODED: &str = "application/x-www-form-urlencoded";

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
        Self::find_for_words(page).or_else(|| Self::find_for_lists(page))
    }

    fn find_for_words(page: &Document) -> Option<Self> {
        let mut best = None;
        let mut best_evidence = 0;
        for node in forms(page) {
            let controls = controls(node);
            let Some(field) = best_field(node, &controls) else { continue };
            let button = search_button(field.node, &controls);
            if field.evidence > best_evidence
                && let Some(form) = Self::read(node, &controls, Some(field.node), button)
                && form.is_harmless(node, Some(field.node), button)
            {
                best = Some(form);
                best_evidence = field.evidence;
            }
        }
        best
    }

    /// Of several, the one with most choices.
    fn find_for_lists(page: &Document) -> Option<Self> {
        let usable = forms(page).filter_map(|node| {
            let (form, button) = Self::of_lists(node)?;
            let description =
                describe(node) + &button.map(describe).unwrap_or_default() + &letters_of(form.action.path());
            // A POST may change something, so it must say that it only finds.
            let only_finds = !form.post || says_search_or_filter(&description);
            (only_finds && form.is_harmless(node, None, button)).then_some(form)
        });
        usable.min_by_key(|form| Reverse(form.choices.len()))
    }

    /// Whether it stays on the site, and nothing in it speaks of another purpose.
    fn is_harmless(&self, node: Node, field: Option<Node>, button: Option<Node>) -> bool {
        // The last step of the action says what is done; `/comments/search` is a search.
        let last_step = self.action.path().rsplit('/').find(|step| !step.is_empty()).unwrap_or_default();
        let mut descriptions = vec![letters_of(last_step)];
        descriptions.extend([Some(node), field, button].into_iter().flatten().map(describe));
        for (name, value) in &self.fields {
            if matches!(name.as_str(), "action" | "act" | "do" | "op") {
                descriptions.push(letters_of(value));
            }
        }
        let stays_on_site = site_of(&self.action) == node.document().url().and_then(site_of);
        stays_on_site && !descriptions.iter().any(|description| says_other_purpose(description))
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
            let Some(best) = best_field(node, &controls) else {
                return if selector.matches(node) {
                    Self::of_lists(node).map(|(form, _)| form)
                } else {
                    None
                };
            };
            let picked =
                controls.iter().copied().find(|&control| is_text(control) && selector.matches(control));
            let field = picked.or(selector.matches(node).then_some(best.node))?;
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
        let mut all = forms(button.document()).map(|node| (node, controls(node)));
        let (node, controls) = all.find(|(_, controls)| controls.contains(&button))?;
        if controls.iter().copied().any(is_private) {
            return None;
        }
        Some(Self::read(node, &controls, None, Some(button))?.request(""))
    }

    /// The form as it is sent by a click on `button`, with the query in `field`.
    fn read(
        node: Node<'_>,
        controls: &[Node<'_>],
        field: Option<Node<'_>>,
        button: Option<Node<'_>>,
    ) -> Option<Self> {
        let page = node.document();
        let setting =
            |own, name| button.and_then(|button| button.attr(own)).or(node.attr(name)).map(str::trim);
        let mut action = match setting("formaction", "action") {
            Some(action) if !action.is_empty() => page.resolve(action)?,
            _ => page.url()?.clone(),
        };
        if !is_web(&action) {
            return None;
        }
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
        Some(Self { action, post, encoding, fields, query, choices: Vec::new() })
    }
}
