//! The site map: a site's classes, described and stored.

mod class;
mod html;
mod roles;
mod titles;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use webmine_learn::file::{self, Format};

use self::class::ClassV1;
pub use self::class::{Class, Role, Sample};
use self::titles::SiteName;
use crate::clusterer::{Clustering, Matcher};
use crate::colour::{Colours, Histogram, Swatch};
use crate::mark::spread;
use crate::{Error, Profile, Survey, address};

const FORMAT: Format = Format::new("site map", 2);

const SAMPLES: usize = 8;
/// The address pattern and the typical title are taken from this many pages.
const DESCRIBED_PAGES: usize = 200;

/// The palette is taken from this many of the samples.
const PALETTE_PAGES: usize = 3;

/// A site's kinds of page. It assigns new pages to them, and can be saved and drawn.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SiteMap {
    classes: Vec<Class>,
    matcher: Matcher,
}

impl SiteMap {
    /// Describes the classes. The palettes read the pictures and style sheets of three pages a class.
    pub fn new(clustering: &Clustering, colours: &mut Colours) -> Self {
        let survey = clustering.survey;
        let reached: Vec<_> = (survey.collections.iter())
            .map(|collection| {
                let pages = collection.links.iter().filter_map(|link| survey.find(link.target));
                distinct(pages.map(|page| clustering.labels()[page]))
            })
            .collect();
        let name = SiteName::new(survey.pages.iter().map(|page| page.title.as_str()));
        let describe = |(pages, (role, lists)): (&Vec<usize>, _)| {
            let mut links = BTreeMap::new();
            for &page in pages {
                let collections = survey.pages[page].collections.iter();
                for class in distinct(collections.flat_map(|&number| &reached[number as usize]).copied()) {
                    *links.entry(class).or_default() += 1;
                }
            }
            let entries = |limit| spread(pages, limit).map(|page| &survey.pages[page]);
            Class {
                size: pages.len(),
                samples: entries(SAMPLES)
                    .map(|page| Sample {
                        id: page.id.clone(),
                        url: page.url.clone(),
                        title: name.strip(&page.title),
                    })
                    .collect(),
                url_pattern: address::pattern(entries(DESCRIBED_PAGES).map(|page| &page.url)),
                palette: palette(survey, pages, colours),
                links,
                role,
                title: titles::typical(
                    entries(DESCRIBED_PAGES).map(|page| name.strip(&page.title)).collect(),
                ),
                lists,
            }
        };
        Self {
            classes: clustering.classes().iter().zip(roles::roles(clustering)).map(describe).collect(),
            matcher: clustering.matcher.clone(),
        }
    }

    /// The classes, largest first. A class's number is its place here.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The class of a page, or none if it fits none. `colours` is asked only where colour tells classes apart.
    pub fn assign(&self, page: &Profile, colours: &mut Colours) -> Option<usize> {
        self.matcher.assign(page, colours)
    }

    /// The map as one HTML page that loads nothing.
    pub fn to_html(&self) -> String {
        html::Drawing::new(&self.classes).to_string()
    }

    /// Writes the map to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }

    /// Whether a file is in the envelope that maps are saved in, as a wrapper is not.
    pub fn is_stored_in(path: impl AsRef<Path>) -> bool {
        std::fs::read(path)
            .is_ok_and(|bytes| !bytes.is_empty() && !matches!(FORMAT.open(&bytes), Err(file::Error::Foreign)))
    }

    /// Reads a map that [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is no site map, or is from a newer release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let map: Self = FORMAT.load_or(&path, |payload| {
            let (classes, matcher): (Vec<ClassV1>, _) = payload.decode()?;
            Ok(Self { classes: classes.into_iter().map(Class::from).collect(), matcher })
        })?;
        let mut listed = map.classes.iter().flat_map(|class| class.lists.keys());
        let pages = map.classes.iter().try_fold(0_usize, |sum, class| sum.checked_add(class.size));
        if pages.is_none()
            || listed.any(|&class| class >= map.classes.len())
            || !map.matcher.fits(map.classes.len())
        {
            return Err(file::Error::Damaged("its parts do not match".into()).at(path.as_ref()).into());
        }
        Ok(map)
    }
}

fn distinct(classes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut classes: Vec<_> = classes.collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

/// Pictures and styles count for half each.
fn palette(survey: &Survey, pages: &[usize], colours: &mut Colours) -> Vec<Swatch> {
    let mut sum = Histogram::default();
    for page in spread(pages, PALETTE_PAGES) {
        let mut styles = Histogram::default();
        for sheet in survey.resources(page).filter(|resource| !resource.is_picture()) {
            let histogram = colours.of(sheet);
            styles.add(histogram, histogram.mass());
        }
        sum.add(&styles, 1.0);
        sum.add(&colours.of_pictures(survey.resources(page)), 1.0);
    }
    sum.palette()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_whose_parts_disagree_is_refused() {
        let faults: [fn(&mut SiteMap); 2] =
            [|map| _ = map.classes.pop(), |map| map.classes[0].size = usize::MAX];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("site.map");
        for fault in faults {
            let mut map = SiteMap::load("tests/stored/marks-v1.map").unwrap();
            fault(&mut map);
            map.save(&path).unwrap();
            assert!(SiteMap::load(&path).unwrap_err().to_string().contains("its parts do not match"));
        }
    }
}
