//! How a sentence model is meant to be used, as the files of sentence-transformers say.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use candle_core::Tensor;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
pub(super) const FILES: [&str; 3] = [MODULES, POOLING, PROMPTS];

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Pooling {
    #[default]
    Mean,
    First,
    Max,
}

impl Pooling {
    /// A row is a token. The result's length means nothing.
    pub(super) fn of(self, tokens: &Tensor) -> candle_core::Result<Tensor> {
        match self {
            Self::Mean => tokens.sum(0),
            Self::First => tokens.get(0),
            Self::Max => tokens.max(0),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Usage {
    pub(super) pooling: Pooling,
    pub(super) query_prompt: String,
    pub(super) document_prompt: String,
}

impl Usage {
    /// A model that says nothing is averaged, as sentence-transformers does it.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Module {
            r#type: String,
        }
        #[derive(Default, Deserialize)]
        struct Prompts {
            #[serde(default)]
            prompts: BTreeMap<String, String>,
        }
        let modules: Vec<Module> = json(folder, MODULES)?.unwrap_or_default();
        let kinds = Vec::from_iter(modules.iter().filter_map(|own| own.r#type.rsplit('.').next()));
        if let Some(other) = kinds.iter().find(|kind| !["Transformer", "Pooling", "Normalize"].contains(kind)) {
            bail!("its {MODULES} has a layer `{other}`, which wordloom does not run. Choose a model without one");
        }
        let pooling = match json(folder, POOLING)? {
            Some(settings) => pooling_of(&settings)?,
            None if kinds.contains(&"Pooling") => {
                bail!("it lacks {POOLING}, which says how it is pooled. Add that file")
            }
            None => Pooling::Mean,
        };
        let Prompts { prompts } = json(folder, PROMPTS)?.unwrap_or_default();
        let prompt = |names: &[&str]| {
            names.iter().filter_map(|name| prompts.get(*name)).find(|own| !own.is_empty()).cloned().unwrap_or_default()
        };
        Ok(Self {
            pooling,
            query_prompt: prompt(&["query"]),
            document_prompt: prompt(&["document", "passage", "corpus"]),
        })
    }
}

fn json<T: DeserializeOwned>(folder: &Path, file: &str) -> Result<Option<T>> {
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(folder.join(file))?)?);
    folder.join(file).is_file().then(read).transpose().with_context(|| format!("its {file} cannot be read"))
}

/// Older files have a switch for each mode, and newer ones name it.
fn pooling_of(settings: &Map<String, Value>) -> Result<Pooling> {
    let switches = settings.iter().filter(|(_, is_on)| **is_on == true);
    let named = settings.get("pooling_mode").and_then(Value::as_str);
    match Vec::from_iter(switches.filter_map(|(name, _)| name.strip_prefix("pooling_mode_")).chain(named))[..] {
        ["mean_tokens" | "mean_sqrt_len_tokens" | "mean"] => Ok(Pooling::Mean),
        ["cls_token" | "cls"] => Ok(Pooling::First),
        ["max_tokens" | "max"] => Ok(Pooling::Max),
        ref modes => bail!(
            "its {POOLING} asks for the pooling `{}`. Choose a model that takes the mean, the maximum or the first token",
            modes.join(" + ")
        ),
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    fn usage(files: &[(&str, &str)]) -> Result<Usage> {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("1_Pooling"))?;
        files.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
        Usage::read(folder.path())
    }

    #[test]
    fn a_model_is_pooled_as_its_files_say() {
        let tokens = Tensor::new(&[[1_f32, 4.0], [3.0, 2.0]], &Device::Cpu).unwrap();
        let pooled = |files: &[_]| usage(files).unwrap().pooling.of(&tokens).unwrap().to_vec1::<f32>().unwrap();
        assert_eq!(pooled(&[]), [4.0, 6.0]);
        let first = r#"{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false, "include_prompt": true}"#;
        assert_eq!(pooled(&[(POOLING, first)]), [1.0, 4.0]);
        assert_eq!(pooled(&[(POOLING, r#"{"pooling_mode": "max"}"#)]), [3.0, 4.0]);
        let own = usage(&[(PROMPTS, r#"{"prompts": {"query": "q: ", "document": "", "passage": "p: "}}"#)]).unwrap();
        assert_eq!([own.query_prompt, own.document_prompt], ["q: ", "p: "]);
    }

    #[test]
    fn what_cannot_be_run_is_refused() {
        for (file, text, cause) in [
            (POOLING, r#"{"pooling_mode_lasttoken": true}"#, "`lasttoken`"),
            (POOLING, r#"{"pooling_mode_cls_token": true, "pooling_mode_max_tokens": true}"#, "cls_token + max"),
            (MODULES, r#"[{"type": "sentence_transformers.models.Dense"}]"#, "a layer `Dense`"),
            (MODULES, r#"[{"type": "sentence_transformers.models.Pooling"}]"#, "lacks 1_Pooling"),
        ] {
            let error = usage(&[(file, text)]).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
