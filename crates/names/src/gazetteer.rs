//! Places by their Chinese and English names, and what each lies in.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Serialize;
use webmine_text::{Pos, Segmented, fold_str};

use crate::lexicon::{Hit, Lexicon};

/// A line for each place, the better known first: level, the parent's line, Chinese name, English name, and every
/// folded name. `~` marks a name that is more often an ordinary word.
const PLACES: &str = include_str!("../data/places.tsv");
/// How many of the places that a text named last may tell which of several namesakes it means.
const CONTEXT: usize = 8;

/// How large a place is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// A continent or a part of one. The gazetteer does not say what lies in it.
    Continent,
    /// A country or territory.
    Country,
    /// A province or state; also Beijing, Shanghai, Tianjin and Chongqing.
    Province,
    /// A city, or a Chinese prefecture.
    City,
    /// A Chinese county, county-level city or district.
    County,
}

/// A place of the [`Gazetteer`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(u32);

impl Place {
    fn entry(self) -> &'static Entry {
        &Gazetteer::builtin().places[self.0 as usize]
    }

    /// Its number, which may change from one release to the next. To store a place, store its [`chinese`](Self::chinese) name.
    pub fn id(self) -> u32 {
        self.0
    }

    /// How large it is.
    pub fn level(self) -> Level {
        self.entry().level
    }

    /// Its full Chinese name, in simplified script.
    pub fn chinese(self) -> &'static str {
        self.entry().chinese
    }

    /// Its English name.
    pub fn english(self) -> &'static str {
        self.entry().english
    }

    /// The place that it lies directly in.
    pub fn parent(self) -> Option<Self> {
        self.entry().parent
    }

    /// The place itself, then each that it lies in, up to its country.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |place| place.parent())
    }

    /// Whether `other` is this place or lies in it.
    pub fn contains(self, other: Self) -> bool {
        other.ancestors().any(|place| place == self)
    }

    /// Whether either contains the other.
    pub fn is_related(self, other: Self) -> bool {
        self.contains(other) || other.contains(self)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Place({}, {})", self.chinese(), self.english())
    }
}

/// Where a text names a place.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlaceMention {
    /// Indices of [`Segmented::tokens`].
    pub tokens: Range<usize>,
    /// The place.
    pub place: Place,
}

#[derive(Debug)]
struct Entry {
    level: Level,
    parent: Option<Place>,
    chinese: &'static str,
    english: &'static str,
}

/// One of the places that a name may mean.
#[derive(Debug)]
struct Sense {
    place: Place,
    /// Whether the name is more often an ordinary word: 和平, Reading.
    ordinary: bool,
    /// The name's next sense, as an index of `Gazetteer::senses`.
    next: Option<u32>,
}

/// The world's countries and larger cities, and China down to its counties.
#[derive(Debug)]
pub struct Gazetteer {
    places: Vec<Entry>,
    senses: Vec<Sense>,
    /// Each name's first sense.
    names: Lexicon<u32>,
}

