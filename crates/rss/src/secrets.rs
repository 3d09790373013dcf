//! Keeping a feed's keys out of results. Results are passed around, and a feed's address often holds a token.

use url::{Position, Url, form_urlencoded};
use webmine_core::is_web;
use xxhash_rust::xxh3::xxh3_64;

/// Words that announce a secret, in a parameter's name or the segment before it.
const SECRET_WORDS: [&str; 9] = ["token", "key", "secret", "pass", "pwd", "auth", "sig", "private", "access"];
/// These announce one at the end of a longer word too, as in `authtoken`.
const SECRET_ENDINGS: [&str; 7] =
    ["token", "secret", "password", "apikey", "appkey", "accesskey", "signature"];
const MAX_WORD_CHARS: usize = 15;
/// A word this short may be all capitals.
const MAX_ACRONYM_BYTES: usize = 4;
/// A word may end in this many digits, as `rss20` does.
const MAX_SUFFIX_DIGITS: usize = 2;
/// The longest run of consonants in a word such as `sportsnews`.
const MAX_CONSONANTS: usize = 4;
/// Numbers this short are sections and years.
const MAX_NUMBER_DIGITS: usize = 6;
/// A value of this length is a token even where nothing announces it.
const TOKEN_CHARS: usize = 16;
/// A shorter secret would be found in ordinary text.
const MIN_SECRET_CHARS: usize = 6;
/// What starts the digest that stands for a hidden part.
const MARK: char = '~';

/// The name of a feed in results and messages: its address without credentials, in which the query, and each
/// segment of the path that is more than plain words and short numbers, gives way to a digest. So feeds stay
/// apart, and no key shows. Anything but a web address is its own name.
///
/// ```
/// let name = webmine_rss::public_name("https://daily.example/feeds/9fK2xQ7/rss.xml?token=abc");
/// assert!(name.starts_with("https://daily.example/feeds/~") && !name.contains("abc"));
/// ```
pub fn public_name(feed: &str) -> String {
    let Some(url) = web_address(feed) else { return feed.to_owned() };
    let mut name = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
    for segment in segments(&url) {
        name.push('/');
        let is_shown = is_digest(segment.text) || (is_plain(segment.text) && segment.announced.is_none());
        name += &if is_shown { segment.text.to_owned() } else { digest(segment.text) };
    }
    match url.query().filter(|query| !query.is_empty()) {
        Some(query) if is_digest(query) => format!("{name}?{query}"),
        Some(query) => format!("{name}?{}", digest(query)),
        None => name,
    }
}

/// The parts of a feed's address that its entries may repeat, and must not show.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secrets {
    /// Secret wherever they stand.
    announced: Vec<String>,
    /// Tokens that nothing announces, which on another host are that host's own ids.
    guessed: Vec<String>,
    host: Option<String>,
    /// The feed's own addresses, where they differ from its public name.
    addresses: Vec<String>,
}

impl Secrets {
    /// The secrets of the feed at this address.
    pub fn of(feed: &str) -> Self {
        let mut secrets = Self::default();
        secrets.add(feed);
        secrets
    }

    pub(crate) fn add(&mut self, feed: &str) {
        let Some(url) = web_address(feed) else { return };
        let pairs = url.query().unwrap_or_default().split('&').map(|pair| {
            let (name, text) = pair.split_once('=').unwrap_or(("", pair));
            Part { text, announced: announces_secret(name).then(|| pair.into()) }
        });
        for part in segments(&url).chain(pairs).filter(|part| !part.text.is_empty()) {
            let stem = part.text.strip_suffix(".xml").unwrap_or(part.text);
            let is_distinct = stem.len() >= MIN_SECRET_CHARS && !is_plain(stem);
            match part.announced {
                Some(_) if is_distinct => self.announced.push(stem.into()),
                // `key=earthquake` must not hide the word wherever it stands.
                Some(with_name) => self.announced.push(with_name),
                None if is_distinct && is_token(stem) => self.guessed.push(stem.into()),
                None => {}
            }
        }
        let address = webmine_core::without_credentials(&url).to_string();
        if public_name(&address) != address {
            self.addresses.push(address);
        }
        self.host = url.host_str().map(String::from);
    }

