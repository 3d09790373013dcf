//! The article's language: its script where that settles it, since templates often declare the wrong one.

use webmine_core::is_chinese;

use crate::layout::head;

/// A primary language subtag such as `zh` or `en`.
pub(crate) fn language(text: &str, declared: Option<&str>) -> Option<String> {
    let sample = head(text, 480);
    let many = |range: std::ops::RangeInclusive<char>| {
        sample.bytes().any(|byte| byte > 0xe2)
            && sample.chars().filter(|c| range.contains(c)).count() * 20 > sample.len()
    };
    let is_english = || {
        let common = sample
            .split_ascii_whitespace()
            .filter(|word| matches!(*word, "the" | "and" | "of" | "to" | "that" | "with" | "you" | "for"));
        common.count() * 80 > sample.len()
    };
    let declared = declared.and_then(|tag| tag.split(['-', '_', ',']).next()).map(str::to_ascii_lowercase);
    let declared = declared
        .filter(|tag| (2..=3).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_lowercase()));
    let seen = match () {
        () if !sample.is_ascii() && is_chinese(sample) => "zh",
        () if many('\u{3041}'..='\u{30fa}') => "ja",
        () if many('\u{ac00}'..='\u{d7a3}') => "ko",
        () if is_english() => "en",
        () => return declared,
    };
    Some(seen.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_outranks_the_declaration() {
        for (text, declared, want) in [
            ("港口今晨恢复通航。", Some("en"), Some("zh")),
            ("The ferry sails to the island.", Some("zh-CN"), Some("en")),
            ("港は今朝から再開しました", None, Some("ja")),
            ("Die Fähre fährt wieder.", Some("de_DE"), Some("de")),
            ("Die Fähre fährt wieder.", Some("{{lang}}"), None),
        ] {
            assert_eq!(language(text, declared).as_deref(), want, "{text}");
        }
    }
}
