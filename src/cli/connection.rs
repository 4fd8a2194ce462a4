//! kubectl's flags for choosing a cluster and a part of it. kubectl parses none for a plugin.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use indicatif::MultiProgress;
use kube::config::{AuthInfo, Cluster};

use crate::pipeline::ClusterRequest;
use crate::source::cluster::{Overrides, Selector};

#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Cluster")]
pub struct Connection {
    /// The namespace to scan; with PATHs, the one for objects that name none
    #[arg(short, long, value_parser = namespace)]
    pub namespace: Option<String>,
    /// Scan every namespace, and the cluster-scoped objects
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Report only on objects with these labels, such as app=web,tier!=db
    #[arg(short = 'l', long)]
    selector: Option<Selector>,
    /// Scan the namespaces with these labels, such as team=shop
    #[arg(long, value_name = "SELECTOR", conflicts_with = "namespace")]
    namespace_selector: Option<Selector>,
    /// The kubeconfig context; repeat it to scan several clusters at once
    #[arg(long = "context", value_name = "NAME")]
    contexts: Vec<String>,
    /// Scan every context of the kubeconfig
    #[arg(long, conflicts_with = "contexts")]
    all_contexts: bool,
    /// Use this file, not KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    kubeconfig: Option<PathBuf>,
    /// The deadline of each request, such as 10s or 2m; 0 for none [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    request_timeout: Option<Duration>,
    #[command(flatten)]
    access: Access,
}

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Cluster access, as in kubectl")]
struct Access {
    /// The kubeconfig's cluster to use
    #[arg(long, hide_short_help = true, value_name = "NAME")]
    cluster: Option<String>,
    /// The kubeconfig's user to use
    #[arg(long, hide_short_help = true, value_name = "NAME")]
    user: Option<String>,
    /// The address of the API server
    #[arg(short, long, hide_short_help = true, value_name = "URL")]
    server: Option<String>,
    /// A bearer token
    #[arg(long, hide_short_help = true)]
    token: Option<String>,
    /// For basic authentication
    #[arg(long, hide_short_help = true)]
    username: Option<String>,
    /// For basic authentication
    #[arg(long, hide_short_help = true)]
    password: Option<String>,
    /// Impersonate this user or ServiceAccount
    #[arg(long = "as", hide_short_help = true, value_name = "USER")]
    as_user: Option<String>,
    /// Impersonate this group; repeatable
    #[arg(long, hide_short_help = true, value_name = "GROUP")]
    as_group: Vec<String>,
    /// Impersonate this UID
    #[arg(long, hide_short_help = true, value_name = "UID")]
    as_uid: Option<String>,
    /// Trust this certificate authority
    #[arg(long, hide_short_help = true, value_name = "FILE")]
    certificate_authority: Option<String>,
    /// A client certificate
    #[arg(long, hide_short_help = true, value_name = "FILE")]
    client_certificate: Option<String>,
    /// The client certificate's key
    #[arg(long, hide_short_help = true, value_name = "FILE")]
    client_key: Option<String>,
    /// The name to expect in the server's certificate
    #[arg(long, hide_short_help = true, value_name = "NAME")]
    tls_server_name: Option<String>,
    /// Do not check the server's certificate
    #[arg(long, hide_short_help = true, value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    insecure_skip_tls_verify: Option<bool>,
    /// Do not ask for gzip
    #[arg(long, hide_short_help = true, value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    disable_compression: Option<bool>,
}

impl Connection {
    /// Refuses the flags that would have no effect on a scan of files.
    pub fn check_for_files(&self, is_live: bool) -> Result<(), String> {
        let names_a_cluster = self.all_contexts
            || self.all_namespaces
            || self.contexts.iter().any(|context| !context.is_empty())
            || self.kubeconfig().is_some()
            || self.access != Access::default();
        if self.selector.is_some() {
            Err("--selector picks objects of a cluster, and cannot be used with a PATH".to_owned())
        } else if self.namespace_selector.is_some() {
            Err("--namespace-selector picks namespaces of a cluster, and cannot be used with a PATH"
                .to_owned())
        } else if names_a_cluster && !is_live {
            Err("a scan of files contacts no cluster: add --live to check them against the one that you named".to_owned())
        } else {
            Ok(())
        }
    }

    fn kubeconfig(&self) -> Option<PathBuf> {
        self.kubeconfig.clone().filter(|path| !path.as_os_str().is_empty())
    }

    pub fn request(&self) -> ClusterRequest {
        let flags = self.access.clone();
        // As in kubectl, an empty value is none: scripts pass "$TOKEN" whether or not it is set.
        let given = |flag: Option<String>| flag.filter(|value| !value.is_empty());
        let cluster = Cluster {
            server: given(flags.server),
            certificate_authority: given(flags.certificate_authority),
            tls_server_name: given(flags.tls_server_name),
            insecure_skip_tls_verify: flags.insecure_skip_tls_verify,
            disable_compression: flags.disable_compression,
            ..Cluster::default()
        };
        let user = AuthInfo {
            token: given(flags.token).map(Into::into),
            username: given(flags.username),
            password: given(flags.password).map(Into::into),
            client_certificate: given(flags.client_certificate),
            client_key: given(flags.client_key),
            impersonate: given(flags.as_user),
            impersonate_uid: given(flags.as_uid),
            impersonate_groups: Some(flags.as_group).filter(|groups| !groups.is_empty()),
            ..AuthInfo::default()
        };
        let overrides =
            Overrides { cluster_name: given(flags.cluster), user_name: given(flags.user), cluster, user };
        ClusterRequest {
            kubeconfig: self.kubeconfig(),
            overrides,
            contexts: self.contexts.clone(),
            all_contexts: self.all_contexts,
            namespace: self.namespace.clone(),
            all_namespaces: self.all_namespaces,
            selector: self.selector.clone(),
            namespace_selector: self.namespace_selector.clone(),
            request_timeout: self.request_timeout,
            // On stderr, if that is a terminal.
            progress: MultiProgress::new(),
        }
    }
}

fn namespace(text: &str) -> Result<String, String> {
    if crate::source::cluster::is_namespace_name(text) {
        Ok(text.to_owned())
    } else {
        Err("a namespace's name has lower-case letters, digits and dashes".to_owned())
    }
}

/// A bare number of seconds, or a duration as Go writes it.
fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse::<kube::core::Duration>().ok().filter(|duration| !duration.is_negative());
    let seconds = text.parse().ok().map(Duration::from_secs);
    seconds
        .or(parsed.map(Duration::from))
        .ok_or_else(|| "expected a duration such as 30s, 2m or 500ms".to_owned())
}
