//! Where an article is set.

use webmine_names::{Place, PlaceMention};

/// The first place that is named, narrowed by those that follow and lie within it: 西昌 in 四川凉山西昌, and in
/// "Xichang, Sichuan".
pub(crate) fn narrowest<'a>(mentions: impl IntoIterator<Item = &'a PlaceMention>) -> Option<Place> {
    let places = mentions.into_iter().map(|mention| mention.place);
    places.reduce(|scene, place| if scene.contains(place) { place } else { scene })
}
