//! The errors of the real Helm and Kustomize: the cause and its place stay, and no value does.

use crate::support::{Project, have_programs};

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  a: CANARY1\n";

/// The scan fails, and its output holds `expected` and no marker, nor the start of one as bytes or in base64.
#[track_caller]
fn check(files: &[(&str, &str)], args: &[&str], expected: &str) {
    let run = Project::new(files).run(&[&["scan", "-o", "short"], args].concat());
    let output = run.stdout + &run.stderr;
    assert!(run.code == 2 && output.contains(expected), "{expected} is not in: {output}");
    assert!(
        !["CANARY", "canary", "67 65 78", "Q0FOQVJ", "654321"].iter().any(|marker| output.contains(marker)),
        "{output}"
    );
}

#[test]
fn kustomize_errors_quote_no_value() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let generator = |fields| format!("secretGenerator:\n- {{name: s, {fields}}}\n");
    let with_secret = |rest| format!("resources: [f.yaml]\n{rest}\n");
    let replacement = |source| {
        format!(
            "resources: [f.yaml]\nreplacements: [{{source: {{kind: Secret, {source}}}, targets: [{{select: {{}}, fieldPaths: [x]}}]}}]\n"
        )
    };
    let value = |text| SECRET.replace("CANARY1", text);
    let cases = [
        (
            generator("literals: ['password: CANARY] one', token=CANARY2]"),
            String::new(),
            "expected key=value",
        ),
        (generator("files: ['a=CANARY==']"), String::new(), "this entry: no such file"),
        (generator("literals: [a=CANARY], envs: [db.env]"), String::new(), "db.env"),
        (generator("literals: [a=CANARY], behavior: merge"), String::new(), "Name:\"s\""),
        (with_secret(""), value("*CANARY"), "unknown anchor"),
        (with_secret(""), value("{{CANARY}}"), "invalid map key"),
        (with_secret(""), value("!!int CANARY`x"), "as a !!int"),
        (with_secret(""), value("\"CANARY"), "line 5: found unexpected end of stream in File: f.yaml"),
        (
            with_secret(""),
            SECRET.replace("name: s", "annotations: {a: CANARY}"),
            "'f.yaml': missing metadata.name",
        ),
        (
            with_secret("patches: [{patch: 'a: \"CANARY`'}]"),
            SECRET.into(),
            "unable to parse SM or JSON patch",
        ),
        (with_secret("patches: [{path: p.yaml}]"), SECRET.into(), "p.yaml"),
        (
            with_secret("patches: [{patch: '[{\"op\": \"add\", \"path\": \"/a\", \"value\": \"CANARY\"}]'}]"),
            SECRET.into(),
            "must specify a target",
        ),
        (
            with_secret(
                "patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: [CANARY]}'}]",
            ),
            SECRET.into(),
            "expected MappingNode",
        ),
        (
            with_secret("patchesStrategicMerge: [\"kind: Secret\\nstringData: {a: CANARY}\"]"),
            SECRET.into(),
            "an inline patch",
        ),
        (
            with_secret("patchesJson6902: [{target: {kind: Secret, name: s}, patch: 'op: CANARY'}]"),
            SECRET.into(),
            "cannot unmarshal object",
        ),
        (replacement("fieldPath: stringData.a.b"), SECRET.into(), "replacement source"),
        (
            replacement("fieldPath: stringData.a, options: {delimiter: x, index: 4}"),
            SECRET.into(),
            "out of bounds",
        ),
        (
            "helmCharts: [{name: x, valuesInline: {a: CANARY}}]\n".into(),
            String::new(),
            "the chart x is not at hand",
        ),
        (
            "resources: ['file://user:CANARY@/nowhere//x?ref=v1&token=CANARY']\n".into(),
            String::new(),
            "nowhere",
        ),
        ("resource: [f.yaml]\n".into(), String::new(), "unknown field \"resource\""),
    ];
    for (kustomization, file, expected) in cases {
        let files = [("kustomization.yaml", &*kustomization), ("f.yaml", &file), ("p.yaml", "a: CANARY\n")];
        check(&files, &["-k", "."], expected);
    }
    let base = generator("literals: [a=CANARY, 'b: CANARY']");
    let files = [("kustomization.yaml", "resources: [base]\n"), ("base/kustomization.yaml", &base)];
    check(&files, &["-k", "."], "base/kustomization.yaml:2:34: problem");
    let project = Project::new(&[("kustomization.yaml", &generator("envs: [db.env]"))]);
    project.write("db.env", b"a=CANARY\xff\n");
    let output = project.run(&["scan", "-k", "."]).stdout;
    assert!(output.contains("[db.env]: a line has invalid utf8") && !output.contains("CANARY"), "{output}");
}

#[test]
fn helm_errors_quote_no_value() {
    if !have_programs(&["helm"]) {
        return;
    }
    let cases: [(&str, &str, &[&str], &str); 15] = [
        ("p: *CANARY", "", &[], "values.yaml"),
        ("p: !!int CANARY", "", &[], "cannot decode"),
        ("p: {{CANARY}}", "", &[], "invalid map key"),
        ("p: canary", "{{ range .Values.p }}{{ end }}", &[], "templates/t.yaml:1:16"),
        (
            "p: CANARY",
            "{{ fail (printf \"'p' is %s, too short\" .Values.p) }}",
            &[],
            "t.yaml:1:3): 'p' is ***, too short",
        ),
        ("db: {password: canary}", "{{ fail (cat \"weak:\" .Values.db.password) }}", &[], "weak: ***"),
        ("", "{{ fail (cat \"weak:\" (b64enc .Values.p)) }}", &["--set", "p=CANARY"], "weak: ***"),
        ("", "{{ fail (toJson .Values) }}", &["--values", "more.yaml"], "\"mode\":\"cluster\""),
        ("", "{{ required \"set 'db.password' first\" .Values.p }}", &[], "set 'db.password' first"),
        (
            "p: {a: CANARY}",
            "{{ b64enc .Values.p }}",
            &[],
            "wrong type for value; expected string; got map[string]interface {}",
        ),
        ("p: {a: canary}", "{{ eq .Values.p .Values.p }}", &[], "<eq .Values.p .Values.p>"),
        ("p: 'a{{ canary'", "{{ tpl .Values.p . }}", &[], "cannot parse template"),
        ("p: canary", "a: *{{ .Values.p }}", &[], "templates/t.yaml"),
        ("p: canary(", "{{ mustRegexMatch .Values.p \"a\" }}", &[], "missing closing"),
        ("", "", &["--set", "p=abc,CANARY"], "Helm cannot read --set"),
    ];
    for (values, template, args, expected) in cases {
        let files = [
            ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
            ("c/values.yaml", values),
            ("c/templates/t.yaml", template),
            ("more.yaml", "mode: cluster\ndb: {token: canary, dsn: CANARY-2}\n"),
        ];
        check(&files, &[&["c"], args].concat(), expected);
    }
}
