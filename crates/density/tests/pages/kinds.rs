//! Which pages are articles.

use webmine_density::{PageKind, revise_kinds};

use super::*;

#[test]
fn pages_that_are_no_article_say_so() {
    let links: String = (1..30)
        .map(|n| format!("<li><a href=/n/{n}>港口第{n}号泊位改造工程通过验收</a> 2025-04-{n}</li>"))
        .collect();
    let teasers: String = ENGLISH
        .iter()
        .cycle()
        .take(12)
        .enumerate()
        .map(|(n, text)| {
            format!(
                "<div><h2><a href=/n/{n}>News from the headland, part {n}</a></h2><p>{n}: {text}</p></div>"
            )
        })
        .collect();
    for (html, want) in [
        (format!("<title>本地_海岬网</title><ul>{links}</ul>"), PageKind::Index),
        (format!("<title>News | Gannet Times</title><h1>News</h1>{teasers}"), PageKind::Index),
        (
            english("", "<h1>Page not found</h1><p>Sorry, we looked everywhere. Try the search box.</p>"),
            PageKind::Error,
        ),
        (chinese("", "<p>抱歉，您访问的页面不存在或已被删除。</p>"), PageKind::Error),
        (
            english(
                "",
                &format!("{H1}<p>Please sign in to read this story.</p><form><input type=password></form>"),
            ),
            PageKind::LoginWall,
        ),
        (String::new(), PageKind::Empty),
    ] {
        let found = extract(&html);
        assert_eq!((found.kind, found.confidence < 0.5), (want, true), "{html}");
    }
    assert!(extract("<p>Page not found.</p>").article.text.contains("not found"));
}

#[test]
fn a_story_may_use_the_words_of_an_error() {
    for html in [
        format!("<title>走失渔船仍未找到</title><h1>走失渔船仍未找到</h1><p>搜救队连夜出海，但是仍然没有找到渔船的踪迹。</p><p>{}</p>", CHINESE[2]),
        format!(
            "<title>DROP LAMP</title><h1>DROP LAMP</h1><p>DROP LAMP removes a lamp from the tower, and only its owner may do so.</p>
            <p>With IF EXISTS, do not throw an error if the lamp does not exist. A notice is issued in this case.</p><p>{}</p>",
            ENGLISH[1]
        ),
        format!("<title>404 visitors on the first day</title><h1>404 visitors on the first day</h1>{}", paragraphs(&ENGLISH[..3])),
    ] {
        assert_eq!(extract(&html).kind, PageKind::Article, "{html}");
    }
}

#[test]
fn a_consent_wall_is_a_wall() {
    let text = "<p>We and our partners use cookies to measure audiences, and to show you advertising that suits your interests.</p>".repeat(3);
    for button in [
        "<button>I agree</button>",
        "<input type=submit value='Accept all'>",
        "<a href=/ok>Accept and continue</a>",
    ] {
        assert_eq!(
            extract(&format!("<title>Gannet Times</title><h1>Your choices</h1>{text}{button}")).kind,
            PageKind::LoginWall
        );
    }
}

#[test]
fn a_blogs_listings_are_told_from_its_posts() {
    let card = |n: usize, text: &str| {
        format!(
            "<article><h2><a href=/p/{n}>Notes from the headland, {n}</a></h2><time>2025-05-0{n}</time><div>{text}</div></article>"
        )
    };
    let blog = |title: &str, content: &str| {
        format!("<title>{title}</title><nav>{}</nav><main>{content}</main>", "<a href=/>Home</a> ".repeat(5))
    };
    let whole = paragraphs(&ENGLISH);
    for (html, want) in [
        (blog("Keeper's Log", &(card(1, &whole) + &card(2, &whole.replace("the", "a")))), PageKind::Index),
        (blog("tides | Keeper's Log", &format!("<h1>tides</h1>{}", card(1, ENGLISH[0]))), PageKind::Index),
        (blog("Notes from the headland, 1 | Keeper's Log", &card(1, &whole)), PageKind::Article),
        (
            blog(
                "Lamp fuse | Keeper's Log",
                "<article><h1>Lamp fuse</h1><time>2025-05-01</time><pre>fuse --reset</pre></article>",
            ),
            PageKind::Article,
        ),
        (
            blog(
                "Best boots | Keeper's Log",
                &format!("<h1>Best boots</h1>{whole}{}{}", card(1, ENGLISH[0]), card(2, ENGLISH[1])),
            ),
            PageKind::Article,
        ),
    ] {
        assert_eq!(extract(&html).kind, want, "{html}");
    }
}

#[test]
fn a_sites_other_pages_settle_doubtful_ones() {
    let title = |n: usize| format!("Notes from the headland, part {n}");
    let post = |title: &str, body: &str| {
        english("", &format!("<div class=post><h1>{title}</h1><div class=copy>{body}</div></div>"))
            .replace("Lighthouse to open in June", title)
    };
    let mut pages: Vec<String> = (0..6).map(|n| post(&title(n), &paragraphs(&ENGLISH))).collect();
    pages.push(post("Tide table", "<p>High at six</p><p>Low at noon</p>"));
    let digest: String =
        (0..4).map(|n| format!("<p><a href=/{n}>{}</a></p><p>{}</p>", title(n), ENGLISH[n])).collect();
    pages.push(english("", &format!("<h1>Notes of this spring</h1><div>{digest}</div>")));
    let found: Vec<_> = pages.iter().map(|html| extract(html)).collect();
    assert_eq!((found[6].kind, found[7].kind), (PageKind::Index, PageKind::Article));

    let outlines: Vec<_> = found.into_iter().map(|found| found.outline).collect();
    let mut want = vec![PageKind::Article; 7];
    want.push(PageKind::Index);
    assert_eq!(revise_kinds(&outlines), want);
    assert_eq!(revise_kinds(&outlines[6..]), [PageKind::Index, PageKind::Article]);
}
