//! What each kind of rule tells of a story that is told poll by poll.

use std::sync::{Arc, Mutex};

use webmine_core::time::Offset;
use webmine_core::{Article, Page, Request, Response, Time};
use webmine_monitor::Pipeline;
use webmine_monitor::watch::{Alert, Cause, Watch};
use webmine_rss::Channel;

/// 2025-03-03, 08:00 in Beijing.
const START: i64 = 1_740_960_000;

/// A feed, a webhook and a watch on them.
struct Desk {
    watch: Watch,
    entries: Arc<Mutex<Vec<Article>>>,
    posts: Arc<Mutex<usize>>,
    _folder: tempfile::TempDir,
}

fn at(hours: i64) -> Time {
    Time::from_timestamp(START + 3600 * hours, Offset::constant(8)).unwrap()
}

impl Desk {
    fn new(rules: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut config: webmine_monitor::Config =
            format!("delay = 0\nfeeds = ['https://daily.example/feed']\n{rules}").parse().unwrap();
        (config.store, config.report) = (folder.path().join("news.db"), folder.path().join("report.html"));
        let (entries, posts) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(0)));
        let (listed, posted) = (entries.clone(), posts.clone());
        let fetch = move |request: &Request| {
            let body = match request.url.path() {
                "/feed" => Channel::new("Daily").rss(&listed.lock().unwrap()[..]),
                "/hook" => {
                    *posted.lock().unwrap() += 1;
                    "{}".to_owned()
                }
                _ => return Err(webmine_core::FetchError::Status(404)),
            };
            Ok(Response::new(Page { url: Some(request.url.clone()), ..Page::new("", body) }))
        };
        let watch = Watch::open(Pipeline::new(config).unwrap(), Arc::new(fetch)).unwrap();
        Self { watch, entries, posts, _folder: folder }
    }

    fn publish(&self, hours: i64, report: &str) {
        let (title, text) = report.split_once('|').unwrap();
        let mut entries = self.entries.lock().unwrap();
        let url = format!("https://daily.example/{}", entries.len());
        let (title, text) = (title.to_owned(), text.to_owned());
        entries.push(Article {
            id: url.clone(),
            url: Some(url),
            title,
            text,
            published: Some(at(hours)),
            ..Article::default()
        });
    }

    fn tell(&mut self, hours: i64, report: &str) -> Vec<Alert> {
        self.publish(hours, report);
        self.watch.poll_at(at(hours)).unwrap().alerts
    }
}

struct Step {
    hours: i64,
    must_alert: bool,
    report: &'static str,
}

fn stories() -> Vec<Vec<Step>> {
    let step = |line: &'static str| {
        let (hours, rest) = line.split_once(' ').unwrap();
        Step { hours: hours.parse().unwrap(), must_alert: rest.starts_with('+'), report: &rest[2..] }
    };
    let lines: Vec<_> = include_str!("stories.txt").lines().collect();
    lines
        .split(|line| line.is_empty())
        .skip(1)
        .map(|story| story.iter().copied().map(step).collect())
        .collect()
}

/// Which steps of a story alert under some rules, and why.
fn causes(rules: &str, story: usize) -> Vec<(usize, Cause)> {
    let mut desk = Desk::new(rules);
    let mut causes = Vec::new();
    for (number, step) in stories()[story].iter().enumerate() {
        causes.extend(desk.tell(step.hours, step.report).iter().map(|alert| (number, alert.cause.unwrap())));
    }
    causes
}

