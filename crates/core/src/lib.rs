//! Pages, articles and times.
