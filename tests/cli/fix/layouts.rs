//! The exact text that each action leaves.

use super::{HEAD, bytes, fix, marking, project, text, utf16};

/// Each pair is a document after its head, before and after. Each is tried with LF and with CRLF.
#[track_caller]
fn check(when: &str, action: &str, cases: &[(&str, &str)]) {
    let whole = |text: &str, line_break: &str| {
        let head = if text.contains("Thing") { "" } else { HEAD };
        format!("{head}{text}").replace('\n', line_break)
    };
    let project = project(when, action, "");
    let files = || (0..cases.len()).flat_map(|case| [(case, "\n"), (case, "\r\n")]).zip(0..);
    for ((case, line_break), number) in files() {
        project.write(&format!("k8s/{number}.yaml"), whole(cases[case].0, line_break));
    }
    let run = fix(&project, &["k8s", "--rule", "own"]);
    for ((case, line_break), number) in files() {
        let fixed = text(&project, &format!("k8s/{number}.yaml"));
        assert_eq!(fixed, whole(cases[case].1, line_break), "{}", run.stdout);
    }
}

#[test]
fn set_in_block_style() {
    check(
        "!object.?spec.?a.?b.hasValue()",
        r#"set: object.spec.a.b, value: "'on'""#,
        &[
            (
                "spec:\n  x: 1 # one\n# next\nz: 1\n",
                "spec:\n  x: 1 # one\n  a:\n    b: \"on\"\n# next\nz: 1\n",
            ),
            ("spec:\n    x: 1", "spec:\n    x: 1\n    a:\n        b: \"on\""),
            ("spec:\n  a: # later\n  x: 1\n", "spec:\n  a: # later\n    b: \"on\"\n  x: 1\n"),
            ("spec:\n  a: null # none\n", "spec:\n  a: # none\n    b: \"on\"\n"),
            ("spec:\n  a: {}\n", "spec:\n  a:\n    b: \"on\"\n"),
            ("spec:\n  a: { # empty\n  }\n", "spec:\n  a: # empty\n    b: \"on\"\n"),
            ("spec:\n  a:\n    b: ~\n", "spec:\n  a:\n    b: \"on\"\n"),
            ("spec:\n  a:\n    b:  # unset\n", "spec:\n  a:\n    b: \"on\"  # unset\n"),
            (
                "spec:\n  x:\n    y: 1\n    # z: 2\n",
                "spec:\n  x:\n    y: 1\n    # z: 2\n  a:\n    b: \"on\"\n",
            ),
            ("m: &m {x: 1}\nspec:\n  <<: *m\n", "m: &m {x: 1}\nspec:\n  <<: *m\n  a:\n    b: \"on\"\n"),
        ],
    );
}

#[test]
fn a_block_scalar_before_the_new_key_keeps_its_value() {
    check(
        "!has(object.spec.a)",
        "set: object.spec.a, value: '1'",
        &[
            ("spec:\n  x: |\n    t\n    # u\n\nz: 1\n", "spec:\n  x: |\n    t\n    # u\n  a: 1\n\nz: 1\n"),
            ("spec:\n  x: |+\n    t\n\n\nz: 1\n", "spec:\n  x: |+\n    t\n\n\n  a: 1\nz: 1\n"),
            ("spec:\n  x: |\n    t\n      \n", "spec:\n  x: |\n    t\n      \n  a: 1\n"),
            ("spec:\n  # about x\n  x: >\n    t", "spec:\n  a: 1\n  # about x\n  x: >\n    t"),
        ],
    );
}

