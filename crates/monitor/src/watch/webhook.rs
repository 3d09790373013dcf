//! Posting a message in the shape that its receiver expects, and reading the answer.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use webmine_core::{Fetch, FetchError, Request, Time, Url};

use super::alert::{Alert, Link};
use super::channel::{Channel, Message, Refusal};
use crate::Error;
use crate::config::{Rule, Secret, Shape};

/// WeCom takes 2,048 bytes of text, the least of the four chat services.
const CHAT_BYTES: usize = 2000;
/// The others take this much, for a note or for alerts that are folded.
const LONG_CHAT_BYTES: usize = 12_000;
/// Kept free for the count of what did not fit, and the id.
const TAIL_BYTES: usize = 60;
const TITLE_CHARS: usize = 120;
const REASON_CHARS: usize = 200;
/// DingTalk and WeCom take 20 messages a minute, Slack and Feishu more. The client may repeat a post twice.
const PER_MINUTE: usize = 18;
const RATE_PAUSE: Duration = Duration::from_secs(60);
/// DingTalk blocks a robot that went over its rate for this long.
const BLOCK_PAUSE: Duration = Duration::from_secs(600);

/// A chat service's bot, or any address that takes JSON.
#[derive(Clone)]
pub struct Webhook {
    url: Url,
    shape: Shape,
    secret: Option<String>,
    fetch: Arc<dyn Fetch>,
}

impl Webhook {
    /// A webhook that is posted the shape which its host expects.
    pub fn new(url: Url, fetch: Arc<dyn Fetch>) -> Self {
        Self { shape: Shape::of(&url), url, secret: None, fetch }
    }

    /// Sets the shape of the messages.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the secret that a Feishu or DingTalk bot checks signatures with.
    #[must_use]
    pub fn secret(self, secret: impl Into<String>) -> Self {
        Self { secret: Some(secret.into()), ..self }
    }

    pub(super) fn of_rule(rule: &Rule, fetch: &Arc<dyn Fetch>) -> Result<Option<Self>, Error> {
        let Some(address) = &rule.webhook else { return Ok(None) };
        Self::configured(address, rule.format, rule.secret.as_ref(), fetch).map(Some)
    }

    pub(super) fn configured(
        address: &Secret,
        shape: Option<Shape>,
        secret: Option<&Secret>,
        fetch: &Arc<dyn Fetch>,
    ) -> Result<Self, Error> {
        let mut webhook = Self::new(address.reveal_url()?, fetch.clone());
        webhook.shape = shape.unwrap_or(webhook.shape);
        webhook.secret = secret.map(Secret::reveal).transpose()?;
        Ok(webhook)
    }

    fn request(&self, messages: &[Message], seconds: i64) -> Request {
        let (mut url, mut body) = (self.url.clone(), self.shape.body(messages));
        let sign = |key: &str, text: &str| BASE64_STANDARD.encode(hmac_sha256::HMAC::mac(text, key));
        match (self.shape, &self.secret) {
            (Shape::DingTalk, Some(secret)) => {
                let timestamp = (seconds * 1000).to_string();
                let signature = sign(secret, &format!("{timestamp}\n{secret}"));
                url.query_pairs_mut().append_pair("timestamp", &timestamp).append_pair("sign", &signature);
            }
            (Shape::Feishu, Some(secret)) => {
                body["timestamp"] = seconds.to_string().into();
                body["sign"] = sign(&format!("{seconds}\n{secret}"), "").into();
            }
            _ => {}
        }
        let request = Request::post(url, "application/json; charset=utf-8", body.to_string());
        request.with_header("Idempotency-Key", messages.first().map(Message::id).unwrap_or_default())
    }
}

impl Channel for Webhook {
    fn destination(&self) -> String {
        format!("{:08x}", xxhash_rust::xxh3::xxh3_64(self.url.as_str().as_bytes()) as u32)
    }

    fn send(&self, messages: &[Message]) -> Result<(), Refusal> {
        self.fetch.allow(&self.url);
        match self.fetch.fetch(&self.request(messages, Time::now().timestamp())) {
            Ok(answer) => self.shape.verdict(&answer.page.text()),
            Err(error @ FetchError::Status(400..500)) if !error.is_transient() => {
                Err(Refusal::Lasting(error.to_string()))
            }
            Err(error) => Err(Refusal::Transient { cause: error.to_string(), pause: Duration::ZERO }),
        }
    }

    fn per_minute(&self) -> Option<usize> {
        (self.shape != Shape::Json).then_some(PER_MINUTE)
    }
}

/// Leaves out the address and the secret.
impl std::fmt::Debug for Webhook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Webhook").field("shape", &self.shape).finish_non_exhaustive()
    }
}

