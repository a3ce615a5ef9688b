//! Items that count for more than one.
