//! The fast parser against stock html5ever, and at its limits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_dom::{Document, Edge, Error, Limits, Parser, Tag, parse_stock};

const NAMES: &str = "a b i font nobr p div span li ul dd h1 h2 table tr td th tbody caption col colgroup select \
    option form input button pre textarea title script style noscript noframes iframe xmp template svg math mi \
    annotation-xml foreignObject desc path html head body frameset frame br img image hr meta object ruby rt \
    my-Element blockquote DIV ol dl dt thead optgroup g clipPath marquee rb search dialog address isindex";
const ATTRIBUTES: &[&str] = &[
    "",
    "",
    "",
    " id=1",
    " id=2 ID=3",
    " a='1' b=\"2\"",
    " b=2 a=1",
    " type=hidden",
    " color=red",
    "/",
    " x/",
    " x=y/",
    " encoding='text/html'",
    " viewbox='0 1'",
    " viewBox=\"0 1\" refx=1",
    " xlink:href=#a",
    " href='?a&copy=1&amp;b&not;&lt'",
    " =a",
    " a = b",
    " a=>",
    " a\r\n='\r\n'",
    " a=\"1\"b",
    " 名='值'",
    " shadowrootmode=open",
];
const PIECES: &[&str] = &[
    "x",
    " ",
    "\n",
    "\r\n",
    "\r",
    " two words ",
    "中文",
    "&amp;",
    "&amp",
    "&notit;",
    "&notin;",
    "&#x4e2d;",
    "&#150;",
    "&#0;",
    "&#xD800;",
    "&#99999999999",
    "&#",
    "&",
    "&nvlt;",
    "&#32;",
    "<",
    "</",
    ">",
    "< p",
    "x</>",
    "<!--",
    "-->",
    "--!>",
    "-",
    "<!-->",
    "<!-- c -->",
    "<?pi?>",
    "<!x>",
    "</1>",
    "<![CDATA[",
    "]]>",
    "<!DOCTYPE html>",
    "<!doctype html public 'x'>",
    "\"",
    "'",
    "<script>",
    "</script>",
    "</script ",
    "<a ",
    "=",
    "\u{feff}",
];

