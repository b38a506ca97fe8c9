//! Restores the simulator's module. Static hosts offer gzip at best, which is over a third larger.
//!
//! `preprocessors/src/site/packing.rs` describes the format.

use std::cmp::Ordering;
use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// Gives nothing if the bytes are damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut whole = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?.read_to_end(&mut whole).ok()?;
    let mut rest = &whole[..];
    let mut number = || Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?) as usize);
    let code_length = number()?;
    let lengths: Vec<_> = (0..number()?).map(|_| number()).collect::<Option<_>>()?;
    let (streams_of, _) = rest.split_off(..3 * 256)?.as_chunks::<3>();
    let mut streams: Vec<_> =
        lengths.into_iter().map(|length| Some(rest.split_off(..length)?.iter())).collect::<Option<_>>()?;
    let by_next_opcode = streams.len().checked_sub(256)?;
    let mut module = Vec::with_capacity(whole.len());
    while module.len() < code_length {
        let opcode = *streams.first_mut()?.next()?;
        module.push(opcode);
        for stream in streams_of[usize::from(opcode)] {
            let choice = match usize::from(stream).cmp(&by_next_opcode) {
                Ordering::Less => 0,
                Ordering::Equal => *streams.first()?.as_slice().first()?,
                Ordering::Greater => break,
            };
            let stream = streams.get_mut(usize::from(stream) + usize::from(choice))?;
            while module.len() < code_length {
                let byte = *stream.next()?;
                module.push(byte);
                if byte < 128 {
                    break;
                }
            }
        }
    }
    module.extend(streams.first()?.as_slice());
    Some(module)
}
