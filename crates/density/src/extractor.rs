//! From a page to its [`Extraction`].

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Article, Fetch, Page, Url, Zone, site_of, without_credentials};
use webmine_dom::Document;
use xxhash_rust::xxh3::xxh3_64;

use crate::block::Composer;
use crate::body::threshold::pieces;
use crate::embedded::Embedded;
use crate::extraction::plain_text;
use crate::kind::Findings;
use crate::meta::{Addresses, Declared, Scene, language};
use crate::reading::Reading;
use crate::{Block, Error, Extraction, Model, PageKind};

/// The most pages that one article is joined from.
const MAX_PAGES: usize = 50;

/// How body text is told from the rest. Metadata is found in the same way under both.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// The fitted block model.
    #[default]
    Blocks,
    /// Qian's published method: every text node whose density is above the model's threshold.
    Density,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// Finds the article on a page. It is cheap to make and to clone, and threads can share one.
///
/// Time and memory grow with the page's size. The only failure is a page past the parser's limits.
#[derive(Debug, Clone, Default)]
pub struct Extractor {
    method: Method,
    model: Option<Model>,
    zone: Option<Zone>,
}

impl Extractor {
    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Uses this model and not the built-in one.
    #[must_use]
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Sets the zone of times that state none. By default it is +08:00 on Chinese pages and UTC on others.
    #[must_use]
    pub fn zone(self, zone: impl Into<Option<Zone>>) -> Self {
        Self { zone: zone.into(), ..self }
    }

    /// Decodes, parses and extracts a page.
    ///
    /// # Errors
    /// If the page is past the parser's default [`Limits`](webmine_dom::Limits).
    pub fn extract(&self, page: &Page) -> Result<Extraction, Error> {
        Ok(self.extract_document(&Document::from_page(page)?))
    }

    /// Extracts markup that is already text. The article's id is a hash of it.
    ///
    /// ```
    /// let html = "<h1>Lido reopens</h1><p>The seawater pool was filled again on Saturday, after nine years. \
    ///     Swimmers queued from dawn, and the council says that it will stay open until October.</p>";
    /// let article = webmine_density::Extractor::default().extract_str(html)?.article;
    /// assert_eq!(article.title, "Lido reopens");
    /// assert!(article.text.starts_with("The seawater pool") && !article.id.is_empty());
    /// # Ok::<(), webmine_density::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the markup is past the parser's default [`Limits`](webmine_dom::Limits).
    pub fn extract_str(&self, html: &str) -> Result<Extraction, Error> {
        Ok(self.extract_document(&Document::parse(html)?))
    }

    /// Fetches the article's later pages and [appends](Extraction::append) them. It stays on the
    /// article's site, and stops before a login wall or an error page with `next_page` still set.
    ///
    /// # Errors
    /// If a page cannot be fetched or parsed, or there are over 50. `extraction` then holds the pages before.
    pub fn join_pages(&self, extraction: &mut Extraction, fetch: &dyn Fetch) -> Result<(), Error> {
        let address = |url: &Option<String>| url.as_deref()?.parse::<Url>().ok();
        let mut seen: Vec<Url> = address(&extraction.article.url).into_iter().collect();
        while let Some(next) = address(&extraction.next_page) {
            if seen.first().is_none_or(|first| site_of(first) != site_of(&next)) {
                break;
            }
            if seen.contains(&next) {
                extraction.next_page = None;
                break;
            }
            if seen.len() >= MAX_PAGES {
                return Err(Error::TooManyPages { limit: MAX_PAGES });
            }
            let mut page =
                fetch.get(&next).map_err(|cause| Error::NextPage { url: next.to_string(), cause })?;
            // Many sites send a request for the page after the last one back to the first.
            let arrived = page.url.get_or_insert_with(|| next.clone());
            if seen.contains(arrived) || !page.is_html() {
                extraction.next_page = None;
                break;
            }
            let part = self.extract(&page)?;
            if matches!(part.kind, PageKind::LoginWall | PageKind::Error) {
                break;
            }
            extraction.append(part);
            seen.push(next);
        }
        Ok(())
    }

    /// Extracts a page that is already parsed. The article's id is the page's, or else its address, or
    /// else a hash of its markup, so it is never empty.
    pub fn extract_document(&self, document: &Document) -> Extraction {
        let model = self.model.clone().unwrap_or_else(Model::builtin);
        let declared = Declared::new(document);
        let addresses = Addresses::new(document, &declared);
        let (Reading { page, elsewhere }, dense) = match self.method {
            Method::Blocks => (Reading::new(document, &declared, &model), None),
            Method::Density => {
                let mut dense = pieces(document);
                dense.retain(|piece| piece.density > model.threshold());
                (Reading::around(document, &declared, &dense), Some(dense))
            }
        };
        let layout = &page.layout;
        let scene = Scene {
            document,
            declared: &declared,
            layout,
            headline: page.headline,
            // What is visible then is a teaser at most.
            body: if elsewhere.is_some() && !page.is_story() {
                page.headline.map_or(0..0, |line| line..line)
            } else {
                page.span()
            },
            facts: elsewhere.iter().flat_map(Embedded::facts).collect(),
        };
        let blocks = match (dense, &elsewhere) {
            (Some(dense), _) => dense.into_iter().map(|piece| Block::Paragraph(piece.text.into())).collect(),
            (_, Some(body)) => body.blocks(&addresses),
            _ => Composer { document, layout, addresses: &addresses }
                .compose(&page.kept, scene.images(&addresses)),
        };
        let text = plain_text(&blocks);
        let title = elsewhere.as_ref().and_then(|body| body.title.as_ref()).unwrap_or(&page.title);

        let language = language(if text.is_empty() { title } else { &text }, declared.language);
        let zone =
            self.zone.unwrap_or(if language.as_deref() == Some("zh") { Zone::CHINA } else { Zone::UTC });
        let published = scene.published(&addresses, zone);
        let selection = elsewhere.is_none().then_some(&page);
        let findings =
            Findings { scene: &scene, selection, title, text: &text, is_dated: published.is_some() };
        let (kind, confidence) = findings.judge();
        let outline = findings.outline(kind, confidence);
        let source = scene.source(addresses.own().or(addresses.canonical.as_ref()), title);
        let shared =
            declared.image.or(declared.linked.image.as_deref()).and_then(|image| addresses.resolve(image));
        let mut extraction = Extraction {
            article: Article {
                id: id_of(document),
                url: addresses.own().map(ToString::to_string),
                title: title.clone(),
                published: published.map(|found| found.0),
                author: scene.author(source.as_deref()),
                source,
                credit: scene.credit(),
                language,
                text,
            },
            kind,
            confidence,
            published_from: published.map(|found| found.1),
            canonical: addresses.canonical.as_ref().map(ToString::to_string),
            lead_image: None,
            next_page: scene.next_page(&addresses).filter(|_| kind != PageKind::Index),
            blocks,
            outline,
        };
        extraction.lead_image = shared.or_else(|| extraction.images().next().map(|image| image.url.clone()));
        extraction
    }
}

fn id_of(document: &Document) -> String {
    match (document.id(), document.url()) {
        ("", Some(url)) => without_credentials(url).into(),
        ("", None) => format!("{:016x}", xxh3_64(document.source().as_bytes())),
        (id, _) => id.to_owned(),
    }
}
