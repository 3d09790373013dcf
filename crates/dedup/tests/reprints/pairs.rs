use webmine_core::Article;
use webmine_dedup::{Dedup, Figures, Method, Verdict};

use crate::{article, prose, words};

fn verdict(a: &Article, b: &Article) -> Verdict {
    let [forth, back] = [(a, b), (b, a)].map(|(a, b)| Dedup::default().compare(a, b));
    assert_eq!(
        (forth.verdict, forth.score_a, forth.coverage_a),
        (back.verdict, back.score_b, back.coverage_b)
    );
    forth.verdict
}

#[test]
fn edits_and_impostors() {
    for write in [prose, words] {
        let [one, two, three, four] = [1, 2, 3, 4].map(|seed| write(seed, 120));
        let original = article("a", 1, "", &[&*one, &two, &three, &four].concat());
        for (case, parts, expected) in [
            ("credits", vec![&*write(5, 20), &one, &two, &three, &four, &write(6, 60)], Verdict::Reprint),
            ("cut short", vec![&one, &two], Verdict::Reprint),
            ("moved and dropped", vec![&four, &one, &three], Verdict::Reprint),
            ("excerpt", vec![&write(1, 60)], Verdict::Quotation),
            ("digest", vec![&one, &write(7, 120), &write(8, 120), &write(9, 120)], Verdict::TooLittleShared),
            ("same sidebar", vec![&write(5, 120), &two, &three, &four], Verdict::OtherSubject),
            ("a few words", vec![&write(1, 8)], Verdict::TooShort),
        ] {
            assert_eq!(verdict(&original, &article("b", 2, "", &parts.concat())), expected, "{case}");
        }
    }
}

#[test]
fn a_bare_chinese_headline_is_one_story_for_a_day_in_china() {
    let at = |time: &str| Article {
        published: time.parse().ok(),
        ..article(time, 1, "渡轮海燕号在鸥角外海搁浅十二人受伤", "")
    };
    let early = at("2025-03-01T07:30:00+08:00");
    for same_day in ["2025-03-01T08:30:00+08:00", "2025-02-28T23:40:00Z", "2025-03-01"] {
        assert_eq!(verdict(&early, &at(same_day)), Verdict::Reprint, "{same_day}");
    }
    assert_eq!(verdict(&early, &at("2025-02-28T20:00:00+08:00")), Verdict::TooShort);
}

#[test]
fn titles_tell_stories_apart_under_one_long_header() {
    for write in [prose, words] {
        let page = |seed| article(seed, 1, &write(seed, 12), &(write(0, 400) + &write(seed, 80)));
        assert_eq!(verdict(&page(1), &page(2)), Verdict::OtherSubject);
    }
}

#[test]
fn a_bulletin_with_other_figures_is_not_a_correction() {
    let bulletin = |on, [ships, boxes, wait, wind]: [u32; 4]| {
        let text = format!(
            "青川港务局今天发布运行日报：过去一天共有{ships}艘货轮靠泊，完成集装箱吞吐量{boxes}标箱，\
             船舶平均等泊{wait}小时。气象部门预计明天江面最大风力{wind}级，各码头作业不受影响。港务局提醒，\
             进出港船舶应当提前申报，服从调度，夜间航行注意避让施工水域，遇有大雾及时就近抛锚，并向值班室报告位置。"
        );
        article(on, on, "青川港运行日报", &text)
    };
    let monday = bulletin(3, [41, 5200, 6, 4]);
    assert_eq!(verdict(&monday, &bulletin(4, [38, 4900, 6, 5])), Verdict::OtherFigures);
    let corrected = Dedup::default().compare(&monday, &bulletin(3, [42, 5200, 6, 4]));
    assert_eq!((corrected.verdict, corrected.figures), (Verdict::Reprint, Figures { agree: 3, differ: 1 }));
}

#[test]
fn passages_are_ranges_of_the_texts_as_printed() {
    let a = Article::new("a", "快讯：新机场T2航站楼今天启用，首批15条航线转场。地铁专线将于年底开通。");
    let b = Article::new("b", "地鐵專線將於年底開通！據悉，新機場Ｔ２航站樓今天啟用,首批１５條航線轉場");
    let comparison = Dedup::default().compare(&a, &b);
    let shared: Vec<_> =
        comparison.passages.iter().map(|p| (&a.text[p.a.clone()], &b.text[p.b.clone()])).collect();
    assert_eq!(
        shared,
        [
            ("新机场T2航站楼今天启用，首批15条航线转场", "新機場Ｔ２航站樓今天啟用,首批１５條航線轉場"),
            ("地铁专线将于年底开通", "地鐵專線將於年底開通"),
        ]
    );
    assert_eq!((comparison.coverage_a, comparison.coverage_b), (33.0 / 35.0, 33.0 / 35.0));
}

#[test]
fn the_published_method_asks_for_title_and_time() {
    let dedup = Dedup::default().method("title-time".parse().unwrap());
    let text = prose(1, 200);
    let articles = [
        (1, "青川跨江大桥今天通车"),
        (2, "青川跨江大桥通车(图)"),
        (2, "过江只要八分钟"),
        (20, "青川跨江大桥今天通车"),
    ]
    .map(|(on, title)| article(on, on, title, &text));
    let verdicts: Vec<_> =
        articles[1..].iter().map(|other| dedup.compare(&articles[0], other).verdict).collect();
    assert_eq!(verdicts, [Verdict::Reprint, Verdict::OtherTitle, Verdict::TooFarApart]);
    assert_eq!(dedup.group(&articles).firsts(), [0, 0, 2, 3]);
    assert_eq!(Dedup::default().group(&articles).firsts(), [0; 4]);
    assert!("minhash".parse::<Method>().unwrap_err().to_string().contains("title-time"));
}
