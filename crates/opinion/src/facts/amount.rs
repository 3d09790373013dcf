//! The figure that belongs to a word such as 死亡, "kills" or "magnitude".

use super::fact::{COLOURS, FactKind};
use super::number::{Number, numbers};

/// At most this many characters, or words, stand between a count and what befell those counted.
const GAP_CHARS: usize = 12;
const GAP_WORDS: usize = 6;
/// The noun of a count, or the colour of a warning, is among this many words next to it.
const NEAR_WORDS: usize = 3;
const MAGNITUDES: std::ops::Range<f64> = 2.0..10.0;
const YEARS: std::ops::Range<f64> = 1900.0..2100.0;
/// In English, a smaller number near "recall" is seldom that of the units.
const MIN_RECALLED: f64 = 1000.0;

const ROUGHLY: &str = "近|约|上|nearly|almost|about|around|some|up to|roughly";
/// "Or more", between a Chinese number and its measure word.
const OR_MORE: [char; 3] = ['余', '多', ' '];
/// The measure words of recalled goods.
const GOODS_MEASURES: [char; 8] = ['辆', '台', '件', '部', '瓶', '盒', '罐', '袋'];
/// What shows the earlier count in "339例确诊、5人死亡" to be no part of the toll.
const OTHER_FATES: &str =
    "确诊|感染|疑似|病例|重症|住院|隔离|治愈|痊愈|康复|出院|获救|生还|脱险|幸存|转移|疏散|受灾";
/// Words between a verb and its count: "kills at least 14", "rises to more than 20".
const FILLERS: &str =
    "at|least|more|than|over|nearly|almost|about|around|some|up|to|a|an|another|estimated|all|as|many|of";
const AUXILIARIES: &str = "are|is|were|was|have|has|had|been|now|still|also|confirmed|reported|feared|found|believed|\
    presumed|seriously|critically|slightly|badly|more|other|others|remain|remains|known|to|be|dead|new|of|them";
const CONJUNCTIONS: &str = "and|as|after|when|but";
const PERSONS: &str =
    "people|person|man|men|woman|women|child|children|crew|staff|police|personnel|worker|passenger|driver";
/// What follows a number that counts no people.
const NOT_PEOPLE: &str = "-|%|:|year|years|month|months|week|weeks|day|days|hour|hours|minutes|am|pm|a.m.|p.m.|percent|per|km|\
    miles|metres|meters|magnitude|cars|vehicles|dollars|euros|pounds|homes|houses|buildings|times|birds|pigs|cattle|fish|animals|jobs|games";
/// What precedes a number that counts nothing.
const NOT_COUNTED: &str = "$|€|£|-|:|no|magnitude|flight|route|highway|aged|age|boeing|model|january|february|march|april|may|june|\
    july|august|september|october|november|december";
/// Words that lead from "toll" to its figure.
const REACHES: &str = "to|at|reaches|reached|hits|hit|passes|passed|tops|topped|exceeds|exceeded|surpasses|nears|of|is|now|past|above";

/// A figure as it was given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Amount {
    pub value: f64,
    pub approximate: bool,
}

/// A word that states a fact, and what stands around it in its clause.
#[derive(Debug, Clone, Copy)]
pub(super) struct Statement<'a> {
    /// From the start of the clause, or from the previous word about a toll.
    pub before: &'a str,
    pub word: &'a str,
    pub after: &'a str,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split('|').any(|listed| listed == word)
}

fn words(text: &str) -> Vec<&str> {
    webmine_text::tokens(text).map(|piece| piece.text).collect()
}

impl Amount {
    fn exact(value: f64) -> Self {
        Self { value, approximate: false }
    }

    fn of(number: &Number, text: &str) -> Self {
        let (before, after) = (text[..number.range.start].trim_end(), &text[number.range.end..]);
        let is_rough =
            ROUGHLY.split('|').any(|word| before.ends_with(word)) || after.starts_with(['余', '多']);
        Self { value: number.value, approximate: number.vague || is_rough }
    }
}

