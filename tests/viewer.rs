//! The viewer's server, through a real socket. The page has its own tests in `tests/browser`.
#![cfg(feature = "viewer")]

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};

use common::{Scratch, corpus, corpus_files};
use serde_json::{Value, json};
use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss};

struct Viewer {
    child: Child,
    host: String,
    token: String,
}

struct Reply {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    fn refusal(&self) -> (u16, Value) {
        (self.status, self.json()["error"]["code"].clone())
    }
}

impl Viewer {
    fn start(scratch: &Scratch, path: &[&str]) -> Self {
        let arguments = [&["view", "--port", "0", "--no-open"], path].concat();
        let mut child = scratch
            .command(&arguments)
            .env("ProgramFiles", scratch.path("programs"))
            .env("WORLDKILN_DRAFTS", scratch.path("drafts"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let first_line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = first_line.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { host: host.to_owned(), token: token.to_owned(), child }
    }

    /// Sends exactly these headers.
    fn raw(&self, line: &str, headers: &[String], body: &[u8]) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        stream
            .write_all(&[format!("{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n").as_bytes(), body].concat())
            .unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        let end = reply.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(reply[..end].to_vec()).unwrap();
        Reply { status: head[9..12].parse().unwrap(), head, body: reply[end + 4..].to_vec() }
    }

    fn headers(&self) -> Vec<String> {
        vec![format!("Host: {}", self.host), format!("X-Worldkiln-Token: {}", self.token)]
    }

    fn get(&self, route: &str) -> Reply {
        self.raw(&format!("GET /api/{route}"), &self.headers(), b"")
    }

    fn send(&self, route: &str, body: &[u8]) -> Reply {
        let headers = [self.headers(), vec![format!("Content-Length: {}", body.len())]].concat();
        self.raw(&format!("POST /api/{route}"), &headers, body)
    }

    fn post(&self, route: &str, body: Value) -> Reply {
        self.send(route, body.to_string().as_bytes())
    }

    fn listed(&self) -> Vec<String> {
        self.get("files").json()["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["path"].as_str().unwrap().to_owned())
            .collect()
    }

    fn change(&self, route: &str, file: &str, body: Value) -> Value {
        let revision = self.get(&format!("castle?file={file}")).json()["revision"].clone();
        self.post(&format!("castle/{route}?file={file}&revision={revision}"), body).json()
    }

    fn build(&self, file: &str, item: &str) -> Value {
        self.change("edit", file, json!({ "op": "place", "item": item, "shape": { "path": [[5, 5]] }, "after": 1 }))
    }

    fn save(&self, file: &str, how: Value) -> Reply {
        self.post(&format!("castle/save?file={file}"), how)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn encoded(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

fn bare_keep(edition: Edition) -> Vec<u8> {
    Castle::with_keep().to_file(edition, Loss::Refuse).unwrap().bytes
}

/// `game/a.aiv` is in the opened folder, and `outside/b.aiv` is not.
fn game() -> (Scratch, Viewer) {
    let scratch = Scratch::new();
    scratch.write("game/a.aiv", bare_keep(Edition::Classic));
    scratch.write("outside/b.aiv", bare_keep(Edition::Classic));
    let viewer = Viewer::start(&scratch, &["game"]);
    (scratch, viewer)
}

fn steps_in(bytes: &[u8]) -> usize {
    CastleFile::read(bytes).unwrap().castle().unwrap().steps.len()
}

#[test]
fn advice_names_a_command_as_it_is_typed() {
    let (scratch, viewer) = game();
    scratch.write("game/a.aiv", &bare_keep(Edition::Classic)[..43_000]);
    let fix = "the download may be incomplete; `worldkiln inspect` shows what is readable";
    assert_eq!(viewer.get("castle?file=a.aiv").json()["error"]["fix"], fix);
}

#[test]
fn it_listens_on_the_loopback_address_alone() {
    let (_scratch, viewer) = game();
    let port: u16 = viewer.host.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    if cfg!(all(target_os = "linux", target_endian = "little")) {
        let table = ["tcp", "tcp6"]
            .map(|name| std::fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default())
            .concat();
        let rows = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let listening: Vec<_> =
            rows.filter(|row| row[3] == "0A" && row[1].ends_with(&format!(":{port:04X}"))).map(|row| row[1]).collect();
        assert_eq!(listening, [format!("0100007F:{port:04X}")]);
    }
}

#[test]
fn a_taken_port_and_a_missing_path_are_explained() {
    let (scratch, taken) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    assert!(scratch.expect(1, &["view", ".", "--no-open", "--port", &port]).stderr.contains("--port 0"));
    assert!(scratch.expect(1, &["view", "absent.aiv", "--no-open", "--port", "0"]).stderr.contains("no such file"));
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let (_scratch, viewer) = game();
    let [host, token] = viewer.headers().try_into().unwrap();
    let port = viewer.host.split_once(':').unwrap().1;
    let ask = |path: &str, headers: &[&str]| {
        let headers: Vec<String> = headers.iter().map(|header| header.to_string()).chain([token.clone()]).collect();
        viewer.raw(&format!("GET {path}"), &headers, b"")
    };
    for path in ["/", "/api/files"] {
        for name in [format!("other.invalid:{port}"), format!("127.0.0.1.other.invalid:{port}"), "127.0.0.1".into()] {
            assert_eq!(ask(path, &[&format!("Host: {name}")]).refusal(), (403, json!("foreign-host")), "{name}");
        }
        assert_eq!(ask(path, &[]).refusal(), (403, json!("foreign-host")));
        for origin in [
            "http://other.invalid".into(),
            "null".into(),
            "http://127.0.0.1:1".into(),
            format!("https://{}", viewer.host),
        ] {
            assert_eq!(
                ask(path, &[&host, &format!("Origin: {origin}")]).refusal(),
                (403, json!("foreign-origin")),
                "{origin}"
            );
        }
        assert_eq!(
            ask(path, &[&format!("Host: localhost:{port}"), &format!("Origin: http://localhost:{port}")]).status,
            200
        );
    }
}

#[test]
fn reading_and_saving_need_the_token_of_this_run() {
    let ((scratch, viewer), (_, other)) = (game(), game());
    assert!(viewer.token.len() == 32 && viewer.token != other.token);
    for token in [None, Some(""), Some(&viewer.token[..31]), Some(&*other.token)] {
        let mut headers = vec![format!("Host: {}", viewer.host)];
        headers.extend(token.map(|token| format!("X-Worldkiln-Token: {token}")));
        for line in [
            "GET /api/files",
            "GET /api/bytes?file=a.aiv&offset=0&length=9",
            "POST /api/castle/save?file=a.aiv",
            "POST /api/upload?name=x",
        ] {
            assert_eq!(viewer.raw(line, &headers, b"").refusal(), (401, json!("wrong-token")), "{line}");
        }
        let page = viewer.raw("GET /", &headers, b"");
        assert!(page.status == 200 && !String::from_utf8_lossy(&page.body).contains(&viewer.token));
    }
    assert_eq!(
        viewer.get("bytes?file=a.aiv&offset=0&length=4").json()["bytes"],
        json!(scratch.read("game/a.aiv")[..4])
    );
}

#[test]
fn no_name_reaches_outside_the_folder_or_a_file_that_is_not_listed() {
    let (scratch, viewer) = game();
    scratch.write("game/notes.txt", "private");
    let absolute = scratch.path("outside/b.aiv").display().to_string();
    for name in ["../outside/b.aiv", "..\\outside\\b.aiv", "x/../../outside/b.aiv", &absolute, "notes.txt", ""] {
        for route in ["open?", "castle?", "bytes?offset=0&length=9&", "export?format=aiv&"] {
            assert_eq!(
                viewer.get(&format!("{route}file={}", encoded(name))).refusal(),
                (404, json!("no-such-file")),
                "{name}"
            );
        }
        assert_eq!(viewer.save("a.aiv", json!({ "name": name, "overwrite": true })).refusal().1, "refused", "{name}");
    }
    assert_eq!(viewer.raw("GET /../Cargo.toml", &viewer.headers(), b"").status, 404);
    assert_eq!(scratch.read("game/notes.txt"), b"private");
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere_outside_the_folder() {
    let (scratch, viewer) = game();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(scratch.path(target), scratch.path(name)).unwrap();
    link("outside/b.aiv", "game/file.aiv");
    link("outside/new.aiv", "game/dangling.aiv");
    link("outside", "game/folder");
    link("game/a.aiv", "game/inner.aiv");
    assert_eq!(viewer.listed(), ["a.aiv", "inner.aiv"]);
    viewer.build("a.aiv", "hovel");
    for name in ["file.aiv", "dangling.aiv", "folder/b.aiv", "folder/deeper/c.aiv"] {
        assert_eq!(viewer.get(&format!("open?file={name}")).status, 404, "{name}");
        assert_eq!(viewer.save("a.aiv", json!({ "name": name, "overwrite": true })).refusal().1, "refused", "{name}");
    }
    // A listed file that becomes a link afterwards.
    std::fs::remove_file(scratch.path("game/a.aiv")).unwrap();
    link("outside/b.aiv", "game/a.aiv");
    assert_eq!(viewer.get("open?file=inner.aiv").status, 404);
    assert_eq!(viewer.save("a.aiv", json!({ "overwrite": true })).refusal().1, "refused");
    assert_eq!(std::fs::read_dir(scratch.path("outside")).unwrap().count(), 1);
    assert_eq!(scratch.read("outside/b.aiv"), bare_keep(Edition::Classic));
}

#[cfg(unix)]
#[test]
fn a_linked_level_outside_the_folder_counts_as_missing() {
    let scratch = Scratch::new();
    scratch.expect(0, &["demo", "samples"]);
    std::fs::rename(scratch.path("samples/vtex/static.vtex0"), scratch.path("level")).unwrap();
    std::os::unix::fs::symlink(scratch.path("level"), scratch.path("samples/vtex/static.vtex0")).unwrap();
    let viewer = Viewer::start(&scratch, &["samples"]);
    let levels = viewer.get("vtex?file=vtex/static.vtex_idx").json()["levels"].clone();
    assert_eq!([&levels[0], &levels[1]], [false, true]);
}

#[test]
fn a_named_file_opens_its_own_folder_but_no_subfolder() {
    let (scratch, _) = game();
    scratch.write("game/odd name.bin", bare_keep(Edition::Classic));
    scratch.write("game/deeper/c.aiv", bare_keep(Edition::Classic));
    let viewer = Viewer::start(&scratch, &["game/odd name.bin"]);
    assert_eq!(
        (viewer.listed(), viewer.get("files").json()["first"].clone()),
        (vec!["a.aiv".into(), "odd name.bin".into()], json!("odd name.bin"))
    );
    assert_eq!(viewer.get("open?file=odd+name.bin").json()["format"], "aiv");
}

#[test]
fn uploads_stay_in_memory_and_under_their_limit() {
    let (scratch, viewer) = game();
    let limit = viewer.get("files").json()["upload_limit"].as_u64().unwrap();
    for (route, length) in [("upload?name=big.aiv", limit + 1), ("castle/preview?file=a.aiv", 2_000_001)] {
        let headers = [viewer.headers(), vec![format!("Content-Length: {length}")]].concat();
        assert_eq!(viewer.raw(&format!("POST /api/{route}"), &headers, b"").refusal(), (413, json!("over-limit")));
    }
    let folder = viewer.send("upload?name=../c.aivjson", &bare_keep(Edition::Definitive)).json()["folder"].clone();
    let file = encoded(&format!("{}/../c.aivjson", folder.as_str().unwrap()));
    assert_eq!(viewer.get(&format!("open?file={file}")).json()["format"], "aivjson");
    assert!(!scratch.path("c.aivjson").exists() && !scratch.path("game/c.aivjson").exists());
}

#[test]
fn every_file_of_the_page_is_compiled_in_and_fenced() {
    let (_scratch, viewer) = game();
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(web.join(&folder)).unwrap().flatten() {
            let name = format!("{folder}{}", entry.file_name().display());
            if ["site", "transport/worker.js"].contains(&&*name) {
                continue;
            } else if entry.path().is_dir() {
                folders.push(name + "/");
            } else if name != "tsconfig.json" {
                let reply = viewer.raw(&format!("GET /{name}"), &viewer.headers(), b"");
                assert!(reply.body == std::fs::read(entry.path()).unwrap(), "{name} is not in assets.rs");
                assert!(reply.head.contains("default-src 'self'") && reply.head.contains("nosniff"));
            }
        }
    }
    assert!(viewer.get("picture?file=a.aiv&svg=true").head.contains("application/octet-stream"));
}

#[test]
fn a_file_that_changed_on_disk_is_overwritten_only_on_request() {
    let (scratch, viewer) = game();
    viewer.build("a.aiv", "hovel");
    scratch.write("game/a.aiv", "someone else's work");
    assert_eq!(viewer.get("open?file=a.aiv").json()["format"], "aiv");
    assert_eq!(viewer.save("a.aiv", json!({})).refusal().1, "changed-on-disk");
    assert_eq!(scratch.read("game/a.aiv"), b"someone else's work");
    std::fs::remove_file(scratch.path("game/a.aiv")).unwrap();
    assert_eq!(
        (viewer.listed(), viewer.save("a.aiv", json!({})).refusal().1),
        (vec!["a.aiv".into()], json!("changed-on-disk"))
    );
    viewer.save("a.aiv", json!({ "overwrite": true }));
    assert_eq!(steps_in(&scratch.read("game/a.aiv")), 2);
    assert_eq!(viewer.change("undo", "a.aiv", json!({}))["unsaved"], true);
}

#[test]
fn saving_under_another_name_asks_before_replacing_or_losing() {
    let (scratch, viewer) = game();
    let new = encoded(viewer.post("castle/new?edition=definitive", json!({})).json()["path"].as_str().unwrap());
    viewer.build(&new, "bedouin-stockade");
    assert_eq!(viewer.save(&new, json!({ "name": "a.aiv" })).refusal().1, "exists");
    assert_eq!(viewer.save(&new, json!({ "name": "a.aiv", "overwrite": true })).refusal().1, "would-lose");
    assert_eq!(steps_in(&scratch.read("game/a.aiv")), 1);
    assert_eq!(viewer.save(&new, json!({ "name": "mine/b.aivjson" })).json()["path"], "mine/b.aivjson");
    assert_eq!(
        (steps_in(&scratch.read("game/mine/b.aivjson")), viewer.listed()),
        (2, vec!["a.aiv".into(), "mine/b.aivjson".into()])
    );
}

#[test]
fn a_document_is_saved_as_a_document() {
    let (scratch, viewer) = game();
    scratch.expect(0, &["convert", "game/a.aiv", "game/a.json"]);
    viewer.build("a.json", "hovel");
    viewer.save("a.json", json!({}));
    assert_eq!(serde_json::from_slice::<Value>(&scratch.read("game/a.json")).unwrap()["format"], "aiv");
    assert_eq!(
        scratch.expect_line(1, "diff game/a.aiv game/a.json --json").json()[0]["changes"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn an_edit_from_a_tab_that_is_behind_is_refused() {
    let (_scratch, viewer) = game();
    let revision = viewer.get("castle?file=a.aiv").json()["revision"].clone();
    assert_eq!(viewer.build("a.aiv", "hovel")["costs"]["wood"], 6);
    let late =
        viewer.post(&format!("castle/edit?file=a.aiv&revision={revision}"), json!({ "op": "delete-step", "step": 2 }));
    assert_eq!(late.refusal().1, "stale");
    assert_eq!(viewer.post("castle/preview?file=a.aiv", json!({ "op": "explode" })).status, 400);
}

#[test]
fn unsaved_work_survives_a_kill_and_stays_out_of_the_folder() {
    let (scratch, viewer) = game();
    let new = encoded(viewer.post("castle/new?edition=definitive", json!({})).json()["path"].as_str().unwrap());
    let built = [viewer.build("a.aiv", "hovel"), viewer.build(&new, "well")];
    drop(viewer);
    assert_eq!(std::fs::read_dir(scratch.path("game")).unwrap().count(), 1);
    assert_eq!(Viewer::start(&scratch, &["."]).get("castle?file=game/a.aiv").json()["costs"], built[0]["costs"]);

    let viewer = Viewer::start(&scratch, &["game"]);
    for (file, built) in ["a.aiv", &new].into_iter().zip(built) {
        let restored = viewer.get(&format!("castle?file={file}")).json();
        assert_eq!((&restored["steps"][1]["parts"], &restored["unsaved"]), (&built["steps"][1]["parts"], &json!(true)));
    }
    viewer.save("a.aiv", json!({}));
    viewer.post(&format!("castle/discard?file={new}"), json!({}));
    assert_eq!(steps_in(&scratch.read("game/a.aiv")), 2);
    assert_eq!(std::fs::read_dir(scratch.path("drafts")).unwrap().count(), 0);
}

#[test]
fn every_sample_opens_draws_inspects_and_exports() {
    let scratch = Scratch::new();
    let viewer = Viewer::start(&scratch, &[]);
    let mut formats = Vec::new();
    for file in viewer.listed().iter().map(|file| encoded(file)) {
        let opened = viewer.get(&format!("open?file={file}")).json();
        if formats.contains(&opened["format"]) {
            continue;
        }
        formats.push(opened["format"].clone());
        assert!(viewer.get(&format!("picture?file={file}")).body.starts_with(b"\x89PNG"), "{opened}");
        assert!(
            !viewer.get(&format!("locate?file={file}&offset=5")).json()["path"].as_array().unwrap().is_empty(),
            "{opened}"
        );
        assert!(viewer.get(&format!("check?file={file}")).json().is_array(), "{opened}");
        if opened["format"] != "bsp" {
            assert_eq!(viewer.get(&format!("export?file={file}&format=json")).json()["format"], opened["format"]);
        }
    }
    assert!(formats.len() >= 8, "{formats:?}");
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn saving_a_real_castle_without_an_edit_gives_the_same_bytes() {
    let scratch = Scratch::new();
    let originals = [corpus_files("castles", "aiv"), corpus_files("castles", "aivjson")].concat();
    scratch.write("game/.keep", "");
    let viewer = Viewer::start(&scratch, &["game"]);
    for original in originals.iter().step_by(3) {
        let (bytes, extension) = (std::fs::read(original).unwrap(), original.extension().unwrap().display());
        let (file, copy) = (format!("castle.{extension}"), format!("copy.{extension}"));
        scratch.write(&format!("game/{file}"), &bytes);
        viewer.get(&format!("open?file={file}"));
        assert_eq!(viewer.change("edit", &file, json!({ "op": "insert-step", "after": 1 }))["unsaved"], true);
        assert_eq!(viewer.change("undo", &file, json!({}))["unsaved"], false);
        assert_eq!(viewer.save(&file, json!({})).json()["path"], file);
        assert_eq!(viewer.save(&file, json!({ "name": copy, "overwrite": true })).json()["path"], copy);
        let is_same = |name: &String| scratch.read(&format!("game/{name}")) == bytes;
        assert!(is_same(&file) && is_same(&copy), "{}", original.strip_prefix(corpus("")).unwrap().display());
    }
}

#[test]
fn an_install_is_offered_only_beside_the_samples_and_has_a_workbench_of_its_own() {
    let (scratch, in_a_folder) = game();
    scratch.write("programs/GOG Galaxy/Games/Stronghold Crusader HD/aiv/rat1.aiv", scratch.read("game/a.aiv"));
    let viewer = Viewer::start(&scratch, &[]);
    let installs = viewer.get("installs").json();
    let is_mock = |install: &Value| Path::new(install["path"].as_str().unwrap()).starts_with(scratch.path("programs"));
    let number = installs.as_array().unwrap().iter().position(is_mock).unwrap();
    assert_eq!(viewer.get(&format!("files?install={number}")).json()["first"], "aiv/rat1.aiv");
    assert_eq!(viewer.get("files").json()["first"], "castle/kilnhold.aiv");
    assert_eq!(viewer.get("files?install=99").status, 400);
    assert_eq!(Viewer::start(&scratch, &["game"]).get("installs").json(), json!([]));
    assert_eq!(in_a_folder.get("files?install=0").status, 400);
}
