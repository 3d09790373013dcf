//! Draws a site map: the largest classes on a ring, with arrows for their links, and a card for each.

use std::f32::consts::TAU;

use askama::Template;

use super::Class;

/// More nodes than this cannot be read on one ring.
const NODES: usize = 16;
const RING: f32 = 220.0;

#[derive(Template)]
#[template(path = "map.html")]
pub(super) struct Drawing<'a> {
    classes: &'a [Class],
    pages: usize,
    nodes: Vec<Node<'a>>,
    arrows: Vec<Arrow>,
}

struct Node<'a> {
    x: f32,
    y: f32,
    radius: f32,
    class: &'a Class,
}

struct Arrow {
    path: String,
    /// The share of the first class's pages that have such a link.
    share: f32,
    from: usize,
    to: usize,
}

impl<'a> Drawing<'a> {
    pub fn new(classes: &'a [Class]) -> Self {
        let drawn = &classes[..classes.len().min(NODES)];
        let nodes: Vec<_> = (drawn.iter().enumerate())
            .map(|(i, class)| {
                let (sin, cos) = (TAU * i as f32 / drawn.len() as f32).sin_cos();
                let radius = 14.0 + 24.0 * (class.size as f32 / drawn[0].size as f32).sqrt();
                Node { x: (RING * sin).round(), y: (-RING * cos).round(), radius: radius.round(), class }
            })
            .collect();
        let mut arrows = Vec::new();
        for (from, node) in nodes.iter().enumerate() {
            for (&to, &pages) in node.class.links.range(..nodes.len()).filter(|&(&to, _)| to != from) {
                arrows.push(Arrow {
                    path: curve(node, &nodes[to]),
                    share: pages as f32 / node.class.size as f32,
                    from,
                    to,
                });
            }
        }
        Self { classes, pages: classes.iter().map(|class| class.size).sum(), nodes, arrows }
    }
}

/// From rim to rim, bent to one side so that the way back is a line of its own.
fn curve(from: &Node, to: &Node) -> String {
    let (x, y) =
        ((from.x + to.x) / 2.0 + (to.y - from.y) / 10.0, (from.y + to.y) / 2.0 - (to.x - from.x) / 10.0);
    let rim = |node: &Node| {
        let step = (node.radius + 3.0) / (x - node.x).hypot(y - node.y);
        format!("{:.0} {:.0}", node.x + (x - node.x) * step, node.y + (y - node.y) * step)
    };
    format!("M{} Q{x:.0} {y:.0} {}", rim(from), rim(to))
}
