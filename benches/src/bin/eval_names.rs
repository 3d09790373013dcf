//! F1 of each text's distinct organisations and places, by exact match: `eval_names ROWS...`.
//!
//! Each row has a `text` and `names`, a list of objects with `text` and `kind`. The rules were written against the
//! first, third, fifth row and so on, so the other half is scored apart.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;
use webmine::source::Reader;
use webmine::text::{Pos, Segmented, Segmenter};

#[derive(Default)]
struct Counts {
    right: usize,
    said: usize,
    wanted: usize,
}

fn found(text: &Segmented) -> BTreeSet<String> {
    webmine::names::find(text).into_iter().map(|name| name.text).collect()
}

fn tagged(text: &Segmented) -> BTreeSet<String> {
    let names = text.tokens().filter(|token| matches!(token.pos, Pos::Place | Pos::Organization));
    names.map(|token| text.surface(&token).to_owned()).collect()
}

fn main() -> Result<()> {
    let segmenter = Segmenter::new();
    println!("set\tmethod\thalf\tprecision\trecall\tf1");
    for path in std::env::args().skip(1) {
        let rows = Reader::default().rows(&path)?.collect::<Result<Vec<_>, _>>()?;
        for (method, find) in [("names", found as fn(&Segmented) -> _), ("jieba's tags", tagged)] {
            for (first, half) in ["seen", "held out"].into_iter().enumerate() {
                let mut counts = Counts::default();
                for row in rows.iter().skip(first).step_by(2) {
                    let gold: Vec<Value> = row.value("names")?;
                    let gold = gold.iter().filter(|name| name["kind"] != "person");
                    let wanted: BTreeSet<_> = gold.filter_map(|name| name["text"].as_str()).collect();
                    let said = find(&segmenter.segment("", &row.require("text")?));
                    counts.right += said.iter().filter(|name| wanted.contains(name.as_str())).count();
                    counts.said += said.len();
                    counts.wanted += wanted.len();
                }
                let share = |of: usize| counts.right as f64 / of.max(1) as f64;
                let (precision, recall) = (share(counts.said), share(counts.wanted));
                let f1 = 2.0 * share(counts.said + counts.wanted);
                println!("{path}\t{method}\t{half}\t{precision:.3}\t{recall:.3}\t{f1:.3}");
            }
        }
    }
    Ok(())
}
