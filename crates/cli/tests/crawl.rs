//! `crawl`, and the commands that take its WARC or a site's address.

mod common;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use common::Folder;
use common::server::{self, Reply};
use serde_json::json;

const TEAS: usize = 12;
const NOTES: [&str; 3] = ["花香", "蜜香", "回甘"];

/// A home page, three list pages and twelve teas. Gives the address and the count of requests for teas.
fn shop() -> (String, Arc<AtomicUsize>) {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let url = server::serve(move |path, _| {
        let number = |folder: &str| path.strip_prefix(folder)?.parse::<usize>().ok();
        let body = if let Some(n) = number("/tea/") {
            counter.fetch_add(1, Ordering::SeqCst);
            let tags: String =
                NOTES[..=n % 3].iter().map(|note| format!("<span class=tag>{note}</span>")).collect();
            format!(
                "<div class=tea><h1>第{n}号茶</h1><dl class=facts><dt>价格：<dd>{n}8元</dl><p>{tags}</div>"
            )
        } else if let Some(page) = number("/shelf/") {
            let row =
                |n| format!("<li class=row><a href=/tea/{n}?utm_source={page}>第{n}号茶</a><b>{n}8元</b>");
            let rows: String = (page * 4..page * 4 + 4).map(row).collect();
            format!(
                "<h2 class=shelf>货架</h2><ul class=rows>{rows}</ul><a href={}>下一页</a>",
                (page + 1) % 3
            )
        } else if path == "/" {
            "<section class=hero><a href=/shelf/0>进店</a><a href=/closed>旧店</a></section>".into()
        } else {
            return Some(Reply::missing());
        };
        Some(Reply::html(format!("<title>茶店</title>{body}")))
    });
    (url, asked)
}

#[test]
fn a_crawl_goes_on_from_its_budget_and_other_commands_read_it() {
    for out in ["shop.warc.gz", "shop"] {
        let ((url, asked), folder) = (shop(), Folder::new());
        let crawl = ["crawl", &url, "--out", out, "--delay", "0", "--budget"];
        let first = folder.run(&[&crawl[..], &["5"]].concat());
        assert!(first.status == 0 && first.stderr.contains("dead links: 1"), "{}", first.stderr);
        assert_eq!(folder.rows(&[&crawl[..], &["99"]].concat()).len(), TEAS + 4);
        assert_eq!(asked.load(Ordering::SeqCst), TEAS);
        assert_eq!(folder.rows(&["cluster", out]).len(), TEAS + 4);
        assert_eq!(folder.rows(&["site", out])[0]["pages_read"], TEAS + 4);
        assert_eq!(asked.load(Ordering::SeqCst), TEAS);
    }
}

#[test]
fn an_address_becomes_records_and_its_wrappers_and_map_can_be_used_again() {
    let ((url, asked), folder) = (shop(), Folder::new());
    let rows =
        folder.rows(&["scrape", &url, "--delay", "0", "--save", "shop.warc.gz", "--wrappers", "rules"]);
    let tea = rows.iter().find(|row| row["url"] == format!("{url}/tea/4")).unwrap();
    assert_eq!(tea["fields"], json!({"title": "第4号茶", "价格": "48元", "tags": ["花香", "蜜香"]}));
    assert_eq!((rows.len(), asked.load(Ordering::SeqCst)), (TEAS + 3, TEAS));
    folder.rows(&["cluster", "shop.warc.gz", "--out", "shop.map"]);
    for model in ["rules", "shop.map"] {
        assert_eq!(folder.rows(&["scrape", "shop.warc.gz", "--model", model]), rows, "{model}");
    }
    folder.rows(&["scrape", "shop.warc.gz", "--out", "shop.csv"]);
    assert!(
        folder.read("shop-0.csv").contains(r#""第4号茶","48元","花香; 蜜香""#),
        "{}",
        folder.read("shop-0.csv")
    );
    assert_eq!(folder.read("shop-1-items.csv").lines().count(), TEAS + 1);
}

#[test]
fn a_site_needs_no_model_and_may_be_unknown() {
    let folder = Folder::new();
    let report = "球队在联赛中逆转对手，前锋连进两球，主教练称赞门将的扑救。".repeat(8);
    folder
        .write("club/news.html", format!("<h1>足球俱乐部</h1><p>{report}"))
        .write("shell/index.html", "<div id=app></div>");
    let rows = folder.rows(&["site", "club", "shell"]);
    assert_eq!([&rows[0]["label"], &rows[1]["label"]], ["sport", "unknown"]);
}
