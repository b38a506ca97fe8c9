//! The `printf` family, on the host and the device, and the check of its arguments.

use warpsim_ir::{Location, Type};
use warpsim_machine::{BadAccess, Print, Thread, Value};

use super::files::{EOF, STDOUT};
use super::format::{Class, Values, format};
use crate::call::{Answer, Arguments, Function, Halt, int};
use crate::{Finding, Kind, Runtime, Severity, text};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "printf" => |runtime, arguments| runtime.print_file(STDOUT, arguments, false),
        "vprintf" => |runtime, arguments| runtime.print_file(STDOUT, arguments, true),
        "fprintf" => |runtime, arguments| runtime.print_file(arguments.get(0), arguments.skip(1), false),
        "vfprintf" => |runtime, arguments| runtime.print_file(arguments.get(0), arguments.skip(1), true),
        "sprintf" => {
            |runtime, arguments| runtime.print_string(arguments.get(0), u64::MAX, arguments.skip(1), false)
        }
        "vsprintf" => {
            |runtime, arguments| runtime.print_string(arguments.get(0), u64::MAX, arguments.skip(1), true)
        }
        "snprintf" => |runtime, arguments| {
            runtime.print_string(arguments.get(0), arguments.get(1), arguments.skip(2), false)
        },
        "vsnprintf" => |runtime, arguments| {
            runtime.print_string(arguments.get(0), arguments.get(1), arguments.skip(2), true)
        },
        _ => return None,
    })
}

/// Compares what a format asks for with what it was given, and keeps the worst difference.
struct Audit {
    given: Vec<Type>,
    asked: usize,
    location: Location,
    /// Present on the device, where arguments are packed and a wrong width shifts all that follow.
    thread: Option<Thread>,
    finding: Option<Finding>,
}

impl Audit {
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
        let conversion = conversion.escape_debug();
        let message = text!(
            "`{conversion}` is not a conversion that this `printf` knows",
            "`{conversion}` 不是这里的 `printf` 认识的格式",
        );
        let help = text!(
            "write `%%` for a per cent sign, or a conversion such as `%d` or `%f` for a value",
            "要打印百分号，写 `%%`；要打印值，用 `%d`、`%f` 这样的格式",
        );
        let finding = Finding::new(Kind::Printf, "printf_unknown_conversion", self.location, message);
        self.keep(finding.help(help).warning_if(true));
    }

    fn is_serious(&self) -> bool {
        self.finding.as_ref().is_some_and(|finding| finding.severity == Severity::Error)
    }

    fn mismatch(&self, class: Class, given: Option<Type>, conversion: &[u8]) -> Finding {
        let (conversion, number) = (String::from_utf8_lossy(conversion), self.asked);
        let Some(given) = given else {
            let message = text!(
                "`{conversion}` needs value {number} after the format, and there is none",
                "`{conversion}` 需要格式串后的第 {number} 个值，但没有提供",
            );
            return Finding::new(Kind::Printf, "printf_missing_argument", self.location, message).help(
                text!(
                    "give one value for each `%`, and write `%%` for a per cent sign",
                    "每个 `%` 对应一个值；要打印百分号，写 `%%`",
                ),
            );
        };
        let (wanted_en, wanted_zh) = match class {
            Class::Int => ("a 32-bit integer", "32 位整数"),
            Class::Long => ("a 64-bit integer", "64 位整数"),
            Class::Double => ("a floating-point number", "浮点数"),
            Class::Pointer if conversion.ends_with('s') => ("a string", "字符串"),
            Class::Pointer => ("a pointer", "指针"),
        };
        let (given_en, given_zh, fix) = match given {
            Type::I32 => ("a 32-bit integer", "32 位整数", "`%d`, `%u`"),
            Type::I64 => ("a 64-bit integer or a pointer", "64 位整数或指针", "`%lld`, `%llu`, `%p`"),
            Type::F32 | Type::F64 => ("a floating-point number", "浮点数", "`%f`, `%g`"),
        };
        let message = text!(
            "`{conversion}` prints {wanted_en}, but value {number} after the format is {given_en}",
            "`{conversion}` 打印的是{wanted_zh}，但格式串后的第 {number} 个值是{given_zh}",
        );
        Finding::new(Kind::Printf, "printf_wrong_type", self.location, message).help(text!(
            "`printf` converts nothing: use a conversion for that type ({fix}), or cast the value",
            "`printf` 不做类型转换：改用对应的格式（{fix}），或者先把值强制转换",
        ))
    }

    fn finish(self) -> Option<Finding> {
        let (asked, given) = (self.asked, self.given.len());
        let surplus = || {
            let message = text!(
                "the format prints {asked} of the {given} values that follow it",
                "格式串后有 {given} 个值，但只打印了 {asked} 个",
            );
            Finding::new(Kind::Printf, "printf_extra_argument", self.location, message)
                .help(text!("give one `%` conversion for each value", "为每个值写一个 `%` 格式"))
                .warning_if(true)
        };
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
    audit: Audit,
    failed: bool,
}

