use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use webmine_core::{Fetch, FetchError, Request, Url};
use webmine_source::Reader;
use webmine_source::http::{Client, Settings};

use crate::gzip;

/// A server on loopback that keeps the requests it gets, in lower case.
struct Server {
    url: Url,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` is given the path, how often it was asked for before, and the connection.
    fn start(answer: impl Fn(&str, usize, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Url::parse(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
        let requests = Arc::new(Mutex::new(Vec::<String>::new()));
        let (log, answer) = (requests.clone(), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream);
                let path = request.split(' ').nth(1).unwrap_or_default().to_owned();
                let mut log = log.lock().unwrap();
                let before = log.iter().filter(|earlier| earlier.split(' ').nth(1) == Some(&path)).count();
                log.push(request);
                let answer = answer.clone();
                thread::spawn(move || answer(&path, before, &mut stream));
            }
        });
        Self { url, requests }
    }

    fn at(&self, path: &str) -> Url {
        self.url.join(path).unwrap()
    }

    fn settings(&self) -> Settings {
        Settings::default()
            .no_proxy()
            .delay(Duration::ZERO)
            .backoff(Duration::from_millis(1))
            .allow(&self.url)
    }

    fn client(&self) -> Client {
        self.settings().obey_robots(false).build()
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: impl Read) -> String {
    let (mut reader, mut head) = (BufReader::new(stream), Vec::new());
    while reader.read_until(b'\n', &mut head).unwrap_or(0) > 2 {}
    let mut request: String = head.to_ascii_lowercase().into_iter().map(char::from).collect();
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
    request
}

fn reply(stream: &mut impl Write, head: &str, body: impl AsRef<[u8]>) {
    let head =
        format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.as_ref().len());
    let _ = stream.write_all(&[head.as_bytes(), body.as_ref()].concat());
}

fn message(client: &Client, url: &Url) -> String {
    client.get(url).unwrap_err().to_string()
}

#[test]
fn a_page_comes_unpacked_and_a_repeat_is_conditional() {
    let server = Server::start(|_, before, stream| match before {
        0 => reply(
            stream,
            "200 OK\r\nETag: \"v1\"\r\nContent-Encoding: gzip\r\nContent-Type: text/html; charset=big5",
            gzip(b"\xc0\x5d"),
        ),
        _ => reply(stream, "304 Not Modified", ""),
    });
    let (client, request) = (server.client(), Request::get(server.at("/?q=`a|{b}^#top")));
    let response = client.fetch(&request).unwrap();
    assert_eq!(response.page.text(), "館");
    let again = request.with_header("If-None-Match", response.etag.unwrap());
    assert_eq!(client.fetch(&again), Err(FetchError::NotModified));
    assert!(
        server.requests()[1].contains("if-none-match: \"v1\"")
            && server.requests()[1].contains("user-agent: webmine/")
    );
}

#[test]
fn a_gzip_file_is_unpacked_and_a_warc_at_a_url_gives_its_pages() {
    let server =
        Server::start(|_, _, stream| reply(stream, "200 OK", gzip(crate::record("a", crate::HTML, "A"))));
    assert!(server.client().get(&server.at("/map.xml.gz")).unwrap().bytes.starts_with(b"WARC/"));
    let mut pages =
        Reader::default().fetcher(Arc::new(server.client())).pages([server.at("/a.warc.gz").as_str()]);
    assert_eq!(pages.next().unwrap().unwrap().bytes, b"A");
}

