use proptest::prelude::*;
use webmine_core::Article;
use webmine_dedup::{Dedup, GroupId, Index};

use crate::{article, day, newsroom, prose, seeded};

fn first<'a>(index: &'a Index, id: &str) -> &'a str {
    index.first(index.group_of(id).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn it_finds_the_groups_of_a_batch_across_a_restart(seed: u64, restart in 0..60usize) {
        let articles = newsroom(seed, 6, 60);
        let mut index = Index::default();
        for (at, article) in articles.iter().enumerate() {
            if at == restart {
                index = Index::from_bytes(&index.to_bytes()?)?;
            }
            let foreseen = index.query(article);
            let added = index.add(article, day(10));
            prop_assert_eq!(foreseen, if added.new_group { Vec::new() } else { [vec![added.group], added.merged].concat() });
        }
        for (article, &at) in articles.iter().zip(Dedup::default().group(&articles).firsts()) {
            prop_assert_eq!(first(&index, &article.id), &articles[at].id);
        }
    }
}

#[test]
fn ids_survive_a_late_original_and_a_merge() {
    let [front, back] = [1, 2].map(|seed| prose(seed, 200));
    let mut index = Index::default();
    let older = index.add(&article("front", 5, "", &front), day(9)).group;
    let younger = index.add(&article("back", 4, "", &back), day(9)).group;
    assert_ne!(older, younger);

    let added = index.add(&article("whole", 1, "", &(front + &back)), day(9));
    assert_eq!((added.group, added.new_group, added.merged), (older, false, vec![younger]));
    assert_eq!((index.resolve(younger), index.aliases(older)), (Some(older), &[younger][..]));
    assert_eq!(index.first(younger), Some("whole"));
    assert_eq!(index.members(younger).collect::<Vec<_>>(), ["front", "back", "whole"]);
}

#[test]
fn different_articles_are_all_kept_whatever_their_ids() {
    let mut index = Index::default();
    for _ in 0..2 {
        for seed in 0..20 {
            let added = index.add(&Article::new("", prose(seed, 200)), day(9));
            assert_eq!(index.group_of(&added.id), Some(added.group));
        }
        assert_eq!((index.len(), index.groups().count()), (20, 20));
    }
}

#[test]
fn an_article_is_replaced_and_removed() {
    let [old, new] = [1, 2].map(|seed| prose(seed, 200));
    let mut index = Index::default();
    let group = index.add(&article("a", 1, "", &old), day(9)).group;
    index.add(&article("b", 2, "Copy", &old), day(9));

    let replaced = index.replace(&article("a", 1, "", &new), day(9));
    assert!(replaced.new_group && replaced.id == "a");
    assert_eq!((index.len(), index.first(group)), (2, Some("b")));
    assert!(index.remove("b") && !index.remove("b"));
    assert_eq!((index.resolve(group), index.query(&article("c", 3, "Copy", &old))), (None, vec![]));
    assert_eq!(Index::from_bytes(&index.to_bytes().unwrap()).unwrap().group_of("a"), Some(replaced.group));
}

#[test]
fn old_articles_expire_and_ids_are_not_used_again() {
    let [kept, gone] = [1, 2].map(|seed| prose(seed, 200));
    let mut index = Index::default();
    let group = index.add(&article("old", 1, "", &kept), day(9)).group;
    index.add(&article("recent", 8, "", &kept), day(9));
    let lost = index.add(&Article::new("undated", &gone), day(2)).group;
    index.add(&article("misdated", 30, "Other title", &gone), day(2));

    assert_eq!(index.expire(day(5)), 3);
    assert_eq!((index.first(group), index.group_of("old"), index.resolve(lost)), (Some("old"), None, None));
    assert_eq!(index.query(&article("new", 9, "New title", &kept)), [group]);
    assert!(index.add(&Article::new("again", &gone), day(9)).group > lost);
}

const BRIDGE: &str = "历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。";
const FERRY: &str = "运行了六十年的南岸轮渡将于月底停航，码头改建为江滨公园，老渡船留作展馆。";

#[test]
fn a_version_1_file_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/index-1.bin");
    let mut index = Index::load(path).unwrap();
    assert_eq!((index.len(), first(&index, "ferry"), first(&index, "empty")), (4, "both", "empty"));
    assert_eq!(index.resolve(GroupId(1)), Some(GroupId(0)));
    assert_eq!(index.query(&article("copy", 3, "过江只要八分钟", BRIDGE)), [GroupId(0)]);
    assert_eq!(index.query(&article("copy", 20, "轮渡停航", FERRY)), [GroupId(0)]);
    assert_eq!(index.query(&article("past the stored limit of days", 20, "", BRIDGE)), []);
    assert_eq!(index.add(&Article::new("next", ""), day(9)).group, GroupId(3));
}

#[test]
fn a_cut_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reprints.index");
    Index::default().save(&path).unwrap();
    assert!(Index::load(&path).unwrap().is_empty());
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..30]).unwrap();
    assert!(Index::load(&path).unwrap_err().to_string().contains("reprints.index"));
}
