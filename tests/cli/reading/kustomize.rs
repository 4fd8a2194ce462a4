//! Patches as they lie, and built kustomizations.

use super::{RULE, assert_starts, places, pod, problems};
use crate::support::{Project, have_programs};

const ABSENCE_RULE: &str = "service-links-enabled";

#[test]
fn a_patch_gets_no_finding_that_rests_on_a_missing_field() {
    let project = Project::new(&[
        ("app/kustomization.yaml", "resources: [whole.yaml]\npatches: [{path: more/named.yaml}]\n"),
        ("app/whole.yaml", &pod("whole")),
        ("app/more/named.yaml", &pod("named")),
        ("directive.yaml", &format!("$patch: replace\n{}", pod("directive"))),
        ("partial.yaml", &pod("partial").replace("    image: app:1\n", "")),
    ]);
    for args in [&["."][..], &["app/whole.yaml", "app/more/named.yaml", "directive.yaml", "partial.yaml"]] {
        let run = project.scan(args);
        assert_eq!(run.reported(ABSENCE_RULE), ["whole"]);
        assert_eq!(run.reported(RULE).len(), 4);
    }
}

#[test]
fn findings_name_the_base_or_the_patch() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let kustomization = "resources: [../base]
namePrefix: prod-
patches:
- path: volume.yaml
- target: {kind: Pod, name: web}
  patch: |-
    - op: add
      path: /spec/volumes/-
      value:
        name: inline
        gitRepo: {repository: r}
";
    let project = Project::new(&[
        ("base/kustomization.yaml", "resources: [pod.yaml]\n"),
        ("base/pod.yaml", &pod("web")),
        ("prod/kustomization.yaml", kustomization),
        ("prod/volume.yaml", &format!("# More.\n{}", pod("web").replace("src", "patched"))),
    ]);
    let run = project.scan(&["-k", "prod"]);
    let mut found = places(&run, RULE);
    found.sort();
    assert_eq!(found, ["base/pod.yaml:11", "prod/kustomization.yaml:11", "prod/volume.yaml:12"]);
    assert_eq!(run.reported(ABSENCE_RULE), ["prod-web"]);
    assert_eq!(places(&run, ABSENCE_RULE), ["base/pod.yaml:5"]);
}

#[test]
fn a_failed_build_is_a_problem() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let run = Project::new(&[("k/kustomization.yaml", "resources: [gone.yaml]\n")]).scan(&["-k", "k"]);
    assert_starts(&problems(&run), &["k/kustomization.yaml:1: the kustomization does not build: "]);
    assert!(problems(&run)[0].contains("gone.yaml"));
}
