//! Compresses a WASM module for `labs-unpack`.
//!
//! Much of the code differs only in its operands: which locals, constants, offsets and functions it uses. So each
//! kind of operand goes to a stream of its own, which lets LZMA find longer matches in the rest. A byte that only looks
//! like an opcode is treated the same way in both directions, so the code need not be decoded.

use anyhow::{Context, Result};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;
use wasmparser::{Parser, Payload};

/// Stream 0 has the opcodes, and everything that follows the code.
const STREAMS: usize = BY_NEXT_OPCODE as usize + 256;
/// The first of 256 streams, among which the next opcode chooses. It tells offsets, addresses and masks apart.
const BY_NEXT_OPCODE: u8 = 7;
const NO_OPERAND: u8 = u8::MAX;

/// The streams that take the opcode's operands.
fn streams_of(opcode: u8) -> [u8; 3] {
    let one = |stream| [stream, NO_OPERAND, NO_OPERAND];
    match opcode {
        // br
        0x0c => one(1),
        // br_if
        0x0d => one(2),
        // call and i64.const, whose operands predict the code around them.
        0x10 | 0x42 => one(0),
        // local.get
        0x20 => one(3),
        // local.set, local.tee
        0x21 | 0x22 => one(4),
        // Loads, then stores. Their alignment mostly follows from the opcode.
        0x28..=0x35 => [0, 5, NO_OPERAND],
        0x36..=0x3e => [0, 6, NO_OPERAND],
        // i32.const
        0x41 => one(BY_NEXT_OPCODE),
        // Vector instructions, of which most are loads and stores.
        0xfd => [0, 0, 5],
        _ => [NO_OPERAND; 3],
    }
}

/// LZMA of, in order: the length of the code; the number of streams and the length of each, all as little-endian
/// `u32`s; `streams_of` for all 256 bytes; and the streams.
pub(super) fn pack(module: &[u8]) -> Result<Vec<u8>> {
    let code_end = Parser::new(0).parse_all(module).find_map(|payload| match payload {
        Ok(Payload::CodeSectionStart { range, .. }) => Some(range.end),
        _ => None,
    });
    // The data that follows the code is mostly text, which has no operands.
    let (code, data) = module.split_at(code_end.context("the module has no code")?);
    let mut streams = split(code, *data.first().context("the module has no data")?);
    streams[0].extend(data);
    let mut whole = Vec::new();
    for number in [code.len(), STREAMS].into_iter().chain(streams.iter().map(Vec::len)) {
        whole.extend(u32::try_from(number)?.to_le_bytes());
    }
    whole.extend((0..=u8::MAX).flat_map(streams_of).chain(streams.concat()));
    // Instructions are not aligned, so a byte's position predicts nothing.
    let options =
        LzmaOptions { lc: 6, pb: 0, nice_len: 273, depth_limit: 512, ..LzmaOptions::with_preset(6) };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(whole.len() as u64))?;
    writer.write_all(&whole)?;
    Ok(writer.finish()?)
}

/// `following` is the byte after the code.
fn split(mut code: &[u8], following: u8) -> Vec<Vec<u8>> {
    let mut streams = vec![Vec::new(); STREAMS];
    while let Some(&opcode) = code.split_off_first() {
        streams[0].push(opcode);
        for stream in streams_of(opcode).into_iter().filter(|&stream| stream != NO_OPERAND) {
            // An operand is a LEB128 number, which ends with a byte under 128.
            let length = code.iter().position(|&byte| byte < 128).map_or(code.len(), |last| last + 1);
            let (operand, rest) = code.split_at(length);
            let choice =
                if stream == BY_NEXT_OPCODE { rest.first().copied().unwrap_or(following) } else { 0 };
            streams[usize::from(stream) + usize::from(choice)].extend(operand);
            code = rest;
        }
    }
    streams
}
