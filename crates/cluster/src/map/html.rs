//! Draws a site map: a tree from the home page through lists to items, and a card for each class.

use std::cmp::Reverse;

use askama::Template;
use webmine_core::{is_chinese, is_web};

use super::class::{Class, Role, Sample};

#[derive(Template)]
#[template(path = "map.html")]
pub(super) struct Drawing<'a> {
    classes: &'a [Class],
    pages: usize,
    is_chinese: bool,
    /// The way from the home page, in the order of the markup.
    steps: Vec<Step>,
    /// The classes that are not on it.
    others: Vec<usize>,
}

/// A class in the tree.
struct Step {
    class: usize,
    /// How many of its pages the step before it lists.
    listed: Option<usize>,
    /// Whether a branch follows, and how many branches end here.
    opens: bool,
    closes: usize,
}

impl<'a> Drawing<'a> {
    pub fn new(classes: &'a [Class]) -> Self {
        let chinese =
            classes.iter().filter(|class| is_chinese(&class.title)).map(|class| class.size).sum::<usize>();
        let pages = classes.iter().map(|class| class.size).sum();
        let mut drawing =
            Self { classes, pages, is_chinese: chinese > pages / 2, steps: Vec::new(), others: Vec::new() };
        let with = |role| (0..classes.len()).filter(move |&class| classes[class].role == role);
        let home = with(Role::Home).next();
        let mut branches: Vec<_> = with(Role::List).collect();
        branches.sort_by_key(|&class| Reverse(classes[class].lists.values().sum::<usize>()));
        // What a list leads to is shown under that list, even if the home page has some of it too.
        let is_under_list =
            |class: &usize| with(Role::List).any(|list| classes[list].lists.contains_key(class));
        let direct: Vec<_> = with(Role::Item).filter(|class| !is_under_list(class)).collect();
        if let Some(home) = home {
            drawing.add(home, None, !branches.is_empty() || !direct.is_empty());
        }
        for list in branches {
            drawing.add_list(list);
        }
        for class in direct {
            drawing.add(class, home.and_then(|home| classes[home].lists.get(&class).copied()), false);
        }
        if home.is_some() && drawing.steps.len() > 1 {
            drawing.close();
        }
        drawing.others = (0..classes.len())
            .filter(|&class| drawing.steps.iter().all(|step| step.class != class))
            .collect();
        drawing
    }

    fn add(&mut self, class: usize, listed: Option<usize>, opens: bool) {
        self.steps.push(Step { class, listed, opens, closes: 0 });
    }

    fn add_list(&mut self, list: usize) {
        let mut listed: Vec<_> = self.classes[list].lists.iter().collect();
        // The tags beside each item are not what a list is for.
        if listed.iter().any(|(class, _)| self.classes[**class].role == Role::Item) {
            listed.retain(|(class, _)| self.classes[**class].role == Role::Item);
        }
        listed.sort_by_key(|(_, count)| Reverse(**count));
        self.add(list, None, !listed.is_empty());
        for &(&class, &count) in &listed {
            self.add(class, Some(count), false);
        }
        if !listed.is_empty() {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some(last) = self.steps.last_mut() {
            last.closes += 1;
        }
    }

    fn class(&self, number: &usize) -> &Class {
        &self.classes[*number]
    }

    fn role_in_chinese(&self, class: &Class) -> &'static str {
        match class.role {
            Role::Home => "首页",
            Role::List => "列表",
            Role::Item => "详情",
            Role::Page => "其他",
        }
    }

    /// Whether a browser can go to the sample. A mirror that is not named after its host has no real addresses.
    fn is_link(&self, sample: &Sample) -> bool {
        is_web(&sample.url) && !sample.url.host_str().is_some_and(|host| host.ends_with(".invalid"))
    }
}
