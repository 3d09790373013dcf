//! The words of a text that could be sent as queries.

use webmine_text::{MAX_IDF, idf, is_han, push_folded};

/// The words that nearly every engine ignores. Other function words are the best queries for short texts.
const IGNORED: [&str; 10] = ["and", "are", "but", "for", "not", "that", "the", "this", "was", "with"];
/// In Japanese, at least one of so many Han characters and kana is a kana.
const CHARACTERS_PER_KANA: usize = 6;

/// Calls `each` for every occurrence of a word that a search form is likely to accept.
///
/// In scripts with spaces these are words of 3 to 24 letters, in lower case, without a few such as "the".
/// In Chinese they are all dictionary words of two or three characters, overlapping ones too, since most
/// engines match any part of a sentence; they keep their script. In Japanese every pair of characters counts.
///
/// ```
/// let mut words = Vec::new();
/// webmine_zipf::for_each_word("The Ferry 经济发展", |word| words.push(word.to_owned()));
/// assert_eq!(words, ["ferry", "经济", "发展"]);
/// ```
pub fn for_each_word(text: &str, mut each: impl FnMut(&str)) {
    let japanese = is_japanese(text);
    let mut buffer = String::new();
    for word in text.split(|c: char| is_han(c) || !c.is_alphanumeric()) {
        if (3..=24).contains(&word.chars().count()) && word.chars().all(char::is_alphabetic) {
            buffer.clear();
            buffer.extend(word.chars().flat_map(char::to_lowercase));
            if !IGNORED.contains(&buffer.as_str()) {
                each(&buffer);
            }
        }
    }
    for run in text.split(|c| !is_han(c)).filter(|run| !run.is_empty()) {
        buffer.clear();
        push_folded(&mut buffer, run);
        for (start, _) in run.char_indices() {
            let ends = run[start..].char_indices().map(|(at, c)| start + at + c.len_utf8());
            for end in ends.skip(1).take(if japanese { 1 } else { 2 }) {
                if japanese || buffer.get(start..end).is_some_and(|word| idf(word) < MAX_IDF) {
                    each(&run[start..end]);
                }
            }
        }
    }
}

/// Chinese quotes a few kana at most, while they are a good part of any Japanese text.
fn is_japanese(text: &str) -> bool {
    let kana = text.chars().filter(|c| matches!(c, '\u{3041}'..='\u{30fa}')).count();
    kana > 0 && kana * CHARACTERS_PER_KANA >= text.chars().filter(|&c| is_han(c)).count()
}
