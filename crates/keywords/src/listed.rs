//! The words that the rules know by name, in one table.

use std::sync::LazyLock;

use foldhash::HashMap;
use webmine_text::TermKey;

/// A list of words, as a bit.
#[derive(Debug, Clone, Copy)]
pub(crate) enum List {
    /// Common in news and in papers whatever their subject.
    Generic = 1,
    /// English verbs.
    Verb = 1 << 1,
    /// Stop words that also build terms, as in 非线性 and 90后.
    Affix = 1 << 2,
    /// Words that announce a noun phrase.
    Opens = 1 << 3,
    /// Words that close one.
    Closes = 1 << 4,
    /// Quotation marks and title marks.
    Quote = 1 << 5,
    /// The stop word that may stand inside a name.
    Of = 1 << 6,
}

const WORDS: [(List, &str); 7] = [
    (List::Generic, include_str!("../data/generic.txt")),
    (List::Verb, include_str!("../data/verbs.txt")),
    (List::Affix, "正 非 无 自 多 内 外 前 后 地 能 不"),
    (List::Opens, "的 、 与 和 及 对 在 the a an of 's on for in"),
    (List::Closes, "的 、 与 和 及 对 在 是 中 , . is was are were has"),
    (List::Quote, "\" 《 》"),
    (List::Of, "of"),
];

/// The lists that one term is on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lists(u8);

impl Lists {
    #[inline]
    pub fn of(key: TermKey) -> Self {
        static TABLE: LazyLock<HashMap<TermKey, Lists>> = LazyLock::new(|| {
            let mut table: HashMap<TermKey, Lists> = HashMap::default();
            for (list, words) in WORDS {
                for word in words.split_ascii_whitespace() {
                    table.entry(TermKey::of(word)).or_default().0 |= list as u8;
                }
            }
            table
        });
        TABLE.get(&key).copied().unwrap_or_default()
    }

    #[inline]
    pub fn has(self, list: List) -> bool {
        self.0 & list as u8 != 0
    }
}
