//! `names`, `train dictionary`, and subjects in `analyze`.

mod common;

use common::{Folder, parse};
use serde_json::{Value, json};

const CONFIG: &str = "[[subject]]
    name = '青禾咖啡'
    aliases = ['青禾', 'Qinghe Coffee']
    exclude = ['青禾小学']
    rivals = ['蓝湾咖啡']";

fn folder() -> Folder {
    let rows = [
        (1, "青禾咖啡获奖", "南岸社武汉3月1日电(记者林晓)青禾咖啡荣获年度大奖，业绩大幅增长。"),
        (2, "蓝湾咖啡开店", "蓝湾咖啡在成都开了一家店。"),
        (2, "开学", "青禾小学今天开学。"),
        (3, "青禾咖啡造假被罚", "青禾咖啡因财务造假被重罚，股价暴跌。"),
        (4, "Qinghe Coffee sued over fraud", "Investors sued Qinghe Coffee for fraud."),
        (4, "夜市开张", "夜市周五开张。摊位有三百个。游客可乘地铁到达。街角有一家青禾咖啡。"),
        (4, "蓝湾咖啡换菜单", "蓝湾咖啡周二更换菜单。"),
    ];
    let line = |(day, title, text)| {
        format!(
            "{}\n",
            json!({ "title": title, "text": text, "published": format!("2025-03-0{day}T09:00:00+08:00") })
        )
    };
    let folder = Folder::new();
    folder.write("rows.jsonl", rows.map(line).concat()).write("c.toml", CONFIG);
    folder
}

#[test]
fn names_adds_what_analyze_does() {
    let folder = folder();
    let rows = folder.rows(&["names", "rows.jsonl", "--config", "c.toml"]);
    assert_eq!(rows[0]["credit"], "南岸社");
    let chengdu = json!({ "text": "成都", "kind": "place", "full": "成都市", "count": 1 });
    assert!(rows[1]["names"].as_array().unwrap().contains(&chengdu));
    let prominence =
        |row: &Value| row["subject_tones"]["青禾咖啡"]["prominence"].as_str().unwrap_or("").to_owned();
    assert_eq!(
        rows.iter().map(prominence).collect::<Vec<_>>(),
        ["about", "", "", "about", "about", "passing", ""]
    );

    folder.rows(&["analyze", "rows.jsonl", "--config", "c.toml", "--out", "out"]);
    for (whole, piped) in parse(&folder.read("out/articles.jsonl")).iter().zip(&rows) {
        for field in ["names", "credit", "subject_tones"] {
            assert_eq!(whole[field], piped[field]);
        }
    }
}

#[test]
fn analyze_compares_a_subject_with_its_rivals_and_its_past() {
    let folder = folder();
    folder.rows(&["analyze", "rows.jsonl", "--config", "c.toml", "--out", "out"]);
    let [own, rival] = &parse(&folder.read("out/subjects.jsonl"))[..] else {
        panic!("two subjects are followed")
    };
    let figures =
        |of: &Value| json!([of["articles"], of["about"], of["tone"]["negative"], of["share_of_voice"]]);
    assert_eq!(figures(own), json!([4, 3, 2, 0.667]));
    assert_eq!(figures(rival), json!([2, 2, 0, 0.333]));
    assert_eq!(
        (&own["period"]["from"], figures(&own["period"])),
        (&json!("2025-03-03"), json!([3, 2, 2, 0.75]))
    );
    assert_eq!(
        (&own["previous"]["to"], figures(&own["previous"])),
        (&json!("2025-03-02"), json!([1, 1, 0, 0.5]))
    );
    let daily: Vec<_> = own["days"].as_array().unwrap().iter().map(|day| &day["articles"]).collect();
    assert_eq!(daily, [1, 0, 1, 2]);
    assert_eq!(
        (own["worst"].as_array().unwrap().len(), &own["best"][0]["title"]),
        (2, &json!("青禾咖啡获奖"))
    );
}

#[test]
fn a_name_that_each_row_has_once_is_learned_from_all() {
    let folder = Folder::new();
    let titles = ["云闪鲸推出新船", "港务局约谈云闪鲸", "乘客起诉云闪鲸", "云闪鲸，请回答"];
    folder.write("rows.csv", format!("title\n{}\n", titles.join("\n")));
    folder.rows(&["train", "dictionary", "rows.csv", "--out", "words.txt"]);
    assert_eq!(folder.read("words.txt"), "云闪鲸\n");
}
