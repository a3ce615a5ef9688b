pub const ROWS: &[super::Row] = &[];
