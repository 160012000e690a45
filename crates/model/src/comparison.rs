//! A suite's options for comparing results, which only its model interprets.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// A manifest's `[compare]` table, with what a case's row changes in it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Comparison(pub Table, #[serde(skip)] Table);

impl Comparison {
    /// The options that are the fields of a struct.
    pub fn of(options: &impl Serialize) -> Self {
        let options = Table::try_from(options).expect("the options are a table");
        Self(options, Table::new())
    }

    /// Marks an option as only a copy of what the case's own files say. It is then none of the
    /// [settings](Self::settings), since a suite's digest covers those files already.
    pub fn mark_as_copied(&mut self, key: &str) {
        self.1.extend(self.0.remove_entry(key));
    }

    /// The options as the model's own type.
    pub fn options<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        let mut options = self.0.clone();
        options.extend(self.1.clone());
        options.try_into().map_err(|error: toml::de::Error| {
            anyhow::anyhow!("{}", error.to_string().trim().replace('\n', " "))
        })
    }

    /// Each option that is set, as a key and a value. A list gives a pair for each item.
    ///
    /// Suite digests are made of these, so their order and spelling must never change.
    pub fn settings(&self) -> Vec<(&str, String)> {
        let mut settings = Vec::new();
        for (key, value) in &self.0 {
            let values = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            let texts = values.iter().filter_map(|value| match value {
                Value::Boolean(is_set) => is_set.then(|| "yes".to_owned()),
                Value::String(text) => Some(text.clone()),
                other => serde_json::to_string(other).ok(),
            });
            settings.extend(texts.map(|text| (key.as_str(), text)));
        }
        settings.sort_by_key(|&(key, _)| (!matches!(key, "part" | "unordered"), key));
        settings
    }
}
