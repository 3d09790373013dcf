//! Chinese names, read backwards from the word that ends them: 青屿市/港务/管理局.

use webmine_text::{Pos, Segmented, Token, in_dictionary, is_han};

use super::{Found, Kind};
use crate::characters::{Class, WIDTH, is_single};
use crate::unknown::is_fragment;
use crate::vocabulary::{Cue, Cues, Known};
use crate::{Gazetteer, Level};

/// The most tokens of an organisation's name before its last.
const LONGEST_ORGANISATION: usize = 9;
/// The most tokens of a place's name before its last.
const LONGEST_PLACE: usize = 3;
/// The most tokens between title marks that name a publication.
const LONGEST_TITLE: usize = 5;
/// A word this rare may be a firm's or a village's own name.
const RARE_IDF: f32 = 10.5;
/// A word this rare is no everyday noun.
const UNCOMMON_IDF: f32 = 8.5;
/// Countries and cities as headlines shorten them.
const INITIALS: [(char, &str); 22] = [
    ('中', "中国"),
    ('华', "中国"),
    ('美', "美国"),
    ('俄', "俄罗斯"),
    ('日', "日本"),
    ('韩', "韩国"),
    ('朝', "朝鲜"),
    ('英', "英国"),
    ('法', "法国"),
    ('德', "德国"),
    ('意', "意大利"),
    ('欧', "欧洲"),
    ('澳', ""),
    ('印', ""),
    ('巴', ""),
    ('伊', ""),
    ('港', "香港"),
    ('台', "台湾"),
    ('京', "北京"),
    ('津', "天津"),
    ('沪', "上海"),
    ('鄂', "湖北"),
];

/// What a token can be in a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    /// A place, with which a name may start.
    Place,
    /// An organisation, with which the name of its branch may start.
    Organisation,
    /// A name's own part: 瑞幸, 华康.
    Own,
    /// An ordinary word that may stand inside.
    Inner,
    /// None of those.
    Outer,
}

struct Reader<'t, 'f> {
    text: &'t Segmented,
    /// In order, without overlaps.
    listed: &'f [Found<'t>],
}

pub(super) fn find<'t>(text: &'t Segmented, listed: &[Found<'t>], found: &mut Vec<Found<'t>>) {
    let reader = Reader { text, listed };
    for (at, token) in text.tokens().enumerate() {
        if token.term == "》" {
            found.extend(reader.publication(at));
        }
        if !token.is_word() || !token.term.ends_with(is_han) {
            continue;
        }
        let cues = Cues::of(token.term);
        if let Some(name) = reader.place_in_word(at, &token) {
            found.push(name);
        } else if let Some(start) = reader.organisation(at, &token, cues) {
            found.push(Found::new(start..at + 1, Kind::Organisation));
        } else if let Some(start) = reader.place(at, &token, cues) {
            found.push(Found::new(start..at + 1, Kind::Place));
        } else if let Some(name) = reader.organisation_in_word(at, &token) {
            found.push(name);
        } else if token.term.len() <= 2 * WIDTH {
            reader.initials(at, &token, found);
        }
    }
}

/// The endings of a term that are at least two ideographs long, and shorter than it.
fn endings(term: &str) -> impl Iterator<Item = &str> {
    term.char_indices().skip(1).map(|(at, _)| &term[at..]).filter(|ending| ending.len() > WIDTH)
}

/// Whether a term starts with a place and goes on: 上海证券.
fn starts_with_place(term: &str) -> bool {
    term.char_indices().skip(2).any(|(at, _)| Gazetteer::builtin().get_folded(&term[..at]).is_some())
}

