//! Embeds the files under rules/, so that a new rule needs no list edited.
//!
//! Each also goes in as JSON, which is far quicker to parse than YAML, and in parts: a scan reads every rule's header,
//! the conditions of those that it runs, all the logic of those that fire, and rarely a note. The CEL goes in parsed.

#[path = "src/rule/cel/syntax.rs"]
mod syntax;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use indexmap::IndexSet;
use serde_json::Value;

type Map = serde_json::Map<String, Value>;

const TERMS: &str = "/terms.yaml";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let (out, mut files) = (PathBuf::from(env::var("OUT_DIR")?), Vec::new());
    collect(Path::new("rules"), &mut files)?;
    files.sort();
    let mut embedded = Vec::new();
    for file in files {
        let path = file.to_string_lossy().replace('\\', "/");
        // The YAML under rules/data is no rule. The code embeds it as JSON, which is quicker to parse.
        if let Some(name) = path.strip_prefix("rules/data/").and_then(|name| name.strip_suffix(".yaml")) {
            let data: Value =
                serde_yaml::from_str(&fs::read_to_string(&file)?).map_err(|it| format!("{path}: {it}"))?;
            fs::write(out.join(format!("{name}.json")), data.to_string())?;
        } else if path.ends_with(".tsv") || path.ends_with(".yaml") {
            let text = fs::read_to_string(&file)?;
            // A file that does not parse is reported with its line when the rules are loaded.
            let keys = serde_yaml::from_str::<Map>(&text).ok();
            embedded.push((path, text, keys));
        }
    }
    let files_of_terms = embedded.iter().filter(|(path, ..)| path.ends_with(TERMS));
    let terms: Map = files_of_terms.flat_map(|(.., keys)| keys.clone().unwrap_or_default()).collect();
    let mut texts = IndexSet::new();
    for (key, value) in embedded.iter().flat_map(|(.., keys)| keys).flatten() {
        if !["note", "examples", "data"].contains(&key.as_str()) {
            add_texts(value, &mut texts);
        }
    }
    write_expressions(&texts, &out)?;
    let mut list = String::from("&[");
    for (path, text, keys) in embedded {
        let (of_terms, of_rule) = if path.ends_with(TERMS) { (keys, None) } else { (None, keys) };
        let [header, conditions, logic, note, examples] =
            of_rule.map(|keys| parts(keys, &terms)).unwrap_or_default();
        let own_terms =
            of_terms.iter().flatten().map(|(signature, source)| Some((signature, source.as_str()?)));
        let own_terms = own_terms.collect::<Option<Vec<_>>>().unwrap_or_default();
        write!(
            list,
            "Embedded {{ path: {path:?}, text: {text:?}, header: {header:?}, conditions: {conditions:?}, \
             logic: {logic:?}, note: {note:?}, examples: {examples:?}, terms: &{own_terms:?} }},"
        )?;
    }
    Ok(fs::write(out.join("rule_files.rs"), list + "]")?)
}

/// Every text that may be an expression: each string, and what stands in `{{ }}`.
fn add_texts<'v>(value: &'v Value, texts: &mut IndexSet<&'v str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Value::Object(map) => map.values().for_each(|item| add_texts(item, texts)),
        Value::String(text) => {
            texts.insert(text);
            texts.extend(text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0)));
        }
        _ => {}
    }
}

/// For src/rule/cel/parsed.rs. What is no expression is left out.
fn write_expressions(texts: &IndexSet<&str>, out: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (mut encoded, mut offsets, mut words) = (Vec::new(), Vec::new(), syntax::Words::default());
    for (text, nodes) in texts.iter().filter_map(|text| Some((text, syntax::parse(text, &mut words).ok()?))) {
        offsets.push((syntax::hash(text), encoded.len()));
        encoded.extend(postcard::to_allocvec(&(text, nodes))?);
    }
    offsets.sort_unstable();
    fs::write(out.join("words.txt"), words.text)?;
    fs::write(out.join("expressions.bin"), encoded)?;
    Ok(fs::write(out.join("expressions.rs"), format!("{offsets:?}"))?)
}

/// The header, the conditions, the file without its note and examples, and then those two.
fn parts(mut logic: Map, terms: &Map) -> [String; 5] {
    let [note, examples] = ["note", "examples"].map(|key| logic.shift_remove(key).unwrap_or_default());
    let mut header = logic.clone();
    header.retain(|key, _| ["id", "summary", "target", "kinds", "fragments"].contains(&key.as_str()));
    let mut conditions = logic.clone();
    remove_description(&mut conditions);
    let arms = conditions.get_mut("arms").and_then(Value::as_array_mut).into_iter().flatten();
    arms.filter_map(Value::as_object_mut).for_each(remove_description);
    let logic = Value::from(logic);
    header.insert("mayNameAPatch".to_owned(), may_name_a_patch(&logic, terms).into());
    [header.into(), conditions.into(), logic, note, examples].map(|part| part.to_string())
}

fn remove_description(rule_or_arm: &mut Map) {
    let keys = ["severity", "at", "objectsTo", "message", "help", "label", "labels", "fix", "preflight"];
    rule_or_arm.retain(|key, _| !keys.contains(&key.as_str()));
}

/// Whether the rule, with the terms that it names, holds both `kubeVersion` and a version such as 1.33.2. The summary
/// of each scan counts the rules that need a patch version, and this spares it compiling the others.
fn may_name_a_patch(rule: &Value, terms: &Map) -> bool {
    let (mut pending, mut names, mut has_patch) = (vec![rule], BTreeSet::new(), false);
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(map) => pending.extend(map.values()),
            Value::String(text) => {
                has_patch |= text.split(|c: char| !c.is_ascii_digit() && c != '.').any(is_patch_release);
                for name in
                    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| names.insert(*it))
                {
                    let named =
                        terms.iter().filter(|(signature, _)| signature.split('(').next() == Some(name));
                    pending.extend(named.map(|(_, source)| source));
                }
            }
            _ => {}
        }
    }
    has_patch && names.contains("kubeVersion")
}

fn is_patch_release(text: &str) -> bool {
    matches!(text.split('.').collect::<Vec<_>>()[..], ["1", _, patch, ..] if patch.parse().is_ok_and(|it: u32| it > 0))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