impl Gazetteer {
    /// The built-in gazetteer, which is indexed on first use.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Gazetteer> = LazyLock::new(Gazetteer::index);
        &BUILTIN
    }

    fn index() -> Self {
        let lines: Vec<&str> = PLACES.lines().collect();
        let (mut places, mut senses) = (Vec::with_capacity(lines.len()), Vec::new());
        let mut names = Lexicon::with_capacity(3 * lines.len());
        // From the last line up, so that the best known sense heads each chain.
        for (id, line) in lines.iter().enumerate().rev() {
            let mut fields = line.split('\t');
            let mut field = || fields.next().unwrap_or_default();
            let level = match field() {
                "continent" => Level::Continent,
                "country" => Level::Country,
                "province" => Level::Province,
                "city" => Level::City,
                _ => Level::County,
            };
            places.push(Entry {
                level,
                parent: field().parse().ok().map(Place),
                chinese: field(),
                english: field(),
            });
            for marked in fields {
                let name = marked.trim_start_matches('~');
                let next = names.insert(name, senses.len() as u32);
                senses.push(Sense { place: Place(id as u32), ordinary: name.len() < marked.len(), next });
            }
        }
        places.reverse();
        Self { places, senses, names }
    }

    /// The best known place of this name, in any case or script. A short form that is more often an ordinary word
    /// gives none: 和平 is no place, though 和平区 is.
    pub fn get(&self, name: &str) -> Option<Place> {
        self.get_folded(&fold_str(name.trim()))
    }

    /// [`get`](Self::get) for a folded name, such as a token's term.
    pub fn get_folded(&self, name: &str) -> Option<Place> {
        self.chain(self.names.get(name)).find(|sense| !sense.ordinary).map(|sense| sense.place)
    }

    /// Every place that a name may mean, the better known first.
    pub fn all(&self, name: &str) -> impl Iterator<Item = Place> + use<'_> {
        self.chain(self.names.get(&fold_str(name.trim()))).map(|sense| sense.place)
    }

    /// Every place, the larger and better known first.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + use<> {
        (0..self.places.len() as u32).map(Place)
    }

    /// The places that a text names in whole tokens, in order. An English name needs its capital.
    ///
    /// Of namesakes, one that lies in a place just named wins: 朝阳区 after 长春 is not Beijing's.
    ///
    /// ```
    /// let text = webmine_text::Segmenter::new().segment("四川凉山木里县山火", "Crews came from Chengdu.");
    /// let found = webmine_names::Gazetteer::builtin().find(&text);
    /// let names: Vec<_> = found.iter().map(|mention| mention.place.english()).collect();
    /// assert_eq!(names, ["Sichuan", "Liangshan", "Muli", "Chengdu"]);
    /// ```
    pub fn find(&self, text: &Segmented) -> Vec<PlaceMention> {
        self.find_in(text, 0..text.len())
    }

    /// [`find`](Self::find), for the names that start in a range of tokens.
    pub fn find_in(&self, text: &Segmented, tokens: Range<usize>) -> Vec<PlaceMention> {
        let mut found = Vec::<PlaceMention>::new();
        for (at, hit) in self.names.find(text, tokens) {
            if found.last().is_none_or(|last| last.tokens.end <= at) {
                found.extend(self.mention_at(text, at, hit, &found));
            }
        }
        found
    }

    fn mention_at(
        &self,
        text: &Segmented,
        at: usize,
        hit: Hit<u32>,
        earlier: &[PlaceMention],
    ) -> Option<PlaceMention> {
        let token = text.get(at).filter(|token| token.is_word())?;
        if token.pos == Pos::Latin {
            let written = text.surface(&token);
            // `Us` is no country, and `US` is.
            let is_acronym = hit.end == at + 1 && written.len() == 2;
            if !written.starts_with(char::is_uppercase) || is_acronym && written.contains(char::is_lowercase)
            {
                return None;
            }
        }
        let senses = || self.chain(Some(hit.value));
        let best = senses().find(|sense| !sense.ordinary).map(|sense| sense.place);
        let inside = |mention: &PlaceMention| {
            let adjoins = mention.tokens.end == at && mention.place.level() > Level::Country;
            let settles =
                adjoins || mention.place.level() > Level::Country && best?.level() > Level::Province;
            senses()
                .filter(|sense| settles && (adjoins || !sense.ordinary))
                .map(|sense| sense.place)
                .find(|&place| mention.place.contains(place))
        };
        let place = earlier.iter().rev().take(CONTEXT).find_map(inside).or(best)?;
        Some(PlaceMention { tokens: at..hit.end, place })
    }

    fn chain(&self, first: Option<u32>) -> impl Iterator<Item = &Sense> {
        let sense = |index: u32| &self.senses[index as usize];
        std::iter::successors(first.map(sense), move |previous| previous.next.map(sense))
    }
}
