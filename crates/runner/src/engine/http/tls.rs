//! Which certificates an `https` server may have.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use crate::engine::Unavailable;

/// Trusts the certificates in the file `authority`, or else the public authorities.
pub(super) fn trusting(authority: Option<&Path>) -> Result<TlsConfig, Unavailable> {
    let roots = authority.map_or(Ok(RootCerts::WebPki), |file| {
        certificates_in(file).map_err(|error| {
            let file = file.display();
            Unavailable(format!(
                "cannot use the certificate authority {file}: {error}"
            ))
        })
    })?;
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange")]
    let cryptography = rustls::crypto::ring::default_provider();
    let config = TlsConfig::builder().root_certs(roots);
    Ok(config
        .unversioned_rustls_crypto_provider(cryptography.into())
        .build())
}

fn certificates_in(file: &Path) -> Result<RootCerts> {
    let (pem, mut certificates) = (fs::read(file)?, Vec::new());
    for item in parse_pem(encoding_rs::UTF_8.decode(&pem).0.as_bytes()) {
        if let PemItem::Certificate(certificate) = item? {
            certificates.push(certificate.to_owned());
        }
    }
    ensure!(
        !certificates.is_empty(),
        "it has no line `-----BEGIN CERTIFICATE-----`"
    );
    Ok(certificates.into())
}
