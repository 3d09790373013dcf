//! Categories as their users see them.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;
use webmine_classify::{Classifier, Error, MAX_LABELS, Method, Trainer};
use webmine_text::Segmenter;

const DESKS: [(&str, &str); 8] = [
    ("暴雨橙色预警发布", "weather"),
    ("明日暴雨转多云", "weather"),
    ("寒潮来袭气温骤降", "weather"),
    ("Heavy rain and gales tonight", "weather"),
    ("地铁三号线延误", "transit"),
    ("地铁新线年底开通", "transit"),
    ("公交线路调整", "transit"),
    ("Subway fares to rise", "transit"),
];

fn label(model: &Classifier, title: &str) -> String {
    model.classify(title).map(|category| category.label).unwrap_or_default()
}

#[test]
fn the_built_in_model_knows_each_category_in_both_languages() {
    let cases = [
        ("politics", "省人大常委会表决通过任免名单", "Senators block the governor's nominee"),
        ("world", "伊朗外长与欧盟代表在日内瓦会谈", "UN envoy meets Sudan rebels"),
        ("military", "两艘护卫舰参加海上实弹演习", "Navy frigate fires missile in drill"),
        ("society", "男子偷电动车被民警抓获", "Woman arrested over pensioner's stolen savings"),
        ("economy", "银行股拖累大盘收跌", "Bank shares drag the Dow lower"),
        ("property", "二手房成交均价连跌三月", "Landlords cut apartment rents"),
        ("technology", "华为发布新款手机芯片", "Microsoft fixes Windows software bug"),
        ("education", "高考志愿填报明天开始", "Schools short of maths teachers"),
        ("health", "糖尿病患者饮食要注意什么", "Vaccine protects cancer patients"),
        ("sport", "湖人加时击败勇士", "Arsenal beat Chelsea in cup final"),
        ("entertainment", "女演员携新片亮相电影节", "Actress wins Oscar for first film"),
        ("games", "这款手游新副本让玩家上瘾", "Nintendo shows new Zelda gameplay"),
        ("culture", "博物馆展出唐代书法", "Gallery opens exhibition of poet's paintings"),
        ("travel", "古镇民宿迎来大批游客", "Tourists return to beach resorts"),
        ("cars", "丰田新款轿车油耗更低", "Honda shows hybrid sedan"),
        ("environment", "湿地生态修复减少水污染", "Carbon emissions threaten wildlife"),
    ];
    let model = Classifier::builtin();
    assert_eq!(model.labels().len(), cases.len());
    for (category, chinese, english) in cases {
        assert_eq!([label(model, chinese), label(model, english)], [category; 2], "{chinese}");
    }
}

#[test]
fn the_body_decides_where_the_title_is_vague() {
    let text =
        Segmenter::new().segment("他们回来了", "中国女排昨晚在世锦赛决赛中击败对手，主教练称赞了全体球员。");
    let ranked = Classifier::builtin().rank(&text);
    assert_eq!(ranked[0].label, "sport");
    assert_eq!(Classifier::builtin().classify((text.title(), text.body())).as_ref(), ranked.first());
    assert!((ranked.iter().map(|category| category.confidence).sum::<f32>() - 1.0).abs() < 1e-5);
}

#[test]
fn script_width_and_case_change_nothing() {
    let model = Classifier::builtin();
    assert_eq!(model.classify("ＮＢＡ總決賽開戰"), model.classify("nba总决赛开战"));
}

#[test]
fn text_that_says_nothing_gets_no_category() {
    for text in ["", " \n", "Правительство", "……", "12345", "Правительство решило, что: 10."]
    {
        assert_eq!(Classifier::builtin().classify(text), None, "{text}");
    }
}

#[test]
fn every_method_learns_explains_and_is_stored() {
    let path = tempfile::tempdir().unwrap();
    let path = path.path().join("model");
    let segmenter = Segmenter::new();
    let rows = DESKS.map(|(title, label)| (segmenter.segment(title, ""), label));
    let title = segmenter.segment("本周还有暴雨", "");
    for &method in Method::VARIANTS {
        assert_eq!(method.to_string().parse::<Method>().unwrap(), method);
        let model =
            Trainer::default().method(method).fit(rows.iter().map(|(text, label)| (text, label))).unwrap();
        assert_eq!(model.classify(&title).unwrap().label, "weather", "{method}");
        assert_eq!(model.explain(&title, 1)[0].text, "暴雨", "{method}");
        model.save(&path).unwrap();
        assert!(Classifier::load(&path).unwrap() == model, "{method}");
    }
}

#[test]
fn the_published_weights_are_as_stated() {
    let rows = [("oak oak pine", "a"), ("oak fir", "a"), ("pine elm", "b"), ("yew", "b"), ("ash", "c")];
    // For "oak pine elm": a has 5 words in 2 titles, b has 3 in 2; pine is in two classes of three.
    let (one, two) = (3f32.ln(), 1.5f32.ln());
    for (method, a, b) in [
        (Method::WordLength, 3.0 + 4.0, 4.0 + 3.0),
        (Method::Simple, 0.6 + 0.2, 2.0 / 3.0),
        (Method::Classic, 0.6 * one + 0.2 * two, (two + one) / 3.0),
        (Method::Improved, 0.6 * one + 0.2 * two * 0.25, (two * 0.25 + one * 0.5) / 3.0),
    ] {
        let ranked = Trainer::default().method(method).fit(rows).unwrap().rank("oak pine elm");
        let share = ranked.iter().find(|category| category.label == "a").unwrap().confidence;
        assert!((share - a / (a + b)).abs() < 0.005, "{method}: {share}");
    }
}