#[test]
fn retry_after_is_waited_for_or_else_keeps_the_host_in_peace() {
    let server = Server::start(|path, before, stream| match (path, before) {
        ("/soon", 0) => reply(stream, "429 Slow\r\nRetry-After: 1", ""),
        ("/later", _) => reply(stream, "429 Slow\r\nRetry-After: Fri, 31 Dec 2999 23:59:59 GMT", ""),
        _ => reply(stream, "200 OK", "ok"),
    });
    let (client, start) = (server.client(), Instant::now());
    assert_eq!(client.get(&server.at("/soon")).unwrap().bytes, b"ok");
    assert!(start.elapsed() >= Duration::from_secs(1));
    assert_eq!(client.get(&server.at("/later")), Err(FetchError::Status(429)));
    assert!(message(&client, &server.url).contains("asked for"));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_failing_get_is_repeated_and_a_post_is_not() {
    let server = Server::start(|_, _, stream| reply(stream, "502 Bad Gateway", ""));
    assert_eq!(server.client().get(&server.url), Err(FetchError::Status(502)));
    let post = Request::post(server.at("/hook"), "application/json", "{}");
    assert_eq!(server.settings().build().fetch(&post), Err(FetchError::Status(502)));
    let requests = server.requests();
    assert!(requests.len() == 4 && requests[3].starts_with("post /hook") && requests[3].ends_with("{}"));
}

#[test]
fn slow_endless_cut_and_swollen_replies_fail_by_name() {
    let server = Server::start(|path, _, stream| match path {
        "/silent" => drop(stream.read(&mut [0])),
        "/cut" => drop(stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nshort")),
        "/swollen" => reply(stream, "200 OK\r\nContent-Encoding: gzip", gzip([b' '; 200_000])),
        _ => {
            let (size, pause) = if path == "/drip" { (1, 20) } else { (4096, 0) };
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            while stream.write_all(&vec![b'x'; size]).is_ok() {
                thread::sleep(Duration::from_millis(pause));
            }
        }
    });
    let (settings, brief) =
        (server.settings().obey_robots(false).max_bytes(100_000), Duration::from_millis(200));
    for (path, settings, want) in [
        ("/silent", settings.clone().read_timeout(brief), "timed out"),
        ("/drip", settings.clone().total_timeout(brief), "timed out"),
        ("/endless", settings.clone(), "limit of 100000"),
        ("/swollen", settings.clone(), "limit of 100000"),
        ("/cut", settings, "cut short"),
    ] {
        let got = message(&settings.build(), &server.at(path));
        assert!(got.contains(want), "{path}: {got}");
    }
}

#[test]
fn redirects_are_followed_but_not_in_circles_or_to_other_schemes() {
    let server = Server::start(|path, _, stream| match path {
        "/old" => reply(stream, "303 See Other\r\nLocation: new", ""),
        "/loop" => reply(stream, "302 Found\r\nLocation: /loop", ""),
        "/data" => reply(stream, "302 Found\r\nLocation: data:text/html,hello", ""),
        _ => reply(stream, "200 OK", ""),
    });
    let client = server.client();
    let form = Request::post(server.at("/old"), "application/x-www-form-urlencoded", "q=a");
    assert_eq!(client.fetch(&form).unwrap().page.url, Some(server.at("/new")));
    assert!(server.requests()[1].starts_with("get /new"));
    assert_eq!(message(&client, &server.at("/loop")), "more than 10 redirects");
    assert!(message(&client, &server.at("/data")).contains("scheme `data`"));
}

#[test]
fn a_port_that_was_not_named_is_not_reached_and_gets_no_credentials_when_it_is() {
    let other = Server::start(|_, _, stream| reply(stream, "200 OK", "other"));
    let target = other.url.clone();
    let named =
        Server::start(move |_, _, stream| reply(stream, &format!("302 Found\r\nLocation: {target}"), ""));
    let secret = Url::parse(&named.url.as_str().replace("//", "//ann:p%40ss@")).unwrap();
    let by_name = Url::parse(&other.url.as_str().replace("127.0.0.1", "localhost")).unwrap();
    let client = Arc::new(named.settings().obey_robots(false).allow(&secret).build());
    for url in [&other.url, &by_name, &secret] {
        assert!(matches!(client.get(url), Err(FetchError::Refused(_))), "{url}");
    }
    assert!(other.requests().is_empty());
    let error = Reader::default().fetcher(client.clone()).open(secret.as_str()).unwrap_err();
    assert!(!format!("{error} {error:?} {client:?}").contains("p%40ss"));

    client.allow(&other.url);
    let page = client.fetch(&Request::get(secret).with_header("X-Key", "k")).unwrap().page;
    assert_eq!((page.id.as_str(), page.bytes.as_slice()), (named.url.as_str(), &b"other"[..]));
    assert!(named.requests()[0].contains(&"authorization: Basic YW5uOnBAc3M=".to_lowercase()));
    assert!(!other.requests()[0].contains("authorization") && !other.requests()[0].contains("x-key"));
}

#[test]
fn robots_rules_are_read_once_and_bind_redirects_too() {
    let server = Server::start(|path, _, stream| match path {
        "/robots.txt" => {
            let rules = "\u{feff}User-agent: WebMine\nDisallow: /private\nAllow: /private/*.html$\n\nUser-agent: *\nDisallow: /\n";
            reply(stream, "200 OK", rules.to_owned() + &"# padding\n".repeat(60_000));
        }
        "/hop" => reply(stream, "302 Found\r\nLocation: /private/b", ""),
        _ => reply(stream, "200 OK", ""),
    });
    let client = server.settings().build();
    assert!(client.get(&server.at("/private/a.html")).is_ok());
    assert_eq!(client.get(&server.at("/private/a")), Err(FetchError::Robots));
    assert_eq!(client.get(&server.at("/hop")), Err(FetchError::Robots));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_missing_robots_file_allows_all_and_a_failing_one_nothing() {
    for (status, allowed) in [
        ("404 Not Found", true),
        ("403 Forbidden", true),
        ("302 Found\r\nLocation: /robots.txt", true),
        ("503 Down", false),
    ] {
        let server = Server::start(move |path, _, stream| {
            reply(stream, if path == "/" { "200 OK" } else { status }, "")
        });
        assert_eq!(server.settings().build().get(&server.url).is_ok(), allowed, "{status}");
    }
}

#[test]
fn one_host_is_paced_while_another_is_served() {
    let (release, held) = mpsc::channel();
    let held = Mutex::new(held);
    let server = Server::start(move |path, _, stream| {
        match path {
            "/held" => held.lock().unwrap().recv().unwrap(),
            "/release" => release.send(()).unwrap(),
            _ => {}
        }
        reply(stream, "200 OK", "");
    });
    let other = Url::parse(&server.at("/release").as_str().replace("127.0.0.1", "localhost")).unwrap();
    let (delay, start) = (Duration::from_millis(200), Instant::now());
    let client = server.settings().obey_robots(false).delay(delay).allow(&other).build();
    thread::scope(|scope| {
        scope.spawn(|| client.get(&server.at("/held")).unwrap());
        while server.requests().is_empty() {
            thread::yield_now();
        }
        client.get(&other).unwrap();
        client.get(&server.url).unwrap();
    });
    assert!(start.elapsed() >= delay);
}

#[test]
fn a_proxy_carries_requests_but_not_to_unnamed_private_addresses() {
    let proxy = Server::start(|_, _, stream| reply(stream, "200 OK", "proxied"));
    let [named, unnamed] = [(); 2].map(|()| Server::start(|_, _, stream| reply(stream, "200 OK", "direct")));
    let client = named.settings().obey_robots(false).proxy(&proxy.url).unwrap().build();
    assert_eq!(client.get(&named.url).unwrap().bytes, b"proxied");
    assert!(matches!(client.get(&unnamed.url), Err(FetchError::Refused(_))));
    assert_eq!(proxy.requests().len(), 1);
}

#[test]
fn a_socks_proxy_carries_requests_but_not_to_unnamed_private_addresses() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            stream.read_exact(&mut [0; 3]).unwrap();
            stream.write_all(&[5, 0]).unwrap();
            stream.read_exact(&mut [0; 10]).unwrap();
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            read_request(&stream);
            reply(&mut stream, "200 OK", "proxied");
        }
    });
    let [named, unnamed] = [(); 2].map(|()| Server::start(|_, _, stream| reply(stream, "200 OK", "direct")));
    for scheme in ["socks5", "socks5h"] {
        let proxy = format!("{scheme}://{address}").parse().unwrap();
        let client = named.settings().obey_robots(false).proxy(&proxy).unwrap().build();
        assert_eq!(client.get(&named.url).unwrap().bytes, b"proxied");
        assert!(matches!(client.get(&unnamed.url), Err(FetchError::Refused(_))));
    }
    assert!(named.requests().is_empty() && unnamed.requests().is_empty());
}

