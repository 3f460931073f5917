//! What the fuzz targets do with their input. Nothing may panic, hang or use much memory, and what is read must be kept.

use std::sync::{Arc, LazyLock};

use worldkiln::firefall::{self, vtex};
use worldkiln::stronghold::{Costs, Edition, Loss, Transform, lord};
use worldkiln::titanfall::bake::{self, Scene};
use worldkiln::titanfall::vpk::Archive;
use worldkiln::workbench::{MemoryStore, Route, Workbench};
use worldkiln::{Context, Document, Format, MemoryFolder, Options};

/// Everything that the common commands do with a file of `format`.
pub fn file(bytes: &[u8], format: Format) {
    if Format::recognise(bytes) != Ok(format) {
        return;
    }
    // Coverage from other threads would be noise.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    let (context, mut options) = (Context::default(), Options::default());
    options.castle.loss = Loss::Allow;
    let _ = Document::inspect(bytes, &options);
    let Ok(document) = Document::read_owned(bytes.to_vec(), &options) else { return };
    let _ =
        (document.summary(&context, &options), document.check(&context, &options), document.render(&context, &options));
    let _ = document.diff(&document, [&context; 2]);

    let is_exact = [Format::Aiv, Format::Map, Format::WorldDir, Format::Stbsp].contains(&format);
    for target in document.targets() {
        let Ok(converted) = document.convert(target, "out", &options) else { continue };
        if target == format && is_exact {
            assert!(converted.bytes == bytes, "writing changed the file");
        } else if target == Format::Json && is_exact {
            let back =
                Document::read(&converted.bytes, &options).and_then(|read| read.convert(format, "out", &options));
            assert!(back.expect("our own document is read").bytes == bytes, "the document changed the file");
        } else if Edition::of(target).is_some() {
            Document::read(&converted.bytes, &options).expect("our own castle is read");
        }
    }
    if let Document::Map(file) = &document {
        let mut castles = worldkiln::stronghold::map::CastleSet::default();
        for plan in file.saved_plans().unwrap_or_default() {
            castles.add("saved", worldkiln::stronghold::map::Footprint::of_castle(&plan.castle));
        }
        let _ = file.terrain().map(|terrain| castles.fit("map", &terrain, None).map(|report| report.picture()));
    }
    if let Document::Castle(file) = &document {
        let _ = file.repair(file.edition(), &options.castle);
        if let Ok(castle) = file.castle() {
            let mut turned = castle.clone();
            let _ = (turned.transform(&[Transform::QuarterTurn], Loss::Allow), castle.diff(&turned));
        }
    }
}

/// A level. What follows the last `ENTITIES01` is also given as its `.ent` file.
pub fn scene(bytes: &[u8], name: &str) {
    let entities = bytes.windows(10).rposition(|window| window == b"ENTITIES01");
    let folder: MemoryFolder =
        entities.map(|start| ("map_spawn.ent".to_owned(), bytes[start..].to_vec())).into_iter().collect();
    if let Ok(scene) = Scene::read(&bytes.to_vec(), Context::new(name, &folder)) {
        let mut options = bake::Options::default();
        (options.quality, options.bounds) = (bake::Quality::Draft, Some([[0.0; 2], [200.0; 2]]));
        let _ = (scene.outline(), bake::bake(&scene, &options, &|_, _| {}));
    }
}

/// A pack in which the bytes are every JSON file of each layout.
pub fn pack(bytes: &[u8]) {
    let names =
        ["a/meta.json", "a/character.json", "a/aiv/mapping.json", "aic/a.json", "troops/a.json", "b/b.lordjson"];
    let folder: MemoryFolder = names.into_iter().map(|name| (name.to_owned(), bytes.to_vec())).collect();
    let (context, options) = (Context::new("pack", &folder), Default::default());
    let Ok(pack) = lord::Pack::read(&context, &lord::Choice::default()) else { return };
    for lord in pack.lords() {
        let _ = (lord.check(&context, &options), lord.port(&context, &options));
    }
}

/// The directory of an archive, which is its own data file too.
pub fn archive(bytes: &[u8]) {
    let folder = MemoryFolder::from_iter(["a_dir.vpk", "a_000.vpk"].map(|name| (name.to_owned(), bytes.to_vec())));
    if let Ok(archive) = Archive::open("a_dir.vpk", Arc::new(folder)) {
        archive.select(&["*"]).entries.into_iter().take(8).for_each(|entry| drop(archive.read(entry)));
    }
}

/// A model or a material, as the file `name` that the sample archive's map needs.
pub fn asset(bytes: &[u8], name: &str) {
    static MAP: LazyLock<Document> = LazyLock::new(|| {
        let samples = Arc::new(MemoryFolder::from_iter(
            Document::samples()
                .unwrap()
                .into_iter()
                .filter_map(|(name, bytes)| Some((name.strip_prefix("vpk/")?.to_owned(), bytes))),
        ));
        let archive = Archive::open("englishclient_mp_depot.bsp.pak000_dir.vpk", samples).unwrap();
        let map = archive.read(archive.entry("maps/mp_depot.bsp").unwrap()).unwrap();
        Document::read(&map, &Options::default()).unwrap()
    });
    let folder = MemoryFolder::from_iter([(name.to_owned(), bytes.to_vec())]);
    let _ = MAP.check(&Context::new("mp_depot.bsp", &folder), &Options::default());
}

/// The lists and tables that people type.
pub fn text(bytes: &[u8]) {
    let _ =
        (Costs::read(bytes), vtex::Manifest::read(bytes), firefall::read_assets(bytes), firefall::read_hashes(bytes));
    let _ = (bake::read_probes(bytes), bake::read_vmt_list(bytes));
}

/// Requests to one workbench, a line each: the route, the query and the body, with a space between them.
pub fn requests(bytes: &[u8]) {
    static SAMPLES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
        Document::samples().unwrap().into_iter().filter(|(name, _)| !name.ends_with(".png")).collect()
    });
    let store = MemoryStore::default();
    SAMPLES.iter().for_each(|(name, bytes)| store.insert(name, bytes.clone()));
    let workbench = Workbench::new(store.clone(), Options::default());
    for line in bytes.split(|&byte| byte == b'\n').take(8) {
        let mut parts = line.splitn(3, |&byte| byte == b' ');
        let [name, query] = [(); 2].map(|()| String::from_utf8_lossy(parts.next().unwrap_or_default()));
        let request = Route::find(&name).map(|route| route.request(&query, parts.next().unwrap_or(b"{}").to_vec()));
        // Whole jobs are slow, so they end at their first look.
        let context = Context::default().with_cancel(&|| true);
        request.into_iter().flatten().for_each(|request| drop(workbench.call_in(request, &context).into_bytes()));
    }
    Workbench::new(store, Options::default());
}
