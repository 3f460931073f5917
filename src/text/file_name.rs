//! What Windows allows in a file's name.

pub(crate) fn is_barred(letter: char) -> bool {
    letter.is_control() || r#"<>:"/\|?*"#.contains(letter)
}

/// Whether a file of this name, with any extension, would be a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_number = |rest: &str| rest.chars().count() == 1 && rest.starts_with(char::is_numeric);
    ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
        || ["COM", "LPT"].iter().any(|port| stem.strip_prefix(port).is_some_and(is_number))
}
