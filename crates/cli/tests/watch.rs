//! `watch` and `search`, against a server on loopback.

mod common;

use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use common::Folder;
use common::server::{self, Reply};
use serde_json::Value;

const QUAKE: [&str; 2] = [
    "Quake shakes Port Alder",
    "An earthquake of magnitude five shook Port Alder before dawn on Friday, cracking the harbour wall and \
     toppling chimneys along Mill Street. Two people were hurt by falling slates, the hospital said. Engineers \
     have closed the swing bridge until its piers can be inspected, and ferries are using the north quay.",
];
const TREMOR: [&str; 2] = [
    "Desert observatory loses its mirror",
    "Astronomers at the Kessel Ridge observatory found their telescope mirror split in two after a small \
     earthquake under the desert plateau. Grinding a new one will take eighteen months, the director told \
     students, whose comet survey now moves to a borrowed instrument overseas.",
];
const LIBRARY: [&str; 2] = [
    "=Library opens a reading room",
    "The town library has opened a reading room for children in its old map store, with cushions sewn by \
     volunteers and nine hundred picture books. Story hours begin next month, and the librarian hopes to \
     add a garden gate so that prams can come straight in from the park.",
];

#[derive(Default)]
struct Site {
    /// Each article's path, title and text.
    articles: Vec<(&'static str, [&'static str; 2])>,
    hook_status: Option<u16>,
    /// Every post, taken or not.
    posts: Vec<Value>,
    /// After this many more requests, tell of one and never answer it.
    stall: Option<(usize, mpsc::Sender<()>)>,
}

impl Site {
    fn answer(&mut self, path: &str, body: &[u8]) -> Option<(u16, String)> {
        self.posts.extend(serde_json::from_slice(body).ok());
        match self.stall.take() {
            Some((0, tell)) => return tell.send(()).ok().and(None),
            stall => self.stall = stall.map(|(left, tell)| (left - 1, tell)),
        }
        let item = |(path, [title, _]): &(&str, [&str; 2])| {
            format!("<item><title>{title}</title><link>{path}</link></item>")
        };
        Some(match (path, self.articles.iter().find(|(own, _)| *own == path)) {
            ("/", _) => (200, String::new()),
            ("/hook", _) => (self.hook_status.unwrap_or(200), "{}".into()),
            ("/feed", _) => (
                200,
                format!(
                    "<rss><channel>{}</channel></rss>",
                    self.articles.iter().map(item).collect::<String>()
                ),
            ),
            (_, Some((_, [title, text]))) => {
                (200, format!("<!doctype html><title>{title}</title><article><h1>{title}</h1><p>{text}"))
            }
            _ => (404, String::new()),
        })
    }
}

struct Setup {
    folder: Folder,
    site: Arc<Mutex<Site>>,
}

