//! Which files and objects count as the same.

use serde_json::json;

use super::fixtures::*;
use crate::support::objects::{manifest, owned_by, workload};
use crate::support::pods::{GIT_REPO, deployment, with_git_repo};
use crate::support::{Project, Run, have_programs};

#[test]
fn the_same_object_in_another_file_is_new() {
    let project = baselined(&[("a.yaml", &with_git_repo("shop"))]);
    project.write("b/a.yaml", with_git_repo("shop"));
    assert_eq!(project.scan(&["b", "a.yaml"]).each(GIT_REPO, "/location/file"), ["b/a.yaml"]);
}

#[test]
fn neither_the_folder_nor_the_spelling_nor_the_checkout_matters() {
    let files = [("k8s/a.yaml", &*with_git_repo("shop"))];
    let (project, other_checkout) = (baselined(&files), Project::new(&files));
    let absolute = project.path("k8s/a.yaml");
    for path in ["a.yaml", "./a.yaml", "../k8s/a.yaml", "..", absolute.to_str().unwrap()] {
        let run =
            Run::of(project.command().current_dir(project.path("k8s")).args(["scan", "--discovered", path]));
        assert_eq!(run.code, 0, "{path}: {}", run.stdout);
    }
    assert_eq!(other_checkout.scan(&[".", "--baseline", project.path(FILE).to_str().unwrap()]).code, 0);
}

#[test]
fn the_entry_of_a_fixed_object_covers_no_other_in_its_kustomization() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let apps = format!("{}---\n{}", with_git_repo("app-alpha"), deployment("app-gamma", ""));
    let project = Project::new(&[("kustomization.yaml", "resources: [apps.yaml]"), ("apps.yaml", &apps)]);
    write(&project, &["-k", "."]);
    let version_1 = project.read(FILE).replace("\"version\": 2", "\"version\": 1");
    for baseline in [project.read(FILE), version_1] {
        project.write(FILE, baseline);
        for alpha in [deployment("app-alpha", ""), String::new()] {
            project.write("apps.yaml", format!("{alpha}---\n{}", with_git_repo("app-gamma")));
            let run = check(&project, &["-k", "."]);
            assert_eq!((run.code, run.reported(GIT_REPO)), (1, vec!["app-gamma".into()]));
        }
    }
}

#[test]
fn a_generated_config_map_may_get_another_hash() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let config = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    let kustomization = "configMapGenerator: [{name: proxy, files: [config.conf]}]";
    let project = Project::new(&[("kustomization.yaml", kustomization), ("config.conf", config)]);
    let finding = project.scan(&["-k", "."]).findings("kube-proxy-ipvs-deprecated").remove(0);
    let version_1 = json!({"version": 1, "known": [{
        "file": "kustomization.yaml", "via": "", "rule": finding["rule"], "field": "data.config.conf",
        "object": format!("ConfigMap/{}", finding["object"]["name"].as_str().unwrap()),
    }]});
    write(&project, &["-k", "."]);
    for (port, baseline) in [project.read(FILE), version_1.to_string()].iter().enumerate() {
        project.write(FILE, baseline);
        project.write("config.conf", format!("{config}healthzBindAddress: 127.0.0.1:800{port}\n"));
        let run = check(&project, &["-k", "."]);
        assert_eq!((run.code, run.count("baselined")), (0, 1), "{baseline}");
    }
}

#[test]
fn a_name_from_helm_may_change_in_a_random_part_only() {
    let rendered = |manifest: String| format!("---\n# Source: web/templates/test.yaml\n{manifest}");
    let stream = |names: &[&str]| names.iter().map(|name| rendered(with_git_repo(name))).collect::<String>();
    let project = Project::new(&[]);
    pipe(&project, &stream(&["test-x1", "job-kqzwp-eu"]), "--write-baseline", &[]);
    let version_1 = project.read(FILE).replace("\"version\": 2", "\"version\": 1");
    for baseline in [project.read(FILE), version_1] {
        project.write(FILE, baseline);
        let new = |stream: &str| pipe(&project, stream, "--baseline", &[]).reported(GIT_REPO);
        assert_eq!(new(&stream(&["test-y2", "job-a8b7c-eu"])), [""; 0]);
        assert_eq!(new(&stream(&["test-y2", "test-x1"])), ["test-y2"]);
        assert_eq!(new(&stream(&["other", "job-kqzwp-us"])), ["other", "job-kqzwp-us"]);
        assert_eq!(new(&(rendered(deployment("test-x1", "")) + &stream(&["test-y2"]))), ["test-y2"]);
    }
}

#[test]
fn a_chart_with_a_random_name_stays_known() {
    if !have_programs(&["helm"]) {
        return;
    }
    let named = |name| with_git_repo("shop").replace("name: shop", &format!("name: {name}"));
    let project = baselined(&[
        ("web/Chart.yaml", CHART),
        ("web/templates/end.yaml", &named("test-{{ randAlphaNum 8 | lower }}")),
        ("web/templates/middle.yaml", &named("job-{{ randAlphaNum 8 | lower }}-hook")),
    ]);
    let run = project.scan(&["."]);
    assert_eq!((run.code, run.count("baselined"), run.count("resolved")), (0, 2, 0));
}

#[test]
fn a_pod_is_known_by_its_controller_or_else_by_the_prefix_of_its_generated_name() {
    let dump = |owner: &str, suffix: &str| {
        let owner = json!({"apiVersion": "example.com/v1", "kind": "Runner", "metadata": {"name": owner, "uid": suffix}});
        let mut bare = workload("Pod", &format!("debug-{suffix}"), "debug");
        bare["metadata"]["generateName"] = json!("debug-");
        manifest(&[owned_by(&owner, workload("Pod", &format!("runner-{suffix}"), "runner")), bare])
    };
    let project = baselined(&[("dump.yaml", &dump("ci", "x7k2p"))]);
    project.write("dump.yaml", dump("ci", "b9qrt"));
    assert_eq!(project.scan(&["."]).lines("findings", "rule"), "");
    project.write("dump.yaml", dump("nightly", "b9qrt"));
    assert_eq!(project.scan(&["."]).reported(GIT_REPO), ["runner-b9qrt"]);
}
