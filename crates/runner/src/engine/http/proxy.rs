//! Which proxy, if any, leads to the engine. The HTTP client's own choice ignores the scheme.

use std::net::IpAddr;

use http::Uri;
use ureq::{Proxy, ProxyProtocol};

pub(super) fn for_url(url: &Uri) -> Option<Proxy> {
    let is_exempt = Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(url));
    choose(url, |name| std::env::var(name).ok()).filter(|_| !is_exempt)
}

fn choose(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<Proxy> {
    if is_loopback(url.host()?) {
        return None;
    }
    [url.scheme_str()?, "all"]
        .map(|scheme| format!("{scheme}_proxy"))
        .into_iter()
        .flat_map(|name| [name.to_uppercase(), name])
        .filter_map(|name| Proxy::new(&variable(&name)?).ok())
        // The client is built without SOCKS, and would panic.
        .find(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https))
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_serves_only_its_own_scheme() {
        for (scheme, name, value, is_used) in [
            ("http", "HTTPS_PROXY", "http://p.example", false),
            ("https", "http_proxy", "http://p.example", false),
            ("http", "HTTP_PROXY", "p.example:3128", true),
            ("https", "https_proxy", "http://p.example", true),
            ("https", "ALL_PROXY", "http://p.example", true),
            ("http", "ALL_PROXY", "socks5://p.example", false),
            ("http", "http_proxy", "", false),
        ] {
            let url = format!("{scheme}://engine.example").parse().unwrap();
            let proxy = choose(&url, |asked| (asked == name).then(|| value.to_owned()));
            assert_eq!(proxy.is_some(), is_used, "{scheme} with {name}={value}");
        }
    }
}
