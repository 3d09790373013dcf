//! From pairs to groups, and the choice of the articles that the report covers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, Write};

use webmine_dedup::Groups;

use super::Counts;
use super::lines::{self, ALL, Packed, Printer, incomplete};
use super::messages::{Chosen, Link, Name, Number, ToFinish, ToGather, ToJoin, ToReport, Totals};
use crate::Error;

/// Joins pairs into groups and merges the counts. This is one task, which holds the pairs, and the id and time
/// of each article that is in one.
///
/// The report covers at most `report_articles`: whole groups, the largest first, and then articles without a
/// reprint, evenly spread over the inputs.
///
/// # Errors
/// As [every stage](super#errors).
pub fn join(report_articles: usize, input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let received = Received::read(input)?;
    let groups = received.groups()?;
    let grouped: usize = groups.iter().map(Vec::len).sum();

    let mut out = Printer(output);
    let mut room = report_articles;
    for group in &groups {
        let first = group[0];
        let is_covered = group.len() <= room;
        for member in group {
            out.send("finish", member.number, &ToFinish::Group(first.id.clone()))?;
            if is_covered {
                choose(member.number, first.number, &mut out)?;
                room -= 1;
            }
        }
    }

    // Each single article earns `wanted / singles` of a place, and is chosen when a whole place is earned.
    let singles = received.counts.articles.saturating_sub(grouped as u64);
    let wanted = singles.min(room as u64);
    let mut earned = 0;
    for number in received.singles() {
        earned += wanted;
        if earned >= singles && room > 0 {
            earned -= singles;
            room -= 1;
            choose(number, number, &mut out)?;
        }
    }

    let counts = Counts { reprints: (grouped - groups.len()) as u64, ..received.counts };
    out.send("report", ALL, &ToReport::Totals(Box::new(Totals { counts, covered: report_articles - room })))?;
    out.close()
}

fn choose(number: Number, first_of_group: Number, out: &mut Printer<impl Write>) -> Result<(), Error> {
    out.send("gather", number, &ToGather::Chosen(Packed(Chosen { number, first_of_group })))
}

/// All that the earlier stages have sent to [`join`].
#[derive(Default)]
struct Received {
    counts: Counts,
    /// How many articles each input has, by its position.
    inputs: BTreeMap<u32, u32>,
    /// The articles that are in a pair.
    linked: BTreeMap<Number, Name>,
    pairs: Vec<(Number, Number)>,
    repeats: BTreeSet<Number>,
}

impl Received {
    fn read(input: impl BufRead) -> Result<Self, Error> {
        let mut received = Self::default();
        for line in lines::read(input) {
            let (_, message) = line?;
            match message {
                ToJoin::Input { position, articles } => {
                    received.inputs.insert(position, articles);
                }
                ToJoin::Counts(counts) => received.counts.merge(*counts),
                ToJoin::Repeat(Packed(number)) => {
                    received.repeats.insert(number);
                }
                ToJoin::Link(Packed(Link { name, others })) => {
                    received.pairs.extend(others.into_iter().map(|other| (name.number, other)));
                    received.linked.insert(name.number, name);
                }
            }
        }
        Ok(received)
    }

    /// The groups that the pairs make, the largest first. Each starts with its first article.
    fn groups(&self) -> Result<Vec<Vec<&Name>>, Error> {
        let names: Vec<_> = self.linked.values().collect();
        let position =
            |number| names.binary_search_by_key(&number, |name| name.number).map_err(|_| incomplete(number));
        let mut pairs = Vec::new();
        for &(a, b) in &self.pairs {
            pairs.push((position(a)?, position(b)?));
        }
        let articles: Vec<_> = names.iter().map(|&name| name.clone().article()).collect();

        let mut groups = Vec::new();
        for members in Groups::from_pairs(&articles, pairs).members() {
            let mut group: Vec<_> = members.into_iter().map(|member| names[member]).collect();
            group.retain(|name| !self.repeats.contains(&name.number));
            if !group.is_empty() {
                groups.push(group);
            }
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        Ok(groups)
    }

    /// The articles that are in no pair, in input order.
    fn singles(&self) -> impl Iterator<Item = Number> {
        let all = self
            .inputs
            .iter()
            .flat_map(|(&input, &count)| (0..count).map(move |article| Number { input, article }));
        all.filter(|number| !self.linked.contains_key(number) && !self.repeats.contains(number))
    }
}
