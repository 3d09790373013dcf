use webmine_core::Zone;
use webmine_density::DateSource;

use super::*;

fn linked(members: &str) -> String {
    format!(r#"<script type="application/ld+json">{{"@type":"NewsArticle",{members}}}</script>"#)
}

#[test]
fn the_headline_has_no_sites_name() {
    let body = paragraphs(&ENGLISH);
    for (html, want) in [
        (
            format!(
                "<title>Tides - and how to read them | Gannet Times</title><h1><a href=/>Gannet Times</a></h1><h2>Tides - and how to read them</h2>{body}"
            ),
            "Tides - and how to read them",
        ),
        (
            format!("<title>Lighthouse to open in June - Gannet Times</title>{body}"),
            "Lighthouse to open in June",
        ),
        (
            english("", &format!("<h1><span>Heritage:</span> Lighthouse to open in June</h1>{body}")),
            "Lighthouse to open in June",
        ),
        (
            english("", &format!("<h1>After sixty years, the lamp room opens again</h1>{body}")),
            "After sixty years, the lamp room opens again",
        ),
        (chinese("", &format!("<div>北岬灯塔六月开放</div>{}", paragraphs(&CHINESE))), "北岬灯塔六月开放"),
    ] {
        assert_eq!(extract(&html).article.title, want);
    }
}

#[test]
fn the_time_is_that_of_publication() {
    use DateSource::*;
    let modified = "<meta property=article:modified_time content=2025-06-09T10:00:00Z>";
    let both = format!("{modified}<meta property=article:published_time content=2025-05-02T08:15:00+01:00>");
    let en = |head: &str, byline: &str| {
        english(head, &format!("{H1}<div>{byline}</div><div>{}</div>", paragraphs(&ENGLISH)))
    };
    let zh = |head: &str, byline: &str| {
        chinese(
            head,
            &format!(
                "<div>今天是2025年9月1日</div>{H1_ZH}<div>{byline}</div><div>{}</div>",
                paragraphs(&CHINESE)
            ),
        )
    };
    for (html, want, source) in [
        (en(&both, "June 9, 2025"), "2025-05-02T08:15:00+01:00", Meta),
        (
            en(&linked(r#""dateModified":"2025-06-09","datePublished":"2025-05-02""#), ""),
            "2025-05-02",
            JsonLd,
        ),
        (en(modified, "Updated 9 June 2025, published 2 May 2025"), "2025-05-02", Text),
        (
            en("", "<time datetime=2025-05-02T08:15-04:00>Friday</time>"),
            "2025-05-02T08:15:00-04:00",
            Attribute,
        ),
        (en("<link rel=canonical href=/2025/05/02/lighthouse>", ""), "2025-05-02", Url),
        (en(modified, ""), "2025-06-09T10:00:00Z", Modified),
        (zh("", "2025年5月2日 晚上8:15"), "2025-05-02T20:15:00+08:00", Text),
        (
            zh(&linked(r#""datePublished":"2025-05-02T20:15:00Z""#), "2025-05-02 20:15"),
            "2025-05-02T20:15:00+08:00",
            Text,
        ),
        (
            zh("<script>var publishTime = '2025-05-02 20:15';</script>", ""),
            "2025-05-02T20:15:00+08:00",
            Script,
        ),
    ] {
        let found = extract(&html);
        assert_eq!(
            (found.article.published.map(|time| time.to_string()).as_deref(), found.published_from),
            (Some(want), Some(source)),
            "{html}"
        );
    }
    assert_eq!(extract(&zh("", "")).article.published, None);
    assert_eq!(extract(&en("", "01/02/2025")).article.published, None, "ambiguous");
    let in_utc = Extractor::default().zone(Zone::UTC).extract(&page(&zh("", "2025-05-02 20:15"))).unwrap();
    assert_eq!(in_utc.article.published.unwrap().to_string(), "2025-05-02T20:15:00Z");
}

#[test]
fn the_outlet_is_apart_from_the_credit() {
    let content = format!(
        "{H1_ZH}<div>2025-05-02 来源：<a href=//b.example>南岸晨报</a> 作者：林晓</div><div>{}</div>",
        paragraphs(&CHINESE)
    );
    let article = extract(&chinese("", &content)).article;
    let facts = [article.source, article.credit, article.author, article.language];
    assert_eq!(facts, ["gannet.example", "南岸晨报", "林晓", "zh"].map(|fact| Some(fact.to_owned())));
    let saved = Extractor::default().extract(&Page::new("saved", chinese("", &content))).unwrap();
    assert_eq!((saved.article.source.as_deref(), saved.article.url), (Some("海岬网"), None));
}

#[test]
fn english_bylines_are_read() {
    let body = paragraphs(&ENGLISH);
    for (head, byline, want) in [
        (
            linked(r#""headline":"x","author":[{"name":"Ada Roe"},{"name":"Tom Finch"}]"#),
            "",
            "Ada Roe, Tom Finch",
        ),
        ("<meta name=author content='By Ada Roe'>".into(), "", "Ada Roe"),
        (String::new(), "By Ada Roe | 2 May 2025", "Ada Roe"),
        (String::new(), "Words: <a rel=author href=/ada>Ada Roe</a>", "Ada Roe"),
    ] {
        assert_eq!(
            extract(&english(&head, &format!("{H1}<div>{byline}</div><div>{body}</div>")))
                .article
                .author
                .as_deref(),
            Some(want)
        );
    }
}

#[test]
fn pictures_are_the_bodys_own() {
    let [first, second, ..] = ENGLISH;
    let content = format!(
        "<img src=/logo.png><article>{H1}<figure><img src='data:image/gif;base64,R0' data-src=lamp.jpg alt='The lamp'></figure><p>{first}</p>
        <img src=/dot.gif width=1><picture><source srcset='/stair.webp 2x'><img></picture><p>{second}</p></article><aside><img src=/boots.jpg></aside>"
    );
    let found = extract(&english("<link rel=canonical href=/l>", &content));
    let urls: Vec<_> = found.images().map(|image| image.url.as_str()).collect();
    assert_eq!(urls, ["https://www.gannet.example/news/lamp.jpg", "https://www.gannet.example/stair.webp"]);
    assert_eq!(found.lead_image.as_deref(), Some(urls[0]));
    assert_eq!(found.canonical.as_deref(), Some("https://www.gannet.example/l"));
    let shared = extract(&english("<meta property=og:image content=/wide.jpg>", &content));
    assert_eq!(shared.lead_image.as_deref(), Some("https://www.gannet.example/wide.jpg"));
}
