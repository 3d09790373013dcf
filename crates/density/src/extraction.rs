//! All that is found on a page.

use serde::Serialize;
use webmine_core::Article;

use crate::{Block, DateSource, Image, Outline, PageKind, markdown};

/// Room for so many bytes a block spares most texts from growing.
const USUAL_BLOCK_BYTES: usize = 384;

/// The article on a page, and what else is known about it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extraction {
    /// The headline, byline and plain text. A page that is no article still has its best text here.
    #[serde(flatten)]
    pub article: Article,
    /// What sort of page it is.
    pub kind: PageKind,
    /// From 0 to 1: how sure it is that the page is an article and that this is its text.
    #[serde(rename = "extraction_confidence")]
    pub confidence: f32,
    /// Where the publication time was found.
    pub published_from: Option<DateSource>,
    /// The address that the page declares as its own.
    pub canonical: Option<String>,
    /// The picture that the page declares for sharing, or else the body's first.
    pub lead_image: Option<String>,
    /// The address of the article's next page: see [`append`](Self::append).
    pub next_page: Option<String>,
    /// The body, without the headline.
    pub blocks: Vec<Block>,
    /// What [`revise_kinds`](crate::revise_kinds) needs to judge the page beside others of its site.
    #[serde(skip)]
    pub outline: Outline,
}

impl Extraction {
    /// Whether the page is an article, and not an index, a login wall or an error page.
    pub fn is_article(&self) -> bool {
        self.kind.is_article()
    }

    /// The body's pictures, in order.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.blocks
            .iter()
            .filter_map(|block| if let Block::Image(image) = block { Some(image) } else { None })
    }

    /// The body as Markdown, with headings, lists, tables, code, links and pictures.
    pub fn markdown(&self) -> String {
        markdown::render(&self.blocks)
    }

    /// Joins the article's next page on, without the blocks that both pages open or close with.
    pub fn append(&mut self, next: Self) {
        let same = |(a, b): &(&Block, &Block)| a == b;
        let opening = self.blocks.iter().zip(&next.blocks).take_while(same).count();
        let closing = self.blocks[opening..]
            .iter()
            .rev()
            .zip(next.blocks[opening..].iter().rev())
            .take_while(same)
            .count();
        if opening < next.blocks.len() {
            self.blocks.truncate(self.blocks.len() - closing);
            self.blocks.extend(next.blocks.into_iter().skip(opening));
        }
        self.article.text = plain_text(&self.blocks);
        self.article.author = self.article.author.take().or(next.article.author);
        self.article.credit = self.article.credit.take().or(next.article.credit);
        self.next_page = next.next_page;
    }
}

pub(crate) fn plain_text(blocks: &[Block]) -> String {
    let mut text = String::with_capacity(USUAL_BLOCK_BYTES * blocks.len());
    for block in blocks {
        block.write_plain(&mut text);
    }
    text
}
