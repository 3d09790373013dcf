//! The options by which the row commands read words and models as `analyze` does.

use std::path::PathBuf;

use webmine::monitor::Config;

use crate::shell::{Shell, Usage};

#[derive(clap::Args)]
#[group(id = "setup")]
#[command(next_help_heading = "Configuration")]
pub struct Setup {
    /// A TOML file as for `analyze`, whose models, word lists and topics apply
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Words to keep whole, one a line, as in jieba's user dictionaries
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// More stop words, one a line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
}

impl Setup {
    /// The configuration, with the options in place of its own keys.
    pub fn config(self, shell: &Shell) -> Result<Config, Usage> {
        let mut config = shell.config(self.config.as_deref())?;
        config.dictionary = self.dictionary.or(config.dictionary);
        config.stop_words = self.stop_words.or(config.stop_words);
        Ok(config)
    }
}
