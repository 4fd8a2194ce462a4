//! What keeps a user's rule true: the checks of `test`, names that win, places of errors, and the step limit.

use crate::own_rules::RULE;
use crate::support::pods::{GIT_REPO, STALE, deployment, git_repos};
use crate::support::{Project, Run, repository};

fn project(rule: &str) -> Project {
    Project::new(&[("policy/rule.yaml", rule), ("k8s/a.yaml", &deployment("shop", "hostname: one\n"))])
}

fn with_when(when: &str) -> String {
    RULE.replace("has(podSpec.hostname)", &serde_json::to_string(when).unwrap())
}

fn scan(project: &Project) -> Run {
    project.scan(&["k8s", "--rules-dir", "policy"])
}

#[track_caller]
fn assert_test(rule: &str, code: i32, parts: &[&str]) {
    let run = project(rule).run(&["test", "policy"]);
    assert!(
        run.code == code && parts.iter().all(|part| run.stdout.contains(part)),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(!parts.is_empty() || run.stdout.lines().count() == 1, "{}", run.stdout);
}

#[test]
fn test_fails_on_a_misspelt_field_and_names_the_nearest() {
    let or = |more: &str| with_when(&format!("has(podSpec.hostname) || {more}"));
    assert_test(
        &or("podSpec.?hostNetwrk.orValue(false)"),
        1,
        &["rule.yaml:5:", "`hostNetwrk`", "`hostNetwork`"],
    );
    assert_test(&or("containers.exists(c, has(c.imag))"), 1, &["`imag`", "did you mean `image`?"]);
    assert_test(&or("has(object.metadata.lables)"), 1, &["did you mean `labels`?"]);
    assert_test(
        &format!("{RULE}let:\n  unused: 1\n  typo: has(podSpec.hostPid)\nlabel: '{{{{ typo }}}}'\n"),
        1,
        &["rule.yaml:15:", "`hostPID`"],
    );
    assert_test(&or("has(podSpec.zzz)"), 1, &["dyn("]);
    assert_test(&or("has(dyn(podSpec).zzz)"), 0, &[]);
    // A custom workload may have any field.
    assert_test(&or("has(object.spec.canary)"), 0, &[]);
    assert_test(&or("has(object.spec.replicaz)"), 0, &["warning:", "`replicas`"]);
    assert_test(&or("named('example.com/Thing', 'a').exists(t, has(t.spec.anything))"), 0, &[]);
}

#[test]
fn test_fails_on_a_misspelt_kind_and_passes_one_that_may_be_custom() {
    let kinds = |more: &str| format!("{RULE}kinds: [Deployment, {more}]\n");
    assert_test(&kinds("StatefulSets, Daemonset"), 1, &["rule.yaml:13:21", "`StatefulSet`?", "`DaemonSet`?"]);
    assert_test(&kinds("NetworkPolicies"), 1, &["`NetworkPolicy`?"]);
    assert_test(&kinds("apps/Deploymnt"), 1, &["`Deployment`?"]);
    assert_test(&kinds("v1/Pod"), 1, &["`Pod`?"]);
    assert_test(&with_when("has(podSpec.hostname) || size(named('Servce', 'a')) > 0"), 1, &["`Service`?"]);
    let in_let =
        with_when("has(podSpec.hostname) || found") + "let:\n  found: size(inNamespace('Services')) > 0\n";
    assert_test(&in_let, 1, &["rule.yaml:14:10", "`Service`?"]);
    assert_test(&kinds("Rollout"), 0, &["warning:", "GROUP/Rollout"]);
    assert_test(
        &kinds("argoproj.io/Rollout, example.com/Pods, PodSecurityPolicy, KubeletConfiguration"),
        0,
        &[],
    );
}

#[test]
fn test_warns_of_a_field_that_may_be_absent() {
    let rule = |when: &str| {
        let head = with_when(when).replace("podSpec.hostname", "podSpec.securityContext");
        let head = head.split("examples:").next().unwrap().to_owned();
        head + "examples:\n  - podSpec: 'securityContext: {runAsNonRoot: false}  # <- warning'\n  \
                - podSpec: 'securityContext: {runAsNonRoot: true}'\n"
    };
    let unguarded = rule("podSpec.securityContext.runAsNonRoot != true");
    assert_test(
        &unguarded,
        0,
        &["rule.yaml:5:", "`securityContext` may be absent", "`runAsNonRoot` may be absent"],
    );
    assert_eq!(scan(&project(&unguarded)).code, 2);
    for guarded in [
        "!podSpec.?securityContext.?runAsNonRoot.orValue(true)",
        "has(podSpec.securityContext) && has(podSpec.securityContext.runAsNonRoot) && !podSpec.securityContext.runAsNonRoot",
        // Required fields need no guard.
        "podSpec.containers.exists(c, c.name != object.metadata.name) && !podSpec.?securityContext.?runAsNonRoot.orValue(true)",
    ] {
        assert_test(&rule(guarded), 0, &[]);
    }
}

#[test]
fn test_warns_of_a_repeated_name_which_still_loads() {
    assert_test(&format!("{RULE}let:\n  a: 1\n  a: 2\n"), 0, &["warning:", "rule.yaml:15:3", "repeated key"]);
}

#[test]
fn bare_test_also_tests_the_rules_of_the_config() {
    let project = project(&RULE.replace("called a'", "called b'"));
    project.write(".pitfalls.yaml", "ruleDirs: [policy]");
    let run = project.run(&["test"]);
    assert!(
        run.code == 1 && run.stdout.contains("FAIL no-hostname") && run.stdout.contains("1 failed"),
        "{}",
        run.stdout
    );
    project.write("policy/rule.yaml", "id: [");
    project.run(&["test"]).assert_refused(&["policy/rule.yaml:1:"]);
    project.write("other.yaml", "ruleDirs: [gone]");
    project.run(&["test", "--config", "other.yaml"]).assert_refused(&["no folder `gone`"]);
    assert_eq!(project.run(&["test", "--no-config"]).code, 0);
}

#[test]
fn a_users_rule_replaces_a_built_in_one_with_a_notice() {
    let project = project(&RULE.replace("no-hostname", GIT_REPO));
    project.write("k8s/a.yaml", deployment("shop", &format!("hostname: one\n{}", git_repos(&["code"]))));
    let (run, notice) = (scan(&project), "policy/rule.yaml replaces the built-in rule gitrepo-volume");
    assert_eq!(run.each(GIT_REPO, "/message"), ["every pod is called one"]);
    assert!(run.json()["notices"].as_array().unwrap().contains(&notice.into()));
    assert!(project.run(&["test", "policy"]).stdout.contains(notice));
    for command in [&["explain", GIT_REPO][..], &["rules"], &["policy"]] {
        let run = project.run(&[command, &["--rules-dir", "policy"]].concat());
        assert!(
            run.code == 0 && run.stdout.contains("A fixed hostname") && run.stderr.contains(notice),
            "{command:?}"
        );
    }
    project.write("policy/again.yaml", RULE.replace("no-hostname", GIT_REPO));
    scan(&project).assert_refused(&["policy/rule.yaml:1:5", "already taken by policy/again.yaml"]);
}

#[test]
fn a_folder_of_built_in_rules_can_be_tested_as_the_users() {
    let run = Project::new(&[]).run(&["test", repository("rules/dns").to_str().unwrap()]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_users_name_wins_and_the_built_in_rules_keep_their_meaning() {
    let when = "holder(1) == 2 && named('a', 'b') == 'ab' && live == 'mine' && stored == 3 && nodes == 4 && isInit == 5 \
                && containers == 1 && lists.size() == 2 && _in(1, 2) == 3 && table('api-lifecycle')[0].own == 'row'";
    let rule = with_when(when)
        + "let: {live: \"'mine'\", lists: lists.range(2)}\ndata: {stored: 3}\neach: {isInit: '[5]'}\n";
    let project = project(&rule);
    let terms = "holder(x): x + 1\nnamed(a, b): a + b\nnodes: 4\ncontainers: size(containers)\n_in(a, b): a + b\nkubeVersion: 0\n";
    project.write("policy/terms.yaml", terms);
    project.write("policy/api-lifecycle.tsv", "own\nrow\n");
    project.write(
        "k8s/old.yaml",
        "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: old}\n",
    );
    let run = scan(&project);
    assert_eq!(run.reported("no-hostname"), ["shop"], "{}", run.stdout);
    assert_eq!(run.reported("api-removed"), ["old"]);
}

#[test]
fn a_value_and_a_function_may_share_a_name() {
    let lets = "let: {version: \"version('1.2')\", image: 'podSpec.containers[0].image', label: \"label(object, 'a')\"}\n";
    let rule = with_when("version.minor() == 2 && image(image).name == 'app' && label == ''") + lets;
    assert_eq!(scan(&project(&rule)).reported("no-hostname"), ["shop"]);
}

#[test]
fn an_error_is_reported_at_its_own_line() {
    let arms = |arm: &str| format!("{RULE}arms:\n  - when: 'true'\n  - when: 'false'\n    {arm}\n");
    for (rule, parts) in [
        (arms("severity: {warning: 'true'}"), ["rule.yaml:16:5", "`otherwise`"]),
        (arms("severity: {error: warning, info: otherwise}"), ["rule.yaml:16:23", "unknown name `warning`"]),
        (arms("at: [podSpec, warning]"), ["rule.yaml:16:19", "unknown name `warning`"]),
        (arms("labels: [{at: podSpec, text: '{{ a }}'}]"), ["rule.yaml:16:35", "unknown name `a`"]),
        (arms("fix: [{set: podSpec.hostname}]"), ["rule.yaml:16:12", "`set` has the wrong"]),
        (arms("let: {y: n, n: warning}"), ["rule.yaml:16:20", "unknown name `warning`"]),
        (arms("let: {a: b, b: a}"), ["rule.yaml:16:20", "`a` is defined by itself"]),
        (arms("each: {no-hostname: '[]'}"), ["rule.yaml:16:12", "not a valid name"]),
        (
            RULE.replace("has(podSpec", "!has(podSpec"),
            ["rule.yaml:5:", "quote an expression that starts with `!`"],
        ),
        (format!("{RULE}kinds: [Pod, warning]\n"), ["rule.yaml:13:14", "no kind"]),
    ] {
        scan(&project(&rule)).assert_refused(&parts);
    }
    let project = project(RULE);
    project.write("policy/a/terms.yaml", "first: second(1)\nunrelated: \"'nope'\"\n");
    project.write("policy/b/terms.yaml", "other: 1\nsecond(x): nope\n");
    scan(&project).assert_refused(&["policy/b/terms.yaml:2:12", "unknown name `nope`"]);
}

#[test]
fn the_step_limit_stops_every_kind_of_work() {
    let doubling = |first: &str| {
        (1..=40).fold(format!("let:\n  l0: \"{first}\"\n"), |all, n| {
            all + &format!("  l{n}: '[l{0}, l{0}]'\n", n - 1)
        })
    };
    let big = "let: {big: lists.range(30000 + size(object.kind))}\n";
    for rule in [
        with_when("big.all(a, a in big)") + big,
        with_when("size(big.distinct()) > 0") + big,
        with_when("big.all(a, big.indexOf(a) >= 0)") + big,
        with_when("l40 == l40") + &doubling("[object.kind]"),
        with_when("lists.range(100000).exists(i, object.kind.matches('(a{100}){100}' + string(i)))"),
    ] {
        let run = scan(&project(&rule));
        assert!(run.code == 2 && run.stdout.contains("more steps than the limit"), "{rule}{}", run.stdout);
    }
    // Constants that hold each other are not written out while the rule loads, nor in a message.
    let run = scan(&project(&(RULE.replace("{{ podSpec.hostname }}", "{{ l40 }}") + &doubling("[1]"))));
    assert!(run.code == 2 && run.stdout.contains("more than 1000000 items"), "{}", run.stdout);
}

#[test]
fn searching_a_long_list_of_strings_for_each_of_its_items_stays_within_the_limit() {
    let names = "let: {names: 'lists.range(6000 + 0 * size(object.kind)).map(i, string(i % 5000))'}\n";
    let when = "names.all(n, n in names && !(n + 'x' in names) && names.indexOf(n + 'x') == -1 && names.indexOf(n) == int(n) \
                && names.lastIndexOf(n) == int(n) + (int(n) < 1000 ? 5000 : 0))";
    let run = scan(&project(&(with_when(when) + names)));
    assert_eq!(run.reported("no-hostname"), ["shop"], "{}", run.stdout);
}

#[test]
fn stale_exceptions_do_not_depend_on_examples() {
    let stale = |when: &str, more: &str| {
        let without_examples = with_when(when).split("examples:").next().unwrap().to_owned();
        let project = project(&(without_examples + more));
        project.write("k8s/a.yaml", deployment("shop", "hostname: one  # pitfalls: ignore no-hostname\n"));
        scan(&project).findings(STALE).len()
    };
    let or_subdomain = |when: &str, more| stale(&format!("has(podSpec.subdomain) || {when}"), more);
    let ranges = "data: {ranges: [{from: '1.31', fixed: '1.31.2'}]}";
    // These fire at some version.
    assert_eq!(or_subdomain("kubeVersion.atLeast('1.27.3') && kubeVersion.below('1.28')", ""), 0);
    assert_eq!(or_subdomain("size(affected(upgradeTo, ranges)) > 0", ranges), 0);
    // These fire at none.
    let never = "kubeVersion.below('1.28') && has(podSpec.nodeName)";
    assert_eq!(or_subdomain(never, ""), 1);
    assert_eq!(or_subdomain(never, "needs: [kubeVersion]"), 0);
    assert_eq!(stale(never, ""), 0);
}
