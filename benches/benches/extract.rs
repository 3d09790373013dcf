//! Extraction beside the parsing that it needs, on a news page and on one ten times its size.
//!
//! Set `WEBMINE_PAGES` to a folder of HTML files to time those as well.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use webmine::core::Page;
use webmine::density::{Extractor, Method};
use webmine::dom::Document;

fn news_page(size: usize) -> Page {
    let link = |n| format!("<li class=item><a href=/news/{n}.html>港口第{n}号泊位改造工程通过验收</a></li>");
    let paragraph = |n| {
        format!(
            "<p>港务部门今天公布，第{n}号泊位改造完成以后，船舶平均候泊时间从十九小时缩短到十一小时。</p>"
        )
    };
    let (links, body): (String, String) =
        ((0..200 * size).map(link).collect(), (0..20 * size).map(paragraph).collect());
    let html = format!(
        "<title>泊位改造完成_晨报网</title><ul class=nav>{links}</ul><h1>泊位改造完成</h1>
        <div class=info>2025-03-07 15:05 来源：南岸日报</div><div class=text>{body}</div><ul>{links}</ul>"
    );
    Page::new("news", html)
}

fn main() -> std::io::Result<()> {
    let mut inputs = vec![("page", vec![news_page(1)]), ("page-x10", vec![news_page(10)])];
    if let Some(folder) = std::env::var_os("WEBMINE_PAGES") {
        let pages = std::fs::read_dir(folder)?.map(|entry| Ok(Page::new("", std::fs::read(entry?.path())?)));
        inputs.push(("folder", pages.collect::<std::io::Result<_>>()?));
    }
    let mut criterion = Criterion::default().configure_from_args();
    for (name, pages) in &inputs {
        let mut group = criterion.benchmark_group(format!("extract/{name}"));
        group.throughput(Throughput::Bytes(pages.iter().map(|page| page.bytes.len() as u64).sum()));
        group.bench_function("parse-only", |b| {
            b.iter(|| pages.iter().for_each(|page| drop(black_box(Document::from_page(page)))))
        });
        for method in [Method::Blocks, Method::Density] {
            let extractor = Extractor::default().method(method);
            group.bench_function(method.to_string(), |b| {
                b.iter(|| pages.iter().for_each(|page| drop(black_box(extractor.extract(page)))))
            });
        }
    }
    criterion.final_summary();
    Ok(())
}
