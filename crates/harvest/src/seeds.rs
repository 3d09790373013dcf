//! The words to start from.

use std::cmp::Reverse;

use foldhash::HashMap;
use webmine_core::is_chinese;
use webmine_dom::{Document, Tag};
use webmine_zipf::for_each_word;

const CHINESE: &str = "中国 工作 问题 发展 时间 服务 中國 問題";
const ENGLISH: &str = "time people work system year world public information";

/// Five words that the page repeats, common words in its language, the rest of its words, and then common
/// words in the other language.
pub(crate) fn seeds(page: &Document) -> Vec<String> {
    let text = [page.title(), page.body().map(|body| body.text())].map(Option::unwrap_or_default).join(" ");
    let language = page.find(Tag::Html).and_then(|html| html.attr("lang")).unwrap_or_default();
    let chinese = is_chinese(&text) || language.to_ascii_lowercase().starts_with("zh");
    let mut counts = HashMap::<String, usize>::default();
    for_each_word(&text, |word| *counts.entry(word.into()).or_default() += 1);
    let mut own: Vec<_> = counts.iter().map(|(word, &count)| (Reverse(count), word.as_str())).collect();
    own.sort_unstable();
    let repeated = own.iter().filter(|(count, word)| count.0 > 1 && is_chinese(word) == chinese).take(5);
    let (common, other) = if chinese { (CHINESE, ENGLISH) } else { (ENGLISH, CHINESE) };
    let rest = own.iter().take(8).map(|own| own.1).chain(other.split(' ')).chain(own.iter().map(|own| own.1));
    repeated.map(|own| own.1).chain(common.split(' ')).chain(rest).map(String::from).collect()
}
