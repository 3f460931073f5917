//! Entities: blocks in braces, of quoted keys and values.

use glam::DVec3;

use crate::titanfall::surface::normal_name;
use crate::{Error, Result, text};

/// The keys that a bake needs.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Entity {
    pub class: String,
    /// The number in `"model" "*N"`.
    pub brush_model: Option<u32>,
    /// The path of any other model.
    pub model: Option<String>,
    /// Whether it has `"solid" "0"`.
    pub is_passable: bool,
    origin: Option<String>,
    angles: Option<String>,
    line: u64,
}

impl Entity {
    pub fn origin(&self) -> Result<DVec3> {
        self.three_numbers("origin", self.origin.as_deref())
    }

    /// Pitch, yaw and roll, in degrees.
    pub fn angles(&self) -> Result<DVec3> {
        self.three_numbers("angles", self.angles.as_deref())
    }

    fn three_numbers(&self, key: &str, value: Option<&str>) -> Result<DVec3> {
        let Some(value) = value.filter(|value| !value.trim().is_empty()) else { return Ok(DVec3::ZERO) };
        let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        match value.split_whitespace().map(number).collect::<Vec<_>>()[..] {
            [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
            _ => Err(Error::malformed(format!("\"{key}\" of {} is \"{value:.80}\", not three numbers", self.class))
                .with_hint("write them with spaces between and a decimal point, as in \"16 -32.5 0\"")
                .on_line(self.line)),
        }
    }

    fn set(&mut self, key: &str, value: &str, line: u64) -> Result<()> {
        match key.trim().to_ascii_lowercase().as_str() {
            "classname" => self.class = value.trim().to_ascii_lowercase(),
            "model" => match value.trim().strip_prefix('*') {
                Some(number) => self.brush_model = number.parse().ok(),
                None => {
                    self.model = Some(normal_name(text::ensure_decoded(value, line)?)).filter(|path| !path.is_empty())
                }
            },
            "solid" => self.is_passable = value.trim().parse() == Ok(0.0_f32),
            "origin" => self.origin = Some(value.to_owned()),
            "angles" => self.angles = Some(value.to_owned()),
            _ => {}
        }
        Ok(())
    }
}

struct Scanner<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count() as u64;
        self.rest = rest;
        taken
    }

    /// Skips blanks, comments and the heading, and tells what comes next.
    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\0' || c == '\u{FEFF}');
            self.take(self.rest.len() - rest.len());
            let starts = |word: &str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
            if starts("ENTITIES") {
                self.take(rest.find(['\n', '{']).unwrap_or(rest.len()));
            } else if starts("//") {
                self.take(rest.find('\n').unwrap_or(rest.len()));
            } else {
                return rest.chars().next();
            }
        }
    }

    fn expect(&mut self, wanted: char, what: &str) -> Result<()> {
        if self.peek() == Some(wanted) {
            self.take(1);
            return Ok(());
        }
        let line = self.rest.lines().next().map(|line| text::ensure_decoded(line, self.line)).transpose()?;
        let found = line.map_or("the end".to_owned(), |line| format!("`{line:.40}`"));
        Err(Error::malformed(format!("expected {what}, but found {found}")).on_line(self.line))
    }

    fn quoted(&mut self, what: &str) -> Result<&'a str> {
        self.expect('"', what)?;
        let length =
            self.rest.find('"').ok_or_else(|| Error::malformed("a quote is never closed").on_line(self.line))?;
        Ok(&self.take(length + 1)[..length])
    }
}

/// Calls `visit` with each entity of a lump or an `.ent` file.
pub(super) fn read(bytes: &[u8], mut visit: impl FnMut(Entity) -> Result<()>) -> Result<()> {
    let text = text::decode_lossy(bytes);
    let mut scanner = Scanner { rest: &text, line: 1 };
    while scanner.peek().is_some() {
        scanner.expect('{', "the { that starts an entity")?;
        let mut entity = Entity { line: scanner.line, ..Entity::default() };
        while scanner.peek() != Some('}') {
            let key = scanner.quoted("a key in straight quotes, or }")?;
            entity.set(key, scanner.quoted("a value in straight quotes")?, scanner.line)?;
        }
        scanner.take(1);
        visit(entity)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origins(text: &str) -> Result<Vec<[f64; 3]>> {
        let mut origins = Vec::new();
        read(text.as_bytes(), |entity| entity.origin().map(|origin| origins.push(origin.into()))).map(|()| origins)
    }

    #[test]
    fn braces_in_values_comments_and_nuls_do_not_confuse() {
        let text = "\u{FEFF}ENTITIES01\r\n// a {\r\n{\r\n\"note\" \"} {\"\r\n\"Origin\" \"1 -2.5 3e1\"\r\n}{}\0";
        assert_eq!(origins(text).unwrap(), [[1.0, -2.5, 30.0], [0.0; 3]]);
    }

    #[test]
    fn a_fault_is_given_with_its_line() {
        for (text, line) in [("{\n\"a\" \"b\"\n", 3), ("{}\n{\n\"origin\" \"1,5 2 3\"}", 2), ("{\n“a” “b”}", 2)]
        {
            assert_eq!(origins(text).unwrap_err().line(), Some(line), "{text}");
        }
    }
}
