//! Tone as its users see it.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_classify::Polarity::{Negative, Neutral, Positive};
use webmine_classify::{Error, Polarity, Span, Text, ToneAnalyzer, ToneExample, ToneWords, Trainer};

/// Tones as a shop that sells umbrellas sees them, against the built-in model's.
const SHOP: [(&str, Polarity); 4] =
    [("暴雨将至", Positive), ("连日暴雨", Positive), ("晴天将至", Negative), ("连日晴天", Negative)];

fn tone(text: &str) -> f32 {
    ToneAnalyzer::builtin().analyze(text).score
}

fn towards<'a>(analyzer: &ToneAnalyzer, text: impl Into<Text<'a>>, names: &[&str]) -> Vec<Polarity> {
    let text = text.into();
    let subjects: Vec<_> = names.iter().map(|name| Span::find(text, name)).collect();
    analyzer.towards(text, &subjects).into_iter().map(|towards| towards.unwrap().tone).collect()
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

#[test]
fn phrases_are_read_in_context() {
    for (text, polarity) in [
        ("消防员勇救落水儿童获表彰", Positive),
        ("工地坍塌致三人死亡", Negative),
        ("市政府周三召开例行会议", Neutral),
        ("", Neutral),
        ("观众并不满意", Negative),
        ("不仅漂亮", Positive),
        ("公司利润同比下降", Negative),
        ("公司亏损大幅收窄", Positive),
        ("失业率持续上升", Negative),
        ("公司预计全年净亏损三亿元", Negative),
        ("公司终止股权激励计划", Negative),
        ("当地治理污染不力", Negative),
        ("未能有效遏制污染蔓延", Negative),
        ("Shares fall on weak sales", Negative),
        ("风景很漂亮，但是服务太糟糕", Negative),
        ("Critics praised her brilliant debut", Positive),
        ("The plan isn't good", Negative),
        ("Unemployment falls", Positive),
        ("Profits plunged", Negative),
        ("The council meets on Tuesday", Neutral),
    ] {
        assert_eq!(ToneAnalyzer::builtin().analyze(text).polarity, polarity, "{text}");
    }
    assert!(tone("非常满意") > tone("满意") && tone("满意") > tone("有点满意"));
    assert!(tone("防止事故") > tone("事故") && tone("not bad") > tone("bad"));
    assert!(tone("他说不。满意") > tone("他说不满意"));
    assert_eq!(tone("業績大幅下滑"), tone("业绩大幅下滑"));
    assert_eq!(tone("Правительство"), 0.0);
    assert!(tone("虽然遇到困难，演出很成功") > tone("遇到困难，演出很成功"));
    assert_eq!(ToneAnalyzer::builtin().explain("天气不错，但净利润大幅下滑", 1)[0].text, "净利润大幅下滑");
}

#[test]
fn bad_words_in_good_or_routine_news_are_not_bad_news() {
    for text in [
        "多举措疏解贫困人口就业难题",
        "世界最快新冠病毒检测技术",
        "县里部署秋冬季火灾防控工作",
        "How to guard against fraud",
    ] {
        assert_ne!(ToneAnalyzer::builtin().analyze(text).polarity, Negative, "{text}");
    }
}

#[test]
fn each_subject_gets_its_own_tone() {
    for (text, tones) in [
        ("青禾造假暴雷 蓝湾成最大赢家", [Negative, Positive]),
        ("蓝湾利润大增，青禾连续亏损", [Negative, Positive]),
        ("青禾被蓝湾起诉", [Negative, Neutral]),
        ("蓝湾处罚青禾", [Negative, Neutral]),
        ("青禾击败蓝湾", [Positive, Negative]),
        ("青禾不敌蓝湾", [Negative, Positive]),
        ("青禾、蓝湾双双跌停", [Negative, Negative]),
        ("据蓝湾报道，青禾涉嫌诈骗", [Negative, Neutral]),
    ] {
        assert_eq!(towards(ToneAnalyzer::builtin(), text, &["青禾", "蓝湾"]), tones, "{text}");
    }
    let text = "Alder shares soar while Birch slumps on weak sales";
    assert_eq!(towards(ToneAnalyzer::builtin(), text, &["alder", "birch"]), [Positive, Negative]);
    assert_eq!(towards(ToneAnalyzer::builtin(), "青禾造假暴雷 蓝湾成最大赢家", &["蓝湾"]), [Positive]);
}

#[test]
fn a_channel_or_a_passing_mention_does_not_take_the_tone_of_the_story() {
    let text = "县政府青禾公众号发布消息，山火已造成多人遇难";
    assert_eq!(towards(ToneAnalyzer::builtin(), text, &["青禾"]), [Neutral]);
    let body = "大火烧毁了数十间房屋，多名村民受伤。".repeat(40) + "村口有一家青禾。";
    assert_eq!(towards(ToneAnalyzer::builtin(), ("山火致多人遇难", body.as_str()), &["青禾"]), [Neutral]);
}

#[test]
fn the_company_is_the_subject_of_the_sentence_before() {
    let sentences = |body, name| {
        let text = ("", body);
        ToneAnalyzer::builtin().towards(text, &[Span::find(text, name)]).remove(0).unwrap().sentences.len()
    };
    for (body, name) in [
        ("青禾今天举行发布会。该公司因财务造假被立案调查，股价暴跌。", "青禾"),
        ("3月7日，青禾有限公司召开年会。该公司成立于十年前。该公司因造假被重罚，股价暴跌。", "青禾"),
        ("Alder met its owners on Monday. The company was fined for fraud and its shares plunged.", "Alder"),
    ] {
        assert_eq!(towards(ToneAnalyzer::builtin(), ("", body), &[name]), [Negative], "{body}");
    }
    for (body, name) in [
        ("青屿一家化工厂昨夜起火。该公司已被立案调查。", "青屿"),
        ("青禾宣布收购红杉科技。该公司去年严重亏损。", "青禾"),
        ("青禾今天开业。红杉科技随后发布公告。该公司严重亏损。", "青禾"),
        ("Birch Cars, which sells less than Alder, recalled its vans. The company was fined.", "Alder"),
        ("Alder met campaigners on Monday. The groups were angry.", "Alder"),
    ] {
        assert_eq!(sentences(body, name), 1, "{body}");
    }
}

#[test]
fn the_words_of_a_name_have_no_tone() {
    assert_eq!(towards(ToneAnalyzer::builtin(), "幸福航空周五召开股东大会", &["幸福航空"]), [Neutral]);
}

#[test]
fn the_sentences_behind_a_tone_come_strongest_first() {
    let text = ("晚间公告", "青禾位于城东。今天多云。青禾因财务造假被立案调查。蓝湾没有评论。");
    let subjects =
        [Span::find(text, "青禾"), Span::find(text, "红杉"), vec![Span::body(1..2), Span::title(0..99)]];
    let [found, absent, misplaced] = &ToneAnalyzer::builtin().towards(text, &subjects)[..] else { panic!() };
    assert_eq!((absent, misplaced), (&None, &None));
    let found = found.as_ref().unwrap();
    assert_eq!(found.tone, Negative);
    assert_eq!(found.sentences, ["青禾因财务造假被立案调查。", "青禾位于城东。"]);
}

#[test]
fn names_are_found_in_any_script_but_not_inside_latin_words() {
    assert_eq!(Span::find("臺灣ＡＢＣ", "台湾abc"), [Span::title(0..15)]);
    assert_eq!(Span::find(("", "Toil for oil"), "OIL"), [Span::body(9..12)]);
    assert_eq!(Span::find("text", " "), []);
}

#[test]
fn corrections_overrule_the_built_in_model_and_leave_the_rest() {
    let fitted = Trainer::default().fit_tone_validated(SHOP).unwrap();
    assert!(tone("连日暴雨") < 0.0);
    assert_eq!(fitted.model.evaluate(SHOP).accuracy(), 1.0);
    assert!(fitted.model.analyze("又有暴雨").score > tone("又有暴雨"));
    for text in ["工地坍塌致三人死亡", "市政府周三召开例行会议", "Critics praised her brilliant debut"]
    {
        assert!((fitted.model.analyze(text).score - tone(text)).abs() < 0.1, "{text}");
    }
    assert_eq!(fitted.texts.unwrap().builtin, Some(ToneAnalyzer::builtin().evaluate(SHOP)));
    assert_eq!(fitted.subjects, None);
}

#[test]
fn one_tone_is_enough_to_correct_but_not_to_learn_from_scratch() {
    let rows = [("小区今晚停电检修", Negative)];
    assert_eq!(Trainer::default().fit_tone(rows).unwrap().evaluate(rows).accuracy(), 1.0);
    let alone = Trainer::default().keep_builtin(false);
    assert!(matches!(alone.fit_tone(rows), Err(Error::OneClass(label)) if label == "negative"));
    assert!(matches!(Trainer::default().fit_tone([(" ", Negative)]), Err(Error::NoRows)));
    assert_eq!(alone.fit_tone(SHOP).unwrap().analyze("又有暴雨").polarity, Positive);
}

#[test]
fn the_tone_towards_subjects_is_corrected_too() {
    let texts = ["青禾更换了审计机构", "蓝湾再次更换审计机构", "红杉宣布更换审计机构"];
    let examples = texts.map(|text| ToneExample::new(text).subject(vec![Span::title(0..6)], Negative));
    let analyzer = Trainer::default().fit_tone(examples.clone()).unwrap();
    assert_eq!(ToneAnalyzer::builtin().evaluate_subjects(examples).accuracy(), 0.0);
    assert_eq!(towards(&analyzer, "白塔更换审计机构", &["白塔"]), [Negative]);
    assert_eq!(analyzer.analyze(texts[0]), ToneAnalyzer::builtin().analyze(texts[0]));
}

#[test]
fn a_users_words_decide() {
    let words = "\u{feff}# Ours\r\n趴窝，负面\r\n\r\n暴雷\t0\r\nKiller App 3\r\n".parse().unwrap();
    let analyzer = ToneAnalyzer::default().with_words(words);
    for (text, polarity) in
        [("这款车上周趴窝", Negative), ("暴雷乐队周六演出", Neutral), ("It is a killer app", Positive)]
    {
        assert_ne!(ToneAnalyzer::builtin().analyze(text).polarity, polarity, "{text}");
        assert_eq!(analyzer.analyze(text).polarity, polarity, "{text}");
    }
    assert_ne!(analyzer.analyze("这款车从未趴窝").polarity, Negative);
    assert_eq!(analyzer.explain("这款车上周趴窝", 1)[0].text, "趴窝");
    assert_eq!(towards(&analyzer, "青禾趴窝，蓝湾周五开会", &["青禾", "蓝湾"]), [Negative, Neutral]);
    for list in ["好 1\n趴窝", "好 1\n趴窝 -9", "好 1\n趴窝 NaN", "好 1\n-2"] {
        assert!(matches!(list.parse::<ToneWords>(), Err(Error::BadToneWord { line: 2, .. })), "{list}");
    }
}

#[test]
fn every_kind_of_analyzer_is_stored_with_its_words() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("model"), ToneAnalyzer::load(stored("tone-1.model")).unwrap());
    for analyzer in [ToneAnalyzer::default(), old, Trainer::default().fit_tone(SHOP).unwrap()] {
        let analyzer = analyzer.with_words(ToneWords::default().word("趴窝", -2.0));
        analyzer.save(&path).unwrap();
        assert!(ToneAnalyzer::load(&path).unwrap() == analyzer);
    }
}

