//! Turns saved pages into Markdown notes, and passes over those that are no article.
//!
//! `cargo run --release -p webmine-examples --example page_to_markdown [FILE...]`

use webmine::core::Page;
use webmine::density::Extractor;

const STORY: &str = "<title>南岸夜市周五恢复营业_本地_晨报网</title>
    <div><a href=/>首页</a> <a href=/bd>本地</a> <a href=/cj>财经</a></div>
    <h1>南岸夜市周五恢复营业</h1><div>2025年9月15日 08:30 来源：南岸日报 作者：林晓</div>
    <div><p>停业整修三个月的南岸夜市将于本周五恢复营业，摊位由八十个增加到一百二十个。</p>
    <h2>雨天不再积水</h2><p>管理方表示，新铺的排水沟已经通过验收，<a href=/map>摊位图</a>也已在入口处张贴。</p></div>
    <div>晨报网 版权所有</div>";
const MISSING: &str = "<title>404 Not Found</title><p>The page that you asked for does not exist.</p>";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let read = |path: String| Ok(Page::new(&path, std::fs::read(&path)?));
    let mut pages = std::env::args().skip(1).map(read).collect::<std::io::Result<Vec<_>>>()?;
    if pages.is_empty() {
        pages = vec![Page::new("story", STORY), Page::new("missing", MISSING)];
    }
    let extractor = Extractor::default();
    for page in &pages {
        let found = extractor.extract(page)?;
        if !found.is_article() {
            eprintln!("{}: passed over as {:?}", page.id, found.kind);
            continue;
        }
        let article = &found.article;
        let byline =
            [article.published.map(|time| time.to_string()), article.author.clone(), article.source.clone()];
        let byline: Vec<String> = byline.into_iter().flatten().collect();
        println!("# {}\n\n{}\n\n{}\n", article.title, byline.join(" · "), found.markdown());
    }
    Ok(())
}
