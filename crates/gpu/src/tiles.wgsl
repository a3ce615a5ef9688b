// The layout of tiles.rs.
const TILE = 128u;
const SQUARE = 0u;
const MARGIN = 1u;
const SCALE = 2u;
const MARK = 3u;
const CLUSTER = 4u;
const HEAD = 5u;

// The index of one word of the cluster at `place`, in tiles of so many `lines`.
fn address(place: u32, line: u32, lines: u32) -> u32 {
    return (place / TILE * lines + line) * TILE + place % TILE;
}
