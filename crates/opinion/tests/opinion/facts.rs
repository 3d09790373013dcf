//! What is read as a grave fact, and which facts are news.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use webmine_core::Time;
use webmine_opinion::facts::{Fact, Known, find};
use webmine_text::Segmenter;

use super::on;

fn facts(title: &str, body: &str, published: Option<Time>) -> Vec<Fact> {
    static SEGMENTER: std::sync::LazyLock<Segmenter> = std::sync::LazyLock::new(Segmenter::new);
    find(&SEGMENTER.segment(title, body), published)
}

fn words<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> String {
    facts.into_iter().map(|fact| fact.describe(false)).collect::<Vec<_>>().join(", ")
}

/// Checks sentences of a body against the English words for their facts.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let found =
        cases.iter().map(|&(sentence, expected)| (sentence, words(&facts("", sentence, on(0))), expected));
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn chinese_tolls() {
    check(&[
        ("已造成7人死亡、12人受伤，另有2人失联。", "7 dead, 2 missing or trapped, 12 injured"),
        ("共致3死5伤", "3 dead, 5 injured"),
        ("一死两伤", "1 dead, 2 injured"),
        ("5名船员、1名引航员不幸遇难", "6 dead"),
        ("两名八旬老人不幸身亡", "2 dead"),
        ("3人死亡5人受伤", "3 dead, 5 injured"),
        ("遇难人数升至二十三人", "23 dead"),
        ("死亡人数由9人上升至14人", "14 dead"),
        ("截至今日8时，共发现11具遗体。", "11 dead"),
        ("其中2人经抢救无效死亡", "2 dead"),
        ("伤者中有一人因伤势过重，抢救无效死亡。", "loss of life"),
        ("近30人受伤", "about 30 injured"),
        ("１２人罹難", "12 dead"),
        ("车上30名乘客中有4人遇难", "4 dead"),
        ("井下仍有9名矿工被困", "9 missing or trapped"),
        ("40多名学生食物中毒", "about 40 injured"),
        ("无人值守的道口有3人死亡", "3 dead"),
        ("去年上市的新车昨夜自燃，两人死亡。", "2 dead, fire"),
        ("无人机坠落砸死一名路人", "1 dead"),
        ("累计治愈7640例、死亡33例", "33 dead"),
        ("累计339例确诊、5人死亡", "5 dead"),
        ("司机曾某驾车致5人死亡", "5 dead"),
        ("新车的电池不起火不爆炸", ""),
    ]);
}

#[test]
fn a_headline_dates_the_offence_and_not_the_step() {
    for title in ["蓝鲸汽车因2019年虚报订单被证监会立案调查", "蓝鲸汽车因披露不实被证监会立案调查"]
    {
        assert_eq!(facts(title, "", on(0)).len(), 1, "{title}");
    }
    assert!(facts("蓝鲸汽车曾被证监会立案调查", "", on(0)).is_empty());
}

#[test]
fn english_tolls() {
    check(&[
        ("Fourteen people died and six are missing.", "14 dead, 6 missing or trapped"),
        ("The storm killed at least 1,200 people and injured dozens.", "1200 dead, about 24 injured"),
        ("Two dead, five hurt", "2 dead, 5 injured"),
        ("The death toll has risen from nine to twenty-three.", "23 dead"),
        ("The toll from Monday's storm now stands at 31.", "31 dead"),
        ("Twelve of the 140 people on board were killed.", "12 dead"),
        ("Two adults and three children have died.", "5 dead"),
        ("The coastguard has confirmed 14 deaths.", "14 dead"),
        ("The flood has claimed 18 lives.", "18 dead"),
        ("Rescuers recovered three bodies.", "3 dead"),
        ("A 45-year-old man died on Tuesday.", "loss of life"),
        ("Nearly 50 workers were injured.", "about 50 injured"),
        ("Four miners remain trapped.", "4 missing or trapped"),
        ("The toll in Leeds, Yorkshire, has risen to 17.", "17 dead"),
        ("The number of dead rose to 40.", "40 dead"),
    ]);
}

#[test]
fn magnitudes_and_warnings() {
    check(&[
        ("今日6时12分发生4.1级地震，震源深度10千米。", "magnitude 4.1"),
        ("震级修订为5.8级", "magnitude 5.8"),
        ("A 6.2-magnitude earthquake struck at 9 am.", "magnitude 6.2"),
        ("The quake had a magnitude of 7.1.", "magnitude 7.1"),
        ("An M5.9 earthquake shook the coast.", "magnitude 5.9"),
        ("气象台发布暴雨红色预警信号", "red warning"),
        ("暴雨橙色预警升级为红色", "red warning"),
        ("Forecasters issued an amber wind warning.", "orange warning"),
    ]);
}

#[test]
fn official_steps() {
    check(&[
        ("监管部门已对该公司立案调查。", "investigation"),
        ("Regulators have opened an investigation into the firm.", "investigation"),
        ("公司宣布召回3.2万辆汽车。", "recall of 32000"),
        ("The maker is recalling 32,000 cars.", "recall of 32000"),
        ("市场监管局要求该产品立即下架。", "ban or suspension"),
        ("数百名车主已向法院提起诉讼。", "lawsuit"),
        ("Owners sued the company on Monday.", "lawsuit"),
        ("该公司因未披露担保被罚。", "penalty"),
        ("该平台被网信办约谈。", "official censure"),
        ("The bank was fined $20 million.", "penalty"),
        ("两名负责人已被刑事拘留。", "arrest"),
        ("The captain was charged with manslaughter.", "criminal charge"),
    ]);
}

