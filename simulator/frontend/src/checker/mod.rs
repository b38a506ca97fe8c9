//! Syntax tree to typed tree: names, types, templates, overloads and execution spaces.
//!
//! Declarations are checked in order. The bodies of templates, and of everything in a bundled header,
//! wait until something needs them, so an included header costs little more than its parsing.
//!
//! Each module adds methods to one [`Checker`], since in C++ each of these needs all the others.
//!
//! | Subject | Modules |
//! |---|---|
//! | names | `entities`, `lookup`, `definition_point`, `access`, `names`, `suggestions`, `display`, `pretty_function`, `mangling`, `symbols` |
//! | declarations | `declarations`, `unreached`, `type_syntax`, `functions`, `globals`, `locals`, `bindings`, `run_time_arrays` |
//! | classes | `classes`, `layout`, `alignment`, `special_members`, `special_rules`, `members`, `member_pointers`, `objects` |
//! | templates | `templates`, `instantiation`, `deduction`, `class_deduction`, `ordering`, `equivalence`, `constraints` |
//! | statements | `bodies`, `main_function`, `statements`, `exceptions` |
//! | expressions | `expressions`, `operators`, `casts`, `lambdas`, `allocation`, `built_ins`, `type_traits`, `type_information` |
//! | calls | `calls`, `launches`, `overloads`, `ranking`, `mismatches` |
//! | initialising | `conversions`, `initialization`, `aggregates`, `lifetimes` |
//! | warnings | `suspicious` |
//! | constants | `constants`, `evaluation` |

mod access;
mod aggregates;
mod alignment;
mod allocation;
mod assembly;
mod bindings;
mod bodies;
mod built_ins;
mod calls;
mod casts;
mod class_deduction;
mod classes;
mod constants;
mod constraints;
mod conversions;
mod declarations;
mod deduction;
mod definition_point;
mod display;
mod entities;
mod equivalence;
mod evaluation;
mod exceptions;
mod expressions;
mod functions;
mod globals;
mod initialization;
mod instantiation;
mod lambdas;
mod launches;
mod layout;
mod lifetimes;
mod locals;
mod lookup;
mod main_function;
mod mangling;
mod member_pointers;
mod members;
mod mismatches;
mod names;
mod objects;
mod operators;
mod ordering;
pub mod outline;
mod overloads;
mod pretty_function;
mod ranking;
mod run_time_arrays;
mod special_members;
mod special_rules;
mod statements;
mod suggestions;
mod suspicious;
mod symbols;
mod templates;
mod type_information;
mod type_syntax;
mod type_traits;
mod unreached;

use rustc_hash::FxHashMap;
use warpsim_lexer::{Diagnostic, DiagnosticKind, SourceMap, Span};

use self::definition_point::Point;
pub use self::entities::*;
pub use self::lifetimes::Extended;
use crate::driver::Reading;
use crate::flags::Pass;
use crate::intern::Name;
use crate::stack::StackGuard;
use crate::symbol::{FileIndex, Symbols};
use crate::tree::{Expr, FunctionId};
use crate::types::Type;
use crate::{Flags, Limits, Result, problems, syntax};

/// More errors than this are usually echoes of the first.
const MOST_ERRORS: usize = 10;
/// Depth alone does not bound a template that branches.
const INSTANTIATIONS_PER_LEVEL: u32 = 500;

/// What the checkers of all a program's files share.
pub struct ProgramFacts<'a> {
    /// The number in `sm_90`.
    pub architecture: u32,
    pub flags: &'a Flags,
    pub limits: &'a Limits,
    pub symbols: Symbols,
    /// Exceptions need unwinding only in a program that can catch one.
    pub catches: bool,
}

