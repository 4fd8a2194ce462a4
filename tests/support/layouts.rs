//! Seeded Pods in random layouts, each with the data that it must have once [`RULES`] have been applied.

use serde_json::{Map, Value, json};

use super::project::Project;

/// Id, target, `each`, condition and fix: between them, every action that changes data.
const RULES: [[&str; 5]; 7] = [
    [
        "deep",
        "podSpec",
        "",
        "!podSpec.?securityContext.?seccompProfile.hasValue()",
        r#"set: podSpec.securityContext.seccompProfile.type, value: "'RuntimeDefault'""#,
    ],
    [
        "whole",
        "container",
        "",
        "container.?resources.?limits.?cpu.orValue('') != '1'",
        r#"set: container.resources, value: "{'limits': {'cpu': '1'}}""#,
    ],
    [
        "arg",
        "container",
        "",
        "!('on' in container.?args.orValue([]))",
        r#"append: container.args, value: "'on'""#,
    ],
    [
        "image",
        "container",
        "",
        "container.image != 'example.com/new:2'",
        r#"replace: container.image, value: "'example.com/new:2'""#,
    ],
    ["folder", "container", "", "has(container.workingDir)", "remove: container.workingDir"],
    ["hooks", "container", "", "has(container.lifecycle)", "remove: container.lifecycle"],
    ["variable", "container", "entry: 'container.?env'", "entry.name.startsWith('DROP')", "remove: entry"],
];
const BUILT_IN: &str = "dns-ndots-default,service-links-enabled,yaml-implicit-type";
const TEXTS: [&str; 6] = ["plain", "a # b", "x: [y]", "8080", "#!/bin/sh\n# no comment\n", "kept\n\n"];

pub struct Case {
    pub name: String,
    pub text: String,
    pub fixed: Value,
}

/// The project, the arguments that fix it, and its files under `k8s`.
pub fn project(seeds: std::ops::Range<u64>) -> (Project, Vec<String>, Vec<Case>) {
    let project = Project::new(&[]);
    let mut args = ["k8s", "--unsafe", "--rules-dir=rules", "--rule", BUILT_IN].map(String::from).to_vec();
    for [id, target, each, when, fix] in RULES {
        let at = if each.is_empty() { target } else { "entry" };
        let rule = format!(
            "id: {id}\nsummary: A test\nseverity: info\ntarget: {target}\neach: {{{each}}}\nwhen: >-\n  {when}\n\
             at: {at}\nmessage: m\nhelp: h\nfix: [{{{fix}}}]\n"
        );
        project.write(&format!("rules/{id}.yaml"), rule);
        args.push(format!("--rule={id}"));
    }
    let cases: Vec<_> = seeds.map(case).collect();
    cases.iter().for_each(|case| project.write(&case.name, &case.text));
    (project, args, cases)
}

fn case(seed: u64) -> Case {
    let mut dice = Dice(seed);
    let pod = pod(&mut dice, seed);
    let text = match dice.below(8) {
        0 => pod.to_string(),
        1 => format!("{pod:#}\n"),
        2 => format!("---\n{}\n", dice.flow(&pod, 0)),
        _ => dice.block(&pod, 0),
    };
    // After a block scalar the last line break is data.
    let text = if dice.below(4) == 0 && !text.contains('|') { text.trim_end() } else { &text };
    let text = text.replace('\n', dice.pick(&["\n", "\n", "\r\n"]));
    Case { name: format!("k8s/{seed}.yaml"), text, fixed: fixed(pod) }
}

fn pod(dice: &mut Dice, seed: u64) -> Value {
    let containers: Vec<_> = (0..=dice.below(2)).map(|number| container(dice, number)).collect();
    let spec = dice.map(
        json!({"containers": containers}),
        json!({
            "securityContext": [null, {}, {"runAsUser": 1}, {"seccompProfile": null}],
            "dnsConfig": [null, {}, {"options": []}, {"options": null}, {"options": [{"name": "edns0"}]}],
            "enableServiceLinks": [null],
        }),
    );
    dice.map(
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("p{seed}")}, "spec": spec}),
        json!({}),
    )
}

fn container(dice: &mut Dice, number: usize) -> Value {
    let env: Vec<_> = (0..dice.below(5))
        .map(
            |at| json!({"name": format!("{}{at}", dice.pick(&["DROP", "KEEP"])), "value": dice.pick(&TEXTS)}),
        )
        .collect();
    let optional = json!({
        "env": [env], "workingDir": ["/srv"], "args": [null, [], ["a", dice.pick(&TEXTS)]],
        "resources": [null, {}, {"requests": {"cpu": "1"}, "limits": {"cpu": "2"}}],
        "lifecycle": [{"postStart": {"exec": {"command": ["sh", dice.pick(&TEXTS)]}}}],
    });
    dice.map(json!({"name": format!("c{number}"), "image": "example.com/old:1"}), optional)
}

