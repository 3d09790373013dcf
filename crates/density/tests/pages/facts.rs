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
        (
            format!(
                "<title>Lamp | The Keeper's Handbook</title><h1>The Keeper's Handbook</h1><h2>Lamp</h2>{body}"
            ),
            "Lamp",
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

fn published(page: &Page) -> Option<String> {
    Extractor::default().extract(page).unwrap().article.published.map(|time| time.to_string())
}

#[test]
fn other_things_dates_are_not_the_articles() {
    let meta = "<meta property=article:published_time content=2025-05-02>";
    let body = paragraphs(&ENGLISH);
    let lead = "<p>The lamp went out for the last time on March 3, 1965.</p>";
    let list =
        "<ul><li><a href=/1>Board delays the dredging contract for another year</a> 3 March 2013</li></ul>";
    for (head, content, want) in [
        (meta, format!("{H1}<div>{lead}{body}</div>"), Some("2025-05-02")),
        (meta, format!("{H1}{list}<div>{body}</div>"), Some("2025-05-02")),
        ("", format!("{H1}<div>{lead}{body}</div>{list}"), None),
        (
            r#"<script type=application/ld+json>{"@type":"WebPage","dateCreated":"2025-04-01","datePublished":"2025-05-02"}</script>"#,
            format!("{H1}{body}"),
            Some("2025-05-02"),
        ),
    ] {
        assert_eq!(published(&page(&english(head, &content))).as_deref(), want, "{content}");
    }
}

#[test]
fn split_partial_and_scripted_times_are_read() {
    let html = |byline: &str| chinese("", &format!("{H1_ZH}{byline}<div>{}</div>", paragraphs(&CHINESE)));
    for (byline, want) in [
        ("<div><p>02</p><p>2025-05</p></div>", "2025-05-02"),
        ("<div><p>2</p><p>May</p><p>2025</p></div>", "2025-05-02"),
        ("<div><b>02</b><i>2025-05</i></div>", "2025-05-02"),
        ("<div><span title='2025-05-02 20:15'>3小时前</span></div>", "2025-05-02T20:15:00+08:00"),
        ("<div><p>05月02日</p><p>2025</p></div>", "2025-05-02"),
        ("<div>民國114年5月2日 下午3點半</div>", "2025-05-02T15:30:00+08:00"),
        ("<script>var oriCreateTime = '1746188100';</script>", "2025-05-02T20:15:00+08:00"),
        ("<script>var now = 1746988100, ct = \"1746188100\";</script>", "2025-05-02T20:15:00+08:00"),
        (
            "<link rel=canonical href=/2025/05/lamp.html><div>05-02 20:15 来源：海岬网</div>",
            "2025-05-02T20:15:00+08:00",
        ),
    ] {
        assert_eq!(published(&page(&html(byline))).as_deref(), Some(want), "{byline}");
    }
    for (byline, want) in [
        ("3小时前", "2025-05-02T17:15:00+08:00"),
        ("昨天 09:30", "2025-05-01T09:30:00+08:00"),
        ("12月30日", "2024-12-30"),
    ] {
        let page = page(&html(&format!("<div>{byline} 来源：海岬网</div>")));
        assert_eq!(published(&page), None);
        assert_eq!(
            published(&page.with_fetched("2025-05-02T12:15:00Z".parse().unwrap())).as_deref(),
            Some(want)
        );
    }
}

#[test]
fn a_title_that_only_names_the_site_gives_way() {
    let body = paragraphs(&CHINESE);
    for top in [
        "<h1>海岬日报</h1><div><a href=/1>上一版</a></div><div>第03版</div><div>2025年5月2日</div><h3>北岬灯塔六月开放</h3>",
        "<div><b>北岬灯塔六月开放</b></div><div>本报记者 林晓</div>",
        "<div class=f1>北岬灯塔六月开放</div>",
    ] {
        assert_eq!(
            extract(&format!("<title>海岬日报</title>{top}<div>{body}</div>")).article.title,
            "北岬灯塔六月开放"
        );
    }
}

#[test]
fn authors_are_whole_and_are_names() {
    let graph = r##"<script type=application/ld+json>{"@graph":[{"@type":"Article","headline":"x","author":{"@id":"#a"}},{"@type":"Person","@id":"#a","name":"Ada Roe"}]}</script>"##;
    for (head, byline, want) in [
        (graph, "", Some("Ada Roe")),
        (
            "<meta name=author content='Ada Roe'><meta name=author content='Tom Finch'>",
            "",
            Some("Ada Roe, Tom Finch"),
        ),
        (
            "",
            "<span class=byline>By</span> <a rel=author href=/a>Ada Roe</a> &amp; <a rel=author href=/t>Tom Finch</a>",
            Some("Ada Roe, Tom Finch"),
        ),
        ("", "<div class=author>By</div><div>Ada Roe</div>", Some("Ada Roe")),
        ("", "<span class=author>举报</span>", None),
    ] {
        let html = english(head, &format!("{H1}<div>{byline}</div><div>{}</div>", paragraphs(&ENGLISH)));
        assert_eq!(extract(&html).article.author.as_deref(), want, "{head}{byline}");
    }
}

#[test]
fn a_saved_page_keeps_its_address() {
    for note in [
        "saved from url=(0026)https://gannet.example/n/1",
        "\n Page saved with SingleFile \n url: https://gannet.example/n/1 \n",
    ] {
        let html = format!("<!DOCTYPE html><!--{note}-->{}", english("", H1));
        let article = Extractor::default().extract_str(&html).unwrap().article;
        assert_eq!(article.url.as_deref(), Some("https://gannet.example/n/1"));
    }
}
