//! What a robots.txt, or the lack of one, means (RFC 9309).

use std::time::{Duration, Instant};

use texting_robots::Robot;
use url::Url;
use webmine_core::FetchError;

/// How much of the file is read. The RFC asks for at least 500 KiB.
pub(super) const MAX_BYTES: usize = 512 << 10;
const KEPT: Duration = Duration::from_secs(24 * 60 * 60);
const FAILURE_KEPT: Duration = Duration::from_secs(60);

/// One origin's rules.
pub(super) struct Rules {
    /// No file allows everything, and a server that fails allows nothing.
    robot: Result<Option<Robot>, FetchError>,
    read: Instant,
}

impl Rules {
    pub(super) fn new(user_agent: &str, file: Result<Vec<u8>, FetchError>) -> Self {
        let name = user_agent.split(['/', ' ']).next().unwrap_or(user_agent);
        let robot = match file {
            Ok(file) => Robot::new(name, &file)
                .map(Some)
                .map_err(|_| FetchError::Refused("the site's robots.txt cannot be understood".into())),
            Err(FetchError::Status(status @ (429 | 500..))) => Err(FetchError::Refused(format!(
                "the site's robots.txt is unreachable (HTTP status {status})"
            ))),
            Err(FetchError::Status(_)) => Ok(None),
            Err(error) => Err(error),
        };
        Self { robot, read: Instant::now() }
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.read.elapsed() < if self.robot.is_ok() { KEPT } else { FAILURE_KEPT }
    }

    /// Whether `url` may be requested, and if so the crawl delay.
    pub(super) fn check(&self, url: &Url) -> Result<Duration, FetchError> {
        match self.robot.as_ref().map_err(Clone::clone)? {
            Some(robot) if !robot.allowed(url.as_str()) => Err(FetchError::Robots),
            Some(Robot { delay: Some(seconds), .. }) => {
                Ok(Duration::try_from_secs_f32(*seconds).unwrap_or_default())
            }
            _ => Ok(Duration::ZERO),
        }
    }
}
