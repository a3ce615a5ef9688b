//! Tables to hand on, profiles and models.
