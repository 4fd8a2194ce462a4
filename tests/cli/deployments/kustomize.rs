use super::*;
use crate::support::{assert_has, assert_has_all};

const BASE: (&str, &str) = ("base/kustomization.yaml", "resources: [web.yaml]\n");

fn overlay(namespace: &str, rest: &str) -> String {
    format!("namespace: {namespace}\nresources: [../base]\n{rest}")
}

#[test]
fn one_cause_in_a_base_is_one_finding_with_every_root() {
    let cured = overlay("c", "images: [{name: k8s.gcr.io/web, newName: example.com/web}]\n");
    let tagged = overlay("b", "images: [{name: k8s.gcr.io/web, newTag: '2'}]\n");
    let files = [
        BASE,
        ("base/web.yaml", &deployment("web", BAD)),
        ("a/kustomization.yaml", &overlay("a", "")),
        ("b/kustomization.yaml", &tagged),
        ("c/kustomization.yaml", &cured),
    ];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&["."]);
    assert_eq!(
        (places(&run), roots(&run), run.count("workloads")),
        (vec!["base/web.yaml:11".to_owned()], (3, 3), 3)
    );
    let via = |name| serde_json::json!({"kind": "kustomization", "name": name, "file": format!("{name}/kustomization.yaml")});
    assert_eq!(run.findings(RULE)[0]["via"], serde_json::json!([via("a"), via("b")]));
    // A code host must not take it for a new alert.
    assert_eq!(
        run.each(RULE, "/fingerprint"),
        project.scan(&[".", "--no-render"]).each(RULE, "/fingerprint")
    );
    assert_eq!(places(&project.scan(&["base/web.yaml"])), ["base/web.yaml:11"]);
    assert_eq!(places(&project.scan(&["c"])), [""; 0]);
}

#[test]
fn the_file_that_states_the_field_is_blamed() {
    let set_image = "- target: {kind: Deployment}\n  patch: |\n    - op: replace\n      path: /spec/template/spec/containers/0/image\n      value: k8s.gcr.io/web:1\n";
    let insert = "- target: {kind: Deployment}\n  patch: '- {op: add, path: /spec/template/spec/containers/0, value: {name: b, image: b}}'\n";
    for (why, base, first, second, expected) in [
        (
            "a sibling's equal patch",
            GOOD,
            "patches: [{path: p.yaml}]\n".to_owned(),
            "patches: [{path: p.yaml}]\n",
            &["a/p.yaml:9", "b/p.yaml:9"][..],
        ),
        (
            "a patch that selects nothing",
            BAD,
            "patches: [{path: p.yaml, target: {labelSelector: x=y}}]\n".into(),
            "",
            &["base/web.yaml:11"],
        ),
        ("a prefix that spells another object", BAD, "namePrefix: api-\n".into(), "", &["base/web.yaml:11"]),
        (
            "a JSON patch whose item has moved",
            GOOD,
            format!("patches:\n{set_image}{insert}"),
            "",
            &["a/kustomization.yaml:8"],
        ),
        (
            "a new name for the image",
            GOOD,
            "images:\n- name: example.com/web\n  newName: k8s.gcr.io/web\n".into(),
            "",
            &["a/kustomization.yaml:5"],
        ),
    ] {
        let base = deployment("web", base)
            + "---\n"
            + &deployment("api-web", "example.com/api:1").replace("Deployment", "ReplicaSet");
        let files = [
            BASE,
            ("base/web.yaml", &base),
            ("kustomization.yaml", "resources: [a, b]\n"),
            ("a/kustomization.yaml", &overlay("a", &first)),
            ("b/kustomization.yaml", &overlay("b", second)),
            ("a/p.yaml", &patch(BAD)),
            ("b/p.yaml", &patch(BAD)),
        ];
        let Some(project) = repository(&files) else { return };
        assert_eq!(places(&project.scan(&["-k", "."])), expected, "{why}");
    }
}