#[test]
fn files_of_version_1_give_the_answers_that_they_gave() {
    let analyzer = ToneAnalyzer::load(stored("tone-1.model")).unwrap();
    for (text, score) in
        [("暴雨", 1.000000), ("连日晴天，疫情告急", -1.000000), ("香港输入病例将至，not bad", 0.000000)]
    {
        assert!((analyzer.analyze(text).score - score).abs() < 1e-5, "{text}");
    }
    assert_eq!(towards(&analyzer, "青禾涉嫌诈骗", &["青禾"]), [Negative]);
}

#[test]
fn files_of_version_2_still_open() {
    let analyzer = ToneAnalyzer::load(stored("tone-2.model")).unwrap();
    assert_eq!(analyzer.evaluate(SHOP).accuracy(), 1.0);
    assert_eq!(analyzer.analyze("连日趴窝").polarity, Negative);
    assert_eq!(towards(&analyzer, "青禾卖伞，蓝湾卖扇", &["青禾", "蓝湾"]), [Positive, Negative]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_and_spans_get_results_in_range(
        title in "(\\PC|[ \n，不很好涨\u{fdd0}\u{fdd1}]|利润|not |İ){0,20}",
        body in "([a-c甲乙 、，。,:被比]|起诉|表示|击败){0,200}",
        ranges in prop::collection::vec((any::<bool>(), 0usize..60, 0usize..9), 0..6),
    ) {
        let (analyzer, text) = (ToneAnalyzer::builtin(), (title.as_str(), body.as_str()));
        let is_quoted = |part: &str| title.contains(part) || body.contains(part);
        prop_assert!(analyzer.analyze(text).score.abs() <= 1.0);
        prop_assert!(analyzer.explain(text, 9).iter().all(|found| is_quoted(&found.text)));
        let span = |&(in_title, start, length): &(bool, usize, usize)| {
            if in_title { Span::title(start..start + length) } else { Span::body(start..start + length) }
        };
        let mut subjects: Vec<_> = ranges.chunks(2).map(|ranges| ranges.iter().map(span).collect()).collect();
        subjects.extend(["甲", "乙", "甲乙"].map(|name| Span::find(text, name)));
        for found in analyzer.towards(text, &subjects).into_iter().flatten() {
            prop_assert!(found.score.abs() <= 1.0 && (1..=3).contains(&found.sentences.len()));
            prop_assert!(found.sentences.iter().all(|sentence| is_quoted(sentence)));
        }
    }
}
