//! Extractive summaries: early sentences that cover the heaviest words, without saying one thing twice.

use std::ops::Range;

use crate::published::weight;
use crate::words::Words;

/// Only so many sentences from the start are considered, which keeps the cost linear.
const CONSIDERED: usize = 200;
/// The share of its weight that a word keeps once the summary has used it.
const REPEATED: f32 = 0.2;

/// The units of the best `count` sentences of the body, in the text's order.
pub(crate) fn choose(words: &Words<'_>, count: usize) -> Vec<Range<usize>> {
    let mut weights: Vec<f32> = words.words.iter().map(|word| weight(words, word).sqrt()).collect();

    let (mut end, mut sentences) = (words.title_units, Vec::<(Range<usize>, f32)>::new());
    for units in words.units[end..].chunk_by(|a, b| a.sentence == b.sentence).take(CONSIDERED) {
        let whole = end..end + units.len();
        end = whole.end;
        let run = if sentences.len() < 4 { without_dateline(words, whole) } else { whole };
        let text = words.phrase(run.clone());
        // Captions, bylines and subheadings have no closing mark.
        let finished = text.trim_end_matches(['"', '\'', ')', ';']).ends_with(['。', '.', '!', '?']);
        let form = if finished && run.len() >= 6 && !words.title.contains(text) { 1.0 } else { 0.1 };
        let earliness = 1.0 + 2.0 / (1.0 + sentences.len() as f32);
        let length = run.len().max(25) as f32;
        sentences.push((run, form * earliness / length.powf(0.75)));
    }
    let (mut chosen, mut seen_in) = (Vec::new(), vec![0; weights.len()]);
    let mut visit = 0;
    while chosen.len() < count {
        let scores = sentences.iter().map(|(run, prior)| {
            visit += 1;
            let distinct = words.units[run.clone()]
                .iter()
                .filter(|unit| std::mem::replace(&mut seen_in[unit.word], visit) != visit);
            prior * distinct.map(|unit| weights[unit.word]).sum::<f32>()
        });
        let Some((best, _)) = scores.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)) else { break };
        let (run, _) = sentences.remove(best);
        sentences.retain(|(other, _)| words.phrase(other.clone()) != words.phrase(run.clone()));
        words.units[run.clone()].iter().for_each(|unit| weights[unit.word] *= REPEATED);
        chosen.push(run);
    }
    chosen.sort_by_key(|run| run.start);
    chosen
}

/// A sentence without the opening of a Chinese dispatch, such as `某社北京3月1日电(记者某某)` or `本报讯 `.
fn without_dateline(words: &Words<'_>, run: Range<usize>) -> Range<usize> {
    let term = |at: usize| words.at(at).term;
    let ends_dateline = |&at: &usize| {
        let set_off = term(at + 1) == "(" || !words.units[at + 1].attached;
        let so_far = words.phrase(run.start..at + 1);
        set_off
            && (so_far.ends_with("日电") || ["报讯", "网讯", "日讯"].iter().any(|end| so_far.ends_with(end)))
    };
    let Some(last) = (run.start..run.end - 1).take(10).find(ends_dateline) else { return run };
    let byline = (last + 1..run.end - 1).take(16).find(|&at| term(last + 1) == "(" && term(at) == ")");
    byline.unwrap_or(last) + 1..run.end
}
