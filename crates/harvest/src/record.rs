//! A document, with the fields of the table row or JSON object that it came as.

use serde::{Serialize, Serializer};
use webmine_core::{Article, Time, Url, site_of};

const TITLES: [&str; 7] = ["title", "headline", "name", "subject", "标题", "名称", "题名"];
const BODIES: [&str; 7] = ["text", "content", "body", "full_text", "fulltext", "正文", "内容"];
const DATES: [&str; 8] =
    ["published", "published_at", "date", "pub_date", "created_at", "日期", "发布时间", "发布日期"];
/// A body this long is the document, and no teaser for it.
const WHOLE_TEXT_BYTES: usize = 400;

/// A harvested document. It dereferences to its [`Article`], and serialises as that with `fields` added.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The document.
    #[serde(flatten)]
    pub article: Article,
    /// The cells of its row, or the values of its JSON object, by name. Empty for a page.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    pub fields: Vec<(String, String)>,
}

fn as_map<S: Serializer>(fields: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
}

impl std::ops::Deref for Record {
    type Target = Article;

    fn deref(&self) -> &Article {
        &self.article
    }
}

impl From<Article> for Record {
    fn from(article: Article) -> Self {
        Self { article, fields: Vec::new() }
    }
}

impl Record {
    /// The record of these fields, found at `source`, with the id left empty. Its text is its body if that is
    /// whole, and otherwise every value.
    pub(crate) fn of_fields(fields: Vec<(String, String)>, source: &Url) -> Self {
        let values = || fields.iter().map(|(_, value)| value.as_str()).filter(|value| !value.is_empty());
        let text = whole_text(&fields).map_or_else(|| values().collect::<Vec<_>>().join("\n"), String::from);
        let title = named(&fields, &TITLES).unwrap_or_default().into();
        let mut article =
            Article { title, source: site_of(source).map(Into::into), ..Article::new("", text) };
        article.published = named(&fields, &DATES).and_then(|date| Time::parse(date, article.zone()).ok());
        Self { article, fields }
    }
}

/// The value of the first of `names` that is there. WordPress has it under `rendered`.
pub(crate) fn named<'a>(fields: &'a [(String, String)], names: &[&str]) -> Option<&'a str> {
    let given = || fields.iter().filter(|(_, value)| !value.is_empty());
    let find = |is_named: &dyn Fn(&str, &str) -> bool| {
        names
            .iter()
            .find_map(|name| given().find(|(own, _)| is_named(own, name)))
            .map(|(_, value)| value.as_str())
    };
    find(&|own, name| own.eq_ignore_ascii_case(name))
        .or_else(|| find(&|own, name| own.strip_suffix(".rendered").is_some_and(|own| own == name)))
}

pub(crate) fn whole_text(fields: &[(String, String)]) -> Option<&str> {
    named(fields, &BODIES)
        .filter(|text| text.len() >= WHOLE_TEXT_BYTES && !text.ends_with('…') && !text.ends_with("..."))
}
