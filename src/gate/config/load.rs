//! Finds and reads the config.

use super::check::check;
use super::settings::Config;
use crate::data_file::{DataFile, FileError, FileErrors, YamlFile};
use crate::disk::{InputPath, WorkingFolder};

const NAME: &str = ".pitfalls.yaml";

impl Config {
    /// The nearest config from the working folder up to the repository's root, or the defaults.
    ///
    /// Outside a repository only the working folder counts: a config further up may be anyone's.
    pub fn discover(working_folder: &WorkingFolder) -> Result<Self, FileErrors> {
        let top = working_folder.repository().unwrap_or(working_folder.path());
        for folder in working_folder.path().ancestors().take_while(|folder| folder.starts_with(top)) {
            let (file, misspelt) = (folder.join(NAME), folder.join(NAME).with_extension("yml"));
            if file.symlink_metadata().is_ok() {
                return Self::read(&working_folder.input_at(&file));
            }
            if misspelt.exists() {
                let message = format!("rename this file to {NAME}");
                return Err(FileError::new(&working_folder.input_at(&misspelt), None, message).into());
            }
        }
        Ok(Self::default())
    }

    pub fn read(path: &InputPath) -> Result<Self, FileErrors> {
        let file = YamlFile::new(DataFile::read(path, "config")?);
        check(file.parse("config")?.unwrap_or_default(), &file)
    }
}
