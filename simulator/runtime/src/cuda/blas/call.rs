//! Reads a call that `warpsim/cublas/routines.h` has described, and checks its arguments as cuBLAS does.

use warpsim_text::Text;

use super::matrix::{Element, Stored};
use crate::messages::causes;

/// The fields of a `__ws_blas_call`.
pub const FIELDS: usize = 26;

/// In the order of `__ws_blas_routine`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Gemm,
    Gemv,
    Ger,
    Geam,
    Axpy,
    Scal,
    Copy,
    Swap,
    Rot,
    Dot,
    Nrm2,
    Asum,
    Amax,
    Amin,
}

impl Routine {
    pub fn numbered(number: i64) -> Option<Self> {
        use Routine::*;
        let all = [Gemm, Gemv, Ger, Geam, Axpy, Scal, Copy, Swap, Rot, Dot, Nrm2, Asum, Amax, Amin];
        all.get(usize::try_from(number).ok()?).copied()
    }

    pub fn has_result(self) -> bool {
        matches!(self, Self::Dot | Self::Nrm2 | Self::Asum | Self::Amax | Self::Amin)
    }
}

/// Why cuBLAS refuses a call.
pub enum Refusal {
    NoHandle,
    /// `position` counts the parameters after the handle, as the reference BLAS does.
    InvalidValue {
        position: u32,
        cause: Text,
    },
    NotSupported,
}

/// A `__ws_blas_operand`.
#[derive(Clone, Copy)]
struct Operand {
    address: u64,
    element: i64,
    step: i64,
    operation: i64,
    batch_stride: i64,
}

impl Operand {
    fn stored(self, name: &'static str, rows: i64, columns: i64) -> Result<Stored, Refusal> {
        Ok(Stored {
            name,
            address: self.address,
            element: Element::numbered(self.element).ok_or(Refusal::NotSupported)?,
            rows: rows as u64,
            columns: columns as u64,
            step: self.step,
            batch_stride: self.batch_stride,
            conjugate: self.operation == 2,
            transposed: false,
        })
    }

    /// A matrix that has this shape once its operation is applied. `position` is its leading dimension's.
    fn matrix(self, name: &'static str, [rows, columns]: [i64; 2], position: u32) -> Result<Stored, Refusal> {
        let transposed = self.operation != 0;
        let (rows, columns) = if transposed { (columns, rows) } else { (rows, columns) };
        let cause = || causes::leading_dimension(name.to_ascii_lowercase(), self.step, name, rows);
        require(self.step >= rows.max(1), position, cause)?;
        Ok(Stored { transposed, ..self.stored(name, rows, columns)? })
    }

    /// The arithmetic sees it as a column.
    fn vector(self, name: &'static str, length: i64) -> Result<Stored, Refusal> {
        Ok(Stored { transposed: true, ..self.stored(name, 1, length.max(0))? })
    }

    fn stepping_vector(self, name: &'static str, length: i64, position: u32) -> Result<Stored, Refusal> {
        require(self.step != 0, position, || causes::zero_increment(name))?;
        self.vector(name, length)
    }
}

fn require(holds: bool, position: u32, cause: impl FnOnce() -> Text) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::InvalidValue { position, cause: cause() }) }
}

/// The operations come first among a routine's parameters, and then the sizes.
fn check_shape(transposable: &[Operand], sizes: &[i64]) -> Result<(), Refusal> {
    for (operand, position) in transposable.iter().zip(1..) {
        require((0..=2).contains(&operand.operation), position, causes::unknown_operation)?;
    }
    for ((size, name), position) in sizes.iter().zip(["m", "n", "k"]).zip(transposable.len() as u32 + 1..) {
        require(*size >= 0, position, || causes::negative_dimension(name, size))?;
    }
    Ok(())
}

/// A call's operands, in the order of its parameters.
pub fn operands(routine: Routine, [m, n, k]: [i64; 3], fields: &[[i64; 5]]) -> Result<Vec<Stored>, Refusal> {
    let [a, b, c] = std::array::from_fn(|index| {
        let [address, element, step, operation, batch_stride] = fields[index];
        Operand { address: address as u64, element, step, operation, batch_stride }
    });
    Ok(match routine {
        Routine::Gemm => {
            check_shape(&[a, b], &[m, n, k])?;
            vec![a.matrix("A", [m, k], 8)?, b.matrix("B", [k, n], 10)?, c.matrix("C", [m, n], 13)?]
        }
        Routine::Geam => {
            check_shape(&[a, b], &[m, n])?;
            vec![a.matrix("A", [m, n], 7)?, b.matrix("B", [m, n], 10)?, c.matrix("C", [m, n], 12)?]
        }
        Routine::Gemv => {
            check_shape(&[a], &[m, n])?;
            let [rows, columns] = if a.operation == 0 { [m, n] } else { [n, m] };
            // With an empty matrix it leaves `y` alone, where GEMM would scale `C`.
            let written = if columns == 0 { 0 } else { rows };
            vec![
                a.matrix("A", [rows, columns], 6)?,
                b.vector("x", columns)?,
                c.stepping_vector("y", written, 11)?,
            ]
        }
        Routine::Ger => {
            check_shape(&[], &[m, n])?;
            let (x, y) = (a.stepping_vector("x", m, 5)?, b.stepping_vector("y", n, 7)?);
            vec![x, Stored { transposed: false, ..y }, c.matrix("A", [m, n], 9)?]
        }
        Routine::Axpy | Routine::Copy | Routine::Swap | Routine::Rot | Routine::Dot => {
            vec![a.vector("x", n)?, b.vector("y", n)?]
        }
        // These treat a vector that does not step forwards as empty.
        Routine::Scal | Routine::Nrm2 | Routine::Asum | Routine::Amax | Routine::Amin => {
            vec![a.vector("x", if a.step > 0 { n } else { 0 })?]
        }
    })
}
