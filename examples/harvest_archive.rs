//! Harvests a harbour's notices through its search form, which shows at most 20 of them for a query.
//!
//! The site is made up and lives in memory. For a real one, pass an HTTP client to `start`.

use webmine::core::{Page, Request, Response, Url};
use webmine::harvest::{Error, Event, Harvester};
use webmine::zipf::Database;

fn notices() -> Vec<String> {
    let vessels = "ferry tanker trawler dredger tug barge yacht liner coaster lifeboat";
    let causes = "fog swell ice repairs inspection strike regatta drill";
    let places = "quay lock channel basin marina pier anchorage";
    let [vessels, causes, places] = [vessels, causes, places].map(|list| list.split(' ').collect::<Vec<_>>());
    let notice =
        |n: usize| format!("The {} waits at the {} for {}.", vessels[n / 12], places[n % 7], causes[n % 8]);
    (0..120).map(notice).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let archive = Database::new(notices()).cap(20);
    let site = |request: &Request| {
        let field = |name| request.url.query_pairs().find(|pair| pair.0 == name).map(|pair| pair.1);
        let html = if let Some(query) = field("q") {
            archive
                .search(&query)
                .map(|n| format!("<li><a href=/notice?id={n}>{}</a>", archive.texts()[n]))
                .collect()
        } else if let Some(text) = field("id").and_then(|id| archive.texts().get(id.parse::<usize>().ok()?)) {
            format!("<p>{text}")
        } else {
            "<h1>Ferry notices</h1><form action=/find><input name=q> Ask about any ferry</form>".into()
        };
        Ok(Response::new(Page::new("", html)))
    };

    let mut harvest = Harvester::default()
        .queries(30)
        .coverage(0.95)
        .start(&site, &Url::parse("https://port.example/")?)?;
    let stop = harvest.run(|event| {
        if let Event::Query(step) = event {
            println!(
                "{:<12}{:>3} returned{:>4} new{:>5} in all",
                step.query, step.returned, step.new, step.total
            );
        }
        Ok::<_, Error>(())
    })?;
    println!(
        "{stop:?}: {} of {} notices in {} queries",
        harvest.documents(),
        archive.texts().len(),
        harvest.queries()
    );
    Ok(())
}
