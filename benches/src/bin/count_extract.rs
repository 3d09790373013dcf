//! Extraction's workload for `.ci/instructions`: generated pages of three kinds, from bytes to articles.

use std::hint::black_box;

use fastrand::Rng;
use webmine::core::{Encoding, Page};
use webmine::density::{Error, Extractor};

const PAGES_OF_A_KIND: usize = 10;
const PARAGRAPHS: usize = 12;
const ENGLISH: &str = "the harbour council said that a new ferry will sail from the island in spring and \
    fares for residents are to fall while work on the old pier goes on until next year";
const CHINESE: &str =
    "港口 管理局 表示 新的 渡轮 将于 明年 春季 开始 运营 岛上 居民 票价 下调 旧码头 改建 工程 继续 进行";

struct Writer {
    random: Rng,
    words: Vec<&'static str>,
    space: &'static str,
    comma: &'static str,
    stop: &'static str,
}

impl Writer {
    fn english() -> Self {
        Self {
            random: Rng::with_seed(1),
            words: ENGLISH.split(' ').collect(),
            space: " ",
            comma: ", ",
            stop: ". ",
        }
    }

    fn chinese() -> Self {
        Self {
            random: Rng::with_seed(2),
            words: CHINESE.split(' ').collect(),
            space: "",
            comma: "，",
            stop: "。",
        }
    }

    fn phrase(&mut self) -> String {
        let words = (0..self.random.usize(4..10)).map(|_| self.words[self.random.usize(..self.words.len())]);
        words.collect::<Vec<_>>().join(self.space)
    }

    fn body(&mut self) -> String {
        let mut html = String::new();
        for _ in 0..PARAGRAPHS {
            let [first, second, third, fourth] = [(); 4].map(|()| self.phrase());
            let Self { comma, stop, .. } = self;
            html += &format!("<p>{first}{comma}{second}{stop}<b>{third}</b>{comma}{fourth}{stop}</p>\n");
        }
        html
    }

    fn links(&mut self, count: usize, before: &str, after: &str) -> String {
        let link = |_| {
            format!(
                "{before}<a href=\"/news/{}?from=list&amp;n=1\">{}</a>{after}\n",
                self.random.u32(..),
                self.phrase()
            )
        };
        (0..count).map(link).collect()
    }

    /// Metadata, scripts, icons and nested boxes with long class names.
    fn modern_page(&mut self) -> String {
        let (title, body) = (self.phrase(), self.body());
        let icon = "<svg viewBox=\"0 0 8 8\" class=\"icon\"><path d=\"M0 0L8 4L0 8z\"/></svg>";
        let menu = self.links(60, "  <li class=\"site-nav__item\">", &format!("{icon}</li>"));
        let cards = self.links(
            30,
            "<div class=\"card card--related\"><img src=\"/t.jpg\" alt=\"\"><h3>",
            "</h3></div>",
        );
        let script =
            "for (var i = 0; i < slots.length; i++) { show(slots[i], \"<div></div>\"); }\n".repeat(300);
        format!(
            r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{title} | Harbour Courier</title>
            <meta property="og:title" content="{title}"><link rel="canonical" href="https://courier.example/ferry">
            <script type="application/ld+json">{{"@type": "NewsArticle", "headline": "{title}",
              "datePublished": "2025-03-07T09:30:00Z", "author": {{"name": "Ada Roe"}}}}</script>
            <script>{script}</script></head><body><nav><ul>{menu}</ul></nav>
            <main><article class="story"><h1>{title}</h1><p class="byline">By Ada Roe, 7 March 2025</p>
            <div class="storyBody">{body}</div></article><aside>{cards}</aside></main></body></html>"#
        )
    }

    /// Tables, tags in capitals, stray end tags and line ends of two bytes.
    fn old_page(&mut self) -> String {
        let (title, body) = (self.phrase(), self.body());
        let menu = self.links(80, "<TR><TD align=left><FONT size=2>·", "</FONT></TD></TR>");
        let list = self.links(60, "<li>", "</span>");
        let page = format!(
            "<html><head><title>{title}_港口晨报</title></head><body><table width=100%><tr><td><table>{menu}</table>\n\
             <td><h1>{title}</h1><div class=info>2025年03月07日 09:30&nbsp;来源：港口晨报</div>\n\
             <div id=zoom>{body}</div><!-- 相关 --><ul class=hot>{list}</ul></table></body></html>"
        );
        page.replace('\n', "\r\n")
    }
}

#[inline(never)]
fn workload(extractor: &Extractor, pages: &[Page]) -> Result<usize, Error> {
    let mut bytes = 0;
    for page in pages {
        bytes += black_box(extractor.extract(page)?).article.text.len();
    }
    Ok(bytes)
}

fn main() -> Result<(), Error> {
    let gbk = Encoding::for_label(b"gbk").expect("GBK is an encoding");
    let (mut english, mut chinese) = (Writer::english(), Writer::chinese());
    let mut pages = Vec::new();
    for _ in 0..PAGES_OF_A_KIND {
        pages.push(Page::new("modern", english.modern_page()));
        pages.push(Page::new("old", chinese.old_page()));
        pages.push(Page::new("unlabelled", gbk.encode(&chinese.old_page()).0));
    }
    // This also loads the model, which is not counted.
    let extractor = Extractor::default();
    for page in &pages {
        let article = extractor.extract(page)?.article;
        assert_eq!(article.text.lines().count(), PARAGRAPHS, "the body of the {} page is found", page.id);
        assert!(article.published.is_some());
    }
    println!("{}", workload(&extractor, &pages)?);
    Ok(())
}
