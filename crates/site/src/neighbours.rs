//! The site-level context: the labelled sites that link to a site, and those that it links to.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_crawl::Address;
use webmine_hmt::ndarray::{Array1, Array2, Axis};

use crate::Site;

/// Outside links that are kept of one site.
const MOST_LINKS: usize = 500;
/// Before any link is counted, one within a class is taken to be this much likelier than one to a given other.
const HOMOPHILY: f64 = 3.0;

/// The training sites and the links between them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Known>", into = "Vec<Known>")]
pub(crate) struct Neighbours {
    sites: Vec<Known>,
    /// For each host, the sites on it.
    homes: HashMap<String, Vec<usize>>,
    /// For each host, the sites that link to it.
    sources: HashMap<String, BTreeSet<usize>>,
    /// The classes at both ends of each link between two sites.
    pairs: Vec<(usize, usize)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Known {
    scope: Address,
    class: usize,
    links: BTreeSet<Address>,
}

fn links_of(site: &Site) -> BTreeSet<Address> {
    site.outside.iter().take(MOST_LINKS).map(Address::of).collect()
}

impl Neighbours {
    pub fn learn(&mut self, sites: &[&Site], classes: &[usize]) {
        let mut known = std::mem::take(&mut self.sites);
        for (site, &class) in sites.iter().zip(classes) {
            known.push(Known { scope: Address::scope(site.home()), class, links: links_of(site) });
        }
        *self = known.into();
    }

    pub fn classes(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().map(|site| site.class)
    }

    /// The training sites that hold this address.
    pub fn holding(&self, address: &Address) -> impl Iterator<Item = usize> {
        let on_host = self.homes.get(&address.host).into_iter().flatten().copied();
        on_host.filter(|&site| self.sites[site].scope.holds_path(&address.path))
    }

    /// The other training sites that these links lead to.
    fn targets(&self, from: &Address, links: &BTreeSet<Address>) -> BTreeSet<usize> {
        links.iter().flat_map(|link| self.holding(link)).filter(|&to| self.sites[to].scope != *from).collect()
    }

    /// The log-likelihood of a site's labelled neighbours under each of its classes: the paper's (10).
    pub fn context(&self, site: &Site, classes: usize) -> Array1<f64> {
        let mut counts = Array2::eye(classes) * (HOMOPHILY - 1.0) + 1.0;
        for &pair in &self.pairs {
            counts[pair] += 1.0;
        }
        let (sent, received) = (counts.sum_axis(Axis(1)), counts.sum_axis(Axis(0)));

        let scope = Address::scope(site.home());
        let mut context = Array1::zeros(classes);
        for to in self.targets(&scope, &links_of(site)) {
            context += &(&counts.column(self.sites[to].class) / &sent).ln();
        }
        for from in self.sources.get(&scope.host).into_iter().flatten().map(|&from| &self.sites[from]) {
            if from.scope != scope && from.links.iter().any(|link| scope.contains(link)) {
                context += &(&counts.row(from.class) / &received).ln();
            }
        }
        context
    }
}

impl From<Vec<Known>> for Neighbours {
    fn from(sites: Vec<Known>) -> Self {
        let mut all = Self { sites, ..Self::default() };
        for (number, site) in all.sites.iter().enumerate() {
            all.homes.entry(site.scope.host.clone()).or_default().push(number);
            for link in &site.links {
                all.sources.entry(link.host.clone()).or_default().insert(number);
            }
        }
        for from in &all.sites {
            for to in all.targets(&from.scope, &from.links) {
                all.pairs.push((from.class, all.sites[to].class));
            }
        }
        all
    }
}

impl From<Neighbours> for Vec<Known> {
    fn from(neighbours: Neighbours) -> Self {
        neighbours.sites
    }
}
