//! `fix` proves each edit on the builds.

use super::*;
use crate::support::assert_has_all;

const BASE: (&str, &str) = ("base/kustomization.yaml", "resources: [web.yaml]\n");
const FIXED: &str = "registry.k8s.io/";

/// Its output, and the files that it changed. A second run must change nothing.
fn fix(project: &Project, files: &[(&str, &str)], arguments: &[&str]) -> (String, Vec<String>) {
    let run = project.run(&[&["fix", "--unsafe", "--all"], arguments].concat());
    let changed =
        files.iter().filter(|(name, text)| project.read(name) != *text).map(|(name, _)| name.to_string());
    assert_eq!(project.run(&[&["fix", "--unsafe", "--diff"], arguments].concat()).stdout, "");
    (run.stdout.split_whitespace().collect::<Vec<_>>().join(" "), changed.collect())
}

#[test]
fn an_edit_that_changes_more_than_it_means_to_is_refused() {
    let web = deployment("web", GOOD);
    let job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: web}\nspec: {schedule: '@daily'}\n";
    let env = web.clone()
        + "        env: [{name: A, value: a}, {name: A, value: a}, {name: B, value: b}, {name: C, value: c}]\n";
    let autoscaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n\
                      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}\n";
    let json_patch = |target, operation| {
        format!("resources: [../base]\npatches: [{{target: {target}, patch: '- {operation}'}}]\n")
    };
    let reads_link = "{op: add, path: /spec/template/spec/containers/0/args, value: [$(DB_SERVICE_HOST)]}";
    for (rule, base, prod, reason) in [
        (
            "api-removed",
            job,
            json_patch("{version: v1beta1}", "{op: add, path: /spec/suspend, value: true}"),
            "in kustomization prod it would also change spec.suspend",
        ),
        (
            "env-duplicate",
            &env,
            json_patch(
                "{name: web}",
                "{op: replace, path: /spec/template/spec/containers/0/env/2/value, value: x}",
            ),
            "env[2].value",
        ),
        (
            "hpa-replicas-conflict",
            &(web.clone() + "  replicas: 3\n"),
            "resources: [../base, hpa.yaml]\n".into(),
            "in kustomization dev it would also change spec.replicas",
        ),
        (
            "service-links-enabled",
            &web,
            json_patch("{name: web}", reads_link),
            "in kustomization prod it would also change",
        ),
        (
            "service-links-enabled",
            &(web.clone() + "      enableServiceLinks: true\n"),
            "resources: [../base]\n".into(),
            "states that it wants",
        ),
    ] {
        let files = [
            BASE,
            ("base/web.yaml", base),
            ("dev/kustomization.yaml", "resources: [../base]\n"),
            ("prod/kustomization.yaml", &prod),
            ("prod/hpa.yaml", autoscaler),
        ];
        let Some(project) = repository(&files) else { return };
        let (output, changed) = fix(&project, &files, &[".", "--kube-version", "1.34", "--rule", rule]);
        assert_eq!(changed, [""; 0], "{output}");
        assert_has_all(&output, &["not fixed", reason]);
    }
}

#[test]
fn the_edit_goes_to_the_base_the_patch_or_the_setting() {
    for (image, prod, expected) in [
        (BAD, "images: [{name: k8s.gcr.io/web, newName: example.com/web}]\n", &[][..]),
        (BAD, "namePrefix: a-\n", &["base/web.yaml"]),
        // The entry would stop matching, and the tag be lost.
        (BAD, "images: [{name: k8s.gcr.io/web, newTag: '2'}]\n", &[]),
        (GOOD, "patches: [{path: patch.yaml}]\n", &["prod/patch.yaml"]),
        (GOOD, "images: [{name: example.com/web, newName: k8s.gcr.io/web}]\n", &["prod/kustomization.yaml"]),
        (
            GOOD,
            "patches:\n- target: {name: web}\n  patch: |\n    - op: replace\n      path: /spec/template/spec/containers/0/image\n      value: k8s.gcr.io/web:1\n",
            &["prod/kustomization.yaml"],
        ),
    ] {
        let (kustomization, patch) = (format!("resources: [../base]\n{prod}"), patch(BAD));
        let files = [
            BASE,
            ("base/web.yaml", &deployment("web", image)),
            ("prod/kustomization.yaml", &kustomization),
            ("prod/patch.yaml", &patch),
        ];
        let files = &files[..if prod.contains("patch.yaml") { 4 } else { 3 }];
        let Some(project) = repository(files) else { return };
        let (output, changed) = fix(&project, files, &[".", "--rule", RULE]);
        assert_eq!(changed, expected, "{prod}: {output}");
        assert!(changed.iter().all(|file| project.read(file).contains(FIXED)));
    }
}

