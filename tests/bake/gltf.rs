//! Levels from glTF.

use base64::Engine;
use serde_json::{Value, json};

use crate::level::{cube, field, words};
use crate::*;

/// One node and one mesh, with a part for each face, and the buffer that they need.
fn export(level: &Level) -> (Value, Vec<u8>) {
    let mut buffer: Vec<u8> = [0_u16, 2, 1, 0, 3, 2].into_iter().flat_map(u16::to_le_bytes).collect();
    let mut accessors = vec![json!({ "bufferView": 0, "componentType": 5123, "count": 6, "type": "SCALAR" })];
    let (mut parts, mut materials) = (Vec::new(), Vec::new());
    for (number, face) in level.faces.iter().enumerate() {
        for ([x, y, z], [u, v]) in face.corners.into_iter().zip(face.uv) {
            buffer.extend(words(&[x, z, -y, u, v].map(f32::to_bits), 20));
        }
        for (offset, shape) in [(0, "VEC3"), (12, "VEC2")] {
            let offset = number * 80 + offset;
            accessors.push(
                json!({ "bufferView": 1, "byteOffset": offset, "componentType": 5126, "count": 4, "type": shape }),
            );
        }
        let attributes = json!({ "POSITION": 2 * number + 1, "TEXCOORD_0": 2 * number + 2 });
        parts.push(json!({ "attributes": attributes, "indices": 0, "material": number }));
        materials.push(json!({ "name": face.material }));
    }
    let scene = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": parts }],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [
            { "buffer": 0, "byteLength": 12 },
            { "buffer": 0, "byteOffset": 12, "byteLength": buffer.len() - 12, "byteStride": 20 },
        ],
        "buffers": [{ "byteLength": buffer.len(), "uri": "level%20data.bin" }],
    });
    (scene, buffer)
}

fn scratch_of(level: &Level, change: impl FnOnce(&mut Value)) -> Scratch {
    let (scratch, (mut scene, buffer)) = (Scratch::new(), export(level));
    change(&mut scene);
    scratch.write("level.gltf", scene.to_string());
    scratch.write("level data.bin", buffer);
    scratch
}

fn bake_changed(level: &Level, change: impl FnOnce(&mut Value)) -> Baked {
    bake_in(&scratch_of(level, change), "level.gltf", &[])
}

#[test]
fn every_container_bakes_like_the_map() {
    let level = field().solid("world/rock", [100.0, 600.0, 0.0], [400.0, 700.0, 300.0]);
    let (expected, scratch, (mut scene, buffer)) = (bake(&level, &[]), scratch_of(&level, |_| {}), export(&level));
    let encoded = base64::engine::general_purpose::STANDARD.encode(&buffer);
    scene["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{encoded}").into();
    scratch.write("embedded.gltf", format!("\u{FEFF}{scene:#}"));
    scene["buffers"][0].as_object_mut().unwrap().remove("uri");
    let chunk = |kind: &[u8], bytes: &[u8]| [&words(&[bytes.len() as u32], 4), kind, bytes].concat();
    let chunks = [chunk(b"JSON", scene.to_string().as_bytes()), chunk(b"BIN\0", &buffer)].concat();
    scratch.write("level.glb", [&b"glTF"[..], &words(&[2, chunks.len() as u32 + 12], 8), &chunks].concat());
    for name in ["level.gltf", "embedded.gltf", "level.glb"] {
        let baked = bake_in(&scratch, name, &[]);
        assert_eq!(baked.probes, expected.probes, "{name}");
        assert!(baked.cells.iter().all(|(cell, histogram)| error(histogram, &expected.cells[cell]) < 0.002), "{name}");
    }
}

#[test]
fn nodes_are_placed_mirrored_and_scaled() {
    let scratch = scratch_of(&field(), |scene| {
        scene["nodes"] = json!([
            { "translation": [0, 50, 0], "children": [1, 2] },
            { "mesh": 0, "scale": [-0.125, 1, 0.125] },
            { "name": "info_spawnpoint_human.003", "translation": [-10, 200, -20] },
        ]);
    });
    let baked = bake_in(&scratch, "level.gltf", &["--scale", "2"]);
    assert_eq!(baked.cells.keys().collect::<Vec<_>>(), [&[-2, 0], &[-2, 1], &[-1, 0], &[-1, 1]]);
    assert!(baked.probes.contains(&[-20.0, 40.0, 564.0]));
    assert_eq!(baked.heights_in([-2, 1]), [164]);
}

