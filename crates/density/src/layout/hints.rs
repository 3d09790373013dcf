//! What class names and stock phrases say about a part of a page.

use std::sync::LazyLock;

use bitflags::bitflags;
use foldhash::HashMap;

bitflags! {
    /// A set of roles that a part of a page may play.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Hints: u32 {
        const BODY = 1;
        const COMMENT = 1 << 1;
        const RELATED = 1 << 2;
        const MENU = 1 << 3;
        const FOOTER = 1 << 4;
        const SIDE = 1 << 5;
        const SHARE = 1 << 6;
        const PROMOTION = 1 << 7;
        const CAPTION = 1 << 8;
        const AUTHOR = 1 << 9;
        const DATE = 1 << 10;
        const NOTICE = 1 << 11;
        const SUMMARY = 1 << 12;
        const TITLE = 1 << 13;
        const HEADER = 1 << 14;
        const CONTROL = 1 << 15;
        const CONCEALED = 1 << 16;
        const TAGS = 1 << 17;
        const QUOTE = 1 << 18;
        const CONTENTS = 1 << 19;
        const MODIFIED = 1 << 20;
        const LOGO = 1 << 21;
    }
}

impl Hints {
    /// The roles that the model sees are the first so many.
    pub const MODELLED: usize = 20;
    /// Parts that hold other stories' text, dates and names.
    pub const ELSEWHERE: Self = Self::COMMENT.union(Self::RELATED).union(Self::MENU).union(Self::SIDE);
    /// Parts that are seldom body text.
    pub const CLUTTER: Self = Self::ELSEWHERE
        .union(Self::FOOTER)
        .union(Self::SHARE)
        .union(Self::PROMOTION)
        .union(Self::NOTICE)
        .union(Self::CONTROL);

    /// One 0 or 1 for each modelled role.
    pub fn flags(self) -> [u8; Self::MODELLED] {
        std::array::from_fn(|bit| (self.bits() >> bit & 1) as u8)
    }

    /// The role of a token from [`name_tokens`].
    pub fn of_name(token: u32) -> Self {
        static TABLE: LazyLock<HashMap<u32, Hints>> =
            LazyLock::new(|| table(NAMES, |name| stem_token(name.bytes().take(STEM).fold(0, add_letter))));
        TABLE.get(&token).copied().unwrap_or_default()
    }

    /// The role of a token from [`text_tokens`].
    pub fn of_phrase(token: u32) -> Self {
        static TABLE: LazyLock<HashMap<u32, Hints>> = LazyLock::new(|| {
            table(PHRASES, |phrase| {
                let mut last = 0;
                text_tokens(phrase, |token| last = token);
                last
            })
        });
        TABLE.get(&token).copied().unwrap_or_default()
    }
}

fn table(roles: &[(Hints, &str)], token: impl Fn(&str) -> u32) -> HashMap<u32, Hints> {
    let mut table = HashMap::<u32, Hints>::default();
    for &(role, words) in roles {
        words.split_whitespace().for_each(|word| *table.entry(token(word)).or_default() |= role);
    }
    table
}

