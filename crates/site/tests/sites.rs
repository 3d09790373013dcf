//! Crawling, every method and the search, on a small invented web in English and Chinese.

use std::collections::BTreeMap;
use std::sync::Mutex;

use strum::VariantArray;
use webmine_core::{Fetch, FetchError, Page, Request, Response, Url};
use webmine_site::{Budget, Error, Method, Model, Part, Search, Site, Trainer, Verdict};

type Language = [&'static str; 4];

const LABELS: [&str; 3] = ["finance", "health", "transport"];
/// Words of each label, then words of any site.
const ENGLISH: Language = [
    "loan deposit interest mortgage savings credit account branch",
    "clinic doctor patient surgery nurse therapy ward vaccine",
    "freight cargo harbour vessel railway container route tonnage",
    "welcome contact company today service people history quality",
];
const CHINESE: Language = [
    "贷款 存款 利率 按揭 储蓄 信用 账户 银行",
    "门诊 医生 患者 手术 护士 治疗 病房 疫苗",
    "货运 码头 港口 船舶 铁路 集装箱 航线 吨位",
    "欢迎 联系 公司 今天 服务 员工 历史 质量",
];

#[derive(Default)]
struct Web {
    pages: BTreeMap<String, String>,
    asked: Mutex<Vec<String>>,
}

impl Fetch for Web {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self.asked.lock().unwrap().push(request.url.to_string());
        let html = self.pages.get(request.url.as_str()).ok_or(FetchError::Status(404))?;
        let page = |html: &str| Page::new("", html);
        Ok(Response::new(match html.strip_prefix("moved to ") {
            Some(target) => page(&self.pages[target]).with_url(target.parse().unwrap()),
            None => page(html),
        }))
    }
}

fn url(name: &str) -> Url {
    format!("http://{name}.example/").parse().unwrap()
}

fn prose(language: Language, topic: usize, random: &mut fastrand::Rng) -> String {
    let gap = if language[0].is_ascii() { " " } else { "" };
    let mut word = |turn: usize| language[[topic, 3][turn % 2]].split(' ').nth(random.usize(..8)).unwrap();
    (0..30).map(&mut word).collect::<Vec<_>>().join(gap)
}

impl Web {
    fn page(&mut self, address: &str, html: impl Into<String>) {
        self.pages.insert(address.into(), html.into());
    }

    /// A site of four pages in a chain, whose home page also links to the `outside` sites.
    fn site(&mut self, name: &str, language: Language, topic: usize, outside: &[&str]) {
        let mut random = fastrand::Rng::with_seed(self.pages.len() as u64);
        for (path, next) in [("", "a"), ("a", "b"), ("b", "c"), ("c", "/")] {
            let mut text = || prose(language, topic, &mut random);
            let mut html = format!("<div><p>{}<p>{}</div><ul><li><a href={next}></a></ul>", text(), text());
            html.extend(
                outside.iter().filter(|_| path.is_empty()).map(|to| format!("<a href={}a></a>", url(to))),
            );
            self.page(&format!("{}{path}", url(name)), html);
        }
    }

    fn crawl(&self, name: &str) -> Site {
        Site::crawl(self, &url(name), Budget::default()).unwrap()
    }

