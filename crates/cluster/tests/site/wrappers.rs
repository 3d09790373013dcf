use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use webmine_cluster::{Error, Example, Problem, Scraper, Wrapper};
use webmine_core::Page;

use crate::{Site, frame, stored, url};

fn product(name: &str, rows: &[(&str, &str)]) -> Page {
    let rows: String = rows.iter().map(|(label, value)| format!("<tr><td>{label}<td>{value}")).collect();
    let main = format!(
        "<div class=product><h1>{name}</h1><table class=facts>{rows}</table><p class=note>Ships soon.</div>"
    );
    Page::new(name, frame("Shop", &main))
}

fn teas() -> [Page; 3] {
    [
        product(
            "Longjing",
            &[("Origin", "Hangzhou"), ("Price", "¥128"), ("Phone", "0571-1111"), ("Fax", "0571-2222")],
        ),
        product(
            "Keemun",
            &[("Origin", "Huangshan"), ("Price", "¥75"), ("Phone", "0559-3333"), ("Fax", "0559-4444")],
        ),
        product(
            "Pu'er",
            &[("Origin", "Menghai"), ("Price", "¥210"), ("Phone", "0691-5555"), ("Fax", "0691-6666")],
        ),
    ]
}

fn examples<'a>(pages: &'a [Page], names: &[&str], values: &[&[&str]]) -> Vec<Example<'a>> {
    let example = |(page, values): (_, &&[&str])| {
        names
            .iter()
            .zip(*values)
            .fold(Example::new(page), |example, (name, value)| example.field(*name, *value))
    };
    pages.iter().zip(values).map(example).collect()
}

fn tea_wrapper() -> Wrapper {
    let values: [&[&str]; 2] =
        [&["Longjing", "Hangzhou", "¥128", "0571-1111"], &["Keemun", "Huangshan", "¥75", "0559-3333"]];
    let learned =
        Wrapper::learn(&examples(&teas(), &["name", "origin", "price", "phone"], &values), &[]).unwrap();
    assert_eq!(learned.problems, []);
    learned.wrapper
}

fn values(wrapper: &Wrapper, page: &Page) -> Vec<String> {
    wrapper
        .scrape(page)
        .unwrap()
        .fields
        .iter()
        .map(|(_, value)| value.map_or("-".into(), ToString::to_string))
        .collect()
}

#[test]
fn rules_follow_labels_through_moved_missing_and_empty_rows() {
    let wrapper = tea_wrapper();
    let (origin, price, phone, fax) =
        (("Origin", "Anxi"), ("Price", "¥88"), ("Phone", "0595-7"), ("Fax", "0595-8"));
    for (rows, expected) in [
        (&[phone, ("Weight", "50 g"), origin, price][..], ["Oolong", "Anxi", "¥88", "0595-7"]),
        (&[origin, price, fax], ["Oolong", "Anxi", "¥88", "-"]),
        (&[("Origin", ""), ("Grade", "First"), price, phone], ["Oolong", "-", "¥88", "0595-7"]),
        (
            &[("ORIGIN:", "<a href=/>Anxi</a>, Fujian"), ("Price", "sold out"), phone],
            ["Oolong", "Anxi, Fujian", "-", "0595-7"],
        ),
    ] {
        assert_eq!(values(&wrapper, &product("Oolong", rows)), expected);
    }
    assert_eq!(wrapper.scrape(&product("Oolong", &[origin, price])).unwrap().missing, ["phone"]);
}

#[test]
fn a_page_of_another_kind_gives_no_values() {
    let list = Page::new("list", frame("Shop", "<h1>All teas</h1><table><tr><td>Keemun<td>¥75</table>"));
    let pages = teas();
    let names_only =
        Wrapper::learn(&examples(&pages, &["name"], &[&["Longjing"], &["Keemun"]]), &[]).unwrap().wrapper;
    for wrapper in [tea_wrapper(), names_only] {
        let scraped = wrapper.scrape(&list).unwrap();
        assert!(!scraped.fits && scraped.fields.iter().all(|(_, value)| value.is_none()));
        assert_eq!(wrapper.scrape(&pages[2]).unwrap().get("name"), Some("Pu'er"));
    }
}

