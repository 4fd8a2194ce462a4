//! Types, placeholders and limits.

use super::{RULE, assert_starts, pod, problems, skipped};
use crate::support::{Project, Run};

fn scan(text: &str) -> Run {
    Project::new(&[("a.yaml", text)]).scan(&["a.yaml"])
}

fn with_container_field(field: &str) -> String {
    pod("p").replace("  volumes:", &format!("    {field}\n  volumes:"))
}

#[test]
fn a_wrong_type_refuses_its_object_alone() {
    for (field, message) in [
        ("resources: {limits: {memory: 1GB}}", "resources.limits.memory must be a quantity such as"),
        ("ports: [{containerPort: '80'}]", "ports[0].containerPort must be a whole number, not text"),
        (
            "ports: [{containerPort: 5000000000}]",
            "ports[0].containerPort must be a whole number within 32 bits",
        ),
        ("workingDir: 7", "workingDir must be text, not a number: put it in quotes"),
        ("env: {A: b}", "env must be a list, not a map"),
    ] {
        let run = scan(&format!("{}---\n{}", with_container_field(field), pod("next")));
        assert_starts(&problems(&run), &[&format!("a.yaml:9: spec.containers[0].{message}")]);
        assert_eq!((run.code, run.reported(RULE)), (2, vec!["next".to_owned()]));
    }
}

#[test]
fn a_slip_never_hides_an_object() {
    for (text, problem) in [
        (pod("p").replace("kind: Pod", "kind: pod"), "a.yaml:2: `kind` must be spelled Pod"),
        (pod("p").replace("kind: Pod", "kind: Ｐｏｄ"), "a.yaml:2: `kind` may hold only ASCII"),
        (pod("p").replace(": ", ":\u{a0}"), "a.yaml:"),
        (format!("// exported\n{}", pod("p")), "a.yaml:"),
        (format!("  {}", pod("p")), ""),
    ] {
        let run = Project::new(&[("a.yaml", &text)]).scan(&["."]);
        let is_dropped = problem.is_empty() && run.findings("yaml-document-dropped").len() == 1;
        assert!(
            is_dropped || problems(&run).first().is_some_and(|first| first.starts_with(problem)),
            "{}",
            run.stdout
        );
    }
    assert_starts(&problems(&scan(&pod("p").replace("kind: Pod", "kind: FuturePod"))), &[]);
}

#[test]
fn placeholders_and_unknown_fields_pass() {
    for field in [
        "ports:\n    - containerPort: ${PORT}",
        "ports: [{containerPort: $PORT}, {containerPort: $(PORT)}, {containerPort: '{{ port }}'}]",
        "resources: {limits: {memory: '${MEMORY}Mi', cpu: 'ENC[AES256_GCM,data:x]'}}",
        "resources: ${RESOURCES}",
        "fromTheFuture: [1]",
    ] {
        let run = scan(&with_container_field(field));
        assert_eq!((problems(&run), run.reported(RULE)), (vec![], vec!["p".to_owned()]), "{field}");
    }
}

#[test]
fn pod_specs_are_checked_in_custom_kinds_and_removed_versions() {
    let workload = |version: &str, kind: &str| {
        format!(
            "apiVersion: {version}\nkind: {kind}\nmetadata: {{name: w}}\n\
             spec: {{template: {{spec: {{containers: [{{name: c, image: i, env: {{A: b}}}}]}}}}}}\n"
        )
    };
    for (version, kind) in [("argoproj.io/v1alpha1", "Rollout"), ("extensions/v1beta1", "Deployment")] {
        let run = scan(&workload(version, kind));
        assert_starts(&problems(&run), &["a.yaml:4: spec.template.spec.containers[0].env must be a list"]);
    }
    let unknown = scan(&workload("example.com/v1", "Widget"));
    assert_eq!(unknown.values("problems", "code"), ["not-judged"]);
    assert_starts(&skipped(&unknown), &["a.yaml: a custom resource whose"]);
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused() {
    let laughs = (1..10).map(|n| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9)));
    let laughs = format!("l0: &l0 lol\n{}", laughs.collect::<String>());
    let long_text = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a, ".repeat(1000));
    let deep_by_alias = (1..300).map(|n| format!("d{n}: &d{n} [*d{}]\n", n - 1)).collect::<String>();
    for (text, message) in [
        (laughs, "aliases expand to more than 64 MiB"),
        (long_text, "aliases expand to more than 64 MiB"),
        ("a: &a [*a]\n".to_owned(), "an alias inside its own anchor"),
        (format!("d0: &d0 x\n{deep_by_alias}"), "nested more than 256 levels"),
        (format!("a: {}\n", "[".repeat(100_000)), "nested more than 256 levels"),
        (format!("a:\n{}x\n", "- ".repeat(100_000)), "nested more than 256 levels"),
    ] {
        let run = scan(&format!("{text}---\n{}", pod("next")));
        assert!(
            matches!(&problems(&run)[..], [problem] if problem.contains(message)),
            "{:?}",
            problems(&run)
        );
        assert_eq!(run.reported(RULE), ["next"]);
    }
    let json = scan(&format!("{{\"a\": {}", "[".repeat(100_000)));
    assert_starts(&problems(&json), &["a.yaml:1: nested more than 256 levels"]);
}

#[test]
fn a_small_file_may_use_an_anchor_many_times() {
    let text = format!("x: &x [{}]\ny: [{}]\n{}", "1, ".repeat(100), "*x, ".repeat(500), pod("p"));
    assert_eq!(scan(&text).reported(RULE), ["p"]);
}

#[test]
fn a_file_above_the_limit_is_not_read() {
    let project = Project::new(&[]);
    std::fs::File::create(project.path("big.yaml")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_eq!(problems(&project.scan(&["."])), ["big.yaml: larger than the limit of 512 MiB"]);
}

#[test]
fn no_value_of_a_secret_is_printed() {
    let head = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:";
    for tail in [
        "\n  pin: 73519\n  pin: 73518\n",
        "\n  on: '73519'\n",
        " 73519\n",
        "\n  a: [73519]\n",
        "\n  a: \"73519\n",
        "\n  a: '73519'\n  b: *73518\n",
        "\n  a: '73519'\n...\nb: 73518\n",
        " {a: '73519'}\nimmutable: 'no'\n",
    ] {
        let project = Project::new(&[("a.yaml", &format!("{head}{tail}"))]);
        for format in ["text", "json", "sarif"] {
            let run = project.run(&["scan", "a.yaml", "--all", "-o", format]);
            assert!(
                run.code != 0 && !format!("{}{}", run.stdout, run.stderr).contains("7351"),
                "{}",
                run.stdout
            );
        }
    }
}
