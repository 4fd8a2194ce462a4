//! Which cluster to contact and as whom, worked out as kubectl does.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use kube::config::{self, AuthInfo, Context, NamedAuthInfo, NamedCluster, NamedContext};

const IN_CLUSTER: &str = "in-cluster";

/// What kubectl's flags change of a context.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Names of entries in the kubeconfig.
    pub cluster_name: Option<String>,
    pub user_name: Option<String>,
    /// The fields that are set replace the entry's.
    pub cluster: config::Cluster,
    pub user: AuthInfo,
}

/// One context, ready to connect to.
pub struct Target {
    pub(super) config: kube::Config,
}

impl Target {
    /// Without the path and any password.
    pub fn address(&self) -> String {
        let url = &self.config.cluster_url;
        let host = url.authority().and_then(|authority| authority.as_str().rsplit('@').next());
        format!("{}://{}", url.scheme_str().unwrap_or_default(), host.unwrap_or_default())
    }
}

pub struct Kubeconfig {
    merged: config::Kubeconfig,
    overrides: Overrides,
}

impl Kubeconfig {
    /// Reads `file`, else the files of `KUBECONFIG`, else `~/.kube/config`, else a pod's own credentials.
    pub fn load(file: Option<&Path>, overrides: Overrides) -> Result<Self, String> {
        let paths = file.map_or_else(default_paths, |file| vec![file.to_owned()]);
        let mut merged = config::Kubeconfig::default();
        for path in paths.iter().filter(|path| file.is_some() || path.exists()) {
            merged = merge(merged, path)
                .map_err(|reason| format!("cannot read the kubeconfig {}: {reason}", path.display()))?;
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
        Ok(Self { merged, overrides })
    }

    pub fn contexts(&self) -> Vec<String> {
        self.merged.contexts.iter().map(|context| context.name.clone()).collect()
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
        let namespace = self.context(context)?.namespace.filter(|namespace| !namespace.is_empty());
        Ok(namespace.unwrap_or_else(|| "default".to_owned()))
    }

    pub fn target(&self, context: &str) -> Result<Target, String> {
        let context = self.context(context)?;
        let cluster = self.cluster(self.overrides.cluster_name.as_ref().unwrap_or(&context.cluster))?;
        let user = self.user(context.user.as_deref())?;
        let names_a_proxy = cluster.proxy_url.as_ref().is_some_and(|url| !url.is_empty());
        let mut config =
            kube::Config::try_from(single_context("chosen", cluster, user, None)).map_err(|error| {
                format!("the kubeconfig is not usable: {}", crate::mask::error(&error.to_string()))
            })?;
        if !names_a_proxy && !takes_proxy_from_environment(&config.cluster_url) {
            config.proxy_url = None;
        }
        Ok(Target { config })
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
        match self.merged.contexts.iter().find(|context| context.name == name) {
            Some(named) => Ok(named.context.clone().unwrap_or_default()),
            None if self.context_from_flags().as_deref() == Some(name) => Ok(Context::default()),
            None => Err(format!("the kubeconfig has no context `{name}`; it has {}", self.choices())),
        }
    }

    fn cluster(&self, name: &str) -> Result<config::Cluster, String> {
        let flags = self.overrides.cluster.clone();
        let named = self.merged.clusters.iter().find(|cluster| cluster.name == name);
        if named.is_none() && (flags.server.is_none() || self.overrides.cluster_name.is_some()) {
            return Err(format!("the kubeconfig has no cluster `{name}`"));
        }
        let mut cluster = named.and_then(|named| named.cluster.clone()).unwrap_or_default();
        if flags.certificate_authority.is_some() || flags.insecure_skip_tls_verify == Some(true) {
            cluster.certificate_authority = flags.certificate_authority;
            cluster.certificate_authority_data = None;
            cluster.insecure_skip_tls_verify = None;
        }
        if flags.server.is_some() || flags.tls_server_name.is_some() {
            cluster.tls_server_name = flags.tls_server_name;
        }
        let with_scheme = |url: String| if url.contains("://") { url } else { format!("https://{url}") };
        Ok(config::Cluster {
            server: flags.server.or(cluster.server).map(with_scheme),
            insecure_skip_tls_verify: flags.insecure_skip_tls_verify.or(cluster.insecure_skip_tls_verify),
            disable_compression: flags.disable_compression.or(cluster.disable_compression),
            ..cluster
        })
    }

    fn user(&self, of_context: Option<&str>) -> Result<AuthInfo, String> {
        let (flags, chosen) = (self.overrides.user.clone(), self.overrides.user_name.as_deref());
        let named = self.merged.auth_infos.iter().find(|user| Some(&*user.name) == chosen.or(of_context));
        if let (None, Some(name)) = (named, chosen) {
            return Err(format!("the kubeconfig has no user `{name}`"));
        }
        let mut user = named.and_then(|named| named.auth_info.clone()).unwrap_or_default();
        if flags.token.is_some() || flags.username.is_some() {
            (user.token, user.token_file, user.username) = (flags.token, None, flags.username);
            (user.exec, user.auth_provider) = (None, None);
        }
        // kube would send the file's final newline as part of the token. The files that the kubelet renews have none.
        let from_file = user.token_file.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
        if let Some(token) = from_file.filter(|token| token.trim() != token) {
            user.token = Some(token.trim().into());
        }
        if flags.client_certificate.is_some() {
            (user.client_certificate, user.client_certificate_data) = (flags.client_certificate, None);
        }
        if flags.client_key.is_some() {
            (user.client_key, user.client_key_data) = (flags.client_key, None);
        }
        Ok(AuthInfo {
            password: flags.password.or(user.password),
            impersonate: flags.impersonate.or(user.impersonate),
            impersonate_uid: flags.impersonate_uid.or(user.impersonate_uid),
            impersonate_groups: flags.impersonate_groups.or(user.impersonate_groups),
            ..user
        })
    }
}

fn default_paths() -> Vec<PathBuf> {
    match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect(),
        None => std::env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    }
}