    /// Four sites of each label, named like `health2`. Each links to the next of its label.
    fn training(language: Language) -> (Self, Vec<(Site, &'static str)>) {
        let (mut web, mut sites) = (Self::default(), Vec::new());
        for (number, topic) in (0..12).map(|turn| (turn / 3, turn % 3)) {
            let label = LABELS[topic];
            web.site(
                &format!("{label}{number}"),
                language,
                topic,
                &[&format!("{label}{}", (number + 1) % 4)],
            );
            sites.push((web.crawl(&format!("{label}{number}")), label));
        }
        (web, sites)
    }

    fn ask(&self, trainer: Trainer, sites: &[(Site, &str)], name: &str) -> Verdict {
        trainer.fit(sites).unwrap().classify(self, &url(name)).unwrap()
    }
}

fn msc() -> Trainer {
    Trainer::default().method(Method::Msc)
}

fn paths(site: &Site) -> Vec<&str> {
    site.pages().iter().map(|page| page.url.path()).collect()
}

#[test]
fn every_method_and_every_part_works_in_both_languages() {
    for language in [ENGLISH, CHINESE] {
        let (mut web, sites) = Web::training(language);
        (0..3).for_each(|topic| web.site(LABELS[topic], language, topic, &[]));
        let methods = Method::VARIANTS.iter().map(|&method| Trainer::default().method(method));
        for trainer in methods.chain(Part::VARIANTS.iter().map(|&part| msc().without(part))) {
            let model = trainer.fit(&sites).unwrap();
            for (label, words) in LABELS.into_iter().zip(language) {
                let verdict = model.classify(&web, &url(label)).unwrap();
                assert_eq!(
                    (&*verdict.label, verdict.pages[0].label.as_deref()),
                    (label, Some(label)),
                    "{trainer:?}"
                );
                assert!(
                    verdict.confidence > 0.5 && words.contains(&verdict.evidence[0]),
                    "{trainer:?} {verdict:?}"
                );
            }
        }
    }
}

#[test]
fn one_site_of_each_label_is_enough_and_traditional_characters_count() {
    let (mut web, sites) = Web::training(CHINESE);
    web.page("http://new.example/", "<h1>貨運碼頭</h1>鐵路與航線");
    for &method in Method::VARIANTS {
        assert_eq!(
            web.ask(Trainer::default().method(method), &sites[..3], "new").label,
            "transport",
            "{method}"
        );
    }
}

#[test]
fn frames_maps_and_refreshes_are_links_and_the_folder_is_the_limit() {
    let mut web = Web::default();
    web.page("http://a.example/", "moved to http://a.example/en/start.html");
    web.page("http://a.example/en/start.html", "<meta http-equiv=refresh content='0;url=set'>");
    web.page(
        "http://a.example/en/set",
        "<frameset><noframes><a href=plain></a></noframes><frame src=top></frameset>",
    );
    web.page(
        "http://a.example/en/top",
        "<area href=map><a href=/zh/></a><a href=x.PDF></a><a href=gone></a><a href=out></a>",
    );
    web.page("http://a.example/en/plain", "<a href=start.html></a><a href=set#x></a><a href=copy></a>");
    web.page("http://a.example/en/map", "map");
    web.page("http://a.example/en/copy", "map");
    web.page("http://a.example/en/out", "moved to http://b.example/");
    web.page("http://b.example/", "elsewhere");

    let site = web.crawl("a");
    assert_eq!(paths(&site), ["/en/start.html", "/en/set", "/en/top", "/en/plain", "/en/map"]);
    let shape: Vec<_> = site.pages().iter().map(|page| (page.parent, page.front)).collect();
    assert_eq!(shape, [(None, true), (Some(0), true), (Some(1), true), (Some(1), false), (Some(2), false)]);
    assert_eq!(site.outside_links(), ["http://a.example/zh/".parse().unwrap(), url("b")]);
    assert_eq!(site.failures().iter().map(|failure| failure.url.path()).collect::<Vec<_>>(), ["/en/gone"]);
    assert_eq!(web.asked.lock().unwrap().len(), 8);
}

#[test]
fn a_home_page_may_forward_to_another_host_or_to_its_own_index() {
    let mut web = Web::default();
    web.page("http://a.example/", "<meta http-equiv=refresh content='0;url=//b.example/shop/'>");
    web.page("http://b.example/shop/", "<a href=index.html>Enter</a><a href=/>Our host</a>");
    web.page("http://b.example/shop/index.html", "Nets and ropes");
    assert_eq!(paths(&web.crawl("a")), ["/", "/shop/", "/shop/index.html"]);
}

#[test]
fn endless_calendars_and_dead_links_end_within_the_budget() {
    let (_, sites) = Web::training(ENGLISH);
    for (alive, pages_read, requests) in [(true, 7, 7), (false, 1, 30)] {
        for &method in Method::VARIANTS {
            let asked = Mutex::new(0);
            let calendar = |request: &Request| {
                *asked.lock().unwrap() += 1;
                let day = request.url.query().unwrap_or_default();
                let links: String = (0..50).map(|next| format!("<a href=?{day}.{next}></a>")).collect();
                let page = Response::new(Page::new("", format!("loan doctor cargo {links}")));
                if alive || day.is_empty() { Ok(page) } else { Err(FetchError::Status(500)) }
            };
            let model = Trainer::default().method(method).fit(&sites).unwrap();
            let verdict = model
                .with_budget(Budget::default().pages(7).requests(30))
                .classify(&calendar, &url("a"))
                .unwrap();
            assert_eq!((verdict.pages_read, *asked.lock().unwrap()), (pages_read, requests), "{method}");
        }
    }
}

#[test]
fn reading_stops_once_the_class_is_clear() {
    let (mut web, sites) = Web::training(CHINESE);
    web.site("clear", CHINESE, 1, &[]);
    web.site("splash", CHINESE, 1, &[]);
    web.page("http://splash.example/", "<a href=a>欢迎</a>");
    assert_eq!(web.ask(Trainer::default(), &sites, "clear").pages_read, 1);
    let splash = web.ask(Trainer::default(), &sites, "splash");
    assert!(splash.label == "health" && splash.pages_read > 1, "{splash:?}");

    // A long chain of pages soon changes nothing. The page that shows it is refused, and ends the crawl.
    let mut random = fastrand::Rng::with_seed(1);
    for depth in 1..20 {
        let html = format!("{}<a href=c{}></a>", prose(CHINESE, 1, &mut random), "c".repeat(depth));
        web.page(&format!("http://clear.example/{}", "c".repeat(depth)), html);
    }
    let pruned = web.ask(msc(), &sites, "clear");
    let (last, kept) = pruned.pages.split_last().unwrap();
    assert!(pruned.pages_read < 8 && last.label.is_none(), "{pruned:?}");
    assert!(kept.iter().all(|page| page.label.is_some()));
    assert_eq!(web.ask(msc().without(Part::Pruning), &sites, "clear").pages_read, 3);
}

#[test]
fn a_thesaurus_removes_blocks_and_pages() {
    let (mut web, sites) = Web::training(ENGLISH);
    web.page(
        "http://new.example/",
        "<p>doctor patient nurse<p>loan deposit interest mortgage savings credit<a href=a></a>",
    );
    web.page("http://new.example/a", "<p>loan deposit interest mortgage savings credit account");
    let trainer = msc().thesaurus(["Doctor", "bank branch", "cargo"]).without(Part::Pruning);

    let denoised = web.ask(trainer.clone(), &sites, "new");
    assert_eq!((&*denoised.label, &denoised.pages[1].label), ("health", &None));
    let with_blocks = web.ask(trainer.clone().without(Part::BlockDenoising), &sites, "new");
    assert_eq!((&*with_blocks.label, &with_blocks.pages[1].label), ("finance", &None));
    let with_all = web.ask(trainer.without(Part::BlockDenoising).without(Part::PageDenoising), &sites, "new");
    assert_eq!(with_all.pages[1].label.as_deref(), Some("finance"));
}

#[test]
fn fusion_draws_an_unclear_page_to_its_site() {
    let (mut web, sites) = Web::training(ENGLISH);
    web.site("new", ENGLISH, 2, &[]);
    web.page("http://new.example/a", "cargo loan doctor");
    let page = |trainer: Trainer| web.ask(trainer.without(Part::Pruning), &sites, "new").pages.remove(1);
    let (fused, plain) = (page(msc()), page(msc().without(Part::Fusion)));
    assert_eq!(fused.label.as_deref(), Some("transport"));
    assert!(fused.confidence > plain.confidence, "{fused:?} {plain:?}");
}

#[test]
fn labelled_neighbours_decide_an_unclear_site() {
    for (topic, label) in LABELS.into_iter().enumerate() {
        let (mut web, mut sites) = Web::training(ENGLISH);
        web.page(
            "http://out.example/",
            format!("welcome <a href=//{label}0.example/></a><a href=//{label}1.example/a></a>"),
        );
        web.page("http://in.example/", "welcome");
        for name in ["fan", "friend"] {
            web.site(name, ENGLISH, topic, &["in"]);
            sites.push((web.crawl(name), label));
        }
        for name in ["in", "out"] {
            assert_eq!(
                web.ask(msc().thesaurus(["loan"]), &sites, name).label,
                label,
                "all of its text is noise"
            );
            let trainer = msc().without(Part::PageDenoising).without(Part::BlockDenoising);
            let with = web.ask(trainer.clone(), &sites, name);
            let without = web.ask(trainer.without(Part::Neighbours), &sites, name);
            assert!(with.label == label && with.confidence > without.confidence, "{with:?} {without:?}");
        }
    }
}

#[test]
fn an_update_learns_new_words_and_keeps_the_old() {
    let (mut web, english) = Web::training(ENGLISH);
    let (_, chinese) = Web::training(CHINESE);
    web.site("zh", CHINESE, 1, &[]);
    web.site("en", ENGLISH, 2, &[]);
    for &method in Method::VARIANTS {
        let model = Trainer::default().method(method).fit(&english).unwrap();
        assert!(matches!(model.classify(&web, &url("zh")), Err(Error::NoKnownWords { .. })), "{method}");
        let model = model.updated(&chinese).unwrap();
        let labels = ["zh", "en"].map(|name| model.classify(&web, &url(name)).unwrap().label);
        assert_eq!(labels, ["health", "transport"], "{method}");
        assert!(matches!(model.updated(&[(&chinese[0].0, "sport")]), Err(Error::UnknownLabel { .. })));
    }
}

#[test]
fn the_search_follows_on_topic_sites_within_its_budget() {
    let (mut web, sites) = Web::training(CHINESE);
    web.site("seed1", CHINESE, 2, &["bank", "port", "transport0", "seed2", "dead", "alias"]);
    web.site("seed2", CHINESE, 2, &["port"]);
    web.site("bank", CHINESE, 0, &["unreached"]);
    web.site("port", CHINESE, 2, &["rail", "seed1"]);
    web.site("rail", CHINESE, 2, &["port"]);
    web.site("unreached", CHINESE, 2, &[]);
    web.page("http://alias.example/", "moved to http://port.example/");
    let model = Trainer::default().fit(&sites).unwrap();
    let run = |search: Search| {
        web.asked.lock().unwrap().clear();
        let mut discovery = search.start(&model, &web).unwrap();
        ["seed1", "seed2"].iter().for_each(|seed| discovery.seed(&url(seed)).unwrap());
        let found: Vec<_> =
            discovery.by_ref().map(|found| (found.url, found.verdict.is_ok(), found.on_topic)).collect();
        (found, discovery.tally().spotting_ratio())
    };

    let expected =
        [("port", true, true), ("bank", true, false), ("dead", false, false), ("rail", true, true)];
    let expected = expected.map(|(name, read, on_topic)| (url(name), read, on_topic));
    assert_eq!(run(Search::default()), (expected.to_vec(), 1.0));
    assert_eq!(web.asked.lock().unwrap().iter().filter(|asked| *asked == "http://seed1.example/").count(), 1);
    assert_eq!(run(Search::default().max_sites(2)), (expected[..2].to_vec(), 0.5));
    assert_eq!(run(Search::default().topic("finance")).0.last(), Some(&(url("unreached"), true, false)));
    assert!(matches!(Search::default().topic("sport").start(&model, &web), Err(Error::UnknownLabel { .. })));
}

#[test]
fn spellings_of_a_label_are_one_class() {
    let (_, sites) = Web::training(CHINESE);
    let labels = ["Finance", "醫療", "finance ", "医疗", "ＦＩＮＡＮＣＥ"];
    let relabelled: Vec<_> = sites.iter().map(|site| &site.0).zip(labels).collect();
    let model = Trainer::default().fit(&relabelled).unwrap();
    assert_eq!(model.labels(), ["Finance", "醫療"]);
    assert_eq!(model.label("医疗").unwrap(), "醫療");
}

#[test]
fn what_cannot_be_done_is_said() {
    let (web, sites) = Web::training(ENGLISH);
    assert!(matches!(Trainer::default().fit(&sites[..1]), Err(Error::TooFewLabels(1))));
    assert!(matches!(Trainer::default().without(Part::Dom).fit(&sites), Err(Error::Unused { .. })));
    assert!(matches!(msc().thesaurus(["the", ""]).fit(&sites), Err(Error::EmptyThesaurus)));
    assert!(matches!(Site::crawl(&web, &url("none"), Budget::default()), Err(Error::Fetch(_))));
    let image = |_: &Request| Ok(Response::new(Page::new("", "GIF89a").with_content_type("image/gif")));
    assert!(matches!(Site::crawl(&image, &url("a"), Budget::default()), Err(Error::NotAPage(_))));
}

#[test]
fn a_model_is_the_same_on_any_number_of_threads_and_after_saving() {
    let (web, sites) = Web::training(CHINESE);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sites.model");
    let saved = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let model = pool.install(|| msc().fit(&sites)).unwrap();
        model.save(&path).unwrap();
        let verdicts = [&model, &Model::load(&path).unwrap()]
            .map(|model| model.classify(&web, &url("health0")).unwrap());
        assert_eq!(verdicts[0], verdicts[1]);
        std::fs::read(&path).unwrap()
    });
    assert_eq!(saved[0], saved[1]);
}

#[test]
fn models_of_version_1_still_open() {
    let (mut web, sites) = Web::training(ENGLISH);
    web.site("new", ENGLISH, 1, &[]);
    for method in [Method::Linear, Method::Msc] {
        let path = format!("{}/tests/stored/{method}-1.model", env!("CARGO_MANIFEST_DIR"));
        let model = Model::load(path).unwrap();
        assert_eq!(model.method(), method);
        assert_eq!(model.updated(&sites).unwrap().labels(), LABELS);
        assert_eq!(model.classify(&web, &url("new")).unwrap().label, "health");
    }
}
