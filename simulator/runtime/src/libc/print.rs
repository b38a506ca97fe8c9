//! The `printf` family, on the host and the device, and the check of its arguments.

use warpsim_ir::{Location, Type};
use warpsim_machine::{BadAccess, Print, Thread, Value};

use super::files::{EOF, STDOUT};
use super::format::{Class, Values, format};
use crate::call::{Answer, Halt, int};
use crate::external::{External, externals};
use crate::messages::{findings, labels};
use crate::{Finding, Runtime, Severity};

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Plain printf(format: u64; values) => runtime.print_file(STDOUT, format, Given::Values(values));
    Plain vprintf(format: u64, list: u64) => runtime.print_file(STDOUT, format, Given::List(list));
    Plain fprintf(file: u64, format: u64; values) => runtime.print_file(file, format, Given::Values(values));
    Plain vfprintf(file: u64, format: u64, list: u64) => runtime.print_file(file, format, Given::List(list));
    Plain sprintf(to: u64, format: u64; values) =>
        runtime.print_string(to, u64::MAX, format, Given::Values(values));
    Plain vsprintf(to: u64, format: u64, list: u64) =>
        runtime.print_string(to, u64::MAX, format, Given::List(list));
    Plain snprintf(to: u64, room: u64, format: u64; values) =>
        runtime.print_string(to, room, format, Given::Values(values));
    Plain vsnprintf(to: u64, room: u64, format: u64, list: u64) =>
        runtime.print_string(to, room, format, Given::List(list));
};

/// What follows a format.
enum Given<'v> {
    Values(&'v [Value]),
    /// The address of a `va_list`'s next cell.
    List(u64),
}

/// Compares what a format asks for with what it was given, and keeps the worst difference.
struct FormatCheck {
    given: Vec<Type>,
    asked: usize,
    location: Location,
    /// Present on the device, where arguments are packed and a wrong width shifts all that follow.
    thread: Option<Thread>,
    finding: Option<Finding>,
}

impl FormatCheck {
    fn new(given: impl Iterator<Item = Value>, location: Location, thread: Option<Thread>) -> Self {
        Self { given: given.map(|value| value.ty).collect(), asked: 0, location, thread, finding: None }
    }

    fn ask(&mut self, class: Class, conversion: &[u8]) {
        let given = self.given.get(self.asked).copied();
        self.asked += 1;
        let harmless = match (class, given) {
            (Class::Int, Some(Type::I32))
            | (Class::Long | Class::Pointer, Some(Type::I64))
            | (Class::Double, Some(Type::F32 | Type::F64)) => return,
            (Class::Int, Some(Type::I64)) | (Class::Long, Some(Type::I32)) => self.thread.is_none(),
            _ => false,
        };
        self.keep(self.mismatch(class, given, conversion).warning_if(harmless));
    }

    /// Keeps the first error, or failing that the first warning.
    fn keep(&mut self, finding: Finding) {
        if self.finding.is_none() || finding.severity == Severity::Error && !self.is_serious() {
            self.finding = Some(finding);
        }
    }

    fn unknown(&mut self, conversion: &[u8]) {
        let conversion = String::from_utf8_lossy(conversion);
        self.keep(findings::printf_unknown_conversion(self.location, conversion.escape_debug()).warning());
    }

    fn is_serious(&self) -> bool {
        self.finding.as_ref().is_some_and(|finding| finding.severity == Severity::Error)
    }

    fn mismatch(&self, class: Class, given: Option<Type>, conversion: &[u8]) -> Finding {
        let (conversion, number) = (String::from_utf8_lossy(conversion), self.asked);
        let Some(given) = given else {
            return findings::printf_missing_argument(self.location, conversion, number);
        };
        let wanted = match class {
            Class::Int => labels::integer(32),
            Class::Long => labels::integer(64),
            Class::Double => labels::floating_point(),
            Class::Pointer if conversion.ends_with('s') => labels::string(),
            Class::Pointer => labels::pointer(),
        };
        let (given, fix) = match given {
            Type::I32 => (labels::integer(32), "`%d`, `%u`"),
            Type::I64 => (labels::long_or_pointer(), "`%lld`, `%llu`, `%p`"),
            Type::F32 | Type::F64 => (labels::floating_point(), "`%f`, `%g`"),
        };
        findings::printf_wrong_type(self.location, conversion, wanted, number, given, fix)
    }

    fn finish(self) -> Option<Finding> {
        let (asked, given) = (self.asked, self.given.len());
        let surplus = || findings::printf_extra_argument(self.location, asked, given).warning();
        self.finding.or_else(|| (asked < given).then(surplus)).map(|finding| finding.by(self.thread))
    }
}

enum HostSource<'v> {
    /// As on x86-64, integers and floating-point numbers travel apart.
    Registers { integers: std::slice::Iter<'v, Value>, floats: std::slice::Iter<'v, Value> },
    /// The next cell of a `va_list`.
    List(u64),
}

struct HostValues<'r, 'a, 'v> {
    runtime: &'r mut Runtime<'a>,
    source: HostSource<'v>,
    check: FormatCheck,
    failed: bool,
}

