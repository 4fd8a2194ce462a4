//! `scan --since` on plain files. tests/cli/deployments/since.rs has roots.

use serde_json::json;

use crate::support::objects::{PITFALL, deployment, manifest, service};
use crate::support::{Project, Run, assert_has, assert_has_all};

const IMMUTABLE: &str = "immutable-field-changed";
const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data, namespace: shop}\n\
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";
const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: b}\n";

fn web() -> String {
    serde_yaml::to_string(&deployment("web")).unwrap()
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.commit();
    project
}

fn since(project: &Project, args: &[&str]) -> Run {
    project.scan(&[args, &["--since", "HEAD"]].concat())
}

fn rules(run: &Run) -> Vec<String> {
    run.values("findings", "rule")
}

#[test]
fn only_what_the_change_brings_in_is_reported() {
    let project = committed(&[("web.yaml", &web())]);
    let known = project.scan(&["."]).values("findings", "rule").len();
    project.replace("web.yaml", "example.com/app:1.0", "k8s.gcr.io/app:1.0");
    project.write("settings.yaml", SETTINGS);
    let run = since(&project, &["."]);
    assert_eq!((run.code, rules(&run), run.count("unchanged")), (1, vec!["frozen-registry".into()], known));
    let lists = ["added", "removed", "changed", "restarts"].map(|list| run.changes(list).join(" "));
    assert_eq!(lists, ["ConfigMap/settings", "", "Deployment/web", "Deployment/web"]);

    let text = project.run(&["scan", ".", "--since", "HEAD"]).stdout;
    assert_has_all(
        &text,
        &["1 object added and 1 changed; 1 workload restarts.", "restarts  Deployment web"],
    );
    let page = project.run(&["scan", ".", "--since", "HEAD", "-o", "markdown"]).stdout;
    assert_has(&page, "| Deployment web | changed, **restarts** |");
}

#[test]
fn a_finding_that_is_more_severe_or_loses_its_exception_is_new() {
    let old = web().replace("example.com/app:1.0", "bitnami/redis:latest");
    let project = committed(&[("web.yaml", &format!("# pitfalls: ignore {PITFALL}\n{old}"))]);
    project.write("web.yaml", old.replace(":latest", ":7.2"));
    assert_eq!(rules(&since(&project, &["."])), ["bitnami-image", PITFALL]);
}

#[test]
fn moving_reformatting_and_reordering_change_nothing() {
    let objects = [deployment("web"), service("web", json!({"app": "web"}))];
    let config = "overrides: [{path: 'k8s/**', rules: {service-links-enabled: error}}]";
    let project = committed(&[
        ("k8s/all.yaml", &manifest(&objects)),
        ("k8s/data.yaml", CLAIM),
        (".pitfalls.yaml", config),
    ]);
    std::fs::remove_dir_all(project.path("k8s")).unwrap();
    let documents = [CLAIM.to_owned(), serde_yaml::to_string(&objects[1]).unwrap(), web()];
    project.write("k8s/shop/app.yaml", documents.join("---\n# moved\n").replace('\n', "\r\n"));
    let run = since(&project, &["."]);
    assert_eq!((run.code, rules(&run)), (0, vec![]), "{}", run.stdout);
    assert!(run.count("unchanged") > 0);
    assert!(["added", "removed", "changed", "restarts"].iter().all(|list| run.changes(list).is_empty()));
}

#[test]
fn an_object_that_moves_across_the_scanned_paths_is_one_object() {
    let project = committed(&[("a/data.yaml", CLAIM), ("a/settings.yaml", SETTINGS), ("b/web.yaml", &web())]);
    project.git(&["mv", "a/data.yaml", "b"]);
    project.git(&["mv", "b/web.yaml", "a"]);
    project.replace("a/web.yaml", "app: web", "app: shop");
    let run = since(&project, &["a"]);
    assert_eq!((run.reported(IMMUTABLE), run.changes("removed")), (vec!["web".into()], vec![]));
    assert!(run.findings("volume-claim-deleted").is_empty());
}

