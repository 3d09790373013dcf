//! What class names and stock phrases say about a part of a page.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::hints::Hints;
use super::token_map::TokenMap;
use super::tokens::{name_token, text_tokens};

impl Hints {
    /// The role of a token from [`name_tokens`](super::tokens::name_tokens).
    #[inline]
    pub fn of_name(token: u32) -> Self {
        static TABLE: LazyLock<TokenMap<Hints>> = LazyLock::new(|| table(NAMES, name_token));
        TABLE.get(token)
    }

    /// The role of a token from [`text_tokens`].
    #[inline]
    pub fn of_phrase(token: u32) -> Self {
        static TABLE: LazyLock<TokenMap<Hints>> = LazyLock::new(|| {
            table(PHRASES, |phrase| {
                let mut last = 0;
                text_tokens(phrase, |token| last = token);
                last
            })
        });
        TABLE.get(token)
    }

    /// How many of a text's phrases suggest one of these roles.
    pub fn phrases_in(self, text: &str) -> usize {
        let mut count = 0;
        text_tokens(text, |token| count += usize::from(Self::of_phrase(token).intersects(self)));
        count
    }
}

fn table(roles: &[(Hints, &str)], token: impl Fn(&str) -> u32) -> TokenMap<Hints> {
    let mut table = HashMap::<u32, Hints>::default();
    for &(role, words) in roles {
        words.split_whitespace().for_each(|word| *table.entry(token(word)).or_default() |= role);
    }
    table.into_iter().collect()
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
    (Hints::FOOTNOTE, "footnote endnote"),
    (
        Hints::FOLD,
        "more readmore rest remain fold folded unfold collapse accordion tabpanel pane expand toggle spoiler answer faq full",
    ),
    (Hints::LIVE, "live liveblog timeline zhibo"),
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

#[cfg(test)]
mod tests {
    use super::super::tokens::name_tokens;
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
