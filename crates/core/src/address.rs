//! What an address says by itself.

use url::{Host, Url};

/// The extensions of pictures, media, documents, archives, programs and data.
const DOWNLOADS: &str = "7z apk au avi bmp bz2 css csv dmg doc docx dvi eps exe flv gif gz ico iso jar jpeg jpg js \
    json mov mp3 mp4 mpeg mpg pdf png ppt pptx ps rar rss svg swf tar tgz tif tiff wav webm webp wmv wps xls xlsx \
    xml xz z zip";

/// Parameters that say where a visitor came from, besides those that start with `utm_`.
const TRACKING: &str = "_ga _gl _hsenc _hsmi at_campaign at_medium bd_vid dclid fbclid gbraid gclid igshid \
    isappinstalled mc_cid mc_eid mkt_tok msclkid mtm_campaign mtm_source ns_campaign ns_mchannel ns_source \
    pk_campaign pk_kwd pk_source ref_src share_medium share_source share_token spm spm_id_from srsltid twclid \
    vd_source wbraid yclid";
/// Parameters that name a visitor's session, whatever their value.
const SESSIONS: &str = "aspsessionid cfid cftoken jsessionid oscsid phpsessid zenid";
/// Parameters that name a session on some sites and a story or a sitting on others.
pub(crate) const MAYBE_SESSIONS: [&str; 6] = ["sess", "sessid", "session", "session_id", "sessionid", "sid"];
/// A value of this many letters and digits is a token and no serial number.
const TOKEN_CHARS: usize = 20;

/// The site that a URL belongs to: its registrable domain, or its address if it has no name.
///
/// ```
/// use webmine_core::{Url, site_of};
///
/// let url = Url::parse("https://news.daily.example.com.cn/a/1")?;
/// assert_eq!(site_of(&url), Some("example.com.cn"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn site_of(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(name) => {
            let name = name.trim_end_matches('.');
            Some(psl::domain_str(name).unwrap_or(name))
        }
        Host::Ipv4(_) | Host::Ipv6(_) => url.host_str(),
    }
}

/// Whether a URL's scheme is HTTP or HTTPS.
pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Whether `host` is `domain` or one of its subdomains. Both must be in the same letter case.
///
/// ```
/// assert!(webmine_core::is_in_domain("news.daily.example", "daily.example"));
/// assert!(!webmine_core::is_in_domain("mydaily.example", "daily.example"));
/// ```
pub fn is_in_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// A URL without its `user:password@`, fit for results and messages.
pub fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only on URLs that cannot have credentials.
    let _ = (url.set_password(None), url.set_username(""));
    url
}

/// A URL without the parameters that track a visitor or name a session. The others keep their order and
/// spelling, so the result can still be requested. A long `sid` or the like is taken for a session; where it may
/// name a story, use [`Sessions`](crate::Sessions).
///
/// ```
/// use webmine_core::{Url, without_tracking};
///
/// let url = Url::parse("https://daily.example/a;jsessionid=9F?id=7&utm_source=feed")?;
/// assert_eq!(without_tracking(&url).as_str(), "https://daily.example/a?id=7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn without_tracking(url: &Url) -> Url {
    without_parameters(url, |pair| is_tracking(pair) || maybe_session(pair).is_some())
}

/// A URL without the `name=value` pairs that are unwanted.
pub(crate) fn without_parameters(url: &Url, is_unwanted: impl Fn(&str) -> bool) -> Url {
    let mut clean = url.clone();
    if let Some((path, parameter)) = url.path().rsplit_once(';')
        && !parameter.contains('/')
        && is_unwanted(parameter)
    {
        clean.set_path(path);
    }
    if let Some(query) = url.query().filter(|query| query.split('&').any(&is_unwanted)) {
        let kept: Vec<_> = query.split('&').filter(|pair| !pair.is_empty() && !is_unwanted(pair)).collect();
        clean.set_query(Some(kept.join("&")).filter(|kept| !kept.is_empty()).as_deref());
    }
    clean
}

pub(crate) fn is_tracking(pair: &str) -> bool {
    let name = pair.split_once('=').map_or(pair, |(name, _)| name);
    let is_among = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("utm_"))
        || is_among(TRACKING)
        || is_among(SESSIONS)
}

/// The position of a pair's name among [`MAYBE_SESSIONS`], if its value is a token.
pub(crate) fn maybe_session(pair: &str) -> Option<usize> {
    let (name, value) = pair.split_once('=')?;
    let position = MAYBE_SESSIONS.iter().position(|known| known.eq_ignore_ascii_case(name))?;
    let is_token = value.len() >= TOKEN_CHARS
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !value.bytes().all(|byte| byte.is_ascii_digit());
    is_token.then_some(position)
}

/// Whether the path's extension shows a file that is no web page, which spares a crawler the request.
pub fn is_download(url: &Url) -> bool {
    let Some((_, extension)) = url.path().rsplit_once('.') else { return false };
    DOWNLOADS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn an_address_is_its_own_site() {
        assert_eq!(site_of(&url("http://127.0.0.1:8000/")), Some("127.0.0.1"));
    }

    #[test]
    fn credentials_go_and_the_rest_stays() {
        assert_eq!(
            without_credentials(&url("https://me:secret@a.example/b?c")),
            url("https://a.example/b?c")
        );
    }

    #[test]
    fn tracking_goes_and_what_names_the_page_stays() {
        for (link, want) in [
            ("a?UTM_Source=x&id=%B9%AB&fbclid=1#top", "a?id=%B9%AB#top"),
            ("a?spm=1.2", "a"),
            ("a.do;JSESSIONID=9F.node1?b", "a.do?b"),
            ("a?sid=0f3c9a7be1d24c58a6b0d9e2f1c4a7b8", "a"),
            ("a?sid=4711&session=spring&ref=main", "a?sid=4711&session=spring&ref=main"),
            ("a;v=2/b?", "a;v=2/b?"),
        ] {
            let at = |path| url(&format!("https://daily.example/{path}"));
            assert_eq!(without_tracking(&at(link)), at(want));
        }
    }

    #[test]
    fn only_the_paths_extension_makes_a_download() {
        for (path, want) in
            [("a.PDF?v=2", true), ("a.tar.gz", true), ("node.js/", false), ("get?a.zip", false)]
        {
            assert_eq!(is_download(&url(&format!("https://example.zip/{path}"))), want, "{path}");
        }
    }
}
