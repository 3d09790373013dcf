//! `webmine dedup`.

mod common;

use common::Folder;
use serde_json::json;

const ROWS: &str = "id,title,published,text,desk
copy,兩岸車程縮至八分鐘,2025-03-08,來源：青川日報。歷時四年建設的青川跨江大橋今天上午正式通車，兩岸車程由五十分鐘縮短到八分鐘。,B
other,图书馆延长开放,2025-03-07,市图书馆下月起延长开放时间，周末将一直开放到晚上十点，自习室可以网上预约。,A
first,青川大桥通车,2025-03-07 09:00,历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。,A
";

#[test]
fn the_earliest_copy_names_the_group() {
    let folder = Folder::new();
    folder.write("news.csv", ROWS);
    let column =
        |args: &[&str], name: &str| folder.rows(args).iter().map(|row| row[name].clone()).collect::<Vec<_>>();
    assert_eq!(column(&["dedup", "news.csv"], "group"), ["first", "other", "first"]);
    assert_eq!(column(&["dedup", "news.csv"], "desk"), ["B", "A", "A"]);
    assert_eq!(column(&["dedup", "news.csv", "--method", "title-time"], "group"), ["copy", "other", "first"]);
}

#[test]
fn a_pair_is_explained_in_characters() {
    let folder = Folder::new();
    folder.write("news.csv", ROWS);
    let told = &folder.rows(&["dedup", "news.csv", "--explain", "first", "copy"])[0];
    assert_eq!((&told["verdict"], &told["coverage_a"]), (&json!("reprint"), &json!(1.0)));
    assert_eq!((&told["passages"][0]["a"], &told["passages"][0]["b"]), (&json!([0, 37]), &json!([8, 45])));

    let ran = folder.run(&["dedup", "news.csv", "--explain", "first", "absent"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("absent"), "{}", ran.stderr);
}
