//! What jieba's dictionary alone says about a run of ideographs.

use std::ops::Range;
use std::sync::LazyLock;

use jieba_rs::Jieba;

use crate::is_han;

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// How many ideographs on each side are cut with the run. Farther ones seldom move its edges.
const WINDOW: usize = 12;
/// What may be added to a name without making another word of it: 武汉市, 武汉人.
const ENDINGS: [&str; 10] = ["省", "市", "县", "区", "州", "人", "籍", "队", "系", "店"];

/// Whether jieba's dictionary has a folded term. A word of ideographs that it lacks is the segmenter's guess, or yours.
pub fn in_dictionary(term: &str) -> bool {
    JIEBA.has_word(term)
}

/// Whether a part of a folded text stands as a word: no word of jieba's dictionary reaches over either of its ends,
/// other than a compound of which it is a part. A range that is not of the text gives `false`.
///
/// ```
/// use webmine_text::is_whole_word;
/// assert!(is_whole_word("美的集团", 0..6) && !is_whole_word("完美的", 3..9));
/// ```
pub fn is_whole_word(text: &str, range: Range<usize>) -> bool {
    if text.get(range.clone()).is_none() {
        return false;
    }
    let length = |side: &mut dyn Iterator<Item = char>| -> usize {
        side.take(WINDOW).take_while(|&c| is_han(c)).map(char::len_utf8).sum()
    };
    let start = range.start - length(&mut text[..range.start].chars().rev());
    let end = range.end + length(&mut text[range.end..].chars());
    let is_word = |rest: &str| rest.chars().nth(1).is_some() && in_dictionary(rest);
    // Unknown words are not guessed at, because a guess often takes a character from the name beside it.
    JIEBA.tag(&text[start..end], false).iter().all(|word| {
        let word = start + word.byte_start..start + word.byte_end;
        if word.end <= range.start || range.end <= word.start {
            return true;
        }
        let before = &text[word.start.min(range.start)..range.start];
        let after = &text[range.end..word.end.max(range.end)];
        (before.is_empty() || is_word(before))
            && (after.is_empty() || is_word(after) || ENDINGS.contains(&after))
    })
}
