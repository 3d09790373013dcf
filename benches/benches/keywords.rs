//! Folding, queries, segmentation and keywords, beside jieba-rs's own tagger and TF-IDF extractor.
//!
//! `WEBMINE_ROWS` may name a file of rows with `title` and `text` to use instead of the built-in article.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use jieba_rs::{Jieba, KeywordExtract, TfIdf};
use strum::VariantArray;
use webmine::keywords::{Extractor, Method};
use webmine::source::Reader;
use webmine::text::{Query, Segmenter, fold_str};

const TITLE: &str = "青禾市首批氢能公交上路 年内新建三座加氢站";
const BODY: &str = "青禾市首批二十辆氢能公交今天投入运营，覆盖火车站、大学城和高新技术开发区。\
    市交通运输局介绍，这批车辆采用国产燃料电池系统，加氢十分钟可以行驶400公里，低温环境下也能正常启动。\n\
    司机周明远说，新车噪音小，起步平稳，乘客普遍反映比柴油车舒适。不过，氢气价格仍然偏高，每百公里的成本比电动公交多出三成。\n\
    为此，当地化工园区将把工业副产氢提纯后就近供应，财政部门也会连续五年给予补贴。\
    按照规划，青禾市年内还将新建三座加氢站，并在港口物流、环卫等领域推广燃料电池重型卡车。\
    专家提醒，储运安全和检测标准必须同步跟上，避免各地一哄而上、重复建设。";

fn articles() -> Vec<(String, String)> {
    let Some(path) = std::env::var_os("WEBMINE_ROWS") else { return vec![(TITLE.into(), BODY.into())] };
    let rows = Reader::default().rows(&path).expect("WEBMINE_ROWS opens");
    rows.map(|row| row.expect("a good row").undated_article())
        .map(|article| (article.title, article.text))
        .collect()
}

fn keywords(criterion: &mut Criterion) {
    let articles = articles();
    let mut group = criterion.benchmark_group("keywords");
    group.throughput(Throughput::Bytes(
        articles.iter().map(|(title, body)| (title.len() + body.len()) as u64).sum(),
    ));
    let mut bench = |name: &str, work: &dyn Fn(&str, &str) -> usize| {
        let all =
            || articles.iter().map(|(title, body)| work(black_box(title), black_box(body))).sum::<usize>();
        group.bench_function(name, |bencher| bencher.iter(all));
    };
    let (segmenter, jieba, tf_idf) = (Segmenter::new(), Jieba::new(), TfIdf::default());
    let query = Query::parse("地震 OR 台风 OR earthquake").expect("a good query");

    bench("fold", &|title, body| fold_str(title).len() + fold_str(body).len());
    bench("query", &|title, body| query.matches(title, body).into());
    bench("segment/webmine", &|title, body| segmenter.segment(title, body).len());
    bench("segment/jieba-rs", &|title, body| jieba.tag(title, true).len() + jieba.tag(body, true).len());
    for &method in Method::VARIANTS {
        let extractor = Extractor::default().method(method);
        bench(&format!("extract/{method}"), &|title, body| {
            extractor.keywords(&segmenter.segment(title, body), 10).len()
        });
    }
    bench("extract/jieba-rs", &|title, body| {
        tf_idf.extract_keywords(&jieba, &format!("{title}\n{body}"), 10, Vec::new()).len()
    });
    group.finish();
}

criterion_group!(benches, keywords);
criterion_main!(benches);
