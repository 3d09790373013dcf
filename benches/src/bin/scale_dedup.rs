//! Time and memory of reprint detection on many invented articles: `scale_dedup batch|index COUNT`. Linux only.

use std::time::Instant;

use anyhow::{Context, bail};
use webmine::core::Time;
use webmine::dedup::{Dedup, Index};
use webmine_benches::invented;

fn peak_bytes() -> anyhow::Result<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<usize>()? * 1024)
}

fn main() -> anyhow::Result<()> {
    const USAGE: &str = "usage: scale_dedup batch|index COUNT";
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [mode, count] = &args[..] else { bail!(USAGE) };
    let count = count.parse::<std::num::NonZeroUsize>().context(USAGE)?.get();
    let news = invented::news(&mut fastrand::Rng::with_seed(1), count);
    let stories: std::collections::BTreeSet<_> =
        news.iter().map(|article| article.id.split('-').next()).collect();
    let text: usize = news.iter().map(|article| article.title.len() + article.text.len()).sum();

    let (before, start) = (peak_bytes()?, Instant::now());
    let (groups, copied_text) = match mode.as_str() {
        "batch" => (Dedup::default().group(&news).members().len(), 0),
        "index" => {
            let (mut index, now) = (Index::default(), Time::now());
            (news.iter().filter(|article| index.add(article, now).new_group).count(), text)
        }
        _ => bail!(USAGE),
    };
    let (seconds, beside) =
        (start.elapsed().as_secs_f64(), (peak_bytes()? - before).saturating_sub(copied_text));
    println!("{count} articles of {} stories: {groups} groups in {seconds:.1} s", stories.len());
    println!("bytes an article: {} of text, and at the peak {} beside it", text / count, beside / count);
    Ok(())
}