impl Values for HostValues<'_, '_, '_> {
    fn unknown(&mut self, conversion: &[u8]) {
        self.check.unknown(conversion);
    }

    fn next(&mut self, class: Class, conversion: &[u8]) -> u64 {
        match &mut self.source {
            HostSource::Registers { integers, floats } => {
                self.check.ask(class, conversion);
                let wants_float = class == Class::Double;
                let queue = if wants_float { floats } else { integers };
                queue.find(|value| (value.ty == Type::F64) == wants_float).map_or(0, |value| value.bits)
            }
            HostSource::List(cell) => {
                let value = self.runtime.load(*cell, if class == Class::Int { 4 } else { 8 });
                *cell = cell.wrapping_add(8);
                self.failed |= value.is_err();
                value.unwrap_or(0)
            }
        }
    }

    fn string(&mut self, address: u64, most: usize) -> Vec<u8> {
        // A value that is no pointer crashes the program, and with checks on the mismatch already says why.
        let is_explained = self.runtime.config.settings.checks && self.check.is_serious();
        if is_explained && self.runtime.machine.region(address).is_none() {
            self.failed = true;
            return Vec::new();
        }
        let string = self.runtime.machine.read_string(address, most as u64).map(<[u8]>::to_vec);
        self.failed |= string.is_err();
        string.unwrap_or_default()
    }
}

/// A thread's arguments, packed at their natural alignment and read back by the format.
struct DeviceValues<'p> {
    print: &'p Print,
    packed: Vec<u8>,
    position: usize,
    check: FormatCheck,
}

impl Values for DeviceValues<'_> {
    fn accepts(&mut self, conversion: &[u8]) -> bool {
        // A GPU prints these as they are written, or prints garbage for the arguments after them.
        let lacking = conversion.windows(2).any(|pair| pair == b".*" || pair == b"hh")
            || conversion.iter().any(|letter| b"jzt'".contains(letter));
        if lacking {
            let conversion = String::from_utf8_lossy(conversion);
            self.check.keep(findings::printf_not_on_device(self.print.location, conversion));
        }
        !lacking
    }

    fn unknown(&mut self, conversion: &[u8]) {
        self.check.unknown(conversion);
    }

    fn next(&mut self, class: Class, conversion: &[u8]) -> u64 {
        self.check.ask(class, conversion);
        let size = if class == Class::Int { 4 } else { 8 };
        self.position = self.position.next_multiple_of(size) + size;
        let bytes = self.packed.iter().skip(self.position - size).take(size);
        bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    fn string(&mut self, address: u64, most: usize) -> Vec<u8> {
        let mut strings = self.print.arguments.iter().filter(|(value, _)| value.bits == address);
        let Some(string) = strings.find_map(|(_, string)| string.as_deref()) else {
            self.check.keep(findings::printf_unreachable_string(self.print.location));
            return Vec::new();
        };
        string[..most.min(string.len())].to_vec()
    }
}

impl Runtime<'_> {
    pub(crate) fn format_device(&mut self, print: &Print) -> Vec<u8> {
        let given = print.arguments.iter().map(|(value, _)| *value);
        let mut packed = Vec::new();
        for value in given.clone() {
            let size = if matches!(value.ty, Type::I32 | Type::F32) { 4 } else { 8 };
            packed.resize(packed.len().next_multiple_of(size), 0);
            packed.extend(&value.bits.to_le_bytes()[..size]);
        }
        let check = FormatCheck::new(given, print.location, Some(print.thread));
        let mut values = DeviceValues { print, packed, position: 0, check };
        let text = format(&print.format, &mut values);
        self.report_format(values.check);
        text
    }

    fn format_host(&mut self, template: u64, given: Given<'_>) -> Result<Vec<u8>, Halt> {
        let template = self.string(template)?;
        let (source, given) = match given {
            Given::List(list) => (HostSource::List(list), &[][..]),
            Given::Values(values) => {
                (HostSource::Registers { integers: values.iter(), floats: values.iter() }, values)
            }
        };
        let check = FormatCheck::new(given.iter().copied(), self.machine.location(), None);
        let mut values = HostValues { runtime: self, source, check, failed: false };
        let text = format(&template, &mut values);
        let HostValues { check, failed, .. } = values;
        self.report_format(check);
        self.machine.charge(100 + text.len() as u64)?;
        if failed { Err(BadAccess.into()) } else { Ok(text) }
    }

    fn report_format(&mut self, check: FormatCheck) {
        if let Some(finding) = check.finish().filter(|_| self.config.settings.checks) {
            self.report(finding);
        }
    }

    fn print_file(&mut self, handle: u64, template: u64, given: Given<'_>) -> Answer {
        let text = self.format_host(template, given)?;
        int(if self.put(handle, &text)? { text.len() as i32 } else { EOF })
    }

    fn print_string(&mut self, to: u64, room: u64, template: u64, given: Given<'_>) -> Answer {
        let text = self.format_host(template, given)?;
        if room > 0 {
            let kept = (room - 1).min(text.len() as u64) as usize;
            self.machine.write(to, &[&text[..kept], &[0]].concat())?;
        }
        int(text.len() as i32)
    }
}
