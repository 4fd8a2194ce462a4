//! Keeps types.txt and kinds.txt in src/model equal to what k8s-openapi says.

mod support;

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::schemars::{JsonSchema, SchemaGenerator};
use k8s_openapi::{
    ClusterResourceScope, Resource, SubResourceScope, api, apiextensions_apiserver, kube_aggregator,
};
use kubectl_pitfalls::model::{Type, built_in_kinds, group_of_kind, is_cluster_scoped, plural};
use serde_json::{Map, Value};
use support::{assert_fresh, read};

#[derive(Default)]
struct Kinds {
    generator: SchemaGenerator,
    /// From a schema's name to `apps/v1/Deployment`.
    names: BTreeMap<String, String>,
    /// The lines of kinds.txt.
    resources: BTreeSet<String>,
}

impl Kinds {
    fn add<K: Resource + JsonSchema + 'static>(&mut self) {
        self.generator.subschema_for::<K>();
        self.names.insert(K::schema_name().into(), format!("{}/{}", K::API_VERSION, K::KIND));
        let scope = match TypeId::of::<K::Scope>() {
            scope if scope == TypeId::of::<SubResourceScope>() => return,
            scope if scope == TypeId::of::<ClusterResourceScope>() => "Cluster",
            _ => "Namespaced",
        };
        let resource = format!("{}.{}", K::URL_PATH_SEGMENT, K::GROUP);
        self.resources.insert(format!("{} {} {scope}\n", K::KIND, resource.trim_end_matches('.')));
    }

    fn name(&self, schema: &str) -> String {
        let parts: Vec<&str> = schema.split('.').collect();
        self.names.get(schema).cloned().unwrap_or_else(|| parts[parts.len() - 3..].join("."))
    }

    fn type_text(&self, schema: &Value) -> String {
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            return match name.rsplit('.').next() {
                Some(special @ ("Quantity" | "IntOrString")) => special.to_owned(),
                _ if self.fields(name).is_some() => self.name(name),
                _ if self.generator.definitions()[name]["type"] == "string" => "string".to_owned(),
                _ => "any".to_owned(),
            };
        }
        match schema["type"].as_str() {
            Some("array") => format!("[]{}", self.type_text(&schema["items"])),
            Some("object") => format!("{{}}{}", self.type_text(&schema["additionalProperties"])),
            Some("integer") => schema["format"].as_str().unwrap_or("int64").to_owned(),
            Some("boolean") => "bool".to_owned(),
            other => other.unwrap_or("any").to_owned(),
        }
    }

    /// A CRD's schema is not checked.
    fn fields(&self, name: &str) -> Option<&Map<String, Value>> {
        self.generator.definitions()[name]["properties"]
            .as_object()
            .filter(|_| !name.contains("JSONSchemaProps"))
    }

    fn table(&self) -> String {
        let records = self.generator.definitions().keys().filter_map(|name| {
            let required = self.generator.definitions()[name]["required"].as_array();
            let fields = self.fields(name)?.iter().map(|(key, schema)| {
                let mark =
                    if required.is_some_and(|keys| keys.contains(&key.as_str().into())) { "!" } else { "" };
                format!(" {key}={mark}{}", self.type_text(schema))
            });
            Some((self.name(name), fields.collect::<String>()))
        });
        records.collect::<BTreeMap<_, _>>().iter().map(|(name, fields)| format!("{name}{fields}\n")).collect()
    }
}

macro_rules! kinds {
    ($($module:path => $($kind:ident)+;)+) => {{
        let mut kinds = Kinds::default();
        $({
            use $module as module;
            $(kinds.add::<module::$kind>();)+
        })+
        kinds
    }};
}

