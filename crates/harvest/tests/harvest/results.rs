//! Telling results from the rest of an answer, and one document from another.

use std::collections::BTreeSet;

use webmine_core::{Page, Request, Response};
use webmine_harvest::{Harvester, Stop, Template};

use crate::site::{
    FORM, Listing, SIZE, Site, assert_whole, closure, from, hits, home, parameter, run, table, text,
};

#[test]
fn results_are_told_from_what_surrounds_them() {
    let busy = |l: &Listing| {
        let (query, page) = (&l.query, l.page);
        let items = l.items(|n| {
            format!(
                "<div class='{} hit hit-{n}'><header><h3><a href='/doc/{n}?q={query}&utm_source=s#top'>Notice {n}</a></h3></header>
                 <p>{}</p><a href=/desk/{}>Desk</a></div>",
                ["odd", "even"][n % 2], text(n), n % 2
            )
        });
        let hot: String =
            (0..8).map(|n| format!("<a href=/hot/{n}>The most read story of the week</a>")).collect();
        format!(
            "{FORM}<div class=a>{hot}</div><div class=b>{}</div><aside><a href=/ad/{query}{page}>A long advertisement</a></aside>
             <p><a href='/find?q={query}+times'>{query} times</a><a href='/find?q={query}+fares'>{query} fares</a></p>{}",
            if items.is_empty() { "No results" } else { &items }, l.pager("<a href=LINK>Next</a>")
        )
    };
    assert_whole(from(&[]), &Site::new(busy));
}

#[test]
fn links_that_vary_cost_one_fetch_and_give_each_document_once() {
    let site = Site::new(|l| {
        let item = |n| {
            format!(
                "<li><a href='/doc/{n}?pos={}&amp;visit={}x{}'>{}</a>",
                n % 3,
                l.query.len(),
                l.hits[0],
                text(n)
            )
        };
        format!("<ul>{}</ul>{}", l.items(item), l.pager("<a href=LINK>Next</a>"))
    });
    let (folder, words) = (tempfile::tempdir().unwrap(), ["ferry", "cargo", "buoy", "harbour", "notice"]);
    let settings = || from(&words).out(folder.path().join("out"));
    let mut articles = run(settings().queries(2), &site).1.articles;
    articles.extend(run(settings(), &site).1.articles);
    let texts: BTreeSet<_> = articles.iter().map(|article| &article.text).collect();
    assert_eq!((articles.len(), texts.len()), (SIZE, SIZE));
    assert!(
        site.asked().iter().filter(|line| line.starts_with("/doc/")).count() <= SIZE + 2,
        "{:?}",
        site.asked()
    );
}

#[test]
fn equal_texts_do_not_make_an_id_count_as_noise_and_a_canonical_link_is_the_id() {
    let site = closure(|request| {
        Ok(match (parameter(request, "q"), parameter(request, "id").map(|id| id.parse::<usize>().unwrap())) {
            (Some(query), _) => hits(&query)
                .iter()
                .map(|n| format!("<p><a href='/view?id={n}&via={query}s'>{}</a>", text(*n)))
                .collect(),
            (_, Some(n)) => format!(
                "<link rel=canonical href=/view?id={n}><article><p>{}</p></article>",
                text(if n == 9 { 8 } else { n })
            ),
            _ => FORM.into(),
        })
    });
    let (_, seen) = run(from(&["harbour", "ferry"]), &site);
    assert_eq!((seen.articles.len(), &*seen.articles[0].id), (SIZE - 1, "https://port.example/view?id=0"));
}

#[test]
fn json_answers_give_links_or_records_and_their_next_page() {
    let shapes: [fn(usize) -> serde_json::Value; 2] = [
        |n| serde_json::json!({"title": "Notice", "url": format!("/doc/{n}")}),
        |n| serde_json::json!({"_score": n, "_source": {"title": format!("<b>{}</b>", text(n)), "date": "2025-03-07"}}),
    ];
    for shape in shapes {
        let site = closure(|request| {
            let Some(query) = parameter(request, "q") else {
                return Ok(request
                    .url
                    .path()
                    .strip_prefix("/doc/")
                    .map_or("Search".into(), |n| text(n.parse().unwrap())));
            };
            let (all, skip) =
                (hits(&query), parameter(request, "skip").map_or(0, |skip| skip.parse().unwrap()));
            let results: Vec<_> = all.iter().copied().skip(skip).take(10).map(shape).collect();
            let links = serde_json::json!({"next": format!("?q={query}&skip={}", skip + 10)});
            Ok(serde_json::json!({"facets": [{"a": 1}], "hits": {"total": all.len(), "hits": results}, "links": links}).to_string())
        });
        let template: Template = "https://port.example/api?q={query}".parse().unwrap();
        let (_, seen) = run(from(&["absent", "harbour", "ferry"]).template(template), &site);
        assert_eq!((seen.articles.len(), seen.steps[1].stated, seen.steps[2].new), (SIZE, Some(SIZE), 0));
        assert!(seen.articles[3].text.contains(&text(3)));
    }
}

#[test]
fn the_rows_of_a_table_are_documents_that_need_no_request() {
    for link in [true, false] {
        let site = closure(|request| {
            assert!(!request.url.path().starts_with("/row"));
            Ok(format!(
                "{FORM}{}",
                parameter(request, "q").map(|query| table(&hits(&query), link)).unwrap_or_default()
            ))
        });
        let (_, seen) = run(from(&["absent", "ferry", "harbour"]), &site);
        assert_eq!((seen.articles.len(), &seen.articles[0].title), (SIZE, &text(0)));
    }
}

#[test]
fn finding_nothing_anywhere_is_an_error_that_says_why() {
    for (answer, why) in [
        ("No results", "nothing matches"),
        (FORM, "scripts"),
        ("{\"ok\": true}", "no array"),
        ("<p>Hello", "selector"),
    ] {
        let site = closure(|request| Ok(if request.url.path() == "/" { FORM } else { answer }.into()));
        let error = run(Harvester::default().queries(3), &site).0.unwrap_err().to_string();
        assert!(error.starts_with("3 queries") && error.contains(why), "{error}");
    }
}

#[test]
fn a_search_that_redirects_to_its_only_hit_brings_that_document() {
    let site = |request: &Request| {
        let (path, html) = match (request.url.path(), parameter(request, "q").as_deref()) {
            ("/", _) => ("/", FORM),
            ("/find", Some("tides")) => ("/results/7", "<p>You looked for tides."),
            _ => ("/doc/1", "<article><p>The morning ferry is delayed by fog.</p></article>"),
        };
        Ok(Response::new(Page::new("", html).with_url(home().join(path).unwrap())))
    };
    let (end, seen) = run(from(&["ferry", "tides"]), &site);
    assert_eq!(end.unwrap(), Stop::Queries);
    assert!(seen.articles.iter().map(|article| &article.id).eq(["https://port.example/doc/1"]));
}