impl Statement<'_> {
    /// The figure that a fact of this kind has here.
    pub fn amount(self, kind: FactKind) -> Option<Amount> {
        match kind {
            FactKind::Magnitude => {
                let magnitude = self.magnitude_after().or_else(|| self.magnitude_before())?;
                MAGNITUDES.contains(&magnitude).then_some(Amount::exact(magnitude))
            }
            FactKind::HazardWarning => self.colour().map(Amount::exact),
            FactKind::Recall => self.recalled_in(self.after).or_else(|| self.recalled_in(self.before)),
            _ if kind.is_toll() => self.toll(),
            _ => None,
        }
    }

    fn toll(self) -> Option<Amount> {
        // Only "claims 14 lives" and "14 lives lost" are tolls.
        if self.word == "lives" && !self.before.contains("claim") && !self.after.contains("lost") {
            None
        } else if self.word.is_ascii() {
            self.english_toll_after().or_else(|| self.english_toll_before())
        } else {
            self.chinese_toll_before().or_else(|| self.chinese_toll_after())
        }
    }

    /// Whether the word is one ideograph, as in the headline "3死5伤".
    fn is_terse(self) -> bool {
        self.word.chars().nth(1).is_none()
    }

    /// "19人死亡", "3死", and the sum in "18名队员、1名向导遇难". The numbers are read from the word backwards.
    fn chinese_toll_before(self) -> Option<Amount> {
        let text = self.before;
        // "治愈80例、死亡3例": the word opens an item of its own.
        if text.ends_with('、') {
            return None;
        }
        let mut total: Option<Amount> = None;
        let mut end = text.len();
        for number in numbers(text).iter().rev() {
            let gap = &text[number.range.end..end];
            let counted = gap.trim_start_matches(OR_MORE);
            let counts_people = counted.starts_with(['人', '名', '位', '例', '具']);
            let belongs = if total.is_some() {
                let is_listed = gap.ends_with(['、', '和', '及', '与']);
                counts_people && is_listed && !OTHER_FATES.split('|').any(|fate| gap.contains(fate))
            } else if self.is_terse() {
                counted.is_empty() || counted == "人"
            } else if counts_people || counted.is_empty() {
                true
            } else {
                // "两名80岁老人死亡": an age may stand between.
                continue;
            };
            let is_ordinal = text[..number.range.start].ends_with('第');
            if !belongs || is_ordinal || gap.chars().count() > GAP_CHARS {
                break;
            }
            let mut amount = Amount::of(number, text);
            if let Some(later) = total {
                amount.value += later.value;
            }
            total = Some(amount);
            end = number.range.start;
        }
        total
    }

    /// "死亡人数升至20", "死亡3人".
    fn chinese_toll_after(self) -> Option<Amount> {
        if self.is_terse() {
            return None;
        }
        let text = self.after;
        // In "由9人升至20人" the first figure is the old one.
        let number =
            numbers(text).into_iter().find(|number| !text[..number.range.start].ends_with(['由', '从']))?;
        let gap = text[..number.range.start].trim();
        let rest = text[number.range.end..].trim_start_matches(OR_MORE);
        let counts_people = rest.starts_with(['人', '名', '例']) || (rest.is_empty() && !gap.is_empty());
        (counts_people && (gap.is_empty() || leads_to_chinese_toll(gap))).then(|| Amount::of(&number, text))
    }

    /// "kills at least 14", "toll rises from 9 to 14", "the deaths of two".
    fn english_toll_after(self) -> Option<Amount> {
        let text = self.after;
        let belongs = |number: &Number| {
            counts_people(number, text) && self.leads_to_english_toll(&words(&text[..number.range.start]))
        };
        let number = numbers(text).into_iter().find(belongs)?;
        Some(Amount::of(&number, text))
    }

    /// Whether these words, between the word and a number, make the number its count.
    fn leads_to_english_toll(self, gap: &[&str]) -> bool {
        if self.word.ends_with("toll") {
            let last_word = gap.iter().rev().find(|word| is_in(REACHES, word) || !is_in(FILLERS, word));
            return last_word.is_some_and(|word| is_in(REACHES, word));
        }
        let is_only_fillers = gap.iter().all(|word| is_in(FILLERS, word));
        let takes_object =
            ["kill", "injur", "wound", "sicken", "hurt"].iter().any(|verb| self.word.starts_with(verb));
        if takes_object {
            // "Killed at 14" gives an age.
            is_only_fillers && !matches!(gap, ["at" | "as" | "to"])
        } else {
            (is_only_fillers && gap.first() == Some(&"of"))
                || matches!(gap, ["rises" | "rise" | "rose" | "climbs" | "climbed", "to"])
        }
    }

    /// "fourteen people died", "14 of the 140 on board are dead", and the sum in "two adults and a child".
    fn english_toll_before(self) -> Option<Amount> {
        let text = self.before;
        let count_follows = self.word.ends_with("toll")
            || matches!(self.word, "kills" | "killing" | "injures" | "injuring" | "fatal" | "deadly");
        if count_follows {
            return None;
        }
        let all: Vec<_> = numbers(text).into_iter().filter(|number| counts_people(number, text)).collect();
        let (last, earlier) = all.split_last()?;
        let gap = words(&text[last.range.end..]);
        let names_people = gap.iter().take(NEAR_WORDS).any(|word| may_be_people(word))
            && !gap.iter().any(|word| is_in(CONJUNCTIONS, word));
        let is_only_auxiliaries = gap.iter().all(|word| is_in(AUXILIARIES, word));
        if gap.len() > GAP_WORDS || !(names_people || is_only_auxiliaries) {
            return None;
        }
        let amount = Amount::of(last, text);
        let Some(previous) = earlier.last() else { return Some(amount) };
        Some(match words(&text[previous.range.end..last.range.start])[..] {
            ["of"] | ["of", "the"] | ["out", "of", ..] => Amount::of(previous, text),
            [noun, "and"] if may_be_people(noun) => Amount { value: amount.value + previous.value, ..amount },
            _ => amount,
        })
    }

    /// "5.8级地震", "5.8-magnitude", "M5.8 quake".
    fn magnitude_before(self) -> Option<f64> {
        if let Some(last_word) = words(self.before).last()
            && let Some(digits) = last_word.strip_prefix('m')
            && let Ok(value) = digits.parse()
        {
            return Some(value);
        }
        let number = numbers(self.before).pop()?;
        let is_magnitude = match self.before[number.range.end..].trim_matches([' ', '-']) {
            "级" | "级左右" | "级浅源" | "级大" | "级强烈" => true,
            "" => self.word == "magnitude" || self.before[number.range].contains('.'),
            _ => false,
        };
        is_magnitude.then_some(number.value)
    }

    /// "震级为5.8", "magnitude 5.8".
    fn magnitude_after(self) -> Option<f64> {
        if !matches!(self.word, "震级" | "magnitude") {
            return None;
        }
        let number = numbers(self.after).into_iter().next()?;
        let gap = self.after[..number.range.start].trim_matches([' ', '-']);
        let leads_to_it = gap.is_empty()
            || ["为", "至", "达", "里氏", "of", "to", "at"].iter().any(|end| gap.ends_with(end));
        (leads_to_it && gap.chars().count() <= GAP_CHARS).then_some(number.value)
    }

    /// The highest colour in "暴雨红色预警", "预警升级为红色" or "red rainstorm warning", from 1.
    fn colour(self) -> Option<f64> {
        let near: Vec<_> = words(self.before).into_iter().rev().take(NEAR_WORDS).collect();
        let raised = self.after.split_once("升级").or_else(|| self.after.split_once(" to "));
        let raised_to = raised.map_or("", |(_, rest)| rest);
        let is_named = |&(chinese, english): &(&str, &str)| {
            let is_english_name = |&word: &&str| word == english || (word == "amber" && english == "orange");
            near.iter().chain(words(raised_to).first()).any(is_english_name)
                || near.first().is_some_and(|run| run.contains(chinese))
                || raised_to.contains(chinese)
        };
        COLOURS.iter().rposition(is_named).map(|at| at as f64 + 1.0)
    }

    /// "召回3.2万辆", "recalls 32,000 cars", "32,000 cars recalled".
    fn recalled_in(self, text: &str) -> Option<Amount> {
        let counts_units = |number: &&Number| {
            let is_english_count = self.word.is_ascii()
                && number.value >= MIN_RECALLED
                && counts_people(number, &text[..number.range.end]);
            is_english_count
                || text[number.range.end..].trim_start_matches(['余', '多']).starts_with(GOODS_MEASURES)
        };
        numbers(text).iter().find(counts_units).map(|number| Amount::of(number, text))
    }
}

/// Whether the text between 死亡 and a number is such as "人数升至" or "已达约".
fn leads_to_chinese_toll(gap: &str) -> bool {
    gap.chars().count() <= GAP_CHARS
        && gap.starts_with(['人', '者', '病', '总', '数', '增', '升', '已', '达', '超'])
        && gap
            .trim_end_matches(['近', '约'])
            .ends_with(['至', '到', '达', '为', '超', '过', '破', '有', '数', '例'])
}

/// Whether a word is one for people, or any plural.
fn may_be_people(word: &str) -> bool {
    is_in(PERSONS, word) || (word.ends_with('s') && !is_in(AUXILIARIES, word))
}

/// Whether a number in English text can be a count, and is no date, age, price or measure.
fn counts_people(number: &Number, text: &str) -> bool {
    let is_year = YEARS.contains(&number.value) && number.has_four_digits();
    let next = webmine_text::tokens(&text[number.range.end..]).next();
    let previous = webmine_text::tokens(&text[..number.range.start]).last();
    number.value.fract() == 0.0
        && !is_year
        && next.is_none_or(|next| !is_in(NOT_PEOPLE, next.text))
        && previous.is_none_or(|previous| !is_in(NOT_COUNTED, previous.text))
}
