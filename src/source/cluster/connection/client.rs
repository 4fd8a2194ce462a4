//! Sends GET requests to an API server, with a user's current credential.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http::header::{ACCEPT, AUTHORIZATION};
use http::{Request, Response, StatusCode};

use super::credential::Credential;
use super::credentials::Credentials;
use super::proxy::Proxy;
use super::transport::{Error, Transport, origin};

/// One context, ready to connect to.
pub struct Target {
    pub(super) config: kube::Config,
    pub(super) proxy: Option<Proxy>,
    pub(super) credentials: Arc<Credentials>,
}

impl Target {
    /// Without the path and any password.
    pub fn address(&self) -> String {
        origin(&self.config.cluster_url)
    }
}

/// May be used from several threads at once.
pub struct Client {
    target: Target,
    session: Mutex<Session>,
}

#[derive(Clone)]
struct Session {
    credential: Arc<Credential>,
    /// Its connections were made with the credential's certificate.
    transport: Arc<Transport>,
    was_accepted: bool,
}

impl Session {
    fn new(target: &Target, credential: Arc<Credential>) -> Result<Self, String> {
        let transport = Transport::new(&target.config, target.proxy.clone(), credential.certificate.clone())?;
        Ok(Self { credential, transport: Arc::new(transport), was_accepted: false })
    }
}

impl Client {
    /// Logs in: this may run a credential plugin, or refresh an OIDC token.
    pub fn new(target: Target) -> Result<Self, String> {
        let session = Mutex::new(Session::new(&target, target.credentials.get()?)?);
        Ok(Self { target, session })
    }

    pub fn get(&self, path: &str, accept: &str, deadline: Duration) -> Result<Response<Vec<u8>>, Error> {
        let session = self.session().map_err(Error::Failed)?;
        let reply = self.send(&session, path, accept, deadline)?;
        if reply.status() != StatusCode::UNAUTHORIZED || !session.was_accepted {
            return Ok(reply);
        }
        // It has expired by the server's clock, before it did by ours.
        self.target.credentials.discard(&session.credential);
        self.send(&self.session().map_err(Error::Failed)?, path, accept, deadline)
    }

    fn session(&self) -> Result<Session, String> {
        let mut session = self.lock();
        let credential = self.target.credentials.get()?;
        if !Arc::ptr_eq(&session.credential, &credential) {
            *session = Session::new(&self.target, credential)?;
        }
        Ok(session.clone())
    }

    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(
        &self,
        session: &Session,
        path: &str,
        accept: &str,
        deadline: Duration,
    ) -> Result<Response<Vec<u8>>, Error> {
        let prefix = self.target.config.cluster_url.path().trim_end_matches('/');
        let request = Request::get(format!("{}{prefix}{path}", self.target.address())).header(ACCEPT, accept);
        let mut request = request.body(String::new()).map_err(|error| Error::Failed(error.to_string()))?;
        request.headers_mut().extend(session.credential.authorization.clone().map(|it| (AUTHORIZATION, it)));
        let reply = session.transport.send(request, deadline)?;
        let mut current = self.lock();
        current.was_accepted |=
            reply.status().is_success() && Arc::ptr_eq(&current.credential, &session.credential);
        Ok(reply)
    }
}
