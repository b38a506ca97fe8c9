//! Fuzzes the front end with damaged copies of the test programs. `FUZZ_ROUNDS` makes the run longer.

use fastrand::Rng;
use warpsim::{Options, Status};

use crate::cases::sources;

/// Words, single marks and the gaps between them.
fn pieces(text: &str) -> Vec<String> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    text.as_bytes()
        .chunk_by(|a, b| is_word(a) && is_word(b))
        .map(|piece| String::from_utf8_lossy(piece).into_owned())
        .collect()
}

fn damage(rng: &mut Rng, program: &mut Vec<String>, donor: &[String]) {
    let (at, from) = (rng.usize(..program.len()), rng.usize(..donor.len()));
    let is_word = |piece: &&String| piece.starts_with(char::is_alphanumeric);
    match rng.u32(..6) {
        0 => drop(program.drain(at..program.len().min(at + rng.usize(1..6)))),
        1 => drop(program.splice(at..at, donor[from..].iter().take(rng.usize(1..12)).cloned())),
        2 => {
            program[at] = rng
                .choice(["-1", "0", "1.5f", "1ull << 62", "{}", "void", "auto", "&", "*", "nullptr", "[]"])
                .unwrap()
                .into()
        }
        // Swapping a word for a nearby one mostly still parses, and so reaches the later stages.
        _ => {
            let word = program[at.saturating_sub(rng.usize(..80))..].iter().find(is_word).cloned();
            if let Some((word, target)) = word.zip(program[at..].iter().position(|piece| is_word(&piece))) {
                program[at + target] = word;
            }
        }
    }
}

#[test]
fn damaged_programs_get_an_answer_and_no_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let files = ["language", "conformance/programs"].into_iter().flat_map(sources);
    let programs: Vec<_> = files.map(|file| pieces(&std::fs::read_to_string(file).unwrap())).collect();
    let mut faults = Vec::new();
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let mut program = rng.choice(&programs).unwrap().clone();
        for _ in 0..rng.u32(1..4) {
            let donor = rng.choice(&programs).unwrap();
            damage(&mut rng, &mut program, donor);
        }
        let report = warpsim::check("case.cu", program.concat().as_bytes(), &Options::default());
        if report.status != Status::Finished && report.findings.is_empty() {
            faults.push(format!("seed {seed}: {:?} with no finding", report.status));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
