//! What can be said of a line once every line has a first judgement: where the body seems to lie.

use std::hash::BuildHasher;

use foldhash::HashMap;
use webmine_learn::boost::{Table, sigmoid};

use super::Totals;
use super::cues::{Cues, Leaning};
use super::features::{Context, Features, Mass, scale, share, signed};
use super::survey::{self, Survey};
use crate::layout::{Hints, has, head, mix, text_tokens};

pub(super) const WIDTH: usize = Context::WIDTH;

/// Under these log-odds a line gets no second look, unless it is among likely lines.
const HOPELESS: f32 = -4.0;

/// The lines that get a second look.
pub(super) fn candidates(odds: &[f32]) -> Vec<usize> {
    let best = odds.iter().copied().fold(f32::MIN, f32::max);
    let likely = |odds: &f32| *odds >= best.min(0.0);
    let span = odds.iter().position(likely).unwrap_or(0).saturating_sub(1)
        ..=odds.iter().rposition(likely).unwrap_or(0) + 1;
    (0..odds.len())
        .filter(|line| odds[*line] > HOPELESS || (span.contains(line) && odds[*line] > 1.5 * HOPELESS))
        .collect()
}

/// The tokens that a line opens with, and a long line's last ones. A short line's differ from a long one's.
pub(super) fn line_tokens(text: &str, mut emit: impl FnMut(u32, u32)) {
    let salt = u32::from(text.len() > 90);
    let start = head(text, if salt == 0 { 66 } else { 36 });
    text_tokens(start, |token| emit(token, mix(token, salt)));
    let end = text.ceil_char_boundary(text.len().saturating_sub(24)).max(start.len());
    text_tokens(&text[end..], |token| emit(token, mix(token, 2)));
}

/// What a line's words suggest.
#[derive(Clone, Copy, Default)]
struct Words {
    phrases: Hints,
    leaning: Leaning,
    /// 1 if a later candidate has the same text, 2 if an earlier one has.
    repeated: u8,
    /// How many of its tokens are phrases of notices and appeals.
    formulas: u8,
}

fn read_words(survey: &Survey, candidates: &[usize], cues: &Cues) -> Vec<Words> {
    let mut all = vec![Words::default(); survey.rows.len()];
    let mut seen = HashMap::with_capacity_and_hasher(candidates.len(), Default::default());
    let mut tokens = Vec::with_capacity(64);
    for &line in candidates {
        let (text, words) = (survey.layout.text_of(line), &mut all[line]);
        // Look-ups in a loop of their own wait for memory together.
        line_tokens(text, |token, placed| tokens.push((token, placed)));
        for (token, placed) in tokens.drain(..) {
            let phrase = Hints::of_phrase(token);
            words.phrases |= phrase;
            words.formulas += u8::from(phrase.intersects(Hints::CLUTTER));
            words.leaning = words.leaning.and(cues.of(placed));
        }
        if let Some(earlier) = seen.insert(foldhash::fast::FixedState::default().hash_one(text), line) {
            all[line].repeated = 2;
            all[earlier].repeated = all[earlier].repeated.max(1);
        }
    }
    all
}

