//! `harvest`, against a made site and against Xapian Omega.

mod common;
#[path = "../../checks/shared/tools.rs"]
mod tools;

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};

use common::server::{self, Reply};
use common::{Folder, parse};

const OMEGA: &str = "/usr/lib/cgi-bin/omega/omega";
const TEMPLATES: &str = "/usr/share/xapian-omega/templates";

/// Serves on loopback. `answer` takes a path and gives what a CGI program would print: headers and a body.
fn serve(answer: impl Fn(&str) -> Option<String> + Send + 'static) -> String {
    let answer = Mutex::new(answer);
    server::serve(move |path, _| {
        let Some(output) = answer.lock().unwrap()(path) else { return Some(Reply::missing()) };
        let (headers, body) = output.split_once("\n\n").unwrap();
        let kind = headers.lines().find_map(|line| line.strip_prefix("Content-Type: ")).unwrap();
        Some(Reply(200, kind.into(), body.into()))
    })
}

fn notices() -> Vec<String> {
    let topics = ["ferry", "cargo", "pilot", "crane", "tide", "berth", "buoy"];
    (0..49)
        .map(|n| format!("Notice {n}: the {} will wait for the {} this time.", topics[n % 7], topics[n / 7]))
        .collect()
}

#[test]
fn a_killed_harvest_goes_on_and_feeds_analyze() {
    let (folder, texts, asked) = (Folder::new(), notices(), Arc::new(Mutex::new(Vec::new())));
    let ((reached, waiting), (killed, held), log) = (mpsc::channel(), mpsc::channel(), asked.clone());
    let url = serve(move |path| {
        let html = if let Some(query) = path.strip_prefix("/find?q=") {
            log.lock().unwrap().push(
                webmine::core::Url::parse(&format!("http://site.example{path}"))
                    .ok()?
                    .query_pairs()
                    .next()?
                    .1
                    .into_owned(),
            );
            let hits = texts.iter().enumerate().filter(|(_, text)| text.contains(query)).take(13);
            hits.map(|(n, text)| format!("<p><a href=/doc/{n}>{text}</a>")).collect()
        } else if let Some(number) = path.strip_prefix("/doc/") {
            if number == "14" && reached.send(()).is_ok() {
                held.recv().unwrap()
            }
            format!("<p>{}", texts[number.parse::<usize>().unwrap()])
        } else {
            (path == "/").then(|| "<form action=/find><input name=q></form>".to_owned())?
        };
        Some(format!("Content-Type: text/html\n\n{html}"))
    });
    let args =
        ["harvest", &url, "--queries", "12", "--word", "ferry", "--delay", "0", "--out", "notices.jsonl"];
    let mut first = folder.command(&args).stdout(Stdio::null()).spawn().unwrap();
    waiting.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    drop(waiting);
    killed.send(()).unwrap();

    let rows = folder.rows(&args);
    assert_eq!(
        rows.iter().map(|row| row["query"].as_str().unwrap()).collect::<Vec<_>>(),
        *asked.lock().unwrap()
    );
    assert_eq!(
        (&rows[0]["returned"], &rows[0]["new"], &rows[11]["total"]),
        (&13.into(), &13.into(), &49.into())
    );
    assert!(folder.rows(&args).is_empty());
    folder.rows(&["analyze", "notices.jsonl", "--out", "report"]);
    assert_eq!(parse(&folder.read("report/articles.jsonl")).len(), 49);
}

#[test]
fn robots_txt_and_wrong_usage_are_refusals() {
    let url = serve(|path| match path {
        "/robots.txt" => Some("Content-Type: text/plain\n\nUser-agent: *\nDisallow: /find".into()),
        _ => Some("Content-Type: text/html\n\n<form action=/find><input name=q></form>".into()),
    });
    let folder = Folder::new();
    let ran = folder.run(&["harvest", &url, "--delay", "0"]);
    assert!(ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains("robots.txt"), "{}", ran.stderr);
    for wrong in [["--coverage", "90"], ["--results", "a["], ["--template", "search"], ["--charset", "none"]]
    {
        assert_eq!(folder.run(&["harvest", &url, wrong[0], wrong[1]]).status, 2);
    }
}

#[test]
fn xapian_omega_is_harvested_whole() {
    if !Path::new(OMEGA).exists() {
        return tools::skip_without("xapian-omega");
    }
    let (folder, mut texts) = (Folder::new(), notices());
    texts.extend((0..25).map(|n| format!("第{n}号通告：港口今晨恢复通航。")));
    let records = texts
        .iter()
        .enumerate()
        .map(|(n, text)| format!("url=/doc/{n}\ncaption={n}. Notice\ntext={text}\n\n"));
    folder
        .write("records", records.collect::<String>())
        .write("script", "url : field\ncaption : field\ntext : index field=sample\n")
        .write(
            "omega.conf",
            format!("database_dir {}\ntemplate_dir {TEMPLATES}\n", folder.path("").display()),
        );
    let files = ["default", "script", "records"].map(|name| folder.path(name));
    assert!(
        Command::new("scriptindex")
            .args(files)
            .env("XAPIAN_CJK_NGRAM", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    let (config, served) = (folder.path("omega.conf"), texts.clone());
    let url = serve(move |path| {
        if let Some(number) = path.strip_prefix("/doc/") {
            return Some(format!("Content-Type: text/plain\n\n{}", served[number.parse::<usize>().ok()?]));
        }
        let query = path.strip_prefix("/omega")?.trim_start_matches('?');
        let cgi = [
            ("REQUEST_METHOD", "GET"),
            ("SCRIPT_NAME", "/omega"),
            ("QUERY_STRING", query),
            ("XAPIAN_CJK_NGRAM", "1"),
        ];
        let output = Command::new(OMEGA).envs(cgi).env("OMEGA_CONFIG_FILE", &config).output().unwrap();
        Some(String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n"))
    }) + "/omega";

    let harvest =
        |out, more: &[&str]| folder.rows(&[&["harvest", &url, "--delay", "0", "--out", out], more].concat());
    let kept = |out| parse(&folder.read(out)).into_iter().map(|row| row["text"].as_str().unwrap().to_owned());
    assert_eq!(harvest("en", &["--queries", "8"])[7]["total"], 49);
    assert_eq!(harvest("zh", &["--queries", "1", "--word", "港口"])[0]["returned"], 25);
    let mut found: Vec<_> = kept("en").chain(kept("zh")).collect();
    found.sort();
    texts.sort();
    assert_eq!(found, texts);
}
