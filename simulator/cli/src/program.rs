//! Compiles a program, and runs it.

use std::cell::RefCell;
use std::rc::Rc;

use warpsim_frontend::{Flags, SourceText};
use warpsim_lexer::{Diagnostic, DiagnosticKind, SourceMap};
use warpsim_machine::Settings;
use warpsim_model::Card;
use warpsim_runtime::{Config, Depth, Outcome, Runtime};

use crate::headers::Finder;
use crate::messages;
use crate::reporter::Reporter;
use crate::sources::Sources;
use crate::{Captured, Finding, Host, Kind, Language, Options, Report, Severity, Status, capture};

/// A compiled program. Its language, GPU, architecture, defines and headers are fixed; the other options
/// may differ from run to run.
pub struct Program {
    pub(crate) code: warpsim_ir::Program,
    pub(crate) functions: Vec<warpsim_frontend::FunctionOutline>,
    name: String,
    sources: Sources,
    warnings: Vec<Finding>,
    card: &'static Card,
}

impl Program {
    pub fn compile(name: &str, source: &[u8], options: &Options) -> Result<Self, Box<Report>> {
        let compile = || Self::compile_here(name, source, options);
        if cfg!(target_family = "wasm") {
            return compile();
        }
        std::thread::scope(|scope| {
            let thread =
                std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn_scoped(scope, compile);
            thread
                .expect("the compiler's thread starts")
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn compile_here(name: &str, source: &[u8], options: &Options) -> Result<Self, Box<Report>> {
        let card = options.chosen_card().ok_or_else(|| unknown_architecture(name, options))?;
        let compiler = warpsim_frontend::Options {
            defines: options.defines.clone(),
            includes: &Finder::new(options),
            architecture: options.target_architecture(),
            flags: Flags { for_stepping: options.trace.is_some(), ..options.flags.clone() },
            limits: options.limits.compiler(),
            cancelled: &options.cancel,
        };
        let mut files = vec![SourceText { name, bytes: source }];
        files.extend(
            options.other_sources.iter().map(|file| SourceText { name: &file.name, bytes: &file.bytes }),
        );
        let compiled = warpsim_frontend::compile(&files, &compiler);
        let sources = Sources::new(&compiled.sources);
        let word = |diagnostic| compile_finding(diagnostic, &sources, &compiled.sources, options.language);
        let findings: Vec<_> = compiled.diagnostics.into_iter().map(word).collect();
        let first_error = findings.iter().find(|finding| finding.severity == Severity::Error);
        let status = match (first_error.map(|finding| finding.kind), compiled.program) {
            (None, Some(code)) => {
                return Ok(Self {
                    code,
                    functions: compiled.functions,
                    name: name.to_owned(),
                    sources,
                    warnings: findings,
                    card,
                });
            }
            (Some(Kind::Unsupported), _) => Status::Unsupported,
            (Some(Kind::Limit), _) => Status::Limit,
            _ => Status::CompileError,
        };
        Err(Box::new(Report { findings, files: sources.own_files(), ..options.empty_report(status) }))
    }

    /// The register code, for tools that inspect it.
    pub fn code(&self) -> &warpsim_ir::Program {
        &self.code
    }

    /// The compiled code of the program's own functions, as text.
    pub fn listing(&self) -> String {
        self.code.to_string()
    }

    pub fn has_main(&self) -> bool {
        self.code.entry.is_some()
    }

    /// Runs `main`, passing its output to `host` as it appears.
    pub fn run(&self, options: &Options, host: &mut dyn Host) -> Report {
        let Some(entry) = self.code.entry else {
            return options.refuse(&self.name, messages::no_main());
        };
        let stem = std::path::Path::new(&self.name).file_stem().unwrap_or_default();
        let arguments = [&[format!("./{}", stem.display())], &options.arguments[..]].concat();
        let runtime = self.load(options, Rc::new(RefCell::new(host)));
        runtime.map_or_else(|report| *report, |runtime| self.report(runtime.run(entry, &arguments), options))
    }

    /// Runs `main` with `stdin` as its input and no files.
    pub fn run_captured(&self, options: &Options, stdin: &[u8]) -> Captured {
        capture::capture(stdin, |host| self.run(options, host))
    }

    pub(crate) fn load<'a>(
        &'a self,
        options: &Options,
        host: Rc<RefCell<dyn Host + 'a>>,
    ) -> Result<Runtime<'a>, Box<Report>> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let settings = Settings {
            checks: options.checks,
            counts: options.checks,
            seed: options.seed,
            jobs: if options.jobs == 0 { cores() } else { options.jobs.min(cores()) },
            limits: options.limits.machine(),
            ..Settings::default()
        };
        let estimates = if options.checks && options.estimates { Depth::Causes } else { Depth::Off };
        let registers = crate::registers::by_kernel(&options.registers, &self.code);
        let trace = options.trace.map(|request| (options.trace_launch, request));
        Runtime::new(
            &self.code,
            Config {
                card: self.card,
                settings,
                estimates,
                sample: options.sample && options.checks,
                registers,
                trace,
            },
            host,
        )
        .map_err(|outcome| Box::new(self.report(*outcome, options)))
    }

    pub(crate) fn unrun(&self, options: &Options) -> Report {
        Report {
            findings: self.warnings.clone(),
            files: self.sources.own_files(),
            ..options.empty_report(Status::Finished)
        }
    }

    pub(crate) fn report(&self, outcome: Outcome, options: &Options) -> Report {
        let Self { code, sources, card, .. } = self;
        let mut report = Reporter { code, sources, card, options }.report(outcome);
        report.files = sources.own_files();
        report.findings.splice(..0, self.warnings.iter().cloned());
        report
    }
}

fn compile_finding(
    diagnostic: Diagnostic,
    sources: &Sources,
    map: &SourceMap,
    language: Language,
) -> Finding {
    let (kind, severity) = match diagnostic.kind {
        DiagnosticKind::Error => (Kind::Compile, Severity::Error),
        DiagnosticKind::Warning => (Kind::Compile, Severity::Warning),
        DiagnosticKind::Unsupported => (Kind::Unsupported, Severity::Error),
        DiagnosticKind::Unreached => (Kind::Unsupported, Severity::Warning),
        DiagnosticKind::Suspicious => (Kind::Suspicious, Severity::Warning),
        DiagnosticKind::Limit | DiagnosticKind::Cancelled => (Kind::Limit, Severity::Error),
    };
    let place = sources.at_span(map, diagnostic.span, language.pick(diagnostic.message));
    let help = diagnostic.help.map(|help| language.pick(help));
    Finding { help, ..Finding::new(kind, severity, diagnostic.code, place) }
}

fn unknown_architecture(name: &str, options: &Options) -> Report {
    options.refuse(name, crate::nvcc::unknown_architecture(&options.architecture.to_string()))
}
