//! Extractive summaries: the lead, then short sentences that hold the heaviest words, without saying one thing twice.

use std::ops::Range;

use crate::published::weight;
use crate::words::Words;

/// Only so many sentences from the start are considered, which keeps the cost linear.
const CONSIDERED: usize = 200;
/// The share of its weight that a word keeps once the summary has used it.
const REPEATED: f32 = 0.5;
/// A summary has room for this many units for each sentence that is asked for. The first always fits.
const ROOM: usize = 30;
/// A sentence of fewer units says little.
const SHORTEST: usize = 6;
/// After the lead, a sentence's weight is divided by this power of its length.
const BREVITY: f32 = 1.5;
/// Being shorter than this many units gains a sentence nothing more.
const BRIEF: usize = 12;
/// What a subheading, a scrap or a repeat of the title counts for beside a sentence.
const ASIDE: f32 = 0.01;
/// The lead is one of the first so many sentences.
const LEADS: usize = 3;
/// The first sentence is the lead if it weighs this share of the heaviest of those.
const LEAD_SHARE: f32 = 0.3;

const CAPTION_STARTS: [&str; 14] = [
    "图为",
    "图:",
    "资料图",
    "图片来源",
    "原标题",
    "题:",
    "文/",
    "文|",
    "编者按",
    "责任编辑",
    "photo:",
    "file photo",
    "image:",
    "image caption",
];
const CAPTION_ENDS: [&str; 6] = ["摄", "供图", "资料图", "资料图片", "视频截图", "getty images"];

struct Sentence {
    units: Range<usize>,
    /// Whether it is running text.
    is_prose: bool,
    /// What its place and its length make of its words' weight.
    prior: f32,
}

/// The units of at most `count` sentences of the body, in the text's order.
pub(crate) fn choose(words: &Words<'_>, count: usize) -> Vec<Range<usize>> {
    let mut weights: Vec<f32> = words.words.iter().map(|word| weight(words, word).sqrt()).collect();
    let mut sentences = sentences(words);
    let (mut chosen, mut seen_in, mut visit) = (Vec::new(), vec![0; weights.len()], 0);
    let mut room = count.saturating_mul(ROOM);
    while chosen.len() < count {
        let mut weigh = |sentence: &Sentence| -> f32 {
            visit += 1;
            let units = words.units[sentence.units.clone()].iter();
            let distinct = units.filter(|unit| std::mem::replace(&mut seen_in[unit.word], visit) != visit);
            distinct.map(|unit| weights[unit.word]).sum()
        };
        let lead = if chosen.is_empty() { lead(&sentences, &mut weigh) } else { None };
        let best = lead.or_else(|| {
            let scores = sentences.iter().map(|sentence| sentence.prior * weigh(sentence));
            scores.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
        });
        let Some(best) = best else { break };
        let Sentence { units, .. } = sentences.remove(best);
        sentences.retain(|other| words.phrase(other.units.clone()) != words.phrase(units.clone()));
        if units.len() > room && !chosen.is_empty() {
            break;
        }
        room = room.saturating_sub(units.len());
        for unit in &words.units[units.clone()] {
            weights[unit.word] *= REPEATED;
        }
        chosen.push(units);
    }
    chosen.sort_by_key(|run| run.start);
    chosen
}

/// The first sentence of prose that says a fair part of what the opening does.
fn lead(sentences: &[Sentence], weigh: &mut impl FnMut(&Sentence) -> f32) -> Option<usize> {
    let prose = sentences.iter().enumerate().filter(|(_, sentence)| sentence.is_prose).take(LEADS);
    let opening: Vec<_> = prose.map(|(at, sentence)| (at, weigh(sentence))).collect();
    let heaviest = opening.iter().map(|&(_, weight)| weight).fold(0.0, f32::max);
    opening.into_iter().find(|&(_, weight)| weight >= LEAD_SHARE * heaviest).map(|(at, _)| at)
}

/// The sentences of the body but its captions. What comes before a dateline is headlines and captions too.
fn sentences(words: &Words<'_>) -> Vec<Sentence> {
    // Some outlets close an article with the dateline.
    let opens = |&at: &usize| at - words.title_units < words.units.len() - at;
    let mut start = words.after_dateline.filter(opens).unwrap_or(words.title_units);
    let (mut sentences, mut prose) = (Vec::new(), 0);
    for units in words.units[start..].chunk_by(|a, b| a.sentence == b.sentence).take(CONSIDERED) {
        let units = start..start + units.len();
        start = units.end;
        let text = words.phrase(units.clone());
        if is_caption(text) {
            continue;
        }
        // Subheadings have no closing mark.
        let is_finished = text.trim_end_matches(['"', '\'', ')', ';']).ends_with(['。', '.', '!', '?']);
        let is_prose = is_finished
            && units.len() >= SHORTEST
            && (text.len() > words.title.len() || !words.title.contains(text));
        let earliness = 1.0 + 2.0 / (1.0 + prose as f32);
        let prior =
            if is_prose { 1.0 } else { ASIDE } * earliness / (units.len().max(BRIEF) as f32).powf(BREVITY);
        prose += usize::from(is_prose);
        sentences.push(Sentence { units, is_prose, prior });
    }
    sentences
}

/// Whether a folded sentence describes a picture or the article itself.
fn is_caption(sentence: &str) -> bool {
    let bare = sentence.trim_matches(['(', ')', '【', '】', '▲', '△', '。', '.', ' ']);
    CAPTION_STARTS.iter().any(|start| bare.starts_with(start))
        || CAPTION_ENDS.iter().any(|end| bare.ends_with(end)) && !bare.ends_with("拍摄")
}
