use proptest::prelude::*;
use webmine_text::{MAX_IDF, Pos, Segmenter, StopWords, fold_str, idf};

use crate::{MESSY, config, visible};

fn cut(segmenter: &Segmenter, body: &str) -> String {
    segmenter.segment("", body).tokens().map(|token| token.term).collect::<Vec<_>>().join("|")
}

#[test]
fn tokens_know_their_place_and_class() {
    let text = Segmenter::new().segment("臺灣的ＧＤＰ", "出口增長。Prices rose");
    let seen: Vec<_> = text.words().map(|t| (text.surface(&t), t.term, t.sentence, t.stop)).collect();
    assert_eq!(
        seen,
        [
            ("臺灣", "台湾", 0, false),
            ("的", "的", 0, true),
            ("ＧＤＰ", "gdp", 0, false),
            ("出口", "出口", 1, false),
            ("增長", "增长", 1, false),
            ("Prices", "prices", 2, false),
            ("rose", "rose", 2, false),
        ]
    );
    assert_eq!(
        text.title_tokens().map(|t| t.pos).collect::<Vec<_>>(),
        [Pos::Place, Pos::Particle, Pos::Latin]
    );
    assert_eq!(text.phrase(6..8), "prices rose");
}

#[test]
fn user_words_stay_whole() {
    let list = "\u{feff}# ours\r\n藍鯨雲 500 nt\r\n\r\n5G网络\r\nNew York\r\niPhone 15 Pro\r\n";
    let segmenter = Segmenter::new().dictionary(list);
    assert_eq!(cut(&segmenter, "蓝鲸云的5G网络"), "蓝鲸云|的|5g网络");
    assert_eq!(cut(&segmenter, "new  YORK, new iPhone 15 Pro"), "new york|,|new|iphone 15 pro");
    assert_eq!(segmenter.segment("蓝鲸云", "").get(0).unwrap().pos, Pos::Organization);
}

#[test]
fn a_tag_of_any_length_is_a_tag() {
    for (line, pos) in [
        ("蓝鲸云 500 organisation", Pos::Name),
        ("蓝鲸云 500 Company", Pos::Name),
        ("蓝鲸云 brand", Pos::Name),
        ("蓝鲸云 ORG", Pos::Organization),
    ] {
        let text = Segmenter::new().dictionary(line).segment("蓝鲸云", "");
        assert_eq!(text.tokens().map(|token| (token.term, token.pos)).collect::<Vec<_>>(), [("蓝鲸云", pos)]);
    }
    assert_eq!(cut(&Segmenter::new().dictionary("蓝鲸 Ultra"), "蓝鲸 ultra"), "蓝鲸 ultra");
}

#[test]
fn stop_lists_extend_or_replace_the_built_in_one() {
    let content = |stop: StopWords| {
        let text = Segmenter::new().stop_words(stop).segment("the Reporter left", "");
        text.tokens().filter(|t| t.is_content()).map(|t| t.term.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(content(StopWords::default().with_list("\u{feff}REPORTER\r\n")), ["left"]);
    assert_eq!(content(StopWords::none().with(["left"])), ["the", "reporter"]);
}

#[test]
fn background_idf_orders_words() {
    assert!(idf("the") < idf("market") && idf("market") < idf("volcano"));
    assert!(idf("中国") < idf("火山"));
    assert_eq!(idf("qzxv"), MAX_IDF);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn tokens_cover_the_text_and_fold_to_their_terms(title in MESSY, body in MESSY) {
        let text = Segmenter::new().words(["a b", "1地"]).segment(&title, &body);
        prop_assert_eq!(visible(&text.tokens().map(|t| text.surface(&t)).collect::<String>()), visible(&(title + &body)));
        for token in text.tokens() {
            prop_assert_eq!(visible(&fold_str(text.surface(&token))), visible(token.term));
        }
    }
}
