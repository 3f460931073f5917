//! The grid and what stands on it.

use std::collections::{BTreeMap, BTreeSet};

use crate::picture::{Align, Colour, Picture, Rect, Style, text_width};
use crate::stronghold::{Castle, GRID, Item, ItemKind, Marker, MarkerKind, Placement, Tile};

pub(super) const GROUND: Colour = Colour::hex(0xE7E6CF);
const BOARD_PIXELS: i32 = 1000;

/// The part of the grid that is shown, and where.
pub(super) struct Board {
    first: Tile,
    tiles: [i32; 2],
    cell: f32,
    origin: [f32; 2],
    /// Whether there are outlines, labels and coordinates.
    detailed: bool,
}

impl Board {
    pub(super) fn of(castle: &Castle, bare: bool) -> Self {
        if bare { Self::bare() } else { Self::around(&[castle]) }
    }

    fn bare() -> Self {
        Self {
            first: Tile::new(0, 0),
            tiles: [GRID; 2],
            cell: (BOARD_PIXELS / GRID) as f32,
            origin: [0.0; 2],
            detailed: false,
        }
    }

    /// A board that shows all of these castles as large as it can.
    pub(super) fn around(castles: &[&Castle]) -> Self {
        const SPACE: i32 = 3;
        let placed = castles
            .iter()
            .flat_map(|castle| castle.placements())
            .map(|(_, placed)| placed)
            .filter(|placed| placed.item.takes_ground());
        let markers = castles.iter().flat_map(|castle| &castle.markers).map(|marker| marker.tile);
        let tiles = placed.flat_map(|placed| placed.footprint().chain(placed.yard())).chain(markers);
        // The middle of the grid is always in view, which also gives an empty castle a board.
        let (mut low, mut high) = (Tile::new(35, 35), Tile::new(64, 64));
        for tile in tiles.filter(|tile| tile.is_on_grid()) {
            (low, high) =
                (Tile::new(low.x.min(tile.x), low.y.min(tile.y)), Tile::new(high.x.max(tile.x), high.y.max(tile.y)));
        }
        let first = Tile::new((low.x - SPACE).max(0), (low.y - SPACE).max(0));
        let tiles = [(high.x + SPACE + 1).min(GRID) - first.x, (high.y + SPACE + 1).min(GRID) - first.y];
        let cell = (BOARD_PIXELS / tiles[0].max(tiles[1])).clamp(12, 20) as f32;
        Self { first, tiles, cell, origin: [44.0, 84.0], detailed: true }
    }

    pub(super) fn left(&self) -> f32 {
        self.origin[0]
    }

    pub(super) fn top(&self) -> f32 {
        self.origin[1]
    }

    pub(super) fn right(&self) -> f32 {
        self.left() + self.tiles[0] as f32 * self.cell
    }

    pub(super) fn bottom(&self) -> f32 {
        self.top() + self.tiles[1] as f32 * self.cell
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::new(self.left(), self.top(), self.right() - self.left(), self.bottom() - self.top())
    }

    fn corner(&self, tile: Tile) -> [f32; 2] {
        let along = |at: i32, first: i32, tiles: i32| at.saturating_sub(first).clamp(0, tiles) as f32 * self.cell;
        [
            self.left() + along(tile.x, self.first.x, self.tiles[0]),
            self.top() + along(tile.y, self.first.y, self.tiles[1]),
        ]
    }

    /// The part of a square of tiles that is on the board.
    pub(super) fn square(&self, tile: Tile, side: i32) -> Rect {
        let ([left, top], [right, bottom]) = (self.corner(tile), self.corner(tile.offset(side, side)));
        Rect::new(left, top, right - left, bottom - top)
    }

    /// The ground, and everything built up to `step`.
    pub(super) fn draw(&self, picture: &mut Picture, castle: &Castle, step: Option<usize>) {
        picture.rect(self.bounds(), Style::fill(GROUND));
        if self.detailed {
            self.coordinates(picture);
        }
        let built = castle.placements().take_while(|(number, _)| step.is_none_or(|step| *number <= step));
        let marked = castle.markers.iter().filter(|_| step.is_none()).map(|marker| marker.tile).collect();
        self.placements(picture, built.map(|(_, placed)| placed), &marked);
    }

