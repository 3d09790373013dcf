use proptest::prelude::*;
use webmine_text::{Error, Problem, Query, Required, index_terms};

use crate::config;

#[test]
fn matching() {
    for (query, title, text, expected) in [
        ("地震", "中國地震局", "", true),
        ("地震", "土地 震动", "", false),
        ("地震", "土地", "震动", false),
        ("地震", "地\u{200b}震", "", true),
        ("art", "", "smart parties", false),
        ("art*", "", "the artist", true),
        ("ai", "發展ＡＩ技术", "", true),
        ("trump", "Trump’s plan", "", true),
        ("covid-19", "", "COVID 19", true),
        ("7级", "", "4.7级", false),
        ("c++", "", "I write C.", false),
        ("\"new york\"", "", "New\nYork", true),
        ("\"new york\"", "", "new. York", false),
        ("“ＮＥＷ york”", "", "york new", false),
        ("a b OR c", "c", "", true),
        ("a （b or c）", "c", "", false),
        ("a NOT b", "a", "b", false),
        ("a -b", "a", "c", true),
        ("\"not\" notes", "not notes", "", true),
        ("title:(a OR b)", "c", "a", false),
        ("標題：地震 救援", "地震", "救援", true),
        ("西昌 或 瑞幸", "西昌", "", true),
        ("西昌 且 火灾 非 演习", "西昌火灾", "演习", false),
        ("西昌 NEAR/4 火灾", "", "西昌发生森林火灾", true),
        ("火灾 near/3 西昌", "", "西昌发生森林火灾", false),
        ("西昌 NEAR/9 火灾", "西昌", "火灾", false),
        ("(fire* OR blaze) NEAR/2 \"new york\"", "", "New York, hit by fires", true),
        ("a NEAR/5 a", "", "a", false),
        ("NOT a NEAR/0 b", "", "a c b", true),
        ("near home", "near my home", "", true),
        ("ATLEAST/3 (瑞幸 OR luckin)", "瑞幸", "Luckin，即瑞幸", true),
        ("atleast2(瑞幸 OR 瑞幸咖啡)", "", "瑞幸咖啡", false),
        ("title:ATLEAST/2 a", "a", "a", false),
        ("=art", "art", "", true),
    ] {
        assert_eq!(Query::parse(query).unwrap().matches(title, text), expected, "{query} on {title}/{text}");
    }
}

#[test]
#[cfg(feature = "jieba")]
fn a_whole_word_is_no_piece_of_others() {
    for (query, text, expected) in [
        ("=美的", "完美的一天，欧美的市场", false),
        ("=美的", "完美的一天，美的集团发布财报", true),
        ("=华为", "以中华为傲", false),
        ("=华为", "华为公司", true),
        ("=武汉", "武汉市", true),
        ("=瑞幸", "报告称瑞幸造假", true),
        ("=\"小米 10\"", "小米10", true),
    ] {
        assert_eq!(Query::parse(query).unwrap().matches("", text), expected, "{query} on {text}");
    }
}

#[test]
fn the_syntax_of_other_languages_is_refused() {
    for query in [
        "西昌+火灾",
        "西昌＋火灾",
        "fire+flood",
        "西昌/瑞幸",
        "西昌AND火灾",
        "西昌or瑞幸",
        "西昌NEAR/10火灾",
        "西昌 和 火灾",
        "西昌 排除 演习",
        "西昌 W/5 火灾",
        "西昌 ADJ2 火灾",
        "NEAR(西昌 火灾)",
        "\"西昌 火灾\"~10",
        "wom?n",
        "fire^2",
        "火灾{3}",
        "正文：火灾",
        "%火灾%",
        "[a TO b]",
        "=",
    ] {
        assert!(Query::parse(query).is_err(), "{query}");
    }
    for query in
        ["c++", "Disney+", "1+1", "AT&T", "24/7", "5%", "\"互联网+医疗\"", "nearly", "同和", "#话题#"]
    {
        assert!(Query::parse(query).unwrap().matches(query, ""), "{query}");
    }
}

