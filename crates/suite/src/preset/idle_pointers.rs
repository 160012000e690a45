//! The pointers in a preset's comparisons that lead to no list in any expected result.

use std::collections::BTreeMap;

use super::found::Remark;
use crate::{Case, Expected};
use model::{CANONICAL, Comparison, Model, Output};

/// The one option that makes a comparison stricter, so that a run is weaker if it does nothing.
const KEEP_ORDER: &str = "keep-order";
/// The options that always show in an expected result. Others, such as `ignore`, may be meant for
/// what only an engine's output has.
const OPTIONS: [&str; 3] = ["unordered", "sets", KEEP_ORDER];

/// For each option and pointer, whether it has made a difference so far.
#[derive(Default)]
pub(super) struct IdlePointers(BTreeMap<(&'static str, String), bool>);

impl IdlePointers {
    pub(super) fn try_on(&mut self, case: &Case, model: &dyn Model) {
        let (results, comparison) = (case.expect.allowed(), &case.expect.comparison);
        if results.is_empty() {
            return;
        }
        for option in OPTIONS {
            let pointers = comparison.0.get(option).and_then(toml::Value::as_array);
            for pointer in pointers.into_iter().flatten().filter_map(|it| it.as_str()) {
                let works = self.0.entry((option, pointer.to_owned())).or_default();
                if !*works {
                    let [with, without] = with_and_without(comparison, option, pointer);
                    *works = results.iter().any(|result| {
                        // A result that cannot be judged gives the pointer the benefit of the doubt.
                        let form = canonical(result, &with, model);
                        form.is_none() || form != canonical(result, &without, model)
                    });
                }
            }
        }
    }

    pub(super) fn remarks(self) -> impl Iterator<Item = Remark> {
        let idle = self.0.into_iter().filter(|(_, works)| !works);
        idle.map(|((option, pointer), _)| {
            let sentence = format!(
                "in `{option}`, `{pointer}` leads to no list in any expected result; is it misspelt?"
            );
            match option {
                KEEP_ORDER => Remark::Mistake(sentence),
                _ => Remark::Doubt(sentence),
            }
        })
    }
}

/// Two comparisons that give different forms just if the pointer leads to a list. The other pointers
/// are left out, since one of them may lead to the same list.
fn with_and_without(comparison: &Comparison, option: &str, pointer: &str) -> [Comparison; 2] {
    let mut without = comparison.clone();
    for option in OPTIONS {
        without.0.remove(option);
    }
    if option == KEEP_ORDER {
        without.0.insert("unordered".into(), vec!["/**"].into());
    }
    let mut with = without.clone();
    with.0.insert(option.into(), vec![pointer].into());
    [with, without]
}

fn canonical(result: &Expected, comparison: &Comparison, model: &dyn Model) -> Option<Vec<u8>> {
    // A baseline has been through the comparison already.
    if result.format == CANONICAL {
        return None;
    }
    let output = Output::new(result.source.load().ok()?.into_owned(), result.format);
    let form = model.canonicalize(&output, comparison, None).ok()?;
    Some(form.bytes.into_owned())
}
