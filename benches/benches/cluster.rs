//! Profiling a page, clustering sites of growing size, and learning and applying a wrapper.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use webmine::cluster::{Clusterer, Colours, Example, Method, Profile, Survey, Wrapper};
use webmine::core::Page;

/// Page `number` of a site with eight templates, a menu, and content that varies from page to page.
fn page(number: usize, pages: usize) -> Page {
    let kind = number % 8;
    let links = |count: usize, start: usize| -> String {
        (0..count).map(|i| format!("<li><a href=/{}.html>Story {i}</a>", (start + i * 37) % pages)).collect()
    };
    let paragraphs = "<p>The harbour opened at dawn, and the <em>first boats</em> left soon after.</p>"
        .repeat(5 + number % 30);
    let table = if number.is_multiple_of(7) { "<table class=data><tr><td>Tide<td>High</table>" } else { "" };
    let name = ["story", "list", "video", "gallery", "author", "tag", "event", "notice"][kind];
    let html = format!(
        "<title>Story {number}</title><nav><ul>{}</ul></nav><main class={name}><div class={name}-head><h1>Story {number}</h1></div>\
         <dl class=facts><dt>Words:<dd>{}<dt>Desk:<dd>{name}</dl>{paragraphs}{table}{}<ol class={name}-more>{}</ol></main>",
        links(60, 0),
        100 + number,
        "<div>".repeat(kind),
        links(20, number),
    );
    Page::new(number.to_string(), html)
}

fn clustering(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cluster");
    let one = page(20, 100);
    group.throughput(Throughput::Bytes(one.bytes.len() as u64));
    group.bench_function("profile", |bencher| bencher.iter(|| Profile::new(&one)));
    group.sample_size(10);
    for pages in [1_000, 10_000, 100_000] {
        let mut survey: Option<Survey> = None;
        group.throughput(Throughput::Elements(pages as u64));
        for method in [Method::Marks, Method::Cabsw] {
            group.bench_function(BenchmarkId::new(method.to_string(), pages), |bencher| {
                let profiles = (0..pages).map(|number| Profile::new(&page(number, pages)).unwrap());
                let survey = survey.get_or_insert_with(|| profiles.collect());
                let clusterer = Clusterer::default().method(method);
                bencher.iter(|| clusterer.cluster(survey, &mut Colours::default()).classes().len());
            });
        }
    }
}

fn wrappers(criterion: &mut Criterion) {
    let pages: Vec<_> = (0..4).map(|i| page(i * 8, 100)).collect();
    let example = |i: usize| {
        Example::new(&pages[i])
            .field("title", format!("Story {}", i * 8))
            .field("words", (100 + i * 8).to_string())
    };
    let examples: Vec<_> = (0..3).map(example).collect();
    criterion.bench_function("wrapper/learn", |bencher| bencher.iter(|| Wrapper::learn(&examples, &[])));
    let wrapper = Wrapper::learn(&examples, &[]).unwrap().wrapper;
    criterion.bench_function("wrapper/scrape", |bencher| bencher.iter(|| wrapper.scrape(&pages[3])));
}

criterion_group!(benches, clustering, wrappers);
criterion_main!(benches);
