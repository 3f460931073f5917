//! `.vmt` materials: whether they hide what is behind them, and which textures they use.

use std::collections::HashSet;

use super::game::{Found, Search};
use super::limits::{NAME_BYTES, VMT_BYTES};
use super::surface::normal_name;
use crate::{Error, Result, text};

/// How many `patch` materials may include one another.
const MOST_PATCHES: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Vmt {
    pub(crate) hides: bool,
    pub(crate) two_sided: bool,
    pub(crate) textures: Vec<String>,
}

/// The material of this name, if it is a `.vmt` file.
pub(crate) fn find(name: &str, search: &Search<'_>) -> Result<Option<Vmt>> {
    look_up(name, search).map(|(_, vmt)| vmt).transpose()
}

/// Also tells where it was found.
pub(super) fn look_up<'a>(name: &str, search: &'a Search<'_>) -> Option<(Found<'a>, Result<Vmt>)> {
    let found = search.find(&format!("materials/{name}.vmt"), VMT_BYTES)?;
    let keys = found.bytes.clone().and_then(|bytes| Keys::read(&bytes)?.resolve(search));
    Some((found, keys.and_then(|keys| keys.meaning())))
}

/// The shader and the keys of the outer block, in lower case. For a `patch`, those that it inserts or replaces too.
struct Keys {
    shader: String,
    values: Vec<Pair>,
}

struct Pair {
    key: String,
    value: String,
    line: u64,
    /// It changes a key that the included material has, and adds none.
    only_replaces: bool,
}

impl Keys {
    fn read(bytes: &[u8]) -> Result<Self> {
        let text = text::decode_lossy(bytes);
        let mut tokens = Tokens { rest: &text, line: 1 };
        let first = tokens.next();
        if let Some(Token::Word(shader)) = first {
            text::ensure_decoded(shader, tokens.line)?;
        }
        let (Some(Token::Word(shader)), Some(Token::Open)) = (first, tokens.next()) else {
            return Err(Error::malformed("a .vmt starts with a shader's name and a {").on_line(tokens.line));
        };
        let shader = shader.to_ascii_lowercase();
        let (mut values, mut key, mut depth, mut block) = (Vec::new(), None::<&str>, 1_usize, String::new());
        // The end of the text closes every block: a forgotten last brace leaves no doubt.
        while let Some(token) = tokens.next().filter(|_| depth > 0) {
            match (token, key.take()) {
                (Token::Open, name) => {
                    depth += 1;
                    if depth == 2 {
                        block = name.unwrap_or_default().to_ascii_lowercase();
                    }
                }
                (Token::Close, _) => depth -= 1,
                (Token::Word(word), None) => key = Some(word),
                (Token::Word(value), Some(key)) => {
                    let patches = depth == 2 && shader == "patch" && ["insert", "replace"].contains(&block.as_str());
                    if depth == 1 || patches {
                        let (key, value) = (key.to_ascii_lowercase(), normal_name(value));
                        values.push(Pair {
                            key,
                            value,
                            line: tokens.line,
                            only_replaces: patches && block == "replace",
                        });
                    }
                }
            }
        }
        Ok(Self { shader, values })
    }

    /// Follows `patch` materials to the one that they change.
    fn resolve(mut self, search: &Search<'_>) -> Result<Self> {
        let mut patches = Vec::new();
        while self.shader == "patch" {
            let path = self.get("include").ok_or_else(|| Error::malformed("a patch material includes no other"))?;
            if patches.len() == MOST_PATCHES {
                return Err(Error::malformed(format!(
                    "patch materials include each other more than {MOST_PATCHES} deep"
                )));
            }
            let found = search.find(path, VMT_BYTES);
            let found = found.ok_or_else(|| Error::malformed(format!("it includes {path}, which is not found")))?;
            let included = found.bytes.and_then(|bytes| Self::read(&bytes)).map_err(|error| error.within(path))?;
            patches.push(std::mem::replace(&mut self, included).values);
        }
        for mut patch in patches.into_iter().rev() {
            let known: HashSet<&str> = self.values.iter().map(|pair| pair.key.as_str()).collect();
            patch.retain(|pair| !pair.only_replaces || known.contains(pair.key.as_str()));
            let changed: HashSet<&str> = patch.iter().map(|pair| pair.key.as_str()).collect();
            self.values.retain(|pair| !changed.contains(pair.key.as_str()));
            self.values.extend(patch);
        }
        Ok(self)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.values.iter().rfind(|pair| pair.key == key).map(|pair| pair.value.as_str())
    }

    fn meaning(&self) -> Result<Vmt> {
        let is_set = |key: &str| self.get(key).and_then(|value| value.parse().ok()).is_some_and(|set: f32| set != 0.0);
        // Only its texture knows where the holes of `$alphatest` are, so it is taken to hide nothing.
        let see_through =
            self.shader == "refract" || ["$translucent", "$additive", "$alphatest"].into_iter().any(is_set);
        let (mut textures, mut listed) = (Vec::new(), HashSet::new());
        for Pair { key, value, line, .. } in &self.values {
            let is_path = value.contains('/') && key.starts_with('$') && key != "$material" && key != "$modelmaterial";
            let name = value.strip_suffix(".vtf").or(value.strip_suffix(".tga")).unwrap_or(value);
            let is_file = !name.is_empty() && !name.starts_with("_rt_") && name != "env_cubemap";
            if (is_path || key == "$basetexture") && is_file && listed.insert(name) {
                NAME_BYTES.check(name.len()).map_err(|error| error.on_line(*line))?;
                textures.push(text::ensure_decoded(name, *line)?.to_owned());
            }
        }
        Ok(Vmt { hides: !see_through, two_sided: is_set("$nocull"), textures })
    }
}

enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
}

struct Tokens<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Tokens<'a> {
    /// Takes the text before the first character that `ends` it.
    fn until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.line += taken.matches('\n').count() as u64;
        self.rest = rest;
        taken
    }

    fn skip(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<Token<'a>> {
        let ends_line = |c: char| c == '\n' || c == '\r';
        let is_blank = |c: char| c.is_whitespace();
        loop {
            self.until(|c| !is_blank(c));
            if self.rest.is_empty() {
                return None;
            } else if self.skip("//") {
                self.until(ends_line);
            } else if self.skip("{") {
                return Some(Token::Open);
            } else if self.skip("}") {
                return Some(Token::Close);
            } else if self.skip("\"") {
                let word = self.until(|c| c == '"' || ends_line(c));
                self.skip("\"");
                return Some(Token::Word(word));
            } else if self.skip("[") {
                // A bare vector is one value. A platform's condition, as in `[$X360]`, is none.
                let inside = self.until(|c| c == ']' || ends_line(c));
                self.skip("]");
                if !inside.contains('$') {
                    return Some(Token::Word(inside));
                }
            } else {
                let stops =
                    |(at, c): &(usize, char)| is_blank(*c) || "{}\"".contains(*c) || self.rest[*at..].starts_with("//");
                let (word, rest) =
                    self.rest.split_at(self.rest.char_indices().find(stops).map_or(self.rest.len(), |(at, _)| at));
                self.rest = rest;
                return Some(Token::Word(word));
            }
        }
    }
}
