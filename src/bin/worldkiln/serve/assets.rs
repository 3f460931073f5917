//! The page's files, compiled in.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name)))),*]
    };
}

/// A test holds this list against the folder.
const FILES: &[(&str, &str)] = embed![
    "api.js",
    "bytes/bytes.js",
    "bytes/hex.js",
    "bytes/tree.js",
    "castle/costs.js",
    "castle/editor.js",
    "castle/order.js",
    "castle/palette.js",
    "castle/picture.js",
    "castle/plan.js",
    "castle/region.js",
    "castle/repair.js",
    "castle/saving.js",
    "castle/session.js",
    "castle/shapes.js",
    "castle/site.js",
    "castle/stamps.js",
    "castle/steps.js",
    "castle/strokes.js",
    "castle/timeline.js",
    "castle/toolbar.js",
    "castle/tools.js",
    "castle/types.js",
    "css/bytes.css",
    "css/castle.css",
    "css/controls.css",
    "css/jobs.css",
    "css/layout.css",
    "css/pack.css",
    "css/panels.css",
    "css/theme.css",
    "dom.js",
    "icon.svg",
    "index.html",
    "main.js",
    "shell/about.js",
    "shell/controls.js",
    "shell/dialog.js",
    "shell/drop.js",
    "shell/exports.js",
    "shell/files.js",
    "shell/findings.js",
    "shell/folders.js",
    "shell/help.js",
    "shell/icons.js",
    "shell/jobs.js",
    "shell/notice.js",
    "shell/pack.js",
    "shell/status.js",
    "shell/theme.js",
    "shell/toast.js",
    "shell/workspace.js",
    "stage/boxes.js",
    "stage/marks.js",
    "stage/stage.js",
    "stage/tiles.js",
    "transport/chosen.js",
    "transport/http.js",
    "transport/query.js",
    "types.js",
    "views/axes.js",
    "views/histogram.js",
    "views/legend.js",
    "views/minimap.js",
    "views/picture.js",
    "views/stbsp.js",
    "views/vtex.js",
    "words.js",
];

pub fn find(path: &str) -> Response {
    let wanted = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let Some((name, text)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
