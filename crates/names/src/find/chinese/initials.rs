//! Places that one ideograph stands for.

use webmine_text::{Pos, Token, in_dictionary};

use super::reader::Reader;
use crate::characters::{WIDTH, is_single};
use crate::find::found::{Found, Kind};
use crate::gazetteer::Gazetteer;

/// Countries and cities as headlines shorten them. An initial that several share has no name.
pub(super) const INITIALS: [(char, &str); 22] = [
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

impl<'t> Reader<'t, '_> {
    /// Adds the places that a token names by their initials: 俄, 中美.
    pub(super) fn initials(&self, at: usize, token: &Token<'_>, found: &mut Vec<Found<'t>>) {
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