/// Words of class names and ids, pinyin among them. Only a word's stem counts.
const NAMES: &[(Hints, &str)] = &[
    (
        Hints::BODY,
        "article artibody content entry post story body text txt main prose richtext detail zoom zhengwen zw neirong paragraph wysiwyg markdown trs",
    ),
    (
        Hints::COMMENT,
        "comment cmt reply replies respond disqus discussion pinglun liuyan kommentar comentario",
    ),
    (
        Hints::RELATED,
        "related recommend popular trending more latest recent teaser outbrain taboola recirc similar suggest card cards hot rank xg xgxw xiangguan tuijian prev previous next readmore yarpp",
    ),
    (
        Hints::MENU,
        "nav navbar navigation menu submenu breadcrumb crumb crumbs dropdown daohang pagination pager",
    ),
    (Hints::FOOTER, "footer foot bottom btm contentinfo colophon"),
    (Hints::SIDE, "sidebar side aside rail widget complementary"),
    (
        Hints::SHARE,
        "share sharing shared sharedaddy social follow fenxiang bdshare like likes print qrcode ewm toolbar tools",
    ),
    (
        Hints::PROMOTION,
        "ad ads adv advert sponsor promo promotion banner newsletter subscribe signup cta donate paywall offer dfp gg guanggao",
    ),
    (
        Hints::CAPTION,
        "caption figcaption credit credits figure photo image img pic picture gallery slide slider slideshow carousel video player",
    ),
    (Hints::AUTHOR, "author byline bio writer editor contributor zuozhe autor reporter"),
    (
        Hints::DATE,
        "date dateline time timestamp meta metadata info published pubtime pubdate posted source laiyuan",
    ),
    (
        Hints::NOTICE,
        "copyright disclaimer disclosure legal cookie consent gdpr privacy notice statement shengming banquan affiliate",
    ),
    (
        Hints::SUMMARY,
        "summary lead lede intro introduction standfirst dek deck excerpt abstract subtitle subhead description desc zhaiyao daodu chapo vorspann",
    ),
    (Hints::TITLE, "title headline heading tit hed biaoti bt"),
    (Hints::HEADER, "header head masthead hero top topbar"),
    (Hints::CONTROL, "button btn form login search modal popup dialog overlay tooltip"),
    (Hints::CONCEALED, "hidden hide sr visually screen invisible none"),
    (Hints::TAGS, "tag tags category keyword topic topics label"),
    (Hints::QUOTE, "quote blockquote pullquote tweet twitter instagram embed"),
    (Hints::CONTENTS, "toc jump anchor"),
    (Hints::MODIFIED, "updated update modified lastmod"),
    (Hints::LOGO, "logo brand sitename avatar icon emoji"),
];

/// One word, two joined by a hyphen, or two Han characters.
const PHRASES: &[(Hints, &str)] = &[
    (
        Hints::COMMENT,
        "comments comment reply replies responses kommentare comentarios commentaires 评论 評論 跟帖 跟贴 留言 回复 回覆 回應 コメ",
    ),
    (
        Hints::RELATED,
        "related recommended trending popular read-more read-also also-read see-also read-next more-from more-stories also-like latest previous next-post next-article auch mehr-zum aussi también anche 相关 相關 推荐 推薦 延伸 热门 熱門 一篇 排行 更多 精彩 往期 猜你 関連",
    ),
    (Hints::MENU, "home skip-to back-to 首页 首頁 返回 位置 一页 一頁"),
    (
        Hints::SHARE,
        "share follow follow-us facebook twitter whatsapp linkedin pinterest print teilen compartir partager 分享 打印 列印 收藏 扫码 扫描 维码 众号 字号 字號 字体 转发 转寄 轉寄 关闭 關閉 点赞 专页 專頁 关注 關注 粉絲",
    ),
    (
        Hints::PROMOTION,
        "advertisement sponsored subscribe newsletter sign-up click-here donate subscription anzeige werbung publicidad publicité 广告 廣告 订阅 訂閱 点击 點擊 下载 下載 户端",
    ),
    (
        Hints::CAPTION,
        "photo image getty credit pictured illustration foto bild screenshot 图片 圖片 料图 料圖 图为 圖為 供图 摄影 攝影 图源 写真",
    ),
    (
        Hints::AUTHOR,
        "author written-by posted-by reporting-by editing-by about-the 作者 编辑 編輯 责编 責編 校对 审核 监制",
    ),
    (
        Hints::DATE,
        "published posted updated min-read views 来源 來源 时间 時間 日期 发布 發布 发表 發表 浏览 瀏覽",
    ),
    (
        Hints::NOTICE,
        "copyright rights-reserved disclaimer disclosure affiliate commission cookies privacy-policy terms-of 版权 版權 免责 免責 声明 聲明 转载 轉載 本网 本網 本站 仅供 僅供 授权 授權 侵权 不得 未经 未經 登载 注明 凡注 凡本 稿件 仅代 僅代",
    ),
    (Hints::SUMMARY, "summary takeaways 摘要 导读 導讀 导语 提要 心提"),
    (
        Hints::CONTROL,
        "login log-in sign-in password loading javascript browser 登录 登入 注册 註冊 密码 加载 搜索",
    ),
    (Hints::TAGS, "tags tagged filed-under topics categories 标签 標籤 键词 键字 鍵字"),
    (Hints::CONTENTS, "of-contents contents this-article jump-to 目录 目錄"),
];

