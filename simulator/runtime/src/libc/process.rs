//! Ending the program, and `errno`.

use warpsim_machine::Stop;
use warpsim_text::Text;

use crate::call::{Answer, Halt, int};
use crate::external::{External, externals};
use crate::messages::{findings, labels};
use crate::{Channel, Finding, Runtime};

const EPERM: i32 = 1;
pub const ENOENT: i32 = 2;
pub const EIO: i32 = 5;
pub const EBADF: i32 = 9;
const ENOMEM: i32 = 12;
pub const EACCES: i32 = 13;
pub const EEXIST: i32 = 17;
pub const EISDIR: i32 = 21;
pub const EINVAL: i32 = 22;
pub const EMFILE: i32 = 24;
pub const ENOSPC: i32 = 28;
const EDOM: i32 = 33;
pub const ERANGE: i32 = 34;

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Plain exit(status: i32) => Err(runtime.exit(status));
    Plain _Exit(status: i32) => Err(Halt::Exit(status));
    Plain atexit(handler: u64) => {
        let Some(handler) = runtime.machine.function_at(handler) else { return int(-1) };
        runtime.libc.exit_handlers.push(handler);
        Ok(0)
    };
    Plain abort() => runtime.abort(findings::abort(runtime.machine.location()));
    Plain __assert_fail(condition: u64, _file: u64, _line: u32, _function: u64) => {
        let condition = runtime.text(condition)?;
        runtime.abort(findings::assertion_failed(runtime.machine.location(), condition))
    };
    Plain __ws_this_line() => Ok(runtime.number_this_line() as u64);
    Plain __ws_terminate(what: u64, line: u32) => runtime.terminate(what, line as usize);
    Plain system(command: u64) => runtime.refuse_command(command);
    Plain __errno_location() => runtime.errno_address();
    Plain strerror(errno: i32) => runtime.static_string("strerror", &describe(errno));
    Plain perror(prefix: u64) => runtime.perror(prefix);
};

fn describe(errno: i32) -> String {
    String::from(match errno {
        0 => "Success",
        EPERM => "Operation not permitted",
        ENOENT => "No such file or directory",
        EIO => "Input/output error",
        EBADF => "Bad file descriptor",
        ENOMEM => "Cannot allocate memory",
        EACCES => "Permission denied",
        EEXIST => "File exists",
        EISDIR => "Is a directory",
        EINVAL => "Invalid argument",
        EMFILE => "Too many open files",
        ENOSPC => "No space left on device",
        EDOM => "Numerical argument out of domain",
        ERANGE => "Numerical result out of range",
        _ => return format!("Unknown error {errno}"),
    })
}

impl Runtime<'_> {
    pub(crate) fn exit(&mut self, status: i32) -> Halt {
        while let Some(handler) = self.libc.exit_handlers.pop() {
            if let Err(halt) = self.call(handler, &[]) {
                return halt;
            }
        }
        Halt::Exit(status)
    }

    fn abort(&mut self, finding: Finding) -> Answer {
        self.report(finding);
        Err(Stop::Fault.into())
    }

    fn number_this_line(&mut self) -> usize {
        let (here, lines) = (self.machine.location(), &mut self.libc.throwing_lines);
        lines.iter().position(|&line| line == here).unwrap_or_else(|| {
            lines.push(here);
            lines.len() - 1
        })
    }

    /// The stack may have unwound by now, so the exception carries the line that threw it.
    fn terminate(&mut self, what: u64, line: usize) -> Answer {
        let thrown_at = self.libc.throwing_lines.get(line).copied().unwrap_or(self.machine.location());
        let what = if what == 0 { String::new() } else { self.text(what)? };
        let detail = if what.is_empty() { Text::default() } else { labels::after_colon(what) };
        self.abort(findings::uncaught_exception(thrown_at, detail))
    }

    fn refuse_command(&mut self, command: u64) -> Answer {
        if command == 0 {
            return Ok(0);
        }
        let command = self.text(command)?;
        self.report(findings::system(self.machine.location(), command).warning());
        int(-1)
    }

    fn errno_address(&mut self) -> Answer {
        let address = match self.libc.errno {
            Some(address) => address,
            None => self.static_bytes("errno", &[0; 4])?,
        };
        Ok(*self.libc.errno.insert(address))
    }

    pub(super) fn set_errno(&mut self, errno: i32) -> Result<(), Halt> {
        let address = self.errno_address()?;
        Ok(self.store(address, 4, errno as u64)?)
    }

    fn perror(&mut self, prefix: u64) -> Answer {
        let prefix = if prefix == 0 { String::new() } else { self.text(prefix)? };
        let address = self.errno_address()?;
        let cause = describe(self.load(address, 4)? as i32);
        let line = if prefix.is_empty() { format!("{cause}\n") } else { format!("{prefix}: {cause}\n") };
        self.emit(Channel::Stderr, line.as_bytes()).and(Ok(0))
    }
}
