//! The manifests under deploy/.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::batch::v1::CronJob;
use k8s_openapi::api::rbac::v1::ClusterRole;
use kube::core::{ApiResource, GroupVersionKind};
use kubectl_pitfalls::model::{KindPattern, Version, WorkloadKinds};
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{self, Settings};

use crate::support::control_plane::ControlPlane;
use crate::support::{Project, Run, repository};

const OLDEST_MINOR: u32 = 22;

type ResourcesByGroup = BTreeMap<String, BTreeSet<String>>;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

/// What a server of that release can have, as (group, kind).
fn built_in_kinds(table: &str, minor: u32) -> impl Iterator<Item = (&str, &str)> {
    let has_come = move |release| Version::parse(release).is_some_and(|release| release.minor <= minor);
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let served = rows.filter(move |row| has_come(row[2]) && !has_come(row[4]));
    served.map(|row| (row[0].split_once('/').map_or("", |(group, _)| group), row[1]))
}

fn needed_resources() -> ResourcesByGroup {
    let (rules, workloads) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let table = read("rules/data/api-lifecycle.tsv");
    let newest = table.split(['\t', '\n']).filter_map(Version::parse).max().unwrap();
    let mut needed = ResourcesByGroup::new();
    for minor in OLDEST_MINOR..=newest.minor {
        for upgrade_to in [None, Some(newest)] {
            let kube_version = Some(Version { major: 1, minor, patch: Some(0) });
            let needs = scan::needs(&rules, &Settings { kube_version, upgrade_to, complete: false });
            let patterns =
                Vec::from_iter(needs.subjects.iter().chain(&needs.related).chain(&needs.everywhere));
            let named = patterns.iter().filter_map(|pattern| match pattern {
                KindPattern::Exact { group, kind } => Some((group.as_str(), kind.as_str())),
                _ => None,
            });
            let custom = workloads.iter().filter_map(|known| Some((known.group.as_deref()?, &*known.kind)));
            for (group, kind) in built_in_kinds(&table, minor).chain(named).chain(custom) {
                let is_workload = workloads.get(group, kind).is_some();
                if kind != "Secret"
                    && patterns.iter().any(|wanted| wanted.matches_kind(group, kind, is_workload))
                {
                    let plural = ApiResource::from_gvk(&GroupVersionKind::gvk(group, "", kind)).plural;
                    let plural = plural.replace("parameterses", "parameters");
                    needed.entry(group.to_owned()).or_default().insert(plural);
                }
            }
        }
    }
    needed
}

#[test]
fn the_cluster_role_grants_what_the_rules_need_and_no_more() {
    let role: ClusterRole = serde_yaml::from_str(&read("deploy/clusterrole.yaml")).unwrap();
    let mut granted = ResourcesByGroup::new();
    for rule in role.rules.unwrap() {
        assert_eq!(rule.verbs, ["list"]);
        for group in rule.api_groups.unwrap() {
            granted.entry(group).or_default().extend(rule.resources.clone().unwrap());
        }
    }
    let needed = needed_resources();
    assert!(granted == needed, "deploy/clusterrole.yaml should grant {needed:?}");
}

#[test]
fn the_manifests_have_no_finding() {
    let run = Project::new(&[]).scan(&[repository("deploy").to_str().unwrap(), "--complete", "--strict"]);
    assert_eq!((run.code, run.lines("findings", "message").as_str()), (0, ""));
}

#[test]
fn a_new_cluster_is_clean_and_the_cron_job_may_scan_all_of_it() {
    let Some(server) = ControlPlane::start() else { return };
    let run = server.scan(&["-A", "--strict"]);
    assert_eq!(run.code, 0, "{}", run.stdout);
    assert!(run.json()["summary"]["objects"].as_u64().unwrap() > 50);

    server.kubectl(&["apply", "--warnings-as-errors", "-f", repository("deploy").to_str().unwrap()]);
    let name = "kubectl-pitfalls";
    let job: CronJob =
        serde_json::from_str(&server.kubectl(&["get", "cronjob", name, "-n", name, "-o", "json"])).unwrap();
    let pod = job.spec.job_template.spec.unwrap().template.spec.unwrap();
    let token = server.kubectl(&["create", "token", &pod.service_account_name.unwrap(), "-n", name]);
    let args = pod.containers[0].args.clone().unwrap();
    let run_job =
        || Run::of(server.kubectl_command().arg("pitfalls").args(&args).args(["--token", token.trim()]));
    server.wait_until("the Job's command passes", || run_job().code == 0);

    let upgrade = ["-A", "--strict", "--upgrade-to", "1.99"];
    let as_job = server.scan(&[&upgrade[..], &["--token", token.trim()]].concat());
    assert_eq!(as_job.problems(), "");
    assert_eq!(as_job.json()["findings"], server.scan(&upgrade).json()["findings"]);
}
