//! Ranks a day's headlines about a company from the worst for it to the best, with the phrases that weighed most.

use webmine::classify::{Span, ToneAnalyzer, ToneWords};

const HEADLINES: [&str; 6] = [
    "青禾电池三季度亏损大幅收窄",
    "青禾电池周五召开股东大会",
    "销量虽然增长，但青禾电池因虚假宣传被罚",
    "蓝湾造假暴雷 青禾电池成最大赢家",
    "车主称青禾电池冬天趴窝",
    "Qinghe wins award for safer cells",
];

fn main() {
    let analyzer = ToneAnalyzer::default().with_words(ToneWords::default().word("趴窝", -2.0));
    let mut ranked = Vec::new();
    for title in HEADLINES {
        let company = [Span::find(title, "青禾电池"), Span::find(title, "Qinghe")].concat();
        let rival = Span::find(title, "蓝湾");
        if let Some(towards) = analyzer.towards(title, &[company, rival]).remove(0) {
            ranked.push((towards, title));
        }
    }
    ranked.sort_by(|a, b| a.0.score.total_cmp(&b.0.score));
    for (towards, title) in ranked {
        println!("{:+.2} {:8} {title}", towards.score, towards.tone);
        for phrase in analyzer.explain(title, 3) {
            println!("{:15}{:+.1} {}", "", phrase.weight, phrase.text);
        }
    }
}
