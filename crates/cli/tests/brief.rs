//! `brief` and `search` over results, and the briefs that `watch` sends.

mod common;
#[path = "../../checks/shared/tools.rs"]
mod tools;

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::sync::mpsc;

use common::Folder;
use common::server::{Reply, serve};
use serde_json::{Value, json};
use webmine::core::Time;

const SETUP: &str = "subject = [{ name = '青屿航运', rivals = ['东澜轮渡'] }]\ntopic = [{ name = 'ferries', query = '渡轮' }]\n";

fn analyzed() -> Folder {
    let rows = [
        ("1", "03-01", "东澜轮渡新船首航", "东澜轮渡的新船今天首航，乘客纷纷称赞。"),
        (
            "2",
            "03-03",
            "青屿航运渡轮海燕号在白鹭岛起火",
            "青屿航运的渡轮海燕号今晨在白鹭岛附近起火，消防船已赶到现场。",
        ),
        (
            "3",
            "03-04",
            "青屿航运渡轮海燕号白鹭岛起火事故致3人死亡",
            "青屿航运的渡轮海燕号在白鹭岛附近起火，事故已造成3人死亡。",
        ),
        ("4", "03-04", "<b>图书馆</b> [开放](x) | \u{1b}[2J", "市图书馆下月起延长开放时间。"),
    ];
    let line = |(id, day, title, text)| {
        let url =
            if id == "4" { "javascript:alert(1)".into() } else { format!("https://daily.example/{id}") };
        format!(
            "{}\n",
            json!({ "id": id, "published": format!("2025-{day}"), "title": title, "text": text, "url": url })
        )
    };
    let folder = Folder::new();
    folder.write("news.jsonl", rows.map(line).concat()).write("c.toml", SETUP);
    folder.rows(&["analyze", "news.jsonl", "--config", "c.toml", "--out", "out"]);
    folder
}

#[test]
fn a_brief_tells_what_turned_and_each_subject_against_the_period_before() {
    let folder = analyzed();
    let brief = folder.run(&["brief", "out", "--since", "2d", "--language", "en"]).stdout;
    for want in [
        "# News brief: 2025-03-03 to 2025-03-04",
        "## What turned\n\n- **3 dead",
        "](<https://daily.example/3>)",
        "## What is new\n\n- [青屿航运渡轮海燕号在白鹭岛起火](<https://daily.example/2>)",
        "| 青屿航运 | 2 (0) | 2 (0) | 0 (0) | 100% (0%) |",
        "| ferries | 2 (0) |",
        r"- \<b\>图书馆\</b\> \[开放\](x) \| �\[2J — ",
    ] {
        assert!(brief.contains(want), "{want}\n{brief}");
    }
    assert_eq!(folder.run(&["brief", "out", "--out", "day.html"]).status, 0);
    let page = folder.read("day.html");
    assert!(page.contains("事态变化") && page.contains(r#"href="https://daily.example/3""#), "{page}");
    assert!(
        !page.contains("<b>图书馆") && !page.contains("javascript:") && !page.contains('\u{1b}'),
        "{page}"
    );
}

#[test]
fn a_search_narrows_by_what_was_learned() {
    let folder = analyzed();
    for (options, want) in [
        (&["--subject", "青屿航运", "--tone", "负面"][..], "23"),
        (&["--topic", "Ferries", "--since", "2025-03-04"], "3"),
        (&["图书馆", "--outlet", "daily.example"], ""),
        (&["--since", "7d"], ""),
    ] {
        let rows = folder.rows(&[&["search", "out"], options].concat());
        assert_eq!(
            rows.iter().map(|row| row["id"].as_str().unwrap()).collect::<String>(),
            want,
            "{options:?}"
        );
    }
    let ran = folder.run(&["search", "out", "--topic", "ferry"]);
    assert!(ran.status == 1 && ran.stderr.contains("ferries"), "{}", ran.stderr);
}

/// A feed with one entry of the last period, and a daily brief that is sent by `receiver`.
fn watching(receiver: &str) -> Folder {
    let now = Time::now();
    let published = Time::from_timestamp(now.timestamp() - 7200, now.offset()).unwrap();
    let due = Time::from_timestamp(now.timestamp() - 3600, now.offset()).unwrap().local().unwrap();
    let feed = format!(
        "<rss><channel><item><title>渡轮复航</title><pubDate>{published}</pubDate></item></channel></rss>"
    );
    let config = format!(
        "feeds = ['a.rss']\ntimezone = 'UTC'\n[[brief]]\nat = '{:02}:{:02}'\n{receiver}",
        due.hour(),
        due.minute()
    );
    let folder = Folder::new();
    folder.write("a.rss", feed).write("c.toml", config);
    folder
}

#[test]
fn watch_posts_a_brief_once() {
    let (sender, posts) = mpsc::channel();
    let server = serve(move |_, body| {
        sender.send(serde_json::from_slice::<Value>(body).unwrap()).ok().map(|()| Reply::html(""))
    });
    let folder = watching(&format!("webhook = '{server}/hook'"));
    for _ in 0..2 {
        folder.rows(&["watch", "c.toml", "--once", "--delay", "0"]);
    }
    let posts: Vec<_> = posts.try_iter().collect();
    assert!(posts.len() == 1 && posts[0]["text"].as_str().unwrap().contains("渡轮复航"), "{posts:?}");
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_mails_a_brief_once_when_the_server_is_back() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let folder = watching(&format!(
        "to = ['desk@daily.example']\n[smtp]\nserver = 'smtp://{address}'\nfrom = '舆情 <watch@daily.example>'"
    ));
    assert_eq!(folder.run(&["watch", "c.toml", "--once"]).status, 1);

    let mut command = Command::new("aiosmtpd");
    command.args(["-n", "-l", &address, "-c", "aiosmtpd.handlers.Mailbox"]).arg(folder.path("mail"));
    let Ok(mut server) = command.spawn().map(Server) else {
        return tools::skip_without("aiosmtpd");
    };
    while TcpStream::connect(&address).is_err() {
        assert!(server.0.try_wait().unwrap().is_none(), "the mail server ended");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    for _ in 0..2 {
        folder.rows(&["watch", "c.toml", "--once"]);
    }
    let mails: Vec<_> =
        std::fs::read_dir(folder.path("mail/new")).unwrap().map(|mail| mail.unwrap().path()).collect();
    assert_eq!(mails.len(), 1);
    let mail = std::fs::read_to_string(&mails[0]).unwrap();
    for want in ["X-RcptTo: desk@daily.example", "Subject: =?utf-8?", "text/plain", "text/html"] {
        assert!(mail.contains(want), "{want}\n{mail}");
    }
}
