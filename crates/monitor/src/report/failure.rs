//! What kind of failure a message tells of, so that the page can explain it in either language.
//!
//! The store keeps the failures of feeds and deliveries as English text, so that text is all there is to go by.

use serde::Serialize;

use super::clip::clip;

/// What messages say, and the key in `words.js` that explains each. The first that a message holds counts.
const PHRASES: [(&str, &str); 23] = [
    ("the service answered code", "serviceFailure"),
    ("not the service's own", "gatewayFailure"),
    ("has no webhook", "noReceiverFailure"),
    ("its feed is at", "feedElsewhereFailure"),
    ("is no article", "noArticleFailure"),
    ("HTTP status 401", "deniedFailure"),
    ("HTTP status 403", "deniedFailure"),
    ("HTTP status 404", "missingFailure"),
    ("HTTP status 410", "missingFailure"),
    ("HTTP status 429", "busyFailure"),
    ("HTTP status 5", "serverFailure"),
    ("HTTP status", "statusFailure"),
    ("forbidden by robots.txt", "robotsFailure"),
    ("not requested", "heldFailure"),
    ("larger than the limit", "sizeFailure"),
    ("a web page stands in", "notFeedFailure"),
    ("neither a feed", "notFeedFailure"),
    ("not a feed", "notFeedFailure"),
    ("cut short", "cutFailure"),
    ("time zone", "dateFailure"),
    ("entry ", "dateFailure"),
    ("timed out", "timeoutFailure"),
    ("", "otherFailure"),
];

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Failure<'a> {
    /// The key of its explanation.
    word: &'static str,
    /// The HTTP status, if it names one.
    status: Option<&'a str>,
    /// The message, unless the explanation says it all.
    detail: Option<&'a str>,
}

impl<'a> Failure<'a> {
    pub fn new(message: &'a str) -> Self {
        let (phrase, word) =
            PHRASES.into_iter().find(|(phrase, _)| message.contains(phrase)).unwrap_or_default();
        let status = message.split_once("HTTP status ").and_then(|(_, rest)| rest.get(..3));
        let is_bare_status = status.is_some() && message.strip_prefix("HTTP status ") == status;
        let says_more = message != phrase && !is_bare_status;
        Self { word, status, detail: says_more.then(|| clip(message)) }
    }
}

#[cfg(test)]
mod tests {
    use webmine_core::FetchError;
    use webmine_rss::{Error, Flaw};

    use super::*;

    #[test]
    fn the_errors_of_feeds_are_known_by_their_messages() {
        let cases = [
            (FetchError::Status(403).to_string(), "deniedFailure"),
            (FetchError::Status(410).to_string(), "missingFailure"),
            (FetchError::Status(503).to_string(), "serverFailure"),
            (FetchError::Status(418).to_string(), "statusFailure"),
            (FetchError::Robots.to_string(), "robotsFailure"),
            (FetchError::Postponed("it asked for a pause".into()).to_string(), "heldFailure"),
            (FetchError::TooLarge { limit: 5 }.to_string(), "sizeFailure"),
            (FetchError::Failed("connection refused".into()).to_string(), "otherFailure"),
            (Error::NotFeed.to_string(), "notFeedFailure"),
            (Error::NotArticle("a login wall".into()).to_string(), "noArticleFailure"),
            (
                Error::FeedElsewhere("https://post.example/rss".parse().unwrap()).to_string(),
                "feedElsewhereFailure",
            ),
            (Flaw::Cut { entries: 2 }.to_string(), "cutFailure"),
        ];
        for (message, word) in cases {
            assert_eq!(Failure::new(&message).word, word, "{message}");
        }
        assert_eq!(
            Failure::new("HTTP status 404"),
            Failure { word: "missingFailure", status: Some("404"), detail: None }
        );
    }

    #[test]
    fn the_page_explains_every_kind() {
        let words = include_str!("../../templates/report/words.js");
        assert!(PHRASES.iter().all(|(_, word)| words.contains(&format!("  {word}: ["))));
    }
}
