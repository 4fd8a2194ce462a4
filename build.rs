//! Embeds the files under rules/, so that a new rule needs no list edited.
//!
//! Each also goes in as JSON, because parsing all that YAML would take a third of a short scan. The note and the
//! examples are most of the bytes and are rarely needed, so they are kept apart.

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
        let path = file.to_string_lossy().replace('\\', "/");
        // The YAML under rules/data belongs to the model, which embeds it itself.
        if path.ends_with(".tsv") || path.ends_with(".yaml") && !path.starts_with("rules/data/") {
            let text = fs::read_to_string(&file)?;
            // A file that does not parse is reported with its line when the rules are loaded.
            let [logic, note, examples] = as_json(&text).unwrap_or_default();
            write!(
                list,
                "Embedded {{ path: {path:?}, text: {text:?}, logic: {logic:?}, note: {note:?}, examples: {examples:?} }},"
            )?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rule_files.rs"), list + "]")?)
}

/// The file without its note and examples, then those two.
fn as_json(yaml: &str) -> Option<[String; 3]> {
    let mut logic = serde_yaml::from_str::<Map>(yaml).ok()?;
    let [note, examples] = ["note", "examples"].map(|key| logic.shift_remove(key).unwrap_or_default());
    Some([logic.into(), note, examples].map(|part| part.to_string()))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
