//! Two trees.
