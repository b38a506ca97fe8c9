//! cuBLAS, which runs natively as work in a stream.
//!
//! A call is ordered, checked for races and captured into graphs like a kernel, but it has no counters:
//! what NVIDIA's kernels would do is not known here.

mod call;
mod matrix;
mod perform;

use std::rc::Rc;

use warpsim_ir::Location;
use warpsim_machine::{Operation, Order, Stop};
use warpsim_text::Text;

use self::call::{FIELDS, Refusal, Routine};
use self::matrix::{Complex, Element, Stored};
use self::perform::{Interruption, Performer};
use super::errors::{Error, Failure, Status};
use super::work::Work;
use crate::call::{Answer, Halt};
use crate::external::{External, externals};
use crate::messages::{causes, findings, notes};
use crate::{Channel, Runtime};

/// The failures among `cublasStatus_t`.
#[derive(Clone, Copy)]
enum BlasError {
    NotInitialized = 1,
    InvalidValue = 7,
    ExecutionFailed = 13,
    NotSupported = 15,
}

impl BlasError {
    fn name(self) -> &'static str {
        match self {
            Self::NotInitialized => "NOT_INITIALIZED",
            Self::InvalidValue => "INVALID_VALUE",
            Self::ExecutionFailed => "EXECUTION_FAILED",
            Self::NotSupported => "NOT_SUPPORTED",
        }
    }
}

/// A host's scalar is read when the call is made, and a device's when the work runs.
#[derive(Clone, Copy, Debug)]
enum Scalar {
    Host(Complex),
    Device(u64),
}

#[derive(Debug)]
pub(super) struct BlasCall {
    pub name: String,
    location: Location,
    routine: Routine,
    scalar_type: Element,
    alpha: Scalar,
    beta: Scalar,
    /// Where a scalar result goes, if it stays on the device.
    result: Scalar,
    operands: Vec<Stored>,
    batch_count: u64,
    /// Whether each operand's address is that of a list of pointers.
    is_listed: bool,
}

impl BlasCall {
    /// The size of its operands.
    pub fn bytes(&self) -> u64 {
        let each = self.operands.iter().map(|operand| operand.count().saturating_mul(operand.element.size()));
        each.fold(0, u64::saturating_add).saturating_mul(self.batch_count)
    }

    pub fn flops(&self) -> u64 {
        let products = match (self.routine, &self.operands[..]) {
            (Routine::Gemm, [a, _, c]) => a.count().saturating_mul(c.columns),
            (_, operands) => operands.iter().map(Stored::count).max().unwrap_or(0),
        };
        products
            .saturating_mul(if self.scalar_type.is_complex { 8 } else { 2 })
            .saturating_mul(self.batch_count)
    }
}

/// The scalar result of the call that ran last.
#[derive(Default)]
pub(super) struct Blas {
    result: Complex,
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Plain __ws_blas(call: u64, has_handle: bool, stream: u64, device_scalars: bool) =>
        runtime.blas(call, has_handle.then_some(stream), device_scalars);
};

/// What cuBLAS prints about a bad argument. Each family of routines has its own spelling, and GEMV has none.
fn complaint(name: &str, position: u32) -> Option<String> {
    let routine = name.trim_start_matches("cublas");
    let (routine, position) = match routine {
        _ if routine.contains("gemv") => return None,
        // It counts the type that stands before each leading dimension.
        "GemmEx" => (
            "GEMM_EX ".to_owned(),
            position + [8, 10, 13].iter().filter(|&&ld| ld <= position).count() as u32,
        ),
        _ if routine.contains("Batched") => (routine.to_owned(), position),
        _ => (format!("{:6}", routine.to_ascii_uppercase()), position),
    };
    Some(format!(" ** On entry to {routine} parameter number {position} had an illegal value\n"))
}

