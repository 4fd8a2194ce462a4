use super::*;

const URL: &str = "repoURL: 'https://git.example.com/team/repo'";

#[test]
fn values_and_parameters_are_layered_and_traced() {
    let source = |helm: &str| {
        format!(
            "destination: {{namespace: shop}}\nsource:\n  {URL}\n  path: web\n  helm:\n{}",
            textwrap::indent(helm, "    ")
        )
    };
    for (helm, expected) in [
        ("valueFiles: ['/env/*.yaml', gone.yaml]\nignoreMissingValueFiles: true\n", "env/b.yaml:1"),
        ("valueFiles: [../env/b.yaml]\nvalues: |\n  other: 1\n  image: k8s.gcr.io/text:1\n", "app.yaml:13"),
        (
            "valuesObject: {image: a}\nparameters:\n- name: image\n  value: k8s.gcr.io/$ARGOCD_APP_NAME:1\n",
            "app.yaml:13",
        ),
    ] {
        let files = [
            ("app.yaml", &*declaration("Application", "web", &source(helm))),
            ("env/a.yaml", "image: k8s.gcr.io/a:1\n"),
            ("env/b.yaml", "image: k8s.gcr.io/b:1\n"),
        ];
        let Some(project) = repository(&files) else { return };
        write_chart(&project, "web", GOOD);
        let run = project.scan(&["."]);
        assert_eq!(
            (places(&run), run.each(RULE, "/object/namespace")),
            (vec![expected.to_owned()], vec!["shop".to_owned()]),
            "{helm}"
        );
    }
}

#[test]
fn of_two_sources_the_later_wins_and_one_elsewhere_is_named() {
    let sources = format!("sources: [{{{URL}, path: a}}, {{{URL}, path: b}}, {{{URL}, path: theirs}}]\n");
    let files = [
        ("app.yaml", &*declaration("Application", "web", &sources)),
        ("a/web.yaml", &(deployment("web", BAD) + "---\n" + &deployment("api", BAD))),
        ("b/web.yaml", &deployment("web", GOOD)),
    ];
    let run = Project::new(&files).scan(&["."]);
    assert_eq!(
        (run.reported(RULE), run.values("skipped", "code")),
        (vec!["api".to_owned()], vec!["other-repository".to_owned()])
    );
}

#[test]
fn a_set_is_expanded_in_both_syntaxes_and_leads_back_to_its_template() {
    for (is_go, folder, name) in [
        (false, "{{ path }}", "{{path.basename}}"),
        (true, "{{ .path.path }}", "{{ .path.basename | lower }}"),
    ] {
        let generators = format!(
            "generators:\n- git: {{{URL}, directories: [{{path: apps/*}}, {{path: apps/old, exclude: true}}]}}\n- clusters: {{}}\n"
        );
        let template = format!(
            "template:\n  metadata: {{name: '{name}'}}\n  spec:\n    source:\n      {URL}\n      path: '{folder}'\n      kustomize:\n        images: ['example.com/web=k8s.gcr.io/{name}:2']\n"
        );
        let Some(project) = repository(&[(
            "set.yaml",
            &declaration("ApplicationSet", "all", &format!("goTemplate: {is_go}\n{generators}{template}")),
        )]) else {
            return;
        };
        for app in ["blog", "old", "shop"] {
            project.write(&format!("apps/{app}/kustomization.yaml"), "resources: [web.yaml]\n");
            project.write(&format!("apps/{app}/web.yaml"), deployment(app, GOOD));
        }
        let run = project.scan(&["."]);
        assert_eq!(places(&run), ["set.yaml:16"]);
        let via: Vec<_> = run.findings(RULE)[0]["via"]
            .as_array()
            .unwrap()
            .iter()
            .map(|root| root["name"].clone())
            .collect();
        assert_eq!(
            (via, run.values("skipped", "code"), roots(&run)),
            (vec!["blog".into(), "shop".into()], vec!["unsupported".to_owned()], (4, 3))
        );
    }
}

#[test]
fn a_plugins_folder_is_judged_as_it_lies_and_is_no_root() {
    let application =
        declaration("Application", "web", &format!("source: {{{URL}, path: web, plugin: {{name: own}}}}\n"));
    let files = [
        ("app.yaml", &*application),
        ("web/kustomization.yaml", "resources: [web.yaml]\n"),
        ("web/web.yaml", &deployment("web", BAD)),
    ];
    let run = Project::new(&files).scan(&["."]);
    assert_eq!((places(&run), roots(&run), run.code), (vec!["web/web.yaml:11".to_owned()], (1, 0), 2));
    assert_eq!(run.count("workloads"), 0, "the plugin may change it");
}

#[test]
fn a_failure_below_a_chart_with_unknown_values_is_only_skipped() {
    let application = declaration("Application", "web", &format!("source: {{{URL}, path: broken}}\n"));
    let files = [
        ("apps/Chart.yaml", CHART),
        ("apps/templates/web.yaml", &application),
        ("broken/kustomization.yaml", "resources: [gone.yaml]\n"),
    ];
    let Some(project) = repository(&files) else { return };
    let run = project.scan(&[".", "--allow-skipped"]);
    assert_eq!(
        (run.values("skipped", "source"), run.code),
        (vec!["apps/templates/web.yaml".to_owned()], 0),
        "{}",
        run.stdout
    );
}
