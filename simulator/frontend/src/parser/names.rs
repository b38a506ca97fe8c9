//! What the parser must know about names: whether each is a type, a template or a value.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::intern::Name;

/// Later scopes are greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Table(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Unknown,
    Value,
    ValueTemplate,
    Type,
    TypeTemplate,
    Namespace,
}

#[derive(Clone, Copy)]
pub struct Meaning {
    pub kind: NameKind,
    /// Where its members are, when that is known.
    pub members: Option<Table>,
}

impl Meaning {
    pub const UNKNOWN: Self = Self::of(NameKind::Unknown);

    pub const fn of(kind: NameKind) -> Self {
        Self { kind, members: None }
    }

    pub fn is_type(self) -> bool {
        matches!(self.kind, NameKind::Type | NameKind::TypeTemplate)
    }
}

#[derive(Default)]
struct Scope {
    parent: Option<Table>,
    /// Holds template parameters; what is declared in it belongs to its parent.
    is_template: bool,
    /// Not a class's or a namespace's.
    is_local: bool,
    is_namespace: bool,
    names: FxHashMap<Name, Meaning>,
    imports: Vec<Table>,
}

pub struct Names {
    scopes: Vec<Scope>,
    current: Table,
    /// Every name that is a template in some scope. After `.` the scope is not known.
    templates: FxHashSet<Name>,
}

impl Names {
    pub const GLOBAL: Table = Table(0);

    pub fn new() -> Self {
        Self { scopes: vec![Scope::default()], current: Self::GLOBAL, templates: FxHashSet::default() }
    }

    pub fn current(&self) -> Table {
        self.current
    }

    pub fn switch_to(&mut self, table: Table) {
        self.current = table;
    }

    pub fn new_table(&mut self) -> Table {
        self.scopes.push(Scope { parent: Some(self.current), ..Scope::default() });
        Table(self.scopes.len() - 1)
    }

    pub fn new_namespace(&mut self) -> Table {
        let table = self.new_table();
        self.scopes[table.0].is_namespace = true;
        table
    }

    pub fn is_namespace(&self, table: Table) -> bool {
        table == Self::GLOBAL || self.scopes[table.0].is_namespace
    }

    /// Opens a scope, and returns the one to go back to.
    pub fn enter(&mut self) -> Table {
        let table = self.new_table();
        self.scopes[table.0].is_local = true;
        std::mem::replace(&mut self.current, table)
    }

    /// As [`Self::enter`], for a template's parameters.
    pub fn enter_template(&mut self) -> Table {
        let outer = self.enter();
        self.scopes[self.current.0].is_template = true;
        outer
    }

    pub fn import(&mut self, table: Option<Table>) {
        self.scopes[self.current.0].imports.extend(table);
    }

    /// Lets a template's members be found among those of its specialisation.
    pub fn add_specialization(&mut self, template: Table, specialization: Table) {
        self.scopes[template.0].imports.push(specialization);
    }

    /// The nearest scope that declares a name itself.
    pub fn declaring(&self, name: Name) -> Table {
        std::iter::successors(Some(self.current), |table| self.scopes[table.0].parent)
            .find(|&table| self.find_own(table, name).is_some())
            .unwrap_or(Self::GLOBAL)
    }

    /// Whether a name's meaning may vary with a template's arguments.
    pub fn is_in_template(&self, name: Name) -> bool {
        std::iter::successors(Some(self.declaring(name)), |table| self.scopes[table.0].parent)
            .any(|table| self.scopes[table.0].is_template)
    }

    pub fn is_member_type_somewhere(&self, name: Name) -> bool {
        let mut owners = self.scopes.iter().filter(|scope| !scope.is_local);
        owners.any(|scope| scope.names.get(name).is_some_and(|meaning| meaning.is_type()))
    }

    pub fn declare_parameter(&mut self, name: Name, kind: NameKind) {
        self.scopes[self.current.0].names.insert(name, Meaning::of(kind));
    }

    /// A member whose declaration is still to come. A type waits for it if the name already has a meaning.
    pub fn predeclare(&mut self, name: Name, kind: NameKind) {
        if kind == NameKind::ValueTemplate {
            self.templates.insert(name);
        }
        if kind != NameKind::Type || self.find(name).kind == NameKind::Unknown {
            self.declare(name, Meaning::of(kind));
        }
    }

    pub fn is_template_somewhere(&self, name: Name) -> bool {
        self.templates.contains(name)
    }

    pub fn declare(&mut self, name: Name, mut meaning: Meaning) {
        if self.scopes[self.current.0].is_template {
            self.templates.insert(name);
            meaning.kind = if meaning.is_type() { NameKind::TypeTemplate } else { NameKind::ValueTemplate };
        }
        let home = self.home();
        let known = self.scopes[home.0].names.entry(name).or_insert(meaning);
        // One template among a function's overloads lets `<` follow its name.
        if !(known.kind == NameKind::ValueTemplate && meaning.kind == NameKind::Value) {
            *known = meaning;
        }
    }

    /// Where declarations made now belong.
    pub fn home(&self) -> Table {
        let mut table = self.current;
        while let Scope { is_template: true, parent: Some(parent), .. } = self.scopes[table.0] {
            table = parent;
        }
        table
    }

    pub fn find(&self, name: Name) -> Meaning {
        std::iter::successors(Some(self.current), |table| self.scopes[table.0].parent)
            .find_map(|table| self.find_in(table, name))
            .unwrap_or(Meaning::UNKNOWN)
    }

    pub fn find_own(&self, table: Table, name: Name) -> Option<Meaning> {
        self.scopes[table.0].names.get(name).copied()
    }

    pub fn find_in(&self, table: Table, name: Name) -> Option<Meaning> {
        let own = self.find_own(table, name);
        let is_settled =
            own.is_some_and(|own| own.kind != NameKind::Value || !self.is_template_somewhere(name));
        if self.scopes[table.0].imports.is_empty() || is_settled {
            return own;
        }
        // After `using namespace std`, the template `std::max` joins the overloads of CUDA's `max`.
        self.find_imported(table, name)
            .filter(|found| own.is_none() || found.kind == NameKind::ValueTemplate)
            .or(own)
    }

    fn find_imported(&self, table: Table, name: Name) -> Option<Meaning> {
        let mut tables = vec![table];
        let mut next = 0;
        while let Some(&table) = tables.get(next) {
            if let Some(found) = self.find_own(table, name).filter(|_| next > 0) {
                return Some(found);
            }
            for import in &self.scopes[table.0].imports {
                if !tables.contains(import) {
                    tables.push(*import);
                }
            }
            next += 1;
        }
        None
    }
}
