//! What a user writes is refused or works, and what is found in an article lies in it.
//!
//! The input's parts are a configuration, one short setting, a title and a text.

#![no_main]

use std::sync::LazyLock;

use webmine::classify::{self, ToneAnalyzer, ToneWords};
use webmine::core::{Time, Url, Zone};
use webmine::crawl::Pattern;
use webmine::monitor::{Config, Span};
use webmine::names::{self, Dateline, Gazetteer, Subject};
use webmine::opinion::{Profile, facts};
use webmine::text::{Query, Segmented, Segmenter};
use webmine_fuzz::parts;

static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(Segmenter::new);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [config, setting, title, text] = parts(bytes).map(String::from_utf8_lossy);
    let now: Time = "2025-03-07T08:00:00+08:00".parse().unwrap();
    let words = SEGMENTER.segment(&title, &text);

    if let Ok(span) = setting.parse::<Span>() {
        for start in [span.before(now), span.start_of_period(now)].into_iter().flatten() {
            assert!(start.timestamp() <= now.timestamp());
        }
    }
    if let Ok(pattern) = setting.parse::<Pattern>() {
        pattern.matches(&Url::parse("https://harbour.example/news/港口?page=2").unwrap());
    }
    if let Ok(query) = setting.parse::<Query>() {
        query.matches(&title, &text);
    }
    let _ = setting.parse::<ToneWords>();
    follow(&Subject::new(&setting), &words, &title, &text);

    if let Ok(config) = config.parse::<Config>() {
        for subject in config.subjects.iter() {
            follow(subject, &words, &title, &text);
        }
        for query in config.topics.iter().filter_map(|topic| topic.query.as_ref()) {
            query.matches(&title, &text);
        }
        for rule in &config.alerts {
            assert!(rule.not_before(now, config.timezone).timestamp() >= now.timestamp());
        }
        for brief in &config.briefs {
            let period = brief.last_period(now, config.timezone.unwrap_or(Zone::UTC)).unwrap();
            assert!(
                period.start.timestamp() < period.end.timestamp()
                    && period.end.timestamp() <= now.timestamp()
            );
        }
    }

    assert!(Dateline::find(&text).is_none_or(|dateline| text.get(dateline.range).is_some()));
    assert!(names::credit(&text).is_none_or(|outlet| !outlet.is_empty()));
    assert!(names::find(&words).iter().all(|name| !name.text.is_empty() && name.count > 0));
    Gazetteer::builtin().find(&words);
    Profile::new(&words);
    for fact in facts::find(&words, Some(now)) {
        assert!(fact.amount.is_none_or(|amount| amount.is_finite() && amount >= 0.0), "{fact:?}");
        let _ = (fact.describe(true), fact.describe(false));
    }
});

fn follow(subject: &Subject, words: &Segmented, title: &str, text: &str) {
    let mut spans = Vec::new();
    for found in subject.occurrences(words) {
        if found.in_title() {
            assert!(title.get(found.range.clone()).is_some());
            spans.push(classify::Span::title(found.range));
        } else {
            assert!(text.get(found.range.clone()).is_some());
            spans.push(classify::Span::body(found.range));
        }
    }
    ToneAnalyzer::builtin().towards(words, &[spans]);
}
