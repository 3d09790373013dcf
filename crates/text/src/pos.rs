//! Parts of speech.

/// A part of speech: jieba's tags, with the rare ones merged. Words in other scripts are not tagged further.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pos {
    /// A common noun (`n`).
    Noun,
    /// A person's name (`nr`, `nrt`, `nrfg`).
    Person,
    /// A place name (`ns`).
    Place,
    /// An organisation (`nt`).
    Organization,
    /// Another name or a term (`nz`); also a user's word that has no tag.
    Name,
    /// An abbreviation (`j`).
    Abbreviation,
    /// A verb or adjective used as a noun (`vn`, `an`).
    VerbalNoun,
    /// A verb (`v`).
    Verb,
    /// An adjective (`a`, `z`).
    Adjective,
    /// A word that only modifies nouns (`b`).
    Attribute,
    /// An adverb (`d`, `ad`, `vd`).
    Adverb,
    /// An idiom (`i`).
    Idiom,
    /// A set phrase (`l`).
    Phrase,
    /// A time word (`t`).
    Time,
    /// A word of place or direction (`f`, `s`).
    Locative,
    /// A number, in digits or in ideographs (`m`).
    Numeral,
    /// A measure word (`q`).
    Measure,
    /// A pronoun (`r`).
    Pronoun,
    /// A preposition (`p`).
    Preposition,
    /// A conjunction (`c`).
    Conjunction,
    /// A particle or interjection (`u`, `y`, `e`, `o`).
    Particle,
    /// A bound morpheme or affix (`g`, `ng`, `vg`, `h`, `k` and the like).
    Morpheme,
    /// A word in a script written with spaces, such as English.
    Latin,
    /// Ideographs of unknown class (`x`).
    Unknown,
    /// A punctuation mark or symbol.
    Punctuation,
}

impl Pos {
    /// The class of one of jieba's tags.
    #[inline]
    pub fn from_tag(tag: &str) -> Self {
        /// The classes of the tags of one or two small letters, by the low five bits of their first and last.
        /// A table spares the segmenter a branch at every word that cannot be predicted.
        static SHORT_TAGS: [[[Pos; 32]; 32]; 2] = {
            let mut table = [[[Pos::Unknown; 32]; 32]; 2];
            let mut pair = 0;
            while pair < 26 * 26 {
                let (first, last) = (b'a' + (pair / 26) as u8, b'a' + (pair % 26) as u8);
                table[0][first as usize % 32][first as usize % 32] = Pos::parse(&[first]);
                table[1][first as usize % 32][last as usize % 32] = Pos::parse(&[first, last]);
                pair += 1;
            }
            table
        };
        let bytes = tag.as_bytes();
        match (bytes.first(), bytes.last()) {
            (Some(&first @ b'a'..=b'z'), Some(&last @ b'a'..=b'z')) if bytes.len() <= 2 => {
                SHORT_TAGS[bytes.len() - 1][usize::from(first % 32)][usize::from(last % 32)]
            }
            _ => Self::parse(bytes),
        }
    }

    const fn parse(tag: &[u8]) -> Self {
        match tag {
            [b'n', b'r', ..] => Self::Person,
            b"ns" => Self::Place,
            b"nt" => Self::Organization,
            b"nz" => Self::Name,
            b"vn" | b"an" => Self::VerbalNoun,
            b"eng" => Self::Latin,
            [b'u' | b'y' | b'e' | b'o', ..] => Self::Particle,
            [b'g' | b'h' | b'k'] | [_, b'g'] => Self::Morpheme,
            [b'd', ..] | [_, b'd'] => Self::Adverb,
            [b'n', ..] => Self::Noun,
            [b'v', ..] => Self::Verb,
            [b'a' | b'z', ..] => Self::Adjective,
            [b'm', ..] => Self::Numeral,
            [b'r', ..] => Self::Pronoun,
            b"j" => Self::Abbreviation,
            b"b" => Self::Attribute,
            b"i" => Self::Idiom,
            b"l" => Self::Phrase,
            b"t" => Self::Time,
            b"f" | b"s" => Self::Locative,
            b"q" => Self::Measure,
            b"p" => Self::Preposition,
            b"c" => Self::Conjunction,
            _ => Self::Unknown,
        }
    }

    /// Whether this is a name of any kind.
    #[inline]
    pub fn is_name(self) -> bool {
        matches!(self, Self::Person | Self::Place | Self::Organization | Self::Name)
    }

    /// Whether this is a name, an abbreviation or any kind of noun.
    #[inline]
    pub fn is_noun(self) -> bool {
        self.is_name() || matches!(self, Self::Noun | Self::VerbalNoun | Self::Abbreviation)
    }
}
