//! What a site's other pages show about a page's kind.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Findings, PageKind};
use crate::layout::{Layout, mix};
use crate::select::Selection;

/// A site is known by so many first links, which open its menu. Saved pages often have no address.
const MENU_LINKS: usize = 2;
/// How many of a body's sections are kept, and the sizes in bytes of a line that may be the title of one.
const MOST_SECTIONS: usize = 32;
const TITLE_BYTES: std::ops::Range<usize> = 9..200;
/// The first section's title is within so many lines over the body.
const TITLE_REACH: usize = 5;
/// A listing has so many sections under other pages' titles, with this share of its text.
const LEAST_SECTIONS: usize = 2;
const LISTED_SHARE: f32 = 0.7;
/// A section of more bytes than this is the page's own writing.
const LONGEST_EXCERPT: f32 = 1200.0;
/// A template speaks for a kind if so many of its pages are of that kind, and this share of them.
const LEAST_PAGES: usize = 5;
const ARTICLE_SHARE: f32 = 0.6;
const INDEX_SHARE: f32 = 0.85;
/// An article of this confidence stands whatever its template.
const SURE: f32 = 0.9;
/// A page with more text than this was not passed over for being short.
const SHORT_POST: usize = 1000;

/// A few hashes of a page's template, title and sections, from which [`revise_kinds`] judges it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    kind: PageKind,
    is_doubtful: bool,
    /// Each of these hashes includes the site.
    template: Option<u64>,
    title: u64,
    sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Section {
    title: u64,
    /// Its share of the body.
    share: f32,
}

impl Outline {
    /// Whether the page is no article by itself, but may prove to be one.
    pub fn may_be_article(&self) -> bool {
        self.is_doubtful && !self.kind.is_article()
    }
}

impl Findings<'_> {
    pub fn outline(&self, kind: PageKind, confidence: f32) -> Outline {
        let layout = self.scene.layout;
        let menu =
            layout.anchors.iter().take(MENU_LINKS).filter_map(|link| layout.text.get(link.span.clone()));
        let site = menu.fold(0, |site, text| xxh3_64_with_seed(text.trim().as_bytes(), site));
        let body = self.selection.filter(|body| !body.kept.is_empty());
        let is_doubtful = match kind {
            PageKind::Article => confidence < SURE,
            PageKind::Index | PageKind::Empty => {
                self.text.len() < SHORT_POST
                    && !self.is_loading()
                    && body.is_some_and(|body| !self.is_teasers(body))
            }
            _ => false,
        };
        let mut sections =
            body.filter(|_| kind.is_article()).map(|body| sections(body, site)).unwrap_or_default();
        // A post may lead to others section by section.
        if !sections.is_empty() && (self.scene.declared.linked.is_article || self.has_dated_headline()) {
            sections.clear();
        }
        let first =
            |body: &Selection| body.kept.iter().copied().find(|&line| Some(line) > self.scene.headline);
        Outline {
            kind,
            is_doubtful,
            template: body
                .and_then(first)
                .zip(self.scene.headline)
                .map(|(first, headline)| template(layout, [headline, first]) ^ site),
            title: xxh3_64(self.title.as_bytes()) ^ site,
            sections,
        }
    }
}

/// The tags and first names of the frames around some lines.
fn template(layout: &Layout, lines: [usize; 2]) -> u64 {
    let path = |line: usize| {
        let frames = layout.around(line).filter(|frame| frame.lines.len() > 1 || !frame.tokens.is_empty());
        frames.fold(0, |hash, frame| {
            mix(
                mix(hash, frame.tag as u32),
                layout.tokens[frame.tokens.clone()].first().copied().unwrap_or(0),
            )
        })
    };
    u64::from(path(lines[0])) << 32 | u64::from(path(lines[1]))
}

/// The parts of a body that each stand under a link that is a line of its own.
fn sections(body: &Selection, site: u64) -> Vec<Section> {
    let (layout, span) = (&body.layout, body.span());
    let bytes = |line: &usize| layout.lines[*line].len() as f32;
    let is_title =
        |line: &usize| layout.lines[*line].is_link() && TITLE_BYTES.contains(&layout.lines[*line].span.len());
    let titles: Vec<usize> =
        (span.start.saturating_sub(TITLE_REACH)..span.end).filter(is_title).take(MOST_SECTIONS).collect();
    if titles.len() < LEAST_SECTIONS {
        return Vec::new();
    }
    let all: f32 = body.kept.iter().map(bytes).sum();
    let ends = titles.iter().skip(1).chain([&span.end]);
    let section = |(&title, &end): (&usize, &usize)| {
        let from = |line: usize| body.kept.partition_point(|&kept| kept < line);
        let share = body.kept[from(title)..from(end)].iter().map(bytes).sum::<f32>() / all;
        Section { title: xxh3_64(layout.text_of(title).as_bytes()) ^ site, share }
    };
    titles
        .iter()
        .zip(ends)
        .map(section)
        .filter(|section| section.share > 0.0 && section.share * all <= LONGEST_EXCERPT)
        .collect()
}

/// How many pages of one template, or with one title, are articles and how many are not.
#[derive(Default, Clone, Copy)]
struct Votes {
    articles: usize,
    others: usize,
}

/// Each page's kind, in the light of the other pages of its site. Pages of many sites may come together,
/// in any order.
///
/// A page whose text stands under links to other articles is an index. A short page in the template of the
/// site's articles is one too, and a doubtful article in the template of its indexes is not.
pub fn revise_kinds(pages: &[Outline]) -> Vec<PageKind> {
    let (mut templates, mut titles) = (HashMap::<u64, Votes>::default(), HashMap::<u64, Votes>::default());
    for page in pages {
        let template = page.template.map(|template| templates.entry(template).or_default());
        for votes in template.into_iter().chain([titles.entry(page.title).or_default()]) {
            *if page.kind.is_article() { &mut votes.articles } else { &mut votes.others } += 1;
        }
    }
    let revise = |page: &Outline| {
        let is_elsewhere = |section: &&Section| {
            section.title != page.title && titles.get(&section.title).is_some_and(|votes| votes.articles > 0)
        };
        let listed = page.sections.iter().filter(is_elsewhere);
        if listed.clone().count() >= LEAST_SECTIONS
            && listed.map(|section| section.share).sum::<f32>() >= LISTED_SHARE
        {
            return PageKind::Index;
        }
        let Some(Votes { articles, others }) =
            page.template.filter(|_| page.is_doubtful).map(|template| templates[&template])
        else {
            return page.kind;
        };
        let prevails = |count: usize, share: f32| {
            count >= LEAST_PAGES && count as f32 >= share * (articles + others) as f32
        };
        // The pages of one listing share their title.
        let is_alone = titles[&page.title].articles + titles[&page.title].others == 1;
        if prevails(others, INDEX_SHARE) && page.kind.is_article() {
            PageKind::Index
        } else if prevails(articles, ARTICLE_SHARE) && is_alone {
            PageKind::Article
        } else {
            page.kind
        }
    };
    pages.iter().map(revise).collect()
}