    /// What stands on the ground, in build order. Labels avoid the `marked` tiles.
    pub(super) fn placements(
        &self,
        picture: &mut Picture,
        built: impl Iterator<Item = Placement>,
        marked: &BTreeSet<Tile>,
    ) {
        let built: Vec<Placement> =
            built.filter(|placed| placed.item.takes_ground() && placed.footprint().any(Tile::is_on_grid)).collect();
        for placed in built.iter().filter(|placed| !placed.item.yards().is_empty()) {
            self.area(picture, &placed.yard().collect(), placed.item.colour().mix(GROUND, 0.72), false);
        }
        // Tiles of one item are drawn as one area. Where placements overlap, the later one has the tile.
        let mut singles: BTreeMap<Tile, Item> = BTreeMap::new();
        for &placed in &built {
            if placed.item.side() == 1 {
                singles.insert(placed.tile, placed.item.canonical());
            } else {
                placed.footprint().for_each(|tile| _ = singles.remove(&tile));
                self.building(picture, placed, marked);
            }
        }
        let mut areas: BTreeMap<Item, BTreeSet<Tile>> = BTreeMap::new();
        singles.into_iter().for_each(|(tile, item)| _ = areas.entry(item).or_default().insert(tile));
        for (&item, tiles) in areas.iter().rev() {
            self.area(picture, tiles, item.colour(), self.detailed && item != Item::RESERVED);
            tiles.iter().filter(|_| self.detailed).for_each(|&tile| self.ornament(picture, item.at(tile)));
        }
    }

    fn coordinates(&self, picture: &mut Picture) {
        let line = GROUND.mix(Colour::INK, 0.09);
        for at in (0..GRID).step_by(10) {
            let [x, y] = self.corner(Tile::new(at, at)).map(|edge| edge + 0.5);
            if (self.first.x..self.first.x + self.tiles[0]).contains(&at) {
                picture.line([x, self.top()], [x, self.bottom()], line, 1.0);
                picture.text(
                    [x + self.cell / 2.0, self.top() - 10.0],
                    11.0,
                    Align::Centre,
                    Colour::FAINT_INK,
                    &at.to_string(),
                );
            }
            if (self.first.y..self.first.y + self.tiles[1]).contains(&at) {
                picture.line([self.left(), y], [self.right(), y], line, 1.0);
                picture.text(
                    [self.left() - 7.0, y + self.cell / 2.0],
                    11.0,
                    Align::Right,
                    Colour::FAINT_INK,
                    &at.to_string(),
                );
            }
        }
        picture.rect(self.bounds().inset(-0.5), Style::stroke(GROUND.mix(Colour::INK, 0.3), 1.0));
    }

    /// Tiles as one shape, with a line around the whole if `outlined`.
    pub(super) fn area(&self, picture: &mut Picture, tiles: &BTreeSet<Tile>, colour: Colour, outlined: bool) {
        let sorted: Vec<Tile> = tiles.iter().copied().collect();
        let run = |run: &[Tile]| {
            let ([left, top], [right, bottom]) = (self.corner(run[0]), self.corner(run[0].offset(run.len() as i32, 1)));
            vec![[left, top], [right, top], [right, bottom], [left, bottom]]
        };
        if !sorted.is_empty() {
            picture.paths(sorted.chunk_by(|a, b| a.offset(1, 0) == *b).map(run).collect(), Style::fill(colour));
        }
        let mut edges = Vec::new();
        for &tile in tiles.iter().filter(|_| outlined) {
            let Rect { x, y, width, height } = self.square(tile, 1).inset(0.5);
            let corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
            for (side, [right, down]) in [[0, -1], [1, 0], [0, 1], [-1, 0]].into_iter().enumerate() {
                if !tiles.contains(&tile.offset(right, down)) {
                    edges.push(vec![corners[side], corners[(side + 1) % 4]]);
                }
            }
        }
        if !edges.is_empty() {
            picture.paths(edges, Style::stroke(colour.mix(Colour::INK, 0.4), 1.0));
        }
    }

    /// What tells single tiles apart beyond their colour.
    fn ornament(&self, picture: &mut Picture, Placement { item, tile }: Placement) {
        let square = self.square(tile, 1);
        match (item.kind(), item.aiv_id()) {
            (ItemKind::Stairs, Some(id)) => {
                picture.text(square.centre(), self.cell * 0.75, Align::Centre, Colour::INK, &(id - 13).to_string())
            }
            (ItemKind::Unknown, _) => picture.text(square.centre(), self.cell * 0.8, Align::Centre, Colour::INK, "?"),
            (_, Some(12 | 13)) if (tile.x + tile.y) % 2 == 0 => {
                picture
                    .rect(square.inset((self.cell / 4.0).round()), Style::fill(item.colour().mix(Colour::WHITE, 0.45)));
            }
            _ if item == Item::KILLING_PIT => {
                picture.circle(square.centre(), self.cell * 0.22, Style::fill(Colour::INK))
            }
            _ => {}
        }
    }