/// Serves HTTPS with a certificate for 127.0.0.1, signed by `tests/tls/root.pem`, whose key was thrown away.
fn encrypted_server() -> Url {
    use rustls::pki_types::PrivatePkcs8KeyDer;
    #[allow(deprecated, reason = "the client's provider")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let key = PrivatePkcs8KeyDer::from(&include_bytes!("../tls/loopback-key.der")[..]);
    let config = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![include_bytes!("../tls/loopback.der")[..].into()], key.into());
    let (config, listener) = (Arc::new(config.unwrap()), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = Url::parse(&format!("https://{}/", listener.local_addr().unwrap())).unwrap();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut stream =
                rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream);
            read_request(&mut stream);
            reply(&mut stream, "200 OK", "sealed");
        }
    });
    url
}

#[test]
fn https_needs_a_trusted_root() {
    let url = encrypted_server();
    let settings = Settings::default().no_proxy().obey_robots(false).allow(&url);
    let trusting = settings.clone().trust(include_bytes!("../tls/root.pem")).build();
    assert_eq!(trusting.get(&url).unwrap().bytes, b"sealed");

    // The test runs once more in a process of its own, which has the root from the environment.
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tls/root.pem");
    if std::env::var("SSL_CERT_FILE").as_deref() == Ok(root) {
        assert_eq!(settings.build().get(&url).unwrap().bytes, b"sealed");
    } else {
        assert!(message(&settings.build(), &url).contains("certificate"));
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.arg("https_needs_a_trusted_root").env("SSL_CERT_FILE", root).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    }
}

