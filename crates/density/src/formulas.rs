//! The stock wording of what stands in an article's place or beside it: consent panels and offers.

use webmine_core::is_chinese;

use crate::layout::head;

/// How much of a text is searched.
const SAMPLE: usize = 3000;
/// How much of it shows its script.
const OPENING: usize = 60;

const CONSENT: &[&str] = &[
    "cookie",
    "consent",
    "partners",
    "personal data",
    "personalis",
    "personaliz",
    "legitimate interest",
    "your device",
    "privacy",
    "preferences",
    "third part",
    "third-part",
    "tracking",
    "advertis",
    "opt out",
    "einwillig",
    "datenschutz",
    "consentement",
    "隐私",
    "隱私",
    "个性化",
    "個人化",
    "个人信息",
    "個人資料",
    "同意",
    "合作伙伴",
    "浏览体验",
    "瀏覽體驗",
];
const OFFER: &[&str] = &[
    "subscriber",
    "subscription",
    "subscribe ",
    "members only",
    "become a member",
    "already a member",
    "unlimited",
    "continue reading",
    "keep reading",
    "full access",
    "full article",
    "full story",
    "renews",
    "cancel a",
    "free trial",
    "free articles",
    "a month",
    "per month",
    "/month",
    "sign in",
    "log in",
    "already have an account",
    "unlock",
    "订阅",
    "訂閱",
    "会员",
    "會員",
    "付费",
    "付費",
    "解锁",
    "解鎖",
    "续费",
    "續訂",
    "全文",
    "继续阅读",
    "繼續閱讀",
    "畅读",
    "暢讀",
    "登录",
    "登入",
    "立即",
];
const READER: &[&str] = &[
    "you",
    "our ",
    "sie ",
    "ihre",
    "vous",
    "subscribe ",
    "already a",
    "您",
    "你",
    "我们",
    "我們",
    "立即",
    "即可",
    "请",
    "請",
    "本文",
];

/// A kind of panel.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Formula {
    /// A request to allow cookies and tracking.
    Consent,
    /// An offer to subscribe.
    Offer,
}

impl Formula {
    /// So many different terms make a text one of these.
    const ENOUGH: usize = 3;

    /// Whether a text is of this kind: it is full of its terms, and speaks to the reader.
    pub fn fits(self, text: &str) -> bool {
        let text = head(text, SAMPLE).to_ascii_lowercase();
        any_of(READER, &text).next().is_some() && self.terms_in(&text) >= Self::ENOUGH
    }

    /// Whether a text has any of its terms. Under such a headline an article may use them freely.
    pub fn is_mentioned_in(self, text: &str) -> bool {
        self.terms_in(&head(text, SAMPLE).to_ascii_lowercase()) > 0
    }

    fn terms_in(self, lower: &str) -> usize {
        let terms = match self {
            Self::Consent => CONSENT,
            Self::Offer => OFFER,
        };
        any_of(terms, lower).count()
    }
}

/// The terms that a text has, among those in the script that it opens in.
fn any_of<'a>(terms: &'a [&str], text: &'a str) -> impl Iterator<Item = &'a &'a str> {
    let is_chinese = is_chinese(head(text, OPENING));
    terms
        .iter()
        .filter(move |term| (term.is_ascii() != is_chinese || **term == "cookie") && text.contains(**term))
}
