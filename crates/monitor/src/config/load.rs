//! Reading a configuration from TOML, and the files that it names.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use webmine_source::check_not_input;

use super::{Config, ConfigError, Models};

impl Config {
    /// Reads a TOML file. The paths in it are relative to the file.
    ///
    /// # Errors
    /// If the file cannot be read, has an unknown key or a bad value, contradicts itself, or would have `store` or
    /// `report` overwrite one of its inputs.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        Self::read_file(path).map_err(|cause| ConfigError::in_file(path, cause))
    }

    fn read_file(path: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(path).map_err(|cause| match cause.kind() {
            ErrorKind::InvalidData => "is not UTF-8: save it as UTF-8".into(),
            _ => cause.to_string(),
        })?;
        let mut config = Self::read_toml(&text)?;
        config.resolve_paths(path.parent().unwrap_or(Path::new("")));

        for output in [&config.report, &config.store] {
            let feeds = config.feeds.iter().map(|feed| Path::new(feed.url.as_written()));
            let inputs = config.files().chain(feeds).chain([path]);
            check_not_input(output, inputs).map_err(|cause| cause.to_string())?;
        }
        Ok(config)
    }

    fn read_toml(text: &str) -> Result<Self, String> {
        // toml's own message quotes the line, which may hold a webhook's secret.
        let config: Self = toml::from_str(text).map_err(|error| match error.span() {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                format!("line {line}: {}", error.message())
            }
            None => error.message().to_owned(),
        })?;
        config.validate()?;
        Ok(config)
    }

    /// Makes every relative path start from `folder`.
    fn resolve_paths(&mut self, folder: &Path) {
        let Models { extract, keywords, classify, tone } = &mut self.models;
        let mut paths = vec![&mut self.store, &mut self.report];
        paths.extend([extract, keywords, classify, tone].into_iter().flatten());
        paths
            .extend([&mut self.dictionary, &mut self.stop_words, &mut self.tone_words].into_iter().flatten());
        paths.extend(self.topics.iter_mut().flat_map(|topic| &mut topic.examples));
        for path in paths {
            *path = folder.join(&path);
        }
        for feed in &mut self.feeds {
            let written = feed.url.as_written();
            let is_path = !written.contains("://") && !written.starts_with("${");
            if is_path {
                feed.url = folder.join(written).to_string_lossy().as_ref().into();
            }
        }
    }

    /// The word lists and examples that it names.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let word_lists = [&self.dictionary, &self.stop_words, &self.tone_words].into_iter().flatten();
        let examples = self.topics.iter().flat_map(|topic| &topic.examples);
        word_lists.chain(examples).map(PathBuf::as_path)
    }

    /// The files that results depend on.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let Models { extract, keywords, classify, tone } = &self.models;
        let models = [extract, keywords, classify, tone].into_iter().flatten();
        models.map(PathBuf::as_path).chain(self.sources())
    }
}

/// Reads TOML whose paths are relative to the working directory.
impl FromStr for Config {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::read_toml(text).map_err(ConfigError::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_relative_to_a_file_as_windows_saves_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("watch.toml");
        std::fs::write(&path, "\u{feff}store = 'a.db'\r\nfeeds = ['a.opml', 'http://a.example/']\r\n")
            .unwrap();
        let config = Config::load(&path).unwrap();
        assert_eq!(config.store, folder.path().join("a.db"));
        let feeds: Vec<_> = config.feeds.iter().map(|feed| feed.url.reveal().unwrap()).collect();
        assert_eq!(feeds, [folder.path().join("a.opml").to_str().unwrap(), "http://a.example/"]);
    }
}
