//! What all outgoing requests have in common.

use std::sync::Arc;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// A client that names itself and trusts the system's certificates. ring builds in a fraction of the time
/// of rustls's default provider.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, which public feeds and models can do without")]
pub(crate) fn client() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder().tls_config(tls.build()).user_agent(concat!("latenta/", env!("CARGO_PKG_VERSION")))
}
