//! Exponents and formulas as plain text.

use std::borrow::Cow;

use webmine_dom::{Namespace, Node, Tag};

use super::element::Attributes;

/// MathML nested deeper than this is written without its structure.
const MAX_DEPTH: usize = 24;
/// A formula's wrapper has its source among so many first nodes.
const REACH: usize = 2000;
/// An exponent or an index has at most this many nodes.
const LARGEST_SCRIPT: usize = 12;

/// A `<sup>` or `<sub>` in characters that keep it apart from `base`, if it would otherwise fuse with it.
/// The 2 of CO2 stays a plain digit, since people search for it so.
pub(super) fn raised_or_lowered(node: Node, base: char) -> Option<String> {
    let is_raised = node.tag() == Tag::Sup;
    let fuses = if is_raised { base.is_ascii_alphanumeric() || base == ')' } else { base.is_ascii_digit() };
    if !fuses || node.subtree().len() > LARGEST_SCRIPT {
        return None;
    }
    let text = node.text();
    // 4th, 1er, Mme and the like.
    let is_suffix = text.chars().all(char::is_alphabetic)
        && (text.len() > 1 || ["e", "o", "a", "r"].contains(&text.as_str()));
    if is_suffix || !text.starts_with(|c: char| c.is_alphanumeric() || "+-−–".contains(c)) {
        return None;
    }
    let small = if is_raised {
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻,"
    } else {
        "₀₁₂₃₄₅₆₇₈₉₊₋₋₋,"
    };
    let shrink =
        |c: char| small.chars().zip("0123456789+-−–,".chars()).find(|pair| pair.1 == c).map(|pair| pair.0);
    let marked = || format!("{}{}", if is_raised { '^' } else { '_' }, grouped(&text));
    Some(text.chars().map(shrink).collect::<Option<String>>().unwrap_or_else(marked))
}

fn grouped(text: &str) -> Cow<'_, str> {
    let is_one = text.chars().count() == 1 || text.chars().all(|c| c.is_ascii_digit());
    if is_one { text.into() } else { format!("({text})").into() }
}

/// The TeX of a picture that stands for a formula.
pub(super) fn pictured_formula<'d>(image: Node<'d>) -> Option<&'d str> {
    let alt = image.attr("alt").filter(|alt| !alt.is_empty() && (alt.is_ascii() || alt.contains('\\')))?;
    let has_command = alt.contains('\\') && alt.contains(['{', '^', '=']);
    let is_named = || {
        let is_math = |word: &str| matches!(word, "math" | "latex" | "tex" | "formula" | "equation");
        let source = image.attr("src").unwrap_or_default();
        image.classes().flat_map(|class| class.split(['-', '_'])).any(is_math)
            || ["?tex=", "?latex=", "?formula=", "?math="].iter().any(|query| source.contains(query))
    };
    (has_command || is_named()).then(|| image.attr("data-formula").unwrap_or(alt))
}

/// The TeX that MathJax 2 reads from a script.
pub(super) fn scripted_formula<'d>(script: Node<'d>) -> Option<&'d str> {
    script.attr("type").filter(|kind| kind.starts_with("math/tex")).map(|_| script.raw_text())
}

/// The one text of an element that holds a formula, which a renderer may have set several times over.
#[inline]
pub(super) fn formula<'d>(node: Node<'d>, attributes: &Attributes<'d>) -> Option<Cow<'d, str>> {
    if let Some(tex) = attributes.tex.filter(|tex| !tex.is_empty()) {
        return Some(tex.into());
    }
    let class = attributes.class();
    let is_wrapper = class.starts_with(['k', 'M', 'm'])
        && ["katex", "MathJax", "mwe-math-el"].iter().any(|name| class.starts_with(name));
    if is_wrapper || node.tag() == Tag::Math || node.namespace() == Namespace::MathMl {
        wrapped(node)
    } else {
        None
    }
}

fn wrapped(node: Node<'_>) -> Option<Cow<'_, str>> {
    // MathJax 2 keeps the source in a script after its renderings.
    let mut later = std::iter::successors(node.next_sibling(), |node| node.next_sibling()).take(2);
    if later.any(|node| node.tag() == Tag::Script && scripted_formula(node).is_some()) {
        return Some("".into());
    }
    let math =
        std::iter::once(node).chain(node.descendants().take(REACH)).find(|node| node.name() == "math")?;
    let is_tex = |node: &Node| {
        node.name() == "annotation" && node.attr("encoding").is_some_and(|kind| kind.ends_with("tex"))
    };
    let tex = math.descendants().find(is_tex).map(Node::raw_text).or(math.attr("alttext"));
    Some(tex.map_or_else(|| linear(math, 0).into(), |tex| without_style(tex.trim()).into()))
}

/// MediaWiki wraps each formula in `{\displaystyle …}`.
fn without_style(tex: &str) -> &str {
    let inner = tex.strip_prefix("{\\displaystyle ").or(tex.strip_prefix("{\\textstyle "));
    inner.and_then(|inner| inner.strip_suffix('}')).unwrap_or(tex)
}

/// MathML on one line: `(a+b)/2`, `x^2`.
fn linear(node: Node, depth: usize) -> String {
    if node.name().starts_with("annotation") {
        return String::new();
    }
    if depth == MAX_DEPTH || !node.children().any(Node::is_element) {
        return node.text();
    }
    let parts: Vec<String> =
        node.children().filter(|child| child.is_element()).map(|child| linear(child, depth + 1)).collect();
    match (node.name(), &parts[..]) {
        ("mfrac", [over, under]) => format!("{}/{}", grouped(over), grouped(under)),
        ("msup", [base, power]) => format!("{base}^{}", grouped(power)),
        ("msub" | "munder", [base, index]) => format!("{base}_{}", grouped(index)),
        ("msubsup" | "munderover", [base, index, power]) => {
            format!("{base}_{}^{}", grouped(index), grouped(power))
        }
        ("mroot", [base, degree]) => format!("{}^(1/{degree})", grouped(base)),
        ("msqrt", _) => format!("√{}", grouped(&parts.concat())),
        ("mtr", _) => parts.join(" "),
        ("mtable", _) => parts.join("; "),
        _ => parts.concat(),
    }
}
