//! TLS to a shared desk, trusting the system's roots or those in `SSL_CERT_FILE`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use anyhow::Context;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use ureq::tls::{Certificate, TlsConfig};

pub trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

pub fn for_requests() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    TlsConfig::builder().root_certs(roots.into()).build()
}

pub fn around(stream: TcpStream, host: &str) -> anyhow::Result<impl Stream + use<>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let provider = CryptoProvider::get_default().context("no TLS provider is installed")?;
    let config =
        ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
    let config = config.with_root_certificates(roots).with_no_client_auth();
    Ok(StreamOwned::new(
        ClientConnection::new(Arc::new(config), ServerName::try_from(host.to_owned())?)?,
        stream,
    ))
}
