//! The report for people.

use super::*;

fn text(files: &[(&str, &str)], flags: &[&str]) -> String {
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    scan(&project(files), &[&names, flags].concat()).stdout
}

#[test]
fn the_worst_comes_first_and_each_object_has_its_window() {
    let files = [
        ("service.yaml", SERVICE),
        ("shop.yaml", &deployment("shop", 60)),
        ("z.yaml", &flagged("Pod", "p", "info")),
    ];
    insta::assert_snapshot!(text(&files, &["--kube-version", "1.33"]));
}

#[test]
fn a_clean_scan_says_what_it_checked() {
    assert_eq!(
        text(&[("clean.yaml", CLEAN)], &["--kube-version", "1.33"]),
        "Checked 1 object in 1 file against Kubernetes 1.33.\nNo pitfalls found.\n"
    );
}

#[test]
fn repeats_fold_and_all_unfolds_them() {
    let warnings = [("a", 60), ("b", 60), ("c", 60), ("d", 60), ("e", 90)]
        .map(|(name, period)| deployment(name, period));
    let infos = ["a", "b", "c"].map(|name| flagged("ConfigMap", name, "info"));
    let nodes = ["a", "b", "c"].map(|name| flagged("Node", name, "error"));
    let files = [
        ("infos.yaml", &*infos.concat()),
        ("nodes.yaml", &nodes.concat()),
        ("warnings.yaml", &warnings.concat()),
    ];
    insta::assert_snapshot!(text(&files, &[]));
    for flags in [&["--all"][..], &["--rule", "demo-delay,demo-flag"]] {
        assert_eq!(text(&files, flags).matches("╭─[").count(), 11, "{flags:?}");
    }
}

#[test]
fn sources_skipped_for_one_reason_are_one_entry() {
    let project = project(&[]);
    (1..=65).for_each(|number| project.write(&format!("apps/{number:02}.yaml"), helm_release("app")));
    let folded = scan(&project, &["apps"]).stdout;
    assert!(folded.matches("skipped:").count() == 1 && folded.contains(" 62 more\n"), "{folded}");
    assert!(folded.contains("65 skipped") && !folded.contains("65.yaml"), "{folded}");
    assert!(scan(&project, &["apps", "--all"]).stdout.contains("65.yaml"));
}

#[test]
fn the_upgrade_has_its_own_section() {
    let files = [("a.yaml", &*flagged("ConfigMap", "a", "error"))];
    insta::assert_snapshot!(text(&files, &["--kube-version", "1.33", "--upgrade-to", "1.35"]));
}

#[test]
fn marks_stay_under_their_field_on_awkward_lines() {
    let object = |name: &str, before: &str| {
        format!(
            "{{\"apiVersion\":\"v1\",\t\"kind\":\"Pod\",\"metadata\":{{\"name\":\"{name}\",\"annotations\":\
             {{\"x\":\"{before}\",\"flag\":\"error\",\"y\":\"{}\"}}}}}}",
            "y".repeat(200)
        )
    };
    let files = [
        ("crlf.yaml", &*deployment("crlf", 60).replace('\n', "\r\n")),
        ("long.json", &object("long", &"x".repeat(900_000))),
        ("wide.json", &object("wide", "日本語\u{202e}")),
    ];
    insta::assert_snapshot!(text(&files, &["--all"]));
}

#[test]
fn distant_labels_get_windows_of_their_own() {
    let apart =
        deployment("shop", 60).replace("            period", &("\n".repeat(1000) + "            period"));
    insta::assert_snapshot!(text(&[("shop.yaml", &apart)], &[]));
}

#[test]
fn a_rendered_object_shows_its_yaml_and_no_line_number() {
    let rendered = deployment("shop", 60).replace("---\n", "---\n# Source: web/templates/shop.yaml\n");
    insta::assert_snapshot!(
        Run::of(scan_command(&project(&[("web/templates/shop.yaml", "")])).arg("-").write_stdin(rendered))
            .stdout
    );
}

#[test]
fn a_live_object_shows_its_yaml_and_its_context() {
    let secret = flagged("Secret", "s", "info");
    insta::assert_snapshot!(written(
        Format::Text,
        &live_report(&(deployment("shop", 60) + "---\n" + SERVICE + &secret))
    ));
}

#[test]
fn the_place_to_make_the_change_is_named() {
    let owner = "  ownerReferences: [{apiVersion: example.com/v1, kind: Worker, name: w, uid: '1', controller: true}]\n";
    let mirror = "    kubernetes.io/config.mirror: abc\nspec: {nodeName: cp-1}\n";
    let pods = flagged("Pod", "owned", "error") + owner + &flagged("Pod", "etcd", "error") + mirror;
    let text = text(&[("pods.yaml", &pods)], &[]);
    assert!(text.contains("Worker w controls this Pod") && text.contains("its file on node cp-1"), "{text}");
}

#[test]
fn colour_changes_nothing_but_the_colour() {
    let project = mixed_project();
    for format in FORMATS {
        let [coloured, plain] =
            ["always", "never"].map(|when| scan(&project, &["k8s", "-o", format, "--color", when]).stdout);
        assert_eq!(coloured.contains('\x1b'), matches!(format, "text" | "short"), "{format}");
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain, "{format}");
    }
}

#[test]
fn an_excerpt_shows_the_way_to_each_mark_and_no_password() {
    let rule = "{id: demo-env, summary: s, severity: error, target: container, fragments: true, when: 'true', \
        at: 'container.env[1].value', message: m, help: h, labels: [{at: container.readinessProbe, text: probe}]}";
    let env = "          env: [{name: A, value: a}, {name: DB, value: 'postgres://app:hunter2@db'}]\n";
    let manifest = deployment("shop", 60) + "            exec: {command: [x]}\n" + env;
    let rendered = manifest.replace("---\n", "---\n# Source: web/templates/shop.yaml\n");
    let project = project(&[(".rules/demo-env.yaml", rule), ("web/templates/shop.yaml", "")]);
    let [lines, excerpt] = [manifest, rendered].map(|input| {
        Run::of(scan_command(&project).args(["-", "--rule", "demo-env"]).write_stdin(input)).stdout
    });
    insta::assert_snapshot!(lines + "\n" + &excerpt);
}
