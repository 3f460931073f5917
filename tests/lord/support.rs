//! Packs made for a test out of the demo's sound lord.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};
use worldkiln::stronghold::lord::{Choice, Pack, Ported};
use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Options};
use worldkiln::{Context, Document, Finding, MemoryFolder};

#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    /// The demo's Potter with one castle, in the folder `Potter`.
    pub fn ucp3() -> Self {
        static POTTER: LazyLock<Files> = LazyLock::new(|| {
            let own = |(name, bytes): (String, _)| Some((name.strip_prefix("lords/resources/ai/")?.to_owned(), bytes));
            let mut files = Files(Document::samples().unwrap().into_iter().filter_map(own).collect());
            files.0.retain(|name, _| name.starts_with("Potter") && !name.contains("potter2"));
            files.with("Potter/aiv/mapping.json", json!({ "castle_1": "potter1.aiv" }))
        });
        POTTER.clone()
    }

    /// The same personality and castle as UCP2 lords, each a slot and a custom name.
    pub fn ucp2(lords: &[(&str, &str)]) -> Self {
        let potter = Self::ucp3();
        let aic = &potter.json("Potter/character.json")["aic"];
        let entries: Vec<_> =
            lords.iter().map(|(slot, name)| json!({ "Name": slot, "CustomName": name, "Personality": aic })).collect();
        let mut files =
            Self::default().with("resources/aic/Mine.json", format!("{:#}", json!({ "AICharacters": entries })));
        for (slot, _) in lords {
            files.0.insert(format!("resources/aiv/Mine/{slot}1.aiv"), potter.0["Potter/aiv/potter1.aiv"].clone());
        }
        files
    }

    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.0.insert(name.to_owned(), text.to_string().into_bytes());
        self
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.0[name]).unwrap()
    }

    pub fn edited(self, name: &str, edit: impl FnOnce(&mut Value)) -> Self {
        let mut value = self.json(name);
        edit(&mut value);
        self.with(name, format!("{value:#}"))
    }

    /// The Potter with these fields replaced.
    pub fn with_fields(self, fields: Value) -> Self {
        self.edited("Potter/character.json", |file| {
            file["aic"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone())
        })
    }

    pub fn with_castle(mut self, edit: impl FnOnce(&mut Castle)) -> Self {
        let bytes = self.0.get_mut("Potter/aiv/potter1.aiv").unwrap();
        let mut castle = CastleFile::read(bytes).unwrap().castle().unwrap();
        edit(&mut castle);
        *bytes = castle.to_file(Edition::Classic, Loss::Refuse).unwrap().bytes;
        self
    }

    fn on<T>(&self, work: impl FnOnce(&Context<'_>) -> T) -> T {
        work(&Context::new("pack", &self.0.clone().into_iter().collect::<MemoryFolder>()))
    }

    pub fn pack_with(&self, choice: Value) -> worldkiln::Result<Pack> {
        self.on(|context| Pack::read(context, &serde_json::from_value::<Choice>(choice).unwrap()))
    }

    pub fn pack(&self) -> Pack {
        self.pack_with(json!({})).unwrap()
    }

    /// The findings of the first lord.
    pub fn check(&self) -> Vec<Finding> {
        self.on(|context| self.pack().lords()[0].check(context, &Options::default()).unwrap())
    }

    /// The port of the first lord.
    pub fn port(&self) -> Ported {
        self.on(|context| self.pack().lords()[0].port(context, &Options::default()).unwrap())
    }

    /// What the port writes, as a pack of its own.
    pub fn ported(&self) -> Self {
        Self(self.port().files.into_iter().map(|(name, bytes)| (format!("Potter/{name}"), bytes)).collect())
    }
}

pub fn lordjson(ported: &Ported) -> Value {
    let (_, bytes) = ported.files.iter().find(|(name, _)| name.ends_with(".lordjson")).expect("a personality");
    serde_json::from_slice::<Value>(bytes).unwrap()["lord"].take()
}

pub fn codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}
