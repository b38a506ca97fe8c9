//! `check` and `predict`: questions for the reader.

use super::{Expander, note, numbers, without_paragraph};
use crate::expression;
use crate::page::Arguments;
use crate::problem::error_at;
use crate::templates::visible_text;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;
use std::ops::Range;

pub(super) fn check(page: &mut Expander, _: &mut Arguments, body: Range<usize>) -> Result<String> {
    let (question, answer) = note::two_parts(page, body, "a question", "the answer")?;
    // A <summary> holds a line of text, so anything longer goes above it.
    let is_one_paragraph = without_paragraph(&question) != question;
    let data = json!({
        "question": without_paragraph(&question),
        "is_long": !is_one_paragraph,
        "answer": answer,
        "number": page.record.count(&["check"]),
    });
    page.render("check", data)
}

#[derive(Serialize)]
struct Choice {
    label: String,
    explanation: String,
    is_correct: bool,
    /// The first number in the label.
    number: Option<f64>,
}

pub(super) fn predict(page: &mut Expander, arguments: &mut Arguments, body: Range<usize>) -> Result<String> {
    let name = arguments.word("a name, which saved answers are kept under")?;
    ensure!(
        crate::pattern!("^[a-z0-9_-]+$").is_match(&name),
        "a prediction's name is made of a-z, 0-9 and `-`"
    );
    ensure!(!page.record.predictions.contains(&name), "the page already has a prediction named `{name}`");
    page.record.predictions.push(name.clone());

    let (asked, explanation) = page.syntax.split(body);
    let is_option = |(_, line): &(usize, &str)| crate::pattern!(r"^[-*] \[[ xX]\] ").is_match(line);
    let mut starts: Vec<usize> =
        page.syntax.own_lines(asked.clone()).filter(is_option).map(|(offset, _)| offset).collect();
    starts.push(asked.end);
    let question = page.html(asked.start..starts[0]);
    ensure!(!question.is_empty(), "the prediction has no question");
    let choices = starts.windows(2).map(|pair| choice(page, pair[0]..pair[1])).collect::<Result<Vec<_>>>()?;
    let explanation = explanation.map(|range| page.html(range)).unwrap_or_default();

    let answer = arguments.read("answer", |formula| expression::number(page.project, formula))?;
    let tolerance = arguments.number::<f64>("tolerance")?.unwrap_or(0.0);
    ensure!(tolerance >= 0.0, "`tolerance` cannot be negative");
    let claimed = match answer {
        Some(answer) => Some(validate_number(answer, tolerance, &choices, &explanation)?),
        None => validate_choice(page, &choices)?,
    };
    if arguments.read("key", |formula| check_key(page, formula, claimed, tolerance))?.is_some() {
        page.record.computed_keys += 1;
    }
    let number = answer.map(|answer| {
        json!({
            "answer": answer,
            "shown": numbers::format(answer, None),
            "tolerance": tolerance,
            "unit": arguments.text("unit"),
        })
    });
    let id = format!("{}#{name}", page.page.id());
    page.render(
        "predict",
        json!({
            "name": name,
            "id": id,
            "question": question,
            "choices": choices,
            "explanation": explanation,
            "number": number,
        }),
    )
}

fn choice(page: &mut Expander, range: Range<usize>) -> Result<Choice> {
    let quote = page.syntax.own_lines(range.clone()).find(|(_, line)| line.trim_start().starts_with('>'));
    let (quote, _) =
        quote.ok_or_else(|| error_at(range.start, "the option needs an explanation below it, after `>`"))?;
    let label = page.markdown(range.start + "- [ ] ".len()..quote);
    let label = page.phrase(label.trim())?;
    let explanation = page.html(quote..range.end);
    let explanation =
        explanation.strip_prefix("<blockquote>").and_then(|rest| rest.strip_suffix("</blockquote>"));
    let explanation = explanation.filter(|explanation| !explanation.trim().is_empty());
    let misplaced =
        || error_at(quote, "an option ends with its explanation: put what follows after a line of `---`");
    let text = visible_text(&label);
    let number = crate::pattern!(r"-?\d+(?:,\d{3})*(?:\.\d+)?").find(&text);
    Ok(Choice {
        label,
        explanation: explanation.ok_or_else(misplaced)?.to_owned(),
        is_correct: !page.source.text[range.start + 2..].starts_with("[ ]"),
        number: number.and_then(|number| number.as_str().replace(',', "").parse().ok()),
    })
}

fn validate_number(answer: f64, tolerance: f64, choices: &[Choice], explanation: &str) -> Result<f64> {
    ensure!(!explanation.is_empty(), "a prediction with `answer` needs a line of `---` and an explanation");
    let is_wrong_number = |choice: &Choice| {
        !choice.is_correct && choice.number.is_some_and(|number| (number - answer).abs() > tolerance)
    };
    ensure!(
        choices.iter().all(is_wrong_number),
        "with `answer`, each option is a likely wrong number, written `- [ ] 4`"
    );
    Ok(answer)
}

/// Returns the number that the correct option gives, if it has one.
fn validate_choice(page: &mut Expander, choices: &[Choice]) -> Result<Option<f64>> {
    ensure!(
        choices.len() >= 2,
        "a prediction needs `answer=NUMBER`, or two or more options written `- [ ] ...`"
    );
    let correct: Vec<usize> = (0..choices.len()).filter(|&index| choices[index].is_correct).collect();
    ensure!(correct.len() == 1, "exactly one option must be marked `[x]`, not {}", correct.len());
    page.describe(format!("option {} of {}", correct[0] + 1, choices.len()));
    Ok(choices[correct[0]].number)
}

fn check_key(page: &Expander, formula: &str, claimed: Option<f64>, tolerance: f64) -> Result<()> {
    let computed = expression::number(page.project, formula)?;
    let claimed = claimed.context("the correct option has no number to check against `key`")?;
    ensure!(
        (computed - claimed).abs() <= tolerance + 1e-9,
        "the key is {computed}, but the quiz says {claimed}"
    );
    Ok(())
}
