//! From pairs to groups, and the choice of the articles that the report covers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, Write};

use webmine_dedup::Groups;

use super::Counts;
use super::lines::{self, ALL, Number, Outbox, Packed, ToFinish, ToGather, ToJoin, ToReport, incomplete};
use crate::Error;

/// Joins pairs into groups and merges the counts. This is one task, which holds the pairs, and the id and time
/// of each article that is in one.
///
/// The report covers at most `report_articles`: whole groups, the largest first, and then articles without a
/// reprint, evenly spread over the inputs.
pub fn join(report_articles: usize, input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let (mut totals, mut inputs) = (Counts::default(), BTreeMap::new());
    let (mut linked, mut pairs, mut repeats) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
    for line in lines::read(input) {
        match line?.1 {
            ToJoin::Input(input, articles) => _ = inputs.insert(input, articles),
            ToJoin::Counts(counts) => totals.merge(*counts),
            ToJoin::Repeat(Packed(number)) => _ = repeats.insert(number),
            ToJoin::Link(Packed((name, others))) => {
                pairs.extend(others.into_iter().map(|other| (name.number, other)));
                linked.insert(name.number, name);
            }
        }
    }
    let (numbers, articles): (Vec<_>, Vec<_>) =
        linked.into_iter().map(|(number, name)| (number, name.article())).unzip();
    let position = |number: Number| numbers.binary_search(&number).map_err(|_| incomplete(number));
    let pairs: Vec<_> =
        pairs.into_iter().map(|(a, b)| Ok((position(a)?, position(b)?))).collect::<Result<_, Error>>()?;
    let mut groups = Groups::from_pairs(&articles, pairs).members();
    for group in &mut groups {
        group.retain(|&member| !repeats.contains(&numbers[member]));
    }
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(|group| Reverse(group.len()));
    let grouped: usize = groups.iter().map(Vec::len).sum();
    totals.reprints = (grouped - groups.len()) as u64;

    let (mut out, mut room) = (Outbox(output), report_articles);
    let chosen = |number, first| ToGather::Chosen(Packed((number, first)));
    for group in groups {
        let (first, fits) = (group[0], group.len() <= room);
        for member in group {
            out.send("finish", numbers[member], &ToFinish::Group(articles[first].id.clone()))?;
            if fits {
                out.send("gather", numbers[member], &chosen(numbers[member], numbers[first]))?;
                room -= 1;
            }
        }
    }
    let all = inputs
        .into_iter()
        .flat_map(|(input, count)| (0..count).map(move |article| Number { input, article }));
    let alone = totals.articles.saturating_sub(grouped as u64);
    let (share, mut due) = (alone.min(room as u64), 0);
    for number in all.filter(|number| numbers.binary_search(number).is_err() && !repeats.contains(number)) {
        due += share;
        if due >= alone && room > 0 {
            (due, room) = (due - alone, room - 1);
            out.send("gather", number, &chosen(number, number))?;
        }
    }
    out.send("report", ALL, &ToReport::Totals(Box::new(totals), report_articles - room))?;
    out.close()
}
