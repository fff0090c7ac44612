//! Reads a profile from AWS's `credentials` and `config` files, which object_store does not.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use ini::{Ini, ParseOption};

use crate::base::error::wrong_call;
use crate::web;

const OF_S3: &str = "s3.endpoint_url";

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A profile's settings. Not `Debug`, since it holds keys.
pub(super) struct Profile(HashMap<String, String>);

impl Profile {
    /// None if neither file has it.
    pub(super) fn load(name: &str) -> Result<Option<Self>> {
        let (config, credentials) =
            (read("AWS_CONFIG_FILE", "config")?, read("AWS_SHARED_CREDENTIALS_FILE", "credentials")?);
        Ok(Self::within(name, &config, &credentials))
    }

    fn within(name: &str, config: &Ini, credentials: &Ini) -> Option<Self> {
        let own = config.section(Some(format!("profile {name}"))).or_else(|| config.section(Some(name)));
        let sections: Vec<_> = [own, credentials.section(Some(name))].into_iter().flatten().collect();
        let pairs = sections.iter().flat_map(|section| section.iter());
        let mut values: HashMap<_, _> = pairs.map(|(key, value)| (key.to_lowercase(), value.to_owned())).collect();
        let services = values.get("services").and_then(|name| config.section(Some(format!("services {name}"))));
        values.extend(services.and_then(|services| services.get(OF_S3)).map(|url| (OF_S3.to_owned(), url.to_owned())));
        (!sections.is_empty()).then_some(Self(values))
    }

    pub(super) fn get(&self, key: &str) -> Option<String> {
        self.0.get(key).filter(|value| !value.is_empty()).cloned()
    }

    /// S3's own, or else the one for all services.
    pub(super) fn endpoint(&self) -> Option<String> {
        self.get(OF_S3).or_else(|| self.get("endpoint_url"))
    }
}

fn read(overriding_variable: &str, name: &str) -> Result<Ini> {
    let usual = || Some(std::env::home_dir()?.join(".aws").join(name));
    let Some(path) = variable(overriding_variable).map(PathBuf::from).or_else(usual).filter(|path| path.is_file())
    else {
        return Ok(Ini::new());
    };
    let bytes = std::fs::read(&path)
        .map_err(|error| wrong_call(format!("cannot read the AWS file {}: {error}", path.display())))?;
    parse(&web::decode_file(&bytes))
        .map_err(|error| anyhow!("{}, line {}: not an INI file; mend that line", path.display(), error.line))
}

/// The keys that are indented below `s3 =` become `s3.KEY`.
fn parse(text: &str) -> Result<Ini, ini::ParseError> {
    let (mut flat, mut parent) = (String::new(), None::<(usize, &str)>);
    for line in text.lines() {
        let (own, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !own.is_empty() && !own.starts_with(['#', ';']) {
            match parent {
                Some((outer, name)) if indent > outer && !own.starts_with('[') => flat.extend([name, "."]),
                _ => {
                    parent = own.strip_suffix('=').filter(|name| !name.contains('=')).map(|name| (indent, name.trim()))
                }
            }
        }
        flat.extend([own, "\n"]);
    }
    Ini::load_from_str_opt(&flat, ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_endpoint_for_s3_or_for_all_services_counts() {
        let config = "[profile a]\nservices = lab\nendpoint_url = all\n\
            [profile b]\ndynamodb =\n  endpoint_url = tables\nregion = eu-west-1\n\
            [profile c]\n  s3 =\n    # ours\n    endpoint_url = nested\n  region = r\n\
            [profile d]\nservices = other\nendpoint_url = all\n\
            [services lab]\ns3 =\n  endpoint_url = objects\nsqs =\n  endpoint_url = queues\n\
            [services other]\nsqs =\n  endpoint_url = queues\n";
        let profile = |name| Profile::within(name, &parse(config).unwrap(), &Ini::new()).unwrap();
        let endpoints = ["a", "b", "c", "d"].map(|name| profile(name).endpoint().unwrap_or_default());
        assert_eq!(endpoints, ["objects", "", "nested", "all"]);
        assert_eq!(["b", "c"].map(|name| profile(name).get("region").unwrap()), ["eu-west-1", "r"]);
    }
}
