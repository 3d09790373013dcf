//! Training, loading and applying models of categories and tone.
//!
//! `WEBMINE_ROWS` may name a file of rows with `label` and `title` or `text` to use instead of made-up titles.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use webmine::classify::{Classifier, Span, ToneAnalyzer, Trainer};
use webmine::source::Reader;

/// Titles of 18 ideographs, of which a third lean to one of ten labels.
fn made_up() -> Vec<[String; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |number: u32| {
        let label = number % 10;
        let offset = |at| if at % 3 == 0 { label * 200 + random.u32(..400) } else { random.u32(..2400) };
        let title = (0..18).map(offset).filter_map(|offset| char::from_u32(0x4e00 + offset)).collect();
        [title, String::new(), label.to_string()]
    };
    (0..10_000).map(row).collect()
}

fn classify(criterion: &mut Criterion) {
    let rows = std::env::var_os("WEBMINE_ROWS").map_or_else(made_up, |path| {
        let rows =
            Reader::default().rows(&path).expect("WEBMINE_ROWS opens").map(|row| row.expect("a good row"));
        rows.map(|row| ["title", "text", "label"].map(|name| row.get(name).unwrap_or_default().into()))
            .collect()
    });
    let labelled = || rows.iter().map(|[title, body, label]| (black_box((&**title, &**body)), label));
    let train = || Trainer::default().fit(labelled()).expect("the rows have two labels");
    let (trained, file) =
        (train(), tempfile::NamedTempFile::new().expect("a temporary file").into_temp_path());
    trained.save(&file).expect("the model is saved");
    criterion.bench_function("classify/load", |bencher| bencher.iter(|| Classifier::load(&file)));

    let mut group = criterion.benchmark_group("classify");
    group.throughput(Throughput::Elements(rows.len() as u64)).sample_size(10);
    group.bench_function("train", |bencher| bencher.iter(train));
    for (name, model) in [("predict/trained", &trained), ("predict/built-in", Classifier::builtin())] {
        let all = || labelled().filter_map(|(text, _)| model.classify(text)).count();
        group.bench_function(name, |bencher| bencher.iter(all));
    }
    let tones = || labelled().map(|(text, _)| ToneAnalyzer::builtin().analyze(text).score).sum::<f32>();
    group.bench_function("tone/built-in", |bencher| bencher.iter(tones));
    // The first two characters of each title stand in for a subject's name.
    let towards = |(text, _): ((&str, &str), _)| {
        let name = Span::title(0..text.0.chars().take(2).map(char::len_utf8).sum());
        ToneAnalyzer::builtin().towards(text, &[vec![name]])
    };
    group.bench_function("tone/subject", |bencher| {
        bencher.iter(|| labelled().flat_map(towards).flatten().count())
    });
    group.finish();
}

criterion_group!(benches, classify);
criterion_main!(benches);
