use proptest::prelude::*;
use webmine_density::Method;

use super::*;

#[test]
fn a_body_split_over_containers_is_whole() {
    let part = |texts| format!("<section><div><div class=copy>{}</div></div></section>", paragraphs(texts));
    let advert = "<div class=slot><span>Advertisement</span> <a href=//shop.example>Oilskins at half price this week</a></div>";
    let content = [part(&ENGLISH[..2]), part(&ENGLISH[2..3]), part(&ENGLISH[3..])].join(advert);
    assert_body(&english("", &format!("{H1}{content}")), &ENGLISH);
}

#[test]
fn a_brief_stands_against_longer_comments() {
    let remark = |n| {
        format!(
            "<div><div><a href=/u/{n}>读者{n}</a> 2025-05-0{n} 09:1{n}</div><p>我小时候跟着外公上过{n}次岛，那时灯还亮着，夜里从码头上就能望见，如今能再上去看看实在是件高兴的事，只盼票价不要定得太高。</p></div>"
        )
    };
    let remarks: String = (1..7).map(remark).collect();
    for heading in ["<div>网友评论</div>", ""] {
        let content = format!(
            "{H1_ZH}<div>2025-04-30 来源：海岬网</div><div class=b1>{}</div><div class=b2>{heading}{remarks}</div>",
            paragraphs(&CHINESE[..2])
        );
        assert_body(&chinese("", &content), &CHINESE[..2]);
    }
}

#[test]
fn a_brief_stands_against_a_longer_notice() {
    let notice = "免责声明：本网转载的稿件仅代表作者本人观点，与本网无关。本网对文中内容的真实性、完整性不作任何保证，请读者仅作参考并自行核实。未经授权不得转载，如涉及版权问题，请在两周内与本网联系，本网将及时处理。";
    let content = format!(
        "{H1_ZH}<div>2025-04-30</div><div class=b1><p>{}</p></div><div class=b2><p>{notice}</p></div>",
        CHINESE[0]
    );
    assert_body(&chinese("", &content), &CHINESE[..1]);
}

#[test]
fn a_brief_stands_against_teasers() {
    let teaser = |n| {
        format!(
            "<div class=b3><h3><a href=/n/{n}>Harbour board meets for the {n}th time this year</a></h3><p>The board met again on day {n} to discuss the dredging contract, but put off a decision until the survey of the inner basin is complete.</p></div>"
        )
    };
    let teasers: String = (4..12).map(teaser).collect();
    let content = format!(
        "<div>{H1}<div>May 2, 2025</div><div class=b1>{}</div></div><div class=b2>{teasers}</div>",
        paragraphs(&ENGLISH[..2])
    );
    assert_body(&english("", &content), &ENGLISH[..2]);
}

#[test]
fn hidden_text_is_left_out() {
    let rules = "<p>Entries must arrive by noon on the closing day, and the judges, whose decision is final, will not return them.</p>".repeat(9);
    let body =
        paragraphs(&ENGLISH[..2]).replace(" in June", "<b style='visibility: hidden'> buy pills</b> in June");
    assert_body(&english("", &format!("{H1}<div>{body}</div><div hidden>{rules}</div>")), &ENGLISH[..2]);
}

#[test]
fn a_body_that_a_script_reveals_is_found() {
    let body = paragraphs(&CHINESE);
    for content in [
        format!("{H1_ZH}<div>2025-04-30</div><div id=x7 style='visibility:hidden'>{body}</div>"),
        format!("<p>正在加载</p><div hidden>{H1_ZH}<div>{body}</div></div>"),
        format!("<noscript>{H1_ZH}<div>{body}</div></noscript>"),
    ] {
        assert_body(&chinese("", &content), &CHINESE);
    }
}

#[test]
fn line_breaks_in_a_layout_table_make_paragraphs() {
    let menu = "<a href=/1>港口扩建工程今天开工</a><br><a href=/2>夏季轮渡时刻表公布</a><br><a href=/3>渔获拍卖价格走高</a>";
    let content = format!(
        "<table><tr><td>{menu}<td><table><tr><td><b>北岬灯塔六月开放</b><tr><td>2025年4月30日<tr><td>　　{}</table></table>",
        CHINESE.join("<br><br>　　")
    );
    assert_body(&chinese("", &content), &CHINESE);
}

#[test]
fn bare_text_between_pictures_is_kept() {
    assert_body(
        &chinese("", &format!("{H1_ZH}<div>{}</div>", CHINESE.join("<div><img src=a.jpg></div>"))),
        &CHINESE,
    );
}

#[test]
fn a_body_found_only_in_json_ld_is_used() {
    for body in [ENGLISH.join("\\n\\n"), ENGLISH.join("\n"), paragraphs(&ENGLISH)] {
        let script = format!(
            r#"<script type=application/ld+json>{{"@graph":[{{"@type":"NewsArticle","articleBody":"{body}"}}]}}</script>"#
        );
        assert_body(&english(&script, &format!("{H1}<div id=app>Loading</div>")), &ENGLISH);
    }
}

#[test]
fn the_published_method_keeps_dense_text_nodes() {
    let found = Extractor::default()
        .method(Method::Density)
        .extract(&page(&chinese("", &paragraphs(&CHINESE))))
        .unwrap();
    assert!(found.article.text.contains(&CHINESE.join("\n")) && !found.article.text.contains("财经"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_markup_gives_only_its_own_words(
        html in "(</?(p|div|h1|li|ol|table|tr|td|pre|br|b|time|span class=author|div hidden|title|a href=2|img src=i)>|[ \n\u{a0}é：|-]|来源：|2025-03-07|The tide turned, and the boats came in one by one. |潮水退了，船一条条回港。){0,40}"
    ) {
        for method in [Method::Blocks, Method::Density] {
            let found = Extractor::default().method(method).extract(&page(&html)).unwrap();
            prop_assert!((0.0..=1.0).contains(&found.confidence));
            prop_assert!(found.article.text.matches("tide").count() <= html.matches("tide").count());
            prop_assert!(found.markdown().matches("tide").count() == found.article.text.matches("tide").count());
        }
    }
}
