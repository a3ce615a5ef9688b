//! Transforms, weights and components.
