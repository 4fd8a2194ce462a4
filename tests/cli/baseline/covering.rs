//! Which findings an entry covers.

use super::fixtures::*;
use crate::support::pods::{CAP, GIT_REPO, deployment, git_repos, prefixed_capabilities, with_git_repo};
use crate::support::{Project, assert_has};

const NOTHING: [&str; 0] = [];

fn dropping(capabilities: &str) -> String {
    container(&format!("securityContext: {{capabilities: {{drop: [{capabilities}]}}}}"))
}

#[test]
fn moving_things_makes_nothing_new() {
    let shop = |containers| deployment("shop", &prefixed_capabilities(containers));
    let project = baselined(&[("a.yaml", &format!("{}---\n{}", shop(&["a", "b"]), with_git_repo("db")))]);
    let db = with_git_repo("db").replace("volumes:\n", "volumes:\n        - {name: new, emptyDir: {}}\n");
    project.write("a.yaml", format!("# moved\n\n{db}---\n{}", shop(&["b", "a"])));
    let run = project.scan(&["."]);
    assert_eq!((run.code, run.count("baselined"), run.count("resolved")), (0, 3, 0));
    assert_eq!(project.scan(&[".", "--no-baseline"]).code, 1);
}

#[test]
fn a_second_finding_in_one_object_is_new_and_it_is_the_one_reported() {
    let shop = |volumes, dropped| {
        let containers = prefixed_capabilities(&["app"]).replace("CAP_CHOWN", dropped);
        deployment("shop", &(git_repos(volumes) + &containers))
    };
    let project = baselined(&[("a.yaml", &shop(&["code"], "CAP_CHOWN"))]);
    project.write("a.yaml", shop(&["more", "code"], "CAP_KILL, CAP_CHOWN"));
    let run = project.scan(&["."]);
    assert_eq!(run.each(GIT_REPO, "/field"), ["spec.template.spec.volumes[0].gitRepo"]);
    assert_eq!(
        run.each(CAP, "/field"),
        ["spec.template.spec.containers[0].securityContext.capabilities.drop[0]"]
    );
    assert_eq!(new_after(&dropping("CAP_CHOWN"), &dropping("CAP_CHOWN, CAP_CHOWN")), [CAP]);
}

#[test]
fn a_finding_that_became_more_severe_is_new() {
    assert_eq!(new_after(&probe(10), &probe(300)), [PROBE]);
    assert_eq!(new_after(&probe(300), &probe(10)), NOTHING);
}

#[test]
fn what_an_upgrade_makes_worse_is_new() {
    let project = Project::new(&[("a.yaml", &with_git_repo("shop"))]);
    write(&project, &[".", "--kube-version", "1.32"]);
    assert_eq!(check(&project, &[".", "--kube-version", "1.31"]).code, 0);
    let run = check(&project, &[".", "--kube-version", "1.32", "--upgrade-to", "1.33"]);
    assert_eq!((run.code, run.each(GIT_REPO, "/severity")), (1, vec!["error".into()]));
}

#[test]
fn another_value_of_the_field_is_new() {
    assert_eq!(new_after(&dropping("CAP_CHOWN"), &dropping("CAP_KILL")), [CAP]);
    let cloning = |keys| with_git_repo("shop").replace("{repository: r}", keys);
    let before = cloning("{repository: r, directory: d}");
    assert_eq!(new_after(&before, &cloning("{directory: d, repository: r}")), NOTHING);
    assert_eq!(new_after(&before, &cloning("{repository: other, directory: d}")), [GIT_REPO]);
}

#[test]
fn a_binding_to_another_role_is_new() {
    assert_eq!(
        new_after(&anonymous_binding("metrics-reader"), &anonymous_binding("cluster-admin")),
        [ANONYMOUS]
    );
}

#[test]
fn hosts_may_be_swapped_or_deleted_but_not_added() {
    let before = calling(&["payments", "mail"]);
    assert_eq!(new_after(&before, &calling(&["mail", "payments"])), NOTHING);
    assert_eq!(new_after(&before, &calling(&["mail"])), NOTHING);
    assert_eq!(new_after(&before, &calling(&["payments", "mail", "ads"])), [HOSTS]);
}

