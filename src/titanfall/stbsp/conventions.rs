//! The choices that the public descriptions of the format leave open.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::report::list;
use crate::{Error, Result};

/// An enum whose variants have one name for flags, JSON and messages. The first is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $choice:ident {
        $(#[$first_doc:meta])* $first:ident = $first_name:literal,
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $choice {
            $(#[$first_doc])*
            #[default]
            #[serde(rename = $first_name)]
            $first,
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $choice {
            /// Every choice, the default first.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];

            /// The name on the command line and in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    Self::$first => $first_name,
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl FromStr for $choice {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::ALL.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
                    Error::refused(format!("`{text}` is none of {}", list(Self::ALL, usize::MAX)))
                })
            }
        }
    };
}

choice! {
    /// The version of the format. The two differ in how a key divides into material and bin.
    Version {
        /// 8.0, of Titanfall 2.
        Titanfall2 = "8.0",
        /// 8.1, of Apex Legends.
        Apex = "8.1",
    }
}

choice! {
    /// Which half of a histogram's entry is stored first.
    PairOrder {
        /// The material and bin, then the coverage.
        KeyFirst = "key-first",
        /// The coverage, then the material and bin.
        CoverageFirst = "coverage-first",
    }
}

choice! {
    /// The order in which a grid is stored.
    GridOrder {
        /// x changes slowly, y quickly.
        XOuter = "x-outer",
        /// y changes slowly, x quickly.
        YOuter = "y-outer",
    }
}

choice! {
    /// Whether the end cell of a column belongs to it.
    EndCell {
        /// It is one past the column.
        Exclusive = "exclusive",
        /// It is the column's last cell.
        Inclusive = "inclusive",
    }
}

choice! {
    /// What the header's extent holds, along each axis.
    ExtentForm {
        /// The number of cells, less one.
        CellsMinusOne = "cells-minus-one",
        /// The number of cells.
        Cells = "cells",
        /// The position of the last cell.
        LastCell = "last-cell",
        /// The position after the last cell.
        LastPlusOne = "last-plus-one",
    }
}

choice! {
    /// What a coverage of 1 stands for.
    CoverageUnit {
        /// One face of the cube around a probe, so that all around is 6.
        CubeFaces = "cube-faces",
        /// One pixel of a 256 x 256 face.
        Pixels = "pixels",
    }
}

choice! {
    /// The end of an rpak material's path, which tells what it is drawn on: `material/NAME_SUFFIX.rpak`.
    Suffix {
        /// World surfaces in Titanfall 2.
        Wld = "wld",
        /// Static props in Titanfall 2.
        Fix = "fix",
        /// Rigid models in Titanfall 2.
        Rgd = "rgd",
        /// Animated models in Titanfall 2.
        Skn = "skn",
        /// World surfaces in Apex Legends.
        Wldc = "wldc",
        /// World surfaces in Apex Legends, with another form of vertex.
        Wldu = "wldu",
        /// Static props in Apex Legends.
        Rgdp = "rgdp",
        /// Rigid models in Apex Legends, with another form of vertex.
        Rgdc = "rgdc",
        /// Rigid models in Apex Legends, with a third form of vertex.
        Rgdu = "rgdu",
        /// Animated models in Apex Legends.
        Sknp = "sknp",
        /// Animated models in Apex Legends, with another form of vertex.
        Sknc = "sknc",
        /// Animated models in Apex Legends, with a third form of vertex.
        Sknu = "sknu",
    }
}

choice! {
    /// What a heat map shows.
    Heat {
        /// The sum of each cell's histogram.
        Coverage = "coverage",
        /// The coverage scale of each column.
        Scale = "scale",
        /// How many materials are seen from each cell.
        Materials = "materials",
        /// The material that covers most from each cell.
        Dominant = "dominant",
        /// The finest bin at which one material is seen from each cell.
        FinestBin = "finest-bin",
    }
}

