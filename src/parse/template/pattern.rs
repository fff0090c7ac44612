//! A template as people read it: its usual nodes, with text in quotes where it is fixed and `*` where it varies.

use super::layout::Path;
use super::tree::{Slot, Tree};

pub(super) fn write(tree: &Tree, content: &[Path]) -> String {
    let mut lines = Vec::new();
    Writer { tree, content }.write(tree.root, 0, &mut lines);
    lines.join("\n")
}

struct Writer<'a> {
    tree: &'a Tree<'a>,
    content: &'a [Path],
}

impl Writer<'_> {
    /// The node and all below it, in the order of the pages.
    fn below(&self, path: Path) -> Vec<(Path, &Slot<'_>)> {
        let slot = &self.tree.slots[&path];
        [(path, slot)].into_iter().chain(slot.children.iter().flat_map(|child| self.below(*child))).collect()
    }

    fn is_usual(&self, slot: &Slot) -> bool {
        2 * slot.pages >= self.tree.pages
    }

    fn is_title(&self, slot: &Slot) -> bool {
        2 * slot.headlines >= self.tree.pages
    }

    fn leads_somewhere(&self, path: Path) -> bool {
        self.below(path).iter().any(|(path, slot)| self.content.contains(path) || self.is_title(slot))
    }

    /// A chain of only children takes one line, and so does all that has neither the content nor the title.
    fn write(&self, mut path: Path, depth: usize, lines: &mut Vec<String>) {
        let mut line = "  ".repeat(depth);
        loop {
            let slot = &self.tree.slots[&path];
            line.push_str(slot.label);
            let is_shown = |child: &&Path| self.is_usual(&self.tree.slots[*child]) || self.leads_somewhere(**child);
            let children: Vec<Path> = slot.children.iter().filter(is_shown).copied().collect();
            let ending = match children[..] {
                _ if self.content.contains(&path) => "* content".to_owned(),
                _ if self.is_title(slot) => "* title".to_owned(),
                _ if !self.leads_somewhere(path) => self.summary(path),
                [only] => {
                    line.push_str(" > ");
                    path = only;
                    continue;
                }
                _ => {
                    lines.push(line);
                    return children.into_iter().for_each(|child| self.write(child, depth + 1, lines));
                }
            };
            return lines.push(format!("{line}  {ending}"));
        }
    }

    fn summary(&self, path: Path) -> String {
        let slots: Vec<&Slot> = self.below(path).into_iter().map(|(_, slot)| slot).collect();
        let usual = || slots.iter().filter(|slot| self.is_usual(slot) && slot.lines > 0);
        let is_fixed = |slot: &&&Slot| 10 * slot.fixed_lines >= 9 * slot.lines;
        let fixed = usual().find(is_fixed).map(|slot| format!("\"{}\"", slot.opening));
        let wildcard = match usual().any(|slot| slot.is_mostly_kept()) {
            true => Some("* kept"),
            false => (fixed.is_none() || !usual().all(|slot| is_fixed(&slot))).then_some("*"),
        };
        fixed.as_deref().into_iter().chain(wildcard).collect::<Vec<_>>().join(" ")
    }
}