#[test]
fn a_selector_and_a_wrong_type_are_placed_in_the_patch() {
    let service = |app| {
        format!("apiVersion: v1\nkind: Service\nmetadata: {{name: web}}\nspec:\n  selector: {{app: {app}}}\n")
    };
    let files = [
        ("kustomization.yaml", "resources: [web.yaml, svc.yaml]\npatches: [{path: p.yaml}]\n"),
        ("web.yaml", &deployment("web", GOOD)),
        ("svc.yaml", &service("web")),
        ("p.yaml", &service("wbe")),
    ];
    let Some(project) = repository(&files) else { return };
    assert_eq!(places_of(&project.scan(&[".", "--complete"]), "service-selector-unmatched"), ["p.yaml:5"]);
    project.write("p.yaml", patch(GOOD) + "        resources: {limits: {memory: 1GB}}\n");
    let problem = &project.scan(&["."]).json()["problems"][0];
    assert_eq!((&problem["location"]["file"], &problem["location"]["line"]), (&"p.yaml".into(), &10.into()));
    assert_has(problem["message"].as_str().unwrap(), "Deployment web");
}

#[test]
fn a_root_that_cannot_be_built_is_named_and_the_others_are_judged() {
    let outside = Project::new(&[("web.yaml", &deployment("outside", BAD))]);
    let escape = format!(
        "resources: ['../../{}/web.yaml']\n",
        outside.path(".").canonicalize().unwrap().file_name().unwrap().display()
    );
    let files = [
        BASE,
        ("base/web.yaml", &deployment("web", BAD)),
        ("itself/kustomization.yaml", "resources: [.]\n"),
        ("ping/kustomization.yaml", "resources: [../pong]\n"),
        ("pong/kustomization.yaml", "resources: [../ping]\n"),
        ("escape/kustomization.yaml", &escape),
        ("remote/kustomization.yaml", "Resources: [../base, 'http://127.0.0.1:9/team/repo//x']\n"),
        ("plugin/kustomization.yaml", "generators: [ksops.yaml]\n"),
        ("plugin/ksops.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: s}\n"),
    ];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&["."]);
    assert_eq!(run.reported(RULE), ["web"], "the base of the remote one is a root in its place");
    assert_eq!(run.values("skipped", "code"), ["outside-repository", "unsupported", "remote-input"]);
    assert_eq!(run.problems().matches("includes itself").count(), 2, "{}", run.problems());
    assert_has_all(&run.problems(), &["--fetch", "--allow-skipped"]);
    assert_eq!((roots(&run), run.code), ((6, 1), 2));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_inside_the_repository_and_never_out_of_it() {
    let outside = Project::new(&[("web.yaml", &deployment("outside", BAD))]);
    let files = [
        BASE,
        ("base/web.yaml", &deployment("web", BAD)),
        ("a/b/kustomization.yaml", "resources: [link]\n"),
        ("c/kustomization.yaml", "resources: [link.txt]\n"),
    ];
    let Some(project) = repository(&files) else { return };
    std::os::unix::fs::symlink("../../base", project.path("a/b/link")).unwrap();
    std::os::unix::fs::symlink(outside.path("web.yaml"), project.path("c/link.txt")).unwrap();
    let run = project.scan(&["."]);
    assert_eq!(
        (run.reported(RULE), run.values("skipped", "code")),
        (vec!["web".to_owned()], vec!["outside-repository".to_owned()])
    );
}

#[test]
fn a_file_that_nothing_uses_gets_infos_unless_it_is_named() {
    let files =
        [BASE, ("base/web.yaml", &deployment("web", GOOD)), ("base/old.yaml", &deployment("old", BAD))];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&["."]);
    assert_eq!((run.each(RULE, "/severity"), run.code), (vec!["info".to_owned()], 0));
    assert_has(&run.each(RULE, "/message")[0], "does not use it");
    assert_eq!(project.scan(&["base/old.yaml"]).code, 1);
}

#[test]
fn overlays_for_two_clusters_are_not_related() {
    let balancer = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}\n";
    let files = [
        BASE,
        ("base/web.yaml", &deployment("web", GOOD)),
        ("staging/kustomization.yaml", &overlay("shop", "")),
        ("prod/kustomization.yaml", "namespace: shop\nresources: [../base, svc.yaml]\n"),
        ("prod/svc.yaml", balancer),
        (
            "rules/r.yaml",
            "{id: selected, summary: s, severity: warning, target: object, kinds: [Deployment], when: \"size(selecting('Service')) > 0\", at: object.metadata.name, message: m, help: h}",
        ),
    ];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&[".", "--rules-dir", "rules", "--rule", "selected"]);
    assert_eq!(run.findings("selected")[0]["via"].as_array().unwrap().len(), 1, "{}", run.stdout);
}

