//! Runs a program's host code and gathers what came of it.

use std::cell::RefCell;
use std::rc::Rc;

use warpsim_ir::{ExternalId, FunctionId, Program};
use warpsim_machine::{
    Action, Limit, Machine, Party, Pause, Problem, RaceScope, Settings, Space, Stop, TraceRequest, Value,
};
use warpsim_model::Card;
use warpsim_text::Text;
use warpsim_timing::Registers;

use crate::call::{Answer, Halt};
use crate::calls::Awaiting;
use crate::estimates::{Depth, Estimates};
use crate::external::{External, Handler};
use crate::finding::{Log, Moment};
use crate::leaks::Leaks;
use crate::messages::{estimates, findings, stops};
use crate::{Finding, Host, Kind, Progress, Record, Spending, cuda, libc, wording};

/// Host functions, such as exit handlers, that may be in progress at once.
const MOST_NESTED_CALLS: u32 = 32;
const TIMERS: [&str; 3] = ["cudaEventElapsedTime", "__ws_nanoseconds", "__ws_wall_nanoseconds"];

#[derive(Clone, Debug)]
pub struct Config {
    pub card: &'static Card,
    pub settings: Settings,
    pub estimates: Depth,
    /// Whether a long launch runs only enough blocks for its estimate.
    pub sample: bool,
    /// What ptxas said of the kernels, if it was asked.
    pub registers: Vec<(FunctionId, Registers)>,
    /// A launch's place in the run, and the warp to record in it.
    pub trace: Option<(usize, TraceRequest)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Fault,
    Unsupported,
    Limit,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// Present if the program reached its end.
    pub exit_code: Option<i32>,
    /// In the order they happened.
    pub findings: Vec<Finding>,
    pub notes: Vec<Text>,
    pub record: Record,
    pub spending: Spending,
}

pub struct Runtime<'a> {
    pub(crate) program: &'a Program,
    pub(crate) machine: Machine<'a>,
    pub(crate) host: Rc<RefCell<dyn Host + 'a>>,
    pub(crate) config: Config,
    pub(crate) libc: libc::State,
    pub(crate) cuda: cuda::State,
    pub(crate) log: Log,
    pub(crate) record: Record,
    pub(crate) halt: Option<Halt>,
    pub(crate) leaks: Leaks,
    pub(crate) estimates: Estimates<'a>,
    pub(crate) awaiting: Option<Awaiting>,
    /// The host asked to stop while the program waited for input.
    pub(crate) cancelled: bool,
    /// Indexed by the program's own numbers for them.
    externals: Vec<Option<&'static External>>,
    nested_calls: u32,
}

impl<'a> Runtime<'a> {
    /// Loads the program and gives the device's variables their first values.
    pub fn new(
        program: &'a Program,
        mut config: Config,
        host: Rc<RefCell<dyn Host + 'a>>,
    ) -> Result<Self, Box<Outcome>> {
        config.settings.streams = program.externals.iter().any(|external| cuda::forks(&external.name));
        let watcher = Rc::clone(&host);
        let progress = Box::new(move |progress: &warpsim_machine::Progress| {
            let (kernel, blocks_done, blocks) =
                progress.kernel.map_or((None, 0, 0), |(kernel, done, all)| {
                    (Some(program.functions[kernel.index()].name.clone()), done, all)
                });
            watcher.borrow_mut().progress(&Progress { work: progress.work, kernel, blocks_done, blocks })
        });
        let machine = Machine::new(program, config.settings.clone(), progress).map_err(|stop| Outcome {
            ending: ending(stop),
            exit_code: None,
            findings: wording::stop(program, &config.settings.limits, stop).into_iter().collect(),
            notes: Vec::new(),
            record: Record::default(),
            spending: Spending::default(),
        })?;
        // A program that reads a timer gets estimates for it, even if nothing else wants them.
        let reads_time = program.externals.iter().any(|external| TIMERS.contains(&&external.name[..]));
        let depth = if config.estimates == Depth::Off && reads_time && config.settings.counts {
            Depth::Times
        } else {
            config.estimates
        };
        let mut estimates = Estimates::new(program, config.card, depth);
        config
            .registers
            .iter()
            .for_each(|&(kernel, registers)| estimates.estimator.set_registers(kernel, registers));
        let mut runtime = Self {
            program,
            machine,
            host,
            config,
            libc: libc::State::default(),
            cuda: cuda::State::default(),
            log: Log::default(),
            record: Record::default(),
            halt: None,
            leaks: Leaks::default(),
            estimates,
            awaiting: None,
            cancelled: false,
            externals: program.externals.iter().map(|external| External::named(&external.name)).collect(),
            nested_calls: 0,
        };
        runtime.halt = program.initialize_device.and_then(|function| runtime.call(function, &[]).err());
        if runtime.halt.is_some() { Err(Box::new(runtime.outcome())) } else { Ok(runtime) }
    }

