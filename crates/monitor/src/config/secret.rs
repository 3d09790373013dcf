//! Addresses and passwords, which may come from the environment and are never shown.

use serde::Deserialize;
use webmine_core::{Url, is_web};

use super::ConfigError;

/// A text that is never shown, in which `${NAME}` stands for an environment variable.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// The text with its variables filled in.
    ///
    /// # Errors
    /// If one of them is not set, or is empty.
    pub fn reveal(&self) -> Result<String, ConfigError> {
        let (mut text, mut rest) = (String::new(), self.0.as_str());
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = after.split_once('}')
        {
            let value = std::env::var(name).unwrap_or_default();
            if value.is_empty() {
                return Err(ConfigError::new(format!("the environment variable {name} is not set")));
            }
            text += before;
            text += value.trim();
            rest = after;
        }
        Ok(text + rest)
    }

    /// As [`reveal`](Self::reveal), for an address.
    ///
    /// # Errors
    /// Also if the text is no HTTP or HTTPS URL.
    pub fn reveal_url(&self) -> Result<Url, ConfigError> {
        match Url::parse(&self.reveal()?) {
            Ok(url) if is_web(&url) => Ok(url),
            _ => Err(ConfigError::new("an address must be an http or https URL".into())),
        }
    }

    /// The text with its variables still in it.
    pub(super) fn as_written(&self) -> &str {
        &self.0
    }

    pub(super) fn has_variables(&self) -> bool {
        self.0.contains("${")
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_takes_variables_and_is_never_shown() {
        let secret = Secret::from("https://a.example/${CARGO_PKG_NAME}?key=k1");
        assert_eq!(secret.reveal().unwrap(), "https://a.example/webmine-monitor?key=k1");
        assert!(!format!("{secret:?}").contains("k1"));
        assert!(
            Secret::from("${WEBMINE_UNSET}")
                .reveal()
                .unwrap_err()
                .to_string()
                .contains("WEBMINE_UNSET is not set")
        );
    }
}