#[test]
fn the_background_teaches_words_that_the_rows_lack() {
    let rows = [
        ("湖人击败火箭", "体育"),
        ("国足主场告负", "体育"),
        ("沪指收盘大涨", "财经"),
        ("央行宣布降息", "财经"),
    ];
    let model = Trainer::default().fit(rows).unwrap();
    assert_eq!([label(&model, "梅西梅开二度"), label(&model, "基金净值")], ["体育", "财经"]);
    assert_eq!(Trainer::default().background(false).fit(rows).unwrap().classify("梅西梅开二度"), None);
}

#[test]
fn labels_are_compared_without_case_or_space() {
    let model =
        Trainer::default().fit([("rain", "Weather"), ("snow", " weather "), ("bus", "Transit")]).unwrap();
    assert_eq!(model.labels(), ["Weather", "Transit"]);
    let confusion = model.evaluate([("rain", "WEATHER"), ("", "transit")]);
    assert_eq!((confusion.count("Weather", "Weather"), confusion.count("Transit", "(none)")), (1, 1));
}

#[test]
fn calibration_follows_held_out_rows() {
    let mut model = Trainer::default().fit(DESKS).unwrap();
    model.calibrate((0..100).map(|at| ("暴雨", if at < 70 { "weather" } else { "transit" })));
    assert!((model.classify("暴雨").unwrap().confidence - 0.7).abs() < 0.02);
}

#[test]
fn unusable_rows_are_refused_with_the_cause() {
    let fit = |rows: &[(&str, &str)]| Trainer::default().fit(rows.iter().copied()).map(drop).unwrap_err();
    assert!(matches!(fit(&[]), Error::NoRows));
    assert!(matches!(fit(&[(" ", "a"), ("text", "")]), Error::NoRows));
    assert!(matches!(fit(&[("rain", "a"), ("snow", "A")]), Error::OneClass(label) if label == "a"));
    let ids = (0..=MAX_LABELS).map(|id| ("text", id.to_string()));
    assert!(matches!(Trainer::default().fit(ids), Err(Error::TooManyLabels)));
}

#[test]
fn rows_with_built_in_labels_correct_the_built_in_model_and_keep_its_other_categories() {
    let rows =
        [("电竞战队夺得联赛冠军", "Games"), ("电竞选手转会费创新高", "games"), ("楼盘开盘遇冷", "property")];
    let fitted = Trainer::default().fit_validated(rows).unwrap();
    assert_eq!(fitted.model.labels(), Classifier::builtin().labels());
    assert_eq!(fitted.model.evaluate(rows).accuracy(), 1.0);
    for title in ["湖人加时击败勇士", "糖尿病患者饮食要注意什么", "Navy frigate fires missile in drill"]
    {
        let [before, after] =
            [Classifier::builtin(), &fitted.model].map(|model| model.classify(title).unwrap());
        assert!(
            before.label == after.label && (before.confidence - after.confidence).abs() < 0.05,
            "{title}"
        );
    }
    let scores = fitted.texts.unwrap();
    assert_eq!((scores.trained.total(), scores.builtin.unwrap().total()), (3, 3));
    assert_eq!(Trainer::default().keep_builtin(false).fit(rows).unwrap().labels(), ["Games", "property"]);
}

#[test]
fn a_category_can_be_added_to_the_built_in_ones() {
    let rows = ["白羊座本周运势", "天蝎座下月运势", "十二星座运势排行", "双鱼座的桃花运势"]
        .map(|title| (title, "horoscope"));
    let model = Trainer::default().keep_builtin(true).fit(rows).unwrap();
    assert_eq!(model.labels().len(), 17);
    assert_eq!([label(&model, "狮子座本周运势"), label(&model, "湖人加时击败勇士")], ["horoscope", "sport"]);
}

#[test]
fn category_files_of_version_1_still_open() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    // Any change to hashing, n-grams or weighting would move this figure.
    let model = Classifier::load(stored.join("categories-1.model")).unwrap();
    assert!((model.classify(("地铁 延误10分钟", "Subways rise.")).unwrap().confidence - 0.8376).abs() < 1e-3);
    for name in ["categories-1.model", "improved-1.model"] {
        let model = Classifier::load(stored.join(name)).unwrap();
        assert_eq!([label(&model, "地铁停运"), label(&model, "More rain")], ["transit", "weather"]);
    }
    let error = Classifier::load(stored.join("tone-1.model")).map(drop).unwrap_err().to_string();
    assert!(error.contains("holds a tone model"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_results_in_range(title in "(\\PC|[ \n，不很好涨]|利润|not |İ){0,20}", body in ".{0,30}") {
        let text = (title.as_str(), body.as_str());
        prop_assert!(Classifier::builtin().rank(text).iter().all(|c| (0.0..=1.0).contains(&c.confidence)));
        for found in Classifier::builtin().explain(text, 9) {
            prop_assert!(title.contains(&found.text) || body.contains(&found.text));
        }
    }
}
