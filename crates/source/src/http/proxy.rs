//! Which proxy serves an address, chosen as curl chooses.

use std::net::IpAddr;

use ureq::Proxy;
use url::{Host, Url};
use webmine_core::{FetchError, is_in_domain};

/// A proxy, or the name of the variable that asked for one which cannot be used.
type Choice = Result<Proxy, &'static str>;

#[derive(Clone, Default)]
pub(super) struct Proxies {
    http: Option<Choice>,
    https: Option<Choice>,
    /// The hosts of `no_proxy`.
    exempt: String,
}

impl Proxies {
    pub(super) fn only(proxy: Proxy) -> Self {
        Self { http: Some(Ok(proxy.clone())), https: Some(Ok(proxy)), exempt: String::new() }
    }

    /// A scheme's own variable comes before `all_proxy`, and lower case before upper.
    pub(super) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let value_of = |name| variable(name).filter(|value| !value.trim().is_empty());
        let choose = |names: &[&'static str]| {
            names.iter().find_map(|&name| Some(Proxy::new(value_of(name)?.trim()).map_err(|_| name)))
        };
        let mut http = choose(&["http_proxy", "all_proxy", "ALL_PROXY"]);
        // curl never reads `HTTP_PROXY`, since a request to a CGI program can set it. Anywhere else it was asked for.
        let is_cgi = variable("REQUEST_METHOD").is_some();
        if http.is_none() && !is_cgi {
            http = choose(&["HTTP_PROXY"]);
        }
        Self {
            http,
            https: choose(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
            exempt: value_of("no_proxy").or_else(|| value_of("NO_PROXY")).unwrap_or_default(),
        }
    }

    /// The proxy for an address. It fails rather than go past one that was asked for.
    pub(super) fn for_url(&self, url: &Url) -> Result<Option<&Proxy>, FetchError> {
        let choice = if url.scheme() == "https" { &self.https } else { &self.http };
        match choice {
            None => Ok(None),
            Some(_) if self.is_exempt(url) => Ok(None),
            Some(Ok(proxy)) => Ok(Some(proxy)),
            Some(Err(name)) => {
                Err(FetchError::Refused(format!("the variable {name} names no HTTP, HTTPS or SOCKS proxy")))
            }
        }
    }

    fn is_exempt(&self, url: &Url) -> bool {
        let covers = |entry: &str| match url.host() {
            Some(Host::Domain(name)) => is_within_domain(name, entry),
            Some(Host::Ipv4(address)) => is_within_network(address.into(), entry),
            Some(Host::Ipv6(address)) => is_within_network(address.into(), entry),
            None => false,
        };
        self.exempt.trim() == "*" || self.exempt.split([',', ' ', '\t']).any(covers)
    }
}

fn is_within_domain(name: &str, entry: &str) -> bool {
    let domain = entry.trim_matches('.').to_ascii_lowercase();
    !domain.is_empty() && is_in_domain(name.trim_end_matches('.'), &domain)
}

/// `entry` is an address, or a network such as `10.0.0.0/8`.
fn is_within_network(address: IpAddr, entry: &str) -> bool {
    let (network, prefix) =
        entry.split_once('/').map_or((entry, None), |(network, bits)| (network, Some(bits)));
    let (shared_bits, width) = match (address, network.trim_matches(['[', ']']).parse()) {
        (IpAddr::V4(a), Ok(IpAddr::V4(b))) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(a), Ok(IpAddr::V6(b))) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 128),
        _ => return false,
    };
    prefix.map_or(Ok(width), str::parse).is_ok_and(|prefix| shared_bits >= prefix)
}

/// The same proxy, given an address that was checked here in place of a name.
pub(super) fn resolving_locally(proxy: &Proxy) -> Result<Proxy, ureq::Error> {
    let mut builder = Proxy::builder(proxy.protocol()).host(proxy.host()).port(proxy.port());
    if let Some(name) = proxy.username() {
        builder = builder.username(name).password(proxy.password().unwrap_or_default());
    }
    builder.resolve_target(true).force_tunnel(true).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_choose_the_proxy() {
        for (variables, url, want) in [
            ("all_proxy=socks5://s http_proxy=h", "http://a.example", "h"),
            ("all_proxy=socks5://s http_proxy=h", "https://a.example", "s"),
            ("HTTPS_PROXY=upper https_proxy=lower", "https://a.example", "lower"),
            ("https_proxy=h", "http://a.example", "direct"),
            ("http_proxy= ALL_PROXY=all HTTP_PROXY=upper", "http://a.example", "all"),
            ("HTTP_PROXY=h", "http://a.example", "h"),
            ("HTTP_PROXY=h REQUEST_METHOD=GET", "http://a.example", "direct"),
            ("all_proxy=gopher://g", "http://a.example", "refused"),
            ("all_proxy=h no_proxy=*", "http://a.example", "direct"),
            ("all_proxy=h NO_PROXY=b.example,A.example", "http://www.a.example:81", "direct"),
            ("all_proxy=h no_proxy=.a.example", "http://a.example.", "direct"),
            ("all_proxy=h no_proxy=a.example,", "http://data.example", "h"),
            ("all_proxy=h no_proxy=192.0.2.0/25", "http://192.0.2.127", "direct"),
            ("all_proxy=h no_proxy=192.0.2.0/25,2.128", "http://192.0.2.128", "h"),
            ("all_proxy=h no_proxy=::1", "http://[::1]", "direct"),
        ] {
            let variable =
                |name: &str| variables.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            let proxies = Proxies::from_variables(|name| variable(name).map(String::from));
            let got = proxies.for_url(&url.parse().unwrap());
            let got = got.map_or("refused", |proxy| proxy.map_or("direct", Proxy::host));
            assert_eq!(got, want, "{variables} {url}");
        }
    }
}
