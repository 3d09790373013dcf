//! Whether a page is an article at all.

mod listing;
mod notice;
mod site;

use serde::{Deserialize, Serialize};
pub use site::{Outline, revise_kinds};
use webmine_learn::boost::sigmoid;

use crate::meta::Scene;
use crate::select::Selection;

/// What sort of page it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PageKind {
    /// A story, post or other piece of writing.
    Article,
    /// A front page, a section or another list of links and teasers.
    Index,
    /// A request to sign in, subscribe, consent or pass a check, with little else.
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

/// What each sign adds to the log-odds that a page is an article.
mod weight {
    /// It has its own headline with one date by it, as a post has however short it is.
    pub const DATED_HEADLINE: f32 = 4.0;
    /// That sign raises the log-odds no higher than this.
    pub const SHORT_POST: f32 = 1.0;
    /// Times how much surer of the body the model is than `USUAL_CERTAINTY`.
    pub const CERTAINTY: f32 = 3.0;
    pub const USUAL_CERTAINTY: f32 = 0.6;
    pub const ATTACHMENTS: f32 = 2.0;
    pub const DATE: f32 = 0.7;
    pub const SAYS_ARTICLE: f32 = 0.7;
    pub const HEADLINE: f32 = 0.6;
    pub const NO_DATE: f32 = -0.3;
    pub const NO_HEADLINE: f32 = -0.4;
    pub const NO_SENTENCE: f32 = -2.0;
    pub const TEASERS: f32 = -8.0;
}

/// Sizes in bytes.
mod limit {
    /// The logarithm of the body's size over `EVEN` counts too, within these bounds.
    pub const SMALLEST: f32 = 40.0;
    pub const EVEN: f32 = 200.0;
    pub const LARGEST: f32 = 3000.0;
    /// A line is a sentence by its length alone, by Chinese punctuation, or by its last mark.
    pub const LONG_LINE: usize = 250;
    pub const CHINESE_SENTENCE: usize = 20;
    pub const SENTENCE: usize = 40;
    /// A page with so many links and no article is an index.
    pub const LINKS: usize = 5;
}

/// The confidences of pages that a notice gives away, and the certainty of a body that no model chose.
const ERROR_CONFIDENCE: f32 = 0.02;
const WALL_CONFIDENCE: f32 = 0.05;
const GIVEN_CERTAINTY: f32 = 0.8;

/// What was found on a page.
pub(crate) struct Findings<'a> {
    pub scene: &'a Scene<'a>,
    /// The body's lines, unless it was found outside the markup.
    pub selection: Option<&'a Selection>,
    pub title: &'a str,
    pub text: &'a str,
    pub is_dated: bool,
}

impl Findings<'_> {
    /// The page's kind, and the chance that it is an article.
    pub fn judge(&self) -> (PageKind, f32) {
        if self.is_error() {
            return (PageKind::Error, ERROR_CONFIDENCE);
        }
        if self.is_wall() {
            return (PageKind::LoginWall, WALL_CONFIDENCE);
        }
        let confidence =
            if self.text.is_empty() { 0.0 } else { (sigmoid(self.log_odds()) * 100.0).round() / 100.0 };
        let layout = self.scene.layout;
        let kind = if confidence >= 0.5 {
            PageKind::Article
        } else if layout.anchors.len() + layout.omitted >= limit::LINKS
            && !(self.text.is_empty() && self.has_dated_headline())
        {
            PageKind::Index
        } else {
            PageKind::Empty
        };
        (kind, confidence)
    }

    fn log_odds(&self) -> f32 {
        let (size, certainty) = self.selection.map_or((self.text.len() as f32, GIVEN_CERTAINTY), |body| {
            let plain = |line: &usize| body.layout.lines[*line].plain() as f32;
            let sure: f32 = body.kept.iter().map(|line| plain(line) * body.chances[*line]).sum();
            (sure, sure / body.kept.iter().map(plain).sum::<f32>().max(1.0))
        });
        let has_sentence = self.text.lines().any(|line| {
            line.len() > limit::LONG_LINE
                || (line.len() > limit::CHINESE_SENTENCE && line.contains(['。', '！', '？', '，']))
                || (line.len() > limit::SENTENCE && line.ends_with(['.', '!', '?', '"', '”']))
        });
        let is_teasers = self.selection.is_some_and(|body| self.is_teasers(body));
        let signs = [
            (!has_sentence, weight::NO_SENTENCE),
            (is_teasers, weight::TEASERS),
            (self.selection.is_some_and(|body| body.has_attachments), weight::ATTACHMENTS),
            (self.scene.declared.says_article, weight::SAYS_ARTICLE),
            (true, if self.scene.headline.is_some() { weight::HEADLINE } else { weight::NO_HEADLINE }),
            (true, if self.is_dated { weight::DATE } else { weight::NO_DATE }),
        ];
        let odds = (size.clamp(limit::SMALLEST, limit::LARGEST) / limit::EVEN).ln()
            + weight::CERTAINTY * (certainty - weight::USUAL_CERTAINTY)
            + signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum::<f32>();
        if odds < weight::SHORT_POST && !is_teasers && !self.is_loading() && self.has_dated_headline() {
            return (odds + weight::DATED_HEADLINE).min(weight::SHORT_POST);
        }
        odds
    }
}
