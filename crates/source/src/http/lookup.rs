//! Looking hosts up.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use crate::parallel::lock;

const TIME_TO_LIVE: Duration = Duration::from_secs(60);

/// Keeps a host's addresses for a minute. Otherwise each request costs a look-up and a thread to time it, even
/// on a connection that is still open.
#[derive(Debug, Default)]
pub(super) struct CachedResolver {
    resolver: DefaultResolver,
    /// By scheme, host and port.
    answers: Mutex<HashMap<String, (Instant, ResolvedSocketAddrs)>>,
}

impl Resolver for CachedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let origin = format!("{:?} {:?}", uri.scheme_str(), uri.authority());
        if let Some((_, addresses)) =
            lock(&self.answers).get(&origin).filter(|(at, _)| at.elapsed() < TIME_TO_LIVE)
        {
            return Ok(addresses.clone());
        }
        let addresses = self.resolver.resolve(uri, config, timeout)?;
        let mut answers = lock(&self.answers);
        answers.retain(|_, (at, _)| at.elapsed() < TIME_TO_LIVE);
        answers.insert(origin, (Instant::now(), addresses.clone()));
        Ok(addresses)
    }
}
