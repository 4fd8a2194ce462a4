//! Sets up kube's HTTP client: TLS, proxy, gzip and credentials.

use std::error::Error;

use http::header::{HeaderValue, USER_AGENT};
use kube::client::{AuthError, ClientBuilder, ConfigExt};
use kube::{Client, Config};

use crate::mask;
use crate::program::GIT_REPOSITORY_VARIABLES;

const AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
const OLD_CERTIFICATE: &str = "the client certificate is X.509 version 1, and only version 3 works here: have it \
    issued again, or run `kubectl proxy` and pass its address as --server";

/// Runs the context's credential plugin, if it has one. Must be called inside a tokio runtime.
pub fn client(mut config: Config) -> Result<Client, String> {
    config.headers.push((USER_AGENT, HeaderValue::from_static(AGENT)));
    // kube's own retries can stall for minutes on a dead aggregated API.
    config.default_retry = false;
    if let Some(plugin) = &mut config.auth_info.exec {
        plugin.drop_env = Some(GIT_REPOSITORY_VARIABLES.map(str::to_owned).into());
    }
    let plugin = config.auth_info.exec.clone().unwrap_or_default();
    build(config).map_err(|error| {
        let command = plugin.command.unwrap_or_default();
        match error {
            kube::Error::Auth(AuthError::AuthExecStart(error)) => {
                let hint = plugin.install_hint.map(|hint| format!("; {}", hint.trim())).unwrap_or_default();
                format!("cannot run the credential plugin `{command}`: {error}{hint}")
            }
            // kube's messages for these two quote the plugin's stdout, which may hold a token.
            kube::Error::Auth(AuthError::AuthExecRun { out, .. }) => {
                let stderr = mask::error(&String::from_utf8_lossy(&out.stderr)).into_owned();
                format!("the credential plugin `{command}` failed ({}) {stderr}", out.status)
                    .trim()
                    .to_owned()
            }
            kube::Error::Auth(AuthError::AuthExecParse(_)) => {
                format!("the credential plugin `{command}` printed no ExecCredential")
            }
            // Said of a server's certificate, this would come only with the first request.
            other if other.to_string().contains("UnsupportedCertVersion") => OLD_CERTIFICATE.to_owned(),
            other => format!("the credentials are not usable: {}", mask::error(&other.to_string())),
        }
    })
}

/// Left to itself, kube runs a credential plugin three times, and each run can take a second or open a browser.
fn build(mut config: Config) -> kube::Result<Client> {
    let Some(authorization) = config.auth_layer()? else { return Client::try_from(config) };
    let user = &mut config.auth_info;
    (user.exec, user.auth_provider, user.token, user.token_file, user.username) = Default::default();
    let anonymous = Client::try_from(config)?;
    let service = tower::service_fn(move |request| {
        let anonymous = anonymous.clone();
        async move { anonymous.send(request).await.map_err(tower::BoxError::from) }
    });
    Ok(ClientBuilder::new(service, "").with_layer(&authorization).build())
}

/// The outer layers of an HTTP error say nothing that a user can act on.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    if let Some(kube::Error::Auth(_)) = error.downcast_ref() {
        return "the credentials could not be renewed".to_owned();
    }
    error.source().map_or_else(|| mask::error(&error.to_string()).into_owned(), root_cause)
}