pub struct Checker<'a> {
    pub program: &'a ProgramFacts<'a>,
    pub file: FileIndex,
    pass: Pass,
    absent_headers: &'a [String],
    pub sources: &'a SourceMap,
    scopes: Vec<Scope>,
    /// How far the file has been read, for two-phase lookup.
    point: Point,
    point_has_template: bool,
    has_aligned_alias: bool,
    /// Some destructor has a `noexcept(condition)`, so an exception may start where a scope ends.
    pub destructors_may_throw: bool,
    type_names: type_information::NameWarnings,
    pub classes: Vec<Class<'a>>,
    enums: Vec<Enumeration>,
    pub functions: Vec<Function<'a>>,
    pub globals: Vec<Global<'a>>,
    last_init_order: InitOrder,
    pub locals: Vec<Local>,
    templates: Vec<Template<'a>>,
    /// What [`Entity::Place`] stands for, and the function that may use it.
    places: Vec<(Expr, Option<FunctionId>)>,
    /// The declared type of each place that is a capture.
    place_types: FxHashMap<usize, Type>,
    /// Members defined inside a class wait until the outermost class is complete.
    open_classes: u32,
    /// The reader's functions whose bodies have still to be checked.
    pending: Vec<FunctionId>,
    /// How many local classes and variables each piece of source has declared in each scope.
    ordinals: FxHashMap<(ScopeId, Span), u32>,
    /// Why each name that needs something unsupported was not declared.
    left_out: FxHashMap<Name, Box<Diagnostic>>,
    uses_absent_namespace: bool,
    /// The element type of each `extern __shared__` array, by its namespace and name.
    dynamic_shared: FxHashMap<(ScopeId, Name), Type>,
    context: Context,
    instantiation_depth: u32,
    instantiations: u32,
    constant_steps: u64,
    pub stack: StackGuard<'a>,
    pub diagnostics: Vec<Diagnostic>,
    /// Device code that reaches for the host, and the reverse. nvcc finds these after every other error.
    pub late_errors: Vec<Diagnostic>,
    /// What is unsupported in code that may never be reached.
    pub unreached: Vec<Diagnostic>,
}

/// Where checking is now.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    function: Option<FunctionId>,
    /// Inside `sizeof` or `decltype`, where nothing runs.
    unevaluated: bool,
    /// The reader's code that led here, which takes the blame for errors in bundled headers.
    site: Span,
    /// The function whose signature is being read, which has a friend's access there too.
    declaring: Name,
    /// An explicit specialisation or instantiation may name private members.
    ignores_access: bool,
    /// The locals from this one on end with the innermost `try`, so a `throw` may move from them.
    first_local_of_try: usize,
}

impl Context {
    fn at(scope: ScopeId, site: Span) -> Self {
        Self {
            scope,
            function: None,
            unevaluated: false,
            site,
            declaring: "",
            ignores_access: false,
            first_local_of_try: 0,
        }
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        sources: &'a SourceMap,
        program: &'a ProgramFacts<'a>,
        reading: &'a Reading,
        stack: StackGuard<'a>,
    ) -> Self {
        Self {
            program,
            file: reading.file,
            pass: reading.pass,
            absent_headers: &reading.text.absent_headers,
            point: Point::default(),
            point_has_template: false,
            has_aligned_alias: false,
            destructors_may_throw: false,
            type_names: Default::default(),
            sources,
            scopes: vec![Scope::new(ScopeKind::Namespace(""), None)],
            classes: Vec::new(),
            enums: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            last_init_order: InitOrder::FIRST,
            locals: Vec::new(),
            templates: Vec::new(),
            places: Vec::new(),
            place_types: FxHashMap::default(),
            open_classes: 0,
            pending: Vec::new(),
            ordinals: FxHashMap::default(),
            left_out: FxHashMap::default(),
            uses_absent_namespace: false,
            unreached: Vec::new(),
            dynamic_shared: FxHashMap::default(),
            context: Context::at(ScopeId::GLOBAL, Span::default()),
            instantiation_depth: 0,
            instantiations: 0,
            constant_steps: 0,
            stack,
            diagnostics: Vec::new(),
            late_errors: Vec::new(),
        }
    }

