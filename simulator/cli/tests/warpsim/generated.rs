//! Generated expressions and control flow, judged by an independent evaluation.

use fastrand::Rng;

use crate::cases::run;

#[derive(Clone, Copy, PartialEq)]
struct Integer {
    name: &'static str,
    bits: u32,
    signed: bool,
}

const INTEGERS: [Integer; 8] = [
    Integer { name: "int", bits: 32, signed: true },
    Integer { name: "unsigned", bits: 32, signed: false },
    Integer { name: "signed char", bits: 8, signed: true },
    Integer { name: "unsigned char", bits: 8, signed: false },
    Integer { name: "short", bits: 16, signed: true },
    Integer { name: "unsigned short", bits: 16, signed: false },
    Integer { name: "long long", bits: 64, signed: true },
    Integer { name: "unsigned long", bits: 64, signed: false },
];
const INT: Integer = INTEGERS[0];
const LANES: usize = 40;

impl Integer {
    fn wrap(self, value: i128) -> i128 {
        let low = value.rem_euclid(1 << self.bits);
        if self.signed && low >> (self.bits - 1) == 1 { low - (1 << self.bits) } else { low }
    }

    fn promoted(self) -> Self {
        if self.bits < 32 { INT } else { self }
    }

    fn common(self, other: Self) -> Self {
        [self.promoted(), other.promoted()].into_iter().max_by_key(|ty| (ty.bits, !ty.signed)).unwrap()
    }
}

/// An expression's text and type, with the value that C gives it in each lane.
struct Term {
    text: String,
    ty: Integer,
    values: [i128; LANES],
}

fn term(text: String, ty: Integer, value: impl Fn(usize) -> i128) -> Term {
    Term { text, ty, values: std::array::from_fn(|lane| ty.wrap(value(lane))) }
}

fn expression(rng: &mut Rng, depth: u32) -> Term {
    let ty = rng.choice(INTEGERS).unwrap();
    if depth == 0 {
        // Without the lane it is a constant, which the compiler folds instead.
        let (start, step) =
            (rng.u64(..) >> rng.u32(..64), rng.choice([0, 1, 0x9E37_79B9_7F4A_7C15u64]).unwrap());
        let lane = if step == 0 { String::new() } else { format!(" + t * {step}ull") };
        return term(format!("({})({start}ull{lane})", ty.name), ty, |t| {
            i128::from(start) + t as i128 * i128::from(step)
        });
    }
    let (a, b) = (expression(rng, depth - 1), expression(rng, depth - 1));
    let (common, x, y) = (a.ty.common(b.ty), &a.text, &b.text);
    let pair = |t: usize| (common.wrap(a.values[t]), common.wrap(b.values[t]));
    let binary = |op: &str, ty, apply: fn(i128, i128) -> i128| {
        term(format!("({x} {op} {y})"), ty, |t| apply(pair(t).0, pair(t).1))
    };
    let divisor = |t: usize| (b.values[t] & 63) + 2;
    match rng.u32(..16) {
        0 => binary("+", common, |a, b| a + b),
        1 => binary("-", common, |a, b| a - b),
        2 => binary("*", common, i128::wrapping_mul),
        3 => binary("^", common, |a, b| a ^ b),
        4 => binary("|", common, |a, b| a | b),
        5 => binary("<", INT, |a, b| (a < b).into()),
        6 => binary(">=", INT, |a, b| (a >= b).into()),
        7 => binary("&&", INT, |a, b| (a != 0 && b != 0).into()),
        8 => term(format!("({x} / (({y} & 63) + 2))"), common, |t| pair(t).0 / divisor(t)),
        9 => term(format!("({x} % (({y} & 63) + 2))"), common, |t| pair(t).0 % divisor(t)),
        10 => term(format!("({x} << ({y} & 31))"), a.ty.promoted(), |t| a.values[t] << (b.values[t] & 31)),
        11 => term(format!("({x} >> ({y} & 31))"), a.ty.promoted(), |t| a.values[t] >> (b.values[t] & 31)),
        12 => {
            term(format!("(t % 3 ? {x} : {y})"), common, |t| if t % 3 == 0 { pair(t).1 } else { pair(t).0 })
        }
        13 => term(format!("(-{x})"), a.ty.promoted(), |t| -a.values[t]),
        14 => term(format!("(~{x})"), a.ty.promoted(), |t| !a.values[t]),
        _ => term(format!("({}){x}", ty.name), ty, |t| a.values[t]),
    }
}

/// Runs `long long f(unsigned t)` with this body in each lane, on the device and on the host.
fn assert_lanes(body: &str, wanted: impl Fn(usize) -> i64) {
    let source = format!(
        r#"__host__ __device__ long long f(unsigned t) {{ {body} }}
        __global__ void k(long long *out) {{ out[threadIdx.x] = f(threadIdx.x); }}
        int main() {{
            long long *out;
            cudaMallocManaged(&out, {LANES} * sizeof *out);
            k<<<1, {LANES}>>>(out);
            cudaDeviceSynchronize();
            for (int t = 0; t < {LANES}; t++) printf("%lld %lld\n", out[t], f(t));
        }}"#
    );
    let wanted: String = (0..LANES).map(|t| format!("{0} {0}\n", wanted(t))).collect();
    let ran = run(&source);
    assert_eq!(ran.stdout, wanted, "{body}\n{}", ran.report.render_findings(false));
}

