//! Rebuilds the traditional-to-simplified table of `webmine-text`.
//!
//! `rebuild_fold DIR crates/text/data/simplified.txt`, where `DIR` is `data/dictionary` of
//! [OpenCC](https://github.com/BYVoid/OpenCC) (Apache-2.0) or its copy in the ferrous-opencc crate.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Characters that simplified text also uses, in another sense than their listed replacement (乾隆, 著名).
const KEPT: &str = "乾著么抬吒";

/// Each character's first replacement, where both lie in the two main blocks of ideographs.
fn table(path: &Path) -> Result<BTreeMap<char, char>> {
    let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let ideograph = |field: &str| field.chars().next().filter(|c| ('\u{3400}'..'\u{a000}').contains(c));
    Ok(text
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter_map(|(from, to)| Some((ideograph(from)?, ideograph(to)?)))
        .filter(|&(from, _)| !KEPT.contains(from))
        .collect())
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, folder, out] = &args[..] else { bail!("usage: rebuild_fold OPENCC_DICTIONARY_DIR OUT") };
    let folder = Path::new(folder);
    let mut pairs = table(&folder.join("TSCharacters.txt"))?;
    // A regional form joins its standard form, unless it is itself the simplified one (峰, 户).
    let simplified: String = pairs.values().collect();
    for name in ["TWVariants.txt", "HKVariants.txt"] {
        for (standard, regional) in table(&folder.join(name))? {
            if !simplified.contains(regional) && !KEPT.contains(regional) {
                let to = pairs.get(&standard).copied().unwrap_or(standard);
                pairs.entry(regional).or_insert(to);
            }
        }
    }
    let mut text = String::new();
    for (&from, &first) in &pairs {
        // Following chains makes folding idempotent.
        let to = (0..4).fold(first, |c, _| pairs.get(&c).copied().unwrap_or(c));
        if from != to {
            text.extend([from, to, '\n']);
        }
    }
    Ok(std::fs::write(out, text)?)
}
