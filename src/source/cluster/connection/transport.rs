//! Blocking HTTP requests to one host: through a proxy, over TLS, with gzip, and following redirects.

use std::sync::Arc;
use std::time::Duration;

use http::header::{HOST, HeaderValue, LOCATION, PROXY_AUTHORIZATION, USER_AGENT};
use http::{Method, Request, Response, Uri};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::ConfigExt;
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls::sign::CertifiedKey;
use tokio::runtime::Runtime;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, Layer, ServiceExt};
use tower_http::decompression::Decompression;

use super::credential::basic;
use super::proxy::Proxy;
use super::tls;
use crate::mask;

const AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
/// As in Go.
const MOST_REDIRECTS: usize = 10;

type Service = BoxCloneSyncService<Request<String>, Response<Incoming>, BoxError>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no answer within {0:?}")]
    TimedOut(Duration),
    #[error("{0}")]
    Failed(String),
}

/// May be used from several threads at once.
pub struct Transport {
    service: Service,
    asks_for_gzip: bool,
    proxy: Option<Proxy>,
    runtime: Runtime,
}

impl Transport {
    /// Of `settings` it takes the scheme, and those for TLS, compression and impersonation.
    pub fn new(
        settings: &kube::Config,
        proxy: Option<Proxy>,
        certificate: Option<Arc<CertifiedKey>>,
    ) -> Result<Self, String> {
        let is_https = |url: &Uri| url.scheme_str() == Some("https");
        let needs_tls = is_https(&settings.cluster_url) || proxy.as_ref().is_some_and(|it| is_https(&it.url));
        let server_name = settings.tls_server_name.clone().map(ServerName::try_from).transpose();
        let tls = Tls {
            config: tls::client_config(settings, needs_tls, certificate)?,
            server_name: server_name.map_err(|_| "the tls-server-name is not a host name")?,
        };
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        let service = match &proxy {
            None => pooled(tls.over(tcp)),
            Some(proxy) if proxy.is_socks() => {
                let socks = SocksV5::new(proxy.url.clone(), tcp);
                let logins = proxy.login.clone().into_iter();
                pooled(
                    tls.over(logins.fold(socks, |socks, login| socks.with_auth(login.user, login.password))),
                )
            }
            Some(proxy) if is_https(&settings.cluster_url) => {
                let tunnel = Tunnel::new(proxy.url.clone(), tls.over(tcp));
                pooled(tls.over(authorization(proxy).into_iter().fold(tunnel, Tunnel::with_auth)))
            }
            Some(proxy) => forwarded(proxy.clone(), tls.over(tcp)),
        };
        let impersonation = settings.extra_headers_layer();
        let impersonation = impersonation.map_err(|_| "a name to impersonate holds a control character")?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        Ok(Self {
            service: Service::new(impersonation.layer(service)),
            asks_for_gzip: !settings.disable_compression,
            proxy,
            runtime: runtime.map_err(|error| error.to_string())?,
        })
    }

    pub fn send(&self, mut request: Request<String>, deadline: Duration) -> Result<Response<Vec<u8>>, Error> {
        request.headers_mut().insert(USER_AGENT, HeaderValue::from_static(AGENT));
        for _ in 0..=MOST_REDIRECTS {
            let exchange = async { tokio::time::timeout(deadline, self.exchange(request.clone())).await };
            let reply = self.runtime.block_on(exchange).map_err(|_| Error::TimedOut(deadline))?;
            let reply = reply.map_err(|error| Error::Failed(self.explain(&*error)))?;
            let keeps_method =
                request.method() == Method::GET || matches!(reply.status().as_u16(), 307 | 308);
            let location =
                reply.headers().get(LOCATION).filter(|_| reply.status().is_redirection() && keeps_method);
            let Some(location) = location else { return Ok(reply) };
            *request.uri_mut() = redirected(request.uri(), location).map_err(Error::Failed)?;
        }
        Err(Error::Failed(format!("the server redirects more than {MOST_REDIRECTS} times")))
    }

