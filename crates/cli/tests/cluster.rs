//! `cluster`, `train wrapper` and `scrape`.

mod common;

use common::server::{self, Reply};
use common::{Folder, parse};
use serde_json::json;

/// A home page and five teas.
fn shop() -> Folder {
    let folder = Folder::new();
    let rows: String = (0..5).map(|i| format!("<li class=row><a href=tea/{i}.html>茶{i}</a>")).collect();
    folder.write("shop/index.html", format!("<h1>茶店</h1><ul class=shelf>{rows}</ul>"));
    for i in 0..5 {
        let html = format!(
            "<div class=tea><h1>茶{i}</h1><dl class=facts><dt>价格：<dd>{i}8.50<dt>产地：<dd>{i}号山</dl></div>"
        );
        folder.write(&format!("shop/tea/{i}.html"), html);
    }
    folder
}

#[test]
fn a_mirror_is_clustered_mapped_and_given_wrappers() {
    let folder = shop();
    let rows =
        folder.rows(&["cluster", "shop", "--out", "shop.map", "--map", "map.html", "--wrappers", "rules"]);
    assert_eq!(rows[..2], [json!({"id": "index", "cluster": 1}), json!({"id": "tea/0", "cluster": 0})]);
    assert!(folder.read("map.html").contains("/tea/{n}.html"));
    assert_eq!(
        folder.rows(&["scrape", "--model", "rules/0.toml", "shop/tea/3.html"])[0]["fields"]["产地"],
        "3号山"
    );
    assert_eq!(folder.rows(&["cluster", "shop", "--method", "cabsw", "--budget", "3"]).len(), 3);

    folder.write("rules/0.toml", "edited");
    assert_eq!(folder.run(&["cluster", "shop", "--wrappers", "rules"]).status, 1);
    assert_eq!(folder.read("rules/0.toml"), "edited");

    folder.write("shop/zz.html", "<table><tr><td>Closed for the holiday</table>");
    let assigned = folder.rows(&["cluster", "shop", "--model", "shop.map"]);
    assert_eq!((&assigned[..6], &assigned[6]), (&rows[..], &json!({"id": "zz", "cluster": null})));
}

#[test]
fn a_url_is_crawled_within_the_budget() {
    let folder = shop();
    let root = folder.path("shop");
    let site = server::serve(move |path, _| {
        Some(std::fs::read_to_string(root.join(&path[1..])).map_or(Reply::missing(), Reply::html))
    });
    let home = format!("{site}/index.html");
    let rows = folder.rows(&["cluster", &home, "--budget", "4", "--delay", "0"]);
    assert_eq!(rows.iter().map(|row| &row["cluster"]).collect::<Vec<_>>(), [1, 0, 0, 0]);
    assert_eq!(rows[0]["id"], home);
}

#[test]
fn examples_teach_a_wrapper_and_faults_are_named() {
    let folder = shop();
    let rows = r#"{"id": "1", "fields": {"name": "茶1", "price": 18.50}}
{"id": "2", "fields": {"name": "咖啡", "price": "28.50"}}
{"id": "9", "fields": {"name": "茶9"}}"#;
    folder
        .write("wanted.jsonl", rows)
        .write("wanted.csv", "\u{feff}id,name,price\r\n1,茶1,18.50\r\n2,茶2,28.50\r\n");
    let ran = folder.run(&["train", "wrapper", "shop/tea", "--examples", "wanted.jsonl", "--out", "a.toml"]);
    assert!(
        ran.status == 1 && ran.stderr.contains("\"咖啡\"") && ran.stderr.contains("\"9\""),
        "{}",
        ran.stderr
    );
    folder.rows(&["train", "wrapper", "shop/tea", "--examples", "wanted.csv", "--out", "b.toml"]);

    for model in ["a.toml", "b.toml"] {
        let ran = folder.run(&["scrape", "--model", model, "shop/index.html", "shop/tea/4.html"]);
        let rows = parse(&ran.stdout);
        assert_eq!(
            (&rows[0]["fits"], &rows[0]["fields"]),
            (&json!(false), &json!({"name": null, "price": null}))
        );
        assert_eq!(rows[1], json!({"id": "4", "fields": {"name": "茶4", "price": "48.50"}, "fits": true}));
        assert!(ran.status == 1 && ran.stderr.contains("index.html: does not fit"), "{}", ran.stderr);
    }
}
