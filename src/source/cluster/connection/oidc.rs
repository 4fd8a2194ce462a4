//! `auth-provider: oidc`. A provider may accept each refresh token only once, so one is used only if its successor can
//! be saved to the kubeconfig. Otherwise the scan would log kubectl out.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Request, Response, Uri};
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::credential::{Credential, basic, bearer};
use super::file::{Entries, find};
use super::proxy::Proxy;
use super::transport::Transport;
use super::{save, tls};
use crate::program::uninterrupted;

/// As in kubectl, a token counts as expired this many seconds early.
const CLOCK_SKEW: i64 = 10;
/// Not `--request-timeout`: to give up early is to lose the tokens of a provider that answers late.
const DEADLINE: Duration = Duration::from_secs(60);

type Config = HashMap<String, String>;

pub struct Oidc {
    pub file: PathBuf,
    pub user: String,
    /// As it was when the kubeconfig was loaded.
    pub config: Config,
}

impl Oidc {
    pub fn id_token(&self) -> Result<Credential, String> {
        if let Some(valid) = unexpired(&self.config)? {
            return Ok(valid);
        }
        self.refresh().map_err(|reason| {
            format!(
                "the OIDC token of the user `{}` has expired, and cannot be refreshed: {reason}",
                self.user
            )
        })
    }

    fn refresh(&self) -> Result<Credential, String> {
        let _refreshing = save::exclude_other_scans(&self.file)?;
        // kubectl or another scan may have refreshed the tokens by now.
        let user = find(&Entries::read(&self.file)?.users, &self.user);
        let config = user.and_then(|user| user.auth.auth_provider).map(|it| it.config).unwrap_or_default();
        if let Some(valid) = unexpired(&config)? {
            return Ok(valid);
        }
        let refresh_token = required(&config, "refresh-token")?;
        let (transport, endpoint) = token_endpoint(&config)?;
        let id_token = uninterrupted(|| {
            save::check(&self.file)?;
            let reply = exchange(&transport, &endpoint, &config, refresh_token)?;
            let token = |key: &str| reply[key].as_str().filter(|token| !token.is_empty());
            let tokens = [("refresh-token", token("refresh_token")), ("id-token", token("id_token"))];
            let tokens: Vec<_> = tokens.into_iter().filter_map(|(key, token)| Some((key, token?))).collect();
            save::tokens(&self.file, &self.user, &tokens)?;
            token("id_token").map(str::to_owned).ok_or_else(|| "the provider sent no id_token".to_owned())
        })?;
        credential(&id_token)
    }
}

fn required<'a>(config: &'a Config, key: &str) -> Result<&'a str, String> {
    config.get(key).map(String::as_str).ok_or_else(|| format!("the kubeconfig has no {key}"))
}

fn unexpired(config: &Config) -> Result<Option<Credential>, String> {
    let stored = config.get("id-token").map(|token| credential(token)).transpose()?;
    Ok(stored.filter(|stored| stored.expires.is_some_and(|time| time > Timestamp::now())))
}

fn credential(id_token: &str) -> Result<Credential, String> {
    let payload = id_token.split('.').nth(1).and_then(|payload| BASE64_URL_SAFE_NO_PAD.decode(payload).ok());
    let claims: Value = payload
        .and_then(|json| serde_json::from_slice(&json).ok())
        .ok_or("the OIDC id-token is not a JWT")?;
    let seconds = (claims["exp"].as_f64().unwrap_or_default() as i64).saturating_sub(CLOCK_SKEW);
    let expires = Some(Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX));
    Ok(Credential { authorization: Some(bearer(id_token, "the OIDC id-token")?), certificate: None, expires })
}

fn token_endpoint(config: &Config) -> Result<(Transport, Uri), String> {
    let issuer = required(config, "idp-issuer-url")?.trim_end_matches('/');
    let url = format!("{issuer}/.well-known/openid-configuration");
    let url: Uri = url.parse().map_err(|_| "the idp-issuer-url is not a URL")?;
    let reply = send(&transport_to(&url, config)?, Request::get(url), String::new())?;
    let endpoint = reply.body()["token_endpoint"].as_str().and_then(|url| url.parse().ok());
    let endpoint = endpoint.ok_or_else(|| {
        format!("the provider's configuration ({}) names no token_endpoint", reply.status())
    })?;
    Ok((transport_to(&endpoint, config)?, endpoint))
}

fn transport_to(url: &Uri, config: &Config) -> Result<Transport, String> {
    let field = "idp-certificate-authority";
    let [data, file] = [&format!("{field}-data"), field].map(|key| config.get(key).map(String::as_str));
    let mut settings = kube::Config::new(url.clone());
    settings.root_cert = tls::read_pem(field, data, file)?.as_deref().map(tls::authorities).transpose()?;
    Transport::new(&settings, Proxy::from_environment(url), None)
}

/// Providers take the client's id and secret either in a header or in the form. kubectl tries them in this order.
fn exchange(transport: &Transport, url: &Uri, config: &Config, refresh_token: &str) -> Result<Value, String> {
    let (id, secret) = (required(config, "client-id")?, config.get("client-secret").map(String::as_str));
    let post = || Request::post(url).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
    let form = |more: &[(&str, &str)]| {
        let grant = [("grant_type", "refresh_token"), ("refresh_token", refresh_token)];
        form_urlencoded::Serializer::new(String::new()).extend_pairs(grant).extend_pairs(more).finish()
    };
    let escape = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
    let is_granted = |reply: &Response<Value>| reply.status().is_success() && reply.body()["error"].is_null();

    let header = basic(&escape(id), &escape(secret.unwrap_or_default()));
    let with_header =
        header.into_iter().fold(post(), |request, header| request.header(AUTHORIZATION, header));
    let mut reply = send(transport, with_header, form(&[]))?;
    if !is_granted(&reply) {
        let client = [("client_id", id)].into_iter().chain(secret.map(|secret| ("client_secret", secret)));
        reply = send(transport, post(), form(&client.collect::<Vec<_>>()))?;
    }
    if is_granted(&reply) {
        return Ok(reply.into_body());
    }
    // Only the standard's error code is shown: a description may quote the token.
    let is_code = |code: &&str| code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let code = reply.body()["error"].as_str().filter(is_code).map(|code| format!(" ({code})"));
    Err(format!("the provider answered {}{}; log in again", reply.status(), code.unwrap_or_default()))
}

/// The body is null if it is no JSON.
fn send(
    transport: &Transport,
    request: http::request::Builder,
    body: String,
) -> Result<Response<Value>, String> {
    let request = request.body(body).map_err(|error| error.to_string())?;
    let reply =
        transport.send(request, DEADLINE).map_err(|error| format!("cannot reach the provider: {error}"))?;
    Ok(reply.map(|body| serde_json::from_slice(&body).unwrap_or_default()))
}