    async fn exchange(&self, request: Request<String>) -> Result<Response<Vec<u8>>, BoxError> {
        let service = Decompression::new(self.service.clone()).gzip(self.asks_for_gzip);
        let (head, body) = service.oneshot(request).await?.into_parts();
        let (mut body, mut bytes) = (std::pin::pin!(body), Vec::new());
        while let Some(frame) = body.frame().await {
            bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        Ok(Response::from_parts(head, bytes))
    }

    fn explain(&self, error: &(dyn std::error::Error + 'static)) -> String {
        let through = self.proxy.as_ref().map(|proxy| format!(" (through the proxy {})", origin(&proxy.url)));
        root_cause(error) + &through.unwrap_or_default()
    }
}

/// As in Go, an `https` proxy is checked with the server's settings.
struct Tls {
    config: ClientConfig,
    server_name: Option<ServerName<'static>>,
}

impl Tls {
    fn over<C>(&self, connector: C) -> HttpsConnector<C> {
        let mut builder = HttpsConnectorBuilder::new().with_tls_config(self.config.clone()).https_or_http();
        if let Some(name) = self.server_name.clone() {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        builder.enable_http1().wrap_connector(connector)
    }
}

fn pooled(connector: impl Connect + Clone + Send + Sync + 'static) -> Service {
    let mut builder = hyper_util::client::legacy::Client::builder(TokioExecutor::new());
    Service::new(builder.pool_timer(TokioTimer::new()).build(connector).map_err(BoxError::from))
}

/// A plain HTTP request goes to the proxy with its whole URL. Many proxies open tunnels only for TLS.
fn forwarded(proxy: Proxy, connector: HttpsConnector<HttpConnector>) -> Service {
    Service::new(tower::service_fn(move |mut request: Request<String>| {
        let (proxy, connector) = (proxy.clone(), connector.clone());
        async move {
            let host = HeaderValue::from_str(request.uri().authority().map_or("", |host| host.as_str()))?;
            request.headers_mut().insert(HOST, host);
            request.headers_mut().extend(authorization(&proxy).map(|value| (PROXY_AUTHORIZATION, value)));
            let (mut sender, connection) =
                hyper::client::conn::http1::handshake(connector.oneshot(proxy.url).await?).await?;
            tokio::spawn(connection);
            Ok::<_, BoxError>(sender.send_request(request).await?)
        }
    }))
}

fn authorization(proxy: &Proxy) -> Option<HeaderValue> {
    proxy.login.as_ref().and_then(|login| basic(&login.user, &login.password))
}

/// The request carries credentials, so it follows no redirect to another host or scheme.
fn redirected(from: &Uri, location: &HeaderValue) -> Result<Uri, String> {
    let location = location.to_str().unwrap_or_default();
    let url = if location.starts_with('/') { origin(from) + location } else { location.to_owned() };
    match url.parse::<Uri>() {
        Ok(to) if (to.scheme(), to.host()) == (from.scheme(), from.host()) => Ok(to),
        Ok(to) if to.scheme().is_some() => Err(format!(
            "the server redirects to {}, and credentials are not passed on to there: if that is the right address, put \
             it in the kubeconfig; if it is a login page, log in first",
            origin(&to)
        )),
        _ => Err("the server redirects to something that is not a URL".to_owned()),
    }
}

/// Without the path and any password.
pub fn origin(url: &Uri) -> String {
    let host = url.authority().and_then(|authority| authority.as_str().rsplit('@').next());
    format!("{}://{}", url.scheme_str().unwrap_or_default(), host.unwrap_or_default())
}

/// The outer layers of an HTTP error say nothing that a user can act on.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    if let Some(error) = error.downcast_ref() {
        return tls::explain(error);
    }
    // The `source` of an `io::Error` skips the error that it wraps.
    let wrapped = error.downcast_ref().and_then(std::io::Error::get_ref).map(|inner| inner as _);
    wrapped.or(error.source()).map_or_else(|| mask::error(&error.to_string()).into_owned(), root_cause)
}
