//! Pages that are only a `<meta http-equiv="refresh">` to another.

use url::Url;

/// A larger page has content of its own, and refreshes to rotate or reload it.
const MAX_PAGE_BYTES: usize = 8 << 10;
const MAX_DELAY_SECONDS: f32 = 10.0;

/// Where a small page sends its reader at once, if that is another web address.
pub(super) fn target(body: &[u8], content_type: Option<&str>, from: &Url) -> Option<Url> {
    if body.len() > MAX_PAGE_BYTES
        || !content_type.is_none_or(|media| media.to_ascii_lowercase().contains("html"))
    {
        return None;
    }
    let text = webmine_core::decode(body, content_type).text;
    let is_refresh =
        |tag: &&str| attribute(tag, "http-equiv").is_some_and(|kind| kind.eq_ignore_ascii_case("refresh"));
    let content =
        meta_tags(&text).into_iter().filter(is_refresh).find_map(|tag| attribute(tag, "content"))?;
    let (delay, link) = content.split_once([';', ','])?;
    if !delay.trim().parse().is_ok_and(|seconds: f32| seconds <= MAX_DELAY_SECONDS) {
        return None;
    }
    let link = match link.split_once('=') {
        Some((key, link)) if key.trim().eq_ignore_ascii_case("url") => link,
        _ => link,
    };
    let mut target = from.join(&link.trim().trim_matches(['"', '\'']).replace("&amp;", "&")).ok()?;
    target.set_fragment(None);
    (target != *from && webmine_core::is_web(&target)).then_some(target)
}

/// The `<meta>` tags that a browser with scripts obeys. In a feed they are some entry's text.
fn meta_tags(text: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 6] = [
        ("<!--", "-->"),
        ("<noscript", "</noscript"),
        ("<script", "</script"),
        ("<textarea", "</textarea"),
        ("<rss", "</rss"),
        ("<feed", "</feed"),
    ];
    let lower = text.to_ascii_lowercase();
    let (mut tags, mut at) = (Vec::new(), 0);
    while let Some(start) = lower[at..].find('<').map(|offset| at + offset) {
        let rest = &lower[start..];
        let closing = SKIPPED.iter().find(|(open, _)| rest.starts_with(open)).map_or(">", |(_, close)| close);
        let Some(length) = rest.find(closing) else { break };
        at = start + length;
        if rest.starts_with("<meta") {
            tags.push(&text[start..at]);
        }
    }
    tags
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let start = tag.to_ascii_lowercase().find(name)? + name.len();
    let value = tag[start..].trim_start().strip_prefix('=')?.trim_start();
    match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next(),
        _ => value.split_ascii_whitespace().next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prompt_refresh_to_another_page_counts() {
        let from = Url::parse("https://daily.example/old").unwrap();
        for (html, want) in [
            ("<META HTTP-EQUIV=Refresh CONTENT=\"0; URL='New?a=1&amp;b=2'\">", Some("/New?a=1&b=2")),
            ("<meta content='0.1;/new?a=1' http-equiv='refresh'/>", Some("/new?a=1")),
            ("<meta http-equiv=refresh content=3;url=new>", Some("/new")),
            ("<meta http-equiv=refresh content='300;url=new'>", None),
            ("<meta http-equiv=refresh content='0;url=old#top'>", None),
            ("<meta http-equiv=refresh content='5'>", None),
            ("<meta http-equiv=refresh content='0;url=javascript:go()'>", None),
            ("<noscript><meta http-equiv=refresh content='0;url=plain'></noscript>", None),
            ("<!-- <b><meta http-equiv=refresh content='0;url=new'> -->", None),
        ] {
            let got = target(html.as_bytes(), None, &from);
            assert_eq!(got.as_ref().map(|url| &url[url::Position::BeforePath..]), want, "{html}");
        }
    }
}
