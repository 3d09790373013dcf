//! Posting an alert in the shape that its receiver expects.

use serde_json::{Value, json};
use webmine_core::{Fetch, FetchError, Request, Url};

use super::Alert;
use crate::config::Shape;

/// WeCom takes 2,048 bytes of text, the least of the four chat services.
const CHAT_BYTES: usize = 2000;
const TITLE_CHARS: usize = 120;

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
        let text = chat_text(alert);
        // Feishu and WeCom read `<at ...>` and `<@name>` even in plain text, and have no escape for it.
        let inert = || text.replace('<', "‹").replace('>', "›");
        match self {
            Self::Json => json!(alert),
            Self::Slack => {
                json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), "mrkdwn": false })
            }
            Self::Feishu => json!({ "msg_type": "text", "content": { "text": inert() } }),
            Self::DingTalk | Self::WeCom => json!({ "msgtype": "text", "text": { "content": inert() } }),
        }
    }
}

/// The message, as many articles as fit, and the id. It starts with `webmine`, which can be a bot's keyword.
fn chat_text(alert: &Alert) -> String {
    let line = |text: &str, most| {
        text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect::<String>()
    };
    let size = |text: &str| text.len() + 2 * text.matches(['<', '>']).count();
    let mut text = format!("webmine: {}\n", line(&alert.message, 2 * TITLE_CHARS));
    let mut listed = 0;
    for article in &alert.articles {
        let title = line(&article.title, TITLE_CHARS);
        let entry = format!("{title}\n{}\n", line(article.url.as_deref().unwrap_or_default(), CHAT_BYTES));
        if size(&text) + size(&entry) <= CHAT_BYTES - 40 {
            text += &entry;
            listed += 1;
        }
    }
    if listed < alert.count {
        text += &format!("(+{})\n", alert.count - listed);
    }
    text + "#" + &alert.id
}

/// Why an alert was not taken.
pub(super) struct Refusal {
    pub cause: String,
    /// The receiver is down, so later alerts need not try now.
    pub is_down: bool,
}

pub(super) fn post(fetch: &dyn Fetch, webhook: &Url, shape: Shape, alert: &Alert) -> Result<(), Refusal> {
    fetch.allow(webhook);
    let request =
        Request::post(webhook.clone(), "application/json; charset=utf-8", shape.message(alert).to_string());
    let answer =
        fetch.fetch(&request.with_header("Idempotency-Key", &alert.id)).map_err(|error| Refusal {
            is_down: matches!(error, FetchError::Failed(_) | FetchError::Status(408 | 429 | 500..)),
            cause: error.to_string(),
        })?;
    // The Chinese services answer 200 to a message that they refuse, and say so in the body.
    let (code, reason) = match shape {
        Shape::Json | Shape::Slack => return Ok(()),
        Shape::Feishu => ("code", "msg"),
        Shape::DingTalk | Shape::WeCom => ("errcode", "errmsg"),
    };
    let body: Value = serde_json::from_slice(&answer.page.bytes).unwrap_or_default();
    match body[code].as_i64() {
        None | Some(0) => Ok(()),
        Some(code) => Err(Refusal {
            cause: format!("the service answered code {code}: {}", body[reason]),
            is_down: false,
        }),
    }
}

#[cfg(test)]
mod tests {
    use webmine_core::{Page, Response};

    use super::*;
    use crate::watch::Link;

    fn alert(count: usize) -> Alert {
        let title = "<!channel> <at user_id=\"all\">地震</at> & more".to_owned();
        let link = Link {
            id: "1".into(),
            title,
            url: Some("https://daily.example/1".into()),
            source: None,
            published: None,
        };
        let (time, message) = ("2025-03-07".parse().unwrap(), "A new event.".into());
        Alert {
            id: "ab".into(),
            time,
            rule: None,
            topic: "quakes".into(),
            message,
            count,
            negative_share: 0.0,
            articles: vec![link; count],
        }
    }

    #[test]
    fn each_service_gets_inert_text_that_fits() {
        for (shape, pointer) in [
            (Shape::Slack, "/text"),
            (Shape::Feishu, "/content/text"),
            (Shape::DingTalk, "/text/content"),
            (Shape::WeCom, "/text/content"),
        ] {
            let message = shape.message(&alert(50));
            let text = message.pointer(pointer).and_then(Value::as_str).unwrap();
            assert!(
                text.contains("https://daily.example/1") && text.ends_with("#ab") && !text.contains('<'),
                "{text}"
            );
            assert!(shape == Shape::Slack || text.len() <= 2048);
        }
    }

    #[test]
    fn a_refusal_in_the_body_is_no_delivery() {
        let service =
            |_: &Request| Ok(Response::new(Page::new("", r#"{"errcode":310000,"errmsg":"no keyword"}"#)));
        let url = "https://hook.example/".parse().unwrap();
        assert!(
            post(&service, &url, Shape::DingTalk, &alert(1))
                .is_err_and(|refusal| refusal.cause.contains("310000"))
        );
        assert!(post(&service, &url, Shape::Json, &alert(1)).is_ok());
    }
}
