use crate::manifest::{Manifest, example};
use crate::node;
use crate::support::Run;
use crate::workload::Workload;

/// Installs or upgrades a chart whose one template holds the manifest.
fn install(manifest: &Manifest, workload: &Workload, values: &str, flags: &[&str]) -> Run {
    let chart = node::path("charts").join(&workload.namespace);
    let template =
        Vec::from_iter(manifest.for_the_node().iter().map(|object| serde_yaml::to_string(object).unwrap()));
    std::fs::create_dir_all(chart.join("templates")).unwrap();
    std::fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: example, version: 1.0.0}").unwrap();
    std::fs::write(chart.join("values.yaml"), values).unwrap();
    std::fs::write(chart.join("templates/all.yaml"), template.join("---\n")).unwrap();
    let command =
        ["helm", "upgrade", "--install", "-n", &workload.namespace, "example", chart.to_str().unwrap()];
    node::try_run(&[&command, flags].concat(), "")
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_hook_that_needs_a_later_object_never_starts() {
    let hook = |name| example("helm-hook-order", name).running("exit");
    let good = hook("an earlier hook").clean();
    let installed = install(&good, &good.namespace(), "", &[]);
    assert_eq!(installed.code, 0, "{}", installed.stderr);
    for name in ["an ordinary object of the release", "the same weight and a later name"] {
        let bad = hook(name).reported();
        let release = bad.namespace();
        let failed = install(&bad, &release, "", &["--timeout=10s"]);
        assert!(failed.stderr.contains("failed pre-install"), "{}", failed.stderr);
        release.wait_for("pods", "CreateContainerConfigError");
    }
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_next_version_of_a_chart_is_refused_if_its_version_is_in_an_immutable_field() {
    let chart = |name| example("version-in-immutable-field", name);
    let manifests = [
        chart("the common labels as the selector").reported(),
        chart("a claim template").reported(),
        chart("only the pods have it").clean(),
    ];
    let [selector, template, good] = manifests.map(|manifest| {
        let release = manifest.namespace();
        assert_eq!(install(&manifest, &release, "", &[]).code, 0);
        install(&manifest.replacing("3.0.1", "3.0.2"), &release, "", &[])
    });
    assert!(selector.stderr.contains("field is immutable"), "{}", selector.stderr);
    assert!(
        template.stderr.contains("updates to statefulset spec for fields other than"),
        "{}",
        template.stderr
    );
    assert_eq!(good.code, 0, "{}", good.stderr);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_large_number_of_the_values_reaches_the_container_as_a_float() {
    let good = example("helm-float-integer", "digits").running("echo limit $UPLOAD_LIMIT");
    let [float, whole] = ["{{ .Values.limit }}", "{{ .Values.limit | int64 }}"].map(|template| {
        let release = good.namespace();
        assert_eq!(
            install(&good.clone().replacing("10485760", template), &release, "limit: 10485760", &[]).code,
            0
        );
        release.printed("limit")
    });
    assert_eq!([float.as_str(), whole.as_str()], ["1.048576e+07", "10485760"]);
    good.clean().replacing("10485760", &float).reported();
}
