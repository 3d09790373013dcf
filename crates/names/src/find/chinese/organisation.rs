//! Chinese names of organisations.

use webmine_text::{Pos, Token, in_dictionary, is_han};

use super::reader::{Part, RARE_IDF, Reader, UNCOMMON_IDF, endings, starts_with_place};
use crate::characters::{Class, WIDTH, is_single};
use crate::find::found::{Found, Kind};
use crate::gazetteer::Gazetteer;
use crate::unknown::is_fragment;
use crate::vocabulary::{Cue, Cues, Known};

/// The most tokens of an organisation's name before its last.
const LONGEST_ORGANISATION: usize = 9;
/// The most tokens between title marks that name a publication.
const LONGEST_TITLE: usize = 5;
/// The most ordinary words inside a name; one fewer where its last word has other uses, as 中心 has.
const MOST_INNER: usize = 4;
/// What may follow an organisation's name inside a word.
pub(super) const POSTS: [&str; 9] =
    ["部部长", "局局长", "部长", "局长", "书记", "常委", "教授", "律师", "战士"];

impl<'t> Reader<'t, '_> {
    /// Where the organisation's name starts that ends with this token.
    pub(super) fn organisation(&self, at: usize, token: &Token<'_>, cues: Cues) -> Option<usize> {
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
        // 海军 and 红军 are given names too.
        let may_be_person = term.ends_with('军')
            && (token.pos == Pos::Person || self.listed(at.wrapping_sub(1)).is_none() && !is_tagged);
        if !is_head || may_be_person || term.ends_with("常委") || term.ends_with("副局") {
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

    /// The organisation whose name ends inside a word: 法国/司法部长, 青屿/县委书记.
    pub(super) fn organisation_in_word(&self, at: usize, token: &Token<'_>) -> Option<Found<'t>> {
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

    /// The newspaper or magazine whose closing title mark is at `close`.
    pub(super) fn publication(&self, close: usize) -> Option<Found<'t>> {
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

    /// Whether the last ideograph is a body's, as in 林草局 and 队, and not a word's, as in 全部 and 大局.
    fn ends_like_a_body(&self, token: &Token<'_>) -> bool {
        let is_office = token.term.ends_with(['局', '厅', '部', '委', '院', '署', '社', '厂', '队', '党']);
        match token.term.len() / WIDTH {
            1 => is_office || token.term.ends_with(['网', '报', '办', '司']),
            2 => is_office && !in_dictionary(token.term),
            _ => {
                token.pos != Pos::Idiom
                    && !["干部", "东部", "南部", "西部", "北部", "中部", "内部", "布局", "格局"]
                        .iter()
                        .any(|word| token.term.ends_with(word))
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
                    if inner + usize::from(is_vague) > MOST_INNER {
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
}
