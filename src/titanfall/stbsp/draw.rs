//! A heat map with its axes, legend and outline.

use super::{Grid, HeatMap, Options, StbspFile};
use crate::picture::Picture;
use crate::report::count;
use crate::titanfall::chart::{Chart, PLOT_SIDE, shortened};
use crate::{Context, Result};

impl StbspFile {
    /// The heat map of the part of the grid that has data, with axes in world units and a legend.
    ///
    /// With [`Options::bare`] it is the image of [`Self::heat_map`].
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        let map =
            if options.bare { self.heat_map(options) } else { self.heat_map_of(self.framed(), PLOT_SIDE, options) }?;
        let mut picture =
            if options.bare { map.image().clone().into() } else { self.draw(&map, context.name, options)? };
        map.notes().iter().for_each(|note| picture.note(note.clone()));
        Ok(picture)
    }

    /// The columns with data and a margin, since most of a retail grid is empty.
    fn framed(&self) -> Grid {
        let filled = Grid::around(self.columns().filter(|column| !column.is_empty()).map(|column| column.grid()));
        if filled.area() > 0 { filled } else { self.grid() }.with_margin()
    }

    fn draw(&self, map: &HeatMap, name: &str, options: &Options) -> Result<Picture> {
        let (cells, materials) = (count(self.cells().count(), "cell"), count(self.material_records.len(), "material"));
        let legend = map.legend();
        let chart = Chart {
            title: if name.is_empty() { "texture-streaming data" } else { name },
            subtitle: format!("{}; {cells} with data, {materials}, version {}", shortened(&legend.title), self.version),
            image: map.image(),
            bounds: map.bounds(),
            legend,
            keys: Vec::new(),
            empty: "no data",
            outline: &options.outline,
        };
        Ok(chart.draw()?.0)
    }
}
