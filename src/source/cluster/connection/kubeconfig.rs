//! Which cluster to contact and as whom, worked out as kubectl does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use http::Uri;
use kube::config::{AuthInfo, Cluster};

use super::client::Target;
use super::credentials::Credentials;
use super::file::{Context, Entries, User, find};
use super::proxy::{Login, Proxy, split_login};
use super::tls;

const IN_CLUSTER: &str = "in-cluster";

/// What kubectl's flags change of a context.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Names of entries in the kubeconfig.
    pub cluster_name: Option<String>,
    pub user_name: Option<String>,
    /// The fields that are set replace the entry's.
    pub cluster: Cluster,
    pub user: AuthInfo,
}

pub struct Kubeconfig {
    merged: Entries,
    overrides: Overrides,
    /// By the user's name. Contexts that share a user log in once.
    credentials: Mutex<HashMap<String, Arc<Credentials>>>,
}

impl Kubeconfig {
    /// Reads `file`, else the files of `KUBECONFIG`, else `~/.kube/config`, else a pod's own credentials.
    pub fn load(file: Option<&Path>, overrides: Overrides) -> Result<Self, String> {
        let paths = file.map_or_else(default_paths, |file| vec![file.to_owned()]);
        let mut merged = Entries::default();
        for path in paths.iter().filter(|path| file.is_some() || path.exists()) {
            let cannot_read = |reason| format!("cannot read the kubeconfig {}: {reason}", path.display());
            merged.append(Entries::read(path).map_err(cannot_read)?);
        }
        if merged.contexts.is_empty()
            && overrides.cluster_name.is_none()
            && overrides.cluster.server.is_none()
        {
            if std::env::var_os("KUBERNETES_SERVICE_HOST").is_none_or(|host| host.is_empty()) {
                let paths: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
                return Err(format!(
                    "no cluster to scan: no kubeconfig with a context at {}",
                    paths.join(", ")
                ));
            }
            merged = in_cluster()?;
        }
        Ok(Self { merged, overrides, credentials: Mutex::default() })
    }

