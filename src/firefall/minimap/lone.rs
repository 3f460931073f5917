//! A tile that is drawn by itself, without its directory.

use super::Options;
use super::layout::Part;
use super::limits::TILE_BYTES;
use super::mosaic::{Mosaic, Placement};
use super::network::roads_left_out;
use super::quadtree::{self, Cell};
use super::seams::Seams;
use super::stitch::reading_note;
use super::texture::FirstRow;
use super::tile::WorldMap;
use super::zone::Location;
use crate::{Context, Result};

impl WorldMap {
    /// The tile as a map of its own. It fails if the texture cannot be read.
    ///
    /// The order of its rows is judged by its neighbours, parent and children, if they lie beside it under their usual names.
    pub fn stitch(&self, context: &Context<'_>, options: &Options) -> Result<Mosaic> {
        let (payload, seams) = (self.payload()?, self.seams(context, options));
        let flip = seams.first_row(&options.texture) == FirstRow::North;
        let (image, reading) = payload.picture(options.layer, &options.texture, flip)?;
        let [width, height] = reading.size;
        let whole = Placement { tile: 0, x: 0, y: 0, width, height, readable: true, lacks_layer: false, part: 0 };
        let mut mosaic = Mosaic::new(reading.size, Vec::new(), vec![whole]);
        mosaic.image = Some(image);
        mosaic.notes.push(reading_note(options, &reading.to_string(), 1));
        mosaic.notes.extend(seams.finding(&options.texture));
        match (payload.roads(), self.shell.frame.cell()) {
            (Ok(Some(roads)), Some(cell)) => {
                mosaic.parts.push(Part {
                    face: 0,
                    zoom: cell.zoom,
                    area: cell.area(),
                    scale: width.into(),
                    corner: [0; 2],
                });
                mosaic.add_roads(&roads, 0, cell);
                mosaic.parts.clear();
                mosaic.roads.iter_mut().flatten().for_each(|[_, y]| *y *= height as f32 / width as f32);
            }
            (Err(error), _) if options.draws_roads() => mosaic.notes.push(roads_left_out(context.name, &error)),
            _ => {}
        }
        if !options.y_down {
            mosaic.flip();
        }
        Ok(mosaic)
    }

    /// A square with no picture, for a tile that [`Self::stitch`] fails on.
    pub(crate) fn outline(&self, side: u32, options: &Options) -> Mosaic {
        let lacks_layer = self.payload().is_ok_and(|payload| payload.layers().all(|(id, _)| id != options.layer.id()));
        let whole = Placement { tile: 0, x: 0, y: 0, width: side, height: side, readable: false, lacks_layer, part: 0 };
        Mosaic::new([side; 2], Vec::new(), vec![whole])
    }

    fn seams(&self, context: &Context<'_>, options: &Options) -> Seams {
        let (Some([face, ..]), Some(own)) = (quadtree::parse_name(context.name), self.shell.frame.cell()) else {
            return Seams::default();
        };
        let neighbours = [own.y.checked_sub(1), Some(own.y + 1)].map(|y| Some(Cell { y: y?, ..own }));
        let parent = own.zoom.checked_sub(1).map(|zoom| own.ancestor(zoom));
        let children = (0..4).map(|at| Cell { zoom: own.zoom + 1, x: 2 * own.x + at % 2, y: 2 * own.y + at / 2 });
        let cells = neighbours.into_iter().chain([Some(own), parent]).flatten().chain(children);
        let is_real = |cell: &Cell| cell.zoom <= quadtree::FINEST_ZOOM && cell.y < 1 << cell.zoom;
        let places: Vec<_> = cells.filter(is_real).map(|cell| (face, cell)).collect();
        Seams::measure(&places, |face, cell| {
            if cell == own {
                return self.stored_diffuse(&options.texture);
            }
            let (_, path) = Location::find(context.folder, &quadtree::name_for(face, cell.zoom, cell.entry_id()))?;
            let bytes = context.folder.open(&path).ok()??.read_all(TILE_BYTES).ok()?;
            Self::from_vec(bytes).ok()?.stored_diffuse(&options.texture)
        })
    }
}
