//! The findings of many files, short enough to read.

use std::cmp::Reverse;

use super::{count, grouped};
use crate::{Finding, Severity};

/// Gathers the findings of many files into one [`Group`] for each kind, in little memory.
#[derive(Debug, Clone, Default)]
pub struct Digest(Vec<Group>);

/// All findings of one code and severity.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Their code.
    pub code: &'static str,
    /// Their severity.
    pub severity: Severity,
    /// How many there are.
    pub findings: u64,
    /// How many files have one.
    pub files: u64,
    /// The first finding of each of the first files, with the file's name. The worse they are, the more are kept.
    pub examples: Vec<(String, Finding)>,
    #[serde(skip)]
    last_file: String,
}

impl Digest {
    /// Counts a finding. Those of one file must come together.
    pub fn add(&mut self, file: &str, finding: &Finding) {
        let Finding { code, severity, .. } = *finding;
        let known = self.0.iter().position(|group| (group.code, group.severity) == (code, severity));
        let index = known.unwrap_or_else(|| {
            self.0.push(Group {
                code,
                severity,
                findings: 0,
                files: 0,
                examples: Vec::new(),
                last_file: String::new(),
            });
            self.0.len() - 1
        });
        let most_examples = match severity {
            Severity::Error => 5,
            Severity::Warning => 2,
            Severity::Note => 1,
        };
        let group = &mut self.0[index];
        group.findings += 1;
        if group.files == 0 || group.last_file != file {
            group.files += 1;
            file.clone_into(&mut group.last_file);
            if group.examples.len() < most_examples {
                group.examples.push((file.to_owned(), finding.clone()));
            }
        }
    }

    /// The groups: the worst first, and among those the most frequent.
    pub fn into_groups(mut self) -> Vec<Group> {
        self.0.sort_by_key(|group| (Reverse((group.severity, group.findings)), group.code));
        self.0
    }
}

impl Group {
    /// How often it was found, in words: `in 3 files`, or `7 times in 3 files`.
    pub fn frequency(&self) -> String {
        let times =
            if self.findings > self.files { format!("{} times ", grouped(self.findings)) } else { String::new() };
        format!("{times}in {}", count(self.files, "file"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_come_first_with_examples_from_different_files() {
        let mut digest = Digest::default();
        let [rare, common, bad] =
            [(Severity::Warning, "rare"), (Severity::Warning, "common"), (Severity::Error, "bad")]
                .map(|(severity, code)| Finding::new(severity, code, ""));
        for (file, finding) in
            [("a", &rare), ("a", &common), ("a", &common), ("b", &common), ("c", &common), ("c", &bad)]
        {
            digest.add(file, finding);
        }
        let groups = digest.into_groups();
        let lines: Vec<_> = groups.iter().map(|group| format!("{} {}", group.code, group.frequency())).collect();
        assert_eq!(lines, ["bad in 1 file", "common 4 times in 3 files", "rare in 1 file"]);
        assert_eq!(groups[1].examples.iter().map(|(file, _)| file.as_str()).collect::<String>(), "ab");
    }
}
