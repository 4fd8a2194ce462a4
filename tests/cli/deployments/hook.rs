use super::*;

fn hook(project: &Project, file: &str) -> Run {
    project.scan(&["--discovered", file])
}

#[test]
fn a_staged_file_of_any_name_has_the_roots_checked_that_it_feeds() {
    let files = [
        (
            "a/Kustomization",
            "resources: [web.yaml]\nconfigMapGenerator: [{name: c, envs: [../shared.env]}]\n",
        ),
        ("a/web.yaml", &deployment("a", BAD)),
        ("shared.env", "A=b\n"),
        ("web/templates/_helpers.tpl", ""),
        ("release.yaml", &declaration("HelmRelease", "b", OWN_CHART)),
        ("broken/kustomization.yaml", "resources: [gone.yaml]\n"),
        ("main.go", ""),
    ];
    let Some(project) = repository(&files) else { return };
    write_chart(&project, "web", BAD);
    for (file, expected) in [
        ("a/Kustomization", &["a"][..]),
        ("shared.env", &["a"]),
        ("web/templates/_helpers.tpl", &["b"]),
        ("main.go", &[]),
    ] {
        let run = hook(&project, file);
        assert_eq!(
            (run.reported(RULE), run.code),
            (expected.iter().map(|name| name.to_string()).collect(), expected.len() as i32),
            "{file}"
        );
    }
}

#[test]
fn the_hook_passes_where_the_whole_scan_does() {
    let in_ops = |text: &str| text.replacen("metadata: {", "metadata: {namespace: ops, ", 1);
    let budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1, selector: {matchLabels: {app: web}}}\n";
    let autoscaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n\
                      spec: {minReplicas: 3, maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}\n";
    let app = in_ops(&deployment("web", GOOD)) + "---\n" + &in_ops(budget);
    let release = declaration("HelmRelease", "scaling", OWN_CHART);
    for (others, code) in [
        (&[][..], 1),
        (&[("other/hpa.yaml", &*in_ops(autoscaler))], 0),
        (&[("release.yaml", &release), ("web/Chart.yaml", CHART), ("web/templates/hpa.yaml", autoscaler)], 0),
    ] {
        let Some(project) = repository(&[&[("app.yaml", &*app)], others].concat()) else { return };
        assert_eq!([project.scan(&["."]).code, hook(&project, "app.yaml").code], [code; 2], "{others:?}");
    }
}