    fn building(&self, picture: &mut Picture, Placement { item, tile }: Placement, marked: &BTreeSet<Tile>) {
        let (square, colour) = (self.square(tile, item.side()), item.colour());
        if !self.detailed {
            picture.rect(square, Style::fill(colour));
            return self.passage(picture, item.at(tile));
        }
        picture.rect(square.inset(0.5), Style::fill(colour).outlined(colour.mix(Colour::hex(0), 0.5), 1.0));
        self.passage(picture, item.at(tile));
        let rim = Style::stroke(colour.mix(Colour::WHITE, 0.35), 2.0);
        match item.kind() {
            _ if item.aiv_id() == Some(34) => {
                picture.circle(square.centre(), square.width.min(square.height) / 2.0 - 4.0, rim)
            }
            ItemKind::Tower | ItemKind::Keep => picture.rect(square.inset(4.0), rim),
            _ => {}
        }
        let size = (13.0 * (square.width - 4.0) / text_width(item.label(), 13.0)).min(if item == Item::KEEP {
            18.0
        } else {
            13.0
        });
        if let Some(y) = self.line_clear_of(marked, item.at(tile), size).filter(|_| size >= 6.0) {
            picture.text([square.centre()[0], y], size, Align::Centre, colour.contrast(), item.label());
        }
    }

    /// The way through a gate: its two sides, and with details an arrow at each end.
    fn passage(&self, picture: &mut Picture, gate: Placement) {
        let Some([right, down]) = gate.item.passage().filter(|_| gate.is_on_grid()) else { return };
        let square = self.square(gate.tile, gate.item.side());
        let ([x, y], [right, down]) = (square.centre(), [right as f32, down as f32]);
        let at = |along: f32, across: f32| [x + along * right + across * down, y + along * down + across * right];
        let (end, side, light) =
            (square.width / 2.0 - 1.0, self.cell * 1.5, gate.item.colour().mix(Colour::WHITE, 0.8));
        let band = |from: f32, to: f32| vec![at(-end, from), at(end, from), at(end, to), at(-end, to)];
        picture.paths(
            vec![band(-side - 1.0, -side + 1.0), band(side - 1.0, side + 1.0)],
            Style::fill(light.mix(gate.item.colour(), 0.4)),
        );
        if self.detailed {
            let (tip, base, wing) = (end - 2.0, end - 2.0 - self.cell * 0.7, self.cell * 0.7);
            let arrow = |way: f32| vec![at(way * tip, 0.0), at(way * base, wing), at(way * base, -wing)];
            picture.paths(vec![arrow(1.0), arrow(-1.0)], Style::fill(light));
        }
    }

    /// The height nearest a building's middle at which no marker would hide its label.
    fn line_clear_of(&self, marked: &BTreeSet<Tile>, placed: Placement, size: f32) -> Option<f32> {
        let square = self.square(placed.tile, placed.item.side());
        let [x, middle] = square.centre();
        let reach = [text_width(placed.item.label(), size), size].map(|extent| extent / 2.0 + self.marker_radius());
        let markers = placed.footprint().filter(|tile| marked.contains(tile)).map(|tile| self.square(tile, 1).centre());
        let is_clear = |y: &f32| markers.clone().all(|at| (at[0] - x).abs() > reach[0] || (at[1] - y).abs() > reach[1]);
        let shifts = (0..((square.height - size) / 2.0 - 4.0).max(1.0) as i32).flat_map(|shift| [-shift, shift]);
        shifts.map(|shift| middle + shift as f32).find(is_clear)
    }

    fn marker_radius(&self) -> f32 {
        (self.cell * 0.55).clamp(7.5, 9.0)
    }

    pub(super) fn markers(&self, picture: &mut Picture, markers: &[Marker]) {
        let mut stacked: BTreeMap<Tile, f32> = BTreeMap::new();
        for marker in markers.iter().filter(|marker| marker.tile.is_on_grid()) {
            let [x, y] = self.square(marker.tile, 1).centre();
            let shift = stacked.entry(marker.tile).and_modify(|shift| *shift = (*shift + 4.0).min(12.0)).or_insert(0.0);
            match self.detailed {
                true => marker_symbol(picture, [x + *shift, y - *shift], self.marker_radius(), marker.kind),
                false => picture.circle([x, y], self.cell * 0.3, Style::fill(marker_colour(marker.kind))),
            }
        }
    }
}

fn marker_colour(kind: MarkerKind) -> Colour {
    Colour::hex(match kind.row() {
        _ if kind.is_siege_engine() => 0xFFD23F,
        20 | 21 => 0xFFB3A1,
        _ => 0xFFFFFF,
    })
}

pub(super) fn marker_symbol(picture: &mut Picture, centre: [f32; 2], radius: f32, kind: MarkerKind) {
    picture.circle(centre, radius, Style::fill(marker_colour(kind)).outlined(Colour::INK, 1.0));
    picture.text(centre, radius * 1.15, Align::Centre, Colour::INK, kind.label());
}