#[test]
fn errors_point_at_the_place() {
    for (query, at, expected) in [
        ("", 1, Problem::MissingTerm),
        ("地震 OR", 6, Problem::MissingTerm),
        ("a AND OR b", 7, Problem::MissingTerm),
        ("a (b OR c", 3, Problem::OpenGroup),
        ("a) b", 2, Problem::StrayClose),
        ("地震 “台风", 4, Problem::OpenQuote),
        ("地震，台风", 3, Problem::Mark('，')),
        ("a || b", 3, Problem::Mark('|')),
        ("a - b", 3, Problem::EmptyTerm),
        ("a body:b", 3, Problem::UnknownField),
        ("a NEAR b", 3, Problem::MissingNumber),
        ("ATLEAST/0 b", 1, Problem::MissingNumber),
        ("NEAR/10", 1, Problem::MissingTerm),
        ("(a b) NEAR/2 c", 1, Problem::NotCountable),
        ("a NEAR/2 b NEAR/2 c", 10, Problem::NotCountable),
        (&"(".repeat(5000), 34, Problem::TooDeep),
        (&"NOT ".repeat(4000), 133, Problem::TooDeep),
        (&"a ".repeat(20_000), 20_001, Problem::TooLong),
    ] {
        let Err(Error::Query { column, problem, .. }) = Query::parse(query) else { panic!("{query} parsed") };
        assert_eq!((column, problem), (at, expected));
    }
    let message = Query::parse("a (b").unwrap_err().to_string();
    assert_eq!(message, "bad query at column 3 (a ▶(b): this `(` is never closed");
}

#[test]
fn an_excerpt_settles_only_what_it_can() {
    let judge = |query: &str| Query::parse(query).unwrap().matches_partial("地震", "救援");
    assert_eq!(
        ["救援", "台风", "title:台风", "地震 -演习", "台风 -救援"].map(judge),
        [Some(true), None, Some(false), None, Some(false)]
    );
}

#[test]
fn required_terms() {
    let required = |query: &str| Query::parse(query).unwrap().required();
    let term = |term: &str| Required::Term(term.into());
    assert_eq!(required("地震局 -演习"), Required::All(vec![term("地震"), term("震局")]));
    assert_eq!(required("GDP OR 地震"), Required::Any(vec![term("gdp"), term("地震")]));
    assert_eq!(required("地震 OR 雨"), Required::Nothing);
    assert_eq!(required("quake*"), Required::Nothing);
}

/// A query, and its answer by the plainest reading.
fn judged(title: String, text: String) -> impl Strategy<Value = (String, bool)> {
    let term = ("[地震局]{1,3}|[ab]{1,2}", any::<bool>()).prop_map(move |(term, title_only)| {
        let has = |field: &str| match term.is_ascii() {
            true => field.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == term),
            false => field.contains(&term),
        };
        if title_only {
            (format!("title:{term}"), has(&title))
        } else {
            (term.clone(), has(&title) || has(&text))
        }
    });
    term.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), inner, 0..3).prop_map(|((a, x), (b, y), operator)| match operator {
            0 => (format!("({a} AND {b})"), x && y),
            1 => (format!("({a} OR {b})"), x || y),
            _ => (format!("NOT {a}"), !x),
        })
    })
}

fn met(required: &Required, terms: &[String]) -> bool {
    match required {
        Required::Nothing => true,
        Required::Term(term) => terms.contains(term),
        Required::All(parts) => parts.iter().all(|part| met(part, terms)),
        Required::Any(parts) => parts.iter().any(|part| met(part, terms)),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn agrees_with_a_naive_reading_and_the_index_misses_nothing(
        (title, text, (query, expected)) in ("[地震局ab ,]{0,8}", "[地震局ab ,-]{0,30}")
            .prop_flat_map(|(title, text)| (Just(title.clone()), Just(text.clone()), judged(title, text)))
    ) {
        let query = Query::parse(&query).unwrap();
        prop_assert_eq!(query.matches(&title, &text), expected);
        prop_assert_ne!(query.matches_partial(&title, ""), Some(!expected));
        let mut terms = Vec::new();
        for field in [&title, &text] {
            index_terms(field, |term| terms.push(term.to_owned()));
        }
        prop_assert!(!expected || met(&query.required(), &terms));
    }

    #[test]
    fn near_and_at_least_agree_with_counting_words(
        words in prop::collection::vec("[ab地震]", 0..12), a in "[ab地]", b in "[ab震]", n in 1..4usize,
    ) {
        let text = words.join(",");
        let places = |term: &str| (0..words.len()).filter(|&at| words[at] == term).collect::<Vec<_>>();
        let near = places(&a).iter().any(|i| places(&b).iter().any(|j| (1..=n + 1).contains(&i.abs_diff(*j))));
        let mut terms = Vec::new();
        index_terms(&text, |term| terms.push(term.to_owned()));
        for (query, expected) in [(format!("{a} NEAR/{n} {b}"), near), (format!("ATLEAST/{n} {a}"), places(&a).len() >= n)] {
            let query = Query::parse(&query).unwrap();
            prop_assert_eq!(query.matches("", &text), expected);
            prop_assert!(!expected || met(&query.required(), &terms));
        }
    }

    #[test]
    fn any_text_parses_or_is_refused_within_itself(query in "(a|地| |\\(|\\)|\"|-|\\*|OR|NOT|title:|,|İ|=|NEAR/2|ATLEAST|或){0,12}") {
        if let Err(Error::Query { column, .. }) = Query::parse(&query) {
            prop_assert!(column <= query.chars().count() + 1);
        }
    }
}