#[test]
fn set_in_flow_style_and_json() {
    let json = r#""apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}"#;
    let compact = json.replace(' ', "");
    let kyaml = "---\n{\n  apiVersion: \"example.com/v1\",\n  kind: \"Thing\",\n  metadata: {name: \"a\"},\n";
    check(
        "!has(object.spec.a)",
        r#"set: object.spec.a, value: "[{'b': 'c'}]""#,
        &[
            ("spec: {x: 1} # one\n", "spec: {x: 1, a: [{b: c}]} # one\n"),
            ("spec: { x: '#}', }\n", "spec: { x: '#}', a: [{b: c}], }\n"),
            ("spec: {a: , x: 1}\n", "spec: {a: [{b: c}] , x: 1}\n"),
            ("spec: {x: 1 # one\n  }\n", "spec: {x: 1, a: [{b: c}] # one\n  }\n"),
            (
                &format!(r#"{{{compact},"spec":{{}}}}"#),
                &format!(r#"{{{compact},"spec":{{"a":[{{"b":"c"}}]}}}}"#),
            ),
            (
                &format!("{{\n\t{json},\n\t\"spec\": {{\n\t\t\"x\": 1\n\t}}\n}}\n"),
                &format!(
                    "{{\n\t{json},\n\t\"spec\": {{\n\t\t\"x\": 1,\n\t\t\"a\": [\n\t\t\t{{\n\t\t\t\t\"b\": \"c\"\n\
                     \t\t\t}}\n\t\t]\n\t}}\n}}\n"
                ),
            ),
            (
                &format!("{kyaml}  spec: {{\n    x: 1, # one\n  }},\n}}\n"),
                &format!(
                    "{kyaml}  spec: {{\n    x: 1, # one\n    a: [{{\n      b: \"c\",\n    }}],\n  }},\n}}\n"
                ),
            ),
        ],
    );
}

#[test]
fn append_follows_the_list_style() {
    check(
        "!object.?spec.?l.orValue([]).exists(item, has(item.k))",
        r#"append: object.spec.l, value: "{'k': '2'}""#,
        &[
            ("spec:\n  l:\n  - a: 1\n  x: 1\n", "spec:\n  l:\n  - a: 1\n  - k: \"2\"\n  x: 1\n"),
            ("spec:\n  l:\n    -   a: 1\n", "spec:\n  l:\n    -   a: 1\n    -   k: \"2\"\n"),
            ("spec:\n  m:\n  - 1\n", "spec:\n  m:\n  - 1\n  l:\n  - k: \"2\"\n"),
            ("spec:\n  l: [] # none\n", "spec:\n  l: # none\n    - k: \"2\"\n"),
            ("spec:\n  l: [{a: 1}]\n", "spec:\n  l: [{a: 1}, {k: \"2\"}]\n"),
            ("spec:\n  l: [{\n    a: 1\n  }]\n", "spec:\n  l: [{\n    a: 1\n  }, {\n    k: \"2\"\n  }]\n"),
        ],
    );
}

#[test]
fn replace_keeps_the_quotes() {
    check(
        "object.spec.a != 'new'",
        r#"replace: object.spec.a, value: "'new'""#,
        &[
            ("spec:\n  a:   old  # c\n", "spec:\n  a:   new  # c\n"),
            ("spec:\n  a: 'old'\n", "spec:\n  a: 'new'\n"),
            ("spec: {a: \"old\"}\n", "spec: {a: \"new\"}\n"),
            ("spec:\n  a: &unused old\n", "spec:\n  a: &unused new\n"),
            ("spec:\n  a: >- # c\n    old\n  x: 1\n", "spec:\n  a: new # c\n  x: 1\n"),
        ],
    );
    check(
        "object.spec.a == 644",
        "replace: object.spec.a, text: '0644'",
        &[("spec: {a: 644}", "spec: {a: 0644}")],
    );
}

#[test]
fn remove_keeps_every_comment_and_leaves_no_null() {
    check(
        "has(object.spec.a)",
        "remove: object.spec.a",
        &[
            ("spec:\n  # above\n  a: 1\n  x: 1\n", "spec:\n  # above\n  x: 1\n"),
            ("spec:\n  a: 1 # beside\n  x: 1\n", "spec:\n  # beside\n  x: 1\n"),
            (
                "spec:\n  x: 1\n  a: # 1\n    # 2\n    b: '#' # 3\n    c: |\n      # no\n",
                "spec:\n  x: 1\n  # 1\n  # 2\n  # 3\n",
            ),
            ("spec:\n  x: 1\n  a: 1", "spec:\n  x: 1"),
            ("spec:\n  x: |+\n    t\n  a: 1\n\nz: 1\n", "spec:\n  x: |+\n    t\nz: 1\n"),
            ("spec:\n  a: 1\n", "spec: {}\n"),
            ("spec: # 1\n  a: 1 # 2\n", "spec: {} # 1\n# 2\n"),
            ("spec: {a: 1, x: 1}\n", "spec: {x: 1}\n"),
            ("spec: {x: 1, a: 1}\n", "spec: {x: 1}\n"),
            ("spec: {a: 1}\n", "spec: {}\n"),
            ("spec: {\n  x: 1, # 1\n  a: 1 # 2\n}\n", "spec: {\n  x: 1 # 1\n  # 2\n}\n"),
            ("spec: {\n  a: 1,\n  x: 1,\n}\n", "spec: {\n  x: 1,\n}\n"),
        ],
    );
}

#[test]
fn remove_in_lists() {
    check(
        "has(object.spec[0].a)",
        "remove: 'object.spec[0].a'",
        &[
            ("spec:\n- a: 1\n  x: 1\n", "spec:\n- x: 1\n"),
            ("spec:\n- a: 1 # c\n  x: 1\n", "spec:\n- # c\n  x: 1\n"),
            ("spec:\n- a: 1\n\n  # c\n  x: 1\n", "spec:\n-\n\n  # c\n  x: 1\n"),
            ("spec:\n- a: 1\n", "spec:\n- {}\n"),
        ],
    );
    check(
        "'a' in object.spec",
        r#"remove: "object.spec.filter(item, item == 'a')[0]""#,
        &[
            ("spec:\n- a\n- x\n- a # c\n", "spec:\n- x\n# c\n"),
            ("spec:\n- a\n- a\n", "spec: []\n"),
            ("spec: [a, x, a]", "spec: [x]"),
        ],
    );
}

#[test]
fn the_reader_s_remarks_are_fixed() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n";
    let project = marking(format!("{map}  on: 010 # c\n  k: v # first\n  k: v\n...\n# next\n{map}  k: v\n"));
    project.write("b.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}");
    fix(&project, &["a.yaml", "b.yaml", "--unsafe", "--kube-version", "1.32"]);
    let fixed = format!("{map}  \"on\": \"010\" # c\n  # first\n  k: v\n...\n---\n# next\n{map}  k: v\n");
    assert_eq!(text(&project, "a.yaml"), fixed);
    assert!(text(&project, "b.yaml").starts_with("---\n{apiVersion"));
}

#[test]
fn a_config_in_a_literal_block_is_edited_where_it_lies() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  kubelet: |\n    \
               apiVersion: kubelet.config.k8s.io/v1beta1\n    kind: KubeletConfiguration # c\n";
    let project = project("true", "refuse: replaced below", format!("{map}  other: x\n"));
    let rest = "kinds: [KubeletConfiguration]\nfix: [{set: object.logging.format, value: \"'json'\"}]";
    project.write("rules/own.yaml", super::rule("own", "info", "!has(object.logging)", rest));
    let quoted = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n\
                  data: {k: \"apiVersion: kubelet.config.k8s.io/v1beta1\\nkind: KubeletConfiguration\"}\n";
    project.write("b.yaml", quoted);
    let run = fix(&project, &["a.yaml", "b.yaml"]);
    assert_eq!(text(&project, "a.yaml"), format!("{map}    logging:\n      format: json\n  other: x\n"));
    assert_eq!(text(&project, "b.yaml"), quoted);
    assert!(run.stdout.contains("literal block"), "{}", run.stdout);
}

#[test]
fn a_byte_order_mark_and_line_ends_stay() {
    for end in ["\r\n", "\r"] {
        let saved = |spec| format!("\u{feff}# 日本 🦀 é\n{HEAD}spec:\n  {spec}\n").replace('\n', end);
        let project = marking(saved("x: é"));
        fix(&project, &["a.yaml"]);
        assert_eq!(text(&project, "a.yaml"), saved("x: é\n  done: true"));
    }
}

#[test]
fn a_file_that_is_not_utf8_is_refused() {
    let manifest = format!("{HEAD}spec: {{x: 1}}\n");
    let latin1 = [b"# \xE9\n", manifest.as_bytes()].concat();
    for content in [utf16(&manifest, u16::to_le_bytes), utf16(&manifest, u16::to_be_bytes), latin1] {
        let project = marking(&content);
        for args in [&["fix", "a.yaml"][..], &["fix", "a.yaml", "--diff"]] {
            let run = project.run(args);
            assert!(
                run.code == 2 && run.stderr.contains("a.yaml: not fixed: the file is not UTF-8"),
                "{}",
                run.stderr
            );
            assert_eq!(bytes(&project, "a.yaml"), content);
        }
    }
}