impl Shape {
    /// The shape that a webhook's host expects.
    pub fn of(webhook: &Url) -> Self {
        match webhook.host_str().unwrap_or_default() {
            "hooks.slack.com" => Self::Slack,
            "open.feishu.cn" | "open.larksuite.com" => Self::Feishu,
            "oapi.dingtalk.com" => Self::DingTalk,
            "qyapi.weixin.qq.com" => Self::WeCom,
            _ => Self::Json,
        }
    }

    /// The JSON to post. Chat messages are plain text, in which no headline can mention or format anything.
    pub fn message(self, alert: &Alert) -> Value {
        self.body(&[Message::Alert(alert.clone())])
    }

    fn body(self, messages: &[Message]) -> Value {
        let text = || chat_text(messages, if self == Self::WeCom { CHAT_BYTES } else { LONG_CHAT_BYTES });
        // Feishu and WeCom read `<at ...>` and `<@name>` even in plain text, and have no escape for it.
        let inert = || text().replace('<', "‹").replace('>', "›");
        match (self, messages) {
            (Self::Json, [message]) => json!(message),
            (Self::Json, _) => json!(messages),
            (Self::Slack, _) => {
                json!({ "text": text().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), "mrkdwn": false })
            }
            (Self::Feishu, _) => json!({ "msg_type": "text", "content": { "text": inert() } }),
            (Self::DingTalk | Self::WeCom, _) => json!({ "msgtype": "text", "text": { "content": inert() } }),
        }
    }

    /// What an answer with status 200 means. The chat services say in it whether they took the message, and a
    /// gateway's page says nothing of the kind.
    fn verdict(self, answer: &str) -> Result<(), Refusal> {
        let body: Value = serde_json::from_str(answer).unwrap_or_default();
        let (code, reason) = match self {
            Self::Json => return Ok(()),
            Self::Slack => ((answer.trim() == "ok" || body["ok"] == true).then_some(0), &body["error"]),
            Self::Feishu => (body["code"].as_i64().or(body["StatusCode"].as_i64()), &body["msg"]),
            Self::DingTalk | Self::WeCom => (body["errcode"].as_i64(), &body["errmsg"]),
        };
        let Some(code) = code else {
            return Err(Refusal::Transient {
                cause: "the answer is not the service's own".into(),
                pause: Duration::ZERO,
            });
        };
        let reason = one_line(reason.as_str().unwrap_or_default(), REASON_CHARS);
        let cause = format!("the service answered code {code}: {reason}");
        let pause = match (self, code) {
            (_, 0) => return Ok(()),
            (_, -1) => Duration::ZERO,
            (Self::DingTalk, 90_030 | 130_101 | 410_100 | 660_026) => BLOCK_PAUSE,
            (Self::WeCom, 45_009 | 45_033) | (Self::Feishu, 11_232 | 11_233) => RATE_PAUSE,
            (Self::Feishu, 9499) if reason.to_lowercase().contains("too many") => RATE_PAUSE,
            _ => return Err(Refusal::Content(cause)),
        };
        Err(Refusal::Transient { cause, pause })
    }
}

fn one_line(text: &str, most: usize) -> String {
    text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| one_line(line, 3 * TITLE_CHARS) + "\n")
}

/// Titles and links, those that raised the alert first.
fn links(alert: &Alert) -> impl Iterator<Item = String> {
    let is_news = |link: &&Link| alert.news.iter().any(|news| news.article.id == link.id);
    let others = alert.articles.iter().filter(move |link| !is_news(link));
    alert.news.iter().map(|news| &news.article).chain(others).map(|link| {
        format!(
            "{}\n{}\n",
            one_line(&link.title, TITLE_CHARS),
            one_line(link.url.as_deref().unwrap_or_default(), CHAT_BYTES)
        )
    })
}

/// A chat message that takes pieces while they fit.
struct Chat {
    text: String,
    room: usize,
}

impl Chat {
    /// It starts with `webmine`, which can be a bot's keyword.
    fn new(bytes: usize) -> Self {
        Self { text: "webmine: ".into(), room: bytes - TAIL_BYTES }
    }

    fn add(&mut self, piece: &str) -> bool {
        // What stands in for a bracket is two bytes longer.
        let size = piece.len() + 2 * piece.matches(['<', '>']).count();
        let fits = size <= self.room;
        if fits {
            self.room -= size;
            self.text += piece;
        }
        fits
    }
}

