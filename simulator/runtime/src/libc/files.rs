//! `FILE` streams: the three standard ones, and files that the host opens.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, SeekFrom};

use warpsim_machine::Limit;

use super::process::{EACCES, EBADF, EEXIST, EINVAL, EIO, EISDIR, EMFILE, ENOENT};
use crate::call::{Answer, Arguments, Function, Halt, int};
use crate::{Channel, File, Finding, Kind, OpenMode, Runtime, text};

/// The values of `stdin`, `stdout` and `stderr` in stdio.h. Other handles follow them.
pub const STDIN: u64 = 1;
pub const STDOUT: u64 = 2;
const STDERR: u64 = 3;
pub const EOF: i32 = -1;
const SEEK_SET: i32 = 0;
const SEEK_CUR: i32 = 1;
const SEEK_END: i32 = 2;
const MOST_OPEN: usize = 256;
/// Files may take this many times the output limit.
const FILE_ALLOWANCE: u64 = 64;

enum Target {
    Input,
    Output(Channel),
    File(Box<dyn File>),
}

struct Stream {
    handle: u64,
    target: Target,
    /// Read from the target, but not yet by the program.
    ahead: VecDeque<u8>,
    at_end: bool,
    failed: bool,
}

impl Stream {
    fn new(handle: u64, target: Target) -> Self {
        Self { handle, target, ahead: VecDeque::new(), at_end: false, failed: false }
    }

    /// Moves the file's position, counting from where the program believes it is.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let Target::File(file) = &mut self.target else { return Err(ErrorKind::InvalidInput.into()) };
        let position = file.seek(match to {
            SeekFrom::Current(offset) => SeekFrom::Current(offset.saturating_sub(self.ahead.len() as i64)),
            absolute => absolute,
        })?;
        self.ahead.clear();
        Ok(position)
    }
}

pub struct Files {
    open: Vec<Stream>,
    last_handle: u64,
    printed: u64,
    written: u64,
}

impl Default for Files {
    fn default() -> Self {
        let open = vec![
            Stream::new(STDIN, Target::Input),
            Stream::new(STDOUT, Target::Output(Channel::Stdout)),
            Stream::new(STDERR, Target::Output(Channel::Stderr)),
        ];
        Self { open, last_handle: STDERR, printed: 0, written: 0 }
    }
}

/// An open stream, valid until a file is closed.
#[derive(Clone, Copy)]
pub struct Open(usize);

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "fopen" => |runtime, arguments| runtime.fopen(arguments),
        "fclose" => |runtime, arguments| {
            let file = runtime.file(arguments.get(0))?;
            runtime.libc.files.open.remove(file.0);
            Ok(0)
        },
        // Nothing is held back, so there is nothing to flush.
        "fflush" => |_, _| Ok(0),
        "fread" => |runtime, arguments| runtime.fread(arguments),
        "fwrite" => |runtime, arguments| runtime.fwrite(arguments),
        "fgetc" => |runtime, arguments| {
            let file = runtime.file(arguments.get(0))?;
            let byte = runtime.look_ahead(file, 0);
            runtime.consume(file, 1);
            int(byte.map_or(EOF, i32::from))
        },
        "ungetc" => |runtime, arguments| {
            let stream = runtime.stream_of(arguments.get(1))?;
            if arguments.int(0) != EOF {
                stream.ahead.push_front(arguments.get(0) as u8);
                stream.at_end = false;
            }
            Ok(arguments.get(0))
        },
        "fputc" => |runtime, arguments| {
            let byte = arguments.get(0) as u8;
            int(if runtime.put(arguments.get(1), &[byte])? { byte.into() } else { EOF })
        },
        "fputs" => |runtime, arguments| {
            let text = runtime.string(arguments.get(0))?;
            int(if runtime.put(arguments.get(1), &text)? { 1 } else { EOF })
        },
        "fseek" => |runtime, arguments| runtime.fseek(arguments),
        "ftell" => |runtime, arguments| {
            Ok(runtime.stream_of(arguments.get(0))?.seek(SeekFrom::Current(0)).unwrap_or(u64::MAX))
        },
        "feof" => |runtime, arguments| Ok(runtime.stream_of(arguments.get(0))?.at_end.into()),
        "ferror" => |runtime, arguments| Ok(runtime.stream_of(arguments.get(0))?.failed.into()),
        "clearerr" => |runtime, arguments| {
            let stream = runtime.stream_of(arguments.get(0))?;
            (stream.at_end, stream.failed) = (false, false);
            Ok(0)
        },
        "remove" => |runtime, arguments| {
            let path = runtime.text(arguments.get(0))?;
            let result = runtime.host.borrow_mut().remove(&path);
            int(runtime.checked(result, &path)?.map_or(-1, |()| 0))
        },
        "rename" => |runtime, arguments| {
            let (from, to) = (runtime.text(arguments.get(0))?, runtime.text(arguments.get(1))?);
            let result = runtime.host.borrow_mut().rename(&from, &to);
            int(runtime.checked(result, &format!("{from}, {to}"))?.map_or(-1, |()| 0))
        },
        _ => return None,
    })
}

