//! Rebuilds the built-in tone model from the model-written, model-labelled lines in `data/tone`: `rebuild_tone [OUT]`.
//!
//! A line's tone is that of its section. `@` stands for a subject, the tone towards which is the line's unless `+`,
//! `=` or `-` follows. `^` stands for a place and `~` for a person. All three get invented names. The lines of
//! `[mixed]` have no tone of their own.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use webmine::classify::{Polarity, Span, ToneAnalyzer, ToneExample, Trainer};
use webmine::text::is_han;

/// Real text differs from these lines, so the fit is kept loose.
const COST: f32 = 0.06;
const BAYES: f32 = 0.15;
/// These lines are easier than real text, so the learner's own calibration would be too sure. This value was fitted on
/// the training parts of the public sets in docs/evaluation/tone.md.
const SHARPNESS: f32 = 1.3;
/// What Chinese names are made of.
const IDEOGRAPHS: &str = "华中东南西北金银海山江河云天星辰宏泰恒信达通远航瑞丰永安新元嘉博盛隆康宁德润科创联合汇源阳林州川城明清平长广兴王李张刘陈杨";
/// What English names are made of.
const SYLLABLES: [&str; 16] = [
    "al", "bre", "cor", "dan", "el", "fen", "gar", "hol", "in", "jor", "kel", "lum", "mar", "nor", "os",
    "tra",
];

/// A line with its names filled in.
struct Line {
    text: String,
    tone: Option<Polarity>,
    subjects: Vec<(Range<usize>, Polarity)>,
}

fn invent_name(random: &mut Rng, chinese: bool) -> String {
    let ideographs: Vec<char> = IDEOGRAPHS.chars().collect();
    let mut name = String::new();
    for _ in 0..random.u32(2..=3) {
        if chinese {
            name.push(ideographs[random.u32(..ideographs.len() as u32) as usize]);
        } else {
            name.push_str(SYLLABLES[random.u32(..SYLLABLES.len() as u32) as usize]);
        }
    }
    name
}

fn fill(random: &mut Rng, pattern: &str, tone: Option<Polarity>) -> Result<Line> {
    let chinese = pattern.contains(is_han);
    let mut line = Line { text: String::new(), tone, subjects: Vec::new() };
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        if !matches!(c, '@' | '^' | '~') {
            line.text.push(c);
            continue;
        }
        let start = line.text.len();
        line.text.push_str(&invent_name(random, chinese));
        if c == '@' {
            let towards = match chars.next_if(|mark| matches!(mark, '+' | '=' | '-')) {
                Some('+') => Polarity::Positive,
                Some('=') => Polarity::Neutral,
                Some(_) => Polarity::Negative,
                None => tone.with_context(|| format!("a subject of {pattern:?} has no tone"))?,
            };
            line.subjects.push((start..line.text.len(), towards));
        }
    }
    Ok(line)
}

fn read_lines(folder: &Path) -> Result<Vec<Line>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let (mut random, mut lines) = (Rng::with_seed(1), Vec::new());
    for path in paths {
        let mut section = None;
        for line in fs::read_to_string(&path)?.lines().filter(|line| !line.is_empty()) {
            match (line, section) {
                ("[mixed]", _) => section = Some(None),
                ("[positive]" | "[neutral]" | "[negative]", _) => {
                    section = Some(Some(line.trim_matches(['[', ']']).parse()?))
                }
                (_, Some(tone)) => lines.push(fill(&mut random, line, tone)?),
                (_, None) => bail!("{}: {line:?} is in no section", path.display()),
            }
        }
    }
    Ok(lines)
}

/// The line with all its subjects, and then with each alone, as users seldom follow all that a text names.
fn examples(line: &Line) -> Vec<ToneExample<'_>> {
    let with = |subjects: &[(Range<usize>, Polarity)]| {
        let mut example = ToneExample::new(&line.text);
        for (bytes, tone) in subjects {
            example = example.subject(vec![Span::title(bytes.clone())], *tone);
        }
        example
    };
    let all = with(&line.subjects);
    let mut examples = vec![if let Some(tone) = line.tone { all.tone(tone) } else { all }];
    if line.subjects.len() > 1 {
        examples.extend(line.subjects.chunks(1).map(with));
    }
    examples
}

fn fit(folder: &Path) -> Result<ToneAnalyzer> {
    let lines = read_lines(folder)?;
    let trainer = Trainer::default().keep_builtin(false).background(false).cost(COST).bayes(BAYES);
    let mut fitted = trainer.fit_tone_validated(lines.iter().flat_map(examples))?;
    for (task, validation) in [("texts", fitted.texts), ("subjects", fitted.subjects)] {
        let held_out = validation.with_context(|| format!("no {task} are labelled"))?.trained;
        println!("{task}: macro F1 {:.3} on {} held out", held_out.macro_f1(), held_out.total());
    }
    fitted.model.set_sharpness(SHARPNESS);
    Ok(fitted.model)
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = std::env::args_os().nth(1).map_or_else(|| root.join("../classify/data/tone.model"), Into::into);
    fit(&root.join("data/tone"))?.save(&out)?;
    println!("{} bytes in {}", fs::metadata(&out)?.len(), out.display());
    Ok(())
}
