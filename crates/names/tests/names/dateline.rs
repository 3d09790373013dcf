use webmine_names::{Dateline, credit};

#[test]
fn a_dateline_ends_where_the_story_starts() {
    for (body, rest) in [
        ("南岸社青屿3月30日电渡轮复航。", Some("渡轮复航。")),
        ("渡轮回来了\n南岸网3月30日电 (林晓)30日，渡轮复航。", Some("30日，渡轮复航。")),
        ("南岸晨報訊（記者 林曉）渡輪復航。", Some("渡輪復航。")),
        ("南岸社电（记者林晓）渡轮复航。", Some("渡轮复航。")),
        ("PORT ALDER, March 30 (Wire) -- The ferry sailed.", Some("The ferry sailed.")),
        ("ALDER — The ferry sailed.", Some("The ferry sailed.")),
        ("据南岸晨报30日报道，渡轮复航。", None),
        ("3月30日电商平台开始促销。", None),
        ("网络通讯已经恢复。", None),
        ("The ferry - late again - sailed.", None),
    ] {
        assert_eq!(Dateline::find(body).map(|found| &body[found.range.end..]), rest, "{body}");
    }
}

#[test]
fn credit_is_the_articles_own_source() {
    for (body, outlet) in [
        ("南岸社青屿3月30日电渡轮复航。", Some("南岸社")),
        ("来源：南岸晨报 作者：林晓\n南岸社3月30日电 渡轮复航。", Some("南岸晨报")),
        ("渡轮复航。\n本文来源:南岸晨报责任编辑:周宁", Some("南岸晨报")),
        ("渡轮复航。（南岸财经）", Some("南岸财经")),
        ("The ferry sailed.\nSource: Harbour Courier", Some("Harbour Courier")),
        ("本报讯 渡轮复航。", None),
        ("图片来源：南岸晨报\n资金来源：财政拨款", None),
        ("渡轮复航。（完）", None),
    ] {
        assert_eq!(credit(body), outlet, "{body}");
    }
}