/// What the messages say, as far as it fits, then how many articles, lines or alerts did not, and the id.
fn chat_text(messages: &[Message], most_bytes: usize) -> String {
    let mut chat = Chat::new(most_bytes);
    let left_out = match messages {
        [Message::Alert(alert)] => {
            chat = Chat::new(CHAT_BYTES);
            let told: Vec<_> = lines(&alert.message).filter(|line| chat.add(line)).collect();
            let is_told = |link: &str| {
                link.split_once('\n').is_some_and(|(_, url)| told.iter().any(|line| line == url))
            };
            alert.count.saturating_sub(links(alert).filter(|link| is_told(link) || chat.add(link)).count())
        }
        [Message::Note(note)] => {
            let all: Vec<_> = lines(&note.title).chain(lines(&note.text)).collect();
            all.len() - all.iter().take_while(|line| chat.add(line)).count()
        }
        _ => {
            let summary = |message: &Message| match message {
                Message::Alert(alert) => lines(&alert.message).take(1).chain(links(alert).take(1)).collect(),
                Message::Note(note) => lines(&note.title).collect::<String>(),
            };
            let (count, is_chinese) = (
                messages.len(),
                messages.first().is_some_and(|first| webmine_core::is_chinese(&summary(first))),
            );
            chat.add(&if is_chinese {
                format!("{count} 条预警，全部见报告。\n")
            } else {
                format!("{count} alerts; the report has them all.\n")
            });
            count - messages.iter().filter(|message| chat.add(&format!("\n{}", summary(message)))).count()
        }
    };
    let more = if left_out > 0 { format!("(+{left_out})\n") } else { String::new() };
    format!("{}{more}#{}", chat.text, one_line(messages.first().map(Message::id).unwrap_or_default(), 24))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alert(count: usize) -> Message {
        let link = json!({ "id": "1", "title": "<!channel> <at user_id=\"all\">地震</at> & more", "url": "https://daily.example/1" });
        let alert = json!({
            "id": "ab", "time": "2025-03-07", "topic": "quakes", "message": "A new event.", "count": count,
            "negative_share": 0.0, "articles": vec![link; count],
        });
        Message::Alert(serde_json::from_value(alert).unwrap())
    }

    #[test]
    fn each_service_gets_inert_text_that_fits() {
        for (shape, pointer) in [
            (Shape::Slack, "/text"),
            (Shape::Feishu, "/content/text"),
            (Shape::DingTalk, "/text/content"),
            (Shape::WeCom, "/text/content"),
        ] {
            for messages in [vec![alert(50)], vec![alert(1); 300]] {
                let body = shape.body(&messages);
                let text = body.pointer(pointer).and_then(Value::as_str).unwrap();
                assert!(
                    text.contains("https://daily.example/1")
                        && text.ends_with(")\n#ab")
                        && !text.contains('<'),
                    "{text}"
                );
                assert!(shape != Shape::WeCom || text.len() <= 2048);
            }
        }
    }

    #[test]
    fn only_a_services_own_success_code_is_a_delivery() {
        for (shape, answer, want) in [
            (Shape::Json, "", "taken"),
            (Shape::Slack, "ok", "taken"),
            (Shape::Slack, "<h1>Blocked</h1>", "later"),
            (Shape::Feishu, r#"{"StatusCode":0}"#, "taken"),
            (Shape::Feishu, r#"{"code":19021,"msg":"sign match fail"}"#, "refused"),
            (Shape::DingTalk, r#"{"errcode":0}"#, "taken"),
            (Shape::DingTalk, "{}", "later"),
            (Shape::DingTalk, r#"{"errcode":130101}"#, "later"),
            (Shape::DingTalk, r#"{"errcode":310000}"#, "refused"),
            (Shape::WeCom, r#"{"errcode":45009}"#, "later"),
        ] {
            let got = match shape.verdict(answer) {
                Ok(()) => "taken",
                Err(Refusal::Transient { .. }) => "later",
                Err(_) => "refused",
            };
            assert_eq!(got, want, "{shape:?} {answer}");
        }
    }

    /// The signatures are those of Python's `hmac`, called as each service's manual shows.
    #[test]
    fn messages_are_signed() {
        let fetch = Arc::new(|_: &Request| Err(FetchError::Status(404)));
        let webhook =
            Webhook::new("https://hook.example/?access_token=t".parse().unwrap(), fetch).secret("SECabc");
        let request = |shape| webhook.clone().shape(shape).request(&[alert(1)], 1_741_331_100);
        assert_eq!(
            request(Shape::DingTalk).url.query(),
            Some(
                "access_token=t&timestamp=1741331100000&sign=51hJbh2%2F24qkE3sx%2BQ45%2BjWcYs%2B6%2BxviCKsneWOz9XQ%3D"
            )
        );
        let body: Value = serde_json::from_slice(&request(Shape::Feishu).body.unwrap().bytes).unwrap();
        assert_eq!(
            [&body["timestamp"], &body["sign"]],
            ["1741331100", "NOI2xgPBhAKyP3mldhJlQEXRxcmHnJDsZSGwtAHdFE8="]
        );
    }
}
