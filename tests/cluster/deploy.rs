//! The manifests under deploy/.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::batch::v1::CronJob;
use kubectl_pitfalls::model::{KindPattern, Version, WorkloadKinds, is_built_in_group, plural};
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{self, Settings};

use crate::support::control_plane::ControlPlane;
use crate::support::{Project, Run, assert_fresh, read, repository};

const OLDEST_MINOR: u32 = 22;

type ResourcesByGroup = BTreeMap<String, BTreeSet<String>>;

/// What a server of that release can have, as (group, kind).
fn served_kinds(table: &str, minor: u32) -> impl Iterator<Item = (&str, &str)> {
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
            let needs =
                scan::needs(&rules, &Settings { kube_version, upgrade_to, ..Settings::default() }, true);
            let patterns =
                Vec::from_iter(needs.subjects.iter().chain(&needs.related).chain(&needs.everywhere));
            let named = patterns.iter().filter_map(|pattern| match pattern {
                KindPattern::Exact { group, kind } => Some((group.as_str(), kind.as_str())),
                _ => None,
            });
            let custom = workloads.iter().filter_map(|known| Some((known.group.as_deref()?, &*known.kind)));
            for (group, kind) in served_kinds(&table, minor).chain(named).chain(custom) {
                let is_workload = workloads.get(group, kind).is_some();
                if kind != "Secret"
                    && patterns.iter().any(|wanted| wanted.matches_kind(group, kind, is_workload))
                {
                    needed.entry(group.to_owned()).or_default().insert(plural(group, kind));
                }
            }
        }
    }
    needed
}

fn role_rules<'a>(groups: impl Iterator<Item = (&'a String, &'a BTreeSet<String>)>) -> String {
    let rule = |(group, resources): (&String, &BTreeSet<String>)| {
        let resources: String = resources.iter().map(|resource| format!("      - {resource}\n")).collect();
        format!("  - apiGroups: [{group:?}]\n    verbs: [list]\n    resources:\n{resources}")
    };
    groups.map(rule).collect()
}

#[test]
fn the_cluster_role_grants_what_the_rules_need_and_no_more() {
    let needed = needed_resources();
    let built_in = role_rules(needed.iter().filter(|(group, _)| is_built_in_group(group)));
    let custom = role_rules(needed.iter().filter(|(group, _)| !is_built_in_group(group)));
    let role = format!(
        "\
# All that the built-in rules read, on Kubernetes 1.{OLDEST_MINOR} and later, with or without --upgrade-to. No Secrets.
# It is generated from those rules. In your copy, add the kinds of your own rules and of `workloads` in .pitfalls.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-pitfalls
rules:
{built_in}
  # With --upgrade-to: the deprecated APIs that clients still call.
  - nonResourceURLs: [/metrics]
    verbs: [get]

  # Custom resources, listed only where they are installed.
{custom}"
    );
    assert_fresh("deploy/clusterrole.yaml", &role);
}

#[test]
fn the_manifests_have_no_finding() {
    let run = Project::new(&[]).scan(&[repository("deploy").to_str().unwrap(), "--complete", "--strict"]);
    assert_eq!((run.code, run.lines("findings", "message").as_str()), (0, ""));
}

#[test]
fn a_new_cluster_is_clean_and_the_cron_job_may_scan_all_of_it() {
    let Some(server) = ControlPlane::exclusive() else { return };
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
