use std::path::Path;
use std::sync::Mutex;

use webmine_core::{Fetch, FetchError, Page, Request, Response, Url};
use webmine_source::{DEFAULT_MAX_BYTES, Mirror, Reader, Recorder, SavedSite};

use crate::folder;

const PATHS: [&str; 6] = ["/", "/old", "/gone", "/busy", "/news/港口", "/story.php?id=2"];

#[derive(Default)]
struct Site(Mutex<Vec<String>>);

impl Fetch for Site {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self.0.lock().unwrap().push(request.url.path().into());
        let url = match request.url.path() {
            "/gone" => return Err(FetchError::Status(404)),
            "/busy" => return Err(FetchError::Status(503)),
            "/old" => at("/new/"),
            _ => request.url.clone(),
        };
        let mut response = Response::new(Page::new("", format!("<p>{url}")).with_url(url));
        for (name, value) in
            [("Content-Type", "text/html"), ("Content-Encoding", "br"), ("Set-Cookie", "s=secret")]
        {
            response.headers.push((name.into(), value.into()));
        }
        Ok(response)
    }
}

fn at(path: &str) -> Url {
    Url::parse("https://port.example:8443/").unwrap().join(path).unwrap()
}

/// Asks for every path through a recorder, and gives those that reached the site.
fn record(out: &Path) -> Vec<String> {
    let site = Site::default();
    let recorder = Recorder::open(out, &at("/"), &site).unwrap();
    for path in PATHS {
        let seen = |page: Page| (page.url, page.bytes);
        assert_eq!(recorder.get(&at(path)).map(seen), Site::default().get(&at(path)).map(seen));
    }
    drop(recorder);
    site.0.into_inner().unwrap()
}

#[test]
fn a_second_run_asks_only_for_what_may_have_changed() {
    let dir = folder(&[]);
    for name in ["a.warc", "a.warc.gz", "pages"] {
        let out = dir.path().join(name);
        assert_eq!(record(&out).len(), PATHS.len());
        assert_eq!(record(&out), ["/busy"]);
        let saved = SavedSite::open(&out, DEFAULT_MAX_BYTES).unwrap();
        assert_eq!(saved.pages().map(Result::unwrap).count(), 4);
        for path in ["/", "/new/", "/news/港口", "/story.php?id=2"] {
            assert_eq!(saved.get(&at(path)).unwrap().text(), format!("<p>{}", at(path)), "{name}");
        }
    }
    assert!(!std::fs::read_to_string(dir.path().join("a.warc")).unwrap().contains("secret"));
}

#[test]
fn a_file_cut_anywhere_is_made_whole() {
    let dir = folder(&[]);
    for name in ["a.warc", "a.warc.gz"] {
        let out = dir.path().join(name);
        record(&out);
        let whole = std::fs::read(&out).unwrap();
        for cut in (400..whole.len()).step_by(23).chain(whole.len() - 12..whole.len()) {
            std::fs::write(&out, &whole[..cut]).unwrap();
            record(&out);
            let pages = Reader::default().pages([&out]).collect::<Result<Vec<_>, _>>();
            assert_eq!(pages.unwrap().len(), 4, "{name} cut at {cut}");
        }
    }
}

#[test]
fn what_is_not_this_crawls_is_left_alone() {
    let (dir, site) = (folder(&[("theirs.warc", b"WARC/1.0\r\n"), ("notes/a.txt", b"a")]), Site::default());
    let refusal = |name: &str, home: &str| {
        Recorder::open(dir.path().join(name), &at(home), &site).unwrap_err().to_string()
    };
    record(&dir.path().join("a.warc"));
    assert!(refusal("theirs.warc", "/").contains("is there already"));
    assert!(refusal("notes", "/").contains("not empty"));
    assert!(refusal("a.warc", "/news/").contains("belongs to the crawl of https://port.example:8443/"));
    let _held = Recorder::open(dir.path().join("a.warc"), &at("/"), &site).unwrap();
    assert!(refusal("a.warc", "/").contains("another crawl"));
}

#[test]
fn no_address_names_a_file_outside_the_folder_or_over_another() {
    let (dir, site) = (folder(&[]), Site::default());
    let out = dir.path().join("pages");
    let recorder = Recorder::open(&out, &at("/"), &site).unwrap();
    let long = "长".repeat(200);
    let paths =
        ["/a", "/a.html", "/a.html/b", "/..%2F..%2Fx", "/.webmine.warc.gz", "/?../../y", "//z", &long];
    for path in paths {
        recorder.get(&format!("{}{}", at("/"), path.trim_start_matches('/')).parse().unwrap()).unwrap();
    }
    assert_eq!(Mirror::open(&out).unwrap().pages().flatten().count(), paths.len());
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 1);
}

#[test]
fn a_mirror_without_an_index_starts_from_its_topmost_page() {
    let dir = folder(&[("a/deep/index.html", b"deep"), ("a/short.html", b"s"), ("a/start.html", b"longest")]);
    assert_eq!(SavedSite::open(dir.path(), DEFAULT_MAX_BYTES).unwrap().home().path(), "/a/start.html");
}

#[test]
fn a_discarded_page_is_in_no_record() {
    let dir = folder(&[]);
    for name in ["a.warc.gz", "pages"] {
        let (out, site) = (dir.path().join(name), Site::default());
        let recorder = Recorder::open(&out, &at("/"), &site).unwrap();
        for path in ["/", "/old", "/a", "/old", "/"] {
            recorder.get(&at(path)).unwrap();
            // The home page's second answer comes from the record, and so adds nothing to take back.
            if path == "/old" || recorder.replayed() > 0 {
                recorder.discard_last_page().unwrap();
            }
        }
        drop(recorder);
        let saved = SavedSite::open(&out, DEFAULT_MAX_BYTES).unwrap();
        let mut texts: Vec<_> = saved.pages().map(|page| page.unwrap().text().into_owned()).collect();
        texts.sort();
        assert_eq!(texts, ["/", "/a"].map(|path| format!("<p>{}", at(path))), "{name}");
    }
}
