//! The program's device variables, as the host's calls name them.

use rustc_hash::{FxHashMap, FxHashSet};
use warpsim_ir::{Base, Global, GlobalId, Location, Op, Program, Side, Space};
use warpsim_machine::Actor;

use super::errors::{Call, Error, Failure, Status};
use super::streams::DEFAULT;
use crate::{Finding, Kind, Runtime, text};

/// A call's arguments may run this many lines past its name.
const CALL_LINES: u32 = 3;

#[derive(Default)]
pub(super) struct Symbols {
    /// Those whose device address the program has asked for.
    located: FxHashSet<u64>,
    /// Whether the call at a place names the variable.
    named: FxHashMap<(Location, GlobalId), bool>,
}

pub(super) fn call(name: &str) -> Option<Call> {
    (name == "__ws_symbol").then_some(Call::new(|runtime, arguments| {
        let (_, global) = runtime.symbol_at(arguments.get(0)).ok_or_else(|| {
            Error::InvalidSymbol.because(text!(
                "the symbol must be a `__device__` or `__constant__` variable, written with no `&` and no quotes",
                "符号必须是 `__device__` 或 `__constant__` 变量，直接写变量名，不加 `&` 也不加引号",
            ))
        })?;
        if arguments.get(1) != 0 {
            return runtime.give(arguments.get(1), 8, global.size);
        }
        runtime.cuda.symbols.located.insert(arguments.get(0));
        Ok(())
    }))
}

fn is_named_at(program: &Program, global: GlobalId, call: Location) -> bool {
    let host_code = program.functions.iter().filter(|function| function.side == Side::Host);
    host_code.flat_map(|function| &function.code).any(|instruction| {
        matches!(instruction.op, Op::AddressOf { address, .. } if address.base == Base::Global(global))
            && instruction.location.file == call.file
            && (call.line..=call.line + CALL_LINES).contains(&instruction.location.line)
    })
}

impl<'a> Runtime<'a> {
    /// Each `__device__`, `__constant__` and `__managed__` variable.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (GlobalId, &'a Global)> + use<'a> {
        let globals = (0..).map(GlobalId).zip(&self.program.globals);
        globals.filter(|(_, global)| matches!(global.space, Space::Device | Space::Constant | Space::Managed))
    }

    pub(super) fn symbol_at(&self, address: u64) -> Option<(GlobalId, &'a Global)> {
        self.symbols().find(|(id, _)| self.machine.global_address(*id) == address)
    }

    /// Gives the device's variables their first values again, as a new context does.
    pub(super) fn restore_symbols(&mut self) -> Status {
        self.catch_up(DEFAULT)?;
        let order = self.next_order(DEFAULT);
        for (id, global) in self.symbols().filter(|(_, global)| global.space != Space::Managed) {
            let address = self.machine.global_address(id);
            self.machine.fill(address, 0, global.size, Actor::Stream(&order))?;
            self.upload(address, &global.bytes, &order)?;
        }
        self.synchronize_device()?;
        if let Some(initializer) = self.program.initialize_device {
            self.call(initializer, &[])?;
        }
        Ok(())
    }

    pub(super) fn forbid_stand_in(&mut self, address: u64) -> Status {
        if self.report_stand_in(address) { Err(Failure::Explained(Error::InvalidValue)) } else { Ok(()) }
    }

    /// On a card, a device variable's name in host code gives the address of a stand-in on the host.
    /// Here it gives the variable itself, so the mistake must be found from the source.
    pub(super) fn report_stand_in(&mut self, address: u64) -> bool {
        let Some(start) = self.machine.region(address).map(|region| region.start) else { return false };
        let Some((id, global)) = self.symbol_at(start) else { return false };
        let (location, symbols) = (self.machine.location(), &mut self.cuda.symbols);
        if global.space == Space::Managed || symbols.located.contains(&start) {
            return false;
        }
        if !*symbols.named.entry((location, id)).or_insert_with(|| is_named_at(self.program, id, location)) {
            return false;
        }
        let name = &global.name;
        let message = text!(
            "the host takes the address of `{name}`, which on a card is not that variable's address on the device",
            "主机取了 `{name}` 的地址，但在显卡上，这并不是该变量在设备上的地址",
        );
        self.report(Finding::new(Kind::WrongSpace, "symbol_address_on_host", location, message).help(text!(
            "copy with `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`, name the variable inside the kernel, or ask `cudaGetSymbolAddress`",
            "用 `cudaMemcpyToSymbol` 和 `cudaMemcpyFromSymbol` 复制，在核函数里直接使用这个变量，或者用 `cudaGetSymbolAddress` 取地址",
        )));
        true
    }
}
