//! The pipeline as a library: no process is started, nothing is printed, and the working folder is not ours.

#![allow(clippy::unwrap_used)]

use std::path::Path;
use std::sync::Arc;

use kubectl_pitfalls::disk::WorkingFolder;
use kubectl_pitfalls::model::{Object, ProblemReason, WorkloadKinds};
use kubectl_pitfalls::pipeline::{self, BaselineChoice, FixRequest, Request, Setup, Verdict};
use kubectl_pitfalls::source::files;

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: k8s.gcr.io/pause:3.9}]
  volumes: [{name: code, gitRepo: {repository: r}}]
";
const OWN_RULE: &str = "\
id: own
summary: A pod has no labels
severity: info
target: podSpec
when: size(podLabels(object)) == 0
at: podSpec
message: it has no labels
help: add one
";

fn repository() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in [
        (".git/HEAD", ""),
        (
            ".pitfalls.yaml",
            "ruleDirs: [policy]\nrules: {dns-ndots-default: off, service-links-enabled: off}\n",
        ),
        ("policy/own.yaml", OWN_RULE),
        ("k8s/prod/pod.yaml", POD),
    ] {
        std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(name), content).unwrap();
    }
    root
}

fn request(folder: &Path, path: &str) -> Request {
    Request::new(files::Request::new(WorkingFolder::new(folder), vec![path.into()]))
}

#[test]
fn a_scan_a_baseline_and_a_fix_need_only_a_request() {
    let root = repository();
    let scanned = pipeline::scan(&request(root.path(), "k8s")).unwrap();
    let rules: Vec<_> = scanned.report.findings.iter().map(|finding| finding.rule.id.as_str()).collect();
    assert_eq!(
        (scanned.verdict(), rules),
        (Verdict::Failed, vec!["own", "frozen-registry", "gitrepo-volume"])
    );

    for baseline in [BaselineChoice::Write("known.json".into()), BaselineChoice::Read("known.json".into())] {
        let scanned = pipeline::scan(&Request { baseline, ..request(root.path(), "k8s") }).unwrap();
        assert_eq!((scanned.verdict(), scanned.report.summary.baselined), (Verdict::Passed, 3));
    }

    let fix = FixRequest { scan: request(root.path(), "k8s"), allows_unsafe: true, as_patch: false };
    assert_eq!(pipeline::fix(&fix).unwrap().report.made.len(), 1);
    let fixed = std::fs::read_to_string(root.path().join("k8s/prod/pod.yaml")).unwrap();
    assert_eq!(fixed, POD.replace("k8s.gcr.io", "registry.k8s.io"));
}

#[test]
fn a_fingerprint_is_the_same_from_any_folder() {
    let root = repository();
    let fingerprints = |folder: &str, path: &str| {
        let findings = pipeline::scan(&request(&root.path().join(folder), path)).unwrap().report.findings;
        findings.into_iter().map(|finding| finding.fingerprint).collect::<Vec<_>>()
    };
    let from_the_root = fingerprints("", ".");
    assert_eq!(from_the_root.len(), 3);
    for (folder, path) in [("k8s", "."), ("k8s/prod", "pod.yaml"), ("policy", "../k8s/prod/../prod")] {
        assert_eq!(fingerprints(folder, path), from_the_root, "{folder}");
    }
}

#[test]
fn a_rule_that_panics_is_a_problem_and_the_other_rules_still_run() {
    let root = repository();
    let mut request = request(root.path(), ".");
    request.rules.only = ["frozen-registry", "gitrepo-volume", "own"].map(str::to_owned).into();
    let setup = Setup::new(&request).unwrap();

    // No reader makes such an object: its pod's metadata is a node that the tree does not have.
    let kinds = WorkloadKinds::default();
    let mut input = files::read_text("pod.yaml", POD, &kinds);
    let read = input.objects[0].clone();
    let mut broken = Object::new(read.tree.clone(), read.root, ("v1", "Pod"), read.source.clone(), &kinds);
    broken.pods[0].metadata = Some(u32::MAX);
    input.objects.insert(0, Arc::new(broken));

    let report = kubectl_pitfalls::scan::run(&setup.gate.rules, &input, &setup.settings);
    let [problem] = &report.problems[..] else { panic!("{:?}", report.problems) };
    assert_eq!(problem.reason, ProblemReason::Panic);
    assert!(
        problem.message.starts_with("the rule own (policy/own.yaml) failed on Pod web"),
        "{}",
        problem.message
    );
    assert_eq!(report.findings.len(), 5);
}
