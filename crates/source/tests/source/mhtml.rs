use webmine_source::Reader;

use super::*;

fn saved(headers: &str, body: &str) -> String {
    format!(
        "From: <Saved by a browser>\nDate: Fri, 2 May 2025 20:15:00 +0800\nMIME-Version: 1.0\n\
         Content-Type: multipart/related;\n\ttype=\"text/html\";\n\tboundary=\"--b\"\n\n\n\
         ----b\n{headers}\nContent-Location: https://daily.example/a/1\n\n{body}\n\
         ----b\nContent-Type: text/html\n\n<p>a frame</p>\n----b--\n"
    )
}

#[test]
fn a_saved_page_is_read_in_its_own_charset_with_its_address() {
    let printable = "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable";
    let base64 = "Content-Type: text/html; charset=\"utf-8\"\nContent-Transfer-Encoding: BASE64";
    let gbk = saved(printable, "<meta charset=3Dgbk><p>=B9=AB=\n=B8=E6</p>");
    let files = [
        ("a.mhtml", gbk.replace('\n', "\r\n")),
        ("b.MHT", format!("\u{feff}{}", saved(base64, "PHA+5YWs5ZGK\nPC9wPg=="))),
        ("c.html", gbk.clone()),
        ("d", gbk),
    ];
    let folder = folder(&files.each_ref().map(|(name, text)| (*name, text.as_bytes())));
    let named = files.iter().map(|(name, _)| folder.path().join(name));
    let pages: Vec<_> =
        Reader::default().pages(named.chain([folder.path().to_owned()])).map(Result::unwrap).collect();
    assert_eq!(pages.len(), 8);
    for page in pages {
        assert!(page.text().trim_end().ends_with("<p>公告</p>"), "{}: {}", page.id, page.text());
        assert_eq!(page.url.unwrap().as_str(), "https://daily.example/a/1");
        assert_eq!(page.fetched.unwrap().to_string(), "2025-05-02T20:15:00+08:00");
    }
}

#[test]
fn a_saved_file_without_a_page_says_so() {
    let text =
        saved("Content-Type: text/css", "p {}").replace("Content-Type: text/html", "Content-Type: image/png");
    let folder = folder(&[("a.mhtml", text.as_bytes())]);
    let error = Reader::default().pages([folder.path()]).next().unwrap().unwrap_err().to_string();
    assert!(error.contains("a.mhtml") && error.contains("holds no HTML page"), "{error}");
}

#[test]
fn the_page_is_whole_wherever_it_stands() {
    let page = saved("Content-Type: text/html", "<p>first</p>");
    let named = page
        .replace("type=\"text/html\"", "start=\"<root>\"")
        .replace("\n\n<p>a frame", "\nContent-ID: <root>\n\n<p>a frame");
    for (text, want) in [
        (page.clone(), "<p>first</p>"),
        (page.replace('\n', "\r\n"), "<p>first</p>"),
        (page.replace("type=\"text/html\"", "start=\"<absent>\""), "<p>first</p>"),
        (named, "<p>a frame</p>"),
        (saved("Content-Type: text/css", "p {}"), "<p>a frame</p>"),
    ] {
        let folder = folder(&[("a.mhtml", text.as_bytes())]);
        assert_eq!(Reader::default().pages([folder.path()]).next().unwrap().unwrap().text(), want, "{text}");
    }
}
