//! Pages as users meet them, through the public API.

#[path = "pages/body.rs"]
mod body;
#[path = "pages/embedded.rs"]
mod embedded;
#[path = "pages/facts.rs"]
mod facts;
#[path = "pages/floor.rs"]
mod floor;
#[path = "pages/kinds.rs"]
mod kinds;
#[path = "pages/output.rs"]
mod output;
#[path = "pages/parts.rs"]
mod parts;
#[path = "pages/training.rs"]
mod training;

use webmine_core::Page;
use webmine_density::{Extraction, Extractor};

const ENGLISH: [&str; 4] = [
    "The lighthouse on Gannet Point will open to visitors in June, sixty years after its last keeper left for the mainland.",
    "Volunteers have replaced every pane in the lantern room, and the county paid for a new handrail on the spiral stair.",
    "Tours will run at low tide only, because the causeway is under water for five hours in every twelve.",
    "The trust expects about four thousand visitors in the first season, most of them on day trips from the city.",
];
const CHINESE: [&str; 4] = [
    "停用多年的北岬灯塔将于六月向游客开放，这是最后一位守塔人离岛六十年来的第一次。",
    "志愿者更换了灯室的全部玻璃，县里出资为旋梯加装了扶手，整修工程历时十四个月。",
    "由于通往灯塔的堤道每天有十个小时没入水中，参观只安排在退潮时段，需要提前预约。",
    "管理方预计，第一个开放季将接待游客约四千人次，其中多数是当天往返的市民。",
];

fn paragraphs(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("<p>{text}</p>")).collect()
}

/// An English site's page around some content.
fn english(head: &str, content: &str) -> String {
    format!(
        "<html lang=en><title>Lighthouse to open in June | Gannet Times</title>{head}<body>
        <nav><a href=/>Home</a> <a href=/news>News</a> <a href=/sport>Sport</a> <a href=/tides>Tides</a> <a href=/jobs>Jobs</a></nav>
        <main>{content}</main><footer>© Gannet Times. All rights reserved. <a href=/terms>Terms</a></footer>"
    )
}

/// A Chinese site's page around some content, with class names that mean nothing.
fn chinese(head: &str, content: &str) -> String {
    format!(
        "<title>北岬灯塔六月开放_本地_海岬网</title>{head}<body>
        <div class=a1><a href=/>首页</a> <a href=/bd>本地</a> <a href=/cj>财经</a> <a href=/ty>体育</a> <a href=/wh>文化</a></div>
        <div class=a2>{content}</div><div class=a3>海岬网 版权所有 <a href=/gy>关于我们</a></div>"
    )
}

const H1: &str = "<h1>Lighthouse to open in June</h1>";
const H1_ZH: &str = "<h1>北岬灯塔六月开放</h1>";

fn page(html: &str) -> Page {
    Page::new("page", html).with_url("https://www.gannet.example/news/lighthouse-opens.html".parse().unwrap())
}

fn extract(html: &str) -> Extraction {
    Extractor::default().extract(&page(html)).unwrap()
}

#[track_caller]
fn assert_body(html: &str, want: &[&str]) {
    let found = extract(html);
    assert_eq!(found.article.text.lines().collect::<Vec<_>>(), want, "{html}");
    assert!(found.is_article(), "{:?} at {}", found.kind, found.confidence);
}
