//! The page's search against `Query`.

use std::collections::BTreeSet;

use webmine_text::Query;

use crate::browser::Browser;
use crate::sample::{Entry, page};

/// Titles and summaries.
const TEXTS: [(&str, &str); 16] = [
    ("War in the north", "The war's toll rose, and war spread to a second valley."),
    ("Software award for Warsaw", "Stewards warned of wars to come."),
    ("鍾南山談疫情", "臺灣ＧＤＰ增長5.2%，「好消息」。"),
    ("钟南山：出门戴口罩", "中国地震局发布消息"),
    ("西昌森林火灾", "四川凉山西昌发生火灾，火灾已扑灭"),
    ("地震演习", "4.7级地震 震中在海上"),
    ("7级地震", "地 震，1,000人，2，000户"),
    ("COVID-19 cases in New York", "New rules. York is calm."),
    ("Covid 19 and the iPhone15", "A new\u{2010}york firm sells the iphone."),
    ("AT&T and the U.S. don't agree", "C++ and Disney+ are not for sale"),
    ("ÉCOLE Straße ΟΔΟΣ", "naïve café e\u{301}tude İzmir"),
    ("𠮷野家 ラーメン 😀", "中-美 中\u{200b}国"),
    ("Near or far", "one two three four five"),
    ("It’s ‘fine’", "rock'n'roll at 1,0000 or 3．5"),
    ("title only", ""),
    ("完美的一天", "美的集团"),
];

/// Queries, parted by `¦`. Those of the last five lines are errors.
const QUERIES: &str = r#"
    war ¦ WAR ¦ war* ¦ wars ¦ war's ¦ "war in" ¦ title:war ¦ -war ¦ NOT title:war ¦ war -toll ¦ war NOT north ¦ =war
    鍾南山 ¦ 钟南山 ¦ 台湾 ¦ gdp ¦ 5.2% ¦ 5 ¦ “好消息” ¦ 地震 ¦ 地 震 ¦ "地 震" ¦ 7级 ¦ 4.7级 ¦ 1,000 ¦ 000 ¦ 3.5 ¦ 0000
    西昌 火灾 ¦ "西昌火灾" ¦ 西昌 OR 钟南山 ¦ 西昌 or 口罩 ¦ 西昌 或 口罩 ¦ 地震 且 非 演习 ¦ 标题：（地震 OR 火灾） ¦ 地震*
    "new york" ¦ new york ¦ new-york ¦ covid-19 ¦ covid ¦ iphone ¦ title:iphone* ¦ "rules york" ¦ "rules. york"
    at&t ¦ at ¦ u.s. ¦ u ¦ don't ¦ don ¦ c++ ¦ disney+ ¦ "not" ¦ it's ¦ it ¦ fine ¦ rock'n'roll ¦ roll ¦ near ¦ "or"
    école ¦ straße ¦ οδος ¦ café ¦ etude ¦ izmir ¦ 𠮷野 ¦ ラー ¦ 中美 ¦ 中-美 ¦ 中国 ¦ "钟南山：出门" ¦ "only one"
    war OR covid york ¦ (war OR covid) york ¦ -(war OR 地震) ¦ NOT NOT war ¦ war AND (toll OR award) ¦ title:-war toll
    one NEAR/3 five ¦ one NEAR/2 five ¦ five near3 one ¦ 西昌 NEAR/2 火灾 ¦ 西昌 NEAR/1 火灾 ¦ north NEAR/9 toll
    (one OR two) NEAR/0 (three OR four) ¦ war* NEAR/1 of ¦ war* NEAR/0 wars ¦ title:(war NEAR/2 north)
    ATLEAST/3 war ¦ ATLEAST/4 war ¦ ATLEAST/3 火灾 ¦ ATLEAST/2 title:war ¦ ATLEAST/4 (火灾 OR 森林火灾) ¦ ATLEAST/2 地震
    "war ¦ (war ¦ war) ¦ () ¦ war OR ¦ AND war ¦ NOT ¦ - war ¦ "" ¦ 😀 ¦ * ¦ title: ¦ = war
    war NEAR north ¦ NEAR/2 war ¦ war NEAR/x north ¦ ATLEAST/0 war ¦ (a b) NEAR/2 c ¦ ATLEAST/2 -war
    a,b ¦ 西昌，火灾 ¦ 西昌、火灾 ¦ a|b ¦ a && b ¦ +war ¦ !war ¦ a+b ¦ 西昌+火灾 ¦ 中/美 ¦ w?r ¦ w*r ¦ war~2 ¦ 'war'
    body:war ¦ 正文:火灾 ¦ war% ¦ [war] ¦ a XOR b ¦ 西昌 和 火灾 ¦ a W/5 b ¦ a ADJ3 b ¦ a /s b
    西昌OR火灾 ¦ 西昌and ¦ 西昌NEAR/3火灾
"#;

fn open() -> Option<Browser> {
    let entry = |(at, (title, summary)): (usize, (&str, &str))| {
        let mut entry = Entry::new(&at.to_string(), title, "post.example", "");
        entry.record.notes.summary = summary.to_owned();
        entry
    };
    Browser::open(&page(&TEXTS.into_iter().enumerate().map(entry).collect::<Vec<_>>()))
}

#[test]
fn the_page_finds_and_refuses_what_query_does() {
    let Some(mut browser) = open() else { return };
    for written in QUERIES.split(['¦', '\n']).map(str::trim).filter(|query| !query.is_empty()) {
        let expected = Query::parse(written).ok().map(|query| {
            let found = TEXTS.into_iter().filter(|(title, summary)| query.matches(title, summary));
            found.map(|(title, _)| title.to_owned()).collect::<BTreeSet<_>>()
        });
        browser.go(&[("view", "articles"), ("lang", "en"), ("q", written)]);
        let found =
            browser.texts(".notice").is_empty().then(|| browser.texts(".title").into_iter().collect());
        assert_eq!(found, expected, "{written}");
    }
}

#[test]
fn hits_are_marked_as_written_and_the_page_says_what_it_did() {
    let Some(mut browser) = open() else { return };
    let cases: [(&str, &[&str]); 5] = [
        ("war -award", &["War", "war", "war"]),
        ("钟南山 gdp", &["鍾南山", "ＧＤＰ"]),
        ("title:covid-19 \"new york\" cases", &["COVID-19", "cases", "New York"]),
        ("stew* 野 OR 野家", &["野家"]),
        ("西昌火灾", &["西昌", "火灾", "西昌", "火灾", "火灾"]),
    ];
    for (query, marks) in cases {
        browser.go(&[("view", "articles"), ("lang", "en"), ("q", query)]);
        assert_eq!(browser.texts("mark"), marks, "{query}");
    }
    browser.assert_shows("These have all of its words: 西昌 火灾.");
    browser.assert_shows("not the full text");
    browser.go(&[("view", "articles"), ("lang", "en"), ("q", "=美的")]);
    browser.assert_shows("This page has no dictionary");
}
