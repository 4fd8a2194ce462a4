//! `--report` writes only over an earlier report, never over input.

use crate::support::{Project, assert_has_all};

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: app, image: a:1}]}\n";

#[test]
fn a_report_never_replaces_what_a_scan_or_a_build_reads() {
    let files = [
        ("k8s/pod.yaml", POD),
        ("elsewhere/pod.yaml", POD),
        ("k8s/notes.yaml", "a: b\n"),
        (
            ".pitfalls.yaml",
            "baseline: known.json\nruleDirs: [policy]\ncharts: [{path: web, values: [prod.yaml]}]\n",
        ),
        ("sub/.pitfalls.yaml", "failOn: error\n"),
        ("known.json", "{\"version\": 1, \"known\": []}\n"),
        ("other.json", "{\"version\": 1, \"known\": []}\n"),
        ("policy/hosts.tsv", "host\na\n"),
        ("prod.yaml", "replicas: 2\n"),
        ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("web/values.yaml", "replicas: 1\n"),
        ("web/templates/_helpers.tpl", "{{/* */}}\n"),
        ("overlay/kustomization.yaml", "secretGenerator: [{name: db, envs: [db.env]}]\n"),
        ("overlay/db.env", "A=b\n"),
    ];
    let project = Project::new(&files);
    let mut targets: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    std::fs::hard_link(project.path("k8s/notes.yaml"), project.path("hard.json")).unwrap();
    targets.push("hard.json");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("k8s/notes.yaml", project.path("link.json")).unwrap();
        targets.push("link.json");
    }
    for target in targets {
        let run = project.run(&["scan", "k8s", "k8s/notes.yaml", "--report", &format!("json={target}")]);
        assert_eq!(run.code, 2, "{target}");
        assert_has_all(&run.stderr, &[&format!("--report would overwrite {target}, which")]);
    }
    files.iter().for_each(|(name, content)| assert_eq!(project.read(name), *content));
}

#[test]
fn an_earlier_report_is_replaced_in_every_format_also_where_a_build_could_read_it() {
    let project = Project::new(&[("pod.yaml", POD), ("kustomization.yaml", "resources: [pod.yaml]\n")]);
    let formats = ["text", "short", "json", "sarif", "github", "gitlab", "junit", "markdown", "openreports"];
    let flags: Vec<_> = formats.iter().map(|format| format!("--report={format}=out/{format}")).collect();
    let args: Vec<_> = ["scan", "pod.yaml"].into_iter().chain(flags.iter().map(String::as_str)).collect();
    assert_eq!(project.run(&args).code, 0);
    project.write("pod.yaml", POD.replace("web", "renamed"));
    let run = project.run(&args);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    formats.iter().for_each(|format| assert_has_all(&project.read(&format!("out/{format}")), &["renamed"]));
}
