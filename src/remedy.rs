//! What a user can do about a problem, as data that each front end spells in its own way.

use std::fmt;
use std::sync::OnceLock;

use serde::Serialize;

static SPELLING: OnceLock<fn(Remedy) -> String> = OnceLock::new();

/// An option to set, a job to run, or a job to run with an option.
///
/// Messages mention remedies in plain words, such as ``the option `allow_loss` ``. A program that has its own way to
/// offer them, such as a flag or a button, says so once with [`Remedy::set_spelling`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Remedy {
    /// The job, such as `castle repair`. `None` means the one that gave the message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<&'static str>,
    /// The option, in snake case, such as `allow_loss`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<&'static str>,
    /// The option's value, or in capitals what kind of value it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<&'static str>,
}

impl Remedy {
    /// Accept that something is dropped or replaced.
    pub const ALLOW_LOSS: Self = Self::option("allow_loss");
    /// Accept that a file is replaced.
    pub const FORCE: Self = Self::option("force");

    pub(crate) const fn option(name: &'static str) -> Self {
        Self { job: None, option: Some(name), value: None }
    }

    pub(crate) const fn job(name: &'static str) -> Self {
        Self { job: Some(name), option: None, value: None }
    }

    pub(crate) const fn with_option(self, name: &'static str) -> Self {
        Self { option: Some(name), ..self }
    }

    pub(crate) const fn with_value(self, value: &'static str) -> Self {
        Self { value: Some(value), ..self }
    }

    /// Chooses how remedies read in every message of this process. Only the first call counts.
    pub fn set_spelling(spell: fn(Self) -> String) {
        SPELLING.get_or_init(|| spell);
    }

    /// What follows `worldkiln` on a command line, such as `castle repair --allow-loss`, for a front end to spell it with.
    pub fn arguments(self) -> String {
        let flag = self.option.map(|option| format!("--{}", option.replace('_', "-")));
        [self.job, flag.as_deref(), self.value].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// `advice`, with this remedy and its effect as a further clause.
    pub(crate) fn added_to(self, advice: Option<String>, effect: &str) -> String {
        advice.map_or_else(|| format!("{self} {effect}"), |advice| format!("{advice}; {self} {effect}"))
    }

    pub(crate) fn in_plain_words(self) -> String {
        let job = self.job.map(|job| format!("the job `{job}`"));
        let value = self.value.map(|value| format!(" = {value}")).unwrap_or_default();
        let option = self.option.map(|option| format!("the option `{option}{value}`"));
        job.into_iter().chain(option).collect::<Vec<_>>().join(" with ")
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&SPELLING.get().map_or_else(|| self.in_plain_words(), |spell| spell(*self)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn an_error_has_its_remedies_in_words_and_as_data() {
        let export = Remedy::job("vtex export").with_option("level").with_value("N");
        let error = Error::refused("no").with_remedy(Remedy::FORCE, "replaces it").with_remedy(export, "works");
        let words = "the option `force` replaces it; the job `vtex export` with the option `level = N` works";
        assert_eq!((error.hint(), error.remedies()), (Some(words), &[Remedy::FORCE, export][..]));
        assert_eq!([export, Remedy::ALLOW_LOSS].map(Remedy::arguments), ["vtex export --level N", "--allow-loss"]);
    }
}
