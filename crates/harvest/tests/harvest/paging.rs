//! Getting from one page of results to the next.

use webmine_harvest::Template;

use crate::site::{Site, assert_whole, css, from, run};

#[test]
fn paging_is_followed_in_all_its_shapes() {
    for pager in [
        "<a href=LINK>下一页 &gt;</a>",
        "<link rel=next href=LINK>",
        "<form action=/jump><select name=do></select><button>&gt;</button></form><a href=LINK>»</a>",
        "<a href=/find?q=QUERY&amp;page=10>»</a><a href=LINK>[PAGE]</a>",
        "<a href=LINK><img alt='Next page'></a>",
        "<a href=https://elsewhere.test/>Next</a><a href=LINK>›</a>",
        "<form action=/find method=post><input name=q value=QUERY><button name=page value=PAGE>Next</button></form>",
        "<form action=/find><input type=hidden name=q value=QUERY><input type=submit name=page value=PAGE></form>",
    ] {
        assert_whole(
            from(&[]),
            &Site::new(move |l| format!("About 2 results{}{}", l.list(), l.pager(pager))),
        );
    }
}

#[test]
fn a_template_and_selectors_override_each_step() {
    let site = || Site {
        form: "Search needs scripts",
        ..Site::new(|l| format!("<nav>{}</nav>{}", l.list(), l.pager("<b><a href=LINK>onward</a></b>")))
    };
    let by =
        |template: &str| from(&[]).template(template.parse::<Template>().unwrap()).results(css("nav li"));
    assert_whole(by("https://port.example/find?q={query}&page={page}"), &site());
    assert_whole(by("https://port.example/find?q={query}").next(css("b")), &site());
    let settings = by("https://port.example/find?q={query}&from={offset}").words(vec!["ferry".into()]);
    let site = site();
    let (_, seen) = run(settings.queries(1).content(css("i")), &site);
    assert_eq!((&*site.asked()[1], &*seen.articles[0].text), ("/find?q=ferry&from=3", "No. 0"));
    for bad in ["https://port.example/", "file:///{query}", "https://{query}.example/"] {
        assert!(bad.parse::<Template>().is_err(), "{bad}");
    }
}
