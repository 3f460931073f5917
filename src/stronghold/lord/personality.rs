//! How a lord runs its economy and its wars.

use super::codes;
use super::fields::{FIELDS, index_of, index_of_older};
use super::source::{Node, about, nearest};
use crate::Finding;
use crate::report::{count, list};

#[derive(Debug, Clone)]
pub(super) struct Personality {
    /// The file that holds it.
    pub(super) path: String,
    /// One for each of `FIELDS`; `None` where the file has no sound value.
    pub(super) values: Vec<Option<i32>>,
    /// The Definitive Edition's main attackers past the classic four.
    pub(super) more_attackers: Vec<i32>,
    /// The keys that are no field, such as those of UCP3's modules.
    pub(super) other_keys: Vec<String>,
    /// Whether each field has a value of its kind.
    pub(super) is_sound: bool,
}

impl Personality {
    pub(super) fn empty(path: &str) -> Self {
        let (more_attackers, other_keys) = Default::default();
        Self { path: path.to_owned(), values: vec![None; FIELDS.len()], more_attackers, other_keys, is_sound: false }
    }

    /// Reads UCP3's `aic` or UCP2's `Personality`.
    pub(super) fn read(object: Node<'_>, findings: &mut Vec<Finding>) -> Self {
        let mut personality = Self::empty(object.path());
        if !object.is_object() {
            findings.push(object.bad_value("names and values in braces"));
            return personality;
        }
        let mut nodes = vec![None; FIELDS.len()];
        for member in object.members() {
            match (index_of(member.name), index_of_older(member.name)) {
                (Some(index), _) => nodes[index] = Some(member),
                // The present name wins over an older one.
                (_, Some(index)) => _ = nodes[index].get_or_insert(member),
                _ => personality.other_keys.push(member.name.to_owned()),
            }
        }
        let mut missing = Vec::new();
        for ((field, node), value) in FIELDS.iter().zip(nodes).zip(&mut personality.values) {
            match node {
                Some(node) => *value = node.value(field.kind, false).map_err(|finding| findings.push(finding)).ok(),
                None => missing.push(field.name),
            }
        }
        findings.extend(missing_fields(object.path(), &missing));
        personality.is_sound = personality.values.iter().all(Option::is_some);
        personality
    }

    /// The value of the field of this classic name.
    pub(super) fn get(&self, name: &str) -> Option<i32> {
        self.values[index_of(name).expect("rules name only fields of the table")]
    }

    pub(super) fn is_positive(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value > 0)
    }

    /// The values of the fields called `stem` and a number, with their names.
    pub(super) fn series<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = (&'static str, i32)> + 'a {
        let is_member = move |name: &str| name.strip_prefix(stem).is_some_and(|rest| rest.parse::<u8>().is_ok());
        let fields = FIELDS.iter().zip(&self.values).filter(move |(field, _)| is_member(field.name));
        fields.filter_map(|(field, &value)| Some((field.name, value?)))
    }

    /// The note for keys that are no field.
    pub(super) fn unknown_fields(&self) -> Option<Finding> {
        let keys = Some(&self.other_keys).filter(|keys| !keys.is_empty())?;
        let message = format!("{} that the game itself lacks: {}", count(keys.len(), "key"), list(keys, 20));
        let slip =
            keys.iter().take(20).find_map(|key| Some((key, nearest(key, FIELDS.iter().map(|field| field.name))?)));
        let finding = match slip {
            Some((key, name)) => {
                codes::UNKNOWN_FIELD.finding(message).with_fix(format!("is {key} meant to be {name}?"))
            }
            None => codes::UNKNOWN_FIELD.finding(message),
        };
        Some(about(&self.path, finding).with("fields", keys.clone()))
    }
}

/// One finding for all that a file lacks.
pub(super) fn missing_fields(path: &str, names: &[&str]) -> Option<Finding> {
    let finding = codes::MISSING_FIELD.finding(format!("the personality lacks {}", list(names, 12)));
    let finding = finding.with_fix("copy it from the lord that this one was made from").with("field", *names.first()?);
    Some(about(path, finding).with("fields", names.to_vec()))
}
