use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::Error;

/// How a site is classified. All but the default are from Tian et al., Journal of Software 15(9), 2004.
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
    /// `linear`: ridge regression on the pages so far, which stops reading once one class leads clearly.
    #[default]
    Linear,
    /// `msc`: multiscale classification, with every [`Part`].
    Msc,
    /// `two-phase`: a hidden Markov tree over each page's blocks and one over the pages, with no fusion.
    TwoPhase,
    /// `page-hmt`: a hidden Markov tree over whole pages.
    PageHmt,
    /// `zero-order`: the pages' classes, each independent given the site's.
    ZeroOrder,
    /// `super-knn`: the first three levels as one text, classified by its nearest training sites.
    SuperKnn,
}

/// A part of multiscale classification that can be switched off.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Part::unknown)]
#[non_exhaustive]
pub enum Part {
    /// `dom`: classify a page's blocks and join them by a hidden Markov tree. Without it a page is one text.
    Dom,
    /// `fusion`: pass the site's class down to its pages, and theirs to their blocks.
    Fusion,
    /// `neighbours`: count the labelled sites that link to this one, and that it links to.
    Neighbours,
    /// `reclassification`: run both trees again after fusion.
    Reclassification,
    /// `block-denoising`: drop blocks that are poor in thesaurus terms.
    BlockDenoising,
    /// `page-denoising`: drop pages that consist mostly of such blocks.
    PageDenoising,
    /// `pruning`: follow no link from a page that hardly moves the site's class. Without it, read three levels.
    Pruning,
}

impl Part {
    fn unknown(name: &str) -> Error {
        Error::UnknownPart(name.into())
    }
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }

    /// The parts that it consists of.
    pub fn parts(self) -> &'static [Part] {
        match self {
            Self::Linear | Self::SuperKnn => &[],
            Self::Msc => Part::VARIANTS,
            Self::TwoPhase => &[Part::Dom, Part::BlockDenoising, Part::PageDenoising, Part::Pruning],
            Self::PageHmt | Self::ZeroOrder => &[Part::PageDenoising, Part::Pruning],
        }
    }
}
