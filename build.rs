//! Embeds the files under rules/, so that a new rule needs no list edited.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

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
            write!(list, r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {name:?}))),"#)?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rule_files.rs"), list + "]")?)
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
