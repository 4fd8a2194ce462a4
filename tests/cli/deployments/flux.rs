use super::*;
use crate::support::assert_has;

fn kustomization(name: &str, path: &str, rest: &str) -> String {
    declaration("Kustomization", name, &format!("{OWN_SOURCE}path: {path}\n{rest}"))
}

fn config_map(name: &str, data: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: ops}}\ndata:\n{}---\n",
        textwrap::indent(data, "  ")
    )
}

#[test]
fn each_cluster_gets_its_own_variables() {
    let apps =
        kustomization("apps", "./apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}\n");
    let Some(project) =
        repository(&[("apps/web.yaml", &deployment("web-${CLUSTER}", "${REGISTRY:=k8s.gcr.io}/web:1"))])
    else {
        return;
    };
    for (cluster, registry) in [("eu", "REGISTRY: example.com\n"), ("us", "")] {
        // The variables come from a sibling, which must be built first.
        project.write(
            &format!("clusters/{cluster}/flux-system/sync.yaml"),
            kustomization("flux-system", &format!("./clusters/{cluster}"), ""),
        );
        project
            .write(&format!("clusters/{cluster}/flux-system/kustomization.yaml"), "resources: [sync.yaml]\n");
        project.write(
            &format!("clusters/{cluster}/all.yaml"),
            apps.clone() + &kustomization("vars", &format!("./vars/{cluster}"), ""),
        );
        project.write(
            &format!("vars/{cluster}/vars.yaml"),
            config_map("vars", &format!("CLUSTER: {cluster}\n{registry}")),
        );
    }
    for path in [".", "apps", "clusters/us"] {
        let run = project.scan(&[path]);
        assert_eq!(
            (places(&run), run.reported(RULE)),
            (vec!["apps/web.yaml:11".to_owned()], vec!["web-us".to_owned()]),
            "{path}"
        );
    }
    assert_eq!(roots(&project.scan(&["."])), (6, 6));
    assert_eq!(project.scan(&["clusters/eu"]).code, 0);
}

#[test]
fn declarations_that_apply_each_other_are_each_built_once() {
    let files = [
        ("a/b.yaml", &*kustomization("b", "./b", "")),
        ("b/a.yaml", &kustomization("a", "./a", "")),
        ("b/web.yaml", &deployment("web", BAD)),
    ];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&["."]);
    assert_eq!((places(&run), roots(&run)), (vec!["b/web.yaml:11".to_owned()], (2, 2)));
}

#[test]
fn a_chart_that_declares_itself_for_ever_ends() {
    let Some(project) = repository(&[("release.yaml", &declaration("HelmRelease", "a", OWN_CHART))]) else {
        return;
    };
    write_chart(&project, "web", GOOD);
    project.write("web/templates/again.yaml", declaration("HelmRelease", "{{ .Release.Name }}a", OWN_CHART));
    assert_has(&project.scan(&["."]).lines("skipped", "reason"), "declares itself");
}

#[test]
fn a_value_is_followed_back_through_a_generated_config_map_and_a_patch() {
    let release = declaration(
        "HelmRelease",
        "web",
        &format!(
            "{OWN_CHART}valuesFrom: [{{kind: ConfigMap, name: values}}]\ncommonMetadata: {{labels: {{a: b}}}}\n"
        ),
    );
    let generator = "resources: [release.yaml]\nconfigMapGenerator: [{name: values, namespace: ops, files: [values.yaml=own.yaml], options: {disableNameSuffixHash: true}}]\n";
    let files = [
        ("app/release.yaml", &*release),
        ("app/kustomization.yaml", generator),
        ("app/own.yaml", &format!("other: 1\nimage: {BAD}\n")),
    ];
    let Some(project) = repository(&files) else { return };
    write_chart(&project, "web", GOOD);
    assert_eq!(places(&project.scan(&["."])), ["app/own.yaml:2"]);
    let patch = "patches:\n- target: {kind: HelmRelease}\n  patch: |\n    kind: HelmRelease\n    metadata: {name: any}\n    spec:\n      values:\n        image: k8s.gcr.io/other:1\n";
    project.write("apps.yaml", kustomization("apps", "./app", patch));
    let run = project.scan(&["."]);
    assert_eq!((places(&run), roots(&run)), (vec!["apps.yaml:14".to_owned()], (2, 2)));
}

#[test]
fn values_in_a_secret_leave_only_the_users_own_findings_above_info() {
    let from_secret = format!("{OWN_CHART}valuesFrom: [{{kind: Secret, name: values}}]\n");
    let own = format!("{from_secret}values: {{image: 'k8s.gcr.io/own:1'}}\n");
    let Some(project) = repository(&[(
        "releases.yaml",
        &(declaration("HelmRelease", "a", &from_secret) + &declaration("HelmRelease", "b", &own)),
    )]) else {
        return;
    };
    write_chart(&project, "web", BAD);
    assert_eq!(project.scan(&["."]).each(RULE, "/severity"), ["info", "warning"]);
}

