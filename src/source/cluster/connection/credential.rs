//! What one request shows of who sends it.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use k8s_openapi::jiff::Timestamp;
use rustls::sign::CertifiedKey;

#[derive(Clone, Default)]
pub struct Credential {
    pub authorization: Option<HeaderValue>,
    pub certificate: Option<Arc<CertifiedKey>>,
    pub expires: Option<Timestamp>,
}

/// `origin` names the token in the error.
pub fn bearer(token: &str, origin: &str) -> Result<HeaderValue, String> {
    let mut header = HeaderValue::try_from(format!("Bearer {token}"))
        .map_err(|_| format!("{origin} holds a line break or another control character"))?;
    header.set_sensitive(true);
    Ok(header)
}

pub fn basic(user: &str, password: &str) -> Option<HeaderValue> {
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    let mut header = HeaderValue::try_from(format!("Basic {encoded}")).ok()?;
    header.set_sensitive(true);
    Some(header)
}
