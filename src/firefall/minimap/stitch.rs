//! Joining a zone's tiles into one picture.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rayon::prelude::*;

use super::check::{about_tile, recoded};
use super::codes;
use super::layout::{self, Part, SPARSE};
use super::limits::{MOSAIC_PIXELS, SPARSE_SIDE, ZONE_ROAD_TRIANGLES};
use super::mosaic::{GameArea, Mosaic, Placement};
use super::network::roads_left_out;
use super::quadtree::{Area, Cell};
use super::roads::Roads;
use super::summary::tally;
use super::texture::{FirstRow, Reading};
use super::{Options, TILE_FOLDER, Zone};
use crate::picture::{Colour, Image};
use crate::report::{count, grouped, list};
use crate::{ErrorKind, Finding, Result, Severity};

/// An entry that has a place.
struct Candidate {
    index: usize,
    cell: Cell,
    /// `None` if the tile is missing or finer than the zoom asked for.
    reading: Option<Result<Reading>>,
}

impl Candidate {
    fn readable(&self) -> Option<&Reading> {
        self.reading.as_ref()?.as_ref().ok()
    }
}

/// The candidates of each face, from coarse to fine, one a cell.
type Faces = BTreeMap<u32, Vec<Candidate>>;

impl Zone<'_> {
    /// Stitches the tiles of one zoom, cropped to their extent, and fills holes from coarser tiles.
    ///
    /// Faces, and tiles far apart, become separate parts of the picture, and a picture that would be too large is scaled
    /// down. Beside the picture, memory holds about one tile a thread.
    pub fn stitch(&self, options: &Options) -> Result<Mosaic> {
        self.require_zoom(options.zoom)?;
        let faces = self.candidates(options)?;
        let textured: Vec<Part> =
            faces.iter().flat_map(|(&face, tiles)| textured_parts(face, tiles, options.zoom)).collect();
        let shows =
            |part: &Part| faces[&part.face].iter().any(|tile| tile.readable().is_some() && is_in(part, tile.cell));
        let has_texture = textured.iter().any(shows);
        let mut parts = if has_texture { textured } else { outline_parts(&faces) };
        let ceiling = if has_texture && !is_sparse(&parts, &faces) { MOSAIC_PIXELS } else { SPARSE_SIDE.pow(2) };
        let most_pixels = options.most_pixels.unwrap_or(ceiling).min(ceiling);
        let (size, halvings) = layout::arrange(&mut parts, most_pixels);
        let placements = place(&parts, &faces);
        let mut mosaic = Mosaic::new(size, parts, placements);
        if has_texture {
            let seams = self.seams(&options.texture);
            mosaic.notes = self.texture_notes(&mosaic, &faces, options);
            mosaic.notes.extend(seams.finding(&options.texture));
            self.paint(&mut mosaic, options, seams.first_row(&options.texture))?;
        } else {
            mosaic.notes.push(self.why_outlines(&faces));
        }
        mosaic.notes.extend(self.layout_notes(&mosaic, halvings).into_iter().chain(self.caveats()));
        mosaic.game_areas = mosaic.parts.iter().filter_map(|part| GameArea::of(part, self.origin()?)).collect();
        if !options.y_down {
            mosaic.flip();
        }
        Ok(mosaic)
    }

    fn candidates(&self, options: &Options) -> Result<Faces> {
        let read = |index| Ok(self.open(index)?.payload()?.reading(options.layer, &options.texture)?.1);
        let candidates = self.map_tiles(|index| {
            let cell = self.tiles[index].cell()?;
            let is_wanted = self.has_own_file(index) && options.zoom.is_none_or(|zoom| cell.zoom <= zoom);
            Some(Candidate { index, cell, reading: is_wanted.then(|| read(index)) })
        })?;
        let mut faces = Faces::new();
        for candidate in candidates.into_iter().flatten() {
            faces.entry(self.tiles[candidate.index].face).or_default().push(candidate);
        }
        for tiles in faces.values_mut() {
            tiles.sort_by_key(|tile| (tile.cell, tile.readable().is_none()));
            tiles.dedup_by_key(|tile| tile.cell);
        }
        Ok(faces)
    }

    /// Gives the mosaic its image and its roads, with y downward.
    fn paint(&self, mosaic: &mut Mosaic, options: &Options, first_row: FirstRow) -> Result<()> {
        let mut image = Image::filled(mosaic.width, mosaic.height, Colour::CLEAR)?;
        let shown: Vec<_> = self.shown(mosaic).into_iter().map(|(placement, cell)| (*placement, cell)).collect();
        let decode = |(placement, _): &(Placement, Cell)| {
            let tile = self.open(placement.tile)?;
            let payload = tile.payload()?;
            let (texture, _) = payload.picture(options.layer, &options.texture, first_row == FirstRow::North)?;
            Ok((texture, payload.roads()))
        };
        let mut done = 0;
        for batch in shown.chunks(rayon::current_num_threads()) {
            let decoded: Vec<Result<_>> = batch.par_iter().map(decode).collect();
            for (&(placement, cell), decoded) in batch.iter().zip(decoded) {
                let (texture, roads) = decoded?;
                stretch(&mut image, texture, &mosaic.parts[placement.part], cell)?;
                let within_limit =
                    |roads: Roads| ZONE_ROAD_TRIANGLES.check(mosaic.roads.len() + roads.triangles.len()).map(|_| roads);
                match roads.and_then(|roads| within_limit(roads.unwrap_or_default())) {
                    Ok(roads) => mosaic.add_roads(&roads, placement.part, cell),
                    Err(_) if !options.draws_roads() => {}
                    Err(error) => mosaic.notes.push(roads_left_out(&self.tiles[placement.tile].name, &error)),
                }
            }
            done += batch.len() as u64;
            self.context.report_progress(done, shown.len() as u64)?;
        }
        mosaic.image = Some(image);
        Ok(())
    }

    /// The readable tiles that finer ones do not wholly cover, from coarse to fine in each part.
    fn shown<'m>(&self, mosaic: &'m Mosaic) -> Vec<(&'m Placement, Cell)> {
        let readable = mosaic.placements.iter().filter(|placement| placement.readable);
        let mut tiles: Vec<_> =
            readable.filter_map(|placement| Some((placement, self.tiles[placement.tile].cell()?))).collect();
        let present: HashSet<(usize, Cell)> = tiles.iter().map(|(placement, cell)| (placement.part, *cell)).collect();
        tiles.retain(|(placement, cell)| {
            !is_hidden(*cell, &mosaic.parts[placement.part], &|cell| present.contains(&(placement.part, cell)))
        });
        tiles
    }

    fn texture_notes(&self, mosaic: &Mosaic, faces: &Faces, options: &Options) -> Vec<Finding> {
        let shown = self.shown(mosaic);
        let drawn: HashSet<usize> = shown.iter().map(|(placement, _)| placement.tile).collect();
        let placed: HashSet<usize> = mosaic.placements.iter().map(|placement| placement.tile).collect();
        let tiles = || faces.values().flatten().filter(|tile| placed.contains(&tile.index));
        let readings = tally(
            tiles().filter(|tile| drawn.contains(&tile.index)).filter_map(|tile| Some(tile.readable()?.to_string())),
        );
        let mut notes: Vec<_> =
            readings.iter().map(|(reading, &number)| reading_note(options, reading, number)).collect();
        notes.extend(tiles().filter_map(|tile| {
            let finding = recoded(codes::TILE_LEFT_OUT, tile.reading.as_ref()?.as_ref().err()?);
            Some(about_tile(&self.tiles[tile.index].name, finding))
        }));
        let missing: Vec<_> =
            tiles().map(|tile| &self.tiles[tile.index]).filter(|tile| tile.location.is_none()).collect();
        if !missing.is_empty() {
            let names = list(missing.iter().map(|tile| &tile.name), 3);
            let message = format!("{} missing: {names}", count(missing.len(), "tile"));
            notes.push(
                codes::MISSING_TILE.finding(message).with_severity(Severity::Warning).with("tiles", missing.len()),
            );
        }
        let fillers = shown.iter().filter(|(placement, cell)| cell.zoom < mosaic.parts[placement.part].zoom).count();
        if fillers > 0 {
            let message = format!("holes are filled from {}", count(fillers, "coarser tile"));
            notes.push(codes::HOLES_FILLED.finding(message).with("tiles", fillers));
        }
        notes
    }

    fn why_outlines(&self, faces: &Faces) -> Finding {
        let failure =
            faces.values().flatten().find_map(|tile| Some((tile.index, tile.reading.as_ref()?.as_ref().err()?)));
        let (reason, fix) = match failure {
            Some((index, error)) => {
                let reason = format!("no tile can be drawn; in {}, {}", self.tiles[index].name, error.message());
                (reason, error.hint().map(str::to_owned))
            }
            None if faces.is_empty() => ("the directory lists no tile that has a place".to_owned(), None),
            None => (
                "the tiles are missing".to_owned(),
                Some(format!("put them beside the directory, or in {TILE_FOLDER}/ there")),
            ),
        };
        let remedies = failure.map_or(Vec::new(), |(_, error)| error.remedies().to_vec());
        Finding { fix, remedies, ..codes::OUTLINES_ONLY.finding(format!("only outlines are drawn: {reason}")) }
    }

    fn layout_notes(&self, mosaic: &Mosaic, halvings: u32) -> Vec<Finding> {
        let mut notes = Vec::new();
        let drawn: BTreeSet<u32> = mosaic.parts.iter().map(|part| part.face).collect();
        if mosaic.parts.len() > 1 {
            let why = match drawn.len() {
                1 => "the tiles lie far apart".to_owned(),
                _ => format!("the tiles lie on cube faces {}", list(&drawn, 6)),
            };
            let message = format!("{why}, so the picture is split into {} parts", grouped(mosaic.parts.len()));
            notes.push(codes::PICTURE_SPLIT.finding(message).with("parts", mosaic.parts.len()));
        }
        if halvings > 0 {
            let message = format!("the picture would be too large, so it is scaled to 1/{}", 1u64 << halvings);
            notes.push(codes::PICTURE_SCALED.finding(message).with("divisor", 1u64 << halvings));
        }
        let undrawn = self.tiles.iter().filter(|tile| tile.position.is_none() || !drawn.contains(&tile.face)).count();
        if undrawn > 0 {
            let message =
                format!("left out {} with no place, or on a face that lacks the zoom", count(undrawn, "tile"));
            notes.push(codes::TILES_NOT_PLACED.finding(message).with("tiles", undrawn));
        }
        notes
    }
}

