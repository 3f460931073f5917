//! What `check` says about a map.

use super::codes;
use super::file::{Body, MapFile};
use super::sections::Title;
use super::terrain::NEEDED;
use crate::Finding;

impl MapFile {
    /// Unpacks every block and section, and gives all that is wrong with them or unknown about them.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = self.damage().to_vec();
        for slot in self.slots().iter().filter(|slot| matches!(self.section_body(slot), Body::Blank(_))) {
            let title = Title(self.edition(), slot.id);
            let message =
                format!("{title} has only zeros for a stream, as some of the game's own maps are reported to");
            findings.push(codes::BLANK_STREAM.finding(message).with("section", slot.id).with("offset", slot.offset));
        }
        let unknown = NEEDED.into_iter().find_map(|known| self.known_slot(known).err());
        if let Some(error) = unknown.filter(|_| self.damage().is_empty()) {
            let message = format!("{}: it converts whole, but its terrain cannot be read", error.message());
            findings.push(codes::UNKNOWN_LAYOUT.finding(message));
        }
        findings
    }
}
