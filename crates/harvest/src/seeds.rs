//! The words to start from.

use std::cmp::Reverse;

use foldhash::HashMap;
use webmine_core::is_chinese;
use webmine_dom::{Document, Tag};
use webmine_zipf::for_each_word;

const CHINESE: &str = "中国 工作 问题 发展 时间 服务 中國 問題";
const ENGLISH: &str = "time people work system year world public information";

/// Three words that the page repeats, common words in its language, and the rest of its own. Common words in
/// the other language come early too, as an engine's English page often fronts a Chinese collection.
pub(crate) fn seeds(page: &Document) -> Vec<String> {
    let text = [page.title(), page.body().map(|body| body.text())].map(Option::unwrap_or_default).join(" ");
    let language = page.find(Tag::Html).and_then(|html| html.attr("lang")).unwrap_or_default();
    let chinese = is_chinese(&text) || language.to_ascii_lowercase().starts_with("zh");
    let mut counts = HashMap::<String, usize>::default();
    for_each_word(&text, |word| *counts.entry(word.into()).or_default() += 1);
    let mut own: Vec<_> = counts.iter().map(|(word, &count)| (Reverse(count), word.as_str())).collect();
    own.sort_unstable();
    let repeated = own.iter().filter(|(count, word)| count.0 > 1 && is_chinese(word) == chinese).take(3);
    let (common, other) = if chinese { (CHINESE, ENGLISH) } else { (ENGLISH, CHINESE) };
    let (common, other) = (common.split(' '), other.split(' '));
    let early = repeated.map(|own| own.1).chain(common.clone().take(2)).chain(other.clone().take(1));
    early.chain(common).chain(other).chain(own.iter().map(|own| own.1)).map(String::from).collect()
}