#[test]
fn the_tables_are_fresh() {
    let kinds = kinds! {
        api::admissionregistration::v1 => MutatingAdmissionPolicy MutatingAdmissionPolicyBinding
            MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
            ValidatingWebhookConfiguration;
        api::admissionregistration::v1alpha1 => MutatingAdmissionPolicy MutatingAdmissionPolicyBinding;
        api::admissionregistration::v1beta1 => MutatingAdmissionPolicy MutatingAdmissionPolicyBinding;
        api::apiserverinternal::v1alpha1 => StorageVersion;
        api::apps::v1 => ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet;
        api::autoscaling::v1 => HorizontalPodAutoscaler Scale;
        api::autoscaling::v2 => HorizontalPodAutoscaler;
        api::batch::v1 => CronJob Job;
        api::certificates::v1 => CertificateSigningRequest ClusterTrustBundle PodCertificateRequest;
        api::certificates::v1beta1 => ClusterTrustBundle PodCertificateRequest;
        api::coordination::v1 => Lease;
        api::coordination::v1alpha2 => LeaseCandidate;
        api::coordination::v1beta1 => LeaseCandidate;
        api::core::v1 => Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node
            PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota
            Secret Service ServiceAccount;
        api::discovery::v1 => EndpointSlice;
        api::events::v1 => Event;
        api::flowcontrol::v1 => FlowSchema PriorityLevelConfiguration;
        api::lifecycle::v1alpha1 => Eviction EvictionRequest;
        api::networking::v1 => IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR;
        api::node::v1 => RuntimeClass;
        api::policy::v1 => Eviction PodDisruptionBudget;
        api::rbac::v1 => ClusterRole ClusterRoleBinding Role RoleBinding;
        api::resource::v1 => DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate ResourceSlice;
        api::resource::v1alpha3 => DeviceTaintRule ResourcePoolStatusRequest;
        api::resource::v1beta1 => DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice;
        api::resource::v1beta2 => DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate
            ResourceSlice;
        api::scheduling::v1 => PriorityClass;
        api::scheduling::v1alpha3 => CompositePodGroup PodGroup Workload;
        api::scheduling::v1beta1 => PodGroup Workload;
        api::storage::v1 => CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment
            VolumeAttributesClass;
        api::storagemigration::v1 => StorageVersionMigration;
        api::storagemigration::v1beta1 => StorageVersionMigration;
        apiextensions_apiserver::pkg::apis::apiextensions::v1 => CustomResourceDefinition;
        kube_aggregator::pkg::apis::apiregistration::v1 => APIService;
    };
    assert_fresh("src/model/types.txt", &kinds.table());

    // These are requests and never stored, so no manifest needs their fields' types.
    let reviews = kinds! {
        api::authentication::v1 => SelfSubjectReview TokenReview;
        api::authorization::v1 => LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview
            SubjectAccessReview;
    };
    assert_fresh(
        "src/model/kinds.txt",
        &kinds.resources.union(&reviews.resources).cloned().collect::<String>(),
    );
}

#[test]
fn every_kind_that_was_ever_served_is_in_one_table() {
    for row in read("rules/data/api-lifecycle.tsv").lines().skip(1) {
        let [api_version, kind, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let is_subresource = (group, kind) == ("policy", "Eviction");
        let lines = built_in_kinds().filter(|known| (known.group, known.kind) == (group, kind)).count();
        assert_eq!(lines, usize::from(!is_subresource), "{row}: see src/model/kinds-removed.txt");
    }
}

#[test]
fn kinds_have_their_group_plural_and_scope() {
    let kinds = ["Event", "Ingress", "PodSecurityPolicy", "Rollout"];
    assert_eq!(kinds.map(group_of_kind), [Some(""), Some("networking.k8s.io"), Some("policy"), None]);
    assert_eq!(["IPAddress", "PodSecurityPolicy", "Role"].map(is_cluster_scoped), [true, true, false]);
    for (group, kind, expected) in [
        ("", "Endpoints", "endpoints"),
        ("resource.k8s.io", "ResourceClaimParameters", "resourceclaimparameters"),
        ("gateway.networking.k8s.io", "Gateway", "gateways"),
        ("example.com", "BackupPolicy", "backuppolicies"),
        ("karpenter.k8s.aws", "EC2NodeClass", "ec2nodeclasses"),
    ] {
        assert_eq!(plural(group, kind), expected);
    }
}

#[test]
fn types_are_walked_by_field_name() {
    let path = ["spec", "template", "spec", "containers"];
    let deployment = Type::of_kind("apps/v1", "Deployment").unwrap();
    let container = path.iter().try_fold(deployment, |known, key| known.field(key)).unwrap().item().unwrap();
    let limits = container.field("resources").unwrap().field("limits").unwrap();
    assert!(matches!(limits.field("cpu"), Some(Type::Quantity)));
    assert!(container.field("resource").is_none());
    assert!(container.requires("name") && !container.requires("ports"));
    assert!(matches!(Type::pod_spec().field("hostNetwork"), Some(Type::Bool)));
    assert!(matches!(Type::metadata().field("name"), Some(Type::String)));
    assert!(Type::of_kind("extensions/v1beta1", "Deployment").is_none());
}
