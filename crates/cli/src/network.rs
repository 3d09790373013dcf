//! The options of commands that use the network.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;

use webmine::monitor::Config;
use webmine::source::http::{Client, Settings};
use webmine::source::{Reader, as_url};

use crate::shell::Shell;

/// A day.
const MAX_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Network options")]
pub struct Network {
    /// The pause between requests to one host [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    delay: Option<Duration>,
    /// Give up on a request after this long [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How to introduce yourself to servers; the first word is your name in robots.txt [default: webmine
    /// and its version]
    #[arg(long, value_name = "TEXT")]
    user_agent: Option<String>,
    /// Do not read robots.txt, for a site that is yours or whose owner agrees
    #[arg(long)]
    ignore_robots: bool,
    /// A header to send to the sites that you name, and to no other
    #[arg(long, value_name = "'NAME: VALUE'", value_parser = header)]
    header: Vec<(String, String)>,
    /// Cookies to send to the sites that you name, and to no other
    #[arg(long, value_name = "'A=1; B=2'")]
    cookie: Vec<String>,
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic());
    match text.split_once(':') {
        Some((name, value)) if is_name(name) && !value.contains(char::is_control) => {
            Ok((name.into(), value.trim().into()))
        }
        _ => Err("expected 'Name: value' on one line"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0 to a day's")
}

impl Network {
    /// Takes a configuration's delay, unless `--delay` was given.
    pub fn or_delay(self, delay: Duration) -> Self {
        Self { delay: self.delay.or(Some(delay)), ..self }
    }

    /// A client that may reach the URLs among `named` even on a private network. It costs nothing until used.
    pub fn client(&self, shell: &Shell, named: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Arc<Client> {
        let mut settings =
            Settings::default().max_bytes(shell.reader().limit()).obey_robots(!self.ignore_robots);
        if let Some(delay) = self.delay {
            settings = settings.delay(delay);
        }
        if let Some(timeout) = self.timeout {
            settings = settings.total_timeout(timeout).read_timeout(timeout);
        }
        if let Some(user_agent) = &self.user_agent {
            settings = settings.user_agent(user_agent);
        }
        for url in named.into_iter().filter_map(|name| as_url(name.as_ref())) {
            for (name, value) in &self.header {
                settings = settings.header(&url, name, value);
            }
            for cookies in &self.cookie {
                settings = settings.cookies(&url, cookies);
            }
            settings = settings.allow(&url);
        }
        Arc::new(settings.build())
    }

    /// The client for a configuration's feeds.
    pub fn client_of(self, shell: &Shell, config: &Config) -> Arc<Client> {
        self.or_delay(config.delay)
            .client(shell, config.feeds.iter().filter_map(|feed| feed.url.reveal().ok()))
    }

    /// A reader of files, standard input and the URLs among `named`.
    pub fn reader(&self, shell: &Shell, named: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Reader {
        shell.reader().fetcher(self.client(shell, named))
    }
}