#[test]
fn a_removed_object_is_shown_in_the_old_revision() {
    let project = committed(&[("data.yaml", CLAIM)]);
    let commit = project.git(&["rev-parse", "HEAD"]).trim().to_owned();
    std::fs::remove_file(project.path("data.yaml")).unwrap();
    for path in [".", "data.yaml"] {
        let run = since(&project, &[path]);
        let location = &run.findings("volume-claim-deleted")[0]["location"];
        assert_eq!((run.code, &location["line"], &location["revision"]), (0, &json!(3), &json!(commit)));
    }
    let text = |format| project.run(&["scan", ".", "--since", "HEAD", "-o", format]).stdout;
    assert_has_all(
        &text("text"),
        &[&format!("{}:data.yaml:3:", &commit[..7]), "{name: data, namespace: shop}"],
    );
    assert_has(&text("github"), "::notice file=data.yaml,title=volume-claim-deleted");
}

#[test]
fn the_old_state_is_the_merge_base_and_nothing_of_the_users_is_touched() {
    let project = committed(&[("web.yaml", &web())]);
    project.git(&["branch", "feature"]);
    project.write("data.yaml", CLAIM);
    project.commit().git(&["checkout", "-q", "feature"]);
    project.write("staged.yaml", SETTINGS);
    project.git(&["add", "staged.yaml"]);
    project.replace("web.yaml", "app:1.0", "app:1.1");
    let files = || {
        let all = ignore::WalkBuilder::new(project.path(".")).standard_filters(false).build().flatten();
        Vec::from_iter(all.map(|it| (it.metadata().unwrap().modified().unwrap(), it.into_path())))
    };
    let (before, scratch) = (files(), tempfile::tempdir().unwrap());
    let run = Run::of(project.command().env("TMPDIR", scratch.path()).args([
        "scan",
        ".",
        "--since=main",
        "-ojson",
    ]));
    assert_eq!((run.changes("added"), run.changes("removed")), (vec!["ConfigMap/settings".into()], vec![]));
    assert_eq!((files(), scratch.path().read_dir().unwrap().count()), (before, 0));
}

#[test]
fn a_revision_that_cannot_be_had_is_refused_with_the_way_out() {
    let project = committed(&[("web.yaml", &web())]);
    project.scan(&[".", "--since", "typo"]).assert_refused(&["knows no such commit", "git fetch"]);
    project.scan(&["-", "--since", "HEAD"]).assert_refused(&["standard input"]);
    project.scan(&["--since", "HEAD"]).assert_refused(&["--since needs a PATH"]);
    project.scan(&[".", "--rule", IMMUTABLE]).assert_refused(&["--since REV or --live"]);
    project.commit().git(&[
        "clone",
        "-q",
        "--depth=1",
        &format!("file://{}", project.path("").display()),
        "shallow",
    ]);
    let in_clone =
        Run::of(project.command().current_dir(project.path("shallow")).args(["scan", ".", "--since=HEAD~1"]));
    in_clone.assert_refused(&["shallow clone", "fetch-depth: 0"]);
}

#[test]
fn a_gap_fails_only_where_the_change_touches_it() {
    let template = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n";
    let project = committed(&[
        ("broken.yaml", "apiVersion: v1\nkind: Pod\nspec: [\n"),
        ("pod.yaml.j2", template),
        ("data.yaml", CLAIM),
    ]);
    project.write("settings.yaml", SETTINGS);
    let run = since(&project, &["."]);
    assert_eq!(
        (run.code, run.values("skipped", "code")),
        (0, vec!["template".into(), "broken-before".into()])
    );
    assert_eq!(since(&project, &[".", "--strict"]).code, 2);
    assert_eq!(since(&project, &[".", "typo.yaml"]).code, 2);
    project.replace("pod.yaml.j2", "Pod", "Service");
    assert_eq!(since(&project, &["."]).values("problems", "code"), ["not-judged"]);

    // The claim may have moved into the file that does not parse.
    project.commit().replace("broken.yaml", "Pod", "Service");
    std::fs::remove_file(project.path("data.yaml")).unwrap();
    let run = since(&project, &["."]);
    assert_eq!((run.values("problems", "code"), rules(&run)), (vec!["syntax".into()], vec![]));
}