#[test]
fn the_edit_goes_to_a_helm_value_though_the_chart_has_random_parts() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: 's-{{ randAlpha 5 | lower }}'}\nstringData: {a: '{{ randAlphaNum 20 }}'}\n";
    let template = deployment("web", "{{ .Values.registry }}/web:{{ .Values.tag }}");
    let in_release =
        declaration("HelmRelease", "web", &format!("{OWN_CHART}values: {{registry: k8s.gcr.io}}\n"));
    let in_config_map = declaration(
        "HelmRelease",
        "web",
        &format!("{OWN_CHART}valuesFrom: [{{kind: ConfigMap, name: v}}]\n"),
    ) + "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: v}\ndata:\n  values.yaml: |\n    registry: k8s.gcr.io\n";
    for (release, expected) in
        [("", "web/values.yaml"), (&*in_release, "app/release.yaml"), (&in_config_map, "app/release.yaml")]
    {
        let files = [
            ("web/Chart.yaml", CHART),
            ("web/values.yaml", "registry: k8s.gcr.io\ntag: v1\n"),
            ("web/templates/web.yaml", &template),
            ("web/templates/secret.yaml", secret),
            ("app/release.yaml", release),
            ("app/kustomization.yaml", "resources: [release.yaml]\n"),
        ];
        let Some(project) = repository(&files) else { return };
        let (output, changed) = fix(&project, &files, &[".", "--rule", RULE]);
        assert_eq!((changed, project.scan(&["."]).code), (vec![expected.to_owned()], 0), "{output}");
    }
}

#[test]
fn an_edit_needs_every_root_that_it_feeds_to_build_afterwards() {
    let twice = deployment("web", GOOD) + "  paused: true\n  paused: true\n";
    let lacks_chart = declaration(
        "HelmRelease",
        "db",
        "chart: {spec: {chart: db, sourceRef: {kind: HelmRepository, name: vendor}}}\nvalues: {a: '{{ x }}'}\n",
    );
    let beside = lacks_chart + "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {port: 8080}\n";
    let files = [
        BASE,
        ("base/web.yaml", &twice),
        ("other/kustomization.yaml", "resources: [web.yaml, gone.yaml]\n"),
        ("other/web.yaml", &twice),
        ("release.yaml", &beside),
    ];
    let Some(project) = repository(&files) else { return };
    let (output, changed) = fix(&project, &files, &[".", "--rule", "yaml-*"]);
    assert_eq!(changed, ["base/web.yaml", "release.yaml"], "{output}");
    assert_has_all(&output, &["it feeds kustomization other, which does not build"]);
}

#[test]
fn no_file_outside_the_named_paths_is_edited() {
    let files = [
        BASE,
        ("base/web.yaml", &deployment("web", BAD)),
        ("prod/kustomization.yaml", "resources: [../base]\n"),
    ];
    let Some(project) = repository(&files) else { return };
    let (output, changed) = fix(&project, &files, &["prod", "--rule", RULE]);
    assert!(changed.is_empty() && output.contains("outside the paths that were named"), "{output}");
}

#[test]
fn edits_of_which_only_some_fit_are_withdrawn_in_a_few_passes() {
    let rule = "{id: too-many, summary: s, severity: warning, target: podSpec, at: podSpec, message: m, help: h, \
                when: \"size(podSpec.containers.filter(c, c.image.startsWith('registry'))) > 10\"}";
    let containers: String =
        (0..150).map(|number| format!("      - {{name: c{number}, image: '{BAD}'}}\n")).collect();
    let project =
        Project::new(&[("web.yaml", &(deployment("web", GOOD) + &containers)), ("rules/r.yaml", rule)]);
    let run = project.run(&["fix", "web.yaml", "--unsafe", "--rules-dir", "rules", "--rule", RULE]);
    assert_eq!((run.code, project.read("web.yaml").matches(FIXED).count()), (0, 10), "{}", run.stderr);
    assert_has_all(&run.stdout, &["140 places", "too-many"]);
}
