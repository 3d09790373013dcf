use webmine_core::{Fetch, FetchError, Request, Response};

use super::*;

#[test]
fn markdown_keeps_the_structure() {
    let [first, second, third, fourth] = ENGLISH;
    let content = format!(
        "<article>{H1}<div class=entry-content><p>{}</p><h2>What has changed</h2><p>{second}</p>
        <ol><li>The lantern room has new glass all round.<ul><li>One pane is still the original.</ul><li>The stair has a rail on both sides.</ol>
        <table><tr><th>Month<th>Tours<tr><td>June<td>40<tr><td>July<td></table><p>{third}</p>
        <pre>tides --port gannet\n  --days 7</pre><blockquote><p>It is the best view on this coast, and nobody has seen it for years.</blockquote><p>{fourth}</p></div></article>",
        first.replace("Gannet Point", "<a href=/point>Gannet Point</a>")
    );
    let found = extract(&english("", &content));
    let want = [
        &first.replace("Gannet Point", "[Gannet Point](https://www.gannet.example/point)"),
        "## What has changed",
        second,
        "1. The lantern room has new glass all round.\n    - One pane is still the original.\n2. The stair has a rail on both sides.",
        "| Month | Tours |\n| --- | --- |\n| June | 40 |\n| July |  |",
        third,
        "```\ntides --port gannet\n  --days 7\n```",
        "> It is the best view on this coast, and nobody has seen it for years.",
        fourth,
    ];
    assert_eq!(found.markdown(), want.join("\n\n"));
    assert!(found.article.text.contains("\nMonth\tTours\nJune\t40\n"));
}

fn paginated(texts: &[&str], pager: &str) -> String {
    chinese("", &format!("{H1_ZH}<div>2025-05-02</div><div>{}</div><div>{pager}</div>", paragraphs(texts)))
}

/// Serves one page at every address.
struct Everywhere(String);

impl Fetch for Everywhere {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        Ok(Response::new(Page::new("", self.0.as_str()).with_url(request.url.clone())))
    }
}

#[test]
fn pages_are_joined_once_without_their_repeated_lead() {
    let [lead, first, second, third] = CHINESE;
    let mut found = extract(&paginated(&[lead, first], "<a href=lighthouse-opens_2.html>2</a>"));
    assert_eq!(found.next_page.as_deref(), Some("https://www.gannet.example/news/lighthouse-opens_2.html"));
    let last = Everywhere(paginated(&[lead, second, third], "<a href=lighthouse-opens.html>下一页</a>"));
    Extractor::default().join_pages(&mut found, &last).unwrap();
    assert_eq!((found.article.text, found.next_page), (CHINESE.join("\n"), None));
}

#[test]
fn another_article_or_site_is_not_joined() {
    assert_eq!(extract(&paginated(&CHINESE, "<a href=ferry.html rel=next>下一篇</a>")).next_page, None);
    let mut found = extract(&paginated(&CHINESE[..2], "<a href=//other.example/2>下一页</a>"));
    Extractor::default().join_pages(&mut found, &Everywhere(paginated(&CHINESE[2..], ""))).unwrap();
    assert_eq!(found.article.text, CHINESE[..2].join("\n"));
}

#[test]
fn an_article_always_has_an_id() {
    use webmine_dom::Document;

    let extractor = Extractor::default();
    let [first, second] = [0, 1].map(|n| extractor.extract_str(ENGLISH[n]).unwrap().article.id);
    assert!(!first.is_empty() && first != second);
    let id = |document: Document| extractor.extract_document(&document).article.id;
    assert_eq!(id(Document::from_page(&page("a")).unwrap()), "page");
    let url = "https://reader:secret@gannet.example/a".parse().unwrap();
    assert_eq!(id(Document::parse("a").unwrap().with_url(url)), "https://gannet.example/a");
}
