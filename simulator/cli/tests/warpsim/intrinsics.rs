//! Holds the headers' declarations against the table of intrinsics.

use std::fmt::Write;

use warpsim_frontend::{Limits, Options, compile};
use warpsim_ir::{Cache, Intrinsic, Op, Program, Scalar, Scope, Side};

use crate::cases::path;

pub fn kernel_with(body: &str) -> Program {
    let source =
        format!("#include <cuda_fp8.h>\n#include <mma.h>\n__global__ void k(char *out) {{\n{body}}}\n");
    let includes = &warpsim_lexer::NoIncludes;
    let options = Options {
        flags: Default::default(),
        defines: Vec::new(),
        includes,
        architecture: 90,
        cancelled: &Default::default(),
        limits: Limits::default(),
    };
    let compilation =
        compile(&[warpsim_frontend::SourceText { name: "case.cu", bytes: source.as_bytes() }], &options);
    compilation.program.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics))
}

fn operations(program: &Program) -> impl Iterator<Item = &Op> {
    let kernel = program.functions.iter().find(|function| function.kernel.is_some()).unwrap();
    kernel.code.iter().map(|instruction| &instruction.op)
}

/// A literal zero also serves as a null pointer.
fn zero(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::U32 => "0u",
        Scalar::I64 => "0ll",
        Scalar::U64 => "0ull",
        Scalar::F32 => "0.f",
        Scalar::F64 => "0.",
        _ => "0",
    }
}

#[test]
fn every_entry_is_declared_with_its_signature() {
    let mut wanted = Intrinsic::declared();
    wanted
        .retain(|intrinsic| intrinsic.runs_on(Side::Device) && !matches!(intrinsic, Intrinsic::CacheHint(_)));
    let mut body = String::new();
    for entry in wanted.iter().map(|intrinsic| intrinsic.entry()) {
        let arguments: Vec<_> = entry.parameters.iter().map(|&scalar| zero(scalar)).collect();
        let call = format!("{}({})", entry.name, arguments.join(", "));
        let store =
            if entry.results.is_empty() { String::new() } else { format!("*(decltype({call}) *)out = ") };
        writeln!(body, "{store}{call};").unwrap();
    }
    let program = kernel_with(&body);
    let found: Vec<_> = operations(&program).filter_map(Op::intrinsic).collect();
    let missing: Vec<_> = wanted.iter().filter(|intrinsic| !found.contains(intrinsic)).collect();
    assert!(missing.is_empty(), "no declaration resolves to {missing:?}");
    assert!(program.externals.iter().all(|external| external.side == Side::Host));
}

#[test]
fn every_declaration_has_an_entry() {
    let header = std::fs::read_to_string(path("../frontend/include/warpsim/intrinsics.h")).unwrap();
    let names: Vec<_> = Intrinsic::declared().into_iter().map(|intrinsic| intrinsic.entry().name).collect();
    for line in header.lines().filter(|line| line.contains("__device__") && !line.contains("__ws_atomic_")) {
        let Some(start) = line.find("__ws_") else { continue };
        let name = line[start..].split('(').next().unwrap();
        assert!(names.iter().any(|known| known == name), "{name} is not in the table");
    }
}

#[test]
fn headers_keep_what_an_operation_costs() {
    let program = kernel_with(
        "float *f = (float *)out; half2 *h = (half2 *)out;
         f[0] = __expf(__ldg(f + 1)) + expf(f[2]);
         h[0] = __hfma2(h[1], h[2], h[3]);
         atomicMax_block((unsigned *)out, 1);",
    );
    let found: Vec<_> = operations(&program).filter_map(Op::intrinsic).collect();
    let names: Vec<_> = found.iter().map(|intrinsic| intrinsic.entry().name).collect();
    assert_eq!(names, ["__expf", "expf", "__ws_half_fma2", "__ws_atomic_max_block"]);
    let Intrinsic::Atomic(atomic) = found[3] else { panic!("{found:?}") };
    assert_eq!((atomic.number.scalar(), atomic.scope), (Scalar::U32, Scope::Block));
    let read_only = |op: &&Op| matches!(op, Op::Load { from, .. } if from.cache == Cache::ReadOnly);
    assert_eq!(operations(&program).filter(read_only).count(), 1);
}