const STEM: usize = 6;
const TAG: u64 = u64::from_be_bytes(*b"\0\0\0\0\0tag");
const CATEGORY: u64 = u64::from_be_bytes(*b"\0\0catego");
const HAS: u64 = u64::from_be_bytes(*b"\0\0\0\0\0has");

fn add_letter(stem: u64, letter: u8) -> u64 {
    stem << 8 | u64::from(letter | 0x20)
}

fn stem_token(stem: u64) -> u32 {
    (stem.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// Mixes two hashes. Stored models hold its results, so it never changes.
pub(crate) fn mix(first: u32, second: u32) -> u32 {
    stem_token(u64::from(first) << 32 ^ u64::from(first) ^ u64::from(second) << 7 ^ 0x5bd1)
}

/// The stems of the words in class names: `storyBody-main` gives `story`, `body` and `main`.
pub(crate) fn name_tokens(names: &str, mut emit: impl FnMut(u32)) {
    let (mut stem, mut letters, mut after_small) = (0, 0, false);
    // Whether the rest of this class is passed over, and how many classes came before it.
    let (mut is_muted, mut classes) = (false, 0);
    let mut opens_class = true;
    for &byte in names.as_bytes().iter().take(120).chain(b" ") {
        let is_letter = byte.is_ascii_alphabetic();
        if !is_letter || (after_small && byte.is_ascii_uppercase()) {
            // Blogs put a post's subjects among its classes, and `md:flex` names no part of a page.
            is_muted |= byte == b':' || (opens_class && byte == b'-' && [TAG, CATEGORY, HAS].contains(&stem));
            if letters > 1 && !is_muted {
                emit(stem_token(stem));
            }
            opens_class = byte <= b' ';
            classes += usize::from(opens_class && letters > 0);
            if classes == 6 {
                break;
            }
            (stem, letters, is_muted) = (0, 0, is_muted && !opens_class);
        }
        if is_letter && letters < STEM {
            (stem, letters) = (add_letter(stem, byte), letters + 1);
        }
        after_small = byte.is_ascii_lowercase();
    }
}

/// Words, pairs of words and pairs of Han characters; a pair comes after its second word.
pub(crate) fn text_tokens(text: &str, mut emit: impl FnMut(u32)) {
    let (mut previous, mut word) = (0, 0_u32);
    for c in text.chars().chain([' ']) {
        if c.is_ascii_alphabetic() || ('\u{c0}'..'\u{2000}').contains(&c) {
            word = (word ^ (c as u32 | 0x20)).wrapping_mul(0x0100_0193) | 1 << 31;
            continue;
        }
        if word != 0 {
            emit(word);
            if previous != 0 {
                emit(mix(previous, word));
            }
            (previous, word) = (word, 0);
        }
        if ('\u{3040}'..'\u{d7b0}').contains(&c) {
            if previous != 0 {
                emit(mix(previous, c as u32));
            }
            previous = c as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_and_stemmed() {
        for (names, want) in [
            ("userComments", Hints::COMMENT),
            ("x_RELATEDPOSTS-2 sidebar", Hints::RELATED | Hints::SIDE),
            ("shadow tag-advert", Hints::empty()),
        ] {
            let mut hints = Hints::empty();
            name_tokens(names, |token| hints |= Hints::of_name(token));
            assert_eq!(hints, want, "{names}");
        }
    }

    #[test]
    fn phrases_are_found_in_both_scripts() {
        for (text, want) in
            [("Read More:", Hints::RELATED), ("网友评论（4条）", Hints::COMMENT), ("Read it", Hints::empty())]
        {
            let mut hints = Hints::empty();
            text_tokens(text, |token| hints |= Hints::of_phrase(token));
            assert_eq!(hints, want, "{text}");
        }
    }
}
