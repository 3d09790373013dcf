//! `train site`, `site` and `discover`, on mirrors, a WARC and a small web on loopback.

mod common;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use common::server::{self, Reply};
use common::{Folder, parse};

const BANK: &str = "<h1>江城银行</h1><p>个人存款、住房贷款、信用卡和理财产品的利率</p>";
const PORT: &str = "<h1>江城港口</h1><p>集装箱码头、船舶航线、铁路货运和仓储</p>";

struct Server {
    url: String,
    requests: Arc<AtomicUsize>,
}

/// Serves a site of one page, with links to other sites.
fn serve(html: &str, links: &[&Server]) -> Server {
    let links: String = links.iter().map(|to| format!("<a href={}></a>", to.url)).collect();
    let html = format!("{html}{links}");
    let requests = Arc::new(AtomicUsize::new(0));
    let count = requests.clone();
    let site = server::serve(move |path, _| {
        count.fetch_add(1, Ordering::SeqCst);
        Some(if path == "/" { Reply::html(&html) } else { Reply::missing() })
    });
    Server { url: format!("{site}/"), requests }
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn trained() -> Folder {
    let folder = Folder::new();
    folder.write("sites/bank/index.html", BANK).write("sites/port/index.html", PORT);
    folder.write("labels.csv", "\u{feff}id,label\r\nbank,finance\r\n\r\nport,transport\r\n");
    folder.rows(&words("train site labels.csv --root sites --out m"));
    folder
}

#[test]
fn classifies_mirrors_and_archives_and_names_what_it_cannot() {
    let (folder, outside) = (trained(), serve(PORT, &[]));
    folder.write("new/index.html", format!("<a href=en/about.html></a><a href={}></a>", outside.url));
    folder.write("new/en/about.html", "码头与航线").write("empty/index.html", "<script>start()</script>");
    let body = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{BANK}");
    let head = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://bank.example/\r\n\
        Content-Type: application/http; msgtype=response";
    folder.write("saved.warc", format!("{head}\r\nContent-Length: {}\r\n\r\n{body}\r\n\r\n", body.len()));

    let ran = folder.run(&words("site --model m new/ missing saved.warc empty"));
    let rows = parse(&ran.stdout);
    let said: Vec<_> =
        rows.iter().map(|row| format!("{} {} {}", row["id"], row["label"], row["pages_read"])).collect();
    assert_eq!(said, [r#""new" "transport" 2"#, r#""saved" "finance" 1"#]);
    assert!(
        ran.status == 1 && ran.stderr.contains("missing") && ran.stderr.contains("empty: no word"),
        "{}",
        ran.stderr
    );
    assert_eq!(outside.requests.load(Ordering::SeqCst), 0);
    assert_eq!(folder.run(&words("train site labels.csv --root sites --out m --without dom")).status, 2);

    folder.write("bare/notes.txt", "No page here.");
    folder.write("labels.csv", "id,label\nsites/bank,a\nsites/port,b\nempty,c\nbare,d\nnew/../new,e\n");
    let ran = folder.run(&words("train site labels.csv --root . --out m"));
    for message in ["empty: has no text", "bare: holds no web page", "no site `new/../new`", "labels: a, b\n"]
    {
        assert!(ran.status == 1 && ran.stderr.contains(message), "{}", ran.stderr);
    }
}

#[test]
fn crawls_rows_only_when_asked_and_fuses_labelled_neighbours() {
    let (folder, bank, port) = (Folder::new(), serve(BANK, &[]), serve(PORT, &[]));
    folder.write("labels.csv", format!("url,label\n{},finance\n{},transport\n", bank.url, port.url));
    let train = "train site labels.csv --root . --out m --method msc --without fusion,pruning --delay 0";
    let refused = folder.run(&words(train));
    assert!(refused.status == 1 && refused.stderr.contains("--fetch"), "{}", refused.stderr);
    assert_eq!(bank.requests.load(Ordering::SeqCst), 0);

    folder.rows(&words(&format!("{train} --fetch")));
    folder.rows(&words("train site labels.csv --fetch --update m --out m --delay 0"));
    for (neighbour, label) in [(&bank, "finance"), (&port, "transport")] {
        let unclear = serve("江城", &[neighbour]);
        assert_eq!(folder.rows(&["site", "--model", "m", "--delay", "0", &unclear.url])[0]["label"], label);
    }
}

#[test]
fn discovers_sites_on_the_seeds_topic() {
    let (folder, rail, unnamed) = (trained(), serve("<h1>铁路货运</h1>集装箱", &[]), serve(PORT, &[]));
    let (bank, ships) = (serve(BANK, &[]), serve("<h1>船舶航线</h1>码头", &[&rail]));
    let seed = serve(PORT, &[&bank, &ships, &unnamed]);
    let allowed = format!("--allow {} --allow {} --allow {}", bank.url, ships.url, rail.url);
    let ran = folder.run(&words(&format!("discover --model m --delay 0 {} {allowed}", seed.url)));

    let rows = parse(&ran.stdout);
    let found: Vec<_> =
        rows.iter().map(|row| (row["id"].as_str().unwrap(), row["on_topic"] == true)).collect();
    assert_eq!(found, [(&*bank.url, false), (&*ships.url, true), (&*rail.url, true)]);
    assert!(ran.status == 0 && ran.stderr.contains("spotting ratio: 200%"), "{}", ran.stderr);
    assert_eq!(unnamed.requests.load(Ordering::SeqCst), 0, "a link must not open a private address");
}
