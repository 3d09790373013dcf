//! Where the tree builder would do nothing with a token but append it to the current node.
//!
//! That is so for nearly every token of a real page. A [`Context`] sums up what the open elements could make of
//! the next token, and each tag's [`Rule`] says in which contexts it merely opens an element. A context may
//! overstate: that only sends a token to the builder.

use crate::{Namespace, Tag};

// What the current node takes. A context has exactly one of these.
const FLOW: u32 = 1;
const METADATA: u32 = 1 << 1;
const ROW_GROUPS: u32 = 1 << 2;
const ROWS: u32 = 1 << 3;
const CELLS: u32 = 1 << 4;
const OPTIONS: u32 = 1 << 5;
const SHAPES: u32 = 1 << 6;
const TEXT: u32 = 1 << 7;
const NOTHING: u32 = 1 << 8;
const TABLE_PARTS: u32 = ROW_GROUPS | ROWS | CELLS;
const ANY_CONTENT: u32 = FLOW | METADATA | TABLE_PARTS | OPTIONS | SHAPES | TEXT | NOTHING;

// Open elements that some start tag would close or be dropped in.
/// The current node itself is a heading.
const HEADING: u32 = 1 << 16;
const PARAGRAPH: u32 = 1 << 17;
const LINK: u32 = 1 << 18;
const LIST_ITEM: u32 = 1 << 19;
const DEFINITION: u32 = 1 << 20;
const BUTTON: u32 = 1 << 21;
const SELECT: u32 = 1 << 22;
const FORM: u32 = 1 << 23;
/// A table or a template, with no cell of it around the current node.
const BARE_TABLE: u32 = 1 << 24;
const ITEMS: u32 = LIST_ITEM | DEFINITION;
/// What a cell hides from the tags inside it.
const SCOPED: u32 = PARAGRAPH | LINK | ITEMS | BUTTON | SELECT;

/// The builder forgets the first of four equal formatting elements.
const MOST_FORMATTING: u8 = 3;

/// What decides whether the next token needs the builder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Context {
    flags: u32,
    /// How many formatting elements other than links are open.
    formatting: u8,
}

/// What follows an element's start tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Markup,
    Void,
    /// Text without tags or references, as in `<style>`.
    RawText,
    /// Text without tags, as in `<title>`.
    EscapableText,
    Script,
    /// The rest of the source, as text.
    Plaintext,
}

/// What a start tag needs of the context, and what it makes of it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rule {
    barred_by: u32,
    clears: u32,
    sets: u32,
    formatting: u8,
    pub contents: Contents,
}

static RULES: [Rule; Tag::ALL.len()] = {
    let mut rules = [Rule::INLINE; Tag::ALL.len()];
    let mut index = 0;
    while index < rules.len() {
        rules[index] = Rule::new(Tag::ALL[index]);
        index += 1;
    }
    rules
};

impl Rule {
    const INLINE: Self = Self {
        barred_by: ANY_CONTENT & !FLOW,
        clears: ANY_CONTENT | HEADING,
        sets: FLOW,
        formatting: 0,
        contents: Contents::Markup,
    };
    const BLOCK: Self = Self::INLINE.barred_by(PARAGRAPH);
    /// A block that a new list item does not look out of for an item to close.
    const SECTION: Self = Self::BLOCK.clears(ITEMS);
    const VOID: Self = Self { contents: Contents::Void, ..Self::INLINE };
    /// An element inside `<svg>`.
    pub const SHAPE: Self = Self::INLINE.within(SHAPES).takes(SHAPES);
    /// A drawing's `<title>` or `<desc>`, where tags are HTML again.
    pub const LABEL: Self = Self::SHAPE.takes(TEXT);