fn merge(first: config::Kubeconfig, path: &Path) -> Result<config::Kubeconfig, String> {
    let describe = |error| match error {
        config::KubeconfigError::ReadConfig(error, _) => error.to_string(),
        // The parser would quote the lines around the fault, and they may hold credentials.
        config::KubeconfigError::Parse(error) => match error.location() {
            Some(place) => format!("it is not valid at line {}, column {}", place.line(), place.column()),
            None => "it is not valid".to_owned(),
        },
        other => other.to_string(),
    };
    let mut next = config::Kubeconfig::read_from(path).map_err(describe)?;
    // kubectl writes `current-context: ""` for none.
    next.current_context.take_if(|name| name.is_empty());
    first.merge(next).map_err(describe)
}

fn in_cluster() -> Result<config::Kubeconfig, String> {
    let own = kube::Config::incluster().map_err(|error| {
        format!(
            "no cluster to scan: there is no kubeconfig, and this pod has no ServiceAccount token ({error})"
        )
    })?;
    let cluster = config::Cluster {
        server: Some(own.cluster_url.to_string()),
        certificate_authority: own.root_cert_file.map(|path| path.display().to_string()),
        ..Default::default()
    };
    Ok(single_context(IN_CLUSTER, cluster, own.auth_info, Some(own.default_namespace.trim().to_owned())))
}

fn single_context(
    name: &str,
    cluster: config::Cluster,
    user: AuthInfo,
    namespace: Option<String>,
) -> config::Kubeconfig {
    let name = || name.to_owned();
    let context = Context { cluster: name(), user: Some(name()), namespace, ..Default::default() };
    config::Kubeconfig {
        clusters: vec![NamedCluster { name: name(), cluster: Some(cluster), ..Default::default() }],
        auth_infos: vec![NamedAuthInfo { name: name(), auth_info: Some(user), ..Default::default() }],
        contexts: vec![NamedContext { name: name(), context: Some(context), ..Default::default() }],
        current_context: Some(name()),
        ..Default::default()
    }
}

/// kube takes `HTTPS_PROXY` for every server; kubectl does not for loopback or plain HTTP.
fn takes_proxy_from_environment(url: &http::Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    url.scheme_str() == Some("https") && !is_loopback
}