impl Runtime<'_> {
    fn blas(&mut self, address: u64, stream: Option<u64>, device_scalars: bool) -> Answer {
        let words = self.machine.read(address, 8 * FIELDS as u64)?.as_chunks().0;
        let fields: [i64; FIELDS] = std::array::from_fn(|index| i64::from_le_bytes(words[index]));
        let [name, routine, scalar_type, m, n, k, alpha, beta, operands @ .., batch_count, is_listed, result] =
            fields;
        let (name, routine) = (self.text(name as u64)?, Routine::numbered(routine).ok_or(Stop::Fault)?);
        let Some(stream) = stream else { return self.refuse_blas(&name, Refusal::NoHandle) };
        let operands = match call::operands(routine, [m, n, k], operands.as_chunks().0) {
            Ok(operands) => operands,
            Err(refusal) => return self.refuse_blas(&name, refusal),
        };
        let Some(scalar_type) = Element::numbered(scalar_type) else {
            return self.refuse_blas(&name, Refusal::NotSupported);
        };
        let Ok(batch_count) = u64::try_from(batch_count) else {
            let cause = causes::negative_dimension("batchCount", batch_count);
            return self.refuse_blas(&name, Refusal::InvalidValue { position: 14, cause });
        };
        let uses_beta = matches!(routine, Routine::Gemm | Routine::Gemv | Routine::Geam | Routine::Rot);
        let uses_alpha = uses_beta || matches!(routine, Routine::Ger | Routine::Axpy | Routine::Scal);
        if uses_alpha && alpha == 0 || uses_beta && beta == 0 {
            return self.fail_blas(&name, BlasError::InvalidValue, causes::null_scalar());
        }
        let mut scalar = |address: i64| -> Result<Scalar, Halt> {
            Ok(match address as u64 {
                0 => Scalar::Host(Complex::ZERO),
                address if device_scalars => Scalar::Device(address),
                address => Scalar::Host(scalar_type.read(self.machine.read(address, scalar_type.size())?)),
            })
        };
        let (alpha, beta) = (scalar(alpha)?, scalar(beta)?);
        let host_result = (routine.has_result() && !device_scalars).then_some(result as u64);
        let on_device = routine.has_result() && device_scalars;
        let result = if on_device { Scalar::Device(result as u64) } else { Scalar::Host(Complex::ZERO) };
        let (location, is_listed) = (self.machine.location(), is_listed != 0);
        let call = BlasCall {
            name,
            location,
            routine,
            scalar_type,
            alpha,
            beta,
            result,
            operands,
            batch_count,
            is_listed,
        };
        let name = call.name.clone();
        match self.submit_blas(call, stream, host_result) {
            Ok(()) => Ok(0),
            Err(Failure::Halt(halt)) => Err(halt),
            Err(Failure::Explained(_)) => Ok(BlasError::ExecutionFailed as u64),
            Err(Failure::Refused(_, cause)) => self.fail_blas(&name, BlasError::ExecutionFailed, cause),
        }
    }

    /// A result for the host makes the call wait for its stream.
    fn submit_blas(&mut self, call: BlasCall, stream: u64, host_result: Option<u64>) -> Status {
        if let Some(error) = self.cuda.errors.sticky {
            return Err(Failure::Explained(error));
        }
        self.log.note(notes::blas_has_no_counters());
        self.cuda.errors.call.clone_from(&call.name);
        let scalar_type = call.scalar_type;
        if host_result.is_some() {
            let stream = self.stream(stream)?;
            self.forbid_waiting_for(stream)?;
        }
        let span = self.submit(stream, Work::Blas(Rc::new(call)))?;
        let (Some(span), Some(address)) = (span, host_result) else { return Ok(()) };
        self.synchronize(&span.end)?;
        let mut bytes = Vec::new();
        scalar_type.write(self.cuda.blas.result, &mut bytes);
        Ok(self.machine.write(address, &bytes)?)
    }

    pub(super) fn perform_blas(&mut self, call: &BlasCall, order: Order) -> Status {
        let order = Order { operation: Operation::Library, ..order };
        match (Performer { runtime: self, call, order: &order }).perform() {
            Ok(result) => self.cuda.blas.result = result,
            Err(Interruption::Halt(halt)) => return Err(halt.into()),
            Err(Interruption::BadAddress) => {
                self.cuda.errors.first_fault.get_or_insert(self.machine.findings().len());
                self.cuda.errors.fault = Some((Error::IllegalAddress, order));
            }
        }
        Ok(())
    }

    fn refuse_blas(&mut self, name: &str, refusal: Refusal) -> Answer {
        match refusal {
            Refusal::NoHandle => self.fail_blas(name, BlasError::NotInitialized, causes::no_blas_handle()),
            Refusal::NotSupported => {
                self.fail_blas(name, BlasError::NotSupported, causes::unsupported_types())
            }
            Refusal::InvalidValue { position, cause } => {
                if let Some(line) = complaint(name, position) {
                    self.emit(Channel::Stdout, line.as_bytes())?;
                }
                self.fail_blas(name, BlasError::InvalidValue, cause)
            }
        }
    }

    /// A failure that the program reads is only explained.
    fn fail_blas(&mut self, name: &str, error: BlasError, cause: Text) -> Answer {
        let location = self.machine.location();
        if self.is_result_read(location) {
            self.log.note(notes::blas_call_failed(location.line, name, error.name(), cause));
        } else if self.config.settings.checks {
            self.report(findings::blas_status_never_read(location, name, error.name(), cause));
        }
        Ok(error as u64)
    }
}