#[test]
fn an_old_state_that_cannot_be_read_never_passes_as_no_change() {
    let project = committed(&[("web.yaml", &(web() + "spec: [\n"))]);
    project.write("web.yaml", SETTINGS);
    let run = since(&project, &["."]);
    assert_eq!(
        (run.code, run.values("skipped", "code"), run.changes("added")),
        (2, vec!["old-revision".into()], vec![])
    );
    assert_has_all(&run.problems(), &["a revision in which it builds", "--allow-skipped"]);
    assert_eq!(since(&project, &[".", "--allow-skipped"]).code, 0);
}

#[test]
fn an_exception_for_a_change_holds_and_never_goes_stale() {
    let project = committed(&[("web.yaml", &web())]);
    project.write(
        "web.yaml",
        format!("# pitfalls: ignore {IMMUTABLE}\n{}", web().replace("app: web", "app: shop")),
    );
    let run = since(&project, &["."]);
    assert_eq!((rules(&run), run.count("suppressed")), (vec![], 1));
    assert!(project.scan(&["."]).findings("exception-stale").is_empty());
}

#[test]
fn one_cause_is_one_finding() {
    let project =
        committed(&[("app.yaml", &manifest(&[deployment("web"), service("web", json!({"app": "web"}))]))]);
    project.write("app.yaml", manifest(&[deployment("web"), service("web", json!({"app": "shop"}))]));
    assert_eq!(project.scan(&[".", "--complete"]).reported("service-selector-unmatched"), ["web"]);
    assert_eq!(rules(&since(&project, &[".", "--complete"])), ["service-loses-pods"]);
}

#[test]
fn a_secret_is_compared_and_never_shown() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nimmutable: true\nstringData: {a: CANARY-1}\n";
    let project = committed(&[("secret.yaml", secret)]);
    project.replace("secret.yaml", "CANARY-1", "CANARY-2");
    for format in ["text", "json", "sarif", "markdown"] {
        let run = project.run(&["scan", ".", "--since", "HEAD", "-o", format]);
        assert!(run.stdout.contains(IMMUTABLE) && !run.stdout.contains("CANARY"), "{}", run.stdout);
    }
}

#[test]
fn users_write_rules_over_the_old_and_the_new_object() {
    let rule = "{id: own, summary: s, severity: warning, target: change, operations: [CREATE, UPDATE, DELETE], \
                at: object.metadata.name, help: h, message: \"{{ operation }} {{ operation == 'CREATE' ? '' : \
                oldObject.data.a }}{{ object.data.a }} {{ before(size(inNamespace('ConfigMap'))) }} of \
                {{ size(inNamespace('ConfigMap')) }}\"}";
    let named = |name: &str| SETTINGS.replace("settings", name);
    let project =
        committed(&[("own/own.yaml", rule), ("k8s/a.yaml", &[named("kept"), named("gone")].join("---\n"))]);
    project.write(
        "k8s/a.yaml",
        [named("kept"), named("new"), named("newer")].join("---\n").replace("a: b", "a: c"),
    );
    let run = since(&project, &["k8s", "--rules-dir", "own"]);
    let expected = ["UPDATE bc 2 of 3", "CREATE c 2 of 3", "CREATE c 2 of 3", "DELETE bb 2 of 3"];
    assert_eq!(run.each("own", "/message"), expected);

    project.replace("own/own.yaml", "target: change, operations: [CREATE, UPDATE, DELETE]", "target: object");
    since(&project, &["k8s", "--rules-dir", "own"])
        .assert_refused(&["`oldObject`, which this target does not have"]);
}
