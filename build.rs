//! Embeds the files under rules/, so that a new rule needs no list edited.
//!
//! Each also goes in as JSON, in two parts, because parsing all that YAML would be a third of a short scan.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

type Map = serde_json::Map<String, serde_json::Value>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut files = Vec::new();
    collect(Path::new("rules"), &mut files)?;
    files.sort();
    let mut list = String::from("&[");
    for file in files {
        let name = file.to_string_lossy().replace('\\', "/");
        // The YAML under rules/data belongs to the model, which embeds it itself.
        if name.ends_with(".tsv") || name.ends_with(".yaml") && !name.starts_with("rules/data/") {
            let text = fs::read_to_string(&file)?;
            // What does not parse is reported with its line when the rules are loaded.
            let (logic, manual) = as_json(&text).unwrap_or_default();
            write!(list, "({name:?}, {text:?}, {logic:?}, {manual:?}),")?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rule_files.rs"), list + "]")?)
}

/// What a scan needs at once, and what it needs only to report a rule.
fn as_json(yaml: &str) -> Option<(String, String)> {
    let entries = serde_yaml::from_str::<Map>(yaml).ok()?.into_iter();
    let (manual, logic): (Map, Map) = entries.partition(|(key, _)| key == "note" || key == "examples");
    serde_json::to_string(&logic).ok().zip(serde_json::to_string(&manual).ok())
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
