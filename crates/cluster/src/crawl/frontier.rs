//! The links that a crawl has found and not yet followed, in each of its orders.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use webmine_core::Url;
use webmine_crawl::Engine;

use super::Order;
use crate::cabsw::Queue;
use crate::mark::{Kind, Mark, distance};
use crate::{Profile, address};

/// A page this far from all earlier templates shows a new one.
const NOVEL: f32 = 0.2;

pub(super) struct Frontier {
    /// By [`address::key`], under which the orders know them.
    urls: HashMap<u64, Url>,
    order: State,
}

enum State {
    Novelty(Novelty),
    Cabsw(Collections),
    BreadthFirst(VecDeque<u64>),
}

impl Frontier {
    pub fn new(order: Order, per_collection: usize) -> Self {
        let order = match order {
            Order::Novelty => State::Novelty(Novelty::default()),
            Order::Cabsw => State::Cabsw(Collections { per_collection, ..Collections::default() }),
            Order::BreadthFirst => State::BreadthFirst(VecDeque::new()),
        };
        Self { urls: HashMap::default(), order }
    }

    /// Takes in the page that the last link led to.
    pub fn visit(&mut self, page: &Profile, engine: &Engine) {
        if let State::Novelty(novelty) = &mut self.order {
            novelty.judge(page);
        }
        let mut lists: Vec<_> = page.lists.iter().collect();
        lists.sort_by_key(|list| list.position);
        for list in lists {
            let mut keys = Vec::new();
            for (place, url) in page.links(list).filter(|(_, url)| engine.wants(url)) {
                let (key, known) = (address::key(&url), self.urls.len());
                let url = self.urls.entry(key).or_insert(url);
                match &mut self.order {
                    State::Novelty(novelty) => novelty.offer((place, address::shape(url)), key),
                    State::Cabsw(_) => keys.push(key),
                    State::BreadthFirst(queue) => queue.extend((self.urls.len() > known).then_some(key)),
                }
            }
            if let State::Cabsw(collections) = &mut self.order {
                collections.offer(list.key, keys);
            }
        }
    }

    /// A link that is new to the engine, which admits it.
    pub fn next(&mut self, engine: &mut Engine) -> Option<Url> {
        loop {
            let key = match &mut self.order {
                State::Novelty(novelty) => novelty.next(),
                State::Cabsw(collections) => collections.next(|key| engine.knows(&self.urls[key])),
                State::BreadthFirst(queue) => queue.pop_front(),
            }?;
            if let Some(url) = engine.admit(&self.urls[&key]) {
                return Some(url);
            }
        }
    }
}

/// Links in one place of the template, to one shape of URL, tend to lead to one class. Each such place is
/// tried in turn, and tried again while it brings new templates.
#[derive(Default)]
struct Novelty {
    places: Vec<Place>,
    numbers: HashMap<(Mark, u64), usize>,
    last: Option<usize>,
    read: HashSet<u64>,
    templates: Vec<Vec<Mark>>,
    roots: HashSet<Mark>,
}

#[derive(Default)]
struct Place {
    /// Ordered by hash, which samples a list evenly rather than from its top.
    waiting: BTreeSet<u64>,
    offered: HashSet<u64>,
    /// Pages read that it links to, and new templates that following it has brought.
    tried: f32,
    novel: f32,
}

impl Novelty {
    fn offer(&mut self, place: (Mark, u64), key: u64) {
        let number = *self.numbers.entry(place).or_insert(self.places.len());
        self.places.resize_with(self.numbers.len(), Place::default);
        let place = &mut self.places[number];
        if place.offered.insert(key) {
            if self.read.contains(&key) {
                place.tried += 1.0;
            } else {
                place.waiting.insert(key);
            }
        }
    }

    fn judge(&mut self, page: &Profile) {
        let key = address::key(&page.url);
        self.read.insert(key);
        for place in self.places.iter_mut().filter(|place| place.offered.contains(&key)) {
            place.waiting.remove(&key);
            place.tried += 1.0;
        }
        let marks: Vec<_> = page.marks.structure().filter(|mark| mark.kind() != Kind::Prose).collect();
        let roots = self.roots.len();
        self.roots.extend(marks.iter().filter(|mark| mark.kind() == Kind::Root));
        if self.roots.len() > roots || self.templates.iter().all(|known| distance(known, &marks) > NOVEL) {
            self.templates.push(marks);
            if let Some(last) = self.last {
                self.places[last].novel += 1.0;
            }
        }
    }

    fn next(&mut self) -> Option<u64> {
        let promise = |place: &Place| (place.novel + 1.0) / (place.tried + 1.0 + place.novel / 2.0);
        let open = self.places.iter().enumerate().filter(|(_, place)| !place.waiting.is_empty());
        let (number, _) = open.rev().max_by(|a, b| promise(a.1).total_cmp(&promise(b.1)))?;
        self.last = Some(number);
        // Dead links must wear a place out as well, if more slowly.
        self.places[number].tried += 0.1;
        self.places[number].waiting.pop_first()
    }
}

/// The paper's order: Maxw links at a time from the collection with the highest priority.
#[derive(Default)]
struct Collections {
    queue: Queue,
    /// Each collection's size and unread links.
    lists: Vec<(usize, std::vec::IntoIter<u64>)>,
    numbers: HashMap<u64, usize>,
    per_collection: usize,
    batch: VecDeque<u64>,
}

impl Collections {
    fn offer(&mut self, key: u64, mut links: Vec<u64>) {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let mut seen = HashSet::default();
            links.retain(|link| seen.insert(*link));
            self.lists.push((links.len(), links.into_iter()));
            self.lists.len() - 1
        });
        self.queue.push(number, self.lists[number].0);
    }

    fn next(&mut self, is_known: impl Fn(&u64) -> bool) -> Option<u64> {
        while self.batch.is_empty() {
            let links = self.lists[self.queue.pop()?].1.by_ref();
            self.batch.extend(links.filter(|key| !is_known(key)).take(self.per_collection));
        }
        self.batch.pop_front()
    }
}
