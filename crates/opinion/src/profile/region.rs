//! Places that have many stories at a time, and so hold none together.

use std::sync::LazyLock;

use foldhash::HashSet;
use webmine_names::{Gazetteer, Level, Place};
use webmine_text::idf;

use super::term::{self, short_name};

/// A city that is named more often than this is large.
const LARGE_CITY_IDF: f32 = 9.0;

static TERMS: LazyLock<HashSet<u32>> = LazyLock::new(|| {
    Gazetteer::builtin().places().filter(|&place| is_region(place)).map(term::of_place).collect()
});

fn is_region(place: Place) -> bool {
    place.level() <= Level::Province
        || place.level() == Level::City && idf(short_name(place)) < LARGE_CITY_IDF
}

/// Whether a term is a country, a province or a large city.
pub(super) fn is_region_term(term: u32) -> bool {
    TERMS.contains(&term)
}
