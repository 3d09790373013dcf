//! A feed and a listing page in, one Atom feed of their earthquake news out.
//!
//! With no argument it reads a small invented site. Given URLs, it reads those.

use anyhow::Context;
use webmine::core::{Fetch, FetchError, Page, Request, Response, Url};
use webmine::rss::{Aggregator, Channel, State, Topic};
use webmine::source::http::Client;

const FEED: &str = "<rss><channel><title>青川日报</title>
    <item><title>救援队连夜进村</title><link>/1001.html</link><pubDate>2025年3月7日 09:30</pubDate></item>
    <item><title>图书馆延长开放 & 增设还书点</title><link>/1002.html</link></item>
    </channel></rss>";
const LISTING: &str = "<html><title>Harbour Courier</title>
    <h2><a href=/1003.html>Ferries stop for an hour after tremor</a></h2>";

fn invented_site(request: &Request) -> Result<Response, FetchError> {
    let body = match request.url.path() {
        "/rss" => FEED,
        "/local/" => LISTING,
        "/1001.html" => {
            "<article><p>青川县发生四点一级地震后，救援队连夜进入震中村镇，逐户排查房屋，暂无人员伤亡。"
        }
        "/1002.html" => "<article><p>市图书馆本周起延长开放时间，读者可以在晚上九点之前办理借书和还书手续。",
        "/1003.html" => {
            "<article><p>The ferries stood still for an hour while the piers were checked after the earthquake."
        }
        _ => return Err(FetchError::Status(404)),
    };
    Ok(Response::new(Page::new(request.url.as_str(), body).with_url(request.url.clone())))
}

fn main() -> anyhow::Result<()> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    let client = Client::default();
    let fetch: &dyn Fetch = if names.is_empty() { &invented_site } else { &client };
    if names.is_empty() {
        names = vec!["https://daily.example/rss".into(), "https://courier.example/local/".into()];
    }
    let feeds: Vec<Url> =
        names.iter().map(|name| name.parse()).collect::<Result<_, _>>().context("give URLs")?;
    feeds.iter().for_each(|url| fetch.allow(url));

    let aggregator = Aggregator::new([Topic::new("quakes").query("地震 OR earthquake".parse()?)]);
    let poll = aggregator.poll(fetch, &feeds, &mut State::default());
    poll.failures.iter().for_each(|failure| eprintln!("{failure}"));
    poll.ratings.iter().for_each(|rating| eprintln!("{rating}"));

    let articles: Vec<_> = poll.items.into_iter().map(|item| item.article).collect();
    print!("{}", Channel::new("Earthquakes").atom(&articles));
    Ok(())
}
