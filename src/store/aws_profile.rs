//! Reads a profile from AWS's `credentials` and `config` files, which object_store does not.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use ini::{Ini, ParseOption};

use crate::base::error::wrong_call;
use crate::web;

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A profile's settings, or `None` if neither file has it. Not `Debug`, since it holds keys.
pub(super) struct Profile(HashMap<String, String>);

impl Profile {
    pub(super) fn load(name: &str) -> Result<Option<Self>> {
        let in_config = format!("profile {name}");
        let sources = [
            (file("AWS_CONFIG_FILE", "config"), [in_config.as_str(), name]),
            (file("AWS_SHARED_CREDENTIALS_FILE", "credentials"), [name, name]),
        ];
        let mut found: Option<HashMap<String, String>> = None;
        for (path, headings) in sources {
            let Some(path) = path.filter(|path| path.is_file()) else { continue };
            let literal = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
            let bytes = std::fs::read(&path)
                .map_err(|error| wrong_call(format!("cannot read the AWS file {}: {error}", path.display())))?;
            let ini = Ini::load_from_str_opt(&web::decode_file(&bytes), literal)
                .map_err(|error| anyhow!("{}, line {}: not an INI file; mend that line", path.display(), error.line))?;
            if let Some(section) = headings.into_iter().find_map(|heading| ini.section(Some(heading))) {
                let values = section.iter().map(|(key, value)| (key.to_lowercase(), value.to_owned()));
                found.get_or_insert_default().extend(values);
            }
        }
        Ok(found.map(Self))
    }

    pub(super) fn get(&self, key: &str) -> Option<String> {
        self.0.get(key).filter(|value| !value.is_empty()).cloned()
    }
}

fn file(overriding_variable: &str, name: &str) -> Option<PathBuf> {
    variable(overriding_variable).map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".aws").join(name)))
}
