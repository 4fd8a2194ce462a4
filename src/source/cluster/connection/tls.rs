//! Certificates and keys, accepted as widely as Go accepts them, and TLS errors in a user's words.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::client::ConfigExt;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error, InconsistentKeys,
    RootCertStore, SignatureScheme,
};

use super::file;

const SUPPORTED_KEYS: &str =
    "only RSA keys of 2048 bits or more, P-256, P-384 and Ed25519 work here, and P-521 does not";
const WORKAROUND: &str = "run `kubectl proxy` and pass its address as --server";

/// The content of a kubeconfig's `FIELD-data`, else of the file `FIELD`.
pub fn read_pem(field: &str, data: Option<&str>, file: Option<&str>) -> Result<Option<Vec<u8>>, String> {
    if let Some(data) = data {
        let decoded = BASE64_STANDARD.decode(data.split_whitespace().collect::<String>());
        return decoded.map(Some).map_err(|_| format!("the {field}-data is not Base64"));
    }
    file.map(|path| file::read_named(field, path)).transpose()
}

pub fn authorities(pem: &[u8]) -> Result<Vec<Vec<u8>>, String> {
    let found: Vec<_> = CertificateDer::pem_slice_iter(pem).flatten().map(|der| der.to_vec()).collect();
    if found.is_empty() {
        Err("the certificate authority holds no PEM certificate".to_owned())
    } else {
        Ok(found)
    }
}

pub fn client_certificate(certificate: &[u8], key: &[u8]) -> Result<Arc<CertifiedKey>, String> {
    let chain: Vec<_> = CertificateDer::pem_slice_iter(certificate).flatten().collect();
    if chain.is_empty() {
        return Err("the client certificate holds no PEM certificate".to_owned());
    }
    let key =
        PrivateKeyDer::from_pem_slice(key).map_err(|_| "the client key holds no unencrypted PEM key")?;
    let key = rustls::crypto::ring::sign::any_supported_type(&key).map_err(|_| {
        format!("the client key is not usable: {SUPPORTED_KEYS}; have a new one issued, or {WORKAROUND}")
    })?;
    let certified = CertifiedKey::new(chain, key);
    // Other errors mean that rustls cannot parse the certificate, as with X.509 version 1. Only the server has to.
    if certified.keys_match() == Err(InconsistentKeys::KeyMismatch.into()) {
        return Err("the client key does not belong to the client certificate".to_owned());
    }
    Ok(Arc::new(certified))
}

pub fn client_config(
    settings: &kube::Config,
    needs_tls: bool,
    certificate: Option<Arc<CertifiedKey>>,
) -> Result<ClientConfig, String> {
    let mut base = kube::Config::new(settings.cluster_url.clone());
    base.accept_invalid_certs = settings.accept_invalid_certs;
    // With None, kube loads the system's authorities, and a container may have none.
    let needs_system = needs_tls && settings.root_cert.is_none() && !settings.accept_invalid_certs;
    base.root_cert = (!needs_system).then(Vec::new);
    let mut config = base
        .rustls_client_config()
        .map_err(|_| "this machine trusts no certificate authority: give one with --certificate-authority")?;
    if let Some(trusted) = settings.root_cert.clone().filter(|_| !settings.accept_invalid_certs) {
        let verifier = Verifier::new(trusted, config.crypto_provider().clone())?;
        config.dangerous().set_certificate_verifier(Arc::new(verifier));
    }
    if let Some(certificate) = certificate {
        config.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(certificate));
    }
    Ok(config)
}

/// Go also accepts a server whose own certificate is among the trusted ones, such as a self-signed CA certificate.
#[derive(Debug)]
struct Verifier {
    chains: Arc<WebPkiServerVerifier>,
    trusted: Vec<Vec<u8>>,
}

impl Verifier {
    fn new(trusted: Vec<Vec<u8>>, provider: Arc<CryptoProvider>) -> Result<Self, String> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().map(|der| CertificateDer::from(der.as_slice())));
        let chains = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider).build();
        Ok(Self {
            chains: chains.map_err(|_| "the certificate authority holds no valid certificate")?,
            trusted,
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.chains.verify_server_cert(own, intermediates, name, ocsp, now) {
            // The dates have been checked by the time of either error.
            Err(Error::InvalidCertificate(error))
                if (error == CertificateError::UnknownIssuer
                    || is(&error, &webpki::Error::CaUsedAsEndEntity))
                    && self.trusted.iter().any(|trusted| trusted == own.as_ref()) =>
            {
                verify_server_name(&ParsedCertificate::try_from(own)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}

fn is(error: &CertificateError, cause: &webpki::Error) -> bool {
    matches!(error, CertificateError::Other(other) if other.0.downcast_ref() == Some(cause))
}

/// rustls prints most of its errors as the names of Rust types.
pub fn explain(error: &Error) -> String {
    use CertificateError::*;
    let fault = match error {
        Error::InvalidCertificate(fault) => fault,
        Error::InvalidMessage(_) => {
            return "the server does not speak TLS; should its URL start with http://?".to_owned();
        }
        Error::AlertReceived(AlertDescription::HandshakeFailure) | Error::PeerIncompatible(_) => {
            return format!(
                "no TLS handshake is possible. Either the server asks for a client certificate, or its key or \
                 ciphers are unsupported: {SUPPORTED_KEYS}. If kubectl connects, {WORKAROUND}"
            );
        }
        Error::AlertReceived(alert) => {
            return format!(
                "the server ended the TLS handshake with alert {}: check the client certificate",
                u8::from(*alert)
            );
        }
        other => return other.to_string(),
    };
    let what = match fault {
        Expired | ExpiredContext { .. } => "has expired".to_owned(),
        NotValidYet | NotValidYetContext { .. } => "is not valid yet: check this machine's clock".to_owned(),
        NotValidForName | NotValidForNameContext { .. } => "is for another name: see --tls-server-name".to_owned(),
        UnknownIssuer | BadSignature => "is signed by an unknown authority: see --certificate-authority".to_owned(),
        UnsupportedSignatureAlgorithmContext { .. } | UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => {
            format!("is signed with an unsupported key: {SUPPORTED_KEYS}; {WORKAROUND}")
        }
        other if is(other, &webpki::Error::CaUsedAsEndEntity) => {
            "is that of a certificate authority: to trust it, pass that very certificate as --certificate-authority".to_owned()
        }
        _ => format!("is not valid for a TLS server. If kubectl accepts it, {WORKAROUND}"),
    };
    format!("the server's certificate {what}")
}
