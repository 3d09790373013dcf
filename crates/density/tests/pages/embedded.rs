//! Bodies that are in the source but outside the markup.

use serde_json::json;
use webmine_density::PageKind;

use super::*;

const TITLE: &str = "Lighthouse to open in June";
const OTHER: &str = "The harbour board met again on Monday to discuss the dredging contract, but put off a decision until the survey of the inner basin is complete. It will meet next in July.";

fn percent_encoded(text: &str) -> String {
    text.bytes()
        .map(
            |byte| {
                if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") }
            },
        )
        .collect()
}

/// JSON as a script may hold it.
fn safe(value: serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

#[test]
fn a_body_in_any_data_is_found() {
    let body = paragraphs(&ENGLISH);
    let more = json!([{"title": "Board delays dredging again", "blurb": OTHER.repeat(4)}, {"title": "Quiet week for the fleet", "blurb": OTHER}]);
    let state = json!({"a": {"b": {"k1": TITLE, "k2": body}}, "more": more});
    let blocks = ENGLISH.map(|text| {
        let (start, end) = text.split_at(30);
        json!({"_type": "block", "style": "normal", "children": [{"_type": "span", "text": start}, {"marks": ["em"], "text": end}]})
    });
    let tree = ENGLISH.map(|text| json!(["$", "p", null, {"className": "my-4 text-lg leading-7", "children": [&text[..4], ["$", "b", "k", {"children": &text[4..]}]]}]));
    let rows = format!(
        "1:I[\"x\",[]]\n4:{}\n",
        json!(["$", "div", null, {"children": [["$", "h1", null, {"children": TITLE}], ["$", "div", null, {"children": tree}]]}])
    );
    let pushed = |rows: &str| {
        let pieces = [&rows[..150], &rows[150..]];
        pieces
            .map(|piece| format!("<script>self.__next_f.push([1,{}])</script>", safe(piece.into())))
            .concat()
    };
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    for data in [
        format!("<script type=application/json>{}</script>", safe(state.clone())),
        format!("<script>window.s = JSON.parse({});</script>", safe(state.to_string().into())),
        format!("<script type=application/json>{}</script>", percent_encoded(&state.to_string())),
        format!("<script>show(decodeURIComponent('{}'))</script>", percent_encoded(&body)),
        format!(
            "<script>window.n=(function(a,b){{return {{data:[{{x:a,t:'{TITLE}',c:`{}`}}]}}}}(null,1))</script>",
            ENGLISH.join("\n\n")
        ),
        format!(
            "<script type=application/json>{}</script>",
            safe(json!([{"post": 1}, {"t": 2, "c": 3}, TITLE, body]))
        ),
        format!("<script type=application/json>{}</script>", safe(json!({"title": TITLE, "body": blocks}))),
        format!("<script>var page = {};</script>", json!({"headline": TITLE, "paragraphs": ENGLISH})),
        format!("<script>var c = \"{}\";</script>", escaped(&body)),
        pushed(&rows),
        pushed(&format!("7:T{:x},{body}8:{}\n", body.len(), json!({"title": TITLE, "html": "$7"}))),
        format!("<div data-page=\"{}\"></div>", escaped(&state.to_string())),
        format!("<textarea hidden>{}</textarea>", escaped(&body)),
        format!("<template id=t><div>{body}</div></template>"),
        format!("<script type=text/template>{body}</script>"),
        format!("<code hidden><!--{body}--></code>"),
        format!(
            "<script>{}</script>",
            ENGLISH.map(|text| format!("document.write('<p>{text}</p>');")).concat()
        ),
    ] {
        for shell in ["<div id=app></div>", H1] {
            assert_body(&english("", &format!("{shell}{data}")), &ENGLISH);
        }
    }
}

#[test]
fn a_shell_takes_its_facts_from_the_data() {
    let state = json!({"info": {"title": "北岬灯塔六月开放", "authorName": "林晓", "publish_time": 1_746_188_100,
        "content": format!("{}<img src=/lamp.jpg>{}", paragraphs(&CHINESE[..1]), paragraphs(&CHINESE[1..]))}});
    let found = extract(&format!(
        "<title>海岬头条</title><div id=root></div><script>var s = {};</script>",
        safe(state)
    ));
    let article = &found.article;
    assert_eq!((article.title.as_str(), article.author.as_deref()), ("北岬灯塔六月开放", Some("林晓")));
    assert_eq!(article.published.unwrap().to_string(), "2025-05-02T20:15:00+08:00");
    assert_eq!((article.text.as_str(), found.images().count()), (CHINESE.join("\n").as_str(), 1));
}

#[test]
fn a_teaser_gives_way_to_its_whole_text() {
    let teaser = format!("{H1}<div>{}<a href=#>Read on</a></div>", paragraphs(&ENGLISH[..2]));
    for data in [
        format!(
            "<script type=application/ld+json>{}</script>",
            json!({"@type": "Article", "articleBody": ENGLISH.join("\n")})
        ),
        format!("<script>var s = {};</script>", safe(json!({"x": paragraphs(&ENGLISH)}))),
    ] {
        assert_body(&english(&data, &teaser), &ENGLISH);
    }
}

#[test]
fn other_data_is_not_the_body() {
    let consent = "We and our partners use cookies on your device to personalise advertising. You may withdraw your consent. ".repeat(6);
    let remarks: Vec<_> = (1..8).map(|day| json!({"at": format!("2025-05-0{day}"), "text": format!("I saw the lighthouse open in June. {OTHER}")})).collect();
    let data = json!({"next": {"title": "Board delays dredging again", "html": paragraphs(&[OTHER; 6])}, "cmp": consent, "remarks": remarks});
    let script = format!("<script>var s = {};</script>", safe(data));
    assert_body(&english(&script, &format!("{H1}<div>{}</div>", paragraphs(&ENGLISH[..2]))), &ENGLISH[..2]);
    let links: String =
        (1..9).map(|n| format!("<h3><a href=/{n}>News from the headland, part {n}</a></h3>")).collect();
    assert_eq!(extract(&format!("<title>Gannet Times</title>{links}{script}")).kind, PageKind::Index);
}
