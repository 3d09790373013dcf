//! A web server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

/// A status, a content type and a body. A redirect leads to `/`.
pub struct Reply(pub u16, pub String, pub String);

impl Reply {
    pub fn html(body: impl Into<String>) -> Self {
        Self(200, "text/html".into(), body.into())
    }

    pub fn missing() -> Self {
        Self(404, "text/plain".into(), String::new())
    }
}

/// Serves until the tests end, and returns the address, which has no final slash. `answer` is given a request's
/// path and body. On `None` the client is left waiting.
pub fn serve(answer: impl Fn(&str, &[u8]) -> Option<Reply> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, answer) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(answer));
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || exchange(&stream, &*answer));
        }
    });
    address
}

/// Gives up quietly, as some tests kill the client.
fn exchange(mut stream: &TcpStream, answer: &dyn Fn(&str, &[u8]) -> Option<Reply>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let Some(Reply(status, kind, text)) = answer(head.first()?.split(' ').nth(1)?, &body) else {
        return reader.read_to_end(&mut body).ok().map(drop);
    };
    let head =
        format!("Location: /\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close", text.len());
    stream.write_all(format!("HTTP/1.1 {status} -\r\n{head}\r\n\r\n{text}").as_bytes()).ok()
}