    pub fn contexts(&self) -> Vec<String> {
        let names = self.merged.contexts.iter().map(|(name, _)| name.clone());
        names.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Flags alone can name a cluster; the context is then called after it.
    pub fn current_context(&self) -> Result<String, String> {
        let current = self.merged.current_context.clone().or_else(|| self.context_from_flags());
        current.ok_or_else(|| {
            format!("the kubeconfig has no current context; pass --context with one of {}", self.choices())
        })
    }

    /// The context's default namespace. Fails if there is no such context.
    pub fn namespace(&self, context: &str) -> Result<String, String> {
        Ok(self.context(context)?.namespace.unwrap_or_else(|| "default".to_owned()))
    }

    pub fn target(&self, context: &str) -> Result<Target, String> {
        let context = self.context(context)?;
        let cluster = self.cluster(self.overrides.cluster_name.as_ref().unwrap_or(&context.cluster))?;
        let user_name = self.overrides.user_name.as_ref().unwrap_or(&context.user);
        let user = self.user(user_name)?;
        let (url, login) = server_url(cluster.server.as_deref())?;
        let proxy = match &cluster.proxy_url {
            Some(url) => {
                Some(Proxy::parse(url).ok_or("the cluster's proxy-url is not an http, https or socks5 URL")?)
            }
            None => Proxy::from_environment(&url),
        };

        let mut config = kube::Config::new(url);
        config.disable_compression = cluster.disable_compression == Some(true);
        // For its impersonation fields.
        config.auth_info = user.auth.clone();
        // Like kubectl, send a user's credentials only over TLS.
        if config.cluster_url.scheme_str() != Some("https") {
            let credentials = Arc::new(Credentials::from_login(login));
            return Ok(Target { config, proxy, credentials });
        }
        let (data, file) = (&cluster.certificate_authority_data, &cluster.certificate_authority);
        let authorities = tls::read_pem("certificate-authority", data.as_deref(), file.as_deref())?;
        config.root_cert = authorities.as_deref().map(tls::authorities).transpose()?;
        config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
        config.tls_server_name = cluster.tls_server_name.clone();

        let depends_on_cluster =
            login.is_some() || user.auth.exec.as_ref().is_some_and(|exec| exec.provide_cluster_info);
        let mut credentials =
            Arc::new(Credentials::new(user_name, &user, &cluster, authorities.as_deref(), login)?);
        if !depends_on_cluster {
            let mut shared = self.credentials.lock().unwrap_or_else(PoisonError::into_inner);
            credentials = shared.entry(user_name.clone()).or_insert(credentials).clone();
        }
        Ok(Target { config, proxy, credentials })
    }

    fn context_from_flags(&self) -> Option<String> {
        let server = self.overrides.cluster.server.as_deref();
        let host = server
            .and_then(|server| server.split("://").last()?.rsplit('@').next()?.split(['?', '#']).next());
        self.overrides.cluster_name.as_deref().or(host).map(str::to_owned)
    }

    fn choices(&self) -> String {
        self.contexts().join(", ")
    }

    fn context(&self, name: &str) -> Result<Context, String> {
        match find(&self.merged.contexts, name) {
            Some(context) => Ok(context),
            None if self.context_from_flags().as_deref() == Some(name) => Ok(Context::default()),
            None => Err(format!("the kubeconfig has no context `{name}`; it has {}", self.choices())),
        }
    }

    fn cluster(&self, name: &str) -> Result<Cluster, String> {
        let flags = self.overrides.cluster.clone();
        let named = find(&self.merged.clusters, name);
        if named.is_none() && (flags.server.is_none() || self.overrides.cluster_name.is_some()) {
            return Err(format!("the kubeconfig has no cluster `{name}`"));
        }
        let mut cluster = named.unwrap_or_default();
        if flags.certificate_authority.is_some() || flags.insecure_skip_tls_verify == Some(true) {
            cluster.certificate_authority = flags.certificate_authority;
            cluster.certificate_authority_data = None;
            cluster.insecure_skip_tls_verify = None;
        }
        if flags.server.is_some() || flags.tls_server_name.is_some() {
            cluster.tls_server_name = flags.tls_server_name;
        }
        Ok(Cluster {
            server: flags.server.or(cluster.server),
            insecure_skip_tls_verify: flags.insecure_skip_tls_verify.or(cluster.insecure_skip_tls_verify),
            disable_compression: flags.disable_compression.or(cluster.disable_compression),
            ..cluster
        })
    }

    fn user(&self, name: &str) -> Result<User, String> {
        let flags = self.overrides.user.clone();
        let named = find(&self.merged.users, name);
        if named.is_none() && self.overrides.user_name.is_some() {
            return Err(format!("the kubeconfig has no user `{name}`"));
        }
        let User { auth: mut user, file } = named.unwrap_or_default();
        if flags.token.is_some() || flags.username.is_some() {
            (user.token, user.token_file, user.username) = (flags.token, None, flags.username);
        }
        if flags.client_certificate.is_some() {
            (user.client_certificate, user.client_certificate_data) = (flags.client_certificate, None);
        }
        if flags.client_key.is_some() {
            (user.client_key, user.client_key_data) = (flags.client_key, None);
        }
        let auth = AuthInfo {
            password: flags.password.or(user.password),
            impersonate: flags.impersonate.or(user.impersonate),
            impersonate_uid: flags.impersonate_uid.or(user.impersonate_uid),
            impersonate_groups: flags.impersonate_groups.or(user.impersonate_groups),
            ..user
        };
        Ok(User { auth, file })
    }
}

fn default_paths() -> Vec<PathBuf> {
    match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect(),
        None => std::env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    }
}

/// With no scheme it is `http`, as in kubectl.
fn server_url(server: Option<&str>) -> Result<(Uri, Option<Login>), String> {
    let server = server.ok_or("the kubeconfig's cluster has no server")?;
    let parsed = split_login(server).filter(|(url, _)| matches!(url.scheme_str(), Some("http" | "https")));
    // Not quoted, since it may hold a password.
    parsed.ok_or_else(|| "the cluster's server is not an http or https URL".to_owned())
}

fn in_cluster() -> Result<Entries, String> {
    let own = kube::Config::incluster().map_err(|error| {
        format!(
            "no cluster to scan: there is no kubeconfig, and this pod has no ServiceAccount token ({error})"
        )
    })?;
    let cluster = Cluster {
        server: Some(own.cluster_url.to_string()),
        certificate_authority: own.root_cert_file.map(|path| path.display().to_string()),
        ..Default::default()
    };
    let name = || IN_CLUSTER.to_owned();
    let namespace = std::env::var("POD_NAMESPACE").ok().filter(|namespace| !namespace.is_empty());
    let namespace = Some(namespace.unwrap_or_else(|| own.default_namespace.trim().to_owned()));
    Ok(Entries {
        current_context: Some(name()),
        clusters: vec![(name(), cluster)],
        users: vec![(name(), User { auth: own.auth_info, file: PathBuf::new() })],
        contexts: vec![(name(), Context { cluster: name(), user: name(), namespace })],
    })
}
