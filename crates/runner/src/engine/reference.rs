//! The models' own readers as an engine, in process and without staging.

use super::{Config, Description, Engine};
use model::{Answer, CANONICAL, Model, Models, Question};

pub(super) struct Reference(Description);

impl Reference {
    pub(super) fn new(models: Models) -> Self {
        let syntaxes = models
            .iter()
            .flat_map(|model| model.syntaxes())
            .map(str::to_owned);
        let mut description = Config::reference(models).description();
        description.syntaxes = Some(syntaxes.collect());
        Self(description)
    }
}

impl Engine for Reference {
    fn description(&self) -> &Description {
        &self.0
    }

    fn declines(
        &self,
        model: &'static dyn Model,
        syntax: &str,
        is_request: bool,
    ) -> Option<String> {
        (is_request || !model.reads(syntax))
            .then(|| format!("the reference engine has no reader for {syntax}; name your engine with --cmd or --engine"))
    }

    fn ask(&self, question: &Question<'_>) -> Answer {
        question.reference_response(CANONICAL).into()
    }
}