pub(super) fn reading_note(options: &Options, reading: &str, tiles: usize) -> Finding {
    let message = format!("read the {} texture of {} as {reading}", options.layer, count(tiles, "tile"));
    codes::TEXTURE_READING.finding(message).with("reading", reading).with("tiles", tiles)
}

fn is_in(part: &Part, cell: Cell) -> bool {
    cell.zoom <= part.zoom && cell.area().meets(part.area)
}

/// Whether the stitched zoom's tiles fill little of the parts.
fn is_sparse(parts: &[Part], faces: &Faces) -> bool {
    let tiles = |part: &Part| {
        faces[&part.face].iter().filter(|tile| tile.cell.zoom == part.zoom && is_in(part, tile.cell)).count()
    };
    let cells = parts.iter().map(|part| part.area.span(part.zoom).iter().product::<u64>());
    parts.iter().map(tiles).sum::<usize>() as u64 * SPARSE < cells.sum()
}

/// Whether finer tiles cover all of `cell` that is in the part. It stops at the first hole, so it visits few cells.
fn is_hidden(cell: Cell, part: &Part, is_present: &impl Fn(Cell) -> bool) -> bool {
    let child = |at: u32| Cell { zoom: cell.zoom + 1, x: 2 * cell.x + at % 2, y: 2 * cell.y + at / 2 };
    let is_covered =
        |child: Cell| !child.area().meets(part.area) || is_present(child) || is_hidden(child, part, is_present);
    cell.zoom < part.zoom && (0..4).map(child).all(is_covered)
}

