//! Cuts that leave items unassigned.
