use super::*;
use crate::support::{assert_has, assert_has_all};

fn chart(image: &str) -> Option<Project> {
    let project = repository(&[])?;
    write_chart(&project, "web", image);
    Some(project)
}

#[test]
fn each_values_file_beside_a_chart_adds_findings_and_no_counts() {
    let Some(project) = chart(GOOD) else { return };
    project.write("web/values-prod.yaml", format!("# prod\nimage: {BAD}\n"));
    project.write("web/ci/plain-values.yaml", "other: 1\n");
    for arguments in [&["."][..], &["--discovered", "web/values-prod.yaml"]] {
        let run = project.scan(arguments);
        assert_eq!(
            (places(&run), roots(&run), run.count("workloads")),
            (vec!["web/values-prod.yaml:2".to_owned()], (1, 1), 1)
        );
    }
    assert_eq!(
        places(&project.scan(&["web", "--set", "other=2"])),
        [""; 0],
        "the user has said which values count"
    );
}

#[test]
fn a_value_is_blamed_only_if_the_field_follows_it() {
    let Some(project) = chart(GOOD) else { return };
    project.write("web/values.yaml", format!("old:\n  image: {BAD}\nregistry: k8s.gcr.io\n"));
    project.write("web/templates/web.yaml", deployment("web", "{{ .Values.registry }}/web:1"));
    assert_eq!(places(&project.scan(&["."])), ["web/values.yaml:3"]);
    project.write("web/templates/web.yaml", deployment("web", "{{ print `k8s.gcr.io/web:1` }}"));
    assert_eq!(places(&project.scan(&["."])), ["web/templates/web.yaml:11"]);
}

#[test]
fn a_chart_is_rendered_at_a_version_that_it_allows_and_at_the_upgrades() {
    let Some(project) = chart(BAD) else { return };
    project.write("web/Chart.yaml", format!("{CHART}kubeVersion: '>=1.20-0 <1.35.0-0'\n"));
    assert_eq!(places(&project.scan(&["."])), ["web/values.yaml:1"]);
    let run = project.scan(&["web", "--kube-version", "1.34", "--upgrade-to", "1.35"]);
    assert_has_all(&run.problems(), &["fails after the upgrade to 1.35", "kubeVersion"]);
    assert_eq!((run.reported(RULE).len(), run.code), (1, 2));
}

#[test]
fn what_a_chart_prints_only_before_an_upgrade_is_not_broken_by_it() {
    let Some(project) = chart(GOOD) else { return };
    let budget = "{{ if semverCompare `<1.25-0` .Capabilities.KubeVersion.Version }}apiVersion: policy/v1beta1{{ else }}apiVersion: policy/v1{{ end }}\nkind: PodDisruptionBudget\nmetadata: {name: adapts}\n";
    project.write("web/templates/adapts.yaml", budget);
    project.write(
        "web/templates/stays.yaml",
        "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: stays}\n",
    );
    assert_eq!(
        project.scan(&["web", "--kube-version", "1.24", "--upgrade-to", "1.25"]).reported("api-removed"),
        ["stays"]
    );
}

#[test]
fn the_release_name_the_namespace_and_the_apis_reach_the_chart() {
    let Some(project) = chart(BAD) else { return };
    let name = "{{ .Release.Name }}-{{ .Release.Namespace }}-{{ .Capabilities.APIVersions.Has `example.com/v1/Widget` }}";
    project.write("web/templates/web.yaml", deployment(name, BAD));
    assert_eq!(
        project
            .scan(&[".", "--release-name", "a", "-n", "b", "--api-versions", "x/v1,example.com/v1/Widget"])
            .reported(RULE),
        ["a-b-true"]
    );
    project.write(
        ".pitfalls.yaml",
        "charts: [{path: web, release: c, namespace: d}, {path: web, release: e}]\n",
    );
    let run = project.scan(&["."]);
    assert_eq!((run.reported(RULE), roots(&run)), (vec!["c-d-false".to_owned()], (2, 2)));
    project.write("widget.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n");
    assert_eq!(project.scan(&["."]).reported(RULE), ["c-d-true"]);
}

