//! Assigning new items.
