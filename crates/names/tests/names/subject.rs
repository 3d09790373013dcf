use proptest::prelude::*;
use webmine_names::{Error, Prominence, Subject, Subjects};

use crate::{config, segment};

fn found<'a>(subject: &Subject, body: &'a str) -> Vec<&'a str> {
    subject.occurrences(&segment("", body)).into_iter().map(|at| &body[at.range]).collect()
}

#[test]
fn a_subject_is_a_name_and_no_run_of_characters() {
    for (name, body, expected) in [
        ("美的", "完美的一天，欧美的市场，最美的风景，对美的追求", &[][..]),
        ("美的", "美的集团发布年报。美的称，欧美的订单增长。", &["美的", "美的"]),
        ("美的", "多家企业撤回在美的员工。", &[]),
        ("美的", "格力、美的都在降价。", &["美的"]),
        ("美的", "美的空调被曝漏水", &["美的"]),
        ("美的", "美的一季度营收增长两成", &["美的"]),
        ("美的", "消费者投诉美的，售后无人受理", &["美的"]),
        ("苹果", "烟台苹果丰收，果农说苹果很甜。", &[]),
        ("苹果", "他研发苹果化肥，也做苹果种植。", &[]),
        ("小米", "小米SU7开始交付", &["小米"]),
        ("小米", "雷军：小米将继续加大研发投入", &["小米"]),
        ("华为", "以中华为傲", &[]),
        ("华为", "任命张立华为局长，贺伟华为副局长。", &[]),
        ("华为", "華為公司回應", &["華為"]),
        ("瑞幸", "报告称瑞幸造假", &["瑞幸"]),
        ("中国银行", "中国银行业稳健", &[]),
        ("上海", "南岸社上海3月30日电 北京降温。", &[]),
        ("武汉", "武汉市民排队，武汉人加油", &["武汉", "武汉"]),
        ("Apple", "Apple's sales rose, unlike the apple crop and Applebee's.", &["Apple"]),
        ("WHO", "Who said so? The WHO did.", &["WHO"]),
        ("iPhone 15", "ＩＰＨＯＮＥ１５, iPhone-15 and iPhone 150", &["ＩＰＨＯＮＥ１５", "iPhone-15"]),
        ("Alder Marine", "He left Alder\nMarine life suffered.", &[]),
    ] {
        assert_eq!(found(&Subject::new(name), body), expected, "{name} in {body}");
    }
}

#[test]
fn aliases_exclusions_and_context() {
    let cafe = Subject::new("青禾咖啡").aliases(["青禾", "Qinghe"]).exclude(["青禾小学", "招聘"]);
    assert_eq!(found(&cafe, "青禾咖啡（Qinghe）开在青禾小学旁。"), ["青禾咖啡", "Qinghe"]);
    assert_eq!(found(&cafe, "青禾咖啡招聘店员"), [""; 0]);
    let wall = Subject::new("长城").context(["游客", "文物"]);
    assert_eq!((found(&wall, "游客登上长城").len(), found(&wall, "长城汽车降价").len()), (1, 0));
}

#[test]
fn an_article_about_it_is_told_from_a_passing_mention() {
    let filler = "天气转暖。游客增多。".repeat(3);
    for (title, body, expected) in [
        ("青禾咖啡开店", filler.clone(), Some(Prominence::About)),
        ("开店", format!("青禾咖啡开店。{filler}青禾咖啡说会再开。"), Some(Prominence::About)),
        ("", "青禾咖啡开店。".into(), Some(Prominence::About)),
        ("夜市", format!("{filler}街角有青禾咖啡。"), Some(Prominence::Passing)),
        ("夜市", format!("夜市开在青禾咖啡旁。{filler}"), Some(Prominence::Passing)),
        ("夜市", filler.clone(), None),
    ] {
        let text = segment(title, &body);
        assert_eq!(Prominence::of(&text, &Subject::new("青禾咖啡").occurrences(&text)), expected, "{body}");
    }
}

#[test]
fn rivals_are_subjects_too_and_mistakes_are_named() {
    let subjects =
        Subjects::new([Subject::new("a").rivals(["Bee", "c"]), Subject::new("b").aliases(["bee"])]).unwrap();
    let rivals: Vec<_> = subjects
        .iter()
        .map(|subject| format!("{}:{}", subject.name(), subject.rival_names().concat()))
        .collect();
    assert_eq!(rivals, ["a:bc", "b:ac", "c:ab"]);
    let error = |subjects: Vec<Subject>| Subjects::new(subjects).unwrap_err();
    assert!(matches!(error(vec![Subject::new("a").aliases([" "])]), Error::Blank { .. }));
    assert!(matches!(error(vec![Subject::new("a").exclude(["A"])]), Error::ExcludesItself { .. }));
    assert!(matches!(error(vec![Subject::new("臺灣"), Subject::new("台湾")]), Error::Repeated { .. }));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_rare_name_is_found_wherever_it_is_written(parts in prop::collection::vec("(称|的|Ｂ|İ|𠀀|臺灣|。|\n| |幸福){0,4}", 1..5)) {
        let body = parts.join("瀾鯨咖啡");
        let ranges: Vec<_> = Subject::new("澜鲸咖啡").occurrences(&segment("", &body)).into_iter().map(|at| at.range).collect();
        prop_assert_eq!(ranges, body.match_indices("瀾鯨咖啡").map(|(at, name)| at..at + name.len()).collect::<Vec<_>>());
    }
}
