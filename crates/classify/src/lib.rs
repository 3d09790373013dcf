//! Which category is this article in, and what is its tone?
//!
//! A [`Classifier`] names a category and a [`ToneAnalyzer`] judges tone. Each comes built in for Chinese and English
//! news, and a [`Trainer`] corrects or replaces either with your own labelled texts. All of them read a [`Text`]: a
//! title, a pair of title and body, or a [`Segmented`](webmine_text::Segmented) article. Given the [`Span`]s where
//! subjects are named, the analyzer also says [whom the news is bad for](ToneAnalyzer::towards).
//!
//! ```
//! use webmine_classify::{Classifier, Polarity, ToneAnalyzer, Trainer};
//!
//! let title = "国足惨败 无缘世界杯";
//! assert_eq!(Classifier::builtin().classify(title).unwrap().label, "sport");
//! assert_eq!(ToneAnalyzer::builtin().analyze(title).polarity, Polarity::Negative);
//!
//! let desks = Trainer::default().fit([("暴雨橙色预警", "weather"), ("地铁三号线延误", "transit")])?;
//! assert_eq!(desks.classify("明日有暴雨").unwrap().label, "weather");
//! # Ok::<(), webmine_classify::Error>(())
//! ```

mod classifier;
mod error;
mod evidence;
mod features;
mod fit;
mod key_index;
mod label;
mod method;
mod model;
mod settings;
mod space;
mod table;
mod text;
mod tone;
mod trainer;
mod validation;

pub use classifier::{Category, Classifier};
pub use error::Error;
pub use evidence::Evidence;
pub use label::MAX_LABELS;
pub use method::Method;
pub use text::Text;
pub use tone::{Span, SubjectTone, Tone, ToneAnalyzer, ToneExample, ToneWords};
pub use trainer::Trainer;
pub use validation::{Validated, Validation};
pub use webmine_text::Polarity;
