use webmine_core::{Fetch, FetchError, Url};
use webmine_source::{Archive, Mirror};

use crate::{HTML, folder, gzip, record};

#[test]
fn a_mirror_answers_like_its_site() {
    let dir = folder(&[
        ("daily.example/index.html", b"home"),
        ("daily.example/news/index.html", b"news"),
        ("daily.example/news/港 口.html", b"port"),
        ("daily.example/story.php@id=2.html", b"story"),
    ]);
    let mirror = Mirror::open(dir.path().join("daily.example")).unwrap();
    assert_eq!(mirror.home().as_str(), "http://daily.example/index.html");
    let get = |link| mirror.get(&mirror.home().join(link).unwrap());
    for (link, id) in [
        ("/", "index"),
        ("https://daily.example/news#top", "news/index"),
        ("news/港 口?from=home", "news/港 口"),
        ("story.php?id=2", "story.php@id=2"),
    ] {
        assert_eq!(get(link).unwrap().id, id);
    }
    assert_eq!(get("https://other.example/"), Err(FetchError::Status(404)));
    let pages: Vec<_> = mirror.pages().map(Result::unwrap).collect();
    assert!(
        pages.len() == 4 && pages.iter().all(|page| mirror.get(page.url.as_ref().unwrap()).unwrap() == *page)
    );
}

#[test]
fn a_link_never_leaves_the_mirror() {
    let dir = folder(&[("outside.html", b"outside"), ("site/index.html", b"home"), ("site/.env", b"hidden")]);
    let outside = dir.path().join("outside.html");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, dir.path().join("site/link.html")).unwrap();
    let mirror = Mirror::open(dir.path().join("site")).unwrap();
    let (file, doubled) = (Url::from_file_path(&outside).unwrap(), format!("/%2F{}", outside.display()));
    for link in [
        "../outside.html",
        "..%2Foutside.html",
        "x?/../../outside.html",
        "link.html",
        ".env",
        file.as_str(),
        &doubled,
    ] {
        assert!(mirror.get(&mirror.home().join(link).unwrap()).is_err(), "{link}");
    }
    assert_eq!(mirror.pages().flatten().count(), 1);
}

#[test]
fn an_archive_replays_pages_redirects_and_failures() {
    let records = [
        record("old", "301 Moved\r\nLocation: /new", ""),
        record("new", HTML, "new"),
        record("loop", "302 Found\r\nLocation: /loop", ""),
        record("logo", "200 OK\r\nContent-Type: image/png", "png"),
        record("broken", "500 Oops", ""),
    ];
    for bytes in [records.concat(), gzip(records.concat()), records.iter().flat_map(gzip).collect()] {
        let dir = folder(&[("a.warc", &bytes)]);
        let archive = Archive::open(dir.path().join("a.warc")).unwrap();
        let get = |link| archive.get(&archive.home().unwrap().join(link).unwrap()).map(|page| page.bytes);
        assert_eq!((get("old#top").unwrap(), get("logo").unwrap()), (b"new".into(), b"png".into()));
        assert_eq!(
            (get("broken"), get("absent")),
            (Err(FetchError::Status(500)), Err(FetchError::Status(404)))
        );
        assert!(get("loop").is_err() && archive.damage().is_empty());
    }
}
