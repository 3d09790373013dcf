//! Colour histograms, their distance and their dominant colours.

use serde::{Deserialize, Serialize};

/// Four levels each of red, green and blue.
const BINS: usize = 64;

/// Hues closer than this many degrees are one colour.
const SAME_HUE: f32 = 15.0;

/// How much there is of each colour. With no bins, nothing was seen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Histogram(Vec<Bin>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Bin {
    mass: f32,
    /// The mean of what fell into the bin, which is truer than the bin's centre.
    colour: [f32; 3],
}

impl Bin {
    fn add(&mut self, mass: f32, colour: [f32; 3]) {
        if mass > 0.0 {
            self.mass += mass;
            for (mean, value) in self.colour.iter_mut().zip(colour) {
                *mean += (value - *mean) * mass / self.mass;
            }
        }
    }

    /// None for an empty bin and for greys.
    fn hue(&self) -> Option<Hue> {
        let [r, g, b] = self.colour;
        let (x, y) = (r - (g + b) / 2.0, (g - b) * 3.0_f32.sqrt() / 2.0);
        (self.mass > 0.0 && x.hypot(y) >= 40.0).then(|| Hue(y.atan2(x).to_degrees()))
    }
}

/// An angle on the colour wheel, in degrees.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hue(f32);

impl Hue {
    pub fn is_like(self, other: Self) -> bool {
        let apart = (self.0 - other.0).abs();
        apart.min(360.0 - apart) < SAME_HUE
    }
}

/// One colour of a palette.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Swatch {
    /// As `#rrggbb`.
    pub colour: String,
    /// Its share of all the colour seen, from 0 to 1.
    pub share: f32,
}

impl Histogram {
    pub fn count(&mut self, rgb: [u8; 3]) {
        self.0.resize(BINS, Bin::default());
        let bin = rgb.iter().fold(0, |bin, &level| bin * 4 + usize::from(level >> 6));
        self.0[bin].add(1.0, rgb.map(f32::from));
    }

    pub fn mass(&self) -> f32 {
        self.0.iter().map(|bin| bin.mass).sum()
    }

    /// Adds another histogram, scaled to this mass.
    pub fn add(&mut self, other: &Self, mass: f32) {
        let total = other.mass();
        if total > 0.0 {
            self.0.resize(BINS, Bin::default());
            self.0
                .iter_mut()
                .zip(&other.0)
                .for_each(|(ours, bin)| ours.add(bin.mass * mass / total, bin.colour));
        }
    }

    /// Keeps what the other has as well.
    pub fn intersect(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(ours, bin)| ours.mass = ours.mass.min(bin.mass));
    }

    /// Takes away what the other has.
    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, bin)| ours.mass = (ours.mass - bin.mass).max(0.0));
    }

    /// The paper's CDIST: one minus the bins' minima over their maxima, and 0 if either saw nothing.
    pub fn distance(&self, other: &Self) -> f32 {
        let (ours, theirs) = (self.mass(), other.mass());
        if ours == 0.0 || theirs == 0.0 {
            return 0.0;
        }
        let least: f32 = self.0.iter().zip(&other.0).map(|(a, b)| (a.mass / ours).min(b.mass / theirs)).sum();
        1.0 - least / (2.0 - least)
    }

    /// The hue, if one stands nearly alone among the colours, as in a banner and seldom in a photograph.
    pub fn accent(&self) -> Option<Hue> {
        let coloured = || self.0.iter().filter_map(|bin| Some((bin.hue()?, bin.mass)));
        let (hue, _) = coloured().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let near: f32 = coloured().filter(|(other, _)| other.is_like(hue)).map(|(_, mass)| mass).sum();
        let all: f32 = coloured().map(|(_, mass)| mass).sum();
        (near >= 0.8 * all && near >= 0.25 * self.mass()).then_some(hue)
    }

    /// The five largest bins, largest first.
    pub fn palette(&self) -> Vec<Swatch> {
        let total = self.mass();
        let mut bins: Vec<_> = self.0.iter().filter(|bin| bin.mass > 0.02 * total).collect();
        bins.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        let swatch = |bin: &Bin| {
            let [r, g, b] = bin.colour.map(|level| level.round() as u8);
            Swatch { colour: format!("#{r:02x}{g:02x}{b:02x}"), share: bin.mass / total }
        };
        bins.into_iter().take(5).map(swatch).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 3] = [200, 20, 20];
    const BLUE: [u8; 3] = [20, 40, 200];

    fn of(colours: &[[u8; 3]]) -> Histogram {
        let mut histogram = Histogram::default();
        colours.iter().for_each(|&colour| histogram.count(colour));
        histogram
    }

    #[test]
    fn distance_is_minima_over_maxima() {
        assert_eq!(of(&[RED]).distance(&of(&[BLUE])), 1.0);
        assert_eq!(of(&[RED]).distance(&of(&[RED, RED])), 0.0);
        assert_eq!(of(&[RED]).distance(&of(&[RED, BLUE])), 1.0 - 0.5 / 1.5);
        assert_eq!(of(&[RED]).distance(&of(&[])), 0.0);
    }

    #[test]
    fn greys_and_mixtures_have_no_accent() {
        assert!(of(&[RED, [255; 3], [250; 3]]).accent().is_some());
        assert_eq!(of(&[[255; 3], [90; 3]]).accent(), None);
        assert_eq!(of(&[RED, BLUE]).accent(), None);
    }
}
