//! The findings about streaming data.

crate::codes! {
    BAD_CELL_SIZE = "bad-cell-size", Error, "the cell size is not between 0.001 and 1,000,000; 128 is used";
    BAD_COLUMN_SIDE = "bad-column-side", Error, "the header gives a column no cells";
    TOO_MANY_MATERIALS = "too-many-materials", Error, "more materials than the version's keys can name";
    BAD_NAME_OFFSET = "bad-name-offset", Error, "no name of up to 1,024 bytes starts at a material's or texture's offset";
    BAD_TEXTURE_RANGE = "bad-texture-range", Error, "a `.vmt` material's range is not within the texture uses";
    TEXTURE_OUT_OF_RANGE = "texture-out-of-range", Error, "a texture use names no texture";
    REPEATED_COLUMN = "repeated-column", Error, "two columns have the same lowest cell";
    UNREADABLE_COLUMN = "unreadable-column", Error, "a column's data is not one histogram a cell";
    BAD_SCALE = "bad-scale", Error, "a scale is NaN, negative, 1e28 or more, or 0 in a column with entries";
    MATERIAL_OUT_OF_RANGE = "material-out-of-range", Error, "an entry names no material";
    BIN_OUT_OF_RANGE = "bin-out-of-range", Error, "a bin is over 15";
    TOO_MANY_ENTRIES = "too-many-entries", Error, "a cell has over 512 entries";
    GUID_MISMATCH = "guid-mismatch", Warning, "a GUID is neither 0 nor the name's hash with a known suffix";
    UNUSUAL_NAME = "unusual-name", Warning, "a name is empty, is not UTF-8, or has capitals or backslashes";
    REPEATED_MATERIAL = "repeated-material", Warning, "a name and GUID are listed twice";
    HEADER_MISMATCH = "header-mismatch", Warning, "the header's lowest cell or extent disagrees with the columns";
    UNSORTED_COLUMNS = "unsorted-columns", Warning, "the columns are in neither order";
    COLUMN_OFF_GRID = "column-off-grid", Warning, "a column has another size than the header says, or is out of line";
    MISSING_COLUMNS = "missing-columns", Warning, "the columns do not fill their rectangle";
    SCALE_MISMATCH = "scale-mismatch", Warning, "a column's largest stored value is under 65534";
    COVERAGE_TOO_LARGE = "coverage-too-large", Warning, "an entry covers over 60 cube faces";
    UNSORTED_ENTRIES = "unsorted-entries", Warning, "a cell's strongest entries are not first";
    REPEATED_ENTRY = "repeated-entry", Warning, "a cell has a material and bin twice";
    CONVENTION_CONTRADICTED = "convention-contradicted", Warning, "an answer was given, and the file shows another; `convention` names the point";
    RESERVED_BYTES = "reserved-bytes", Note, "the header's reserved bytes are not zero";
    EMPTY_COLUMN_SCALE = "empty-column-scale", Note, "an empty column has an unusual scale";
    NO_COVERAGE = "no-coverage", Note, "nothing is seen from any cell; for a picture, not the chosen material";
    CONVENTION_ASSUMED = "convention-assumed", Note, "not from `check`: a result rests on an answer that the file cannot show";
    PICTURE_REDUCED = "picture-reduced", Note, "not from `check`: a pixel has the highest value, or the finest bin, of several cells";
}
