//! Breaks a tool's paragraphs anew. Nsight Compute breaks them at 120 columns, which a page would break again halfway.

/// What fits the page's column.
const COLUMNS: usize = 80;

/// Lines that fit, and the rows of tables, stay as they are.
pub(crate) fn rewrap(report: &str) -> String {
    let (mut wrapped, mut lines) = (Vec::new(), report.lines().peekable());
    while let Some(line) = lines.next() {
        let (lead, text) = split_lead(line);
        let is_rule = text.chars().all(|character| "- ".contains(character));
        if line.len() <= COLUMNS || text.contains("  ") {
            wrapped.push(line.to_owned());
        } else if is_rule {
            wrapped.push(line.chars().take(COLUMNS).collect());
        } else {
            let (indent, mut words, mut last) =
                (" ".repeat(lead.len()), Vec::from_iter(text.split(' ')), line);
            while let Some(next) = lines.next_if(|next| last.len() > COLUMNS && split_lead(next).0 == indent)
            {
                words.extend(next.split_whitespace());
                last = next;
            }
            wrapped.extend(fill(lead, &indent, &words));
        }
    }
    wrapped.join("\n")
}

/// Parts a line's indentation, with any label such as `OPT`, from its text.
fn split_lead(line: &str) -> (&str, &str) {
    line.split_at(crate::pattern!("^ *(?:[A-Z]{3}   )?").find(line).map_or(0, |lead| lead.end()))
}

fn fill(lead: &str, indent: &str, words: &[&str]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= COLUMNS => line.extend([" ", word]),
            Some(_) => lines.push(format!("{indent}{word}")),
            None => lines.push(format!("{lead}{word}")),
        }
    }
    lines
}

#[test]
fn a_paragraph_keeps_its_words_and_a_table_its_rows() {
    let words = |count| vec!["word"; count].join(" ");
    let row = format!("Name{}Value", " ".repeat(90));
    let report = format!("{row}\nINF   {}\n      {}\n      Next.\n{}", words(22), words(3), "-".repeat(99));
    let expected =
        format!("{row}\nINF   {}\n      {}\n      Next.\n{}", words(15), words(10), "-".repeat(80));
    assert_eq!(rewrap(&report), expected);
}
