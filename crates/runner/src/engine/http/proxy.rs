//! Which proxy, if any, leads to the engine. The rules are curl's. The HTTP client's own rules
//! ignore the URL's scheme, and read `no_proxy` in another way.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;
use ureq::{Proxy, ProxyProtocol};

use crate::engine::Unavailable;

pub(super) fn for_url(url: &Uri) -> Result<Option<Proxy>, Unavailable> {
    choose(url, |name| std::env::var(name).ok())
}

fn choose(
    url: &Uri,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, Unavailable> {
    let (Some(scheme), Some(host)) = (url.scheme_str(), url.host()) else {
        return Ok(None);
    };
    let host = host.trim_matches(['[', ']']);
    let exemptions = variable("no_proxy", &environment);
    if is_loopback(host) || exemptions.is_some_and(|(_, list)| is_exempt(host, &list)) {
        return Ok(None);
    }
    let for_scheme = variable(&format!("{scheme}_proxy"), &environment);
    let Some((name, address)) = for_scheme.or_else(|| variable("all_proxy", &environment)) else {
        return Ok(None);
    };
    match Proxy::new(&address) {
        // The client is built without SOCKS.
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        // The address is not shown, since it may hold a password.
        _ => Err(Unavailable(format!(
            "{name} is not the address of an http or https proxy; \
             to reach the engine without one, add {host} to no_proxy"
        ))),
    }
}

/// The name and value of a variable in lower case, or else in upper case. An empty one is not set.
fn variable(name: &str, environment: impl Fn(&str) -> Option<String>) -> Option<(String, String)> {
    for name in [name.to_lowercase(), name.to_uppercase()] {
        if let Some(value) = environment(&name).filter(|value| !value.is_empty()) {
            return Some((name, value));
        }
    }
    None
}

fn is_loopback(host: &str) -> bool {
    let address = host.parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// Whether `list`, the value of `no_proxy`, covers the host.
fn is_exempt(host: &str, list: &str) -> bool {
    if list == "*" {
        return true;
    }
    let mut entries = list.split([',', ' ', '\t']).filter(|it| !it.is_empty());
    match host.parse::<IpAddr>() {
        Ok(address) => entries.any(|entry| is_in_network(address, entry)),
        Err(_) => entries.any(|entry| is_in_domain(host, entry)),
    }
}

/// `network` is one address, or a range such as `192.0.2.0/24`.
fn is_in_network(address: IpAddr, network: &str) -> bool {
    match network.parse::<IpNet>() {
        Ok(range) => range.contains(&address),
        Err(_) => network.parse() == Ok(address),
    }
}

fn is_in_domain(host: &str, domain: &str) -> bool {
    let host = host.trim_end_matches('.').to_ascii_lowercase();
    let domain = domain.trim_matches('.').to_ascii_lowercase();
    host == domain || host.ends_with(&format!(".{domain}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy for `url`.
    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, Unavailable> {
        let environment = |asked: &str| {
            let (_, value) = variables.iter().find(|(name, _)| *name == asked)?;
            Some((*value).to_owned())
        };
        let proxy = choose(&url.parse().unwrap(), environment)?;
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_scheme_decides_and_then_lower_case() {
        for (scheme, variables, expected) in [
            ("http", &[("HTTPS_PROXY", "http://a")][..], None),
            ("https", &[("http_proxy", "http://a")], None),
            ("http", &[("HTTP_PROXY", "a:3128")], Some("a")),
            ("https", &[("ALL_PROXY", "http://a")], Some("a")),
            (
                "http",
                &[("all_proxy", "a"), ("HTTP_PROXY", "b")],
                Some("b"),
            ),
            (
                "http",
                &[("HTTP_PROXY", "a"), ("http_proxy", "b")],
                Some("b"),
            ),
            ("http", &[("http_proxy", ""), ("all_proxy", "b")], Some("b")),
            ("http", &[("http_proxy", "")], None),
        ] {
            let found = chosen(&format!("{scheme}://engine.example"), variables).unwrap();
            assert_eq!(found.as_deref(), expected, "{scheme} with {variables:?}");
        }
    }

    #[test]
    fn no_proxy_is_read_as_curl_reads_it() {
        for (host, list, is_exempt) in [
            ("a.example", "*", true),
            ("a.example", "a.example", true),
            ("a.example:8080", "a.example", true),
            ("www.a.example", "a.example", true),
            ("www.a.example", ".a.example", true),
            ("a.example", ".a.example", true),
            ("A.example.", "a.EXAMPLE", true),
            ("a.example", "a.example.", true),
            ("a.example", "b.example , a.example ,", true),
            ("a.example", "b.example a.example", true),
            ("nota.example", "a.example", false),
            ("a.example.test", "a.example", false),
            ("www.a.example", "*.a.example", false),
            ("a.example", "b.example,*", false),
            ("a.example:8080", "a.example:8080", false),
            ("a.example", ",.,", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "a.example, 192.0.2.0/29", true),
            ("192.0.2.8", "192.0.2.0/29", false),
            ("192.0.2.7", "2.7", false),
            ("[2001:db8::1]", "2001:db8:0::1", true),
            ("[2001:db8::1]", "2001:db8::/32", true),
            ("[2001:db8::1]", "192.0.2.0/24", false),
        ] {
            for name in ["no_proxy", "NO_PROXY"] {
                let variables = [("http_proxy", "p"), (name, list)];
                let proxy = chosen(&format!("http://{host}"), &variables).unwrap();
                assert_eq!(proxy.is_none(), is_exempt, "{host} with {name}={list}");
            }
        }
        let both = [("http_proxy", "p"), ("no_proxy", "b"), ("NO_PROXY", "*")];
        assert!(chosen("http://a.example", &both).unwrap().is_some());
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_not_passed_by() {
        for address in ["socks5://me:sesame@p", "http://me:sesame@p q"] {
            let error = chosen("http://a.example", &[("all_proxy", address)]).unwrap_err();
            assert!(!error.0.contains("sesame"));
            let exempt = [("all_proxy", address), ("no_proxy", "a.example")];
            assert_eq!(chosen("http://a.example", &exempt).unwrap(), None);
        }
    }
}