    /// The rule of an HTML element, after the standard's "in body", "in head" and "in table" modes.
    #[inline(always)]
    pub fn of(tag: Tag) -> &'static Self {
        &RULES[tag as usize]
    }

    const fn new(tag: Tag) -> Self {
        use Tag::*;
        match tag {
            Div | Address | Dialog => Self::BLOCK,
            Article | Aside | Blockquote | Center | Details | Dir | Dl | Fieldset | Figcaption | Figure
            | Footer | Header | Hgroup | Main | Menu | Nav | Ol | Section | Summary | Ul => Self::SECTION,
            P => Self::BLOCK.sets(PARAGRAPH),
            H1 | H2 | H3 | H4 | H5 | H6 => Self::SECTION.excludes(HEADING),
            Li => Self::SECTION.excludes(LIST_ITEM),
            Dd | Dt => Self::SECTION.excludes(DEFINITION),
            Form => Self::SECTION.excludes(FORM).barred_by(BARE_TABLE),
            A => Self::INLINE.excludes(LINK),
            B | Big | Code | Em | Font | I | S | Small | Strike | Strong | Tt | U => {
                Self { formatting: 1, ..Self::INLINE }
            }
            Button => Self::INLINE.excludes(BUTTON).clears(PARAGRAPH | ITEMS),
            Applet | Marquee | Object => Self::INLINE.clears(SCOPED),
            Select => Self::INLINE.excludes(SELECT).takes(OPTIONS),
            Option => Self::INLINE.within(OPTIONS),
            Svg => Self::INLINE.takes(SHAPES),

            Area | Br | Embed | Img | Param | Source | Track | Wbr => Self::VOID,
            Input => Self::VOID.barred_by(SELECT),
            Hr => Self::VOID.barred_by(PARAGRAPH | SELECT),
            Base | Link | Meta => Self::VOID.within(FLOW | METADATA),

            Script => Self::text(Contents::Script).within(FLOW | METADATA | TABLE_PARTS),
            Style => Self::text(Contents::RawText).within(FLOW | METADATA | TABLE_PARTS),
            Noscript => Self::text(Contents::RawText).within(FLOW | METADATA),
            Iframe => Self::text(Contents::RawText),
            Title => Self::text(Contents::EscapableText).within(FLOW | METADATA),

            Table => Self::SECTION.excludes(BARE_TABLE).takes(ROW_GROUPS),
            Tbody | Thead | Tfoot => Self::INLINE.within(ROW_GROUPS).takes(ROWS),
            Tr => Self::INLINE.within(ROWS).takes(CELLS),
            Td | Th => Self::INLINE.within(CELLS).clears(SCOPED | BARE_TABLE),
            Caption => Self::INLINE.within(ROW_GROUPS).clears(SCOPED | BARE_TABLE),

            // Only the builder opens these.
            Body | Listing | Nobr | Pre | Rp | Rt => Self::INLINE.within(0),
            Head => Self::INLINE.within(0).takes(METADATA),
            Optgroup => Self::INLINE.within(0).takes(OPTIONS),
            Template => Self::INLINE.within(0).takes(NOTHING).sets(BARE_TABLE),
            Col | Colgroup | Frame | Frameset | Html | Math | Noembed | Noframes | Textarea | Xmp => {
                Self::INLINE.within(0).takes(NOTHING)
            }
            _ => Self::INLINE,
        }
    }

    const fn text(contents: Contents) -> Self {
        Self { contents, ..Self::INLINE.takes(NOTHING) }
    }

    const fn within(self, content: u32) -> Self {
        Self { barred_by: self.barred_by & !ANY_CONTENT | ANY_CONTENT & !content, ..self }
    }

    const fn takes(self, content: u32) -> Self {
        Self { sets: self.sets & !ANY_CONTENT | content, ..self }
    }

    const fn barred_by(self, flags: u32) -> Self {
        Self { barred_by: self.barred_by | flags, ..self }
    }

    const fn clears(self, flags: u32) -> Self {
        Self { clears: self.clears | flags, ..self }
    }

    const fn sets(self, flags: u32) -> Self {
        Self { sets: self.sets | flags, ..self }
    }

    /// For an element that does not nest in its own kind.
    const fn excludes(self, flag: u32) -> Self {
        self.barred_by(flag).sets(flag)
    }
}

