//! What `docs/ARCHITECTURE.md` promises of every crate.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::VariantArray;
use webmine::*;

fn assert_named<M>(all: &[M])
where
    M: Copy + Debug + Default + Display + Eq + Hash + FromStr<Err: Error> + Serialize + DeserializeOwned,
{
    assert_eq!(all[0], M::default());
    let refusal = "no such name".parse::<M>().unwrap_err().to_string();
    for &method in all {
        let name = method.to_string();
        assert_eq!(name.to_uppercase().parse::<M>().unwrap(), method);
        assert_eq!(serde_json::to_value(method).unwrap(), name);
        assert!(refusal.contains(&name), "{refusal}");
    }
}

#[test]
fn a_method_has_one_name_in_options_messages_and_serde() {
    assert_named(classify::Method::VARIANTS);
    assert_named(cluster::Method::VARIANTS);
    assert_named(cluster::Order::VARIANTS);
    assert_named(dedup::Method::VARIANTS);
    assert_named(density::Method::VARIANTS);
    assert_named(keywords::Method::VARIANTS);
    assert_named(rss::Method::VARIANTS);
    assert_named(site::Method::VARIANTS);
    assert_named(zipf::Cost::VARIANTS);
    assert_named(zipf::Method::VARIANTS);
}

/// Compiles only if each type meets the bounds.
macro_rules! all_are {
    ([$($bounds:tt)*]: $($type:ty),* $(,)?) => {
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };
    };
}

// Errors fit in `anyhow` and `Box<dyn Error + Send + Sync>`.
all_are!([Error + Send + Sync + 'static]:
    classify::Error, cluster::Error, core::FetchError, core::TimeError, crawl::Error, dedup::Error, density::Error, dom::Error,
    harvest::Error, hmt::Error, keywords::Error, learn::file::Error, monitor::Error, names::Error, opinion::Error, rss::Error,
    site::Error, source::Error, suffixtree::Error, text::Error, zipf::Error,
);

// Settings.
all_are!([Default + Clone + Debug + Send + Sync]:
    classify::Trainer, cluster::Clusterer, cluster::Crawler, crawl::Crawler, dedup::Dedup, density::Extractor, density::Trainer,
    dom::Parser, hmt::Em, keywords::Extractor, keywords::Trainer, monitor::Config, rss::Aggregator, site::Search,
    site::Trainer, source::Reader, source::http::Settings, text::Segmenter,
);

// Models and other stored things.
all_are!([Clone + Debug + Send + Sync + 'static]:
    classify::Classifier, classify::ToneAnalyzer, cluster::SiteMap, cluster::Wrapper, dedup::Index,
    density::Model, hmt::Hmt, keywords::Model, opinion::Tracker, rss::State, site::Model,
);

// Results.
all_are!([Clone + Debug + Serialize + Send + Sync]:
    classify::Category, classify::Tone, cluster::Scraped, core::Article, dedup::Comparison, dedup::Groups,
    density::Extraction, hmt::Fit, keywords::Keyword, monitor::Summary, monitor::subjects::SubjectStats<'static>,
    names::Name, opinion::Grouping,
    opinion::TopicStats<'static>, rss::Feed, rss::Item, site::Verdict, zipf::Step,
);
