//! The figure that belongs to a word such as 死亡, "kills" or "magnitude".

use super::fact::{COLOURS, FactKind};
use super::number::{Number, numbers};

/// At most this many characters, or words, stand between a count and what befell those counted.
const GAP_CHARS: usize = 12;
const GAP_WORDS: usize = 6;
const MAGNITUDES: std::ops::Range<f64> = 2.0..10.0;
const YEARS: std::ops::Range<f64> = 1900.0..2100.0;

const ROUGHLY: &str = "近|约|上|nearly|almost|about|around|some|up to|roughly";
/// What shows the earlier count in "339例确诊、5人死亡" to be no part of the toll.
const OTHER_FATES: &str =
    "确诊|感染|疑似|病例|重症|住院|隔离|治愈|痊愈|康复|出院|获救|生还|脱险|幸存|转移|疏散|受灾";
/// Words between a verb and its count: "kills at least 14", "rises to more than 20".
const FILLERS: &str =
    "at|least|more|than|over|nearly|almost|about|around|some|up|to|a|an|another|estimated|all|as|many|of";
const AUXILIARIES: &str = "are|is|were|was|have|has|had|been|now|still|also|confirmed|reported|feared|found|believed|\
    presumed|seriously|critically|slightly|badly|more|other|others|remain|remains|known|to|be|dead|new|of|them";
const PERSONS: &str =
    "people|person|man|men|woman|women|child|children|crew|staff|police|personnel|worker|passenger|driver";
/// What a number that counts no people is followed by,
const NOT_PEOPLE: &str = "-|%|:|year|years|month|months|week|weeks|day|days|hour|hours|minutes|am|pm|a.m.|p.m.|percent|per|km|\
    miles|metres|meters|magnitude|cars|vehicles|dollars|euros|pounds|homes|houses|buildings|times|birds|pigs|cattle|fish|animals|jobs|games";