#[test]
fn what_is_denied_demanded_feared_or_long_past_is_no_fact() {
    let sentences = [
        "目前没有接到人员伤亡和房屋损坏的报告。",
        "未造成人员死亡。",
        "无人受伤。",
        "该公司未被立案。",
        "车主要求公司立即召回。",
        "公司否认被立案调查。",
        "该公司或将面临罚款。",
        "去年，当地一场火灾造成12人死亡。",
        "2008年的8.0级地震曾造成重大损失。",
        "演练模拟仓库起火，3人被困。",
        "网传“5人死亡”系谣言。",
        "气象台解除暴雨红色预警。",
        "原因正在调查中。",
        "该病的死亡率很低。",
        "养殖场300头生猪死亡。",
        "No one was killed or injured.",
        "There were no reports of deaths.",
        "Owners are demanding a recall of the cars.",
        "The firm could be fined.",
        "A similar fire killed 30 people in 2019.",
        "Police are investigating the cause.",
        "She recalled her first day at school.",
        "The court lifted the ban.",
        "The battery died after two hours.",
        "The toll on the bridge rises to 5 dollars.",
    ];
    check(&sentences.map(|sentence| (sentence, "")));
}

#[test]
fn what_a_law_provides_for_is_no_fact() {
    let penalty = words(&facts("", "该厂被罚款30万元。", on(0)));
    assert!(!penalty.is_empty());
    check(&[
        ("条例规定，违规排污的，处十万元以下罚款；情节严重的，吊销许可证。", ""),
        ("有下列行为之一的，由主管部门责令改正。", ""),
        ("Under the new law, dumping is punishable by a fine of $5 million.", ""),
        ("条例规定处五十万元以下罚款，该厂被罚款30万元。", &penalty),
        ("两名负责人被刑事拘留，构成犯罪的，依法追究刑事责任。", "arrest"),
    ]);
}

#[test]
fn a_fact_quotes_a_whole_sentence_and_knows_its_place() {
    let found = facts("四川西昌山火致19人遇难", "火势已受控。这场山火造成19人死亡。", None);
    assert_eq!(
        (found[0].sentence.as_str(), found[0].place.as_deref()),
        ("这场山火造成19人死亡。", Some("西昌市"))
    );
}

/// Tells headlines an hour apart, each with the news that it should bring.
#[track_caller]
fn tell(story: &[(&str, &str)]) {
    let mut known = Known::new();
    for (title, expected) in story {
        let facts = facts(title, "", on(0));
        assert_eq!(words(known.news(&facts, on(0))), *expected, "{title}");
        known.learn(&facts, None, on(0));
    }
}

#[test]
fn only_a_higher_toll_is_news_in_either_language() {
    tell(&[
        ("化工厂爆炸 3人受伤", "3 injured, explosion"),
        ("Three hurt in chemical plant blast", ""),
        ("化工厂爆燃事故致5人死亡", "5 dead"),
        ("Five killed as plant explodes and catches fire", ""),
        ("爆炸遇难者中2人为消防员", ""),
        ("Plant death toll climbs to 19", "19 dead"),
        ("化工厂爆炸致近20人遇难", ""),
    ]);
}

#[test]
fn a_step_is_news_once_for_each_authority() {
    tell(&[
        ("青屿乳业被证监会立案调查", "investigation"),
        ("青屿乳业遭监管部门立案", ""),
        ("Police open investigation into Qingyu Dairy", "investigation"),
        ("青屿乳业召回32145罐奶粉", "recall of 32145"),
        ("Qingyu Dairy recalls 32,000 tins", ""),
        ("青屿乳业扩大召回至20万罐", "recall of 200000"),
        ("青屿乳业被罚500万元", "penalty"),
        ("Qingyu Dairy fined", ""),
    ]);
}

#[test]
fn the_same_harm_in_another_city_is_news() {
    tell(&[
        ("合肥一电动车自燃致2人死亡", "2 dead, fire"),
        ("安徽电动车起火 两人遇难", ""),
        ("Car fire kills one in Hangzhou", "1 dead, fire"),
    ]);
}

#[test]
fn a_hazard_warning_lapses_and_a_toll_does_not() {
    for (title, later) in [("临沅市发布暴雨红色预警", "red warning"), ("山洪致4人遇难", "")]
    {
        let (facts, mut known) = (facts(title, "", None), Known::new());
        known.learn(&facts, None, on(0));
        assert_eq!(
            (words(known.news(&facts, on(1))), words(known.news(&facts, on(20)))),
            (String::new(), later.into())
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_is_news_twice(
        texts in prop::collection::vec("(死亡|死|伤|人|级|地震|召回|红色|预警|武汉|警方|立案|万|十|、|，|。|[0-9]|\\.| |kills |toll |to |dead |no |İ|\\PC){0,24}", 1..6),
    ) {
        let mut known = Known::new();
        for pair in texts.windows(2) {
            let facts = facts(&pair[0], &pair[1], None);
            known.learn(&facts, None, None);
            prop_assert_eq!(words(known.news(&facts, None)), "");
        }
    }
}