fn open_mode(mode: &str) -> Option<OpenMode> {
    let (both, exclusive) = (mode.contains('+'), mode.contains('x'));
    let writing = OpenMode { read: both, write: true, create: true, exclusive, ..OpenMode::default() };
    match mode.bytes().next()? {
        b'r' => Some(OpenMode { read: true, write: both, ..OpenMode::default() }),
        b'w' => Some(OpenMode { truncate: true, ..writing }),
        b'a' => Some(OpenMode { append: true, ..writing }),
        _ => None,
    }
}

impl Runtime<'_> {
    /// Writes to standard output or standard error, up to the limit.
    pub(crate) fn emit(&mut self, channel: Channel, bytes: &[u8]) -> Result<(), Halt> {
        let room = self.config.settings.limits.output.saturating_sub(self.libc.files.printed);
        let shown = &bytes[..room.min(bytes.len() as u64) as usize];
        self.libc.files.printed += shown.len() as u64;
        self.host.borrow_mut().write(channel, shown);
        if shown.len() < bytes.len() { Err(self.past(Limit::Output)) } else { Ok(()) }
    }

    pub(super) fn file(&mut self, handle: u64) -> Result<Open, Halt> {
        if let Some(index) = self.libc.files.open.iter().position(|stream| stream.handle == handle) {
            return Ok(Open(index));
        }
        let location = self.machine.location();
        self.report(if handle == 0 {
            let message = text!("this `FILE *` is null", "这个 `FILE *` 是空指针");
            Finding::new(Kind::OutOfBounds, "null_file", location, message).help(text!(
                "`fopen` returns null when it cannot open the file: test its result before using it",
                "`fopen` 打不开文件时返回空指针：使用之前先检查它的返回值",
            ))
        } else {
            let message = text!("this `FILE *` is not an open file", "这个 `FILE *` 不是已打开的文件");
            Finding::new(Kind::UseAfterFree, "closed_file", location, message).help(text!(
                "call `fclose` once, after the last use",
                "`fclose` 只调用一次，放在最后一次使用之后"
            ))
        });
        Err(warpsim_machine::Stop::Fault.into())
    }

    fn stream_of(&mut self, handle: u64) -> Result<&mut Stream, Halt> {
        let file = self.file(handle)?;
        Ok(&mut self.libc.files.open[file.0])
    }

    /// The byte `distance` past the next one to be read.
    pub(super) fn look_ahead(&mut self, file: Open, distance: usize) -> Option<u8> {
        let stream = &mut self.libc.files.open[file.0];
        while stream.ahead.len() <= distance {
            let mut buffer = [0; 8192];
            let read = match &mut stream.target {
                Target::Input => Ok(self.host.borrow_mut().read_input(&mut buffer)),
                Target::File(file) => file.read(&mut buffer),
                Target::Output(_) => Err(ErrorKind::Unsupported.into()),
            };
            match read {
                Ok(0) => stream.at_end = true,
                Err(_) => stream.failed = true,
                Ok(count) => {
                    stream.ahead.extend(&buffer[..count]);
                    continue;
                }
            }
            return None;
        }
        Some(stream.ahead[distance])
    }

    pub(super) fn consume(&mut self, file: Open, count: usize) {
        let ahead = &mut self.libc.files.open[file.0].ahead;
        ahead.drain(..count.min(ahead.len()));
    }

    /// Whether the bytes were written.
    pub(super) fn put(&mut self, handle: u64, bytes: &[u8]) -> Result<bool, Halt> {
        let file = self.file(handle)?;
        let files = &mut self.libc.files;
        let stream = &mut files.open[file.0];
        if let Target::Output(channel) = stream.target {
            return self.emit(channel, bytes).and(Ok(true));
        }
        files.written += bytes.len() as u64;
        if files.written / FILE_ALLOWANCE > self.config.settings.limits.output {
            return Err(self.past(Limit::Output));
        }
        let placed = stream.ahead.is_empty() || stream.seek(SeekFrom::Current(0)).is_ok();
        let written = match &mut stream.target {
            Target::File(file) => placed && file.write_all(bytes).is_ok(),
            _ => false,
        };
        if !written {
            stream.failed = true;
            self.set_errno(EBADF)?;
        }
        Ok(written)
    }

    /// Turns a failure into `errno`.
    fn checked<T>(&mut self, result: io::Result<T>, path: &str) -> Result<Option<T>, Halt> {
        let error = match result {
            Ok(value) => return Ok(Some(value)),
            Err(error) => error,
        };
        if error.kind() == ErrorKind::PermissionDenied {
            self.log.note(text!(
                "Access to `{path}` was refused. A simulated program may use files only under its working folder, and none in a browser.",
                "对 `{path}` 的访问被拒绝。被模拟的程序只能使用工作目录下的文件，在浏览器里则不能使用文件。",
            ));
        }
        self.set_errno(match error.kind() {
            ErrorKind::NotFound => ENOENT,
            ErrorKind::PermissionDenied => EACCES,
            ErrorKind::AlreadyExists => EEXIST,
            ErrorKind::IsADirectory => EISDIR,
            ErrorKind::InvalidInput => EINVAL,
            _ => EIO,
        })?;
        Ok(None)
    }

    fn fopen(&mut self, arguments: Arguments<'_>) -> Answer {
        let path = self.text(arguments.get(0))?;
        let Some(mode) = open_mode(&self.text(arguments.get(1))?) else {
            return self.set_errno(EINVAL).and(Ok(0));
        };
        if self.libc.files.open.len() == MOST_OPEN {
            return self.set_errno(EMFILE).and(Ok(0));
        }
        let opened = self.host.borrow_mut().open(&path, mode);
        let Some(file) = self.checked(opened, &path)? else { return Ok(0) };
        let files = &mut self.libc.files;
        files.last_handle += 1;
        files.open.push(Stream::new(files.last_handle, Target::File(file)));
        Ok(files.last_handle)
    }

    fn fread(&mut self, arguments: Arguments<'_>) -> Answer {
        let (to, size) = (arguments.get(0), arguments.get(1));
        let wanted = size.saturating_mul(arguments.get(2));
        let file = self.file(arguments.get(3))?;
        let mut done = 0;
        while done < wanted && self.look_ahead(file, 0).is_some() {
            let ahead = self.libc.files.open[file.0].ahead.as_slices().0;
            let count = (wanted - done).min(ahead.len() as u64);
            self.machine.write(to.wrapping_add(done), &ahead[..count as usize])?;
            self.consume(file, count as usize);
            done += count;
        }
        self.charge_bytes(done)?;
        Ok(done.checked_div(size).unwrap_or(0))
    }

    fn fwrite(&mut self, arguments: Arguments<'_>) -> Answer {
        let size = arguments.get(1).saturating_mul(arguments.get(2));
        if size == 0 {
            return Ok(0);
        }
        let bytes = self.machine.peek(arguments.get(0), size)?.to_vec();
        Ok(if self.put(arguments.get(3), &bytes)? { arguments.get(2) } else { 0 })
    }

    fn fseek(&mut self, arguments: Arguments<'_>) -> Answer {
        let offset = arguments.get(1) as i64;
        let to = match arguments.int(2) {
            SEEK_SET if offset >= 0 => SeekFrom::Start(offset as u64),
            SEEK_CUR => SeekFrom::Current(offset),
            SEEK_END => SeekFrom::End(offset),
            _ => return self.set_errno(EINVAL).and(int(-1)),
        };
        let stream = self.stream_of(arguments.get(0))?;
        stream.at_end = false;
        let moved = stream.seek(to);
        int(self.checked(moved, "")?.map_or(-1, |_| 0))
    }
}
