//! Posting a message in the shape that its receiver expects, and reading the answer.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use webmine_core::{Fetch, FetchError, Request, Time, Url};

use super::alert::Alert;
use super::channel::{Channel, Message, Refusal, short_digest};
use super::chat;
use crate::Error;
use crate::config::{Rule, Secret, Shape};

/// How much of a service's reason for a refusal is kept.
const REASON_CHARS: usize = 200;
/// DingTalk and WeCom take 20 messages a minute, Slack and Feishu more. The client may repeat a post twice.
const PER_MINUTE: usize = 18;
/// How long a service that says that it gets too much is left alone.
const RATE_PAUSE: Duration = Duration::from_secs(60);
/// DingTalk blocks a robot that went over its rate for this long.
const BLOCK_PAUSE: Duration = Duration::from_secs(600);

/// The codes in the services' answers.
const TAKEN: i64 = 0;
const SYSTEM_BUSY: i64 = -1;
const DINGTALK_RATE_LIMITED: [i64; 4] = [90_030, 130_101, 410_100, 660_026];
const WECOM_RATE_LIMITED: [i64; 2] = [45_009, 45_033];
const FEISHU_RATE_LIMITED: [i64; 2] = [11_232, 11_233];
/// Only its reason tells whether the request was malformed or one too many.
const FEISHU_BAD_REQUEST: i64 = 9499;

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
        short_digest(self.url.as_str())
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
        let max_bytes = if self == Self::WeCom { chat::SHORT_BYTES } else { chat::LONG_BYTES };
        let text = || chat::text(messages, max_bytes);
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
            Self::Slack => ((answer.trim() == "ok" || body["ok"] == true).then_some(TAKEN), &body["error"]),
            Self::Feishu => (body["code"].as_i64().or(body["StatusCode"].as_i64()), &body["msg"]),
            Self::DingTalk | Self::WeCom => (body["errcode"].as_i64(), &body["errmsg"]),
        };
        let Some(code) = code else {
            return Err(Refusal::Transient {
                cause: "the answer is not the service's own".into(),
                pause: Duration::ZERO,
            });
        };
        let reason = chat::one_line(reason.as_str().unwrap_or_default(), REASON_CHARS);
        let cause = format!("the service answered code {code}: {reason}");
        let pause = match self {
            _ if code == TAKEN => return Ok(()),
            _ if code == SYSTEM_BUSY => Duration::ZERO,
            Self::DingTalk if DINGTALK_RATE_LIMITED.contains(&code) => BLOCK_PAUSE,
            Self::WeCom if WECOM_RATE_LIMITED.contains(&code) => RATE_PAUSE,
            Self::Feishu if FEISHU_RATE_LIMITED.contains(&code) => RATE_PAUSE,
            Self::Feishu if code == FEISHU_BAD_REQUEST && reason.to_lowercase().contains("too many") => {
                RATE_PAUSE
            }
            _ => return Err(Refusal::Content(cause)),
        };
        Err(Refusal::Transient { cause, pause })
    }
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
