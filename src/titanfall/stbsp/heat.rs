//! One value for each cell, and its colour.

use super::codes;
use super::column::is_usable_scale;
use super::material::name_of;
use super::palette::{Palette, UNSEEN};
use super::{Cell, Grid, Heat, Options, StbspFile};
use crate::picture::Image;
use crate::titanfall::chart::Legend;
use crate::{Error, Finding, Result};

/// A wider grid is shown with several cells to a pixel.
const MOST_PIXELS_A_SIDE: u32 = 2048;

/// Works out what a heat map shows, for a cell or for several taken together.
pub(super) struct Gauge {
    heat: Heat,
    material: u16,
    pub(super) title: String,
    /// For each material, one more than its stored coverage, or zero. It is all zeros between uses.
    sums: Vec<u64>,
    seen: Vec<u16>,
}

impl Gauge {
    pub(super) fn new(file: &StbspFile, options: &Options) -> Result<Self> {
        let material = match (options.heat, &options.material) {
            (Heat::FinestBin, Some(wanted)) => file.find_material(wanted)?,
            (Heat::FinestBin, None) => return Err(Error::refused("the heat map of the finest bin needs a material")),
            _ => 0,
        };
        let title = match options.heat {
            Heat::Coverage => format!("total coverage, in {}", file.conventions.coverage_unit.words()),
            Heat::Scale => "coverage scale of the column".to_owned(),
            Heat::Materials => "number of materials seen".to_owned(),
            Heat::Dominant => "material that covers most".to_owned(),
            Heat::FinestBin => format!("finest bin of {}", name_of(&file.materials(), material)),
        };
        Ok(Self { heat: options.heat, material, title, sums: vec![0; file.version.most_materials()], seen: Vec::new() })
    }

    /// The value of some cells of one column, or NaN if they have none.
    pub(super) fn measure(&mut self, cells: &[Cell<'_>]) -> f32 {
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let Some(first) = filled().next().filter(|cell| is_usable_scale(cell.scale)) else { return f32::NAN };
        let entries = filled().flat_map(Cell::stored);
        match self.heat {
            Heat::Coverage => (filled().map(Cell::coverage).sum::<f64>() / filled().count() as f64) as f32,
            Heat::Scale => first.scale,
            Heat::FinestBin => entries
                .filter(|entry| entry.material == self.material)
                .map(|entry| entry.bin)
                .min()
                .map_or(UNSEEN, f32::from),
            Heat::Materials | Heat::Dominant => {
                for entry in entries {
                    let sum = &mut self.sums[usize::from(entry.material)];
                    if *sum == 0 {
                        self.seen.push(entry.material);
                    }
                    *sum = (*sum).max(1) + u64::from(entry.coverage);
                }
                let number = self.seen.len();
                let sums = self.seen.drain(..).map(|index| (std::mem::take(&mut self.sums[usize::from(index)]), index));
                let dominant = sums.max().map_or(0, |(_, index)| index);
                if self.heat == Heat::Materials { number as f32 } else { dominant.into() }
            }
        }
    }
}

/// A value and a colour for each cell, north up: rows run from the highest y down, each from the lowest x.
#[derive(Debug, Clone)]
pub struct HeatMap {
    grid: Grid,
    step: u32,
    bounds: [[f64; 2]; 2],
    values: Vec<f32>,
    image: Image,
    legend: Legend,
    notes: Vec<Finding>,
}

impl HeatMap {
    /// The cells that it covers.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How many cells lie along a pixel's side: 1, unless the grid is over 2,048 cells wide.
    pub fn cells_per_pixel(&self) -> u32 {
        self.step
    }

    /// Its lowest and highest corner in world units.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        self.bounds
    }

    /// The colours. Cells without data are clear.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The value of each pixel of the image, where it has one. For [`Heat::Dominant`] it is a material's index.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<f32>> {
        self.values.iter().map(|&value| value.is_finite().then_some(value))
    }

    /// What the colours mean.
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    /// What it leaves out or takes for granted.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }
}

impl StbspFile {
    /// The heat map of the whole grid that [`Options::heat`] and [`Options::material`] ask for.
    pub fn heat_map(&self, options: &Options) -> Result<HeatMap> {
        self.heat_map_of(self.grid(), MOST_PIXELS_A_SIDE, options)
    }

    pub(super) fn heat_map_of(&self, area: Grid, most_pixels: u32, options: &Options) -> Result<HeatMap> {
        let mut gauge = Gauge::new(self, options)?;
        let step = area.size[0].max(area.size[1]).div_ceil(most_pixels).max(1);
        let [width, height] = area.size.map(|cells| cells.div_ceil(step).max(1));
        let grid = Grid { lowest: area.lowest, size: [width * step, height * step] };
        let mut values = vec![f32::NAN; width as usize * height as usize];
        for cell in self.cells() {
            let Some(offset) = grid.offset_of(cell.position()) else { continue };
            let [x, y] = offset.map(|cells| cells / step as usize);
            let (pixel, value) = (&mut values[(height as usize - 1 - y) * width as usize + x], gauge.measure(&[cell]));
            *pixel = if options.heat == Heat::FinestBin { pixel.min(value) } else { pixel.max(value) };
        }
        let palette = Palette::fitting(options.heat, values.iter().copied());
        let image =
            Image::from_rgba(width, height, values.iter().flat_map(|&value| palette.colour(value).0).collect())?;
        let mut legend = palette.legend(gauge.title, self);
        let mut notes = self.caveats();
        if !values.iter().any(|value| value.is_finite()) {
            legend.rows.drain(..legend.rows.len().min(1));
            let what = if options.heat == Heat::FinestBin { "the material is" } else { "anything is" };
            notes.push(codes::NO_COVERAGE.finding(format!("there is no cell from which {what} seen")));
        }
        if step > 1 {
            let message = format!("the grid is so wide that each pixel stands for {step} x {step} cells");
            notes.push(codes::PICTURE_REDUCED.finding(message).with("cells_per_pixel", step));
        }
        Ok(HeatMap { grid, step, bounds: self.bounds_of(grid), values, image, legend, notes })
    }
}
