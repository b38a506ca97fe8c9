//! Times child processes by the processor time that they use, which other load disturbs little.

use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;
use xshell::Cmd;

const ROUNDS: usize = 5;

pub struct Usage {
    pub processor_seconds: f64,
    pub wall_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

pub fn once(command: Cmd) -> Result<Usage> {
    let (shown, started) = (command.to_string(), Instant::now());
    let spawned = Command::from(command).stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("could not start `{shown}`"))?;
    let mut output = String::new();
    child.stdout.take().context("no pipe")?.read_to_string(&mut output)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "`{shown}` failed");
    Ok(Usage {
        processor_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        wall_seconds: started.elapsed().as_secs_f64(),
        peak_bytes: ended.rusage.maxrss,
        output,
    })
}

/// The least of each time over several runs.
pub fn best<'a>(command: impl Fn() -> Cmd<'a>) -> Result<Usage> {
    Ok(in_turn(&[&command])?.remove(0))
}

/// `best` for each command. They take turns, so that a slow spell of the machine falls on all alike.
fn in_turn<'a>(commands: &[impl Fn() -> Cmd<'a>]) -> Result<Vec<Usage>> {
    let mut least = commands.iter().map(|command| once(command())).collect::<Result<Vec<_>>>()?;
    for _ in 1..ROUNDS {
        for (least, command) in least.iter_mut().zip(commands) {
            let usage = once(command())?;
            least.processor_seconds = least.processor_seconds.min(usage.processor_seconds);
            least.wall_seconds = least.wall_seconds.min(usage.wall_seconds);
        }
    }
    Ok(least)
}

/// A program that takes a number of repetitions as its last argument, and the number to time it with.
pub type Repeated<'a, 'b> = (&'b dyn Fn() -> Cmd<'a>, u32);

/// What one repetition adds to each program.
pub fn each<const N: usize>(programs: [Repeated; N]) -> Result<[Usage; N]> {
    let runs = programs
        .iter()
        .flat_map(|&(command, count)| [0, count].map(|count| move || command().arg(count.to_string())));
    let usages = in_turn(&runs.collect::<Vec<_>>())?;
    Ok(std::array::from_fn(|index| {
        let (idle, busy, count) = (&usages[2 * index], &usages[2 * index + 1], f64::from(programs[index].1));
        Usage {
            processor_seconds: (busy.processor_seconds - idle.processor_seconds) / count,
            wall_seconds: (busy.wall_seconds - idle.wall_seconds) / count,
            peak_bytes: busy.peak_bytes,
            output: busy.output.clone(),
        }
    }))
}
