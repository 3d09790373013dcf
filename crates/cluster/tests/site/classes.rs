use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_cluster::{Clusterer, Colours, Method, Profile, Role, SiteMap, Survey};
use webmine_core::Page;

use crate::{Site, frame, newspaper, stored, story, url};

fn map(site: &Site, method: Method) -> SiteMap {
    let (survey, mut colours) = (site.survey(), Colours::new(site));
    SiteMap::new(&Clusterer::default().method(method).cluster(&survey, &mut colours), &mut colours)
}

fn assign(map: &SiteMap, html: &str) -> Option<usize> {
    let page = Page::new("new", html).with_url(url("/stories/900.html"));
    map.assign(&Profile::new(&page).unwrap(), &mut Colours::default())
}

#[test]
fn optional_blocks_and_pagers_split_no_class() {
    assert_eq!(newspaper(40).agreement(&Clusterer::default()).f_measure(), 1.0);
}

#[test]
fn a_class_too_rare_for_the_sample_is_found() {
    assert_eq!(newspaper(3000).agreement(&Clusterer::default()).f_measure(), 1.0);
}

#[test]
fn a_hundred_templates_of_one_size_are_found() {
    let mut site = Site::default();
    for number in 0..1000 {
        let name: String =
            [number % 10, number / 10 % 10].map(|digit| char::from(b'a' + digit as u8)).iter().collect();
        let main =
            format!("<div class={name}><h1 class={name}-title>Title</h1><p class={name}-text>Text</div>");
        site.page(&format!("/{number}"), &name, frame("Harbour", &main));
    }
    assert_eq!(site.agreement(&Clusterer::default()).f_measure(), 1.0);
}

#[test]
fn lists_of_one_template_are_told_apart_by_title_and_incoming_links() {
    let mut site = Site::default();
    let menu: String = (0..10)
        .map(|i| format!("<a class=by-tag href=/a{i}>Tag</a><a class=by-month href=/b{i}>Month</a>"))
        .collect();
    for (i, (folder, class)) in (0..10).flat_map(|i| [(i, ("a", "Tag")), (i, ("b", "Month"))]) {
        site.page(&format!("/{folder}{i}"), class, frame(&format!("{class}: {i}"), &menu));
    }
    assert_eq!(site.agreement(&Clusterer::default()).f_measure(), 1.0);
}

#[test]
fn a_wrapper_named_like_a_pager_hides_nothing() {
    let mut site = newspaper(20);
    for html in site.files.values_mut() {
        *html = [b"<div id=__next>", &html[..]].concat();
    }
    assert_eq!(site.agreement(&Clusterer::default()).f_measure(), 1.0);
}

#[test]
fn the_map_describes_its_classes() {
    let map = map(&newspaper(40), Method::Marks);
    let summary: Vec<_> =
        map.classes().iter().map(|class| (class.size, class.url_pattern.as_str())).collect();
    assert_eq!(
        summary,
        [(40, "/stories/{n}.html"), (8, "/lists/{n}.html"), (4, "/people/{n}.html"), (1, "/")]
    );
    assert_eq!(map.classes()[0].links, BTreeMap::from([(2, 40), (3, 40)]));
    assert_eq!(map.classes()[0].samples[0].title, "Story 0");
    let roles: Vec<_> = map.classes().iter().map(|class| class.role).collect();
    assert_eq!(roles, [Role::Item, Role::List, Role::Page, Role::Home]);
    assert_eq!(map.classes()[1].to_string(), "list /lists/{n}.html, 8 pages: Archive");
    assert!(map.to_html().contains("<a href=\"https://harbour.example/stories/0.html\""));
}

#[test]
fn a_version_2_map_opens() {
    let map = SiteMap::load(stored("marks-v2.map")).unwrap();
    assert_eq!((map.classes()[1].role, assign(&map, &story(900))), (Role::List, Some(0)));
}

#[test]
fn a_saved_map_assigns_new_pages_to_a_class_or_to_none() {
    let folder = tempfile::tempdir().unwrap();
    for method in [Method::Marks, Method::Cabsw] {
        let path = folder.path().join(format!("{method}.map"));
        map(&newspaper(40), method).save(&path).unwrap();
        for map in
            [SiteMap::load(&path).unwrap(), SiteMap::load(stored(&format!("{method}-v1.map"))).unwrap()]
        {
            assert_eq!(assign(&map, &story(900)), Some(0), "{method}");
            assert_eq!(assign(&map, &story(901)), Some(0), "{method}");
            assert_eq!(
                assign(&map, "<table class=shop><tr><td><a href=/buy>Buy</a></table>"),
                None,
                "{method}"
            );
        }
    }
}

#[test]
fn the_drawing_keeps_titles_as_text_and_loads_nothing() {
    let mut site = newspaper(10);
    site.page("/odd", "odd", "<title>&lt;script src=//x.example&gt;</title><center>Odd</center>".into());
    let html = map(&site, Method::Marks).to_html();
    assert!(html.contains("script src=//x.example") && !html.contains("<script"));
    assert!(html.contains("/stories/{n}.html") && html.contains("of its 10 pages") && !html.contains("NaN"));
}

#[test]
fn an_empty_survey_has_no_classes() {
    for method in [Method::Marks, Method::Cabsw] {
        assert!(map(&Site::default(), method).to_html().contains("Kinds of page: 0"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_page_is_in_one_class_and_equal_pages_share_it(
        pages in prop::collection::vec("(<(div|p|ul|a href=[a-c])( class=[a-e])?>|</div>|[xy]){0,12}", 0..20),
    ) {
        let twice = pages.iter().chain(&pages).map(|html| Profile::new(&Page::new("page", html.as_str())).unwrap());
        let survey: Survey = twice.collect();
        for method in [Method::Marks, Method::Cabsw] {
            let clustering = Clusterer::default().method(method).cluster(&survey, &mut Colours::default());
            let mut members = clustering.classes().concat();
            members.sort_unstable();
            prop_assert_eq!(members, Vec::from_iter(0..survey.len()));
            prop_assert!(clustering.classes().is_sorted_by(|a, b| a.len() >= b.len()));
            let (first, second) = clustering.labels().split_at(pages.len());
            prop_assert!(method == Method::Cabsw || first == second);
        }
    }
}
