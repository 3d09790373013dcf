//! `webmine extract` and `webmine train extract`.

mod common;

use common::{Folder, parse};
use serde_json::json;

const BODY: [&str; 2] = [
    "停业整修三个月的南岸夜市将于本周五恢复营业，摊位由八十个增加到一百二十个。",
    "管理方表示，新铺的排水沟已经通过验收，雨天不会再有积水，营业时间保持不变。",
];

fn folder() -> Folder {
    let [first, second] = BODY;
    let html = format!(
        "<title>南岸夜市周五恢复营业_晨报网</title><div><a href=/>首页</a> <a href=/bd>本地</a></div>
        <h1>南岸夜市周五恢复营业</h1><div>2025年9月15日 08:30 来源：南岸日报</div>
        <div><p>{first}</p><img src=https://img.example/a.jpg><p>{second}</p></div>"
    );
    let folder = Folder::new();
    folder.write("pages/market.html", html);
    folder
}

#[test]
fn prints_the_article_and_goes_on_past_a_bad_page() {
    let folder = folder();
    folder.write("pages/deep.html", "<div>".repeat(5000));
    let ran = folder.run(&["extract", "pages"]);
    assert!(ran.status == 1 && ran.stderr.contains("deep.html: elements nest deeper"), "{}", ran.stderr);
    let mut rows = parse(&ran.stdout);
    assert!(
        rows[0].as_object_mut().unwrap().remove("extraction_confidence").unwrap().as_f64().unwrap() > 0.5
    );
    let want = json!({
        "id": "market", "url": null, "title": "南岸夜市周五恢复营业", "published": "2025-09-15T08:30:00+08:00",
        "author": null, "source": "晨报网", "credit": "南岸日报", "language": "zh", "text": BODY.join("\n"), "kind": "article",
    });
    assert_eq!(rows, [want]);
}

#[test]
fn options_change_the_row() {
    let folder = folder();
    let row =
        &folder.rows(&["extract", "pages", "--format", "markdown", "--details", "--timezone", "UTC"])[0];
    assert_eq!(row["text"], BODY.join("\n\n![](https://img.example/a.jpg)\n\n"));
    assert_eq!((&row["published"], &row["published_from"]), (&json!("2025-09-15T08:30:00Z"), &json!("text")));
    assert_eq!(row["blocks"][0], json!({"type": "paragraph", "text": BODY[0]}));
    assert_eq!(folder.run(&["extract", "pages", "--method", "guess"]).status, 2);
}

#[test]
fn a_trained_model_serves_both_methods() {
    let folder = folder();
    folder.write(
        "right.jsonl",
        format!(
            "{}\n{}\n",
            json!({"id": "market", "text": BODY.join("\n")}),
            json!({"id": "gone", "text": "x"})
        ),
    );
    let ran = folder.run(&["train", "extract", "pages", "--examples", "right.jsonl", "--out", "m"]);
    assert!(ran.status == 1 && ran.stderr.contains("no page has the id \"gone\""), "{}", ran.stderr);
    for method in ["blocks", "density"] {
        let rows = folder.rows(&["extract", "pages", "--model", "m", "--method", method]);
        assert!(rows[0]["text"].as_str().unwrap().ends_with(&BODY.join("\n")), "{method}");
    }
}
