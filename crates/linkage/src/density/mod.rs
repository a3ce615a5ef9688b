//! Single linkage of mutual reachability, which is the tree of HDBSCAN.