fn markup(rare: &'static [&'static str]) -> impl Strategy<Value = String> {
    let name = || prop::sample::select(NAMES.split(' ').collect::<Vec<_>>());
    let piece = prop_oneof![
        20 => (name(), prop::sample::select(ATTRIBUTES)).prop_map(|(name, rest)| format!("<{name}{rest}>")),
        12 => name().prop_map(|name| format!("</{name}>")),
        20 => prop::sample::select(PIECES).prop_map(String::from),
        1 => prop::sample::select(rare).prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Misnested formatting in and around tables, which makes the builder copy and move elements.
fn tangle() -> impl Strategy<Value = String> {
    let pieces = [
        "<b>",
        "</b>",
        "<b a=1 b=2>",
        "<b b=2 a=1>",
        "<b a=2>",
        "<a href=1>",
        "<a href=2>",
        "</a>",
        "<i>",
        "</i>",
        "<p>",
        "</p>",
        "<div>",
        "</div>",
        "<table>",
        "</table>",
        "<tr>",
        "<td>",
        "</td>",
        "x",
        " ",
        " y",
        "<!doctype html>",
        "<select>",
        "<li>",
        "<span>",
        "</span>",
        "<br>",
        "<object>",
        "</object>",
        "<pre>",
        "\n",
        "</body>",
        "<!---->",
        "<form>",
        "</form>",
        "<h1>",
        "</h1>",
        "<button>",
        "<nobr>",
        "<svg>",
        "<input>",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..50).prop_map(|pieces| pieces.concat())
}

/// Mostly well-nested markup of a few names, in which the builder is seldom needed and then has to catch up.
fn nested() -> impl Strategy<Value = String> {
    let names = prop::collection::vec(prop::sample::select(NAMES.split(' ').collect::<Vec<_>>()), 2..10);
    let text = prop::sample::select(
        &["x", " ", "\r\n", "\r\n y\r\n", "<!--c-->", "&#32;", "<", "<!doctype html>"][..],
    );
    let step = (0..20_u8, any::<prop::sample::Index>(), prop::sample::select(ATTRIBUTES), text);
    (names, prop::collection::vec(step, 0..40)).prop_map(|(names, steps)| {
        let (mut html, mut open) = (String::new(), Vec::new());
        for (action, index, attributes, text) in steps {
            let name = match (open.last(), action) {
                (Some(&"table"), 0..6) => "tr",
                (Some(&"tr"), 0..6) => "td",
                (Some(&"select"), 0..6) => "option",
                _ => index.get(&names),
            };
            match action {
                0..9 => {
                    html += &format!("<{name}{attributes}>");
                    open.push(name);
                }
                9..13 => html += &format!("</{}>", open.pop().unwrap_or(name)),
                13..15 => html += &format!("</{name}>"),
                _ => html += text,
            }
        }
        html
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_tree_is_stock_html5evers(html in prop_oneof![markup(&["<plaintext>", "\0", "<a\0 b\0='\0'>"]), markup(&["x"]), tangle()]) {
        prop_assert_eq!(format!("{:?}", Document::parse(&html).unwrap()), format!("{:?}", parse_stock(&html).unwrap()));
    }

    #[test]
    fn so_it_is_where_the_builder_is_spared(html in nested()) {
        let document = Document::parse(&html).unwrap();
        prop_assert_eq!(format!("{document:?}"), format!("{:?}", parse_stock(&html).unwrap()));
        for node in document.nodes() {
            prop_assert_eq!(node.is_blank(), node.as_text().is_some_and(|text| text.trim_ascii().is_empty()));
        }
    }

    #[test]
    fn every_way_of_walking_agrees(html in tangle()) {
        let document = Document::parse(&html).unwrap();
        let (mut open, mut seen) = (Vec::new(), 0);
        for edge in document.root().walk() {
            match edge {
                Edge::Open(node) => {
                    prop_assert_eq!((node.id().index(), node.parent()), (seen, open.last().copied()));
                    prop_assert!(node.children().eq(node.descendants().filter(|below| below.parent() == Some(node))));
                    prop_assert!(node.next_sibling().is_none_or(|next| next.previous_sibling() == Some(node)));
                    seen += 1;
                    if node.is_element() || seen == 1 {
                        open.push(node);
                    }
                }
                Edge::Close(node) => prop_assert_eq!(open.pop(), Some(node)),
            }
        }
        prop_assert_eq!((seen, open.len()), (document.node_count(), 0));
    }
}

#[test]
fn spans_point_at_the_markup() {
    let html = "<p class=a>1 &lt; 2<!-- c --></p>";
    let document = Document::parse(html).unwrap();
    let p = document.find(Tag::P).unwrap();
    let spans: Vec<_> = [p].into_iter().chain(p.children()).map(|node| &html[node.span()]).collect();
    assert_eq!(spans, ["<p class=a>", "1 &lt; 2", "<!-- c -->"]);
}

#[test]
fn text_is_what_a_reader_sees() {
    let document = Document::parse("<p> a<b>b</b>\u{3000}c<script>no</script></p><p>d<br>e").unwrap();
    assert_eq!(document.body().unwrap().text(), "ab c d e");
}

#[test]
fn every_kind_of_white_space_reads_as_a_space() {
    for space in ('\0'..='\u{ffff}').filter(|c| c.is_whitespace()) {
        let html = format!("<b>a{space}b</b>{space}<b>c {space}d{space}</b>");
        assert_eq!(Document::parse(html).unwrap().root().text(), "a b c d", "{space:?}");
    }
}

#[test]
fn noscript_can_hold_elements() {
    let html = "<p><noscript><img src=a></noscript>";
    assert!(Document::parse(html).unwrap().find(Tag::Img).is_none());
    assert!(Parser::default().parse_noscript(true).parse(html).unwrap().find(Tag::Img).is_some());
}

#[test]
fn each_limit_refuses_by_name() {
    let limits =
        Limits { max_bytes: 9000, max_depth: 50, max_attributes: 100, max_nodes: 1000, max_steps: 20_000 };
    let attributes: String = (0..150).map(|n| format!(" a{n}")).collect();
    for (html, want) in [
        (" ".repeat(9001), Error::TooLarge(9000)),
        ("<div>".repeat(60), Error::TooDeep(50)),
        (format!("<p{attributes}>"), Error::TooManyAttributes(100)),
        (format!("<p><a href={}>{}", "a".repeat(1000), "<p>x".repeat(10)), Error::TooManyCopies(9000)),
        ("<br>".repeat(1001), Error::TooManyNodes(1000)),
        (format!("<svg>{}", "\0".repeat(1001)), Error::TooManyNodes(1000)),
        ("<div>".repeat(40) + &"</h1>".repeat(600), Error::TooManySteps(20_000)),
    ] {
        assert_eq!(Parser::default().limits(limits).parse(html).unwrap_err(), want);
    }
}

#[test]
fn documents_cross_threads() {
    let document = Document::parse("<title>Tides</title>").unwrap().into_owned();
    assert_eq!(std::thread::spawn(move || document.title()).join().unwrap().as_deref(), Some("Tides"));
}
