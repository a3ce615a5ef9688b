//! Mutual reachability.
