//! Mail as a channel.

use std::time::Duration;

use webmine_source::mail::{Letter, Mailer};

use super::channel::{Channel, Message, Refusal, short_digest};
use crate::Error;
use crate::config::{ConfigError, Smtp};

/// Some addresses, and the server that mail to them leaves by.
#[derive(Debug)]
pub struct Mail {
    mailer: Mailer,
    destination: String,
}

impl Mail {
    /// A channel to these addresses.
    ///
    /// # Errors
    /// If the server or an address is malformed, or the password's environment variable is not set.
    pub fn new(smtp: &Smtp, to: &[String]) -> Result<Self, Error> {
        let password = smtp.password.as_ref().map(|password| password.reveal()).transpose()?;
        let mut mailer =
            Mailer::new(&smtp.server, &smtp.from, to).map_err(|error| ConfigError::new(error.to_string()))?;
        if let Some(password) = password {
            mailer = mailer.login(smtp.user.clone(), password);
        }
        Ok(Self { mailer, destination: format!("mail {}", short_digest(&to.join(","))) })
    }
}

impl Channel for Mail {
    fn destination(&self) -> String {
        self.destination.clone()
    }

    fn send(&self, messages: &[Message]) -> Result<(), Refusal> {
        for message in messages {
            let letter = match message {
                Message::Note(note) => Letter {
                    id: &note.id,
                    subject: &note.title,
                    text: &note.text,
                    html: note.html.as_deref(),
                },
                Message::Alert(alert) => {
                    Letter { id: &alert.id, subject: &alert.topic, text: &alert.message, html: None }
                }
            };
            self.mailer.send(letter).map_err(|error| {
                let cause = error.to_string();
                if error.is_transient() {
                    Refusal::Transient { cause, pause: Duration::ZERO }
                } else {
                    Refusal::Lasting(cause)
                }
            })?;
        }
        Ok(())
    }
}