/// The parts of one face at `zoom`, or else at its finest zoom under which there is something to see.
fn textured_parts(face: u32, tiles: &[Candidate], zoom: Option<u32>) -> Vec<Part> {
    let cells = |zoom: u32| tiles.iter().map(|tile| tile.cell).filter(move |cell| cell.zoom == zoom);
    // The side of the sharpest texture that would show, since `tiles` run from coarse to fine.
    let scale = |zoom: u32| {
        let area = Area::around(cells(zoom))?;
        let within = tiles.iter().filter(|tile| tile.cell.zoom <= zoom && tile.cell.area().meets(area));
        let sides = within.filter_map(|tile| Some((tile.cell.zoom, tile.readable()?.size.into_iter().max()?)));
        sides.max().map(|(_, side)| side)
    };
    let finest = tiles.last().map_or(0, |tile| tile.cell.zoom);
    let zoom = zoom.or_else(|| (0..=finest).rev().find(|&zoom| scale(zoom).is_some())).unwrap_or(finest);
    let side = scale(zoom).unwrap_or(128);
    let is_large = |area: Area| area.span(zoom).into_iter().any(|cells| cells * u64::from(side) > SPARSE_SIDE);
    let areas = layout::split(cells(zoom).collect(), is_large);
    areas.into_iter().map(|area| Part { face, zoom, area, scale: side.into(), corner: [0; 2] }).collect()
}