#[test]
fn a_value_that_is_not_on_its_page_is_named_and_the_rest_are_used() {
    let pages = teas();
    let learned =
        Wrapper::learn(&examples(&pages, &["origin"], &[&["Hangzhou"], &["Atlantis"]]), &[]).unwrap();
    assert_eq!(
        learned.problems,
        [Problem::NotOnPage { page: "Keemun".into(), field: "origin".into(), value: "Atlantis".into() }]
    );
    assert_eq!(values(&learned.wrapper, &pages[2]), ["Menghai"]);

    let error = Wrapper::learn(&examples(&pages, &["origin"], &[&["Atlantis"]]), &[]).unwrap_err();
    assert!(error.to_string().contains("\"Atlantis\""), "{error}");
}

#[test]
fn values_are_cut_from_longer_texts_attributes_paragraphs_and_columns() {
    let page = |i: usize, info: &str, columns: [&str; 4]| {
        let [a, b, c, d] = columns;
        let html = format!(
            "<div class=info>{info}</div><img class=photo src=/p{i}.jpg><div class=text><p>First {i}.<p>Second <b>{i}</b>.</div>\
             <table><tr><th>{a}<th>{b}<tr><td>{c}<td>{d}</table>"
        );
        Page::new(i.to_string(), html).with_url(url("/"))
    };
    let pages = [
        page(1, "来源：海港日报 作者：林月 2025-03-01", ["Wind", "Sky", "North", "Clear"]),
        page(2, "来源：晚报&nbsp; 作者：王小明 2025-03-02", ["Sky", "Wind", "Grey", "East"]),
        page(3, "作者：陈东 来源：渔业周刊 2025-04-11", ["Sky", "Wind", "Rain", "South"]),
    ];
    let shown: [&[&str]; 2] = [
        &["海港日报", "林月", "https://harbour.example/p1.jpg", "First 1.\nSecond 1.", "North"],
        &["晚报", "王小明", "https://harbour.example/p2.jpg", "First 2. Second 2.", "East"],
    ];
    let wrapper =
        Wrapper::learn(&examples(&pages, &["source", "author", "photo", "text", "wind"], &shown), &[])
            .unwrap()
            .wrapper;
    assert_eq!(
        values(&wrapper, &pages[2]),
        ["渔业周刊", "陈东", "https://harbour.example/p3.jpg", "First 3. Second 3.", "South"],
        "{wrapper}"
    );
}

#[test]
fn a_field_shown_as_absent_is_optional() {
    let pages =
        [teas()[0].clone(), product("Oolong", &[("Origin", "Anxi"), ("Price", "¥88"), ("Fax", "0595-8")])];
    let shown = [
        Example::new(&pages[0]).field("name", "Longjing").field("phone", "0571-1111"),
        Example::new(&pages[1]).field("name", "Oolong").absent("phone"),
    ];
    let scraped = Wrapper::learn(&shown, &[]).unwrap().wrapper.scrape(&pages[1]).unwrap();
    assert!(scraped.fits && scraped.missing.is_empty() && scraped.get("phone").is_none());
}

#[test]
fn varying_fields_are_proposed_under_their_labels() {
    let wrapper = Wrapper::propose(&teas()).unwrap().wrapper;
    assert_eq!(wrapper.fields().collect::<Vec<_>>(), ["title", "Origin", "Price", "Phone", "Fax"]);
    assert_eq!(wrapper.lists().count(), 0);
    assert_eq!(values(&wrapper, &teas()[1]), ["Keemun", "Huangshan", "¥75", "0559-3333", "0559-4444"]);
}

fn shelf(first: usize) -> Page {
    let row = |i| {
        format!(
            "<li class=tea><h2><a href=/tea/{i}>Tea {i}</a></h2><span class=price>¥{i}0</span><button>Buy</button>"
        )
    };
    let menu = "<ul class=menu><li><a href=/a>Green</a><li><a href=/b>Black</a><li><a href=/c>White</a></ul>";
    let main = format!("{menu}<ul class=shelf>{}</ul>", (first..first + 4).map(row).collect::<String>());
    Page::new("shelf", frame("Shop", &main)).with_url(url("/"))
}

#[test]
fn records_are_proposed_on_list_pages_and_menus_are_not() {
    let wrapper = Wrapper::propose(&[shelf(1), shelf(5)]).unwrap().wrapper;
    assert_eq!(wrapper.lists().collect::<Vec<_>>(), ["tea"]);
    let records = &wrapper.scrape(&shelf(20)).unwrap().records["tea"];
    let last: Vec<_> = records[3].iter().map(|(name, value)| (name, value.unwrap().as_text())).collect();
    assert_eq!(
        last,
        [
            ("title", Some("Tea 23")),
            ("price", Some("¥230")),
            ("link", Some("https://harbour.example/tea/23"))
        ]
    );
    assert!(!wrapper.scrape(&teas()[0]).unwrap().fits);
}