fn fixed(mut pod: Value) -> Value {
    let push = |list: &mut Value, item: Value| {
        *list = list.as_array().into_iter().flatten().cloned().chain([item]).collect()
    };
    let spec = &mut pod["spec"];
    spec["enableServiceLinks"] = false.into();
    spec["securityContext"]["seccompProfile"]["type"] = "RuntimeDefault".into();
    push(&mut spec["dnsConfig"]["options"], json!({"name": "ndots", "value": "2"}));
    for container in spec["containers"].as_array_mut().unwrap() {
        container["image"] = "example.com/new:2".into();
        container["resources"] = json!({"limits": {"cpu": "1"}});
        push(&mut container["args"], "on".into());
        container.as_object_mut().unwrap().retain(|key, _| key != "workingDir" && key != "lifecycle");
        if let Some(Value::Array(env)) = container.get_mut("env") {
            env.retain(|entry| !entry["name"].as_str().unwrap().starts_with("DROP"));
        }
    }
    pod
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 33) as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// All of `required` and some of `optional`, which gives choices, in any order.
    fn map(&mut self, required: Value, optional: Value) -> Value {
        let mut entries: Vec<_> = required.as_object().unwrap().clone().into_iter().collect();
        for (key, choices) in optional.as_object().unwrap() {
            entries
                .extend((self.below(3) > 0).then(|| (key.clone(), self.pick(choices.as_array().unwrap()))));
        }
        entries.sort_by_cached_key(|_| self.below(1000));
        Map::from_iter(entries).into()
    }

    /// Often nothing. Each is unique, and holds what would be syntax elsewhere.
    fn comment(&mut self) -> String {
        if self.below(5) == 0 { format!(" # note {} é, '}}", self.below(1 << 30)) } else { String::new() }
    }

    fn scalar(&mut self, value: &Value) -> String {
        let Some(text) = value.as_str().filter(|text| !text.contains('\n')) else { return value.to_string() };
        // A bare 8080 is a mistake, which a built-in rule quotes.
        let can_be_bare = text.len() > 1 && !text.contains(' ') || text == "a";
        match self.below(4) {
            0 => format!("'{text}'"),
            2.. if can_be_bare => text.to_owned(),
            _ => value.to_string(),
        }
    }

    fn flow(&mut self, value: &Value, column: usize) -> String {
        let Some(children) = children(value) else { return self.scalar(value) };
        let (is_spread, has_last_comma) = (self.below(2) == 0, self.below(3) == 0);
        let mut text = String::from(if value.is_array() { "[" } else { "{" });
        for (at, (key, child)) in children.iter().enumerate() {
            let comment = self.comment();
            if is_spread || !comment.is_empty() {
                text += &format!("{comment}\n{}", " ".repeat(column + 2));
            }
            text += &key.map(|key| format!("{key}: ")).unwrap_or_default();
            text += &self.flow(child, column + 2);
            text += if at + 1 < children.len() || has_last_comma { ", " } else { "" };
        }
        if is_spread {
            text += &format!("{}\n{}", self.comment(), " ".repeat(column + 1));
        }
        text + if value.is_array() { "]" } else { "}" }
    }

    /// Whole lines, of which the first has no indentation yet.
    fn block(&mut self, value: &Value, column: usize) -> String {
        let (mut text, indent) = (String::new(), " ".repeat(column));
        for (key, child) in children(value).unwrap() {
            if !text.is_empty() {
                let comment = self.comment();
                text += &if comment.is_empty() {
                    indent.clone()
                } else {
                    format!("{indent}{}\n{indent}", &comment[1..])
                };
            }
            text += &key.map_or("-".to_owned(), |key| format!("{key}:"));
            let is_block = children(child).is_some_and(|children| !children.is_empty()) && self.below(5) > 0;
            let step = self.pick(&[2, 2, 3, 4]);
            text += &match child {
                Value::String(lines) if lines.contains('\n') => {
                    let body: String = lines
                        .lines()
                        .map(|line| format!("{}\n", format!("{indent}  {line}").trim_end()))
                        .collect();
                    format!(" {}{}\n{body}", if lines.ends_with("\n\n") { "|+" } else { "|" }, self.comment())
                }
                Value::Null => format!("{}{}\n", self.pick(&["", " ~", " null"]), self.comment()),
                _ if !is_block => format!(
                    " {}{}\n{}",
                    self.flow(child, column + 2),
                    self.comment(),
                    self.pick(&["", "", "", "\n"])
                ),
                _ if key.is_none() && self.below(6) > 0 => {
                    " ".repeat(step - 1) + &self.block(child, column + step)
                }
                _ => {
                    let below = if child.is_array() && self.below(2) == 0 { column } else { column + step };
                    format!("{}\n{}{}", self.comment(), " ".repeat(below), self.block(child, below))
                }
            };
        }
        text
    }
}

fn children(value: &Value) -> Option<Vec<(Option<&str>, &Value)>> {
    match value {
        Value::Object(map) => Some(map.iter().map(|(key, child)| (Some(key.as_str()), child)).collect()),
        _ => Some(value.as_array()?.iter().map(|item| (None, item)).collect()),
    }
}
