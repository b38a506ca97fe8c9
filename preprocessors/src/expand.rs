//! Takes an edition from what its author wrote to what mdBook gets.

use crate::{Edition, Expanded, Problem, Project, directives, links};

impl Edition {
    /// Expands every page, in order, and lists every mistake.
    pub fn expand(&self, project: &Project) -> (Vec<Expanded>, Vec<Problem>) {
        let mut pages: Vec<Expanded> =
            self.pages.iter().map(|page| directives::expand(project, self, page)).collect();
        directives::fill_outlines(self, &mut pages);
        let mut problems = self.problems.clone();
        problems.extend(pages.iter().flat_map(|page| page.record.problems.iter().cloned()));
        problems.extend(links::dead(project, self, &pages));
        (pages, problems)
    }
}
