//! Which words of a byline are names.

use crate::layout::{position, tidy};

/// All the names of a byline have at most this many bytes.
const LONGEST: usize = 300;
/// Labels, controls and what templates leave in an author's place, in lower case.
const NO_NAMES: &[&str] = &[
    "by",
    "author",
    "authors",
    "name",
    "author name",
    "your name",
    "unknown",
    "null",
    "undefined",
    "none",
    "n/a",
    "written by",
    "posted by",
    "follow",
    "share",
    "email",
    "作者",
    "举报",
    "舉報",
    "关注",
    "關注",
    "原创",
    "原創",
    "佚名",
    "未知",
    "不详",
    "匿名",
    "分享",
    "收藏",
    "私信",
    "回复",
    "只看该作者",
    "楼主",
    "字号",
    "打印",
];
/// Words of a post or an outlet, which a comma sets off after a name.
const POSTS: &[&str] = &[
    "editor",
    "reporter",
    "correspondent",
    "writer",
    "staff",
    "contributor",
    "columnist",
    "senior",
    "director",
    "manager",
    "news",
    "press",
    "times",
    "analyst",
    "founder",
    "professor",
    "university",
    "chief",
    "producer",
    "ceo",
    "expert",
    "reviewer",
    "head",
];
/// What ends the names in a byline.
const ENDS: &[&str] = &[
    "|",
    "·",
    "•",
    " - ",
    " – ",
    " — ",
    " on ",
    " in ",
    " for ",
    " Published",
    " Updated",
    " Posted",
    "\n",
    " / ",
];
/// The commonest Chinese surnames, in both scripts.
const SURNAMES: &str = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅高郑鄭梁谢謝宋唐许許韩韓邓鄧冯馮曹彭曾肖蕭田董潘袁蔡蒋蔣余于杜叶葉程魏苏蘇吕呂丁任卢盧姚沈钟鍾姜崔谭譚陆陸范汪廖石金韦贾賈夏付方邹熊白孟秦邱侯江尹薛闫雷龙龍黎史陶贺毛段郝顾顧龚邵万钱錢戴严莫孔常汤康易乔赖賴文施洪庄莊";
const BY: &[&str] =
    &["written by", "posted by", "article by", "words by", "story by", "authors:", "author:", "by:", "by"];

/// Names without e-mail addresses, unless they are a label, a control or a placeholder.
pub(super) fn checked(names: &str) -> Option<String> {
    let words: Vec<&str> =
        names.split_whitespace().filter(|word| !word.trim_start_matches('@').contains('@')).collect();
    let names = words.join(" ");
    let names = names.trim_matches([',', ';', ':', '：', ' ']);
    let names = names.strip_prefix('(').and_then(|names| names.strip_suffix(')')).unwrap_or(names);
    let is_name = (2..LONGEST).contains(&names.len())
        && names.contains(char::is_alphabetic)
        && !names.starts_with(|c: char| c.is_ascii_digit())
        && !["://", "{", "<", "%"].iter().any(|mark| names.contains(mark))
        && !NO_NAMES.contains(&names.to_lowercase().as_str())
        && !is_by(names);
    is_name.then(|| names.to_owned())
}

/// What follows "By" or the like.
pub(super) fn without_by(text: &str) -> Option<&str> {
    let after = |label: &&str| {
        let (start, rest) = text.split_at_checked(label.len())?;
        (start.eq_ignore_ascii_case(label) && rest.starts_with(' ')).then(|| rest.trim_start())
    };
    BY.iter().find_map(after).filter(|name| name.starts_with(char::is_uppercase))
}

pub(super) fn is_by(text: &str) -> bool {
    BY.iter().any(|label| text.trim_end_matches(':').eq_ignore_ascii_case(label.trim_end_matches(':')))
}

/// The names that a text starts with: `Ada Roe, Tom Finch and Jo Hale | Email` gives all three.
pub(super) fn leading(text: &str) -> String {
    let end = ENDS.iter().filter_map(|mark| position(text, mark)).min().unwrap_or(text.len());
    let mut parts =
        text[..end].split(',').flat_map(|part| part.split(" and ")).flat_map(|part| part.split(" & "));
    let first = parts.next().unwrap_or_default();
    let others = parts.map(str::trim).filter(|part| !part.is_empty()).take_while(|part| is_person(part));
    tidy(&std::iter::once(first.trim()).chain(others).collect::<Vec<_>>().join(", "))
}

/// Whether a text could be a co-author's name, and is not a post, a credit or a date.
pub(super) fn is_person(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.contains(|c: char| c.is_ascii_digit() || c == ':')
            && !POSTS.contains(&word.to_lowercase().as_str())
    };
    let words = text.split_whitespace();
    is_chinese_name(text)
        || ((2..=4).contains(&words.clone().count())
            && text.starts_with(char::is_uppercase)
            && words.into_iter().all(is_word))
}

/// Whether a word could be a Chinese personal name.
pub(super) fn is_chinese_name(word: &str) -> bool {
    (2..=3).contains(&word.chars().count())
        && word.chars().all(|c| ('\u{4e00}'..='\u{9fff}').contains(&c))
        && word.starts_with(|c| SURNAMES.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byline_gives_all_its_names_and_nothing_else() {
        for (text, want) in [
            ("Ada Roe, Tom Finch, and Jo Hale | Email", Some("Ada Roe, Tom Finch, Jo Hale")),
            ("Ada Roe, Shipping Editor", Some("Ada Roe")),
            ("Ada Roe, May 2, 2025", Some("Ada Roe")),
            ("desk@gannet.example (Ada Roe)", Some("Ada Roe")),
            ("{{ author }}", None),
            ("举报", None),
            ("By", None),
        ] {
            assert_eq!(checked(&leading(text)).as_deref(), want, "{text}");
        }
    }
}
