//! `preflight` on files. tests/cluster/preflight.rs has clusters.

use serde_json::json;

use crate::support::objects::{PITFALL, deployment, manifest};
use crate::support::{Project, Run, assert_has, assert_has_all};

const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n";
const FLOW_SCHEMA: &str =
    "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: {name: a}\n";
const BUDGET: &str = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: db}\n\
                      spec: {maxUnavailable: 0, selector: {matchLabels: {app: db}}}\n";

fn preflight(project: &Project, flags: &str) -> Run {
    project.run(&Vec::from_iter(["preflight"].into_iter().chain(flags.split(' '))))
}

fn verdict(project: &Project, flags: &str) -> (i32, String) {
    let run = preflight(project, &format!("{flags} -o json"));
    (run.code, run.json()["verdict"].as_str().unwrap().to_owned())
}

#[test]
fn files_are_ready_only_as_files_and_every_report_ends_with_its_gaps() {
    let project = Project::new(&[("a.yaml", SETTINGS)]);
    let run = preflight(&project, ". --kube-version 1.34 --upgrade-to 1.35");
    assert_eq!(
        (run.code, run.stdout.lines().next()),
        (0, Some("READY: 1.34 to 1.35. No blocker found in these files."))
    );
    let (_, gaps) = run.stdout.split_once("Not checked\n").unwrap();
    assert_has_all(
        gaps,
        &["control plane's flags", "no Node was seen", "/metrics was not read", "Helm's release records"],
    );
    assert!(gaps.lines().all(|line| line.starts_with("  ")) && !gaps.contains("SELinux"));
    assert_has(&preflight(&project, ". --kube-version 1.36 --upgrade-to 1.37").stdout, "SELinux");
    let page = preflight(&project, ". --upgrade-to 1.35 -o markdown").stdout;
    assert!(page.starts_with("## READY: ") && page.rsplit("### ").next().unwrap().starts_with("Not checked"));
}

#[test]
fn each_step_is_answered_and_other_findings_are_dropped() {
    let project = Project::new(&[
        ("a.yaml", &manifest(&[deployment("web")])),
        ("b.yaml", FLOW_SCHEMA),
        ("c.yaml", BUDGET),
    ]);
    let flags = ". --kube-version 1.30 --upgrade-to 1.34 --fail-on never";
    let run = preflight(&project, &format!("{flags} -o json"));
    assert_eq!(
        run.values("findings", "rule"),
        ["api-removed", PITFALL, "pdb-blocks-drain", "upgrade-skips-minor"]
    );
    assert_eq!(
        run.findings(PITFALL)[0]["preflight"],
        json!({"group": "breaks", "blocker": true, "step": "1.33"})
    );
    let steps = [("1.31", 1), ("1.32", 1), ("1.33", 1), ("1.34", 0)]
        .map(|(to, n)| json!({"version": to, "blockers": n}));
    assert_eq!((run.code, &run.json()["steps"]), (1, &json!(steps)));
    assert_has(
        &preflight(&project, flags).stdout,
        "BLOCKED: 1.30 to 1.34 by way of 1.31, 1.32 and 1.33. 3 blockers",
    );

    // Neither breaks at this target, though with no current version the newest is assumed.
    assert_eq!(verdict(&project, "a.yaml b.yaml --upgrade-to 1.31"), (0, "ready".into()));
}

#[test]
fn a_users_rule_blocks_at_a_step_on_the_way() {
    let rule = "{id: own, summary: s, severity: error, target: object, at: object.kind, help: h, message: m, \
                when: \"upgradeTo.atLeast('1.33') && upgradeTo.below('1.34')\"}";
    let project = Project::new(&[("own/own.yaml", rule), ("a.yaml", SETTINGS)]);
    let run = preflight(&project, "a.yaml --rules-dir own --kube-version 1.31 --upgrade-to 1.35 -o json");
    assert_eq!((run.code, run.each("own", "/preflight/step")), (1, vec!["1.33".into()]));
}

#[test]
fn it_is_never_ready_about_what_it_could_not_see() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\n";
    let project = Project::new(&[
        ("a.yaml", SETTINGS),
        ("release.yaml", release),
        ("budget.yaml", BUDGET),
        ("empty/a.txt", ""),
    ]);
    for flags in [
        "a.yaml --upgrade-to 1.99",
        "a.yaml absent.yaml --upgrade-to 1.35",
        "release.yaml --no-render --allow-skipped --upgrade-to 1.35",
        "empty --allow-skipped --upgrade-to 1.35",
    ] {
        assert_eq!(verdict(&project, flags), (2, "unknown".into()), "{flags}");
        assert_has(&preflight(&project, flags).stdout, "No blocker found, but ");
        assert_eq!(verdict(&project, &format!("budget.yaml {flags}")), (1, "blocked".into()), "{flags}");
    }
    assert_has(
        &preflight(&project, "budget.yaml --upgrade-to 1.35 --skip-rule pdb-*").stdout,
        "turns off: pdb-blocks-drain",
    );
}

#[test]
fn what_exceptions_and_a_baseline_hide_is_counted() {
    let web = format!(
        "# pitfalls: ignore {PITFALL},dns-ndots-default\n{}",
        serde_yaml::to_string(&deployment("web")).unwrap()
    );
    let project = Project::new(&[("web.yaml", &web), ("budget.yaml", BUDGET)]);
    project.scan(&[".", "--upgrade-to", "1.35", "--write-baseline", "known.json"]);
    for _ in 0..2 {
        let run = preflight(&project, ". --upgrade-to 1.35 --baseline known.json --report markdown=a.md");
        assert_has_all(
            &run.stdout,
            &["READY", "Hidden: 1 finding by exceptions and 1 finding by the baseline."],
        );
    }
}

#[test]
fn many_blockers_fit_on_one_screen() {
    let project = Project::new(&[(
        "a.yaml",
        &manifest(&Vec::from_iter((0..200).map(|n| deployment(&format!("web-{n}"))))),
    )]);
    let text = preflight(&project, ". --upgrade-to 1.35").stdout;
    assert!(text.lines().count() <= 50 && text.contains("and 195 more"), "{text}");
    assert_eq!(preflight(&project, ". --upgrade-to 1.35 --all").stdout.matches(PITFALL).count(), 200);
}

#[test]
fn a_request_with_no_answer_is_a_usage_error() {
    let project = Project::new(&[("a.yaml", SETTINGS)]);
    for (flags, message) in [
        (".", "--upgrade-to"),
        (". --upgrade-to next", "no Kubernetes version"),
        (". --kube-version 1.35 --upgrade-to 1.34", "below the current version"),
        (". --upgrade-to 1.35 -o sarif", "text, markdown, json"),
        (". --upgrade-to 1.35 --report sarif=a.sarif", "only text, markdown and json"),
        (". --upgrade-to 1.35 --since HEAD", "would hide"),
    ] {
        preflight(&project, flags).assert_refused(&[message]);
    }
}
