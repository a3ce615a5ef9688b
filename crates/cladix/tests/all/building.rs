//! Constraints, weights and further methods.
