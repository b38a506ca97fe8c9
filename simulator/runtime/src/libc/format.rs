//! The format language of `printf`.

/// Wider fields are cut to this, so that a bad width cannot exhaust memory.
const WIDEST: usize = 1 << 20;
/// Every digit of a double after this many is zero.
const EXACT_DIGITS: usize = 1100;

/// What a conversion takes from the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Long,
    Double,
    Pointer,
}

pub trait Values {
    /// A conversion that is refused is printed as it stands.
    fn accepts(&mut self, _conversion: &[u8]) -> bool {
        true
    }

    /// Hears of a `%` that starts no conversion. It is printed as it stands, unless the format ends there.
    fn unknown(&mut self, conversion: &[u8]);

    /// The next argument's bits. `conversion` is the text that asks for it.
    fn next(&mut self, class: Class, conversion: &[u8]) -> u64;
    /// At most `most` bytes of the string that `next` just gave the address of.
    fn string(&mut self, address: u64, most: usize) -> Vec<u8>;
}

#[derive(Default)]
struct Spec {
    left: bool,
    plus: bool,
    space: bool,
    alternate: bool,
    zero: bool,
    width: usize,
    precision: Option<usize>,
}

pub fn format(mut format: &[u8], values: &mut dyn Values) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some(percent) = format.iter().position(|&byte| byte == b'%') {
        out.extend(&format[..percent]);
        let is_modifier = |byte: &u8| b"-+ #'0123456789.*hlLqjzt".contains(byte);
        let end = percent + 2 + format[percent + 1..].iter().take_while(|byte| is_modifier(byte)).count();
        let Some(conversion) = format.get(percent..end) else {
            values.unknown(&format[percent..]);
            return out;
        };
        if values.accepts(conversion) {
            convert(conversion, values, &mut out);
        } else {
            out.extend(conversion);
        }
        format = &format[end..];
    }
    out.extend(format);
    out
}

pub fn take_number(text: &mut &[u8]) -> Option<usize> {
    let digits = text.split_off(..text.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    digits.iter().map(|digit| usize::from(digit - b'0')).reduce(|n, digit| (n * 10 + digit).min(WIDEST))
}

pub fn take_length<'t>(text: &mut &'t [u8]) -> &'t [u8] {
    text.split_off(..text.iter().take_while(|byte| b"hlLqjzt".contains(byte)).count()).unwrap_or_default()
}

/// The bytes in an integer with this length modifier.
pub fn integer_size(length: &[u8]) -> usize {
    match length {
        b"hh" => 1,
        b"h" => 2,
        b"" => 4,
        _ => 8,
    }
}

fn take_spec(text: &mut &[u8], star: &mut dyn FnMut() -> i32) -> Spec {
    let mut spec = Spec::default();
    while let [flag @ (b'-' | b'+' | b' ' | b'#' | b'0' | b'\''), rest @ ..] = text {
        spec.left |= *flag == b'-';
        spec.plus |= *flag == b'+';
        spec.space |= *flag == b' ';
        spec.alternate |= *flag == b'#';
        spec.zero |= *flag == b'0';
        *text = rest;
    }
    let mut amount = |text: &mut &[u8]| match text.strip_prefix(b"*") {
        Some(rest) => {
            *text = rest;
            star().clamp(-(WIDEST as i32), WIDEST as i32)
        }
        None => take_number(text).unwrap_or(0) as i32,
    };
    let width = amount(text);
    spec.left |= width < 0;
    spec.width = width.unsigned_abs() as usize;
    if let Some(rest) = text.strip_prefix(b".") {
        *text = rest;
        spec.precision = usize::try_from(amount(text)).ok();
    }
    spec
}

fn convert(conversion: &[u8], values: &mut dyn Values, out: &mut Vec<u8>) {
    let mut text = &conversion[1..];
    let spec = take_spec(&mut text, &mut || values.next(Class::Int, conversion) as i32);
    let size = integer_size(take_length(&mut text));
    match *text {
        [letter @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X')] => {
            let bits = values.next(if size == 8 { Class::Long } else { Class::Int }, conversion);
            spec.integer(letter, bits, size, out);
        }
        [letter @ (b'f' | b'e' | b'g' | b'a' | b'F' | b'E' | b'G' | b'A')] => {
            spec.float(letter, f64::from_bits(values.next(Class::Double, conversion)), out);
        }
        [b'c'] => spec.pad("", &[values.next(Class::Int, conversion) as u8], false, out),
        [b's'] => {
            let most = spec.precision.unwrap_or(usize::MAX);
            let string = match values.next(Class::Pointer, conversion) {
                0 if most < 6 => Vec::new(),
                0 => b"(null)".to_vec(),
                address => values.string(address, most),
            };
            spec.pad("", &string, false, out);
        }
        [b'p'] => match values.next(Class::Pointer, conversion) {
            0 => spec.pad("", b"(nil)", false, out),
            address => Spec { alternate: true, ..spec }.integer(b'x', address, 8, out),
        },
        [b'%'] => out.push(b'%'),
        _ => {
            values.unknown(conversion);
            out.extend(conversion);
        }
    }
}

