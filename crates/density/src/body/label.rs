//! From an article's known text to a label for each piece of its page.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem;

/// Bytes in a shingle. A piece of two shingles or more is matched by itself.
const SHINGLE: usize = 12;
/// How many short pieces in a row may fail to match before the search at an edge stops.
const PATIENCE: usize = 12;

fn letters(text: &str) -> Vec<u8> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>().into_bytes()
}

/// A long piece, and where in the known text it is.
struct Match {
    piece: usize,
    share: f32,
    span: Range<usize>,
}

/// The share of each piece that belongs to `known`. Order settles repeats, and short pieces such as a
/// menu's words, which count only where the known text has them between their neighbours.
pub(super) fn labels<'a>(pieces: impl Iterator<Item = &'a str>, known: &str) -> Vec<f32> {
    let (pieces, known): (Vec<_>, _) = (pieces.map(letters).collect(), letters(known));
    let matches = long_matches(&pieces, &known);
    let chain = heaviest_chain(&matches);
    let mut labels = vec![0.0; pieces.len()];
    let mut claimed = vec![false; known.len()];
    for found in chain.iter().copied().chain(&matches) {
        let span = &mut claimed[found.span.clone()];
        if span.iter().filter(|claimed| **claimed).count() * 2 < span.len() {
            labels[found.piece] = found.share;
            span.fill(true);
        }
    }
    let mut search = |order: &mut dyn Iterator<Item = usize>, gap: Range<usize>, patience: usize| {
        let mut misses = 0;
        for index in order.filter(|&index| (1..2 * SHINGLE).contains(&pieces[index].len())) {
            let place = |at: usize| gap.start + at..gap.start + at + pieces[index].len();
            let text = known.get(gap.clone()).unwrap_or_default();
            let free = memmem::find_iter(&text[..text.len().min(1 << 14)], &pieces[index])
                .map(place)
                .find(|span| !claimed[span.clone()].contains(&true));
            misses = if free.is_some() { 0 } else { misses + 1 };
            if let Some(span) = free {
                claimed[span].fill(true);
                labels[index] = 1.0;
            } else if misses > patience {
                break;
            }
        }
    };
    for pair in chain.windows(2) {
        search(
            &mut (pair[0].piece + 1..pair[1].piece),
            pair[0].span.end.saturating_sub(SHINGLE)..pair[1].span.start + SHINGLE,
            usize::MAX,
        );
    }
    if let (Some(first), Some(last)) = (chain.first(), chain.last()) {
        search(&mut (0..first.piece).rev(), 0..first.span.start + SHINGLE, PATIENCE);
        search(
            &mut (last.piece + 1..pieces.len()),
            last.span.end.saturating_sub(SHINGLE)..known.len(),
            PATIENCE,
        );
    }
    // A piece with no letters, such as a rule of asterisks, goes with its neighbours.
    for index in (1..pieces.len().saturating_sub(1)).filter(|&index| pieces[index].is_empty()) {
        labels[index] = labels[index - 1].min(labels[index + 1]);
    }
    labels
}

fn long_matches(pieces: &[Vec<u8>], known: &[u8]) -> Vec<Match> {
    let mut places = HashMap::<&[u8], Vec<usize>>::default();
    known.windows(SHINGLE).enumerate().for_each(|(at, shingle)| places.entry(shingle).or_default().push(at));
    let (mut matches, mut cursor) = (Vec::new(), 0);
    for (piece, text) in pieces.iter().enumerate().filter(|(_, text)| text.len() >= 2 * SHINGLE) {
        let hits: Vec<_> = text
            .windows(SHINGLE)
            .enumerate()
            .filter_map(|(at, shingle)| Some((at, places.get(shingle)?)))
            .collect();
        let share = hits.len() as f32 / (text.len() + 1 - SHINGLE) as f32;
        // The rarest shingle near the middle places the piece: at its next occurrence, or else its first.
        let rarest = hits.iter().min_by_key(|(at, places)| (places.len(), at.abs_diff(text.len() / 2)));
        if let Some((at, places)) = rarest.filter(|_| share > 0.5) {
            let place = *places.get(places.partition_point(|&place| place < cursor)).unwrap_or(&places[0]);
            let start = place.saturating_sub(at - hits[0].0);
            cursor = (place + hits[hits.len() - 1].0 - at + SHINGLE).min(known.len());
            matches.push(Match { piece, share: if share > 0.8 { 1.0 } else { share }, span: start..cursor });
        }
    }
    matches
}

/// The matches that follow the known text's order and cover the most of it; of equals, the closest together.
fn heaviest_chain(matches: &[Match]) -> Vec<&Match> {
    /// How many matches back a chain may be continued from.
    const REACH: usize = 200;
    let mut best: Vec<(f64, Option<usize>)> = Vec::with_capacity(matches.len());
    for (index, found) in matches.iter().enumerate() {
        let fits = |&earlier: &usize| matches[earlier].span.end <= found.span.start + found.span.len() / 3;
        let link = |earlier: usize| {
            (best[earlier].0 - ((found.piece - matches[earlier].piece) as f64).ln(), Some(earlier))
        };
        let links = (index.saturating_sub(REACH)..index).filter(fits).map(link);
        let (weight, earlier) =
            links.fold((0.0, None), |best, next| if next.0 >= best.0 { next } else { best });
        best.push((weight + found.span.len() as f64 * f64::from(found.share), earlier));
    }
    let last = (0..best.len()).rev().max_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let mut chain: Vec<_> =
        std::iter::successors(last, |&index| best[index].1).map(|index| &matches[index]).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_settles_short_and_repeated_pieces() {
        let (first, second) =
            ("The harbour wall was mended in the spring.", "Boats now moor there at any state of the tide.");
        let pieces = ["Tide", second, "Home", first, "Advert", "Boats", second, "Harbour"];
        let labels = labels(pieces.into_iter(), &format!("{first}\nBoats\n{second}"));
        assert_eq!(labels, [0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    }
}