    /// Forgets the tokens that nothing announces: in a listing page's address they name its section.
    pub(crate) fn keep_announced(&mut self) {
        self.guessed.clear();
    }

    /// A link without the parameters that hold a secret, and with a digest for one elsewhere in it.
    pub fn hide_in_link(&self, link: &str) -> String {
        let (address, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
        if self.addresses.iter().any(|own| own == address) {
            return public_name(address) + fragment;
        }
        if self.announced.is_empty() && self.guessed.is_empty() {
            return link.into();
        }
        let Some(mut url) = web_address(link) else { return self.hide(link) };
        let guessed = if url.host_str() == self.host.as_deref() { &self.guessed[..] } else { &[] };
        let found: Vec<_> =
            self.announced.iter().chain(guessed).filter(|secret| link.contains(*secret)).collect();
        if found.is_empty() {
            return link.into();
        }
        let is_harmless = |pair: &&str| !found.iter().any(|secret| pair.contains(*secret));
        let query =
            url.query().unwrap_or_default().split('&').filter(is_harmless).collect::<Vec<_>>().join("&");
        url.set_query(Some(&*query).filter(|query| !query.is_empty()));
        replace(url.into(), found)
    }

    /// A text with a digest for each secret in it.
    pub fn hide(&self, text: impl Into<String>) -> String {
        let mut text = text.into();
        for address in &self.addresses {
            if text.contains(address) {
                text = text.replace(address, &public_name(address));
            }
        }
        replace(text, self.announced.iter().chain(&self.guessed))
    }

    /// Undoes [`hide`](Self::hide), so that a link can be stored without its secrets and still be requested.
    pub fn restore(&self, text: impl Into<String>) -> String {
        let mut text = text.into();
        for address in &self.addresses {
            text = text.replace(&public_name(address), address);
        }
        for secret in self.announced.iter().chain(&self.guessed) {
            text = text.replace(&digest(secret), secret);
        }
        text
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}

fn replace<'s>(mut text: String, secrets: impl IntoIterator<Item = &'s String>) -> String {
    for secret in secrets {
        if text.contains(secret) {
            text = text.replace(secret, &digest(secret));
        }
    }
    text
}

/// A segment of a path, or a parameter's value.
struct Part<'u> {
    text: &'u str,
    /// The part with the word before it, if that announces a secret.
    announced: Option<String>,
}

fn segments(url: &Url) -> impl Iterator<Item = Part<'_>> {
    let segments = url.path().split('/');
    segments.clone().zip(segments.skip(1)).map(|(before, text)| {
        let is_file =
            ["", "rss", "atom", "feed", "index"].contains(&text.split('.').next().unwrap_or_default());
        Part { text, announced: (announces_secret(before) && !is_file).then(|| format!("{before}/{text}")) }
    })
}

fn announces_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_among = |word: &str| {
        SECRET_WORDS.iter().any(|known| word.strip_suffix('s').unwrap_or(word) == *known || word == *known)
    };
    name.split(['_', '-', '.']).any(is_among) || SECRET_ENDINGS.iter().any(|word| name.ends_with(word))
}

/// Whether a segment is made of words and short numbers, as `world-news`, `rss20.xml` and `国内` are.
fn is_plain(segment: &str) -> bool {
    let decoded: String =
        form_urlencoded::parse(segment.as_bytes()).map(|(name, value)| name + value).collect();
    let has_few_digits = decoded.chars().filter(char::is_ascii_digit).count() <= MAX_NUMBER_DIGITS;
    has_few_digits && decoded.split(['-', '_', '.', ' ', '@']).all(is_word_or_number)
}

fn is_word_or_number(piece: &str) -> bool {
    let word = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    if word.is_empty() {
        return true;
    }
    let inner_capitals = word.chars().skip(1).filter(|c| c.is_uppercase()).count();
    word.chars().all(char::is_alphabetic)
        && word.chars().count() <= MAX_WORD_CHARS
        && !has_random_letters(word)
        && (inner_capitals <= 1 || word.len() <= MAX_ACRONYM_BYTES)
        && piece.len() - word.len() <= MAX_SUFFIX_DIGITS
}

