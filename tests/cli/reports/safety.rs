//! Text from a manifest stays text, and a Secret's values stay unseen.

use serde_json::json;

use super::*;

const HOSTILE: &str =
    "\n::error::x\r\n##[error]y \x1b[2J \u{9b} \u{202e} \u{ffff} ]]></failure>|<img src=x> [a](b) {0} %0A";

#[test]
fn hostile_text_acts_in_no_format() {
    let annotations = json!({"flag": "error", "says": HOSTILE});
    let metadata = json!({"name": HOSTILE, "namespace": HOSTILE, "annotations": annotations});
    let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
    let name = if cfg!(unix) { "::error,a\n##[error].json" } else { "##[error].json" };
    let commented = flagged("Pod", "p", "error # ##[error] \u{202e}");
    let project = project(&[
        (name, &manifest.to_string().replace('\u{ffff}', "\\uffff").replace('\u{9b}', "\\u009b")),
        ("b.yaml", &commented),
    ]);
    for format in FORMATS {
        let run = scan(&project, &[name, "b.yaml", "::missing ##[x]", "-o", format]);
        let out = &run.stdout;
        assert!(out.contains("ConfigMap") && out.contains("missing"), "{format}: {out}{}", run.stderr);
        assert!(
            !out.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']) && !out.contains("##["),
            "{format}: {out}"
        );
        let commands = out.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if format == "github" { 3 } else { 0 }, "{format}: {out}");
        match format {
            "json" => assert!(run.reported("demo-flag").contains(&HOSTILE.to_owned())),
            "sarif" => {
                let message = run.json()["runs"][0]["results"][0]["message"].to_string();
                assert!(message.contains("{{0}}") && !message.contains("[a](b)"), "{message}");
            }
            "gitlab" => assert_eq!(run.json().as_array().unwrap().len(), 3),
            "junit" => drop(roxmltree::Document::parse(out).unwrap()),
            "github" => assert!(out.contains("%250A") && !out.contains("error,a\\n##\\[error].json,")),
            "markdown" => assert!(!out.contains("<img") && !out.contains("[a](b)") && out.contains("\\|")),
            "openreports" => assert_eq!(hosts::documents(out).len(), 1),
            _ => {}
        }
    }
}

#[test]
fn no_format_shows_a_value_of_a_secret() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"key": "hunter2"},
        "metadata": {"name": "s", "annotations": {"flag": "error"}}});
    let neighbour = json!({"metadata": {"annotations": {"flag": "error"}, "name": "n"}, "apiVersion": "v1", "kind": "Pod"});
    let nested = json!({"apiVersion": "example.com/v1", "kind": "Bundle", "metadata": neighbour["metadata"], "object": secret});
    let inputs = [
        json!({"apiVersion": "v1", "kind": "List", "items": [secret, neighbour, secret]}).to_string(),
        format!("{secret}{neighbour}"),
        nested.to_string(),
        format!("---\n# Source: web/templates/secret.yaml\n{secret}"),
        // Without `---` the two are one document, and the later kind wins.
        format!(
            "apiVersion: v1\nkind: Secret\ndata: {{key: hunter2}}\n{}data: {{a: b}}\n",
            &flagged("ConfigMap", "c", "error")[4..]
        ),
        flagged("Secret", "s", "error") + "stringData:\n  key: hunter2\n  key: hunter2\n",
        flagged("Secret", "s", "error") + "stringData: {key: hunter2}\n...\nkey: hunter2\n",
        flagged("Secret", "s", "error") + "stringData: {key: \"hunter2\n",
    ];
    for input in inputs {
        let project = project(&[("input.yaml", &input)]);
        // Only text draws source; the other formats hold no more than JSON does.
        for format in ["text", "json"] {
            // The built-in rules run too: those on the source text point into Secrets.
            let run = project.run(&["scan", "input.yaml", "--rules-dir", ".rules", "--all", "-o", format]);
            assert!(run.code != 0 && run.stdout.contains(".yaml"), "{format} of {input}");
            assert!(
                !(run.stdout.clone() + &run.stderr).contains("hunter2"),
                "{format} of {input}:\n{}",
                run.stdout
            );
        }
    }
}
