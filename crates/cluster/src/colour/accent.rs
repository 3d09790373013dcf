//! Sections that share a template and differ in colour.
//!
//! Colour is evidence only where nearly every page of a class has one plain accent, and the accents fall into
//! a few groups. The test gives up after a few pages without one, so most pictures are never decoded.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Colours, Histogram, Hue};
use crate::mark::spread;
use crate::survey::{Resource, Survey};

const MAX_SECTIONS: usize = 12;

/// Where on its pages a class shows the section's colour.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Probe {
    place: Place,
    /// Keys of the pictures and sheets that the whole class has, sorted.
    common: Vec<u64>,
    /// What the sections' own sheets have in common.
    floor: Histogram,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Place {
    Styles,
    /// Counted among the pictures that are not common.
    Picture(usize),
}

/// The pages of one colour.
pub(crate) type Section = (Hue, Vec<usize>);

impl Probe {
    /// A page's accent.
    pub fn read<'a>(
        &self,
        resources: impl Iterator<Item = &'a Resource>,
        colours: &mut Colours,
    ) -> Option<Hue> {
        let mut histogram = self.histogram(resources, colours);
        histogram.subtract(&self.floor);
        histogram.accent()
    }

    fn histogram<'a>(
        &self,
        resources: impl Iterator<Item = &'a Resource>,
        colours: &mut Colours,
    ) -> Histogram {
        let mut sum = Histogram::default();
        for resource in self.pick(resources) {
            let histogram = colours.of(resource);
            sum.add(histogram, histogram.mass());
        }
        sum
    }

    fn pick<'a>(&self, resources: impl Iterator<Item = &'a Resource>) -> impl Iterator<Item = &'a Resource> {
        let (pictures, skip, take) = match self.place {
            Place::Styles => (false, 0, usize::MAX),
            Place::Picture(nth) => (true, nth, 1),
        };
        let is_own = |resource: &&Resource| self.common.binary_search(&resource.key).is_err();
        resources
            .filter(move |resource| resource.is_picture() == pictures)
            .filter(is_own)
            .skip(skip)
            .take(take)
    }

    fn sections(&mut self, survey: &Survey, pages: &[usize], colours: &mut Colours) -> Option<Vec<Section>> {
        let bare = pages.iter().filter(|&&page| self.pick(survey.resources(page)).next().is_none()).count();
        if bare * 10 > pages.len() {
            return None;
        }
        if self.place == Place::Styles {
            let samples = spread(pages, 64).map(|page| self.histogram(survey.resources(page), colours));
            self.floor = samples.filter(|histogram| histogram.mass() > 0.0).reduce(|mut floor, other| {
                floor.intersect(&other);
                floor
            })?;
        }
        // A spread sample first, so that a class of photographs is given up before it is read through.
        let mut plain = 0;
        for (seen, page) in spread(pages, 24).enumerate() {
            plain += usize::from(self.read(survey.resources(page), colours).is_none());
            if plain > 1 + seen / 8 {
                return None;
            }
        }
        let (mut sections, mut rest): (Vec<Section>, _) = (Vec::new(), Vec::new());
        for &page in pages {
            match self.read(survey.resources(page), colours) {
                Some(hue) => match sections.iter_mut().find(|(other, _)| other.is_like(hue)) {
                    Some((_, pages)) => pages.push(page),
                    None => sections.push((hue, vec![page])),
                },
                None => rest.push(page),
            }
        }
        rest.extend(sections.extract_if(.., |(_, pages)| pages.len() < 3).flat_map(|(_, pages)| pages));
        if rest.len() * 10 > pages.len() || !(2..=MAX_SECTIONS).contains(&sections.len()) {
            return None;
        }
        sections.sort_by_key(|(_, pages)| std::cmp::Reverse(pages.len()));
        sections[0].1.extend(rest);
        sections[0].1.sort_unstable();
        Some(sections)
    }
}

/// The sections of a class, largest first, if it has them. Pages with no clear colour join the largest.
pub(crate) fn sections(
    survey: &Survey,
    pages: &[usize],
    colours: &mut Colours,
) -> Option<(Probe, Vec<Section>)> {
    if pages.len() < 6 {
        return None;
    }
    let mut uses: HashMap<u64, usize> = HashMap::default();
    for resource in pages.iter().flat_map(|&page| survey.resources(page)) {
        *uses.entry(resource.key).or_default() += 1;
    }
    let mut common: Vec<_> =
        uses.into_iter().filter(|(_, n)| n * 20 >= pages.len() * 19).map(|(key, _)| key).collect();
    common.sort_unstable();
    [Place::Styles, Place::Picture(0), Place::Picture(1)].into_iter().find_map(|place| {
        let mut probe = Probe { place, common: common.clone(), floor: Histogram::default() };
        probe.sections(survey, pages, colours).map(|sections| (probe, sections))
    })
}
