//! The crate as its users see it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;
use webmine_keywords::{DocumentFrequencies, Error, Extractor, Method, Model, Trainer};
use webmine_text::{Segmented, Segmenter, StopWords, fold_str, is_stop_word};

const TITLE: &str = "青禾市試點氫能公交";
const BODY: &str = "青禾社青禾3月2日電(記者 林一)青禾市首批氫能公交今天上路，市民可以免費乘坐一個月。\n\
    圖為車站\n天氣很好，路邊的花也都已經開了。氫能公交加氫十分鐘，可以行駛四百公里，青禾市還將新建三座加氫站。";

fn segment(title: &str, body: &str) -> Segmented {
    Segmenter::new().segment(title, body)
}

fn texts(extractor: &Extractor, text: &Segmented, top: usize) -> Vec<String> {
    extractor.keywords(text, top).into_iter().map(|keyword| keyword.text).collect()
}

#[test]
fn keywords_are_printed_as_written_and_point_at_the_text() {
    let keywords = Extractor::default().keywords(&segment(TITLE, BODY), 3);
    let hydrogen = keywords.iter().find(|keyword| keyword.term.starts_with("氢能")).unwrap();
    assert!(hydrogen.text.starts_with("氫能"));
    assert_eq!(hydrogen.positions.iter().map(|at| at.in_title).collect::<Vec<_>>(), [true, false, false]);
    assert!(keywords.iter().all(|keyword| keyword.score > 0.0 && keyword.score < 1.0));
}

#[test]
fn names_and_terms_stay_whole() {
    for (title, body, name) in [
        (
            "",
            "Rates rose, the Bank of England said. Critics of the Bank of England disagree.",
            "Bank of England",
        ),
        ("F-16 lost", "An F-16 is missing. The F-16 was new.", "F-16"),
        ("《我和你的河》上映", "电影《我和你的河》今天上映。", "我和你的河"),
        ("", "画家安娜·贝尔来了。安娜·贝尔很高兴。", "安娜·贝尔"),
        (
            "基于卷积神经网络的叶片识别",
            "提出一种卷积神经网络，用于叶片识别。实验表明卷积神经网络有效。",
            "卷积神经网络",
        ),
    ] {
        let found = texts(&Extractor::default(), &segment(title, body), 3);
        assert!(found.iter().any(|text| text == name), "{name} is not in {found:?}");
    }
}

#[test]
fn plurals_are_near_repeats() {
    let text = segment("", "The ferry is old. The ferries are slow. A ferry is cheap, as are ferries.");
    assert_eq!(
        texts(&Extractor::default(), &text, 10).iter().filter(|text| text.starts_with("ferr")).count(),
        1
    );
}

#[test]
fn the_published_method_joins_what_segmentation_cut() {
    let extractor = Extractor::default().method("Weighted-TFIDF".parse().unwrap());
    assert_eq!(texts(&extractor, &segment("氢能公交", "氢能公交来了。大家喜欢氢能公交。"), 1), ["氢能公交"]);
    assert!(matches!("rake".parse::<Method>(), Err(Error::UnknownMethod(_))));
}

#[test]
fn user_words_and_stop_words_count() {
    let segmenter = Segmenter::new().words(["飞的快"]).stop_words(StopWords::default().with(["公交"]));
    let found = texts(&Extractor::default(), &segmenter.segment("飞的快与公交", "公交不如飞的快。"), 10);
    assert_eq!(found[0], "飞的快");
    assert!(!found.concat().contains("公交"));
}

#[test]
fn summaries_skip_datelines_captions_asides_and_repeats() {
    let extractor = Extractor::default();
    assert_eq!(
        extractor.summary(&segment(TITLE, BODY), 2),
        "青禾市首批氫能公交今天上路，市民可以免費乘坐一個月。氫能公交加氫十分鐘，可以行駛四百公里，青禾市還將新建三座加氫站。"
    );
    assert_eq!(
        extractor.summary(&segment("", "It rains. It rains.\nRoads flood."), 5),
        "It rains. Roads flood."
    );
    assert_eq!(extractor.summary(&segment("Only a title", ""), 2), "");
}

#[test]
fn a_summary_starts_after_the_dateline() {
    let lead = "青禾港今天清晨恢复通航，首班渡轮已经抵达对岸。";
    for opening in [
        "青禾社青禾3月30日电",
        "青禾网3月30日电 ",
        "本报讯（记者 林一）",
        "渡轮回来了，乘客都非常高兴。\n青禾日报讯(记者林一)",
        "图为青禾港的渡轮在今天清晨恢复通航。\n",
    ] {
        assert_eq!(Extractor::default().summary(&segment("", &format!("{opening}{lead}")), 2), lead);
    }
    for closing in [
        "\n青禾社青禾3月30日电\n分享",
        "据青禾社3月30日电，港务局说这场大雾已经持续了三天，其间共有四十多班渡轮被迫停航。",
    ] {
        assert_eq!(Extractor::default().summary(&segment("", &format!("{lead}{closing}")), 1), lead);
    }
    let english = segment("", "PORT ALDER, March 30 (Wire) - The ferry sailed again on Monday morning.");
    assert_eq!(Extractor::default().summary(&english, 1), "The ferry sailed again on Monday morning.");
}