#[test]
fn an_image_may_get_another_tag() {
    let running = |image| container(&format!("image: '{image}'"));
    let before = running("k8s.gcr.io/pause:3.1");
    assert_eq!(new_after(&before, &running("k8s.gcr.io/pause:3.9@sha256:ab")), NOTHING);
    assert_eq!(new_after(&before, &running("k8s.gcr.io/etcd:3.1")), ["frozen-registry"]);
}

#[test]
fn a_finding_on_a_whole_container_or_a_missing_field_survives_edits_around_it() {
    for at in ["container", "container.resources.limits"] {
        let rule = format!(
            "{{id: own, summary: s, severity: error, target: container, when: 'true', at: {at}, message: m, help: h}}"
        );
        let project = Project::new(&[("rules/own.yaml", &rule), ("a.yaml", &container("args: [a]"))]);
        write(&project, &["a.yaml", "--rules-dir", "rules"]);
        project.write("a.yaml", container("args: [b], image: app:2"));
        let run = check(&project, &["a.yaml", "--rules-dir", "rules"]);
        assert_eq!((run.code, run.count("baselined")), (0, 1), "{at}");
    }
}

#[test]
fn entries_that_share_a_key_are_given_out_so_that_all_findings_are_covered() {
    let rule = "{id: own, summary: s, severity: error, target: object, each: {group: object.groups}, at: group, \
                objectsTo: group, message: m, help: h}";
    let thing = |groups| {
        format!("{{apiVersion: example.com/v1, kind: Thing, metadata: {{name: a}}, groups: {groups}}}")
    };
    let project = Project::new(&[("rules/own.yaml", rule), ("a.yaml", &thing("[[a, b], [a, c]]"))]);
    let args = ["a.yaml", "--rules-dir", "rules"];
    write(&project, &args);
    // `[a]` fits both entries, and must leave the other finding its only one.
    for (groups, new) in [("[[a], [b]]", 0), ("[[a], [c]]", 0), ("[[b], [a, b]]", 1), ("[[a], [b], [c]]", 1)]
    {
        project.write("a.yaml", thing(groups));
        assert_eq!(check(&project, &args).findings("own").len(), new, "{groups}");
    }
}

#[test]
fn an_entry_still_holds_when_its_rule_starts_to_declare_what_it_objects_to() {
    let rule =
        "id: own\nsummary: s\nseverity: error\ntarget: container\nat: container.image\nmessage: m\nhelp: h\n";
    let project = Project::new(&[("rules/own.yaml", rule), ("a.yaml", &container("args: []"))]);
    write(&project, &["a.yaml", "--rules-dir", "rules"]);
    project.write("rules/own.yaml", format!("{rule}objectsTo: image(container.image).path\n"));
    assert_eq!(check(&project, &["a.yaml", "--rules-dir", "rules"]).count("baselined"), 1);
}

#[test]
fn the_summary_counts_the_entries_that_are_resolved() {
    let project = baselined(&[
        ("a.yaml", &dropping("CAP_CHOWN, CAP_KILL")),
        ("b.yaml", &with_git_repo("b")),
        ("c.yaml", &probe(10)),
        ("d.yaml", &with_git_repo("d")),
    ]);
    project.write("a.yaml", dropping("CAP_KILL"));
    std::fs::remove_file(project.path("b.yaml")).unwrap();
    project.write("c.yaml", probe(300));
    let run = project.scan(&["."]);
    assert_eq!([run.count("resolved"), run.count("baselined"), run.count("warnings")], [2, 2, 1]);
    for format in ["text", "markdown"] {
        assert_has(
            &project.run(&["scan", ".", "-o", format]).stdout,
            "2 entries of the baseline are resolved",
        );
    }

    // None of these could have found the finding in a.yaml.
    for args in [&["d.yaml"][..], &["a.yaml", "--rule", GIT_REPO], &["a.yaml", "--kube-version", "1.34"]] {
        assert_eq!(project.scan(args).count("resolved"), 0, "{args:?}");
    }
    project.write("a.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n");
    assert_eq!(project.scan(&["a.yaml"]).count("resolved"), 0);
}
