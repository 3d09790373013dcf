//! What an address says by itself.

use url::{Host, Url};

/// The extensions of pictures, media, documents, archives, programs and data.
const DOWNLOADS: &str = "7z apk au avi bmp bz2 css csv dmg doc docx dvi eps exe flv gif gz ico iso jar jpeg jpg js \
    json mov mp3 mp4 mpeg mpg pdf png ppt pptx ps rar rss svg swf tar tgz tif tiff wav webm webp wmv wps xls xlsx \
    xml xz z zip";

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

/// A URL without its `user:password@`, fit for results and messages.
pub fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only on URLs that cannot have credentials.
    let _ = (url.set_password(None), url.set_username(""));
    url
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
    fn only_the_paths_extension_makes_a_download() {
        for (path, want) in
            [("a.PDF?v=2", true), ("a.tar.gz", true), ("node.js/", false), ("get?a.zip", false)]
        {
            assert_eq!(is_download(&url(&format!("https://example.zip/{path}"))), want, "{path}");
        }
    }
}