#[test]
fn helm_charts_give_what_kustomize_itself_gives() {
    let kustomization = "namespace: shop\nhelmCharts:\n- {name: web, releaseName: a, valuesInline: {image: 'k8s.gcr.io/web:1'}}\n";
    let Some(project) = repository(&[("kustomization.yaml", kustomization)]) else { return };
    write_chart(&project, "charts/web", GOOD);
    let mut kustomize = assert_cmd::Command::new("kustomize");
    let built = Run::of(
        kustomize
            .args(["build", "--enable-helm"])
            .current_dir(project.path("."))
            .env("HOME", project.path(".")),
    );
    let piped = Run::of(project.command().args(["scan", "-", "-ojson"]).write_stdin(built.stdout));
    let run = project.scan(&["."]);
    assert_eq!((places(&run), roots(&run)), (vec!["kustomization.yaml:3".to_owned()], (1, 1)));
    assert_eq!(run.each(RULE, "/object"), piped.each(RULE, "/object"));
}

#[test]
fn a_tracked_file_is_read_though_it_is_ignored() {
    let project = Project::new(&[
        (".gitignore", "*.local.yaml\n"),
        ("a.local.yaml", &deployment("a", BAD)),
        ("b.local.yaml", &deployment("b", BAD)),
    ]);
    project.git(&["init"]);
    project.git(&["add", "-f", "a.local.yaml"]);
    assert_eq!(project.scan(&["."]).reported(RULE), ["a"]);
}

#[test]
fn the_containers_of_operators_tasks_and_workflows_are_judged() {
    let object = |api_version, kind, spec| {
        format!(
            "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {}}}\nspec: {spec}\n---\n",
            str::to_lowercase(kind)
        )
    };
    let manifest = [
        object(
            "operators.coreos.com/v1alpha1",
            "ClusterServiceVersion",
            "{install: {spec: {deployments: [{spec: {template: {spec: {containers: [{name: a, image: IMAGE}]}}}}]}}}",
        ),
        object(
            "tekton.dev/v1",
            "Task",
            "{steps: [{name: a, image: IMAGE}, {name: b, image: $(params.image)}]}",
        ),
        object(
            "argoproj.io/v1alpha1",
            "WorkflowTemplate",
            "{templates: [{name: a, container: {image: IMAGE}}, {name: b, steps: [[{name: c, template: a}]]}]}",
        ),
    ];
    let run =
        Project::new(&[("all.yaml", &manifest.concat().replace("IMAGE", "'k8s.gcr.io/web:1'"))]).scan(&["."]);
    assert_eq!(
        (run.reported(RULE), run.code),
        (["clusterserviceversion", "task", "workflowtemplate"].map(String::from).into(), 1)
    );
}

#[test]
fn with_too_many_patches_to_ask_for_origins_objects_are_traced_by_name() {
    let image = |n| if n == 7 { BAD } else { GOOD };
    let all: Vec<_> = (0..40).map(|n| deployment(&format!("web-{n}"), image(n))).collect();
    let scale = |n| {
        format!("- {{target: {{name: web-{n}}}, patch: '- {{op: add, path: /spec/replicas, value: 2}}'}}\n")
    };
    let patches: String = (0..40).map(scale).collect();
    let files = [
        (
            "kustomization.yaml",
            &*format!("namePrefix: a-\nresources: [all.yaml, web.yaml]\npatches:\n- path: p.yaml\n{patches}"),
        ),
        ("all.yaml", &all.join("---\n")),
        ("web.yaml", &deployment("web", GOOD)),
        ("p.yaml", &patch(BAD)),
    ];
    let Some(project) = repository(&files) else { return };
    let line = 11 + 7 * (all[0].lines().count() + 1);
    assert_eq!(places(&project.scan(&["."])), ["p.yaml:9".to_owned(), format!("all.yaml:{line}")]);
}