impl Version {
    /// How many materials a key can tell apart.
    pub fn most_materials(self) -> usize {
        1 << self.material_bits()
    }

    pub(super) fn material_bits(self) -> u32 {
        match self {
            Self::Titanfall2 => 10,
            Self::Apex => 12,
        }
    }

    pub(super) fn numbers(self) -> [u16; 2] {
        [8, u16::from(self == Self::Apex)]
    }

    pub(super) fn game(self) -> &'static str {
        match self {
            Self::Titanfall2 => "Titanfall 2",
            Self::Apex => "Apex Legends",
        }
    }
}

impl GridOrder {
    /// The place of `[x, y]` in a grid of `size` that is stored in this order.
    pub(super) fn index(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> usize {
        match self {
            Self::XOuter => x * height + y,
            Self::YOuter => y * width + x,
        }
    }

    /// The inverse of [`Self::index`].
    pub(super) fn position(self, index: usize, [width, height]: [usize; 2]) -> [usize; 2] {
        match self {
            Self::XOuter => [index / height, index % height],
            Self::YOuter => [index % width, index / width],
        }
    }

    /// A key that rises along this order.
    pub(super) fn key<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        match self {
            Self::XOuter => [x, y],
            Self::YOuter => [y, x],
        }
    }
}

impl EndCell {
    /// What must be added to the end cell to get past the column.
    pub(super) fn shortfall(self) -> i32 {
        i32::from(self == Self::Inclusive)
    }
}

impl ExtentForm {
    pub(super) fn of(self, grid: super::Grid) -> [i32; 2] {
        [0, 1].map(|axis| {
            let (lowest, cells) = (grid.lowest[axis], grid.size[axis] as i32);
            match self {
                _ if cells == 0 => 0,
                Self::CellsMinusOne => cells - 1,
                Self::Cells => cells,
                Self::LastCell => lowest + cells - 1,
                Self::LastPlusOne => lowest + cells,
            }
        })
    }
}

impl CoverageUnit {
    /// How many of this unit make one cube face.
    pub fn per_cube_face(self) -> f32 {
        match self {
            Self::CubeFaces => 1.0,
            Self::Pixels => 65536.0,
        }
    }

    pub(super) fn words(self) -> String {
        self.name().replace('-', " ")
    }
}

/// An answer to each open point. [`StbspFile::conventions`](super::StbspFile::conventions) gives those of a file, and
/// a [`Builder`](super::Builder) writes by them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Conventions {
    /// Which half of an entry comes first.
    pub pair_order: PairOrder,
    /// The order of the columns.
    pub column_order: GridOrder,
    /// Whether a column's end cell belongs to it.
    pub end_cell: EndCell,
    /// The order of the cells in a column.
    pub cell_order: GridOrder,
    /// What a coverage of 1 stands for.
    pub coverage_unit: CoverageUnit,
    /// What the header's extent holds.
    pub extent_form: ExtentForm,
}

/// Answers that are taken as given, whatever the file suggests. The fields are those of [`Conventions`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Overrides {
    /// Which half of an entry comes first.
    pub pair_order: Option<PairOrder>,
    /// The order of the columns.
    pub column_order: Option<GridOrder>,
    /// Whether a column's end cell belongs to it.
    pub end_cell: Option<EndCell>,
    /// The order of the cells in a column.
    pub cell_order: Option<GridOrder>,
    /// What a coverage of 1 stands for.
    pub coverage_unit: Option<CoverageUnit>,
    /// What the header's extent holds.
    pub extent_form: Option<ExtentForm>,
}

impl From<Conventions> for Overrides {
    fn from(conventions: Conventions) -> Self {
        Self {
            pair_order: Some(conventions.pair_order),
            column_order: Some(conventions.column_order),
            end_cell: Some(conventions.end_cell),
            cell_order: Some(conventions.cell_order),
            coverage_unit: Some(conventions.coverage_unit),
            extent_form: Some(conventions.extent_form),
        }
    }
}