#[test]
fn names_stay_whole_and_scraps_stay_out() {
    let body = "青禾社3月2日电(记者林晓岚)魏澜西昨天获救，另有3人因大雾被困。魏澜西的家人说，魏澜西已经回家，\
        目前2人因伤住院，其中1例为重伤。\n【编辑:房家栋】";
    let all = texts(&Extractor::default(), &segment("魏澜西获救", body), 100);
    assert!(all[..2].iter().any(|keyword| keyword.starts_with("魏澜西")), "{all:?}");
    for scrap in ["人因", "例为", "林晓", "家栋", "青禾社"] {
        assert!(all.iter().all(|keyword| !keyword.contains(scrap)), "{all:?}");
    }
}

fn count(bodies: &[&str]) -> DocumentFrequencies {
    let mut frequencies = DocumentFrequencies::default();
    bodies.iter().for_each(|body| frequencies.add(&segment("", body)));
    frequencies
}

#[test]
fn frequencies_merge_and_demote_what_is_everywhere() {
    let mut merged = count(&["zorb zorb and ice"; 200]);
    merged.merge(count(&["zorb"; 100]));
    assert_eq!(merged, count(&[&["zorb zorb and ice"; 200][..], &["zorb"; 100]].concat()));
    assert_eq!((merged.documents(), merged.count("zorb"), merged.count("ice")), (300, 300, 200));

    let (text, published) =
        (segment("", "zorb, glacier"), Extractor::default().method(Method::WeightedTfidf));
    assert_eq!(texts(&published, &text, 1), ["zorb"]);
    assert_eq!(texts(&published.model(Model::default().frequencies(merged)), &text, 1), ["glacier"]);
}

fn harbour(ship: &str) -> Segmented {
    segment(
        &format!("The {ship} is in port"),
        &format!("The {ship} is here. The {ship} is full. There was fog."),
    )
}

/// An editor who tags the weather and not the ship.
fn trained() -> Model {
    let trainer = Trainer::default().start(Model::default().frequencies(count(&["port", "port fog"])));
    let ships = ["tanker", "ferry", "trawler", "barge", "yacht"].repeat(6);
    trainer
        .fit(&ships.iter().map(|ship| trainer.label(&harbour(ship), &["FOG"])).collect::<Vec<_>>())
        .unwrap()
}

#[test]
fn training_learns_a_house_style_and_the_file_keeps_it() {
    assert_eq!(texts(&Extractor::default(), &harbour("frigate"), 1), ["frigate"]);
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| trained().save(path).unwrap());
    assert_eq!(std::fs::read(&paths[0]).unwrap(), std::fs::read(&paths[1]).unwrap());
    assert_eq!(Model::load(&paths[0]).unwrap(), trained());
    assert_eq!(
        texts(&Extractor::default().model(Model::load(&paths[0]).unwrap()), &harbour("frigate"), 1),
        ["fog"]
    );
}

#[test]
fn a_model_of_version_1_opens() {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1.model")).unwrap();
    let extractor = Extractor::default().model(model);
    assert_eq!(texts(&extractor, &harbour("frigate"), 1), ["fog"]);
}

#[test]
fn training_says_why_it_cannot() {
    let trainer = Trainer::default();
    assert!(matches!(trainer.fit(&[]), Err(Error::NoTexts)));
    assert!(matches!(
        trainer.fit(&[trainer.label(&harbour("tug"), &["snow"])]),
        Err(Error::NoKeywords { texts: 1 })
    ));
}

#[test]
fn every_feature_has_a_built_in_weight() {
    let table =
        include_str!("../data/weights.tsv").lines().skip(1).map(|line| line.split('\t').next().unwrap());
    assert!(table.eq(Model::default().weights().map(|(name, _)| name)));
}

const SOUP: &str =
    "(地震|臺灣|救援|的|队|非|Oil |spill |of |the |Bank |3|-|·|《|》|。|, |\n|本报讯|\\(|\\)){0,50}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_list_is_ordered_clean_and_true_to_the_text(title in SOUP, body in SOUP, method in 0..2usize) {
        let (text, extractor) = (segment(&title, &body), Extractor::default().method(Method::VARIANTS[method]));
        let keywords = extractor.keywords(&text, usize::MAX);
        prop_assert_eq!(&extractor.keywords(&text, 2)[..], &keywords[..keywords.len().min(2)]);
        prop_assert!(keywords.is_sorted_by(|a, b| a.score >= b.score));
        let letters = |text: &str| fold_str(text).replace(char::is_whitespace, "");
        for (i, keyword) in keywords.iter().enumerate() {
            prop_assert!(!is_stop_word(&keyword.term));
            for at in &keyword.positions {
                prop_assert_eq!(letters(&(if at.in_title { &title } else { &body })[at.start..at.end]), letters(&keyword.term));
            }
            for other in keywords[..i].iter().filter(|other| (other.term.clone() + &keyword.term).chars().all(webmine_text::is_han)) {
                prop_assert!(!other.term.contains(&keyword.term) && !keyword.term.contains(&other.term));
            }
        }
        prop_assert!(extractor.key_sentences(&text, 3).iter().all(|sentence| body.contains(sentence)));
    }
}