/// or preceded by.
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
                self.magnitude().filter(|value| MAGNITUDES.contains(value)).map(Amount::exact)
            }
            FactKind::HazardWarning => self.colour().map(Amount::exact),
            FactKind::Recall => self.units(),
            _ if !kind.is_toll() => None,
            _ if self.word == "lives" && !self.before.contains("claim") && !self.after.contains("lost") => {
                None
            }
            _ if self.word.is_ascii() => self.english_toll_after().or_else(|| self.english_toll_before()),
            _ => self.chinese_toll_before().or_else(|| self.chinese_toll_after()),
        }
    }

    /// "19人死亡", "3死", and the sum in "18名队员、1名向导遇难".
    fn chinese_toll_before(self) -> Option<Amount> {
        let text = self.before;
        // "治愈80例、死亡3例": the word opens an item of its own.
        if text.ends_with('、') {
            return None;
        }
        let (mut total, mut end): (Option<Amount>, _) = (None, text.len());
        let is_terse = self.word.chars().nth(1).is_none();
        for number in numbers(text).iter().rev() {
            let gap = &text[number.range.end..end];
            let counted = gap.trim_start_matches(['余', '多', ' ']);
            let counts_people = counted.starts_with(['人', '名', '位', '例', '具']);
            let fits = match total {
                None if is_terse => counted.is_empty() || counted == "人",
                None => counts_people || counted.is_empty(),
                Some(_) => {
                    counts_people
                        && gap.ends_with(['、', '和', '及', '与'])
                        && !OTHER_FATES.split('|').any(|fate| gap.contains(fate))
                }
            };
            if !fits && total.is_none() && !is_terse {
                // "两名80岁老人死亡": an age may stand between.
                continue;
            }
            if !fits || gap.chars().count() > GAP_CHARS || text[..number.range.start].ends_with('第') {
                break;
            }
            let amount = Amount::of(number, text);
            total = Some(Amount { value: amount.value + total.map_or(0.0, |total| total.value), ..amount });
            end = number.range.start;
        }
        total
    }

    /// "死亡人数升至20", "死亡3人".
    fn chinese_toll_after(self) -> Option<Amount> {
        let text = self.after;
        let number =
            numbers(text).into_iter().find(|number| !text[..number.range.start].ends_with(['由', '从']))?;
        let (gap, rest) = (
            text[..number.range.start].trim(),
            text[number.range.end..].trim_start_matches(['余', '多', ' ']),
        );
        let leads_to_figure = gap
            .trim_end_matches(['近', '约'])
            .ends_with(['至', '到', '达', '为', '超', '过', '破', '有', '数', '例']);
        let counts_people = rest.starts_with(['人', '名', '例']) || rest.is_empty() && !gap.is_empty();
        let fits = gap.is_empty()
            || leads_to_figure
                && gap.chars().count() <= GAP_CHARS
                && gap.starts_with(['人', '者', '病', '总', '数', '增', '升', '已', '达', '超']);
        (fits && counts_people && self.word.chars().nth(1).is_some()).then(|| Amount::of(&number, text))
    }

    /// "kills at least 14", "toll rises from 9 to 14", "the deaths of two".
    fn english_toll_after(self) -> Option<Amount> {
        let text = self.after;
        let takes_object =
            ["kill", "injur", "wound", "sicken", "hurt"].iter().any(|verb| self.word.starts_with(verb));
        let belongs = |number: &Number| {
            let gap = words(&text[..number.range.start]);
            let is_next = gap.iter().all(|word| is_in(FILLERS, word));
            if self.word.ends_with("toll") {
                let mut back = gap.iter().rev();
                back.find(|word| is_in(REACHES, word) || !is_in(FILLERS, word))
                    .is_some_and(|word| is_in(REACHES, word))
            } else if takes_object {
                is_next && !matches!(gap[..], ["at" | "as" | "to"])
            } else {
                is_next && gap.first() == Some(&"of")
                    || matches!(gap[..], ["rises" | "rise" | "rose" | "climbs" | "climbed", "to"])
            }
        };
        let number =
            numbers(text).into_iter().find(|number| counts_people(number, text) && belongs(number))?;
        Some(Amount::of(&number, text))
    }

    /// "fourteen people died", "14 of the 140 on board are dead", and the sum in "two adults and a child".
    fn english_toll_before(self) -> Option<Amount> {
        let text = self.before;
        if self.word.ends_with("toll")
            || matches!(self.word, "kills" | "killing" | "injures" | "injuring" | "fatal" | "deadly")
        {
            return None;
        }
        let all: Vec<_> = numbers(text).into_iter().filter(|number| counts_people(number, text)).collect();
        let (last, earlier) = all.split_last()?;
        let gap = words(&text[last.range.end..]);
        let is_plural =
            |word: &&str| is_in(PERSONS, word) || word.ends_with('s') && !is_in(AUXILIARIES, word);
        let names_people =
            gap.iter().take(3).any(is_plural) && !gap.iter().any(|word| is_in("and|as|after|when|but", word));
        if gap.len() > GAP_WORDS || !names_people && !gap.iter().all(|word| is_in(AUXILIARIES, word)) {
            return None;
        }
        let amount = Amount::of(last, text);
        let Some(previous) = earlier.last() else { return Some(amount) };
        Some(match words(&text[previous.range.end..last.range.start])[..] {
            ["of"] | ["of", "the"] | ["out", "of", ..] => Amount::of(previous, text),
            [noun, "and"] if is_plural(&noun) => Amount { value: amount.value + previous.value, ..amount },
            _ => amount,
        })
    }

    /// "5.8级地震", "震级为5.8", "magnitude 5.8", "5.8-magnitude", "M5.8 quake".
    fn magnitude(self) -> Option<f64> {
        let before = || {
            if let Some(short) =
                words(self.before).last().and_then(|word| word.strip_prefix('m')?.parse().ok())
            {
                return Some(short);
            }
            let number = numbers(self.before).pop()?;
            let gap = self.before[number.range.end..].trim_matches([' ', '-']);
            let is_decimal = self.before[number.range].contains('.');
            let fits = matches!(gap, "级" | "级左右" | "级浅源" | "级大" | "级强烈")
                || gap.is_empty() && (is_decimal || self.word == "magnitude");
            fits.then_some(number.value)
        };
        let after = || {
            let number = numbers(self.after).into_iter().next()?;
            let gap = self.after[..number.range.start].trim_matches([' ', '-']);
            let fits = gap.is_empty()
                || ["为", "至", "达", "里氏", "of", "to", "at"].iter().any(|end| gap.ends_with(end));
            (fits && matches!(self.word, "震级" | "magnitude") && gap.chars().count() <= GAP_CHARS)
                .then_some(number.value)
        };
        after().or_else(before)
    }

    /// The highest colour in "暴雨红色预警", "预警升级为红色" or "red rainstorm warning", from 1.
    fn colour(self) -> Option<f64> {
        let near: Vec<_> = words(self.before).into_iter().rev().take(3).collect();
        let raised = self
            .after
            .split_once("升级")
            .or_else(|| self.after.split_once(" to "))
            .map_or("", |parts| parts.1);
        let is_named = |(zh, en): &(&str, &str)| {
            let is_colour = |word: &&str| word == en || (*word, *en) == ("amber", "orange");
            near.iter().chain(words(raised).first()).any(is_colour)
                || near.first().is_some_and(|run| run.contains(zh))
                || raised.contains(zh)
        };
        COLOURS.iter().rposition(is_named).map(|at| at as f64 + 1.0)
    }

    /// "召回3.2万辆", "recalls 32,000 cars", "32,000 cars recalled".
    fn units(self) -> Option<Amount> {
        let find = |text: &str| {
            let counts_units = |number: &Number| {
                let rest = text[number.range.end..].trim_start_matches(['余', '多']);
                let is_english = self.word.is_ascii()
                    && number.value >= 1000.0
                    && counts_people(number, &text[..number.range.end]);
                is_english || rest.starts_with(['辆', '台', '件', '部', '瓶', '盒', '罐', '袋'])
            };
            numbers(text).iter().find(|number| counts_units(number)).map(|number| Amount::of(number, text))
        };
        find(self.after).or_else(|| find(self.before))
    }
}

/// Whether a number in English text can be a count, and is no date, age, price or measure.
fn counts_people(number: &Number, text: &str) -> bool {
    let is_year = YEARS.contains(&number.value) && number.range.len() == 4;
    let next = webmine_text::tokens(&text[number.range.end..]).next();
    let previous = webmine_text::tokens(&text[..number.range.start]).last();
    number.value.fract() == 0.0
        && !is_year
        && next.is_none_or(|next| !is_in(NOT_PEOPLE, next.text))
        && previous.is_none_or(|previous| !is_in(NOT_COUNTED, previous.text))
}
