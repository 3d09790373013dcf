//! Crawls a small tea shop, finds its kinds of page, and scrapes every product after being shown two.
//!
//! Give a file name to have the site map drawn there: `map_and_scrape map.html`.

use webmine::cluster::{Clusterer, Colours, Crawler, Example, SiteMap, Wrapper};
use webmine::core::{Fetch, FetchError, Page, Request, Response, Url};

const TEAS: [(&str, &str, u32); 6] = [
    ("西湖龙井", "杭州", 128),
    ("碧螺春", "苏州", 96),
    ("祁门红茶", "黄山", 75),
    ("铁观音", "安溪", 88),
    ("普洱熟茶", "勐海", 210),
    ("白毫银针", "福鼎", 160),
];

/// Stands in for `source::Mirror` or the HTTP client.
fn shop(request: &Request) -> Result<Response, FetchError> {
    let path = request.url.path();
    let tea = path.strip_prefix("/tea/").and_then(|number| TEAS.get(number.parse::<usize>().ok()?));
    let body = match tea {
        Some((name, origin, price)) => format!(
            "<article class=tea><h1>{name}</h1><dl class=facts><dt>产地：<dd>{origin}<dt>价格：<dd>{price}元</dl></article>"
        ),
        None if path == "/" => {
            let row = |(i, (name, ..)): (usize, &(&str, _, _))| {
                format!("<li class=row><a href=/tea/{i}>{name}</a>")
            };
            format!("<ul class=shelf>{}</ul>", TEAS.iter().enumerate().map(row).collect::<String>())
        }
        None => return Err(FetchError::Status(404)),
    };
    Ok(Response::new(Page::new(path, body).with_url(request.url.clone())))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = Url::parse("https://teas.example/")?;
    let survey = Crawler::default().budget(50).crawl(&shop, &home)?.survey;
    let mut colours = Colours::new(&shop);
    let clustering = Clusterer::default().cluster(&survey, &mut colours);
    let map = SiteMap::new(&clustering, &mut colours);
    for (number, class) in map.classes().iter().enumerate() {
        println!("class {number}: {} at {}", class.size, class.url_pattern);
    }
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, map.to_html())?;
    }

    let (first, second) = (shop.get(&home.join("tea/0")?)?, shop.get(&home.join("tea/1")?)?);
    let examples = [
        Example::new(&first).field("name", "西湖龙井").field("yuan", "128"),
        Example::new(&second).field("name", "碧螺春").field("yuan", "96"),
    ];
    let wrapper = Wrapper::learn(&examples, &[])?.wrapper;
    println!("\n{wrapper}");
    for (url, _) in survey.urls().zip(clustering.labels()).filter(|&(_, &class)| class == 0) {
        let scraped = wrapper.scrape(&shop.get(url)?)?;
        println!("{url}: {:?} costs {:?}", scraped.get("name"), scraped.get("yuan"));
    }
    Ok(())
}