#[test]
fn generated_expressions_follow_the_rules_of_c() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let terms: Vec<_> = (0..12).map(|_| expression(&mut rng, 4)).collect();
        let steps: String =
            terms.iter().map(|term| format!("h = h * 31 + (unsigned long long){};\n", term.text)).collect();
        let hash = |t: usize| {
            terms.iter().fold(0i64, |hash, term| hash.wrapping_mul(31).wrapping_add(term.values[t] as i64))
        };
        assert_lanes(&format!("unsigned long long h = 0;\n{steps} return h;"), hash);
    }
}

/// Statements over `unsigned v[3]`, spelt as plain variables, that lanes run differently.
enum Step {
    Mix(usize, usize, u32),
    Swap(usize, usize),
    If(usize, Vec<Step>, Vec<Step>),
    Loop(usize, Vec<Step>),
    Switch(usize, [Vec<Step>; 2]),
    Leave(usize, Leave),
}

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    Break,
    Continue,
    Return,
}

fn steps(rng: &mut Rng, depth: u32, in_loop: bool) -> Vec<Step> {
    let step = |_| {
        let (a, b) = (rng.usize(..3), rng.usize(..3));
        match rng.u32(..if depth == 0 { 4 } else { 8 }) {
            0 | 1 => Step::Mix(a, b, rng.u32(..)),
            2 => Step::Swap(a, b),
            3 => Step::Leave(
                a,
                if in_loop { [Leave::Break, Leave::Continue, Leave::Return][b] } else { Leave::Return },
            ),
            4 => Step::If(a, steps(rng, depth - 1, in_loop), steps(rng, depth - 1, in_loop)),
            5 => Step::Switch(a, [steps(rng, depth - 1, in_loop), steps(rng, depth - 1, in_loop)]),
            _ => Step::Loop(a, steps(rng, depth - 1, true)),
        }
    };
    (0..3).map(step).collect()
}

const RESULT: &str = "return v0 ^ v1 * 3 ^ v2 * 5;";

fn spell(steps: &[Step]) -> String {
    let one = |step: &Step| match step {
        Step::Mix(a, b, salt) => format!("v{a} += (v{b} >> 3) * 7 + {salt}u;"),
        Step::Swap(a, b) => format!("{{ unsigned *p = &v{a}, old = *p; *p = v{b}; v{b} = old; }}"),
        Step::If(a, then, otherwise) => {
            format!("if (v{a} & 4) {{ {} }} else {{ {} }}", spell(then), spell(otherwise))
        }
        Step::Loop(a, body) => format!("for (unsigned n = v{a} % 4; n > 0; n--) {{ {} }}", spell(body)),
        Step::Switch(a, [first, second]) => {
            format!("switch (v{a} % 3) {{ case 0: {} case 2: {} }}", spell(first), spell(second))
        }
        Step::Leave(a, Leave::Break) => format!("if (v{a} % 5 == 0) break;"),
        Step::Leave(a, Leave::Continue) => format!("if (v{a} % 5 == 0) continue;"),
        Step::Leave(a, Leave::Return) => format!("if (v{a} % 5 == 0) {RESULT}"),
    };
    steps.iter().map(one).collect::<Vec<_>>().join("\n")
}

fn interpret(steps: &[Step], v: &mut [u32; 3]) -> Result<(), Leave> {
    for step in steps {
        match *step {
            Step::Mix(a, b, salt) => v[a] = v[a].wrapping_add((v[b] >> 3).wrapping_mul(7)).wrapping_add(salt),
            Step::Swap(a, b) => v.swap(a, b),
            Step::If(a, ref then, ref otherwise) => {
                interpret(if v[a] & 4 != 0 { then } else { otherwise }, v)?
            }
            Step::Loop(a, ref body) => {
                for _ in 0..v[a] % 4 {
                    match interpret(body, v) {
                        Err(Leave::Break) => break,
                        Err(Leave::Return) => return Err(Leave::Return),
                        _ => {}
                    }
                }
            }
            Step::Switch(a, ref cases) => {
                let first = [0, 2, 1][v[a] as usize % 3];
                cases[first..]
                    .iter()
                    .try_for_each(|case| interpret(case, v))
                    .or_else(|leave| if leave == Leave::Break { Ok(()) } else { Err(leave) })?;
            }
            Step::Leave(a, leave) if v[a].is_multiple_of(5) => return Err(leave),
            Step::Leave(..) => {}
        }
    }
    Ok(())
}

#[test]
fn generated_control_flow_gives_each_lane_its_own_path() {
    for seed in 0..60 {
        let steps = steps(&mut Rng::with_seed(seed), 3, false);
        assert_lanes(
            &format!("unsigned v0 = t, v1 = t * t + 1, v2 = 77 - t;\n{}\n{RESULT}", spell(&steps)),
            |t| {
                let mut v = [t as u32, (t * t + 1) as u32, 77 - t as u32];
                let _ = interpret(&steps, &mut v);
                i64::from(v[0] ^ v[1].wrapping_mul(3) ^ v[2].wrapping_mul(5))
            },
        );
    }
}
