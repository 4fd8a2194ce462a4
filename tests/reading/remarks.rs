//! What kubectl does in silence, and what the reader does to Secrets and embedded configs.

use kubectl_pitfalls::model::{Input, Site};
use kubectl_pitfalls::source::files;

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n";
const JSON: &str = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}"#;

fn read(text: &str) -> Input {
    files::read_text("input", text, &Default::default())
}

fn marked(site: &Site) -> &str {
    site.source.text.as_ref().unwrap().slice(site.span().unwrap())
}

/// The kind and the marked text, then `=` and what it becomes, and `!` if it can be fixed.
fn remarks(text: &str) -> Vec<String> {
    let input = read(text);
    let describe = |remark: &kubectl_pitfalls::model::Remark| {
        let becomes = if remark.becomes.is_empty() { String::new() } else { format!(" ={}", remark.becomes) };
        format!(
            "{} {}{becomes}{}",
            remark.kind.name(),
            marked(&remark.site),
            if remark.is_fixable { " !" } else { "" }
        )
    };
    input.remarks.iter().map(describe).collect()
}

#[test]
fn each_silent_change_leaves_a_remark() {
    for (tail, expected) in [
        (
            "data: {a: NO, b: 1.10, c: 'no', d: !!str 1, e: ~}",
            &["retyped-value a: NO =false", "retyped-value b: 1.10 =1.1"][..],
        ),
        ("data: {on: a, 0777: b, 8080: c, 'off': d}", &["retyped-key on =true", "retyped-key 0777 =511"]),
        ("data: {a: x, 'a': x, b: x, b: z}", &["duplicate-key 'a': x !", "duplicate-key b: z"]),
        ("data: {a: x, b: x, <<: {a: z, b: x}}", &["merge-override a: x"]),
        ("data: {<<: {a: z}, a: x}", &[]),
        ("data: {a: x, <<: [{a: x}, {a: z}]}", &[]),
        ("data: {a: 1, a: 2}\ndata: {}", &["duplicate-key data"]),
        (
            "kind: ConfigMap\nmetadata: {name: d}",
            &["duplicate-key kind: ConfigMap", "duplicate-key metadata"],
        ),
        ("... # c\n\n# d\nlost: [\n", &["dropped-content lost: ["]),
        ("...\n# c\n...\n", &[]),
    ] {
        assert_eq!(remarks(&format!("{CONFIG_MAP}{tail}")), expected, "{tail}");
    }
}

#[test]
fn json_is_a_stream_only_from_the_first_character_on() {
    assert_eq!(remarks(&format!("{JSON}\n{JSON}{JSON}")), [""; 0]);
    for (head, between) in [("# c\n", "\n"), ("---\n", " "), ("---\n", "")] {
        assert_eq!(remarks(&format!("{head}{JSON}{between}{JSON}")), [format!("dropped-content {JSON}")]);
    }
    assert_eq!(remarks(&format!("{JSON}\n---\n{JSON}")), ["not-json - !"]);
    // A leading `---` would lose the second object.
    assert_eq!(remarks(&format!("{JSON}\n{CONFIG_MAP}")), ["not-json a"]);
}

/// As `cat` joins files that were saved on Windows. kubectl too reads one such mark, and no more.
#[test]
fn a_byte_order_mark_between_json_values_is_read_or_named() {
    for between in ["\u{feff}", "\n\u{feff}", "\r\n\u{feff}\r\n"] {
        let input = read(&format!("{JSON}{between}{JSON}"));
        assert_eq!((input.objects.len(), input.problems.len()), (2, 0), "{between:?}");
        let input = read(&format!("{JSON}\n{JSON}{between}{JSON}"));
        assert_eq!(input.objects.len(), 2);
        assert!(input.problems[0].message.contains("byte order mark"), "{}", input.problems[0].message);
    }
}

#[test]
fn text_fields_keep_what_is_written() {
    let input = read(&format!("{CONFIG_MAP}data: {{a: &v 1.10, b: *v}}"));
    assert_eq!(
        input.objects[0].node().get("data").unwrap().to_json(),
        serde_json::json!({"a": "1.10", "b": "1.10"})
    );
}

#[test]
fn a_custom_resource_has_text_fields_in_metadata_and_pod_templates_only() {
    let rollout = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata: {name: 1}\nspec:
  selector: {matchLabels: {a: 2}}
  template: {metadata: {labels: {a: 3}}, spec: {containers: [{name: c, args: [4]}]}}";
    assert_eq!(remarks(rollout), ["retyped-value name: 1 =1", "retyped-value a: 3 =3", "retyped-value 4 =4"]);
    let schema = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: c}\n\
                  spec: {versions: [{schema: {openAPIV3Schema: {properties: {matchLabels: {nullable: true}}}}}]}";
    assert_eq!(remarks(schema), [""; 0]);
}

#[test]
fn a_secrets_values_are_overwritten() {
    let input = read(
        "apiVersion: v1\nkind: Secret\nstringData: {a: hunter2, b: 73519}\nmetadata:\n  name: s\n  annotations:\n    \
         kubectl.kubernetes.io/last-applied-configuration: hunter2\n",
    );
    let secret = input.objects[0].node();
    assert_eq!(
        secret.get("stringData").unwrap().to_json(),
        serde_json::json!({"a": "*******", "b": "*****"})
    );
    assert!(
        secret.written_descendants().all(|node| !node.is_scalar() || !node.spelling().contains("hunter"))
    );
    assert_eq!((input.remarks[0].text.as_str(), input.remarks[0].becomes.as_str()), ("*****", "a number"));
}

#[test]
fn an_embedded_config_is_an_object_that_points_into_its_holder() {
    let config = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 7\n";
    let block = config.replace('\n', "\n    ");
    for (value, mark) in [
        (format!("|\n    {block}"), "maxPods: 7"),
        (format!("|\n    ---\n    {block}"), "maxPods: 7"),
        (format!("|\n    a: 1\n    ---\n    {block}"), "k"),
        (format!("\n    {config:?}"), "k"),
    ] {
        let input = read(&format!("{CONFIG_MAP}data:\n  k: {value}"));
        let config = &input.objects[1];
        assert_eq!(marked(&Site::of(config, config.node().get("maxPods").unwrap().id())), mark, "{value}");
    }
}
