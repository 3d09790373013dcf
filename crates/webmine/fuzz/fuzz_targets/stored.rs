//! A stored file is refused, or it works. Each input is tried as it is, and with a right length and checksum.
//!
//! A harvest's log is followed by a form feed and its documents.

#![no_main]

use std::error::Error;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::NamedTempFile;
use webmine::core::{Article, Page, Request, Response, Time, Url};
use webmine::learn::file::Format;
use webmine::text::{Segmented, Segmenter};
use webmine::{classify, cluster, dedup, density, harvest, keywords, opinion, rss, site};
use webmine_fuzz::parts;

type Outcome = Result<(), Box<dyn Error>>;
type Trial = fn(&Path) -> Outcome;

const KINDS: [(&str, Trial); 9] = [
    ("category model", categories),
    ("feed state", feed_state),
    ("keyword model", keyword_model),
    ("page extraction model", extraction_model),
    ("reprint index", reprint_index),
    ("site map", site_map),
    ("site model", site_model),
    ("tone model", tone),
    ("topic tracker", tracker),
];

const TITLE: &str = "港口银行下调贷款利率";
const TEXT: &str =
    "球队赢得比赛，股市上涨。医院门诊开放。The harbour bank cut its loan rates, a good result.";

static WORDS: LazyLock<Segmented> = LazyLock::new(|| Segmenter::new().segment(TITLE, TEXT));
static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(br#"{"harvest""#) {
        let _ = harvest_log(bytes);
        return;
    }
    let Some(Stored { format, trial, payload }) = unwrap(bytes) else {
        let _ = Format::new("note", 1).open(bytes);
        let _ = wrapper(&String::from_utf8_lossy(bytes));
        return;
    };
    let _ = format.open(bytes);
    std::fs::write(FILE.path(), format.seal(payload)).unwrap();
    let _ = trial(FILE.path());
});

struct Stored<'a> {
    format: Format,
    trial: Trial,
    payload: &'a [u8],
}

/// A file's kind, version and payload, whatever its length and checksum say.
fn unwrap(bytes: &[u8]) -> Option<Stored<'_>> {
    let named = bytes.get(b"WEBMINE\0".len() + 1..)?;
    let (kind, trial) = KINDS.into_iter().find(|(kind, _)| named.starts_with(kind.as_bytes()))?;
    let (version, rest) = named[kind.len()..].split_first_chunk()?;
    let (_length, rest) = rest.split_first_chunk::<8>()?;
    let (payload, _checksum) = rest.split_last_chunk::<4>()?;
    Some(Stored { format: Format::new(kind, u32::from_le_bytes(*version)), trial, payload })
}

fn home() -> Url {
    Url::parse("https://daily.example/").unwrap()
}

fn page(url: Url) -> Page {
    let html = format!(
        "<title>{TITLE}</title><header class=top><a href=/>Harbour</a></header><main><div class=product>\
         <h1>{TITLE}</h1><p>{TEXT}<table class=facts><tr><td>Price<td>¥80<tr><td>Phone<td>010-1234</table>\
         <h2>Leaflet</h2><a href=/news/1.html>贷款</a></div></main><footer class=foot><p class=rights>Harbour Daily"
    );
    Page::new("page", html).with_url(url)
}

fn categories(path: &Path) -> Outcome {
    let model = classify::Classifier::load(path)?;
    let _ = (model.classify(&*WORDS), model.rank(&*WORDS), model.explain(&*WORDS, 3));
    Ok(())
}

fn tone(path: &Path) -> Outcome {
    let model = classify::ToneAnalyzer::load(path)?;
    model.towards(&*WORDS, &[classify::Span::find(&*WORDS, "港口银行")]);
    let _ = (model.analyze(&*WORDS), model.explain(&*WORDS, 3));
    Ok(())
}

fn keyword_model(path: &Path) -> Outcome {
    let extractor = keywords::Extractor::default().model(keywords::Model::load(path)?);
    let _ = (extractor.keywords(&WORDS, 5), extractor.summary(&WORDS, 1));
    extractor.method(keywords::Method::WeightedTfidf).keywords(&WORDS, 5);
    Ok(())
}

fn extraction_model(path: &Path) -> Outcome {
    density::Extractor::default().model(density::Model::load(path)?).extract(&page(home()))?;
    Ok(())
}

fn feed_state(path: &Path) -> Outcome {
    let feed = format!("<rss><channel><item><title>{TITLE}</title><description>{TEXT}</description></item>");
    let web = |_: &Request| Ok(Response::new(Page::new("feed", feed.as_str())));
    rss::Aggregator::default().connections(1).poll(
        &web,
        &[home().join("rss")?],
        &mut rss::State::load(path)?,
    );
    Ok(())
}

fn reprint_index(path: &Path) -> Outcome {
    let mut index = dedup::Index::load(path)?;
    let now: Time = "2025-03-07".parse()?;
    index.add(
        &Article { id: "new".into(), title: TITLE.into(), text: TEXT.into(), ..Article::default() },
        now,
    );
    for before in [now, "2999-01-01".parse()?] {
        index.groups().for_each(|group| _ = (index.first(group), index.members(group).count()));
        dedup::Index::from_bytes(&index.to_bytes().unwrap()).unwrap();
        index.expire(before);
    }
    Ok(())
}

fn tracker(path: &Path) -> Outcome {
    opinion::Tracker::load(path)?.add(&opinion::Profile::new(&WORDS), Some("2025-03-07".parse()?), None);
    Ok(())
}

fn site_model(path: &Path) -> Outcome {
    let web = |request: &Request| Ok(Response::new(page(request.url.clone())));
    site::Model::load(path)?.classify(&web, &home())?;
    Ok(())
}

fn site_map(path: &Path) -> Outcome {
    let map = cluster::SiteMap::load(path)?;
    let class = map.assign(&cluster::Profile::new(&page(home()))?, &mut cluster::Colours::default());
    assert!(class.is_none_or(|class| class < map.classes().len()));
    map.to_html();
    Ok(())
}

fn wrapper(toml: &str) -> Outcome {
    let wrapper: cluster::Wrapper = toml.parse()?;
    let again: cluster::Wrapper = wrapper.to_string().parse().unwrap();
    assert_eq!(wrapper.scrape(&page(home()))?, again.scrape(&page(home()))?);
    Ok(())
}

fn harvest_log(bytes: &[u8]) -> Outcome {
    let ([log, documents], folder) = (parts(bytes), tempfile::tempdir()?);
    let out = folder.path().join("out.jsonl");
    std::fs::write(&out, documents)?;
    std::fs::write(folder.path().join("out.jsonl.progress"), log)?;
    let html = "<form action=/find><input name=q></form><ol><li><a href=/doc/1>Ferry delayed</a></ol>";
    let web = |request: &Request| Ok(Response::new(Page::new("page", html).with_url(request.url.clone())));
    let harvester = harvest::Harvester::default().queries(3).requests(6).out(out);
    harvester.start(&web, &Url::parse("https://port.example/")?)?.run(|_| Ok::<_, harvest::Error>(()))?;
    Ok(())
}