/// Whether the builder has a rule of its own for a name that has no [`Tag`].
pub(super) fn is_special(name: &str) -> bool {
    matches!(
        name,
        "basefont" | "bgsound" | "image" | "isindex" | "keygen" | "plaintext" | "rb" | "rtc" | "search"
    )
}

/// The rule of the usual elements of drawings, whose names the builder leaves as they are.
pub(super) fn rule_in_drawing(name: &str) -> Option<&'static Rule> {
    match name {
        "path" | "g" | "use" | "circle" | "rect" | "line" | "polygon" | "polyline" | "ellipse" | "defs"
        | "symbol" | "stop" | "mask" | "style" | "svg" => Some(&Rule::SHAPE),
        "title" | "desc" => Some(&Rule::LABEL),
        _ => None,
    }
}

/// Whether a start tag ends the current node, whose end tag may be left out.
pub(super) fn ends(tag: Tag, current: Tag) -> bool {
    use Tag::*;
    match current {
        // A table stays inside a paragraph in quirks mode.
        P => Rule::of(tag).barred_by & PARAGRAPH != 0 && tag != Table,
        Li | Option => tag == current,
        Dd | Dt => matches!(tag, Dd | Dt),
        Td | Th => matches!(tag, Td | Th),
        _ => false,
    }
}

/// An element that the builder holds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Element {
    pub id: u32,
    pub tag: Tag,
    pub namespace: Namespace,
    /// Whether it is a foreign element in which tags are HTML again.
    pub holds_html: bool,
}

impl Context {
    /// Every token goes to the builder.
    pub const CLOSED: Self = Self { flags: NOTHING, formatting: 0 };

    /// The context inside the builder's `open` elements. `held` are its other elements: the active formatting ones,
    /// the head and the form.
    pub fn of_builder(open: &[Element], held: &[Element]) -> Self {
        use Tag::*;
        let mut context = Self::CLOSED;
        // Formatting that is older than the innermost cell has no effect in it.
        let mut cell = 0;
        for element in open {
            context = context.inside(match element.namespace {
                Namespace::Html => Rule::of(element.tag),
                Namespace::Svg if element.holds_html => &Rule::LABEL,
                Namespace::Svg => &Rule::SHAPE,
                Namespace::MathMl => Rule::of(Math),
            });
            if matches!(element.tag, Td | Th | Caption | Applet | Marquee | Object | Template) {
                cell = element.id;
            }
        }
        context = Self { flags: context.flags & !(LINK | FORM), formatting: 0 };
        let mut last_formatting = None;
        for element in held {
            if element.tag == Form {
                context.flags |= FORM;
            } else if element.tag.is_formatting() && element.id > cell {
                last_formatting = Some(element.id);
                match element.tag {
                    A => context.flags |= LINK,
                    _ => context.formatting = MOST_FORMATTING.min(context.formatting + 1),
                }
            }
        }
        let must_reopen = last_formatting.is_some_and(|id| open.iter().rev().all(|element| element.id != id));
        if must_reopen { Self::CLOSED } else { context }
    }

    /// Whether a start tag here only opens its element.
    #[inline(always)]
    pub fn admits(self, rule: &Rule) -> bool {
        (self.flags & rule.barred_by == 0) & (self.formatting + rule.formatting <= MOST_FORMATTING)
    }

    /// The context inside an element that is opened here.
    #[inline(always)]
    pub fn inside(self, rule: &Rule) -> Self {
        Self {
            flags: self.flags & !rule.clears | rule.sets,
            formatting: self.formatting.saturating_add(rule.formatting),
        }
    }

    /// Whether a text is appended here. White space is, wherever a comment is.
    #[inline(always)]
    pub fn admits_text(self, is_blank: bool) -> bool {
        self.flags & if is_blank { NOTHING } else { NOTHING | METADATA | TABLE_PARTS } == 0
    }

    pub fn admits_comment(self) -> bool {
        self.flags & NOTHING == 0
    }

    pub fn is_in_drawing(self) -> bool {
        self.flags & SHAPES != 0
    }

    /// Whether the current node is a table, a group of rows or a row.
    pub fn is_between_cells(self) -> bool {
        self.flags & TABLE_PARTS != 0
    }
}
