//! Which kinds of page are lists, and of what.
//!
//! Posts link to their tags as tags link to their posts. What tells the list is that it gives its links more
//! words: whole titles, against a word or two.

use std::collections::{BTreeMap, BTreeSet};

use super::class::Role;
use crate::Clustering;

/// Some page of a list has at least this many links to one class in one place.
const LIST_LINKS: usize = 3;
/// Links that more pages than this have in the same place are a menu.
const MENU_PAGES: usize = 2;

/// The links from one class to another, menus aside.
#[derive(Default)]
struct Flow {
    /// The sum, over the pages, of the link text in each page's largest collection of such links.
    text_bytes: usize,
    /// The pages that have any.
    pages: usize,
    most_links: usize,
    reached: BTreeSet<usize>,
}

/// Each class's role, and how many pages of each other class it lists.
pub(super) fn roles(clustering: &Clustering) -> Vec<(Role, BTreeMap<usize, usize>)> {
    let (flows, classes) = (flows(clustering), clustering.classes());
    let home = clustering.survey.home().map(|page| clustering.labels()[page]);
    let weight = |from: usize, to| flows[from].get(&to).map_or(0, |flow| flow.text_bytes / flow.pages);
    let lists = |from: usize| -> BTreeMap<usize, usize> {
        let is_listed = |(to, flow): &(&usize, &Flow)| {
            flow.most_links >= LIST_LINKS.min(classes[**to].len().max(2))
                && flow.pages * 2 >= classes[from].len()
                && (weight(from, **to) > weight(**to, from) || home == Some(from) && classes[from].len() == 1)
        };
        flows[from].iter().filter(is_listed).map(|(&to, flow)| (to, flow.reached.len())).collect()
    };
    let lists: Vec<_> = (0..classes.len()).map(lists).collect();
    let role = |class: usize| {
        let size = classes[class].len();
        // Articles that link to a few others of a smaller kind are still what the site's lists are for.
        let listed: usize =
            lists.iter().filter_map(|lists| lists.get(&class)).max().copied().unwrap_or_default();
        let listing: usize = lists[class].values().sum();
        if home == Some(class) && (size == 1 || listing > 0) {
            Role::Home
        } else if listing > 0 && (listing >= listed || listed * 2 < size) {
            Role::List
        } else if size > 1 && listed > 0 {
            Role::Item
        } else {
            Role::Page
        }
    };
    let entry = |class| match role(class) {
        role @ (Role::Home | Role::List) => (role, lists[class].clone()),
        role => (role, BTreeMap::new()),
    };
    (0..classes.len()).map(entry).collect()
}

fn flows(clustering: &Clustering) -> Vec<BTreeMap<usize, Flow>> {
    let (survey, labels) = (clustering.survey, clustering.labels());
    let mut users = vec![0; survey.collections.len()];
    for &number in survey.pages.iter().flat_map(|page| &page.collections) {
        users[number as usize] += 1;
    }
    let flows_from = |(from, pages): (usize, &Vec<usize>)| {
        let own = |page: usize| {
            let numbers = survey.pages[page].collections.iter().map(|&number| number as usize);
            numbers.filter(|&number| users[number] <= MENU_PAGES).map(|number| &survey.collections[number])
        };
        // A crawl has met only some of the pages that a list links to. The rest are taken to be of the kind
        // that the same place in the template most often leads to.
        let mut targets: BTreeMap<u64, BTreeMap<usize, BTreeSet<usize>>> = BTreeMap::new();
        for collection in pages.iter().flat_map(|&page| own(page)) {
            for target in collection.links.iter().filter_map(|link| survey.find(link.target)) {
                targets.entry(collection.path).or_default().entry(labels[target]).or_default().insert(target);
            }
        }
        let usual = |path| targets.get(&path)?.iter().max_by_key(|(_, pages)| pages.len()).map(|(&to, _)| to);
        let mut flows: BTreeMap<usize, Flow> = BTreeMap::new();
        for &page in pages {
            let mut most_bytes: BTreeMap<usize, usize> = BTreeMap::new();
            for collection in own(page).filter(|collection| !collection.links.is_empty()) {
                let Some(to) = usual(collection.path).filter(|&to| to != from) else { continue };
                let bytes = most_bytes.entry(to).or_default();
                *bytes = (*bytes).max(collection.text_bytes);
                let flow = flows.entry(to).or_default();
                flow.most_links = flow.most_links.max(collection.links.len());
                let met = collection.links.iter().filter_map(|link| survey.find(link.target));
                flow.reached.extend(met.filter(|&target| labels[target] == to));
            }
            for (to, bytes) in most_bytes {
                let flow = flows.entry(to).or_default();
                flow.text_bytes += bytes;
                flow.pages += 1;
            }
        }
        flows
    };
    clustering.classes().iter().enumerate().map(flows_from).collect()
}
