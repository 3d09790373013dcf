//! The crate as its users call it, on sites written here.

mod classes;
mod colour;
mod crawl;
mod wrappers;

use std::collections::BTreeMap;
use std::sync::Mutex;

use webmine_cluster::{Clusterer, Colours, Profile, Survey};
use webmine_core::{Fetch, FetchError, Page, Request, Response, Url};
use webmine_learn::partition::Agreement;

fn url(path: &str) -> Url {
    Url::parse("https://harbour.example/").unwrap().join(path).unwrap()
}

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A site in memory that notes what it is asked for.
#[derive(Default)]
struct Site {
    files: BTreeMap<String, Vec<u8>>,
    /// Each page's path and true class.
    pages: Vec<(String, String)>,
    asked: Mutex<Vec<String>>,
}

impl Site {
    fn page(&mut self, path: &str, class: &str, html: String) {
        self.pages.push((path.into(), class.into()));
        self.files.insert(path.into(), html.into());
    }

    fn profile(&self, path: &str) -> Profile {
        Profile::new(&Page::new(path, self.files[path].clone()).with_url(url(path))).unwrap()
    }

    fn survey(&self) -> Survey {
        self.pages.iter().map(|(path, _)| self.profile(path)).collect()
    }

    fn agreement(&self, clusterer: &Clusterer) -> Agreement {
        let survey = self.survey();
        let clustering = clusterer.cluster(&survey, &mut Colours::new(self));
        Agreement::new(self.pages.iter().map(|(_, class)| class).zip(clustering.labels()))
    }
}

impl Fetch for Site {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self.asked.lock().unwrap().push(request.url.to_string());
        let bytes = self.files.get(request.url.path()).ok_or(FetchError::Status(404))?;
        Ok(Response::new(Page::new(request.url.path(), bytes.clone()).with_url(request.url.clone())))
    }
}

fn links(paths: impl Iterator<Item = String>) -> String {
    paths.map(|path| format!("<li><a href={path}>More</a>")).collect()
}

fn frame(title: &str, main: &str) -> String {
    format!(
        "<title>{title}</title><header class=top><a href=/>Harbour</a></header><main>{main}</main>\
         <footer class=foot><p class=rights>Harbour Daily</footer>"
    )
}

fn story(number: usize) -> String {
    let contents = "<nav class=toc><h2 class=toc-title>Contents</h2><ol class=toc-list><li class=toc-item>Tides</ol></nav>";
    let code = "<figure class=code><table class=lines><tr><td class=gutter>1<td class=source>tide()</table></figure>";
    let main = format!(
        "<article class=story id=story-{number}><h1 class=headline>Story {number}</h1><time class=date>2025-03-07</time>{}\
         <div class=text><p>The boats left at dawn.</p>{}</div><a class=by href=/people/{}.html>Reporter</a></article>",
        if number.is_multiple_of(2) { contents } else { "" },
        if number.is_multiple_of(3) { code } else { "" },
        number % 4,
    );
    frame(&format!("Story {number}"), &main)
}

/// A home page, stories with optional blocks, lists with pagers, and people that only stories link to.
fn newspaper(stories: usize) -> Site {
    let mut site = Site::default();
    let story_path = |number| format!("/stories/{number}.html");
    let home = format!(
        "<section class=hero><h2 class=motto>News of the coast</h2><div class=banner><span class=weather>Fair</span></div></section>\
         <ul class=latest>{}</ul><aside class=side><a href=/lists/0.html>All</a> <a href=/gone.html>Old</a>\
         <a href=/tides.pdf>Tides</a> <a href=https://elsewhere.example/>Friends</a></aside>",
        links((0..stories).map(story_path))
    );
    site.page("/", "home", frame("Harbour", &home));
    (0..stories).for_each(|number| site.page(&story_path(number), "story", story(number)));
    for number in 0..8 {
        let pager = if number < 4 {
            "<a class=next href=/lists/7.html><i class=arrow></i></a>"
        } else {
            "<b class=prev><u class=end></u></b>"
        };
        let rows =
            links((number..number + 3).map(story_path).chain([format!("/lists/{}.html", (number + 1) % 8)]));
        let main = format!(
            "<section class=index><h2 class=period>Week {number}</h2><ul class=rows>{rows}</ul></section>{pager}"
        );
        site.page(&format!("/lists/{number}.html"), "list", frame("Archive", &main));
    }
    for number in 0..4 {
        let main = "<div class=person><h1 class=name>Lin</h1><dl class=facts><dt>Desk<dd>Ports</dl></div>";
        site.page(&format!("/people/{number}.html"), "person", frame("People", main));
    }
    site
}
