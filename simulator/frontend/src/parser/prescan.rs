//! Skims a class for the names of its members, since a member function may use one declared further down.

use warpsim_lexer::TokenKind;

use super::Parser;
use super::names::NameKind;
use super::specifiers::is_type_word;
use crate::intern::Name;

/// How far the skim is through one member's declaration.
#[derive(Default)]
struct Member {
    is_template: bool,
    is_typedef: bool,
    angles: usize,
    /// In its parameters, initialiser or bases, where names are only used.
    is_past_name: bool,
}

impl Member {
    fn step(&mut self, previous: Name, text: Name) {
        match text {
            ";" => *self = Self::default(),
            "}" => *self = Self { is_typedef: self.is_typedef, ..Self::default() },
            ":" if matches!(previous, "public" | "protected" | "private") => {}
            "template" => self.is_template = true,
            "typedef" => self.is_typedef = true,
            "<" => self.angles += 1,
            ">" | ">>" | ">>>" => self.angles = self.angles.saturating_sub(text.len()),
            "(" | "=" | ":" if self.angles == 0 => self.is_past_name = true,
            "operator" | "friend" | "using" => self.is_past_name = true,
            _ => {}
        }
    }
}

impl Parser<'_> {
    /// Just inside the class's opening brace.
    pub(super) fn prescan_members(&mut self, class: Name) {
        let (mut depth, mut member) = (0usize, Member::default());
        for at in 0.. {
            let lexeme = self.lexeme(at);
            match lexeme.text {
                _ if lexeme.kind == TokenKind::End => return,
                "}" if depth == 0 => return,
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            if depth > 0 {
                continue;
            }
            if lexeme.is_name
                && at > 0
                && lexeme.text != class
                && let Some(kind) = self.declared_kind(at, &member)
            {
                self.names.predeclare(lexeme.text, kind);
            }
            member.step(self.ahead(at.saturating_sub(1)), lexeme.text);
        }
    }

    /// What the name `at` tokens ahead is declared to be, if this is its declaration.
    fn declared_kind(&self, at: usize, member: &Member) -> Option<NameKind> {
        let (previous, next) = (self.lexeme(at - 1), self.ahead(at + 1));
        let follows_type = previous.is_name
            || is_type_word(previous.text)
            || matches!(previous.text, "auto" | "*" | "&" | ">" | ">>" | "}");
        let is_declarator = match next {
            ";" | "," | "[" | "=" => follows_type || previous.text == ",",
            "(" | "{" => follows_type && previous.text != "}",
            _ => false,
        };
        match previous.text {
            "struct" | "class" | "union" | "enum" => matches!(next, "{" | ":").then_some(NameKind::Type),
            ">" | ">>" if self.ahead(at) == "requires" => None,
            "using" => (next == "=").then_some(NameKind::Type),
            _ if member.is_typedef => (next == ";").then_some(NameKind::Type),
            _ if !is_declarator || member.is_past_name || member.angles > 0 => None,
            _ => Some(if member.is_template { NameKind::ValueTemplate } else { NameKind::Value }),
        }
    }
}
