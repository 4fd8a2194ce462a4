//! Masking leaves alone what a reader needs.

use crate::support::Project;

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: db, labels: {secret: shown-1}}
spec:
  tolerations: [{key: shown-2}]
  topologySpreadConstraints: [{topologyKey: shown-3}]
  volumes: [{name: tls, secret: {secretName: shown-4}}]
  containers:
    - name: postgres
      image: bitnami/postgres:16
      args: [--token-file=/shown-5, --host, shown-6]
      env:
        - {name: POSTGRES_PASSWORD, value: postgres}
        - {name: ALLOW_EMPTY_PASSWORD, value: yes}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: shown-7, key: shown-8}}}
        - {name: TOKEN_URL, value: 'https://login.example.com/token'}
";

#[test]
fn names_keys_and_hosts_stay() {
    let rule = "{id: all, summary: s, severity: info, target: object, when: 'true', at: object, message: '{{ object }}', help: h}";
    let project = Project::new(&[("pod.yaml", POD), ("rules/all.yaml", rule)]);
    let run = project.scan(&["pod.yaml", "--rules-dir", "rules"]);
    let said =
        |rule| run.findings(rule)[0]["message"].to_string() + run.findings(rule)[0]["help"].as_str().unwrap();
    assert!((1..=8).all(|number| said("all").contains(&format!("shown-{number}"))), "{}", said("all"));
    assert!(said("all").contains("name=POSTGRES_PASSWORD, value=***"), "{}", said("all"));
    assert!(said("dns-external-host-search").contains("login.example.com"));
    assert!(said("yaml-implicit-type").contains("yes is read as"));
    assert!(!said("bitnami-image").contains("***"));
    let text = project.run(&["scan", "pod.yaml"]).stdout;
    assert!(
        text.contains("image: bitnami/postgres:16") && text.contains("https://login.example.com/***"),
        "{text}"
    );
}

#[test]
fn a_mask_does_not_tell_the_length() {
    let rule = "{id: all, summary: s, severity: info, target: object, kinds: [Secret], when: 'true', at: object, \
        message: \"{{ object.stringData }} {{ 'is ' + object.stringData.a }}\", help: h}";
    let [short, long] = ["x1".to_owned(), "x1".repeat(30)].map(|password| {
        let twice = format!("        - name: PASSWORD\n          value: {password}\n        - {{value: {password}, name: PASSWORD}}\n");
        let secret = format!("---\napiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{a: {password}}}\n");
        let project = Project::new(&[("pod.yaml", &format!("{POD}{twice}{secret}")), ("rules/all.yaml", rule)]);
        project.run(&["scan", "pod.yaml", "--rules-dir", "rules", "--rule", "env-duplicate,all"]).stdout
    });
    assert!(short.contains("value: ***") && short.contains("a=*** is ***"), "{short}");
    assert_eq!(short, long);
}