    /// Runs `entry` to its end. `arguments` starts with the program's name.
    pub fn run(mut self, entry: FunctionId, arguments: &[String]) -> Outcome {
        let halt = match self.call_main(entry, arguments) {
            Ok(code) => self.exit(code as i32),
            Err(halt) => halt,
        };
        if let Halt::Exit(_) = halt {
            self.report_lost_output();
            self.report_early_clock_read();
        }
        self.halt = Some(halt);
        self.outcome()
    }

    pub fn outcome(&self) -> Outcome {
        let mut findings = self.findings();
        let (ending, mut exit_code) = match self.halt {
            Some(Halt::Stop(stop)) => {
                findings.extend(wording::stop(self.program, &self.config.settings.limits, stop));
                (ending(stop), None)
            }
            halt => (
                if self.cuda.errors.first_fault.is_some() { Ending::Fault } else { Ending::Finished },
                if let Some(Halt::Exit(code)) = halt { Some(code & 0xff) } else { None },
            ),
        };
        let (mut ending, mut notes) = (ending, self.log.notes.clone());
        if ending == Ending::Fault && self.first_use_of_uncomputed().is_some() {
            ending = Ending::Limit;
            notes.push(estimates::stopped_by_uncomputed());
        }
        if self.wait_for_host().is_some() {
            (ending, exit_code) = (Ending::Unsupported, None);
        }
        Outcome { ending, exit_code, findings, notes, record: self.record.clone(), spending: self.spending() }
    }

    fn first_use_of_uncomputed(&self) -> Option<usize> {
        self.machine.findings().iter().position(|found| matches!(found.problem, Problem::NotComputed { .. }))
    }

    /// A deadlock on a flag that the host went on to set, which is none on a GPU. Gives its place among the findings.
    fn wait_for_host(&self) -> Option<usize> {
        let findings = self.machine.findings();
        let position = findings.iter().position(|found| matches!(found.problem, Problem::Deadlock { .. }))?;
        let waiting = findings[position].location;
        let sets_flag = |found: &warpsim_machine::Finding| {
            matches!(found.problem, Problem::Race { scope: RaceScope::Host, first, second, .. }
                if (first.location.file, first.location.line) == (waiting.file, waiting.line)
                    && second.action == Action::Write)
        };
        findings[position..].iter().any(sets_flag).then_some(position)
    }

    fn findings(&self) -> Vec<Finding> {
        let mut all: Vec<_> = self.log.findings.iter().chain(self.cuda.errors.unread()).cloned().collect();
        // Once a kernel has died nothing is copied back, so unset values are only a consequence.
        let first_consequence = self.cuda.errors.first_fault.unwrap_or(usize::MAX);
        let findings = self.machine.findings();
        for (position, found) in findings.iter().enumerate() {
            let is_consequence = matches!(found.problem, Problem::Uninitialized { .. })
                && (position >= first_consequence || findings.iter().any(|race| lost_race(found, race)));
            if !is_consequence && !found.is_withdrawn() {
                let finding = self.refine_advice(found, wording::finding(self.program, found));
                all.push((Moment::of_machine_finding(position), finding));
            }
        }
        // What the host does with made-up results is no evidence of a bug.
        if let Some(first) = self.first_use_of_uncomputed().map(Moment::of_machine_finding) {
            all.retain(|(moment, finding)| *moment < first || finding.kind == Kind::Limit);
        }
        if let Some(position) = self.wait_for_host() {
            let first = Moment::of_machine_finding(position);
            all.retain(|(moment, _)| *moment < first);
            all.push((first, stops::waits_for_host(findings[position].location)));
        }
        tiny_sort::stable::sort_by_key(&mut all, |(moment, _)| *moment);
        all.into_iter().map(|(_, finding)| finding).collect()
    }