#[test]
fn materials_give_name_translucency_sides_and_tiling() {
    // It faces away from the eye.
    let level = cube().face("World\\Screen.002", [384.0, 128.0, 128.0], [384.0, 384.0, 384.0], 1);
    let look_with = |material: Value| {
        let extend = |scene: &mut Value| {
            scene["materials"][6].as_object_mut().unwrap().extend(material.as_object().unwrap().clone())
        };
        look_in(&scratch_of(&level, extend), "level.gltf", "256 256 256")
    };
    let coverages = |baked: Baked| ["world/wall", "world/screen"].map(|name| baked.coverage_of(name).round());
    assert_eq!(coverages(look_with(json!({}))), [6.0, 0.0]);
    assert_eq!(coverages(look_with(json!({ "doubleSided": true }))), [5.0, 1.0]);
    assert_eq!(coverages(look_with(json!({ "doubleSided": true, "alphaMode": "BLEND" }))), [6.0, 1.0]);
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [12, 12] } } });
    let tiled = look_with(json!({ "doubleSided": true, "pbrMetallicRoughness": { "baseColorTexture": texture } }));
    assert_near(tiled.only_cell()[&("world/screen".to_owned(), 7)], 1.0);

    let unnamed = bake_changed(&field(), |scene| scene["materials"][0] = json!({}));
    assert!(unnamed.finding("unnamed-material").is_some() && unnamed.materials().contains("unnamed"));
}

#[test]
fn strips_fans_and_sparse_accessors_are_read() {
    // With the indices 0 2 1 0 3 2, these runs each make one half of the field, facing up.
    for (mode, first) in [(5, 0), (6, 3)] {
        let half = bake_changed(&field(), |scene| {
            scene["meshes"][0]["primitives"][0]["mode"] = mode.into();
            scene["accessors"][0] = json!({ "bufferView": 0, "byteOffset": 2 * first, "componentType": 5123, "count": 3, "type": "SCALAR" });
        });
        assert_eq!(half.cells.len(), 36);
    }
    // All four corners start at the origin; three of them are then given as vertices 0, 2 and 1.
    let sparse = bake_changed(&field(), |scene| {
        scene["accessors"][1].as_object_mut().unwrap().remove("bufferView");
        let indices = json!({ "bufferView": 0, "componentType": 5123 });
        scene["accessors"][1]["sparse"] = json!({ "count": 3, "indices": indices, "values": { "bufferView": 1 } });
        scene["nodes"][0]["rotation"] = json!([1, 0, 0, 0]);
    });
    assert_eq!(sparse.cells.len(), 36);
}

#[test]
fn a_faulty_scene_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/buffers/0/uri", json!("../elsewhere.bin"), "is not in the scene's folder"),
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0/mesh", json!(4), "there is no mesh 4"),
        ("/accessors/1/count", json!(5), "past the end of buffer view 1"),
        ("/accessors/1/count", json!(3), "vertex 3 is wanted"),
        ("/accessors/0/count", json!(u64::MAX), "too many triangles"),
        ("/accessors/1/type", json!("VEC2"), "not 3 numbers"),
        ("/accessors/1", json!({ "componentType": 5126, "count": 9_000_000, "type": "VEC3" }), "it has no data"),
        ("/asset/version", json!("1.0"), "glTF version 1.0"),
    ] {
        let scratch = scratch_of(&field(), |scene| *scene.pointer_mut(pointer).unwrap() = value);
        assert_says(&refusal_in(&scratch, "level.gltf", &[]), cause);
    }
    let compressed = scratch_of(&field(), |scene| scene["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    assert_says(&refusal_in(&compressed, "level.gltf", &[]), "without compression");
}