/// Whether a word cannot be spoken.
fn has_random_letters(word: &str) -> bool {
    let runs = word.split(|c: char| !c.is_ascii_alphabetic() || "aeiouyAEIOUY".contains(c));
    word.len() > MIN_SECRET_CHARS && runs.map(str::len).max() > Some(MAX_CONSONANTS)
}

/// Whether a value is long, or has letters after digits. A section's id, such as `col12345`, has neither.
fn is_token(value: &str) -> bool {
    let is_mixed =
        value.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
    value.len() >= TOKEN_CHARS || (is_mixed && !value.contains('%'))
}

/// Enough bits to tell feeds apart, and too few to find a token by.
fn digest(part: &str) -> String {
    format!("{MARK}{:08x}", xxh3_64(part.as_bytes()) as u32)
}

fn is_digest(part: &str) -> bool {
    part.strip_prefix(MARK)
        .is_some_and(|digits| digits.len() == 8 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
}

fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(is_web)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_shows_plain_words_and_nothing_else() {
        for (path, hidden) in [
            ("world-news/2025/rss20.xml", ""),
            ("国内/HomePage.xml", ""),
            ("private/feed.xml", ""),
            ("rss?u=ann", "ann"),
            ("feed/S3CRET9/rss.xml", "S3CRET9"),
            ("feed/qZxTvBnM.xml", "qZxTvBnM"),
            ("feed/xkqjzhwpdm/rss", "xkqjzhwpdm"),
            ("token/opensesame/rss", "opensesame"),
            ("alerts/04421719872/1", "04421719872"),
            ("f/123e4567-e89b-12d3-a456-426614174000", "e89b"),
        ] {
            let url = Url::parse(&format!("https://daily.example:81/{path}")).unwrap();
            let name = public_name(&url.as_str().replace("//", "//me:pw@"));
            assert!(if hidden.is_empty() { name == url.as_str() } else { !name.contains(hidden) }, "{name}");
            assert_eq!(public_name(&name), name);
        }
        assert_ne!(public_name("https://a.example/?id=1"), public_name("https://a.example/?id=2"));
    }

    #[test]
    fn a_link_loses_the_feeds_secrets_and_still_leads_to_its_page() {
        let secrets =
            Secrets::of("https://bridge.example/rss?m=content&biz=MzA3NTk4Njk1MQ00&api_key=Op3nSesame");
        for (link, want) in [
            (
                "https://bridge.example/a?m=content&api_key=Op3nSesame&id=7",
                "https://bridge.example/a?m=content&id=7",
            ),
            ("https://other.example/a?k=Op3nSesame", "https://other.example/a"),
            (
                "https://other.example/s?__biz=MzA3NTk4Njk1MQ00",
                "https://other.example/s?__biz=MzA3NTk4Njk1MQ00",
            ),
        ] {
            assert_eq!(secrets.hide_in_link(link), want);
        }
    }

    #[test]
    fn a_hidden_link_is_restored() {
        let feed = "https://daily.example/Zx81kQp/rss?key=earthquake&token=Op3nSesame";
        let secrets = Secrets::of(feed);
        for link in ["https://daily.example/Zx81kQp/1?token=Op3nSesame&key=earthquake", &format!("{feed}#1")]
        {
            let hidden = Url::parse(&secrets.hide(link)).unwrap();
            assert!(
                ["Zx81kQp", "earthquake", "Op3nSesame"]
                    .iter()
                    .all(|secret| !hidden.as_str().contains(secret))
            );
            assert_eq!(secrets.restore(hidden), link);
        }
    }

    #[test]
    fn a_feeds_own_address_is_hidden_and_ordinary_words_are_not() {
        let feed = "https://daily.example/Zx81kQp/col12345/rss?key=earthquake&u=ann";
        let secrets = Secrets::of(feed);
        assert_eq!(secrets.hide_in_link(&format!("{feed}#1")), public_name(feed) + "#1");
        assert!(!secrets.hide_in_link("https://daily.example/Zx81kQp/1").contains("Zx81kQp"));
        for harmless in ["https://daily.example/col12345/earthquake-hits", "An earthquake hit the port."] {
            assert_eq!([secrets.hide_in_link(harmless), secrets.hide(harmless)], [harmless; 2]);
        }
    }
}
