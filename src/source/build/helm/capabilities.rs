//! What a chart is told about the cluster: its version, and the APIs that it serves.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use super::chart::is_in_range;
use crate::model::{Version, is_built_in_group};
use crate::source::build::field::Field;

struct Api {
    version: &'static str,
    kind: &'static str,
    introduced: Version,
    removed: Option<Version>,
}

static APIS: LazyLock<Vec<Api>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let [version, kind, introduced, _, removed, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Api { version, kind, introduced: Version::parse(introduced)?, removed: Version::parse(removed) })
    };
    include_str!("../../../../rules/data/api-lifecycle.tsv").lines().filter_map(row).collect()
});

impl Api {
    fn is_served_by(&self, release: Version) -> bool {
        self.introduced <= release && self.removed.is_none_or(|removed| release < removed)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Capabilities {
    /// None for the newest that the chart allows.
    pub version: Option<Version>,
    /// Besides Kubernetes' own: `group/version` and `group/version/Kind`.
    pub apis: Arc<BTreeSet<String>>,
}

impl Capabilities {
    /// Kustomize and Argo CD both let the user state them, under the same keys.
    pub fn stated_in(settings: &Field) -> Self {
        let apis = settings.items("apiVersions").into_iter().map(|api| api.scalar().to_owned());
        Self {
            version: settings.text("kubeVersion").and_then(Version::parse),
            apis: Arc::new(apis.collect()),
        }
    }

    /// What a release states wins over what the scan knows of the cluster.
    pub fn over(&self, cluster: &Self) -> Self {
        let apis =
            if self.apis.is_empty() { cluster.apis.clone() } else { Arc::new(&*self.apis | &*cluster.apis) };
        Self { version: self.version.or(cluster.version), apis }
    }

    /// `allowed` is the chart's `kubeVersion`.
    pub(super) fn version_for(&self, allowed: Option<&str>) -> Version {
        let newest = APIS.iter().map(|api| api.introduced).max().unwrap_or(Version {
            major: 1,
            minor: 0,
            patch: None,
        });
        let releases = (0..=newest.minor).rev().map(|minor| Version { minor, ..newest });
        // `<= 1.30.0` allows only the first patch.
        let mut versions = releases.flat_map(|release| [release, release.first_patch()]);
        let is_allowed = |version: &Version| allowed.is_none_or(|range| is_in_range(&spell(*version), range));
        self.version.or_else(|| versions.find(is_allowed)).unwrap_or(newest)
    }

    pub(super) fn apis_at(&self, version: Version) -> BTreeSet<String> {
        // No cluster serves an alpha API unless its owner asks for that.
        let served =
            APIS.iter().filter(|api| api.is_served_by(version.release()) && !api.version.contains("alpha"));
        let own = served.flat_map(|api| [api.version.to_owned(), format!("{}/{}", api.version, api.kind)]);
        let is_current = |api: &&String| {
            let (api_version, kind) = api.rsplit_once('/').unwrap_or_default();
            !is_unserved(api_version, kind, version)
                && !APIS.iter().any(|it| it.version == *api && is_gone(it.version, version))
        };
        own.chain(self.apis.iter().filter(is_current).cloned()).collect()
    }
}

fn is_gone(api_version: &str, version: Version) -> bool {
    APIS.iter().filter(|api| api.version == api_version).all(|api| !api.is_served_by(version.release()))
}

/// Whether the pair is one of Kubernetes' own that this version does not serve.
pub(super) fn is_unserved(api_version: &str, kind: &str, version: Version) -> bool {
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    is_built_in_group(group)
        && APIS
            .iter()
            .any(|api| api.version == api_version && api.kind == kind && !api.is_served_by(version.release()))
}

/// A bare 1.33 stands for its newest patch.
pub(super) fn spell(version: Version) -> String {
    Version { patch: version.patch.or(Some(99)), ..version }.to_string()
}

/// Comes first in `--api-versions`, and so marks where Helm's own list ends.
pub(super) const FIRST_API: &str = "first/v0";

/// `--api-versions` only adds to Helm's list, which holds APIs that were removed long ago. Helm runs the deepest
/// template first, and this one cuts that list off for all the others.
pub(super) const ONLY_OUR_APIS: (&str, &str) = (
    "templates/z/z/z/z/z/z/z/z/z.yaml",
    r#"{{- $old := .Capabilities }}{{ $kube := $old.KubeVersion }}
{{- range $position, $api := $old.APIVersions }}{{ if eq $api "first/v0" }}
{{- $version := dict "Version" $kube.Version "GitVersion" $kube.Version "Major" $kube.Major "Minor" $kube.Minor }}
{{- $_ := set $ "Capabilities" (dict "APIVersions" (slice $old.APIVersions $position) "KubeVersion" $version "HelmVersion" $old.HelmVersion) }}
{{- end }}{{ end }}"#,
);