/// Parts that hold every tile whole.
fn outline_parts(faces: &Faces) -> Vec<Part> {
    let mut parts = Vec::new();
    for (&face, tiles) in faces {
        let cells: HashSet<Cell> = tiles.iter().map(|tile| tile.cell).collect();
        let is_root = |cell: &Cell| !(0..cell.zoom).any(|zoom| cells.contains(&cell.ancestor(zoom)));
        let zoom = tiles.last().map_or(0, |tile| tile.cell.zoom);
        let roots = tiles.iter().map(|tile| tile.cell).filter(is_root).collect();
        let areas = layout::split(roots, |area| area.span(zoom).into_iter().any(|cells| cells > 16));
        parts.extend(areas.into_iter().map(|area| Part { face, zoom, area, scale: 1.0, corner: [0; 2] }));
    }
    let side = if parts.len() > 1 { 384.0 } else { 896.0 };
    for part in &mut parts {
        let [width, height] = part.area.span(part.zoom);
        part.scale = (side / width.max(height) as f64).min(192.0);
    }
    parts
}

fn place(parts: &[Part], faces: &Faces) -> Vec<Placement> {
    let of_part = parts.iter().enumerate().flat_map(|(number, part)| {
        faces[&part.face].iter().filter(|tile| is_in(part, tile.cell)).map(move |tile| {
            let [[x, right], [y, bottom]] =
                [0, 1].map(|axis| part.visible_edges(tile.cell, axis).map(|edge| edge as u32));
            let readable = tile.readable().is_some();
            let lacks_layer = matches!(&tile.reading, Some(Err(error)) if error.kind() == ErrorKind::Refused);
            let (width, height) = (right - x, bottom - y);
            Placement { tile: tile.index, x, y, width, height, readable, lacks_layer, part: number }
        })
    });
    of_part.collect()
}

/// Draws a texture over its cell: averaged where it shrinks, repeated where it grows.
fn stretch(image: &mut Image, mut texture: Image, part: &Part, cell: Cell) -> Result<()> {
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| part.edges(cell, axis));
    let [[first_x, end_x], [first_y, end_y]] = [0, 1].map(|axis| part.visible_edges(cell, axis));
    let size = [(right - left).min(texture.width().into()), (bottom - top).min(texture.height().into())];
    if size != [texture.width(), texture.height()].map(i64::from) {
        texture = texture.resized(size[0] as u32, size[1] as u32)?;
    }
    let columns: Vec<usize> = (first_x..end_x).map(|x| ((x - left) * size[0] / (right - left)) as usize).collect();
    for y in first_y..end_y {
        let source = texture.row(((y - top) * size[1] / (bottom - top)) as u32);
        let target = &mut image.row_mut(y as u32)[first_x as usize..end_x as usize];
        target.iter_mut().zip(&columns).for_each(|(pixel, &column)| *pixel = source[column]);
    }
    Ok(())
}