#[test]
fn a_dependency_is_needed_only_if_it_is_switched_on() {
    let Some(project) = chart(BAD) else { return };
    let dependency = "dependencies: [{name: db, alias: store, version: '>1.2 <3', repository: 'https://charts.invalid', condition: store.on}]\n";
    project.write("web/Chart.yaml", format!("{CHART}{dependency}").replace("store.on", "store.enabled"));
    assert_eq!(project.scan(&["web", "--set", "store.enabled=false"]).code, 1);
    let run = project.scan(&["."]);
    assert_eq!(run.values("skipped", "code"), ["chart-missing"]);
    assert_has_all(&run.problems(), &["helm dependency build web", "--fetch"]);

    let charts = Project::new(&[
        ("db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 2.0.0\n"),
        ("db/templates/db.yaml", &deployment("db", BAD)),
    ]);
    let run = project.scan(&[".", "--chart-dir", charts.path(".").to_str().unwrap()]);
    assert_eq!(
        places(&run),
        ["web/Chart.yaml", "web/values.yaml:1"],
        "no finding is placed outside the repository"
    );
}

#[test]
fn a_template_that_does_not_parse_is_a_problem_at_its_line() {
    let Some(project) = chart(GOOD) else { return };
    project.write("web/templates/broken.yaml", "a: 1\n{{ if }}\n");
    let problem = &project.scan(&[".", "--allow-skipped"]).json()["problems"][0];
    assert_eq!(
        (&problem["location"]["file"], &problem["location"]["line"]),
        (&"web/templates/broken.yaml".into(), &2.into())
    );
}

#[test]
fn a_chart_that_needs_its_values_file_is_judged_with_it() {
    let Some(project) = chart(GOOD) else { return };
    project.write("web/templates/web.yaml", deployment("web", "{{ required `name an image` .Values.own }}"));
    assert_has(&project.scan(&["."]).lines("skipped", "reason"), "name an image");
    project.write("web/values-prod.yaml", format!("own: {GOOD}\n"));
    let run = project.scan(&["."]);
    assert_eq!((run.code, roots(&run), run.count("workloads")), (0, (1, 1), 1), "{}", run.stdout);
}

#[test]
fn a_default_count_is_an_info_and_a_tests_pod_is_not_judged() {
    let Some(project) = chart(GOOD) else { return };
    let budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1, selector: {matchLabels: {app: web}}}\n";
    let test = "apiVersion: v1\nkind: Pod\nmetadata: {name: t, labels: {app: web}, annotations: {helm.sh/hook: test}}\nspec: {containers: [{name: t, image: 'k8s.gcr.io/t:1'}]}\n";
    project.write("web/templates/more.yaml", format!("{budget}---\n{test}"));
    project.write("web/values.yaml", "count: 1\n");
    project.write("web/templates/web.yaml", deployment("web", GOOD) + "  replicas: {{ .Values.count }}\n");
    let severity = |arguments: &[&str]| project.scan(arguments).each("pdb-blocks-drain", "/severity");
    assert_eq!([severity(&["web"]), severity(&["web", "--set", "other=1"])], [["info"], ["warning"]]);
    assert_eq!(places(&project.scan(&["."])), [""; 0]);
}

#[test]
fn rules_can_ask_how_an_object_is_deployed() {
    let Some(project) = chart(GOOD) else { return };
    let facts = "[rootOf(object).kind, rootOf(object).apply, string(isChartDefault(object)), string(isUnbuilt(object))].join(' ')";
    project.write("rules/r.yaml", format!("{{id: facts, summary: s, severity: info, target: object, kinds: [Deployment], when: 'true', at: object.metadata.name, message: \"{{{{ {facts} }}}}\", help: h}}"));
    project.write(
        "web/templates/extra.yaml",
        format!("{{{{ if .Values.extra }}}}\n{}{{{{ end }}}}", deployment("extra", GOOD)),
    );
    project.write(
        "release.yaml",
        declaration("HelmRelease", "web", &format!("{OWN_CHART}values: {{extra: true}}\n")),
    );
    project.write("k/kustomization.yaml", "resources: [web.yaml, gone.yaml]\n");
    project.write("k/web.yaml", deployment("web", GOOD));
    let run = project.scan(&[".", "--rules-dir", "rules", "--rule", "facts"]);
    assert_eq!(
        run.each("facts", "/message"),
        [" unknown false true", "HelmRelease helm false false", "HelmRelease helm true false"]
    );
}