#[test]
fn a_wrapper_survives_saving_and_an_editor() {
    let (wrapper, folder) = (tea_wrapper(), tempfile::tempdir().unwrap());
    let path = folder.path().join("tea.toml");
    wrapper.save(&path).unwrap();
    assert_eq!(Wrapper::load(&path).unwrap(), wrapper);
    std::fs::write(&path, format!("\u{feff}{}", wrapper.to_string().replace('\n', "\r\n"))).unwrap();
    assert_eq!(Wrapper::load(&path).unwrap(), wrapper);
}

#[test]
fn a_version_1_wrapper_opens() {
    let wrapper = Wrapper::load(stored("wrapper-v1.toml")).unwrap();
    let scraped = wrapper.scrape(&teas()[0]).unwrap();
    assert_eq!(values(&wrapper, &teas()[0]), ["Longjing", "128", "0571", "-"]);
    assert_eq!(scraped.records["facts"][3].get("value"), Some("0571-2222"));
}

#[test]
fn mistakes_in_a_wrapper_are_named() {
    let field = |rule: &str| format!("[[field]]\nname = 'a'\nrule = [{{ {rule} }}]\n");
    for (text, cause) in [
        ("version = 3\nnovelty = 1".to_owned(), "format version 3"),
        ("version = 1".to_owned(), "no [[field]]"),
        (format!("version = 1\n{}", field("select = 'h1 >'")), "not a valid selector"),
        (format!("version = 1\n{}", field("select = 'h1', afterr = 'x'")), "afterr"),
        (format!("version = 1\n{}", field("select = 'h1', nth = 0")), "line 4"),
        (format!("version = 1\n{}", field("select = 'h1'").repeat(2)), "used twice"),
    ] {
        let error = text.parse::<Wrapper>().unwrap_err();
        assert!(matches!(error, Error::Wrapper { .. }) && error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_order_of_rows_gives_what_a_lookup_would(rows in Just(vec![("Origin", "Anxi"), ("Price", "¥88"), ("Phone", "0595-7"), ("Fax", "0595-8"), ("Grade", "2")]).prop_shuffle()) {
        let rows = &rows[..4];
        let look_up = |label| rows.iter().find(|row| row.0 == label).map_or("-", |row| row.1);
        prop_assert_eq!(values(&tea_wrapper(), &product("Oolong", rows)), ["Oolong", look_up("Origin"), look_up("Price"), look_up("Phone")]);
    }

    #[test]
    fn odd_markup_gives_rules_that_read_back(
        pages in prop::collection::vec("(<(div|li|td|table|x:y)( class='[a1\"茶:. ]{0,3}')?( id=[a1#])?>|</div>|[ab茶1： \"]{1,3}){0,24}", 1..4),
    ) {
        let pages: Vec<_> = pages.iter().map(|html| Page::new("page", html.as_str())).collect();
        let shown: Vec<_> = pages.iter().map(|page| Example::new(page).field("x", "茶")).collect();
        for learned in [Wrapper::propose(&pages), Wrapper::learn(&shown, &[])].into_iter().flatten() {
            prop_assert_eq!(learned.wrapper.to_string().parse::<Wrapper>().unwrap(), learned.wrapper);
        }
    }
}

#[test]
fn labels_inside_one_text_become_fields_of_their_own() {
    let page = |info: &str| Page::new("story", format!("<div class=info>{info}</div>"));
    let pages =
        [page("时间：2025-03-01 09:30 来源：日报 点击："), page("时间：2025-03-02 16:05 来源：晚报 点击：")];
    let wrapper = Wrapper::propose(&pages).unwrap().wrapper;
    assert_eq!(wrapper.fields().collect::<Vec<_>>(), ["时间", "来源"]);
    assert_eq!(
        values(&wrapper, &page("时间：2025-04-11 07:00 来源：周刊 点击：")),
        ["2025-04-11 07:00", "周刊"]
    );
}

#[test]
fn a_heading_that_holds_another_field_is_still_proposed() {
    let pages =
        [product("Anxi Oolong", &[("Origin", "Anxi")]), product("Qimen Black", &[("Origin", "Qimen")])];
    assert_eq!(Wrapper::propose(&pages).unwrap().wrapper.fields().collect::<Vec<_>>(), ["title", "Origin"]);
}

#[test]
fn a_value_that_the_examples_share_is_not_taken_for_a_label() {
    let page =
        |team: &str, name: &str| Page::new(name, format!("<div class=card><b>{team}</b><i>{name}</i></div>"));
    let pages = [page("Gulls", "Lin"), page("Gulls", "Wang")];
    let shown = examples(&pages, &["team", "name", "age"], &[&["Gulls", "Lin", ""], &["Gulls", "Wang", ""]]);
    let learned = Wrapper::learn(&shown, &[]).unwrap();
    assert_eq!(values(&learned.wrapper, &page("Seals", "Chen")), ["Seals", "Chen"]);
    assert_eq!(learned.problems, [Problem::Unlearned { field: "age".into() }]);
}

fn scraped(wrapper: &Wrapper, page: &Page) -> serde_json::Value {
    serde_json::to_value(wrapper.scrape(page).unwrap()).unwrap()
}

#[test]
fn a_version_2_wrapper_reads_json_numbers_dates_expressions_and_lists() {
    let html = r#"<title>西湖龙井明前特级新茶，产地杭州，今年春天采摘</title><p class=picked>采于2025年3月7日 9:30, lot B7<p class=notes>豆香、 兰花香
        <script type=application/ld+json>{"@graph": [{"@type": "WebSite", "offers": {"price": 1}},
        {"@type": ["Product"], "offers": [{"price": "1,280.50"}, {"price": 9}]}]}</script>"#;
    assert_eq!(
        scraped(&Wrapper::load(stored("wrapper-v2.toml")).unwrap(), &Page::new("", html))["fields"],
        json!({"price": 1280.5, "picked": "2025-03-07T09:30:00+08:00", "lot": "B7", "notes": ["豆香", "兰花香"]})
    );
}

#[test]
fn lists_are_learned_from_examples_in_each_of_their_shapes() {
    let shapes: [fn(&[&str]) -> String; 4] = [
        |tags| {
            format!(
                "<p>{}",
                tags.iter().map(|tag| format!("<span class=tag>{tag}</span>")).collect::<String>()
            )
        },
        |tags| format!("<p><b>Notes:</b> <a>{}</a> <b>Shop:</b> <a>Quay</a>", tags.join("</a>, <a>")),
        |tags| format!("<dl><dt>Notes<dd>{}<dt>Shop<dd>Quay</dl>", tags.join("<dd>")),
        |tags| format!("<p class=notes>Notes: {}", tags.join(", ")),
    ];
    let tags: [&[&str]; 4] =
        [&["oak", "wet stone"], &["pine", "hay", "plum"], &["fig"], &["a", "b", "c", "dry fig", "e"]];
    for shape in shapes {
        let pages = tags.map(|tags| Page::new("", frame("Shop", &format!("<h1>Tea</h1>{}", shape(tags)))));
        let examples = [0, 1].map(|i| Example::new(&pages[i]).list("tags", tags[i]));
        let learned = Wrapper::learn(&examples, &[]).unwrap();
        assert_eq!(learned.problems, []);
        for (page, tags) in pages.iter().zip(tags) {
            assert_eq!(scraped(&learned.wrapper, page)["fields"]["tags"], json!(tags), "{}", learned.wrapper);
        }
    }
}

#[test]
fn a_missing_label_gives_nothing_even_where_most_pages_lack_it() {
    let page = |n: usize, phone: bool| {
        let phone =
            if phone { format!("<li><span>Phone:</span><span>0571-{n}</span>") } else { String::new() };
        Page::new("", format!("<ul class=facts>{phone}<li><span>Fax:</span><span>0572-{n}</span></ul>"))
    };
    let pages: Vec<_> = (10..22).map(|n| page(n, n < 12)).collect();
    let shown = examples(&pages, &["phone"], &[&["0571-10"], &["0571-11"]]);
    let wrapper = Wrapper::learn(&shown, &pages[2..]).unwrap().wrapper;
    assert_eq!(values(&wrapper, &pages[5]), ["-"], "{wrapper}");
}

/// One of a shop's collections, which share their products.
fn collection(number: usize) -> Page {
    let card = |n: usize| {
        let tags: String = ["oak", "pine", "fig"][..=n % 3]
            .iter()
            .map(|tag| format!("<a class=tag href=/t/{tag}>{tag}</a>"))
            .collect();
        let age = if n % 2 == 1 { format!("<span>Age:</span><span>{n} years</span>") } else { String::new() };
        format!(
            "<li class='grid__item wow'><a href=/maker>Quay</a><h3><a href=/tea/{n} title='Tea {n} from the hills'>Tea {n} fr…</a></h3>\
             <div class='animated'>¥{n}0</div><div>{age}<span>Weight:</span><span>{n}5 g</span></div><div>{tags}</div>\
             <button>Add tea {n}</button>"
        )
    };
    let grid: String = (0..6).filter(|n| *n != number % 6).map(card).collect();
    let html =
        format!("<h1>Range {number}</h1><ul id=grid>{grid}</ul><footer><p>Call 555 01{number}</footer>");
    Page::new("", html).with_url(url(&format!("/range/{number}")))
}

#[test]
fn a_shops_grid_is_proposed_whole_and_named_by_meaning() {
    let pages: Vec<_> = (0..17).map(collection).collect();
    let wrapper = Wrapper::propose(&pages).unwrap().wrapper;
    let page = scraped(&wrapper, &pages[0]);
    assert_eq!(page["fields"], json!({"title": "Range 0"}), "{wrapper}");
    assert_eq!(
        page["records"]["items"][1],
        json!({"title": "Tea 2 from the hills", "price": "¥20", "Age": null, "Weight": "25 g",
               "tags": ["oak", "pine", "fig"], "link": "https://harbour.example/tea/2"}),
        "{wrapper}"
    );
}

fn declared(n: usize) -> String {
    format!(
        r#"<title>Tea {n} | Shop</title><meta property=og:image content=https://harbour.example/{n}.jpg>
        <script type=application/ld+json>{{"@type": "Product", "name": "Tea {n}", "brand": {{"name": "Maker {n}"}},
        "offers": {{"price": "{n}.50"}}}}</script><button id=less><span class=sr-only>Decrease quantity for Tea {n}</span></button>
        <div class=tea><h1>Tea {n}</h1><meta itemprop=sku content=T{n}></div>"#
    )
}

#[test]
fn the_heading_is_the_title_and_declared_data_are_fields() {
    let pages: Vec<_> = (1..5).map(|n| Page::new("", declared(n))).collect();
    let wrapper = Wrapper::propose(&pages).unwrap().wrapper;
    assert!(
        wrapper.to_string().contains("select = \"h1\"") && !wrapper.to_string().contains("Decrease"),
        "{wrapper}"
    );
    assert_eq!(
        scraped(&wrapper, &pages[2])["fields"],
        json!({"title": "Tea 3", "image": "https://harbour.example/3.jpg", "brand": "Maker 3", "price": 3.5, "sku": "T3"})
    );
}

#[test]
fn a_saved_scraper_gives_each_page_to_the_wrapper_that_fits() {
    let (mut site, folder) = (Site::default(), tempfile::tempdir().unwrap());
    for n in 0..4 {
        site.page(&format!("/tea/{n}"), "0", declared(n));
        site.page(&format!("/range/{n}"), "1", collection(n).text().into());
    }
    let pages = site.pages.iter().map(|(path, class)| (url(path), class.parse().unwrap()));
    assert!(Scraper::propose(pages, &site).save(folder.path()).unwrap().is_empty());
    std::fs::rename(folder.path().join("0.toml"), folder.path().join("teas.toml")).unwrap();
    let scraper = Scraper::load(folder.path()).unwrap();
    let kind = |page| scraper.scrape(&page).unwrap().map(|(kind, _)| kind.to_string());
    let kinds = [Page::new("", declared(9)), collection(9), Page::new("", "<p>Closed")].map(kind);
    assert_eq!(kinds, [Some("teas".into()), Some("1".into()), None]);
}

#[test]
fn an_articles_paragraphs_and_code_are_its_text_and_no_list() {
    let page = |n: usize| {
        let line = |i| {
            format!(
                "<div><span>Paragraph {i} of story {n}</span> <span>is long enough to pass for a part of it.</span></div>"
            )
        };
        let code: String = (0..4)
            .map(|i| format!("<span class=line><b>let</b> <i>x{n}</i> = <u>{i}{n}</u></span>"))
            .collect();
        let text: String = (0..1 + 2 * n).map(line).collect();
        let next = format!("<div class=post-next><a href=/{n}>Story {}</a></div>", n + 7);
        Page::new(
            "",
            format!(
                "<div class=top><h1>Story {n}</h1></div><div class=cntr>{text}<pre>{code}</pre></div>{next}"
            ),
        )
    };
    let wrapper = Wrapper::propose(&[0, 1, 2, 3].map(page)).unwrap().wrapper;
    assert_eq!(wrapper.fields().chain(wrapper.lists()).collect::<Vec<_>>(), ["title", "text"], "{wrapper}");
    assert!(wrapper.scrape(&page(0)).unwrap().get("text").unwrap().starts_with("Paragraph 0 of story 0 is"));
}
