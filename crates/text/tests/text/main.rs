//! The crate as its users see it.

mod query;
#[cfg(feature = "jieba")]
mod segment;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_text::{fold, fold_char, fold_str, sentences, tokens};

/// Mixed scripts, and every character that the scanners treat specially.
const MESSY: &str = "[a-cIsSİＡ０1-3臺湾地震𠀀 .,，'’&。！?”\\-\n\r\u{3000}\u{200b}é]{0,40}";

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

fn visible(text: &str) -> String {
    text.chars().filter(|&c| !c.is_whitespace() && c != '\u{200b}').collect()
}

#[test]
fn folding() {
    for (text, folded) in [
        ("臺灣與香港", "台湾与香港"),
        ("裡面 裏面 衞生 説話", "里面 里面 卫生 说话"),
        ("ＧＤＰ１２３，\u{3000}ÉCOLE", "gdp123, école"),
        ("「引」“号”", "\"引\"\"号\""),
        ("乾隆著名什么抬头山峰用户", "乾隆著名什么抬头山峰用户"),
    ] {
        assert_eq!(fold_str(text), folded);
    }
}

#[test]
fn every_character_folds_once_and_ideographs_keep_their_length() {
    for c in '\0'..=char::MAX {
        let folded = fold_char(c);
        assert_eq!(fold_char(folded), folded, "{c:?}");
        assert!(!webmine_text::is_han(c) || folded.len_utf8() == c.len_utf8(), "{c:?}");
    }
}

#[test]
fn token_boundaries() {
    for (text, expected) in [
        ("U.S. won't buy AT&T's 5G", "U.S.|won't|buy|AT&T|'s|5G"),
        ("1,200.5元，3，400", "1,200.5|元|，|3|，|400"),
        ("COVID-19疫情", "COVID|-|19|疫情"),
        ("'sure' it’s 3.", "'|sure|'|it|’s|3|."),
    ] {
        assert_eq!(tokens(text).map(|piece| piece.text).collect::<Vec<_>>().join("|"), expected);
    }
}

#[test]
fn sentence_boundaries() {
    for expected in [
        "下雨了。|真的吗？！|“是的。”|他说",
        "《谁来了？》出版了。|增长3.5%。",
        "Mr. J. Smith of the U.S. Navy paid $3.50. |He left! |\"Why?\" she asked.",
        "See example.com now.\r\n|1. First item",
        "The harbour board voted on Friday to close the\r\nNorth Quay for a month, after divers had found\ncracks. |So be it.",
        "Harbour board closes the quay for urgent repairs\n|Divers found cracks\n|ropes\n|chains",
        "The harbour board voted on Friday to close the\n\n|north quay",
        "第一段\u{3000}\u{3000}|第二段",
    ] {
        let text = expected.replace('|', "");
        assert_eq!(
            sentences(&text).collect::<Vec<_>>(),
            expected.split('|').map(str::trim).collect::<Vec<_>>()
        );
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn folded_offsets_lead_back(text in MESSY) {
        let folded = fold(&text);
        prop_assert_eq!(folded.as_str(), fold_str(&text));
        for ((at, _), (original, _)) in folded.as_str().char_indices().zip(text.char_indices()) {
            prop_assert_eq!(folded.original_offset(at), original);
        }
        prop_assert_eq!(folded.original_offset(folded.as_str().len()), text.len());
    }

    #[test]
    fn tokens_and_sentences_lose_nothing(text in MESSY) {
        prop_assert_eq!(tokens(&text).map(|piece| &text[piece.range()]).collect::<String>(), visible(&text));
        prop_assert_eq!(visible(&sentences(&text).collect::<String>()), visible(&text));
    }
}