impl Values for HostValues<'_, '_, '_> {
    fn unknown(&mut self, conversion: &[u8]) {
        self.audit.unknown(conversion);
    }

    fn next(&mut self, class: Class, conversion: &[u8]) -> u64 {
        match &mut self.source {
            HostSource::Registers { integers, floats } => {
                self.audit.ask(class, conversion);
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
        // A value that is no pointer crashes the program, and the mismatch already says why.
        if self.audit.is_serious() && self.runtime.machine.region(address).is_none() {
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
    audit: Audit,
}

impl Values for DeviceValues<'_> {
    fn accepts(&mut self, conversion: &[u8]) -> bool {
        let lacking = conversion.windows(2).any(|pair| pair == b".*" || pair == b"hh");
        if lacking {
            let conversion = String::from_utf8_lossy(conversion);
            let message = text!(
                "a card's `printf` does not understand `{conversion}`",
                "显卡上的 `printf` 不认识 `{conversion}`"
            );
            let finding = Finding::new(Kind::Printf, "printf_not_on_device", self.print.location, message);
            self.audit.keep(finding.help(text!(
                "in a kernel, write the precision into the format, and print a byte with `%d`",
                "在核函数里，把精度直接写进格式串，单个字节用 `%d` 打印",
            )));
        }
        !lacking
    }

    fn unknown(&mut self, conversion: &[u8]) {
        self.audit.unknown(conversion);
    }

    fn next(&mut self, class: Class, conversion: &[u8]) -> u64 {
        self.audit.ask(class, conversion);
        let size = if class == Class::Int { 4 } else { 8 };
        self.position = self.position.next_multiple_of(size) + size;
        let bytes = self.packed.iter().skip(self.position - size).take(size);
        bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    fn string(&mut self, address: u64, most: usize) -> Vec<u8> {
        let mut strings = self.print.arguments.iter().filter(|(value, _)| value.bits == address);
        let Some(string) = strings.find_map(|(_, string)| string.as_deref()) else {
            let message = text!(
                "`%s` is given a pointer to memory that a kernel cannot read",
                "传给 `%s` 的指针指向核函数读不到的内存",
            );
            let finding =
                Finding::new(Kind::WrongSpace, "printf_unreachable_string", self.print.location, message);
            self.audit.keep(finding.help(text!(
                "copy the text to memory from `cudaMalloc`, and pass the kernel that pointer",
                "先把文本复制到 `cudaMalloc` 分配的内存里，再把那个指针传给核函数",
            )));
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
        let audit = Audit::new(given, print.location, Some(print.thread));
        let mut values = DeviceValues { print, packed, position: 0, audit };
        let text = format(&print.format, &mut values);
        self.report_format(values.audit);
        text
    }

    /// `arguments` are the format, then its values or a `va_list` of them.
    fn format_host(&mut self, arguments: Arguments<'_>, listed: bool) -> Result<Vec<u8>, Halt> {
        let template = self.string(arguments.get(0))?;
        let given = if listed { &[] } else { arguments.skip(1).0 };
        let source = if listed {
            HostSource::List(arguments.get(1))
        } else {
            HostSource::Registers { integers: given.iter(), floats: given.iter() }
        };
        let audit = Audit::new(given.iter().copied(), self.machine.location(), None);
        let mut values = HostValues { runtime: self, source, audit, failed: false };
        let text = format(&template, &mut values);
        let HostValues { audit, failed, .. } = values;
        self.report_format(audit);
        self.machine.charge(100 + text.len() as u64)?;
        if failed { Err(BadAccess.into()) } else { Ok(text) }
    }

    fn report_format(&mut self, audit: Audit) {
        if let Some(finding) = audit.finish().filter(|_| self.config.settings.checks) {
            self.report(finding);
        }
    }

    fn print_file(&mut self, handle: u64, arguments: Arguments<'_>, listed: bool) -> Answer {
        let text = self.format_host(arguments, listed)?;
        int(if self.put(handle, &text)? { text.len() as i32 } else { EOF })
    }

    fn print_string(&mut self, to: u64, room: u64, arguments: Arguments<'_>, listed: bool) -> Answer {
        let text = self.format_host(arguments, listed)?;
        if room > 0 {
            let kept = (room - 1).min(text.len() as u64) as usize;
            self.machine.write(to, &[&text[..kept], &[0]].concat())?;
        }
        int(text.len() as i32)
    }
}
