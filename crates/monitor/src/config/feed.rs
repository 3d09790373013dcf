//! An entry of `feeds`.

use serde::Deserialize;

use super::Secret;

/// One of `feeds`: a URL or a path, or a table such as `{ url = "…", name = "Port Daily" }`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
#[non_exhaustive]
pub struct FeedDefinition {
    /// Its URL or path.
    pub url: Secret,
    /// The name of its outlet, which becomes the `source` of its articles.
    pub name: Option<String>,
}

impl From<&str> for FeedDefinition {
    fn from(url: &str) -> Self {
        Self { url: url.into(), name: None }
    }
}

impl TryFrom<toml::Value> for FeedDefinition {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            url: Secret,
            name: Option<String>,
        }
        if let Some(url) = value.as_str() {
            return Ok(url.into());
        }
        let Table { url, name } = value.try_into().map_err(|error| error.message().to_owned())?;
        Ok(Self { url, name })
    }
}
