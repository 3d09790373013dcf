//! Finding a search form, and what is sent through it.

use webmine_core::{Encoding, Page, Request, Response};
use webmine_dom::Document;
use webmine_harvest::{Error, Form, Harvester, Stop};

use crate::site::{FORM, Site, closure, css, from, home, line, parameter, plain, run, table};

fn search(html: &str, selector: Option<&str>) -> Option<String> {
    let page = Document::parse(html).unwrap().with_url(home());
    let form = selector.map_or_else(|| Form::find(&page), |selector| Form::select(&page, &css(selector)));
    form.map(|form| line(&form.request("渡轮")))
}

#[test]
fn search_forms_are_sent_as_a_browser_would() {
    for (html, request) in [
        ("<form action=/find?old=1><input name=q value=x></form>", "/find?q=%E6%B8%A1%E8%BD%AE"),
        ("<FORM METHOD=Post accept-charset=gb2312><input type=SEARCH name=w></FORM>", "/ POST w=%B6%C9%C2%D6"),
        ("<table><form action=s accept-charset=gbk><tr><td><input name=kw></td></tr></form></table>", "/s?kw=%B6%C9%C2%D6"),
        ("<form id=f action=s accept-charset=gbk></form><input form=f name=q>", "/s?q=%B6%C9%C2%D6"),
        (
            "<form action=s accept-charset=gbk><input type=hidden name=t value='a b'><input name=from><input name=x title=搜索>
             <input type=checkbox name=no><input type=radio name=r value=1 checked><input name=off disabled>
             <select name=in><option>all<option value=2>two</select><button name=go value=1>Go</button>
             <input type=submit name=lucky></form>",
            "/s?t=a+b&from=&x=%B6%C9%C2%D6&r=1&in=all&go=1",
        ),
        (
            "<form action=in><input name=q><input type=password name=p></form>
             <form action=/comments/search accept-charset=gbk><input name=w><input type=image name=i></form>",
            "/comments/search?w=%B6%C9%C2%D6&i.x=0&i.y=0",
        ),
    ] {
        assert_eq!(search(html, None).as_deref(), Some(request), "{html}");
    }
}

#[test]
fn other_forms_are_never_sent() {
    for html in [
        "<form action=/search><input name=q><input type=password name=p></form>",
        "<form><input name=q><input type=email name=e></form>",
        "<form><input name=keywords><textarea name=t></textarea></form>",
        "<form action=/login><input name=s></form>",
        "<form><input name=q><button>Sign up</button></form>",
        "<form><input name=keyword><input type=submit value=订阅></form>",
        "<form><input name=q><input type=hidden name=action value=delete></form>",
        "<form class=search-page><input name=email><input type=submit value=Go></form>",
        "<form action=/research><input name=city></form>",
        "<form action=https://engine.test/search><input name=q></form>",
        "<form action=javascript:go()><input name=q></form>",
    ] {
        assert_eq!(search(html, None), None, "{html}");
    }
    let html =
        "<form id=a><input name=u><input type=password></form><form id=b><input name=x><input name=y></form>";
    assert_eq!(search(html, Some("#a")), None);
    assert!(search(html, Some("#b")).unwrap().starts_with("/?x=%"));
    assert!(search(html, Some("[name=y]")).unwrap().starts_with("/?x=&y=%"));
    let site = Site { form: "<form action=/login><input name=q></form>", ..Site::new(plain) };
    assert!(matches!(run(from(&["ferry"]), &site).0, Err(Error::NoForm { .. })) && site.asked().is_empty());
}

#[test]
fn a_gbk_site_is_asked_in_gbk_from_its_own_words() {
    let site = |request: &Request| {
        let html = match &*line(request) {
            "/" => {
                "<p>港口 港口<form method=post action=so><input name=w><input type=submit value=搜索></form>"
            }
            "/so POST w=%B8%DB%BF%DA" => "<a href=/show?id=1&w=港口>港口今晨恢复通航</a>",
            _ => "<p>港口今晨恢复通航，首班渡轮七点开出。",
        };
        let bytes = Encoding::for_label(b"gbk").unwrap().encode(html).0;
        Ok(Response::new(Page::new("", bytes).with_content_type("text/html; charset=gb2312")))
    };
    let (_, seen) = run(Harvester::default().queries(1), &site);
    assert_eq!(seen.articles[0].id, "https://port.example/show?id=1");
    assert_eq!(seen.articles[0].text, "港口今晨恢复通航，首班渡轮七点开出。");
}

#[test]
fn a_bare_page_starts_from_common_words_in_its_language_and_then_the_other() {
    for (form, words) in [
        (FORM, ["time", "people", "中国"]),
        ("<html lang=zh-CN><form><input name=q>", ["中国", "工作", "time"]),
    ] {
        let (_, seen) = run(Harvester::default().queries(3), &Site { form, ..Site::new(plain) });
        assert!(seen.steps.iter().map(|step| &step.query).eq(words), "{:?}", seen.steps);
    }
}

#[test]
fn a_form_of_lists_alone_is_sent_with_every_choice() {
    let form = "<form action=/by><select name=year><option>2024<option>2025</select><select name=sort><option>a<option>b</select>
        <select name=kind><option value=''>All<option>渡轮<option value='a&b'>Both</select></form>";
    let site = closure(|request| {
        let (Some(year), Some(kind)) = (parameter(request, "year"), parameter(request, "kind")) else {
            return Ok(form.into());
        };
        Ok(table(&[usize::from(year == "2025") + 2 * usize::from(kind == "a&b")], false))
    });
    let (end, seen) = run(Harvester::default(), &site);
    assert_eq!(
        (end.unwrap(), seen.articles.len(), &*seen.steps[0].query),
        (Stop::Words, 4, "year=2024&kind=渡轮")
    );
    assert_eq!(
        search(
            "<form method=post><select name=size><option>S<option>M</select><button>Add to cart</button></form>",
            None
        ),
        None
    );
}