    pub(crate) fn report(&mut self, finding: Finding) {
        self.log.add(self.machine.findings().len(), finding);
    }

    /// Reports a warning, unless checks are off.
    pub(crate) fn warn(&mut self, finding: Finding) {
        if self.config.settings.checks {
            self.report(finding.warning());
        }
    }

    pub(crate) fn past(&self, limit: Limit) -> Halt {
        Stop::Limit { limit, location: self.machine.location() }.into()
    }

    fn call_main(&mut self, entry: FunctionId, arguments: &[String]) -> Answer {
        let mut pointers = Vec::new();
        for argument in arguments {
            pointers.extend(self.static_string("argv[]", argument)?.to_le_bytes());
        }
        pointers.extend([0; 8]);
        let argv = self.static_bytes("argv", &pointers)?;
        self.call(entry, &[arguments.len() as u64, argv])
    }

    pub(crate) fn static_bytes(&mut self, name: &str, bytes: &[u8]) -> Answer {
        let address = self.machine.allocate(Space::Static, bytes.len() as u64, name)?;
        self.machine.write(address, bytes)?;
        Ok(address)
    }

    pub(crate) fn static_string(&mut self, name: &str, text: &str) -> Answer {
        self.static_bytes(name, &[text.as_bytes(), &[0]].concat())
    }

    /// Runs a host function to its end, answering the externals that it calls.
    pub(crate) fn call(&mut self, function: FunctionId, arguments: &[u64]) -> Answer {
        if self.nested_calls == MOST_NESTED_CALLS {
            return Err(self.past(Limit::Recursion));
        }
        self.machine.start(function, arguments)?;
        self.nested_calls += 1;
        let result = self.resume()?;
        self.nested_calls -= 1;
        Ok(result)
    }

    /// Runs the machine until the function that was last started returns, or waits for a call from outside.
    pub(crate) fn resume(&mut self) -> Answer {
        let mut values = Vec::new();
        while self.awaiting.is_none() {
            match self.machine.run()? {
                Pause::Returned(bits) => return Ok(bits),
                Pause::Call(external) => {
                    values.clear();
                    values.extend_from_slice(self.machine.arguments());
                    let bits = self.answer(external, &values)?;
                    if self.cancelled {
                        return Err(Stop::Cancelled.into());
                    }
                    self.machine.answer(bits);
                }
            }
        }
        Ok(0)
    }

    fn answer(&mut self, id: ExternalId, arguments: &[Value]) -> Answer {
        let Some(external) = self.externals[id.index()] else {
            return Err(Stop::Unsupported { external: id, location: self.machine.location() }.into());
        };
        if !external.accepts(arguments) {
            self.report(findings::library_function_redeclared(self.machine.location(), external.name));
            return Err(Stop::Fault.into());
        }
        match external.handler {
            Handler::Plain(body) => body(self, arguments),
            Handler::Cuda(body) | Handler::CudaWithoutContext(body) => {
                self.cuda_call(external, body, arguments)
            }
        }
    }
}

/// Whether a value was unset only because its read ran ahead of the write that it races with.
fn lost_race(unset: &warpsim_machine::Finding, race: &warpsim_machine::Finding) -> bool {
    let (Problem::Uninitialized { target: Some(read), .. }, Problem::Race { target, first, second, .. }) =
        (&unset.problem, &race.problem)
    else {
        return false;
    };
    let is_that_read = |party: &Party| party.action == Action::Read && party.location == unset.location;
    read.region.start == target.region.start && (is_that_read(first) || is_that_read(second))
}

fn ending(stop: Stop) -> Ending {
    match stop {
        Stop::Fault => Ending::Fault,
        Stop::Unsupported { .. } => Ending::Unsupported,
        Stop::Limit { .. } | Stop::Cancelled => Ending::Limit,
    }
}
