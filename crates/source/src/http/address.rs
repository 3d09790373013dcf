//! Which addresses a link may lead to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use super::lookup::CachedResolver;

/// Whether an address is on the public internet: not loopback, private, link-local, shared, multicast or
/// reserved, nor an IPv6 form of such an IPv4 address.
///
/// ```
/// use webmine_source::http::is_public;
///
/// assert!(!is_public("192.168.1.1".parse()?));
/// # Ok::<(), std::net::AddrParseError>(())
/// ```
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

/// 198.18.0.0/15 is let through: VPN clients that answer DNS themselves give it out for public hosts.
fn is_public_v4(address: Ipv4Addr) -> bool {
    let special = matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _]);
    !(special || address.is_loopback() || address.is_private() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| is_public_v4((u32::from(high) << 16 | u32::from(low)).into());
    match address.segments() {
        // IPv4-mapped, NAT64 and 6to4.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => embedded(high, low),
        // Teredo.
        [0x2001, 0, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is not a public address, and this host and port were not named as an input")]
pub(super) struct NotPublic(IpAddr);

/// Gives the connector public addresses only, so the address that is checked is the one connected to.
#[derive(Debug, Default)]
pub(super) struct PublicOnly(CachedResolver);

impl Resolver for PublicOnly {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = self.0.resolve(uri, config, timeout)?;
        // The user named the proxy.
        if config.proxy().is_some_and(|proxy| proxy.uri() == uri) {
            return Ok(addresses);
        }
        let mut usable = self.empty();
        for address in keep_public(&addresses)? {
            usable.push(address);
        }
        Ok(usable)
    }
}

/// The public ones of a host's addresses. It fails if there are only others.
pub(super) fn keep_public(addresses: &[SocketAddr]) -> Result<Vec<SocketAddr>, ureq::Error> {
    let public: Vec<_> = addresses.iter().copied().filter(|address| is_public(address.ip())).collect();
    match addresses.first() {
        Some(first) if public.is_empty() => Err(ureq::Error::Other(Box::new(NotPublic(first.ip())))),
        _ => Ok(public),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_public_addresses_from_the_rest() {
        let private = "0.0.0.0 0.1.2.3 10.9.8.7 100.64.0.1 100.127.255.255 127.0.0.1 127.8.8.8 169.254.1.1 \
            172.16.0.1 172.31.255.255 192.0.0.8 192.168.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 \
            ::ffff:127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:c0a8:101:: 2001:0:1::1 fc00::1 fd12::1 fe80::1 \
            fec0::1 ff02::1";
        let public = "9.255.255.255 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 203.0.113.5 \
            ::ffff:203.0.113.5 64:ff9b::203.0.113.5 2002:cb00:7105:: 2001:db8::1";
        for (addresses, want) in [(private, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), want, "{address}");
            }
        }
    }

    #[test]
    fn a_host_keeps_its_public_addresses() {
        let [private, public] = ["[::1]:80", "203.0.113.5:80"].map(|address| address.parse().unwrap());
        assert_eq!(keep_public(&[private, public]).unwrap(), [public]);
        assert!(keep_public(&[private]).is_err());
    }
}
