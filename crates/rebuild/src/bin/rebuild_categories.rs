//! Rebuilds the built-in category model from the model-labelled vocabulary and headlines in `data/categories`:
//! `rebuild_categories [OUT]`.
//!
//! Real headlines mix a field's terms with general words, and with a term of another field now and then. So the
//! learner gets, beside the written headlines, many such mixtures drawn at random.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use webmine::classify::Trainer;
use webmine::text::is_han;

const LANGUAGES: usize = 2;
/// What stands between words in Chinese and in English.
const SPACES: [&str; LANGUAGES] = ["", " "];
/// How many mixtures each category gets in each language.
const MIXTURES: [usize; LANGUAGES] = [4000, 1500];
const HEADLINE_REPEATS: usize = 6;
/// Mixtures are easier than real headlines, so the learner's own calibration would be too sure. This value was fitted
/// on the training parts of THUCNews, NLPCC 2017 and AG News.
const SHARPNESS: f32 = 2.1;

/// Texts by language. A line with any ideograph is Chinese, with all its words.
type Pools = [Vec<String>; LANGUAGES];

#[derive(Default)]
struct Category {
    name: String,
    /// Words that name the field or are very common in it.
    core: Pools,
    terms: Pools,
    headlines: Pools,
}

fn language(line: &str) -> usize {
    usize::from(!line.contains(is_han))
}

fn add_words(pools: &mut Pools, line: &str) {
    pools[language(line)].extend(line.split_whitespace().map(|word| word.replace('_', " ")));
}

fn read_category(path: &Path) -> Result<Category> {
    let name = path.file_stem().context("a file without a name")?.to_string_lossy().into_owned();
    let (mut category, mut section) = (Category { name, ..Category::default() }, "");
    let text = fs::read_to_string(path)?;
    for line in text.lines().filter(|line| !line.is_empty()) {
        match section {
            _ if line.starts_with('[') => section = line,
            "[core]" => add_words(&mut category.core, line),
            "[terms]" => add_words(&mut category.terms, line),
            "[headlines]" => category.headlines[language(line)].push(line.into()),
            _ => bail!("{}: {line:?} is in no known section", path.display()),
        }
    }
    Ok(category)
}

fn pick<'a, T>(random: &mut Rng, pool: &'a [T]) -> &'a T {
    &pool[random.u32(..pool.len() as u32) as usize]
}

/// A term of the category, or one of its core words, or a stretch of one of its headlines.
fn draw(random: &mut Rng, category: &Category, language: usize) -> String {
    let chance = random.f32();
    if chance < 0.15 && language == 0 {
        let headline: Vec<char> = pick(random, &category.headlines[language]).chars().collect();
        let start = random.u32(..headline.len().saturating_sub(5).max(1) as u32) as usize;
        return headline.iter().skip(start).take(6).collect();
    }
    let pools = if chance > 0.55 { &category.core } else { &category.terms };
    pick(random, &pools[language]).clone()
}

/// What a term is seen with: up to two more of its category, and something of others.
fn company(random: &mut Rng, own: &Category, all: &[Category], language: usize) -> Vec<String> {
    let mut words: Vec<_> = (0..random.u32(0..=2)).map(|_| draw(random, own, language)).collect();
    let stray = |random: &mut Rng| {
        let other = pick(random, all);
        draw(random, other, language)
    };
    if !words.is_empty() && random.bool() {
        words.push(stray(random));
    }
    // Loose ideographs teach that one alone proves little, as it also occurs in words that the lists lack.
    for _ in 0..[4, 0][language] {
        let ideographs: Vec<char> = stray(random).chars().filter(|&c| is_han(c)).collect();
        words.extend((!ideographs.is_empty()).then(|| pick(random, &ideographs).to_string()));
    }
    words
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out =
        std::env::args_os().nth(1).map_or_else(|| root.join("../classify/data/categories.model"), Into::into);
    let paths = fs::read_dir(root.join("data/categories"))?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    let categories = paths.iter().map(|path| read_category(path)).collect::<Result<Vec<_>>>()?;
    let mut general = Pools::default();
    let lines = fs::read_to_string(root.join("data/general.txt"))?;
    lines.lines().filter(|line| !line.starts_with('#')).for_each(|line| add_words(&mut general, line));

    let (mut random, mut rows) = (Rng::with_seed(1), Vec::new());
    for category in &categories {
        for (language, general) in general.iter().enumerate() {
            let headlines = &category.headlines[language];
            let repeated = headlines.iter().cycle().take(HEADLINE_REPEATS * headlines.len());
            rows.extend(repeated.map(|headline| (headline.clone(), &category.name)));
            let terms = category.terms[language].iter().chain(&category.core[language]);
            for term in terms.cycle().take(MIXTURES[language]) {
                let mut words = company(&mut random, category, &categories, language);
                words.push(term.clone());
                words.extend((0..4).map(|_| pick(&mut random, general).clone()));
                random.shuffle(&mut words);
                rows.push((words.join(SPACES[language]), &category.name));
            }
        }
    }
    let trainer = Trainer::default().background(false).min_rows(4);
    let mut model = trainer.fit(rows.iter().map(|(text, label)| (text, label)))?;
    model.set_sharpness(SHARPNESS);
    model.save(&out)?;
    println!("{} texts, {} bytes in {}", rows.len(), fs::metadata(&out)?.len(), out.display());
    Ok(())
}
