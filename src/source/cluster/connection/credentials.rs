//! Chooses among a user's ways to log in, in kubectl's order, and keeps the result until it expires.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use kube::config::Cluster;
use rustls::sign::CertifiedKey;
use secrecy::ExposeSecret;

use super::credential::{Credential, basic, bearer};
use super::file::{User, read_named};
use super::oidc::Oidc;
use super::plugin::Plugin;
use super::proxy::Login;
use super::tls;

/// As in kubectl. The kubelet renews a pod's token in its file.
const TOKEN_FILE_LIFETIME: Duration = Duration::from_secs(60);

pub struct Credentials {
    source: Source,
    certificate: Option<Arc<CertifiedKey>>,
    /// A failure is kept too, so that a plugin which fails does not run again for each request.
    current: Mutex<Option<Result<Arc<Credential>, String>>>,
}

enum Source {
    Header(Option<http::HeaderValue>),
    TokenFile { path: String, fallback: Option<String> },
    Plugin(Box<Plugin>),
    Oidc(Oidc),
}

impl Credentials {
    /// Runs no plugin and opens no connection. `login` is that of the server's URL.
    pub fn new(
        name: &str,
        user: &User,
        cluster: &Cluster,
        authorities: Option<&[u8]>,
        login: Option<Login>,
    ) -> Result<Self, String> {
        let auth = &user.auth;
        let certificate = client_certificate(user)?;
        let token = auth.token.as_ref().map(|token| token.expose_secret().to_owned());
        let source = if let Some(login) = login {
            Source::Header(basic(&login.user, &login.password))
        } else if let Some(path) = auth.token_file.clone() {
            Source::TokenFile { path, fallback: token }
        } else if let Some(token) = token {
            Source::Header(Some(bearer(&token, "the token")?))
        } else if let Some(name) = &auth.username {
            Source::Header(basic(name, auth.password.as_ref().map_or("", ExposeSecret::expose_secret)))
        } else if let Some(provider) = &auth.auth_provider {
            if provider.name != "oidc" {
                return Err(format!(
                    "the auth-provider `{}` does not work here, nor in kubectl since 1.26: use a credential plugin",
                    provider.name
                ));
            }
            Source::Oidc(Oidc {
                file: user.file.clone(),
                user: name.to_owned(),
                config: provider.config.clone(),
            })
        } else if let Some(exec) = auth.exec.as_ref().filter(|_| certificate.is_none()) {
            Source::Plugin(Box::new(Plugin::new(exec, cluster, authorities)))
        } else {
            Source::Header(None)
        };
        Ok(Self { source, certificate, current: Mutex::default() })
    }

    pub fn from_login(login: Option<Login>) -> Self {
        let source = Source::Header(login.and_then(|login| basic(&login.user, &login.password)));
        Self { source, certificate: None, current: Mutex::default() }
    }

    pub fn get(&self) -> Result<Arc<Credential>, String> {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        let expired = match &*current {
            Some(Ok(known)) if known.expires.is_some_and(|time| time <= Timestamp::now()) => {
                Some(known.clone())
            }
            Some(known) => return known.clone(),
            None => None,
        };
        let fetched = self.fetch(expired.as_deref()).map(|mut new| {
            new.certificate = new.certificate.or_else(|| self.certificate.clone());
            // A credential that comes expired shows that our clock is ahead. The server will say when it is over.
            new.expires.take_if(|time| *time <= Timestamp::now());
            Arc::new(new)
        });
        current.insert(fetched).clone()
    }

    /// Makes [`Self::get`] fetch a new credential, unless another request has already replaced this one.
    pub fn discard(&self, refused: &Arc<Credential>) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|known| known.as_ref().is_ok_and(|known| Arc::ptr_eq(known, refused)));
    }

    fn fetch(&self, expired: Option<&Credential>) -> Result<Credential, String> {
        match &self.source {
            Source::Header(header) => {
                Ok(Credential { authorization: header.clone(), ..Credential::default() })
            }
            Source::Plugin(plugin) => plugin.run(),
            Source::Oidc(oidc) => oidc.id_token(),
            Source::TokenFile { path, fallback } => {
                let authorization = match (read_token(path), expired, fallback) {
                    (Ok(token), ..) => Some(bearer(&token, &format!("the token in {path}"))?),
                    (Err(_), Some(last), _) => last.authorization.clone(),
                    (Err(_), None, Some(token)) => Some(bearer(token, "the token")?),
                    (Err(reason), None, None) => return Err(reason),
                };
                let expires = Timestamp::now().checked_add(TOKEN_FILE_LIFETIME).ok();
                Ok(Credential { authorization, certificate: None, expires })
            }
        }
    }
}

fn read_token(path: &str) -> Result<String, String> {
    let token = String::from_utf8_lossy(&read_named("tokenFile", path)?).trim().to_owned();
    if token.is_empty() { Err(format!("the tokenFile {path} is empty")) } else { Ok(token) }
}

fn client_certificate(User { auth, .. }: &User) -> Result<Option<Arc<CertifiedKey>>, String> {
    let (data, file) = (auth.client_certificate_data.as_deref(), auth.client_certificate.as_deref());
    let Some(certificate) = tls::read_pem("client-certificate", data, file)? else { return Ok(None) };
    let data = auth.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    let key = tls::read_pem("client-key", data, auth.client_key.as_deref())?;
    tls::client_certificate(&certificate, &key.ok_or("the client-certificate has no client-key")?).map(Some)
}