#[test]
fn a_release_that_is_skipped_holds_back_only_its_own_namespace() {
    let release = declaration(
        "HelmRelease",
        "db",
        "chart: {spec: {chart: db, sourceRef: {kind: HelmRepository, name: vendor}}}\n",
    );
    let lacks_account = |namespace: &str| {
        deployment(namespace, GOOD).replacen("\"}", &format!("\", namespace: {namespace}}}"), 1)
            + "      serviceAccountName: gone\n---\n"
    };
    let run = Project::new(&[("all.yaml", &[release, lacks_account("ops"), lacks_account("shop")].concat())])
        .scan(&[".", "--complete"]);
    assert_eq!(run.reported("service-account-missing"), ["shop"]);
    assert_has(&run.stdout, "held back in ops");
}

#[test]
fn a_source_is_ours_by_its_url_and_a_missing_path_there_is_a_problem() {
    let source = declaration("GitRepository", "team", "url: ssh://git@git.example.com/team/repo\n");
    let Some(project) = repository(&[("all.yaml", &(source + &kustomization("apps", "./gone", "")))]) else {
        return;
    };
    let run = project.scan(&["."]);
    assert_eq!((run.values("skipped", "code"), run.code), (vec!["other-repository".to_owned()], 0));
    project.git(&["init"]);
    project.git(&["remote", "add", "origin", "https://git.example.com/team/repo.git"]);
    assert_has(&project.scan(&["."]).problems(), "Kustomization apps: `./gone`: no such file or folder");
}

#[test]
fn a_substitution_that_flux_refuses_is_a_problem_at_its_line() {
    let files = [
        ("apps.yaml", &*kustomization("apps", "./apps", "postBuild: {substitute: {A: b}}\n")),
        ("apps/script.yaml", &config_map("script", "a: b\nrun: echo ${user.name}\n")),
    ];
    let Some(project) = repository(&files) else { return };
    let problem = &project.scan(&["."]).json()["problems"][0];
    assert_eq!(
        (&problem["location"]["file"], &problem["location"]["line"]),
        (&"apps/script.yaml".into(), &6.into())
    );
}

#[test]
fn an_artifact_is_put_together_from_its_copies() {
    let copies = "sources: [{alias: repo, kind: GitRepository, name: team}]\nartifacts:\n- name: apps\n  copy: [{from: '@repo/apps/web/**', to: '@artifact/site/'}]\n";
    let generator = declaration("ArtifactGenerator", "all", copies)
        .replace("source.toolkit.fluxcd.io/v1", "source.extensions.fluxcd.io/v1beta1");
    let apps = declaration(
        "Kustomization",
        "apps",
        "sourceRef: {kind: ExternalArtifact, name: apps}\npath: ./site\nnamePrefix: eu-\n",
    );
    let Some(project) =
        repository(&[("all.yaml", &(generator + &apps)), ("apps/web/web.yaml", &deployment("web", BAD))])
    else {
        return;
    };
    let run = project.scan(&["."]);
    assert_eq!(
        (places(&run), run.reported(RULE)),
        (vec!["apps/web/web.yaml:11".to_owned()], vec!["eu-web".to_owned()])
    );
}

#[test]
fn no_render_starts_no_program_and_names_each_declaration() {
    let all =
        kustomization("apps", "./apps", "") + &declaration("Application", "web", "source: {path: apps}\n");
    let project = Project::new(&[
        ("all.yaml", &all),
        ("apps/web.yaml", &deployment("web", BAD)),
        ("apps/kustomization.yaml", "resources: [web.yaml]\n"),
    ]);
    let run = Run::of(project.command().env("PATH", project.path("none")).args([
        "scan",
        ".",
        "-k",
        "apps",
        "--no-render",
        "-ojson",
    ]));
    assert_eq!(
        (run.values("skipped", "object"), roots(&run), run.code),
        (vec!["Kustomization/apps".to_owned(), "Application/web".to_owned()], (2, 0), 1)
    );
}

#[test]
fn a_field_of_a_chart_from_outside_is_shown_as_rendered() {
    let release =
        "chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}\n";
    let Some(project) = repository(&[("release.yaml", &declaration("HelmRelease", "shop", release))]) else {
        return;
    };
    let charts = Project::new(&[]);
    write_chart(&charts, "web", BAD);
    let run = project.run(&["scan", ".", "--rule", RULE, "--chart-dir", charts.path(".").to_str().unwrap()]);
    for part in ["release.yaml:1:1", "as rendered", BAD, "from the chart's web/templates/web.yaml"] {
        assert_has(&run.stdout, part);
    }
    assert!(!run.stdout.contains("apiVersion"), "{}", run.stdout);
}
