use std::collections::BTreeSet;

use webmine_cluster::{Crawler, Error, Order};

use crate::{Site, newspaper, url};

const ORDERS: [Order; 3] = [Order::Novelty, Order::Cabsw, Order::BreadthFirst];

fn classes_met(site: &Site, crawler: &Crawler) -> usize {
    let survey = crawler.crawl(site, &url("/")).unwrap().survey;
    let class = |id| &site.pages.iter().find(|(path, _)| path == id).unwrap().1;
    survey.ids().map(class).collect::<BTreeSet<_>>().len()
}

#[test]
fn a_small_budget_meets_every_class_where_breadth_first_does_not() {
    let (site, crawler) = (newspaper(60), Crawler::default().budget(10));
    assert_eq!(classes_met(&site, &crawler), 4);
    assert_eq!(classes_met(&site, &crawler.order(Order::BreadthFirst)), 2);
}

#[test]
fn the_papers_order_draws_maxw_pages_from_the_largest_collection_first() {
    let crawler = Crawler::default().order(Order::Cabsw).per_collection(3).budget(5);
    let survey = crawler.crawl(&newspaper(60), &url("/")).unwrap().survey;
    let ids: Vec<_> = survey.ids().collect();
    assert_eq!(ids, ["/", "/stories/0.html", "/stories/1.html", "/stories/2.html", "/people/0.html"]);
}

#[test]
fn a_crawl_keeps_to_its_budget_and_its_site_and_asks_once() {
    for order in ORDERS {
        let site = newspaper(20);
        let crawl = Crawler::default().order(order).per_collection(100).crawl(&site, &url("/")).unwrap();
        assert_eq!(crawl.survey.len(), site.pages.len(), "{order}");
        assert!(matches!(&crawl.skipped[..], [dead] if dead.is_missing() && dead.url == url("/gone.html")));
        assert_eq!(site.asked.lock().unwrap().len(), site.pages.len() + 1, "{order}");

        let site = newspaper(20);
        let crawl = Crawler::default().order(order).budget(7).crawl(&site, &url("/")).unwrap();
        assert_eq!(
            (crawl.survey.len(), site.asked.lock().unwrap().len() - crawl.skipped.len()),
            (7, 7),
            "{order}"
        );
    }
}

#[test]
fn a_crawl_stays_under_its_folder() {
    let crawl = Crawler::default().crawl(&newspaper(20), &url("/lists/0.html")).unwrap();
    assert_eq!(crawl.survey.len(), 8);
}

#[test]
fn a_missing_home_page_is_an_error() {
    let error =
        Crawler::default().crawl(&Site::default(), &url("//lin:secret@harbour.example/")).unwrap_err();
    assert!(matches!(error, Error::Home(_)));
    assert_eq!(error.to_string(), "https://harbour.example/: HTTP status 404");
}