    /// `is_whole` is false after a syntax error, when later definitions are missing.
    pub fn check_file(&mut self, declarations: &'a [syntax::Declaration], is_whole: bool) {
        if let Err(error) = self.declare_all(declarations) {
            self.report(*error);
        } else if is_whole {
            self.check_pending(|_| true);
        }
    }

    /// Checks the bodies that are waiting and `ready`, and those they lead to.
    fn check_pending(&mut self, ready: impl Fn(&Function) -> bool) {
        let mut waiting = Vec::new();
        while !self.pending.is_empty() {
            for function in std::mem::take(&mut self.pending) {
                if ready(&self.functions[function.0]) {
                    self.check_now(function)
                } else {
                    waiting.push(function)
                }
            }
        }
        self.pending = waiting;
    }

    /// An error in one body does not stop the next from being checked.
    fn check_now(&mut self, function: FunctionId) {
        if self.errors() < MOST_ERRORS
            && let Err(error) = self.body(function)
        {
            if error.kind == DiagnosticKind::Unsupported {
                self.unreached.push(*error)
            } else {
                self.report(*error)
            }
        }
    }

    /// Gives a warning that `-rdc=true` answers, unless it was passed or the reader's files speak of it.
    pub fn require_relocatable_code(&mut self, warning: Diagnostic) {
        let mut own_files = self.sources.files().iter().filter(|file| !file.bundled);
        let is_named = own_files
            .any(|file| file.text.contains("-rdc") || file.text.contains("-relocatable-device-code"));
        if !self.program.flags.relocatable_device_code && !is_named && !self.is_bundled(warning.span) {
            self.report(warning);
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self
            .diagnostics
            .iter()
            .any(|known| known.span == diagnostic.span && known.code == diagnostic.code)
        {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Checking goes on, and each function is told of its first such error only.
    fn report_late(&mut self, mut error: Diagnostic) {
        let Some(function) = self.context.function.map(|function| &mut self.functions[function.0]) else {
            return self.report(error);
        };
        if !std::mem::replace(&mut function.has_late_error, true) && self.late_errors.len() < MOST_ERRORS {
            error.span = self.blamed(error.span);
            self.late_errors.push(error);
        }
    }

    fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| !diagnostic.kind.is_warning()).count()
    }

    pub fn is_bundled(&self, span: Span) -> bool {
        self.sources.is_bundled(span)
    }

    /// `span`, or the reader's code that led to it.
    fn blamed(&self, span: Span) -> Span {
        if self.is_bundled(span) { self.context.site } else { span }
    }

    fn with_context<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.stack.check(context.site)?;
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.with_context(Context { scope, ..self.context }, work)
    }

    fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = self.new_scope(ScopeKind::Block, self.context.scope);
        self.within(scope, work)
    }

    fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.with_context(Context { unevaluated: true, ..self.context }, work)
    }

    fn ignoring_access<T>(
        &mut self,
        ignores_access: bool,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.with_context(Context { ignores_access, ..self.context }, work)
    }

    /// Turns from the code at `span` to a definition elsewhere that it needs.
    fn instantiating<T>(
        &mut self,
        scope: ScopeId,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (site, limit) = (self.blamed(span), self.program.limits.template_depth);
        self.instantiations += 1;
        if self.instantiation_depth >= limit || self.instantiations / INSTANTIATIONS_PER_LEVEL > limit {
            return Err(problems::templates_too_deep(site, limit));
        }
        self.instantiation_depth += 1;
        let result = self.with_context(Context::at(scope, site), work);
        self.instantiation_depth -= 1;
        result.map_err(|mut error| {
            if self.is_bundled(error.span) && site != Span::default() {
                error.span = site;
            }
            error
        })
    }
}

/// A failure that only rules out one reading, as in SFINAE. Limits still stop everything.
fn tolerate<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind, DiagnosticKind::Limit | DiagnosticKind::Cancelled) => Err(error),
        other => Ok(other.ok()),
    }
}
