//! Tags and summarises the articles that are on a topic, in either language and either script.

use webmine::keywords::Extractor;
use webmine::text::{Query, Segmenter};

const ARTICLES: [(&str, &str); 3] = [
    (
        "青禾市試點氫能公交",
        "本報訊 青禾市首批氫能公交今天上路，市民可以免費乘坐一個月。車隊共有二十輛車。\
         氫能公交加氫十分鐘，可以行駛四百公里，青禾市還將新建三座加氫站。",
    ),
    (
        "Port Alder orders hydrogen buses",
        "Port Alder will buy twelve hydrogen buses next spring. The vote was close. \
         A fuel cell plant at the docks will supply the hydrogen buses, and the fuel cell plant will hire forty people.",
    ),
    ("Bakery wins prize", "A rye loaf from Port Alder took first place."),
];

fn main() -> anyhow::Result<()> {
    let topic: Query = "(氢能 OR hydrogen) NOT title:广告".parse()?;
    let segmenter = Segmenter::new().dictionary("青禾市 100 ns\n加氢站");
    let extractor = Extractor::default();
    for (title, body) in ARTICLES.into_iter().filter(|(title, body)| topic.matches(title, body)) {
        let text = segmenter.segment(title, body);
        println!("{title}\n  {}", extractor.summary(&text, 1));
        for keyword in extractor.keywords(&text, 4) {
            println!("  {:.2} {} (x{})", keyword.score, keyword.text, keyword.positions.len());
        }
    }
    Ok(())
}
