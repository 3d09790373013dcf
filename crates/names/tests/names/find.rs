use proptest::prelude::*;
use webmine_names::{Dateline, Discovery, Kind, credit, find, split_names};

use crate::{config, segment};

/// The names, with places in brackets.
fn listed(body: &str) -> String {
    let shown = |name: webmine_names::Name| {
        if name.kind == Kind::Place { format!("[{}]", name.text) } else { name.text }
    };
    find(&segment("", body)).into_iter().map(shown).collect::<Vec<_>>().join("|")
}

#[test]
fn organisations_and_places_are_whole_and_people_are_left_out() {
    for (body, names) in [
        ("记者从宁波市市场监督管理局获悉，此事已立案。", "宁波市市场监督管理局"),
        ("甘肃省文化和旅游厅发布提示。", "甘肃省文化和旅游厅"),
        ("中国驻智利大使馆提醒侨民。", "中国驻智利大使馆"),
        ("法国司法部长访华。", "法国司法部|[华]"),
        ("山火发生在四川省木里县。", "[四川省]|[木里县]"),
        ("臺灣大學的學生到了東京。", "臺灣大學|[東京]"),
        ("这个苹果很甜，是完美的礼物。", ""),
        ("苹果公司涨价，苹果称成本上升。", "苹果公司|苹果"),
        ("南岸社北京3月30日电 任命张立华为局长。", ""),
        ("钟南山表示同意。", ""),
        ("党委书记王海军和李文静到场。", ""),
        (
            "The Ministry of Ports and Shipping met Alder Marine Corp in New Zealand.",
            "Ministry of Ports and Shipping|Alder Marine Corp|[New Zealand]",
        ),
        ("Coach Ann Jordan swam across Lake Alder, a Smithers spokesman said.", "[Lake Alder]"),
        ("We know who ate the apple, the WHO said.", "WHO"),
    ] {
        assert_eq!(listed(body), names, "{body}");
    }
}

#[test]
fn short_forms_lead_to_full_names() {
    for (body, short, full) in [
        ("宁波市卫生健康委员会通报了病例。随后宁波卫健委又作了说明。", "宁波卫健委", "宁波市卫生健康委员会"),
        ("杭州澜鲸科技有限公司今天上市。市场看好澜鲸科技。", "澜鲸科技", "杭州澜鲸科技有限公司"),
        ("The Alder Port Authority (APA) met. Fees will rise, APA said.", "APA", "Alder Port Authority"),
        ("世卫组织发布报告。", "世卫组织", "世界卫生组织"),
        ("Floods hit Wuhan.", "Wuhan", "武汉市"),
    ] {
        let names = find(&segment("", body));
        assert_eq!(
            names.iter().find(|name| name.text == short).map(|name| name.key()),
            Some(full),
            "{names:?}"
        );
    }
}

#[test]
fn a_collection_shows_what_no_one_text_does() {
    let (mut first, mut second) = (Discovery::default(), Discovery::default());
    first.add(&segment("云闪鲸推出新船", ""));
    first.add(&segment("港务局约谈云闪鲸", ""));
    second.add(&segment("乘客起诉云闪鲸", ""));
    second.add(&segment("云闪鲸，请回答", ""));
    assert_eq!(first.words(3), [""; 0]);
    first.merge(second);
    assert_eq!(first.words(3), ["云闪鲸"]);
}

const PIECES: &str = "(中国|武汉|市|公司|队|魏|则|西|美|俄|访|部长|《|》|报|（|）|简称|“|讯|3月7日|电|来源：|𠀀|臺|Ｂ|İ|Bank|of|US|-| |。|\n|银 行){0,24}";

proptest! {
    #![proptest_config(config())]

    #[test]
    fn whatever_is_found_is_in_the_text(title in PIECES, body in PIECES) {
        let text = segment(&title, &body);
        let plain = |text: &str| text.split_whitespace().collect::<String>();
        for name in find(&text) {
            prop_assert!(!name.text.is_empty() && name.count > 0);
            prop_assert!([&title, &body].iter().any(|field| plain(field).contains(&plain(&name.text))));
        }
        let runs = split_names(&text);
        prop_assert!(runs.windows(2).all(|pair| pair[0].end <= pair[1].start));
        prop_assert!(Dateline::find(&body).is_none_or(|found| body.get(found.range).is_some()));
        prop_assert!(credit(&body).is_none_or(|outlet| !outlet.is_empty() && body.contains(outlet)));
    }
}