#[test]
fn each_turn_alerts_and_no_retelling_does() {
    let mut wrong = Vec::new();
    for story in stories() {
        let mut desk = Desk::new("[[alert]]");
        for step in story {
            let alerts = desk.tell(step.hours, step.report);
            if alerts.len() != usize::from(step.must_alert) {
                wrong.push((step.report, alerts.into_iter().map(|alert| alert.message).collect::<Vec<_>>()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_message_leads_with_what_is_new_in_the_configured_language() {
    for (language, opening) in [("zh", "【17人死亡】"), ("en", "17 dead: a turn in")] {
        let mut desk = Desk::new(&format!("language = '{language}'\n[[alert]]"));
        let alerts: Vec<_> =
            stories()[6].iter().flat_map(|step| desk.tell(step.hours, step.report)).collect();
        let lines: Vec<_> = alerts[1].message.lines().collect();
        assert!(lines[0].starts_with(opening), "{}", lines[0]);
        assert!(lines[2].ends_with("has risen to 17, officials said."), "{}", lines[2]);
        assert_eq!(lines[3..], ["daily.example · 2025-03-03 16:00 +08:00", "https://daily.example/2"]);
    }
}

#[test]
fn a_rule_chooses_what_raises_an_alert() {
    let steps = |rules, story| causes(rules, story).into_iter().map(|(step, _)| step).collect::<Vec<_>>();
    assert_eq!(causes("[[alert]]\non = ['new']", 6), [(0, Cause::New)]);
    assert_eq!(steps("[[alert]]\non = ['story']", 6), [0, 1, 2, 3]);
    assert_eq!(steps("[[alert]]\non = ['turn']", 8), [2, 4]);
    assert_eq!(
        causes("[[alert]]\nwords = ['搜救', 'officials OR mayor']", 6),
        [(2, Cause::Words), (3, Cause::Words)]
    );
    assert_eq!(causes("[[alert]]\ngrowth = 2", 6), [(1, Cause::Growth), (3, Cause::Growth)]);
}

#[test]
fn a_rule_follows_the_tone_towards_a_subject() {
    let mut desk =
        Desk::new("[[subject]]\nname = '青禾乳业'\n[[alert]]\nsubject = '青禾乳业'\ntone = 'negative'");
    let [praise, other] = [0, 9].map(|story| stories()[story][0].report);
    assert_eq!((desk.tell(0, praise).len(), desk.tell(1, other).len()), (0, 0));
    let alerts = desk.tell(2, "青禾乳业涉嫌财务造假被立案调查|青禾乳业因涉嫌财务造假被立案调查，股价暴跌。");
    assert_eq!(alerts.iter().map(|alert| alert.topic.as_str()).collect::<Vec<_>>(), ["青禾乳业"]);
}

#[test]
fn another_firms_facts_are_not_told_of_a_subject_named_in_passing() {
    let rules =
        "[[subject]]\nname = 'Kestrel Motors'\naliases = ['Kestrel']\n[[alert]]\nsubject = 'Kestrel Motors'";
    let recall = "Osprey Cars recalls 30,000 vehicles|Osprey Cars is recalling 30,000 vehicles over faulty brakes. \
        Owners will get a letter. The repair takes an hour. Dealers have the parts. The cars were built last year.";
    for (aside, facts) in
        [("Its rival Kestrel reported record sales.", 0), ("Kestrel was fined $2 million on Monday.", 1)]
    {
        let alerts = Desk::new(rules).tell(0, &format!("{recall} {aside}"));
        let news = &alerts[0].news[0];
        assert_eq!((news.facts.len(), news.sentence.as_str()), (facts, aside), "{}", alerts[0].message);
    }
}

#[test]
fn a_warning_alerts_once_at_each_level() {
    let mut desk = Desk::new(
        "[[topic]]\nname = 'mine'\nquery = '煤矿'\n[[alert]]\ntopic = 'mine'\nmin_warning = 'blue'",
    );
    let alerts =
        stories().swap_remove(1).into_iter().take(5).flat_map(|step| desk.tell(step.hours, step.report));
    let levels: Vec<_> = alerts.map(|alert| alert.level.unwrap()).collect();
    assert!(levels.len() >= 2 && levels.is_sorted_by(|a, b| a < b), "{levels:?}");
}

#[test]
fn a_poll_with_several_tolls_tells_the_highest() {
    let mut desk = Desk::new("[[alert]]");
    stories()[3].iter().for_each(|step| desk.publish(step.hours, step.report));
    let alerts = desk.watch.poll_at(at(41)).unwrap().alerts;
    assert_eq!(alerts.len(), 1);
    assert!(alerts[0].message.starts_with("4 dead"), "{}", alerts[0].message);
}

#[test]
fn quiet_hours_delay_a_post() {
    let mut desk = Desk::new(
        "timezone = '+08:00'\n[[alert]]\nquiet = '07:00-10:00'\nwebhook = 'https://daily.example/hook'",
    );
    assert_eq!(desk.tell(0, stories()[0][0].report).len(), 1);
    for (hours, posts) in [(1, 0), (2, 1), (3, 1)] {
        desk.watch.poll_at(at(hours)).unwrap();
        assert_eq!(*desk.posts.lock().unwrap(), posts);
    }
}

#[test]
fn a_toll_that_rises_in_a_summary_alerts_although_the_page_is_out_of_reach() {
    let mut desk = Desk::new("[[alert]]\non = ['story', 'turn']");
    assert_eq!(
        desk.tell(0, "Port Alder ferry sinks|Two people have died in the Port Alder ferry sinking.").len(),
        1
    );
    for (hours, title, text, alerts) in [
        (1, "Port Alder ferry sinks", "31 people have died in the Port Alder ferry sinking.", 1),
        (2, "Port Alder ferry sinks, police say", "31 people have died in the Port Alder ferry sinking.", 0),
    ] {
        let mut entries = desk.entries.lock().unwrap();
        (entries[0].title, entries[0].text) = (title.into(), text.into());
        drop(entries);
        assert_eq!(desk.watch.poll_at(at(hours)).unwrap().alerts.len(), alerts, "{title}");
    }
}