impl Spec {
    fn pad(&self, prefix: &str, body: &[u8], zeros: bool, out: &mut Vec<u8>) {
        let room = self.width.saturating_sub(prefix.len() + body.len());
        let (before, inside, after) = match (self.left, zeros) {
            (true, _) => (0, 0, room),
            (false, true) => (0, room, 0),
            (false, false) => (room, 0, 0),
        };
        out.extend(std::iter::repeat_n(b' ', before));
        out.extend(prefix.bytes());
        out.extend(std::iter::repeat_n(b'0', inside));
        out.extend(body);
        out.extend(std::iter::repeat_n(b' ', after));
    }

    fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (_, _, true) => " ",
            _ => "",
        }
    }

    fn integer(&self, letter: u8, bits: u64, size: usize, out: &mut Vec<u8>) {
        let unused = 64 - 8 * size;
        let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let marked = |mark| if self.alternate && unsigned != 0 { mark } else { "" };
        let (prefix, mut digits) = match letter {
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{unsigned:o}")),
            b'x' => (marked("0x"), format!("{unsigned:x}")),
            b'X' => (marked("0X"), format!("{unsigned:X}")),
            _ => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
        };
        if unsigned == 0 && self.precision == Some(0) {
            digits.clear();
        }
        digits.insert_str(0, &"0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())));
        if letter == b'o' && self.alternate && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.pad(prefix, digits.as_bytes(), self.zero && self.precision.is_none(), out);
    }

    fn float(&self, letter: u8, value: f64, out: &mut Vec<u8>) {
        let mut prefix = self.sign(value.is_sign_negative()).to_owned();
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let mut body = if value.is_finite() {
            let (mut digits, exponent) = match letter.to_ascii_lowercase() {
                b'f' => (fixed(size, precision), String::new()),
                b'e' => with_exponent(scientific(size, precision)),
                b'g' => general(size, precision.max(1), self.alternate),
                _ => {
                    prefix.push_str("0x");
                    hexadecimal(size, self.precision)
                }
            };
            if self.alternate && !digits.contains('.') {
                digits.push('.');
            }
            digits + &exponent
        } else {
            String::from(if value.is_nan() { "nan" } else { "inf" })
        };
        if letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(&prefix, body.as_bytes(), self.zero && value.is_finite(), out);
    }
}

fn fixed(value: f64, places: usize) -> String {
    format!("{value:.*}{}", places.min(EXACT_DIGITS), "0".repeat(places.saturating_sub(EXACT_DIGITS)))
}

fn scientific(value: f64, places: usize) -> (String, i32) {
    let text = format!("{value:.*e}", places.min(EXACT_DIGITS));
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned() + &"0".repeat(places.saturating_sub(EXACT_DIGITS)), exponent.parse().unwrap_or(0))
}

fn with_exponent((digits, exponent): (String, i32)) -> (String, String) {
    (digits, format!("e{exponent:+03}"))
}

fn general(value: f64, significant: usize, keep_zeros: bool) -> (String, String) {
    let rounded = scientific(value, significant - 1);
    let (mut digits, exponent) = if (-4..significant as i32).contains(&rounded.1) {
        (fixed(value, (significant as i32 - 1 - rounded.1) as usize), String::new())
    } else {
        with_exponent(rounded)
    };
    if !keep_zeros && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    (digits, exponent)
}

fn hexadecimal(value: f64, places: Option<usize>) -> (String, String) {
    let (biased, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let exponent = if value == 0.0 { 0 } else { biased.max(1) - 1023 };
    let mut significand = u64::from(biased != 0) << 52 | fraction;
    if let Some(places @ 0..13) = places {
        let dropped = 52 - 4 * places;
        significand += (1 << (dropped - 1)) - 1 + (significand >> dropped & 1);
    }
    let mut digits = format!("{:013x}", significand & ((1 << 52) - 1));
    let length = places.unwrap_or(digits.trim_end_matches('0').len());
    digits.push_str(&"0".repeat(length.saturating_sub(digits.len())));
    let point = if length > 0 { "." } else { "" };
    (format!("{}{point}{}", significand >> 52, &digits[..length]), format!("p{exponent:+}"))
}
