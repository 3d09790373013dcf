//! Telling a session's id from a story's, where both may be called `sid`.

use std::collections::BTreeSet;

use url::Url;

use crate::address::{MAYBE_SESSIONS, is_tracking, maybe_session, without_parameters};

/// What a site's links have shown of the parameters that may name a session or a story, such as `sid`.
///
/// A session is the same in most of a page's links, and a story's id is not. A parameter is kept until it has shown
/// itself to be a session, since dropping a story's id would lose the story.
///
/// ```
/// use webmine_core::{Sessions, Url};
///
/// let link = Url::parse("https://forum.example/topic?t=7&sid=0f3c9a7be1d24c58a6b0d9e2")?;
/// let mut sessions = Sessions::default();
/// assert_eq!(sessions.without_tracking(&link), link);
/// sessions.observe([link.as_str(), "/faq?sid=0f3c9a7be1d24c58a6b0d9e2"]);
/// assert_eq!(sessions.without_tracking(&link).query(), Some("t=7"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sessions {
    roles: [Role; MAYBE_SESSIONS.len()],
}

/// In the order of the strength of the evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    #[default]
    Unknown,
    /// One value was in two links of a page, and in most that have any. A story's own page may do that too.
    Session,
    /// A page had several values, none of them in most of its links.
    Story,
}

/// A parameter with its value, in one link.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Use<'l> {
    pair: &'l str,
    link: &'l str,
}

impl Role {
    /// `uses` are sorted. A link that was pasted with someone else's session is outvoted.
    fn shown_by(uses: &[Use<'_>]) -> Self {
        let commonest = uses.chunk_by(|a, b| a.pair == b.pair).map(<[_]>::len).max().unwrap_or_default();
        match uses.len() {
            0 | 1 => Self::Unknown,
            all if 2 * commonest > all => Self::Session,
            _ => Self::Story,
        }
    }
}

impl Sessions {
    /// Learns from all the links of one page or feed, as they are written.
    pub fn observe<'l>(&mut self, links: impl IntoIterator<Item = &'l str>) {
        let mut uses: [BTreeSet<Use<'l>>; MAYBE_SESSIONS.len()] = Default::default();
        for link in links {
            let link = link.split_once('#').map_or(link, |(address, _)| address);
            for pair in link.split(['?', '&', ';']).skip(1) {
                if let Some(position) = maybe_session(pair) {
                    uses[position].insert(Use { pair, link });
                }
            }
        }
        for (role, uses) in self.roles.iter_mut().zip(uses) {
            *role = Role::shown_by(&Vec::from_iter(uses)).max(*role);
        }
    }

    /// Whether any parameter has shown itself to name stories.
    pub fn names_stories(&self) -> bool {
        self.roles.contains(&Role::Story)
    }

    /// As [`without_tracking`](crate::without_tracking), but it keeps what is not known to be a session.
    pub fn without_tracking(&self, url: &Url) -> Url {
        let is_session =
            |pair: &str| maybe_session(pair).is_some_and(|position| self.roles[position] == Role::Session);
        without_parameters(url, |pair| is_tracking(pair) || is_session(pair))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_parameter_that_has_shown_itself_to_be_a_session_goes() {
        for (pages, is_kept) in [
            (&["/show?A"][..], true),
            (&["/show?A /show?A#comments"], true),
            (&["/show?A /show?B"], true),
            (&["/show?A /show?B", "/print?A /comments?A"], true),
            (&["/show?A /faq?p=1&A"], false),
            (&["/show?A /faq?A", "/show?B"], false),
            (&["/show?A /faq?A https://other.example/v?B"], false),
            (&["/show?A /comments?A /show?B /comments?B"], true),
        ] {
            let [a, b] = ["sid=0f3c9a7be1d24c58a6b0d9e2", "sid=9e2f1c4a7b80f3c9a7be1d24"];
            let mut sessions = Sessions::default();
            for page in pages {
                sessions.observe(page.replace('A', a).replace('B', b).split(' '));
            }
            let link = Url::parse(&format!("https://daily.example/show?utm_id=1&{a}")).unwrap();
            assert_eq!(sessions.without_tracking(&link).query(), is_kept.then_some(a), "{pages:?}");
        }
    }
}
