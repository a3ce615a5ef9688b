//! How alike two trees are.
