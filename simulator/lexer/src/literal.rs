//! The values of literals, which `#if` and the parser must agree on.

/// The radix of an integer, and its text without the prefix that says so. `number` is in lower case.
pub fn split_radix(number: &str) -> (u32, &str) {
    match number.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if number.starts_with('0') => (8, number),
        _ => (10, number),
    }
}

/// The bytes that the text between a literal's quotes stands for.
pub fn unescape(body: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(body.len());
    let mut rest = body;
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.as_bytes());
        let Some(letter) = escape.chars().next() else { return bytes };
        rest = &escape[letter.len_utf8()..];
        match letter {
            '0'..='7' => {
                rest = escape;
                bytes.push(take_digits(&mut rest, 8, 3) as u8);
            }
            'x' => bytes.push(take_digits(&mut rest, 16, 8) as u8),
            _ => {
                let character = match letter {
                    'u' => char::from_u32(take_digits(&mut rest, 16, 4)),
                    'U' => char::from_u32(take_digits(&mut rest, 16, 8)),
                    _ => "ntrabfve".find(letter).and_then(|at| "\n\t\r\x07\x08\x0c\x0b\x1b".chars().nth(at)),
                };
                bytes.extend(character.unwrap_or(letter).encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
    }
    bytes.extend(rest.as_bytes());
    bytes
}

fn take_digits(text: &mut &str, radix: u32, most: usize) -> u32 {
    let count = text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let (digits, rest) = text.split_at(count);
    *text = rest;
    u32::from_str_radix(digits, radix).unwrap_or(0)
}
