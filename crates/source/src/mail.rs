//! Sending mail by SMTP. Nothing leaves this machine unencrypted.

use std::fmt;
use std::time::Duration;

use lettre::message::{Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{Message, SmtpTransport, Transport};
use url::{Host, Url};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Why mail could not be sent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server is not written as it should be.
    #[error("the mail server must be written smtps://HOST or smtp://HOST, with any port and no password")]
    Server,
    /// This is no mail address.
    #[error("{0:?} is not a mail address")]
    Address(String),
    /// The letter could not be put together.
    #[error("{0}")]
    Letter(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The server could not be reached, or did not take the letter.
    #[error("mail: {cause}")]
    Sending {
        /// What happened.
        #[source]
        cause: Box<dyn std::error::Error + Send + Sync>,
        /// Whether the server refused it for good.
        is_permanent: bool,
    },
}

impl Error {
    /// Whether sending it again later may succeed.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Sending { is_permanent: false, .. })
    }
}

impl From<lettre::transport::smtp::Error> for Error {
    fn from(cause: lettre::transport::smtp::Error) -> Self {
        Self::Sending { is_permanent: cause.is_permanent(), cause: cause.into() }
    }
}

/// What one mail says.
#[derive(Debug, Clone, Copy)]
pub struct Letter<'a> {
    /// Letters and digits for its `Message-ID`, by which a mailbox can drop a repeat.
    pub id: &'a str,
    /// Its subject line.
    pub subject: &'a str,
    /// Its body as plain text.
    pub text: &'a str,
    /// Its body as HTML too.
    pub html: Option<&'a str>,
}

/// Sends letters from one address to some others.
pub struct Mailer {
    host: String,
    port: u16,
    security: Security,
    credentials: Option<Credentials>,
    from: Mailbox,
    to: Vec<Mailbox>,
}

#[derive(Clone, Copy)]
enum Security {
    Tls,
    StartTls,
    /// The server is on this machine.
    None,
}

impl Mailer {
    /// `server` is `smtps://HOST` for TLS (port 465), or `smtp://HOST` for STARTTLS (port 587). Either may name a
    /// port. Only an `smtp://` server on loopback is spoken to without TLS.
    ///
    /// # Errors
    /// If the server or an address is malformed.
    pub fn new(server: &str, from: &str, to: &[impl AsRef<str>]) -> Result<Self, Error> {
        let url = Url::parse(server).ok().filter(|url| url.username().is_empty() && url.password().is_none());
        let url = url.ok_or(Error::Server)?;
        let (host, is_local) =
            match url.host_str().and_then(|host| Host::parse(host).ok()).ok_or(Error::Server)? {
                Host::Domain(name) => (name.clone(), name == "localhost"),
                Host::Ipv4(address) => (address.to_string(), address.is_loopback()),
                Host::Ipv6(address) => (address.to_string(), address.is_loopback()),
            };
        let (security, usual_port) = match url.scheme() {
            "smtps" => (Security::Tls, 465),
            "smtp" if is_local => (Security::None, 25),
            "smtp" => (Security::StartTls, 587),
            _ => return Err(Error::Server),
        };
        let mailbox = |address: &str| address.parse().map_err(|_| Error::Address(address.into()));
        let to = to.iter().map(|address| mailbox(address.as_ref())).collect::<Result<_, _>>()?;
        Ok(Self {
            host,
            port: url.port().unwrap_or(usual_port),
            security,
            credentials: None,
            from: mailbox(from)?,
            to,
        })
    }

    /// Logs in, by default as the sender's address.
    #[must_use]
    pub fn login(self, user: Option<String>, password: String) -> Self {
        let user = user.unwrap_or_else(|| self.from.email.to_string());
        Self { credentials: Some(Credentials::new(user, password)), ..self }
    }

    /// Sends a letter.
    ///
    /// # Errors
    /// Unless the server takes it.
    pub fn send(&self, letter: Letter<'_>) -> Result<(), Error> {
        let id = format!(
            "<{}@{}>",
            letter.id.replace(|c: char| !c.is_ascii_alphanumeric(), ""),
            self.from.email.domain()
        );
        let mut head = Message::builder()
            .from(self.from.clone())
            .subject(letter.subject.replace(char::is_control, " "))
            .message_id(Some(id));
        for address in &self.to {
            head = head.to(address.clone());
        }
        let message = match letter.html {
            Some(html) => {
                head.multipart(MultiPart::alternative_plain_html(letter.text.to_owned(), html.to_owned()))
            }
            None => head.singlepart(SinglePart::plain(letter.text.to_owned())),
        };
        let tls = match self.security {
            Security::Tls => Tls::Wrapper(TlsParameters::new(self.host.clone())?),
            Security::StartTls => Tls::Required(TlsParameters::new(self.host.clone())?),
            Security::None => Tls::None,
        };
        let mut transport =
            SmtpTransport::builder_dangerous(&self.host).port(self.port).tls(tls).timeout(Some(TIMEOUT));
        if let Some(credentials) = &self.credentials {
            transport = transport.credentials(credentials.clone());
        }
        transport.build().send(&message.map_err(|cause| Error::Letter(cause.into()))?)?;
        Ok(())
    }
}

/// Leaves out the password.
impl fmt::Debug for Mailer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mailer").field("host", &self.host).field("to", &self.to).finish_non_exhaustive()
    }
}