impl<'t> Reader<'t, '_> {
    /// The listed name that holds a token.
    fn listed(&self, at: usize) -> Option<&Found<'t>> {
        self.listed
            .get(self.listed.partition_point(|name| name.tokens.end <= at))
            .filter(|name| name.tokens.start <= at)
    }

    /// The token before `at`, if it touches it.
    fn before(&self, at: usize) -> Option<Token<'t>> {
        let (before, token) = (self.text.get(at.checked_sub(1)?)?, self.text.get(at)?);
        (before.end == token.start && before.sentence == token.sentence).then_some(before)
    }

    fn part(&self, at: usize, token: &Token<'_>) -> Part {
        let (term, cues) = (token.term, Cues::of(token.term));
        match self.listed(at) {
            Some(name) if name.kind == Kind::Place => return Part::Place,
            Some(_) => return Part::Organisation,
            None => {}
        }
        let counts = || {
            self.before(at).is_some_and(|before| before.pos == Pos::Numeral) && Class::Measure.starts(term)
        };
        if cues.has(Cue::Outer) || !token.is_word() || counts() {
            return Part::Outer;
        }
        if cues.has(Cue::Inner) || cues.has(Cue::Trade) || cues.has(Cue::Organisation) {
            return Part::Inner;
        }
        if is_single(term) {
            let is_loose =
                matches!(token.pos, Pos::Verb | Pos::Preposition | Pos::Adverb | Pos::Numeral | Pos::Measure);
            return match token.pos {
                _ if token.stop || is_loose || Class::Function.starts(term) => Part::Outer,
                Pos::Abbreviation | Pos::Place | Pos::Person | Pos::Morpheme | Pos::Unknown => Part::Own,
                _ => Part::Inner,
            };
        }
        match token.pos {
            _ if token.stop || is_fragment(token, None) => Part::Outer,
            Pos::Latin => Part::Own,
            Pos::Numeral | Pos::Time => Part::Outer,
            _ if cues.has(Cue::Common) => Part::Inner,
            Pos::Place if term.len() > 2 * WIDTH => Part::Place,
            Pos::Organization if starts_with_place(term) => Part::Organisation,
            Pos::Person | Pos::Name | Pos::Place => Part::Own,
            _ if !in_dictionary(term) => Part::Own,
            _ if starts_with_place(term) && token.pos.is_noun() => Part::Organisation,
            Pos::Noun
            | Pos::Organization
            | Pos::Abbreviation
            | Pos::VerbalNoun
            | Pos::Attribute
            | Pos::Phrase => Part::Inner,
            _ => Part::Outer,
        }
    }

    /// The place that a word starts with, where the rest is no part of a name: 西亚地区, 法国政府, 青岛人.
    fn place_in_word(&self, at: usize, token: &Token<'_>) -> Option<Found<'t>> {
        let term = Some(token.term).filter(|term| term.len() > 2 * WIDTH)?;
        let name = ["地区", "政府", "人", "籍", "境内"].iter().find_map(|rest| term.strip_suffix(rest))?;
        let place = Gazetteer::builtin().get_folded(name).filter(|_| self.listed(at).is_none())?;
        let is_local_government = term.ends_with("政府") && place.level() > Level::Country;
        (!is_local_government)
            .then(|| Found { after: term.len() - name.len(), ..Found::place(at..at + 1, place) })
    }

    /// The organisation whose name ends inside a word: 法国/司法部长, 青屿/县委书记.
    fn organisation_in_word(&self, at: usize, token: &Token<'_>) -> Option<Found<'t>> {
        const POSTS: [&str; 9] = ["部部长", "局局长", "部长", "局长", "书记", "常委", "教授", "律师", "战士"];
        let term = token.term;
        let is_team = term.starts_with('队') && term.len() == 2 * WIDTH && !in_dictionary(term);
        let head = if is_team {
            "队"
        } else {
            let post = POSTS.iter().find(|post| term.len() > 2 * WIDTH && term.ends_with(**post))?;
            // The post shares its first character with the body.
            &term[..term.len() - post.len() + if post.ends_with('长') { WIDTH } else { 0 }]
        };
        let is_known = Known::get(head).is_some();
        if !(is_known || Cues::of(head).has(Cue::Organisation) || Class::EndsOrganisation.ends(head)) {
            return None;
        }
        let start = self.start_of_organisation(at, head, false).or(is_known.then_some(at))?;
        Some(Found { after: term.len() - head.len(), ..Found::new(start..at + 1, Kind::Organisation) })
    }

    /// Where the organisation's name starts that ends with this token.
    fn organisation(&self, at: usize, token: &Token<'_>, cues: Cues) -> Option<usize> {
        let term = token.term;
        let is_tagged =
            token.pos == Pos::Organization && (Class::EndsOrganisation.ends(term) || term.ends_with("大学"));
        if cues.has(Cue::Trade) && !cues.has(Cue::Organisation) {
            return self.firm(at);
        }
        let is_head = cues.has(Cue::Organisation)
            || is_tagged
            || term.len() > 2 * WIDTH && endings(term).any(|ending| Cues::of(ending).has(Cue::Organisation))
            || Class::EndsOrganisation.ends(term) && self.ends_like_a_body(token);
        if !is_head || term.ends_with("常委") || term.ends_with("副局") {
            return None;
        }
        let has_own_part = || {
            let mut heads = endings(term).filter(|ending| Cues::of(ending).has(Cue::Organisation));
            heads.any(|head| Known::get(&term[..term.len() - head.len()]).is_some())
                || term.strip_suffix(['队', '党']).is_some_and(|own| own.len() > WIDTH && !in_dictionary(own))
        };
        let is_whole = !cues.has(Cue::Organisation)
            && !cues.has(Cue::Common)
            && (starts_with_place(term) || has_own_part());
        let start = self.start_of_organisation(at, term, is_whole);
        let stands_alone = is_whole
            || is_tagged
                && !cues.has(Cue::Organisation)
                && !cues.has(Cue::Common)
                && !is_fragment(token, None);
        start.or(stands_alone.then_some(at))
    }

    /// Whether the last ideograph is a body's, as in 林草局 and 队, and not a word's, as in 全部 and 大局.
    fn ends_like_a_body(&self, token: &Token<'_>) -> bool {
        let is_office = token.term.ends_with(['局', '厅', '部', '委', '院', '署', '社', '厂', '队', '党']);
        match token.term.len() / WIDTH {
            1 => is_office || token.term.ends_with(['网', '报', '办', '司']),
            2 => is_office && !in_dictionary(token.term),
            _ => {
                token.pos != Pos::Idiom
                    && !token.term.ends_with("干部")
                    && (is_office || token.term.ends_with(['所', '办', '司', '报']))
            }
        }
    }

    fn start_of_organisation(&self, last: usize, head: &str, is_whole: bool) -> Option<usize> {
        let is_vague = matches!(
            head,
            "中心" | "组织" | "政府" | "联盟" | "学校" | "部队" | "总部" | "航空" | "网" | "报" | "部"
        );
        let is_team = head.ends_with('队') && is_single(head);
        let (mut start, mut after_place, mut inner) = (None, is_whole, 0);
        let mut at = last;
        while last - at < LONGEST_ORGANISATION
            && let Some(token) = self.before(at)
        {
            at -= 1;
            let part = self.part(at, &token);
            // 文化和旅游厅
            let joins = matches!(token.term, "和" | "与")
                && start.is_none()
                && head.ends_with(['局', '厅', '部', '委', '会'])
                && self.before(at).is_some_and(|before| {
                    self.part(at - 1, &before) == Part::Inner && !Class::EndsOrganisation.ends(before.term)
                });
            match part {
                Part::Outer if joins || token.term == "·" && start.unwrap_or(last) == at + 1 => {}
                Part::Outer => break,
                Part::Place | Part::Organisation => {
                    at = self.listed(at).map_or(at, |name| name.tokens.start);
                    if after_place && part == Part::Place && !self.lies_around(at, start.unwrap_or(last)) {
                        break;
                    }
                    (start, after_place) = (Some(at), true);
                    if is_team {
                        break;
                    }
                }
                // 中国驻青屿总领事馆
                Part::Inner if token.term == "驻" => after_place = false,
                _ if after_place => break,
                Part::Own => start = Some(at),
                // 火/神山/医院
                Part::Inner
                    if is_single(token.term)
                        && start == Some(at + 1)
                        && Cues::of(token.term) == Cues::default()
                        && !Class::EndsPlace.ends(token.term)
                        && !Class::EndsOrganisation.ends(token.term) =>
                {
                    start = Some(at)
                }
                Part::Inner
                    if matches!(
                        token.term,
                        "国家" | "中央" | "全国" | "国际" | "世界" | "省" | "市" | "县" | "联邦"
                    ) =>
                {
                    start = Some(at);
                }
                Part::Inner => {
                    inner += 1;
                    let is_own = token.term.len() == 2 * WIDTH
                        && token.idf() >= UNCOMMON_IDF
                        && !is_vague
                        && Cues::of(token.term) == Cues::default();
                    if is_own && token.pos == Pos::Noun && head.ends_with(['司', '团', '行']) {
                        start = Some(at);
                    }
                    if inner > if is_vague { 3 } else { 4 } {
                        break;
                    }
                }
            }
        }
        start.filter(|&start| self.text.phrase(start..last + 1).len() > 2 * WIDTH)
    }

    /// Whether the place at `outer` may hold what starts at `inner`. Two countries side by side are two names.
    fn lies_around(&self, outer: usize, inner: usize) -> bool {
        let place = |at: usize| Gazetteer::builtin().get_folded(self.listed(at)?.full?);
        place(outer).zip(place(inner)).is_none_or(|(outer, inner)| outer.contains(inner))
    }

    /// Where the name starts that ends with a word of trade: 紫金/矿业.
    fn firm(&self, last: usize) -> Option<usize> {
        let own = self.before(last)?;
        let start = self.listed(last - 1).map_or(last - 1, |name| name.tokens.start);
        let is_short = (2 * WIDTH..=3 * WIDTH).contains(&own.term.len()) && own.term.starts_with(is_han);
        let is_own = match self.part(last - 1, &own) {
            Part::Own => is_short && (own.pos.is_name() || own.idf() >= RARE_IDF) && own.idf() > UNCOMMON_IDF,
            Part::Organisation => self.listed(last - 1).is_some() && !Class::EndsOrganisation.ends(own.term),
            Part::Inner => {
                is_short
                    && own.idf() > UNCOMMON_IDF
                    && Cues::of(own.term) == Cues::default()
                    && self.text.phrase(last..last + 1).ends_with(['业', '份'])
            }
            _ => false,
        };
        is_own.then_some(start)
    }

    /// Where the place's name starts that ends with this token.
    fn place(&self, last: usize, token: &Token<'_>, cues: Cues) -> Option<usize> {
        let term = token.term;
        let is_unit = is_single(term) && Class::EndsPlace.ends(term);
        if cues.has(Cue::Place) || is_unit {
            return self.start_of_place(last, term).or(cues.has(Cue::Landmark).then_some(last));
        }
        if cues.has(Cue::Landmark) {
            return Some(last);
        }
        if cues.has(Cue::Common) || is_single(term) || term.ends_with("政府") {
            return None;
        }
        let has_ending = Class::EndsPlace.ends(term);
        let is_place = if token.pos == Pos::Place {
            // Many of the tagger's places are ordinary words or people, so they need an ending or a cue.
            let is_located = || {
                self.before(last).is_some_and(|before| {
                    matches!(before.term, "在" | "位于" | "抵达" | "前往" | "来自" | "首都" | "首府" | "城市")
                        || self.listed(last - 1).is_some_and(|name| name.kind == Kind::Place)
                })
            };
            let is_initials = term.chars().all(|c| INITIALS.iter().any(|&(initial, _)| initial == c));
            let is_long = term.len() > 2 * WIDTH;
            !is_initials
                && !is_fragment(token, None)
                && (is_long && (has_ending || endings(term).any(|ending| Cues::of(ending).has(Cue::Place)))
                    || has_ending && token.idf() > RARE_IDF
                    || token.idf() > UNCOMMON_IDF && is_located())
        } else if term.len() > 2 * WIDTH {
            let is_named = token.pos.is_name();
            has_ending
                && (is_named || !in_dictionary(term))
                && !is_fragment(token, None)
                && (token.pos != Pos::Person
                    || term.len() > 3 * WIDTH
                    || term.ends_with(['村', '镇', '县', '乡', '区', '路', '市', '州', '岛']))
                || (is_named || starts_with_place(term))
                    && endings(term).any(|ending| Cues::of(ending).has(Cue::Place))
        } else {
            false
        };
        is_place.then_some(last)
    }

    fn start_of_place(&self, last: usize, head: &str) -> Option<usize> {
        let is_unit = is_single(head);
        let mut start = None;
        let mut at = last;
        while last - at < LONGEST_PLACE
            && let Some(token) = self.before(at)
        {
            at -= 1;
            match self.part(at, &token) {
                Part::Place | Part::Organisation => {
                    // 青屿市/白沙/镇 is two places, and 青屿/白沙/机场 is one.
                    let is_complete = Class::EndsPlace.ends(token.term) && token.term.len() > 2 * WIDTH;
                    if is_unit && at + 1 < last {
                        let follows_unit = is_complete && self.text.phrase(at + 1..last).len() == 2 * WIDTH;
                        return start.or((follows_unit && head.ends_with(['镇', '乡', '村', '路', '街']))
                            .then_some(at + 1));
                    }
                    if start.is_none() || !is_complete {
                        start = Some(self.listed(at).map_or(at, |name| name.tokens.start));
                    }
                    break;
                }
                Part::Own if token.pos != Pos::Latin => start = Some(at),
                Part::Inner if start.is_none() && !Class::EndsPlace.ends(token.term) => {}
                _ => break,
            }
            if is_unit && start.is_some() && self.text.phrase(at..last).len() >= 2 * WIDTH {
                break;
            }
        }
        start.filter(|&start| {
            self.text.phrase(start..last).len() >= 2 * WIDTH
                && (!is_unit || self.text.phrase(start..last).len() <= 5 * WIDTH)
        })
    }

    /// The newspaper or magazine whose closing title mark is at `close`.
    fn publication(&self, close: usize) -> Option<Found<'t>> {
        let term = |at: usize| self.text.get(at).map_or("", |token| token.term);
        let open = (close.saturating_sub(LONGEST_TITLE + 1)..close.saturating_sub(1))
            .rfind(|&at| term(at) == "《")?;
        let last = term(close - 1);
        let is_periodical =
            last.ends_with(['报', '刊']) && !last.ends_with("公报") && !last.ends_with("通报")
                || matches!(term(close + 1), "杂志" | "周刊");
        let is_one_sentence = self.text.get(open)?.sentence == self.text.get(close)?.sentence;
        (is_periodical && is_one_sentence).then(|| Found::new(open + 1..close, Kind::Organisation))
    }

    /// Adds the places that a token names by their initials: 俄, 中美.
    fn initials(&self, at: usize, token: &Token<'_>, found: &mut Vec<Found<'t>>) {
        let name = |c: char| INITIALS.iter().find(|&&(initial, _)| initial == c).map(|&(_, name)| name);
        let mut add = |before: usize, c: char| {
            let full =
                name(c).and_then(|name| Gazetteer::builtin().get_folded(name)).map(|place| place.chinese());
            let after = token.term.len() - before - WIDTH;
            found.push(Found { full, before, after, ..Found::new(at..at + 1, Kind::Place) });
        };
        let Some(last) = token.term.chars().next_back().filter(|&c| name(c).is_some()) else { return };
        let is_visit = token.term.starts_with(['访', '赴', '驻', '抵'])
            || token.term.starts_with(['来', '对', '在', '进', '援', '返', '离'])
                && matches!(last, '华' | '京' | '沪' | '鄂' | '俄');
        if is_visit {
            return add(WIDTH, last);
        }
        if !token.term.starts_with(|c| name(c).is_some()) {
            return;
        }
        let term = |at: usize| self.text.get(at).map_or("", |token| token.term);
        let is_initial =
            |at: usize| is_single(term(at)) && term(at).chars().all(|c| name(c).is_some() && c != '中');
        let before = self.before(at).map_or("", |before| before.term);
        let is_sure = if is_single(token.term) {
            let is_listed =
                term(at + 1) == "、" && is_initial(at + 2) || before == "、" && at >= 2 && is_initial(at - 2);
            let leads = matches!(token.term, "美" | "英" | "韩" | "欧" | "澳")
                && self.before(at).is_none_or(|before| !before.is_word() || before.pos == Pos::Preposition)
                && self.text.get(at + 1).is_some_and(|next| next.pos.is_noun());
            is_listed
                || leads
                || matches!(token.term, "俄" | "沪" | "鄂")
                || matches!(before, "驻" | "赴" | "访" | "抵")
        } else {
            let is_pair =
                matches!(token.pos, Pos::Place | Pos::Abbreviation | Pos::Name) || !in_dictionary(token.term);
            is_pair
                && token.term[..WIDTH] != token.term[WIDTH..]
                && self.listed(at).is_none()
                && !matches!(token.term, "华美" | "英华")
        };
        if is_sure {
            for (before, c) in token.term.char_indices() {
                add(before, c);
            }
        }
    }
}
