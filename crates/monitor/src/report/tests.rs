use std::process::Command;

use webmine_opinion::{Mention, Polarity};

use super::*;

const MARKUP: &str = "</script><!--<script><img src=x onerror=\"document.body.remove()\">";

fn page(language: Option<Language>) -> String {
    let keywords = [MARKUP.to_owned()];
    let mention = |id, title, source, time: &str, group| Mention {
        id,
        title,
        source: Some(source),
        published: time.parse().ok(),
        group,
        event: "aground",
        topic: "ferry",
        tone: Some(Polarity::Negative),
        ..Mention::default()
    };
    let mentions = [
        mention("b", "Ferry aground, say passengers", "wire.example", "2025-03-03T11:00:00Z", "a"),
        Mention {
            url: Some("https://post.example/ferry"),
            ..mention("a", "Ferry aground", "post.example", "2025-03-03T09:00:00Z", "a")
        },
        mention("c", "Tugs free the ferry", "wire.example", "2025-03-05", "c"),
        mention("d", "Ferry timetable", "wire.example", "1970-01-01", "d"),
        Mention {
            url: Some("javascript:alert(1)"),
            credit: Some(MARKUP),
            label: Some("constructor"),
            summary: MARKUP,
            keywords: &keywords,
            ..mention(MARKUP, MARKUP, MARKUP, "undated", "e")
        },
    ];
    let analysis = Analysis::new(&mentions);
    let topics = [vec![analysis.defined(MARKUP, [])], analysis.found()].concat();
    let time = "2025-03-03T12:00:00Z".parse().unwrap();
    let (topic, message) = (MARKUP.to_owned(), "Two articles".to_owned());
    let alerts = [AlertNote {
        id: "1".into(),
        time,
        topic,
        message,
        delivery: Delivery::Pending,
        reason: None,
        articles: vec!["a".into(), "gone".into()],
    }];
    let error = Some("status 503".to_owned());
    let feeds = [FeedHealth { url: "https://wire.example/feed".into(), error, ..FeedHealth::default() }];
    let mut page = Vec::new();
    let report =
        Report::new(&analysis, &topics).alerts(&alerts).feeds(&feeds).language(language).title(MARKUP);
    report.write(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

#[test]
fn text_never_becomes_markup_and_nothing_is_loaded() {
    let page = page(None);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("<link"));
    assert!(page.contains("default-src 'none'") && page.contains(r#"<html lang="en">"#));
}

#[test]
fn languages_parse_as_people_write_them() {
    assert_eq!(["zh-CN", "English"].map(str::parse), [Ok(Language::Chinese), Ok(Language::English)]);
    assert!("fr".parse::<Language>().is_err());
    assert!(page(Some(Language::Chinese)).contains(r#"<html lang="zh">"#));
}

/// Follows links as a reader would, and leaves in the document what each view showed.
const READER: &str = r#"<script>
addEventListener("load", async () => {
  const seen = [];
  addEventListener("error", event => seen.push("ERROR " + event.message));
  const act = async action => {
    await new Promise(done => { addEventListener("hashchange", done, { once: true }); action(); });
    const links = [...document.querySelectorAll("a")].map(link => link.getAttribute("href"));
    seen.push(document.querySelector("main").textContent + links.filter(href => href[0] != '#').join(" "));
  };
  seen.push(document.querySelector("main").textContent);
  await act(() => document.querySelector(".topics a.name[href*=ferry]").click());
  await act(() => document.querySelector(".tile[href*=reprint]").click());
  for (const hash of ["view=articles&q=TUGS", "view=articles", "view=stories", "view=status", "view=topics&lang=zh"]) {
    await act(() => location.hash = hash);
  }
  document.documentElement.textContent = "\n" + seen.map(text => text.replaceAll("\n", " ")).join("\n") + "\n";
});
</script>"#;

#[test]
fn a_reader_can_trace_figures_in_chromium() {
    let browser = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    std::fs::write(&path, page(None) + READER).unwrap();
    let mut command = Command::new(browser);
    command.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--virtual-time-budget=9000",
    ]);
    // Chromium refuses to start as root with its sandbox on.
    #[cfg(unix)]
    command.args(
        (std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0).then_some("--no-sandbox"),
    );
    command
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg("--dump-dom")
        .arg(&path);
    let output = match command.output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            // Written past the test harness, which hides what a passing test prints.
            return io::Write::write_all(
                &mut io::stderr(),
                b"skipped: no chromium on PATH or in $CHROMIUM\n",
            )
            .unwrap();
        }
        output => output.unwrap(),
    };

    let dom = String::from_utf8(output.stdout).unwrap();
    let views: Vec<_> = dom.lines().skip_while(|line| !line.starts_with("<html")).skip(1).collect();
    let [overview, topic, reprints, search, articles, stories, status, chinese, _] = views[..] else {
        panic!("{dom}\n{}", String::from_utf8_lossy(&output.stderr));
    };
    assert!(overview.contains("5Articles") && overview.contains("1 of 1 feeds failing"), "{overview}");
    assert!(topic.contains("First seen 2025-03-03 09:00 on post.example"), "{topic}");
    assert!(reprints.contains("say passengers") && !reprints.contains("Tugs"), "{reprints}");
    assert!(search.contains("Tugs") && !search.contains("timetable"), "{search}");
    assert!(
        articles.contains("&lt;img src=x") && articles.contains("https://post.example/ferry"),
        "{articles}"
    );
    assert!(!articles.contains("javascript:"), "{articles}");
    assert!(stories.contains("wire.example +2 h"), "{stories}");
    assert!(status.contains("status 503") && status.contains("Not yet delivered"), "{status}");
    assert!(chinese.contains("话题"), "{chinese}");
}
