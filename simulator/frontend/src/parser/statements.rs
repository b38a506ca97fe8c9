//! Statements.

use warpsim_lexer::DiagnosticKind;

use super::Parser;
use super::declarations::Place;
use super::names::NameKind;
use super::paths::Expect;
use super::specifiers::is_type_word;
use crate::syntax::{
    Block, Condition, Declaration, Expr, ExprKind, Handler, Path, Specifiers, Statement, StatementKind,
};
use crate::{Result, problems};

/// How many links of an `else if` chain count as one level of nesting.
const LINKS_PER_LEVEL: usize = 8;

impl Parser<'_> {
    /// block: `'{' statement* '}'`
    pub(super) fn block(&mut self) -> Result<Block> {
        let (opened, start, depth, greater_closes) =
            (self.span(), self.position, self.depth, self.greater_closes);
        self.expect("{")?;
        let outer = self.names.enter();
        let mut statements = Vec::new();
        while !self.closes_brace(opened)? {
            let statement_start = self.position;
            match self.with_angles(false, Self::statement) {
                Ok(statement) => statements.push(statement),
                Err(error) => {
                    // What is unsupported matters only if this block is reached, so the file is read on.
                    let error = self.blame_absent_library(error, statement_start);
                    if error.kind != DiagnosticKind::Unsupported {
                        return Err(error);
                    }
                    statements.push(Statement { span: error.span, kind: StatementKind::Unsupported(error) });
                    (self.position, self.depth, self.greater_closes) = (start, depth, greater_closes);
                    self.skip_group("{", "}")?;
                    break;
                }
            }
        }
        self.names.switch_to(outer);
        Ok(Block { statements, end: self.previous_span() })
    }

    /// statement: `('#pragma unroll' expression?)? plain-statement`
    fn statement(&mut self) -> Result<Statement> {
        let pragmas = self.unroll_pragmas;
        let found = pragmas.binary_search_by_key(&self.position.index, |pragma| pragma.before);
        let (Ok(found), "for" | "while" | "do") = (found, self.peek()) else {
            return self.plain_statement();
        };
        let factor = self.aside(&pragmas[found].operand, |parser| {
            parser.attempt(|parser| parser.expression().map(Some))
        })?;
        let repeat = Box::new(self.plain_statement()?);
        let span = repeat.span;
        Ok(Statement { kind: StatementKind::Unrolled { factor: factor.map(Box::new), repeat }, span })
    }

    fn plain_statement(&mut self) -> Result<Statement> {
        if self.at("[") && self.ahead(1) == "[" {
            self.attributes(&mut Specifiers::default())?;
        }
        let span = self.span();
        let kind = self.nested(|parser| match parser.peek() {
            "{" => parser.block().map(StatementKind::Block),
            "if" => parser.scoped(Self::if_statement),
            "for" => parser.scoped(Self::for_statement),
            "while" | "switch" => parser.scoped(Self::while_or_switch),
            "do" => parser.do_statement(),
            "try" => parser.try_statement(),
            "asm" => parser.asm_statement(),
            "else" => Err(problems::stray_else(span)),
            "case" | "default" => {
                let value = if parser.advance() == "case" { Some(parser.conditional()?) } else { None };
                if parser.at("...") {
                    return Err(problems::gnu_extension(parser.span(), "case low ... high"));
                }
                parser.expect(":").map(|()| StatementKind::Case(value))
            }
            _ if parser.at_name() && parser.ahead(1) == ":" => {
                let label = parser.advance();
                parser.expect(":").map(|()| StatementKind::Label(label))
            }
            "break" | "continue" | "return" | "goto" => parser.jump(),
            _ => parser.simple_statement(Place::Block),
        })?;
        Ok(Statement { kind, span: self.since(span) })
    }

    /// The body of a loop or branch. Labels are statements of their own, so one takes what follows with it.
    fn body(&mut self) -> Result<Box<Statement>> {
        let span = self.span();
        let mut statements = vec![self.scoped(Self::statement)?];
        while let [.., Statement { kind: StatementKind::Case(_) | StatementKind::Label(_), .. }] =
            statements[..]
        {
            statements.push(self.statement()?);
        }
        Ok(Box::new(match <[Statement; 1]>::try_from(statements) {
            Ok([only]) => only,
            Err(statements) => Statement {
                kind: StatementKind::Block(Block { statements, end: self.previous_span() }),
                span,
            },
        }))
    }

    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.names.enter();
        let value = rule(self)?;
        self.names.switch_to(outer);
        Ok(value)
    }

    /// jump: `('break' | 'continue' | 'goto' name | 'return' (expression | braces)?) ';'`
    fn jump(&mut self) -> Result<StatementKind> {
        let kind = match self.advance() {
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "goto" => StatementKind::Goto(self.name()?),
            _ if self.at(";") => StatementKind::Return(None),
            _ if self.at("{") => StatementKind::Return(Some(self.braces()?)),
            _ => StatementKind::Return(Some(self.expression()?)),
        };
        self.expect(";").map(|()| kind)
    }

    /// simple-statement: `declaration | expression? ';'`; in a header, the caller takes the `;`.
    fn simple_statement(&mut self, place: Place) -> Result<StatementKind> {
        if self.at_declaration(place)? {
            let mut declarations = Vec::new();
            self.declaration(place, &mut declarations)?;
            return Ok(StatementKind::Declarations(declarations));
        }
        let kind =
            if self.at(";") { StatementKind::Empty } else { StatementKind::Expression(self.expression()?) };
        if place == Place::Block {
            self.expect(";")?;
        }
        Ok(kind)
    }

    fn at_declaration(&mut self, place: Place) -> Result<bool> {
        if matches!(self.peek(), "using" | "static_assert" | "namespace")
            || (self.at("[") && self.ahead(1) == "[")
            || self.constraint_of_auto()?.is_some()
        {
            return Ok(true);
        }
        // `T(...)` may be a cast or a declarator in parentheses.
        let mut either = is_type_word(self.peek()) && self.ahead(1) == "(";
        let certain = if self.at_path() {
            let is_value = self.at_name()
                && self.ahead(1) != "::"
                && self.names.find(self.peek()).kind == NameKind::Value;
            !is_value
                && self.look_ahead(|parser| {
                    let meaning = parser.path(Expect::Anything)?.meaning;
                    either = meaning.is_type() && parser.at("(");
                    Ok(match meaning.kind {
                        NameKind::Unknown => {
                            parser.at_declarator_after_unknown()
                                || parser.at_specifier_keyword()
                                || parser.at("<")
                        }
                        _ => meaning.is_type() && !parser.at("{"),
                    })
                })?
        } else {
            self.at_specifier_keyword()
        };
        if !either && (place == Place::Block || !certain || !self.at_path()) {
            return Ok(certain);
        }
        // A header such as `(unknown < 3)` or `(T(x) > 0)` declares nothing.
        self.look_ahead(|parser| {
            parser.names.enter();
            let mut declarations = Vec::new();
            parser.declaration(place, &mut declarations)?;
            let is_bare =
                matches!(&declarations[..], [Declaration::Variable(only)] if only.initializer.is_none());
            Ok(place == Place::Block || matches!(parser.peek(), ";" | ":") || (parser.at(")") && !is_bare))
        })
    }

    fn header(&mut self) -> Result<Statement> {
        let span = self.span();
        let kind = if self.at(";") { StatementKind::Empty } else { self.simple_statement(Place::Header)? };
        Ok(Statement { kind, span })
    }

    /// condition: `'(' (header ';')? header ')'`
    fn condition(&mut self) -> Result<Box<Condition>> {
        self.enclosed("(", ")", |parser| {
            let first = parser.header()?;
            if !parser.eat(";") {
                return parser.tested(Vec::new(), first);
            }
            let last = parser.header()?;
            parser.tested(vec![first], last)
        })
    }

    /// Makes a condition of the header that ends it, which is a value or declares one.
    fn tested(&self, mut setup: Vec<Statement>, last: Statement) -> Result<Box<Condition>> {
        let value = match last.kind {
            StatementKind::Expression(value) => value,
            StatementKind::Declarations(ref declarations) => {
                let Some(Declaration::Variable(variable)) = declarations.last() else {
                    return Err(self.expected_expression());
                };
                let path = Path::plain(variable.path.name(), variable.path.span);
                setup.push(last);
                Expr { span: path.span, kind: ExprKind::Name(path) }
            }
            _ => return Err(self.expected_expression()),
        };
        Ok(Box::new(Condition { setup, value }))
    }

    /// if: `'if' 'constexpr'? condition body ('else' body)?`
    fn if_statement(&mut self) -> Result<StatementKind> {
        self.expect("if")?;
        let is_constexpr = self.eat("constexpr");
        let (condition, then) = (self.condition()?, self.body()?);
        // A chain of `else if` is read in a loop, and is far shallower than its length.
        let mut links = Vec::new();
        while self.at("else") && self.ahead(1) == "if" {
            if links.len() % LINKS_PER_LEVEL == 0 {
                self.deepen()?;
            }
            self.advance();
            let span = self.span();
            self.advance();
            links.push((span, self.eat("constexpr"), self.condition()?, self.body()?));
        }
        let mut otherwise = if self.eat("else") { Some(self.body()?) } else { None };
        for (span, is_constexpr, condition, then) in links.into_iter().rev() {
            let kind = StatementKind::If { is_constexpr, condition, then, otherwise };
            otherwise = Some(Box::new(Statement { kind, span: self.since(span) }));
        }
        Ok(StatementKind::If { is_constexpr, condition, then, otherwise })
    }

    /// while-or-switch: `('while' | 'switch') condition body`
    fn while_or_switch(&mut self) -> Result<StatementKind> {
        let is_loop = self.advance() == "while";
        let (condition, body) = (self.condition()?, self.body()?);
        Ok(if is_loop {
            StatementKind::While { condition, body }
        } else {
            StatementKind::Switch { condition, body }
        })
    }

    /// do: `'do' body 'while' '(' expression ')' ';'`
    fn do_statement(&mut self) -> Result<StatementKind> {
        self.expect("do")?;
        let body = self.body()?;
        self.expect("while")?;
        let condition = self.enclosed("(", ")", Self::expression)?;
        self.expect(";").map(|()| StatementKind::DoWhile { body, condition })
    }

    /// for: `'for' '(' header (':' initializer-value | ';' header ';' expression?) ')' body`
    fn for_statement(&mut self) -> Result<StatementKind> {
        self.expect("for")?;
        let opened = self.position;
        let has_clauses = self.look_ahead(|parser| {
            let is_closed = parser.skip_group("(", ")").is_ok();
            let inside = &parser.lexemes[opened.index..parser.position.index];
            Ok(!is_closed || inside.iter().any(|lexeme| matches!(lexeme.text, ";" | ":")))
        })?;
        if !has_clauses {
            return Err(problems::for_without_semicolons(self.span()));
        }
        self.expect("(")?;
        let mut start = self.header()?;
        let is_setup = self.at(";")
            && self.look_ahead(|parser| {
                parser.advance();
                parser.names.enter();
                Ok(parser.at_declaration(Place::Header)? && parser.header().is_ok() && parser.at(":"))
            })?;
        let mut setup = None;
        if is_setup {
            self.advance();
            setup = Some(std::mem::replace(&mut start, self.header()?));
        }
        if let StatementKind::Declarations(declarations) = &mut start.kind
            && self.at(":")
            && let Some(element) = declarations.pop()
        {
            self.advance();
            let range = self.initializer_value()?;
            self.expect(")")?;
            let kind = StatementKind::RangeFor { element: Box::new(element), range, body: self.body()? };
            let Some(setup) = setup else { return Ok(kind) };
            let statements = vec![setup, Statement { kind, span: self.since(start.span) }];
            return Ok(StatementKind::Block(Block { statements, end: self.previous_span() }));
        }
        self.expect(";")?;
        let condition = if self.at(";") {
            None
        } else {
            Some(self.header().and_then(|last| self.tested(Vec::new(), last))?)
        };
        self.expect(";")?;
        let step = if self.at(")") { None } else { Some(Box::new(self.expression()?)) };
        self.expect(")")?;
        Ok(StatementKind::For { start: Box::new(start), condition, step, body: self.body()? })
    }

    /// The body of a function, which may be one `try`.
    pub(super) fn function_block(&mut self) -> Result<Block> {
        if !self.at("try") {
            return self.block();
        }
        Ok(Block { statements: vec![self.statement()?], end: self.previous_span() })
    }

    /// try: `'try' block ('catch' '(' (parameter | '...') ')' block)+`
    fn try_statement(&mut self) -> Result<StatementKind> {
        self.expect("try")?;
        let body = self.block()?;
        let mut handlers = Vec::new();
        while handlers.is_empty() || self.at("catch") {
            self.expect("catch")?;
            handlers.push(self.scoped(|parser| {
                let caught = parser.parameters()?.0.pop().map(|parameter| (parameter.name, parameter.ty));
                Ok(Handler { caught, body: parser.block()? })
            })?);
        }
        Ok(StatementKind::Try { body, handlers })
    }
}
