//! Finds the mark that best cuts a set of pages in two.

use foldhash::HashMap;

use super::evidence::{ENOUGH, Evidence, two_sided};
use super::{SAMPLE, Site};
use crate::mark::{Channel, Mark, spread};

/// Columns that are compared with each other, and those of them that are tried as the cut.
const COLUMNS: usize = 512;
const SEEDS: usize = 48;

/// Evidence beyond this does not make up for pages that have none.
const AMPLE: f32 = 1.4;

/// A set of sampled pages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Bits([u64; SAMPLE / 64]);

impl Bits {
    fn common(&self, other: &Self) -> f32 {
        ones(&self.0, &other.0)
    }

    fn include(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }
}

/// Marks of one channel that exactly the same pages have.
struct Column {
    mark: Mark,
    channel: Channel,
    weight: f32,
    pages: Bits,
    size: f32,
}

/// A mark whose pages are one or more classes and whose other pages are others, if there is one.
pub(super) fn best_cut(site: &Site, pages: &[usize]) -> Option<Mark> {
    let all = pages.len().min(SAMPLE) as f32;
    let columns = columns(site, pages);
    let sides = sides(&columns, all);
    let smaller = |i: usize| columns[i].size.min(all - columns[i].size);
    let ranked = |worth: &dyn Fn(usize) -> f32| {
        let mut order: Vec<_> = (0..columns.len()).collect();
        order.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
        order
    };
    let parts = ranked(&|i| sides[i].0.min(AMPLE) * columns[i].size);
    let seeds = ranked(&|i| sides[i].0.min(4.0) * smaller(i).sqrt());

    let scored = seeds.into_iter().take(SEEDS).filter_map(|seed| {
        // The other pages may be several classes, with no mark in common: cover them with disjoint columns.
        let (mut covered, mut sum, mut largest) = (columns[seed].pages, 0.0, 0.0_f32);
        for &part in &parts {
            let Column { pages, size, .. } = &columns[part];
            let overlap = covered.common(pages);
            if overlap <= 0.1 * size && pages.common(&columns[seed].pages) <= 0.1 * columns[seed].size {
                sum += sides[part].0.min(AMPLE) * (size - overlap);
                covered.include(pages);
                largest = largest.max(*size);
            }
        }
        let (inside, outside) = sides[seed];
        let rest = outside.min(2.0 * AMPLE).max(sum / (all - columns[seed].size));
        // A few pages share marks by chance.
        let score = two_sided(inside, rest) * smaller(seed) / (smaller(seed) + 2.0);
        // The more small groups a site could form, the more of them look like classes by chance.
        // A group is not small, though, among others of its own size.
        let share = smaller(seed) / all * pages.len() as f32 / site.survey.len() as f32;
        let usual =
            if sum > 0.9 * AMPLE * (all - columns[seed].size) { (largest / all).min(0.05) } else { 0.05 };
        let needed = ENOUGH + 0.15 * (usual / share).ln().max(0.0);
        (score >= needed).then(|| (score * smaller(seed).sqrt(), columns[seed].mark))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mark)| mark)
}

/// For each column, the evidence for the pages that have it and for those that lack it.
fn sides(columns: &[Column], all: f32) -> Vec<(f32, f32)> {
    let words = (all as usize).div_ceil(64);
    let each: Vec<_> =
        columns.iter().map(|column| (column.size.recip(), (all - column.size).recip())).collect();
    let mut sides = vec![[Evidence::default(); 2]; columns.len()];
    for (a, first) in columns.iter().enumerate() {
        for (b, second) in columns[..=a].iter().enumerate() {
            let both = ones(&first.pages.0[..words], &second.pages.0);
            let mut weigh = |column: usize, other: &Column| {
                let lead = both * each[column].0 - (other.size - both) * each[column].1;
                sides[column][usize::from(lead < 0.0)].add(other.channel, other.weight, lead.abs());
            };
            weigh(a, second);
            if a != b {
                weigh(b, first);
            }
        }
    }
    sides.into_iter().map(|[inside, outside]| (inside.total(), outside.total())).collect()
}

/// How many bits are set in both.
fn ones(a: &[u64], b: &[u64]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum::<u32>() as f32
}

/// The marks of a sample of the pages that are neither rare nor nearly everywhere, weightiest first.
fn columns(site: &Site, pages: &[usize]) -> Vec<Column> {
    let all = pages.len().min(SAMPLE) as f32;
    let least = if all < 40.0 { 2.0 } else { 3.0 };
    let counts = site.count(pages);
    let mut wanted: HashMap<Mark, (f32, Bits)> = (counts.iter())
        .filter(|count| (least..=all - least).contains(&count.pages))
        .map(|count| (count.mark, (count.weight, Bits::default())))
        .collect();
    for (row, page) in spread(pages, SAMPLE).enumerate() {
        for mark in site.marks(page) {
            if let Some((_, bits)) = wanted.get_mut(&mark.key()) {
                bits.0[row / 64] |= 1 << (row % 64);
            }
        }
    }
    let (mut columns, mut places) = (Vec::new(), HashMap::default());
    for count in &counts {
        let (mark, channel) = (count.mark, count.mark.channel());
        let Some(&(weight, pages)) = wanted.get(&mark) else { continue };
        let place = *places.entry((channel, pages)).or_insert_with(|| {
            columns.push(Column { mark, channel, weight: 0.0, pages, size: count.pages });
            columns.len() - 1
        });
        columns[place].weight += weight;
    }
    let worth = |column: &Column| column.weight * column.size.min(all - column.size);
    columns.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    columns.truncate(COLUMNS);
    columns
}
