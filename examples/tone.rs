//! Ranks a day's headlines about a company from the worst to the best, with the phrases that decided.

use webmine::classify::ToneAnalyzer;

const HEADLINES: [&str; 5] = [
    "青禾电池三季度亏损大幅收窄",
    "青禾电池周五召开股东大会",
    "销量虽然增长，但青禾电池因虚假宣传被罚",
    "Customers are not happy with Qinghe's recall",
    "Qinghe wins award for safer cells",
];

fn main() {
    let analyzer = ToneAnalyzer::builtin();
    let mut tones = HEADLINES.map(|title| (analyzer.analyze(title), title));
    tones.sort_by(|a, b| a.0.score.total_cmp(&b.0.score));
    for (tone, title) in tones {
        println!("{:+.2} {:8} {title}", tone.score, tone.polarity);
        for phrase in analyzer.explain(title, 3) {
            println!("{:15}{:+.1} {}", "", phrase.weight, phrase.text);
        }
    }
}