impl Setup {
    fn new(feeds: &[&str], articles: &[(&'static str, [&'static str; 2])]) -> Self {
        let site = Arc::new(Mutex::new(Site { articles: articles.into(), ..Site::default() }));
        let served = site.clone();
        let base = server::serve(move |path, body| {
            let (status, text) = served.lock().unwrap().answer(path, body)?;
            Some(Reply(status, "text/html".into(), text))
        });
        let feeds: Vec<_> = feeds.iter().map(|path| format!("{base}{path}")).collect();
        let folder = Folder::new();
        let rules = format!(
            "[[topic]]\nname = 'quakes'\nquery = 'earthquake'\n[[alert]]\ntopic = 'quakes'\nwebhook = '{base}/hook'"
        );
        folder.write("w.toml", format!("store = 'news.db'\ndelay = 0\nfeeds = {feeds:?}\n{rules}"));
        Self { folder, site }
    }

    fn poll(&self) -> common::Ran {
        self.folder.run(&["watch", "w.toml", "--once"])
    }

    fn posted_ids(&self) -> Vec<String> {
        self.site.lock().unwrap().posts.iter().map(|post| post["id"].to_string()).collect()
    }

    /// Starts a poll, and waits until it ends or hangs on its request of this number.
    fn stall(&self, request: usize) -> Option<std::process::Child> {
        let (tell, told) = mpsc::channel();
        self.site.lock().unwrap().stall = Some((request, tell));
        let mut watch = self
            .folder
            .command(&["watch", "w.toml", "--once"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while told.recv_timeout(Duration::from_millis(10)).is_err() {
            if watch.try_wait().unwrap().is_some() {
                self.site.lock().unwrap().stall = None;
                return None;
            }
        }
        Some(watch)
    }

    fn assert_whole_after_a_poll(&self) {
        assert_eq!(self.poll().status, 0);
        assert_eq!(self.folder.rows(&["search", "news.db"]).len(), 3);
        assert_eq!(self.posted_ids().into_iter().collect::<BTreeSet<_>>().len(), 2);
    }
}

const THREE: [(&str, [&str; 2]); 3] = [("/1", QUAKE), ("/2", LIBRARY), ("/3", TREMOR)];

#[test]
fn an_event_alerts_once_whatever_its_copies_are_called() {
    let setup = Setup::new(&["/feed"], &THREE[..2]);
    let printed = setup.folder.rows(&["watch", "w.toml", "--once"]);
    assert_eq!(printed[0]["articles"][0]["title"], QUAKE[0]);
    assert_eq!(setup.site.lock().unwrap().posts, printed);
    setup.site.lock().unwrap().articles =
        vec![("/1", ["Updated: quake", QUAKE[1]]), ("/moved", ["Harbour wall cracks", QUAKE[1]])];
    setup.poll();
    assert_eq!(setup.posted_ids().len(), 1);
    setup.site.lock().unwrap().articles.push(("/3", TREMOR));
    setup.poll();
    assert_eq!(setup.posted_ids().len(), 2);
    let copies = setup.folder.rows(&["search", "w.toml", "\"swing bridge\" NOT title:desert"]);
    assert_eq!(copies.len(), 2);
    assert_eq!(copies[0]["group"], copies[1]["group"]);
}

#[test]
fn a_login_wall_is_no_article_and_a_redirect_no_delivery() {
    let wall = ["Log in", "Please log in to continue. <form><input name=user><input type=password></form>"];
    let setup = Setup::new(&["/feed"], &[("/1", QUAKE), ("/2", wall)]);
    setup.site.lock().unwrap().hook_status = Some(302);
    let stderr = setup.poll().stderr;
    assert!(stderr.contains("/2: is no article") && stderr.contains("not yet delivered"), "{stderr}");
    assert_eq!(setup.folder.rows(&["search", "news.db", "continue"]).len(), 0);
}

#[test]
fn a_failed_delivery_is_retried_under_its_id() {
    let setup = Setup::new(&["/feed"], &THREE[..1]);
    setup.site.lock().unwrap().hook_status = Some(500);
    let ran = setup.poll();
    assert!(
        ran.status == 1 && ran.stderr.contains("not yet delivered") && !ran.stderr.contains("/hook"),
        "{}",
        ran.stderr
    );
    setup.site.lock().unwrap().hook_status = None;
    assert_eq!([setup.poll().status, setup.poll().status], [0, 0]);
    let ids = setup.posted_ids();
    assert!(ids.len() == 2 && ids[0] == ids[1], "{ids:?}");
}

#[test]
fn a_webhook_from_the_environment_gets_a_refused_alert_again_on_request() {
    let setup = Setup::new(&["/feed"], &THREE[..1]);
    setup.folder.write("w.toml", setup.folder.read("w.toml").replace("/hook", "/${HOOK_PATH}"));
    let unset = setup.poll();
    assert!(unset.status == 2 && unset.stderr.contains("HOOK_PATH is not set"), "{}", unset.stderr);
    let runs = [(Some(410), "--once"), (None, "--once"), (None, "--resend")].map(|(status, option)| {
        setup.site.lock().unwrap().hook_status = status;
        let ran =
            setup.folder.command(&["watch", "w.toml", option]).env("HOOK_PATH", "hook").output().unwrap();
        (ran.status.success(), setup.posted_ids().len())
    });
    assert_eq!(runs, [(false, 1), (true, 1), (true, 2)]);
}

#[test]
fn a_kill_at_any_request_loses_nothing() {
    for request in 0.. {
        let setup = Setup::new(&["/feed"], &THREE);
        let Some(mut watch) = setup.stall(request) else {
            assert!(request >= 6, "a feed, three pages and two alerts");
            break;
        };
        watch.kill().unwrap();
        watch.wait().unwrap();
        setup.assert_whole_after_a_poll();
    }
}

#[test]
fn kills_at_ever_later_moments_lose_nothing() {
    let setup = Setup::new(&["/feed"], &THREE);
    for step in 0..60 {
        let mut watch = setup
            .folder
            .command(&["watch", "w.toml", "--once"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(step * step * 25));
        watch.kill().unwrap();
        watch.wait().unwrap();
    }
    setup.assert_whole_after_a_poll();
}

#[test]
fn a_second_process_is_refused_but_may_search() {
    let setup = Setup::new(&["/feed"], &THREE);
    setup.poll();
    let mut first = setup.stall(0).unwrap();
    let (second, found) = (setup.poll(), setup.folder.rows(&["search", "news.db", "earthquake"]));
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.status == 1 && second.stderr.contains("another webmine process"), "{}", second.stderr);
    assert_eq!(found.len(), 2);
}

#[test]
fn a_broken_feed_shows_in_the_report_and_stops_no_other() {
    let setup = Setup::new(&["/gone", "/feed"], &THREE);
    assert_eq!(setup.poll().status, 1);
    assert_eq!(setup.posted_ids().len(), 2);
    let report = setup.folder.read("report.html");
    assert!(report.contains("gone") && report.contains("HTTP status 404"));
    let csv = setup.folder.run(&["export", "news.db", "--csv"]).stdout;
    assert!(csv.starts_with('\u{feff}') && csv.contains("'=Library"), "{csv}");
}

#[test]
fn a_mistyped_key_is_wrong_usage_with_its_line() {
    let folder = Folder::new();
    let ran = folder.write("w.toml", "delay = 0\nfeedz = []").run(&["watch", "w.toml"]);
    assert!(
        ran.status == 2 && ran.stderr.contains("w.toml: line 2: unknown field `feedz`"),
        "{}",
        ran.stderr
    );
}