#[test]
fn cookies_and_headers_go_to_their_origin_alone() {
    let other = Server::start(|_, _, stream| reply(stream, "200 OK", ""));
    let target = other.url.clone();
    let site = Server::start(move |path, _, stream| match path {
        "/form" => reply(stream, "302 Found\r\nSet-Cookie: csrf=t1; Path=/\r\nLocation: /away", ""),
        _ => reply(stream, &format!("302 Found\r\nLocation: {target}"), ""),
    });
    let settings = site.settings().obey_robots(false).allow(&other.url).header(&site.url, "X-Key", "k");
    settings.cookies(&site.url, "session=s1").build().get(&site.at("/form")).unwrap();
    assert!(
        site.requests()[1].contains("cookie: session=s1; csrf=t1") && site.requests()[1].contains("x-key: k")
    );
    assert!(!other.requests()[0].contains("cookie") && !other.requests()[0].contains("x-key"));
}

#[test]
fn headers_outside_ascii_go_back_as_they_came() {
    let server = Server::start(|path, _, stream| {
        let head: &[u8] =
            if path == "/old" { b"302 Found\r\nLocation: /\xd0\xc2" } else { b"200 OK\r\nETag: \"caf\xe9\"" };
        let _ = stream.write_all(&[b"HTTP/1.1 ", head, b"\r\nConnection: close\r\n\r\n"].concat());
    });
    let response = server.client().fetch(&Request::get(server.at("/old"))).unwrap();
    assert_eq!(response.page.url, Some(server.at("/%D0%C2")));
    let again = Request::get(server.url.clone()).with_header("If-None-Match", response.etag.unwrap());
    server.client().fetch(&again.with_header("If-Modified-Since", "4 f\u{fffd}v")).unwrap();
    assert!(
        server.requests()[2].contains("if-none-match: \"caf\u{e9}\"")
            && !server.requests()[2].contains("since")
    );
}

#[test]
fn a_meta_refresh_is_followed_and_gzip_needs_no_trailer() {
    let text = "The ferry runs again from the old harbour.";
    let server = Server::start(move |path, _, stream| {
        let (packed, head) = (gzip(text), "200 OK\r\nContent-Encoding: gzip");
        match path {
            "/moved" => reply(stream, "200 OK", "<meta http-equiv=refresh content='0; url=bare'>"),
            "/bare" => reply(stream, head, &packed[..packed.len() - 8]),
            "/padded" => reply(stream, head, [&packed[..], b"\n<!-- cached -->"].concat()),
            "/flushed" => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(text.as_bytes()).and_then(|()| encoder.flush()).unwrap();
                reply(stream, head, encoder.get_ref());
            }
            _ => reply(stream, head, &packed[..packed.len() - 20]),
        }
    });
    for path in ["/moved", "/padded", "/flushed"] {
        assert_eq!(server.client().get(&server.at(path)).unwrap().text(), text, "{path}");
    }
    assert!(message(&server.client(), &server.at("/cut")).contains("cut short"));
}