/// Adds a row to `table` for each candidate.
pub(super) fn describe(survey: &Survey, odds: &[f32], candidates: &[usize], cues: &Cues, table: &mut Table) {
    let (lines, frames) = (&survey.layout.lines, &survey.layout.frames);
    let mut masses = vec![0.0; lines.len()];
    candidates.iter().for_each(|&line| masses[line] = sigmoid(odds[line]) * lines[line].len() as f32);
    let mass = Totals::new(masses.iter().copied());
    let mut paths = vec![(0.0, 0.0); survey.paths];
    for (line, mass) in lines.iter().zip(&masses) {
        let path = &mut paths[survey.settings[line.frame].path];
        *path = (path.0 + mass, path.1 + line.len() as f32);
    }
    // The innermost frames that hold most, and nearly all, of what looks like body text.
    let [core, whole] = [0.6, 0.92].map(|part| {
        frames.iter().rfind(|frame| mass.over(&frame.lines) >= part * mass.all()).unwrap_or(&frames[0])
    });
    let chief = (0..paths.len()).max_by(|&a, &b| paths[a].0.total_cmp(&paths[b].0)).unwrap_or(0);
    let is_chief = |line: &usize| survey.settings[lines[*line].frame].path == chief && odds[*line] > -1.0;
    let first_chief = candidates.iter().copied().find(is_chief).unwrap_or(0);
    let last_chief = candidates.iter().copied().rfind(is_chief).unwrap_or(0);
    let chief_depth = lines.get(first_chief).map_or(0, |line| frames[line.frame].depth);
    let sure: Vec<usize> = candidates.iter().copied().filter(|&line| odds[line] > 1.0).collect();
    let opening = sure.iter().copied().find(|&line| Some(line) > survey.anchors.headline).unwrap_or(0);
    let mut around_opening: Vec<_> =
        if lines.is_empty() { Vec::new() } else { survey.layout.around(opening).collect() };
    around_opening.dedup_by_key(|frame| frame.lines.len());
    // The widest run of other lines since the opening, and the mass before that run.
    let (mut widest, mut last_sure) = ((0, 0.0), opening);
    let words = read_words(survey, candidates, cues);
    let level = |odds: f32| (odds * 4.0 + 32.0).clamp(0.0, 63.0) as u8;
    let best = odds.iter().copied().fold(f32::MIN, f32::max);
    // The least leaning word of a heading since the last sure paragraph, and how far back that heading is.
    let mut heading = (15, 0);

    for &index in candidates {
        let (line, setting) = (&lines[index], &survey.settings[lines[index].frame]);
        let near = |step: isize| odds.get(index.wrapping_add_signed(step)).map_or(0, |&odds| level(odds));
        let others = |span: &std::ops::Range<usize>| {
            let own = if span.contains(&index) { (masses[index], line.len() as f32) } else { (0.0, 0.0) };
            share(mass.over(span) - own.0, survey.bytes.over(span) - own.1)
        };
        if index > opening && index - last_sure > widest.0 {
            widest = (index - last_sure, mass.before(last_sure + 1));
        }
        if index > opening && odds[index] > 0.0 {
            last_sure = index;
        }
        let own = words[index];
        if frames[line.frame].tag.heading_level().is_some() || (line.bold == line.len() && line.len() < 80) {
            heading = (own.leaning.features().least, index);
        }
        let [holder, second_holder, third_holder] = survey.holders(index).map(|holder| Mass {
            chance: others(&frames[holder].lines),
            share: share(mass.over(&frames[holder].lines), mass.all()),
        });
        let (before, after) = (mass.before(index), mass.all() - mass.before(index + 1));
        let (path_mass, path_bytes) = paths[setting.path];
        let depth = frames[line.frame].depth as isize;
        let distance = |sure: Option<&usize>| sure.map_or(63, |sure| scale(sure.abs_diff(index) as u32));
        let steps = around_opening.partition_point(|frame| !frame.lines.contains(&index));
        let next = words.get(index + 1).copied().unwrap_or_default();
        let previous = words.get(index.wrapping_sub(1)).copied().unwrap_or_default();
        let text = survey.layout.text_of(index);
        let features = Context {
            surveyed: survey.rows[index].unwrap_or([0; survey::WIDTH]),
            odds_second_before: near(-2),
            odds_before: near(-1),
            odds: near(0),
            odds_after: near(1),
            odds_second_after: near(2),
            best_odds: level(best),
            odds_under_best: level(odds[index] - best + 7.0),
            page_mass: scale(mass.all() as u32),
            mass_share: share(masses[index], mass.all()),
            holder,
            second_holder,
            third_holder,
            chance_before: others(&(index.saturating_sub(5)..index)),
            chance_after: others(&(index..lines.len().min(index + 6))),
            share_before: share(before, mass.all()),
            share_after: share(after, mass.all()),
            mass_before: scale(before as u32),
            mass_after: scale(after as u32),
            kin: Mass { chance: share(path_mass, path_bytes), share: share(path_mass, mass.all()) },
            in_core: core.lines.contains(&index),
            in_whole: whole.lines.contains(&index),
            from_first_chief: signed(index as isize - first_chief as isize),
            from_last_chief: signed(index as isize - last_chief as isize),
            depth_from_chief: signed(depth - chief_depth as isize),
            depth_from_core: signed(depth - core.depth as isize),
            from_sure_before: distance(sure[..sure.partition_point(|&sure| sure < index)].last()),
            to_sure_after: distance(sure.get(sure.partition_point(|&sure| sure <= index))),
            widest_gap: scale(widest.0 as u32),
            mass_before_gap: scale(widest.1 as u32),
            frames_from_opening: scale(steps as u32),
            from_opening: signed(index as isize - opening as isize),
            chance_from_opening: others(&(opening.min(index)..opening.max(index))),
            chance_around_opening: others(&around_opening[steps].lines),
            formulas: own.formulas,
            is_kin_of_opening: setting.path == survey.settings[lines[opening].frame].path,
            phrases: own.phrases,
            words: own.leaning.features(),
            least_word_before: previous.leaning.features().least,
            least_word_after: next.leaning.features().least,
            repeated: own.repeated,
            has_clutter: own.phrases.intersects(Hints::CLUTTER),
            clutter_before: previous.phrases.intersects(Hints::CLUTTER),
            clutter_after: next.phrases.intersects(Hints::CLUTTER),
            least_word_of_heading: heading.0,
            from_heading: scale((index - heading.1) as u32),
            odds_of_heading: near(heading.1 as isize - index as isize),
            opens_with_bracket: text.starts_with(['(', '（', '[', '【']),
            has_copyright_or_at: has(text, "©") || has(text, "@"),
            has_bar: has(text, "|"),
        };
        table.push(&features.row::<WIDTH>());
    }
}
