//! How well an argument converts to a parameter, for choosing among overloads.

use std::cmp::Ordering;

use super::overloads::{Call, Resolution};
use super::{Callable, Checker, tolerate};
use crate::Result;
use crate::syntax::ObjectKind;
use crate::tree::{Category, Expr, ExprKind, FunctionId};
use crate::types::{Kind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Braces to `std::initializer_list`, which beats every other reading of them.
    List,
    Exact,
    Promotion,
    Conversion,
    User,
    Ellipsis,
}

/// Lower is better throughout.
#[derive(Clone, Copy, Debug)]
pub struct Rank {
    pub tier: Tier,
    /// Orders conversions within a tier: steps to a base class, added qualifiers, and so on.
    detail: u8,
    /// For a reference: whether an rvalue went to `const T&`, and how many qualifiers it has.
    binding: Option<(bool, u8)>,
    /// What a user conversion produced; two of them compare only if that is the same.
    through: Option<Kind>,
}

// The details of pointer conversions, after those to a base class.
const FARTHEST_BASE: u8 = 30;
const LITERAL_TO_CHAR_POINTER: u8 = 99;
const TO_VOID_POINTER: u8 = 100;
const POINTER_TO_BOOL: u8 = 200;
/// `false` and `'\0'` stopped being null pointers in C++11, but old code relies on them.
const FALSE_TO_POINTER: u8 = 250;
/// No conversion in C++, but kernels are passed to the runtime this way.
const FUNCTION_TO_VOID_POINTER: u8 = 250;

impl Rank {
    pub const fn of(tier: Tier) -> Self {
        Self::detailed(tier, 0)
    }

    const fn detailed(tier: Tier, detail: u8) -> Self {
        Self { tier, detail, binding: None, through: None }
    }

    pub fn through_bases(self, steps: u8) -> Self {
        if steps == 0 { self } else { Self { tier: Tier::Conversion, detail: steps, ..self } }
    }

    pub fn compare(self, other: Self) -> Ordering {
        if self.tier == other.tier && self.through != other.through {
            return Ordering::Equal;
        }
        let bindings = self.binding.zip(other.binding).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
        (self.tier, self.detail).cmp(&(other.tier, other.detail)).then(bindings)
    }
}

/// Whether `to` is `from` with qualifiers safely added at any level of pointer.
fn adds_qualifiers(from: Type, to: Type) -> bool {
    to.qualifiers.contains(from.qualifiers)
        && match (from.kind, to.kind) {
            (Kind::Pointer(a), Kind::Pointer(b)) => {
                a == b || (to.qualifiers.is_const && adds_qualifiers(*a, *b))
            }
            _ => from.unqualified() == to.unqualified(),
        }
}

impl Checker<'_> {
    /// Steps of inheritance from one class to another; 0 for the same type.
    pub(super) fn steps_to_base(&mut self, from: Type, to: Type) -> Result<Option<u8>> {
        if from.unqualified() == to.unqualified() {
            return Ok(Some(0));
        }
        let (Some(class), Some(base)) = (from.class(), to.class()) else { return Ok(None) };
        tolerate(self.instantiate_class(class, self.context.site))?;
        Ok(self.base_offset(class, base).map(|(_, steps)| steps))
    }

    pub(super) fn rank(&mut self, argument: &Expr, to: Type, allow_user: bool) -> Result<Option<Rank>> {
        self.stack.check(argument.span)?;
        if to.is_reference() {
            return self.rank_binding(argument, to, allow_user);
        }
        match &argument.kind {
            ExprKind::Braces(elements) => return self.rank_braces(elements, argument, to, allow_user),
            ExprKind::Designated(..) => return Ok(None),
            ExprKind::Overloads(set) if to.class().is_none() => {
                let Some(function) = self.pick_function(set, to.target(), argument.span)? else {
                    return Ok(None);
                };
                let picked =
                    tolerate(self.unevaluated(|checker| checker.picked_value(set, function, argument.span)))?;
                return picked.map_or(Ok(None), |picked| self.rank_standard(&picked, to));
            }
            _ => {}
        }
        if let Some(function) = self.lambda_function(argument).filter(|_| to.is_pointer()) {
            return Ok(self.rank(&function, to, false)?.map(|rank| Rank::detailed(Tier::User, rank.detail)));
        }
        if argument.ty.class().is_none() && to.class().is_none() {
            return self.rank_standard(argument, to);
        }
        match self.steps_to_base(argument.ty, to)? {
            Some(0) => Ok(Some(Rank::of(Tier::Exact))),
            Some(steps) => Ok(Some(Rank::detailed(Tier::Conversion, steps))),
            None if allow_user => Ok(self.user_conversion(argument, to, false)?.map(|(function, second)| {
                let through = Some(if to.class().is_some() {
                    to.kind
                } else {
                    self.functions[function.0].signature.returns.kind
                });
                Rank { tier: Tier::User, detail: second.tier as u8, binding: None, through }
            })),
            None => Ok(None),
        }
    }

    pub(super) fn rank_standard(&mut self, argument: &Expr, to: Type) -> Result<Option<Rank>> {
        let from = argument.ty.decayed();
        let widens = match from.kind {
            Kind::Float => to.kind == Kind::Double,
            Kind::Enum(enumeration) if enumeration.promoted.kind == to.kind => true,
            _ => from.promoted().kind == to.kind,
        };
        Ok(Some(match (from.kind, to.kind) {
            (Kind::Void, _) => return Ok(None),
            (a, b) if a == b => Rank::of(Tier::Exact),
            _ if from.is_arithmetic() && widens => {
                Rank::detailed(Tier::Promotion, u8::from(from.promoted().kind == to.kind))
            }
            _ if from.is_arithmetic() && to.is_arithmetic() && !to.is_enum() => Rank::of(Tier::Conversion),
            _ if (to.is_pointer() || to.is_member_pointer()) && argument.is_null_constant() => {
                Rank::detailed(
                    Tier::Conversion,
                    if matches!(from.kind, Kind::Bool | Kind::Char) { FALSE_TO_POINTER } else { 0 },
                )
            }
            (Kind::MemberPointer(base, a), Kind::MemberPointer(class, b))
                if a == b || a.adds_noexcept_to(*b) || (!a.is_function() && adds_qualifiers(*a, *b)) =>
            {
                return Ok(self
                    .base_offset(class, base)
                    .map(|(_, steps)| Rank::detailed(Tier::Conversion, steps)));
            }
            (Kind::Pointer(_) | Kind::MemberPointer(..), Kind::Bool) => {
                Rank::detailed(Tier::Conversion, POINTER_TO_BOOL)
            }
            (Kind::Pointer(a), Kind::Pointer(b)) => {
                let added = b.qualifiers.without(a.qualifiers).count();
                if adds_qualifiers(*a, *b) || a.adds_noexcept_to(*b) {
                    Rank::detailed(Tier::Exact, added.max(1))
                } else if matches!(argument.kind, ExprKind::String(_)) && b.kind == Kind::Char {
                    // Ill-formed since C++11, but nvcc only warns and old books rely on it.
                    Rank::detailed(Tier::Conversion, LITERAL_TO_CHAR_POINTER)
                } else if !b.qualifiers.contains(a.qualifiers) {
                    return Ok(None);
                } else if b.is_void() && a.is_function() {
                    if self.context.unevaluated && self.context.function.is_none() {
                        return Ok(None);
                    }
                    Rank::detailed(Tier::Conversion, FUNCTION_TO_VOID_POINTER + added)
                } else if b.is_void() {
                    Rank::detailed(Tier::Conversion, TO_VOID_POINTER + added)
                } else {
                    // Each step outweighs both qualifiers.
                    let detail = |steps: u8| steps.min(FARTHEST_BASE) * 3 + added;
                    return Ok(self
                        .steps_to_base(*a, *b)?
                        .map(|steps| Rank::detailed(Tier::Conversion, detail(steps))));
                }
            }
            _ => return Ok(None),
        }))
    }

    fn rank_binding(&mut self, argument: &Expr, to: Type, allow_user: bool) -> Result<Option<Rank>> {
        let (target, wants_lvalue) = (to.referred(), matches!(to.kind, Kind::Reference(_)));
        let takes_rvalue = !wants_lvalue || (target.qualifiers.is_const && !target.qualifiers.is_volatile);
        let binding = |is_rvalue: bool| Some((is_rvalue && wants_lvalue, target.qualifiers.count()));
        if let ExprKind::Overloads(set) = &argument.kind
            && target.is_function()
        {
            return Ok(self.pick_function(set, Some(target), argument.span)?.map(|_| Rank::of(Tier::Exact)));
        }
        if argument.ty.adds_noexcept_to(target) {
            return Ok(Some(Rank::detailed(Tier::Exact, 1)));
        }
        if !argument.is_untyped()
            && let Some(steps) = self.steps_to_base(argument.ty, target)?
        {
            let is_lvalue = argument.category == Category::Lvalue;
            let is_bits = matches!(argument.kind, ExprKind::Bits { .. });
            let binds = target.qualifiers.contains(argument.ty.qualifiers)
                && if is_lvalue && !is_bits { wants_lvalue || target.is_function() } else { takes_rvalue };
            let tier = if steps == 0 { Tier::Exact } else { Tier::Conversion };
            return Ok(binds.then_some(Rank {
                tier,
                detail: steps,
                binding: binding(!is_lvalue),
                through: None,
            }));
        }
        if !takes_rvalue {
            let converts = allow_user
                && argument.ty.class().is_some()
                && self.conversion_function(argument, to, false)?.is_some();
            return Ok(converts.then_some(Rank::of(Tier::User)));
        }
        Ok(self
            .rank(argument, target.unqualified(), allow_user)?
            .map(|rank| Rank { binding: binding(true), ..rank }))
    }

    fn rank_braces(
        &mut self,
        elements: &[Expr],
        braces: &Expr,
        to: Type,
        allow_user: bool,
    ) -> Result<Option<Rank>> {
        if let Some(element) = self.initializer_list_element(to) {
            let mut worst = Tier::Exact;
            for value in elements {
                let Some(rank) = self.rank(value, element, true)? else { return Ok(None) };
                worst = worst.max(rank.tier);
            }
            return Ok(Some(Rank::detailed(Tier::List, worst as u8)));
        }
        match elements {
            [] if !to.is_compound() => Ok(Some(Rank::of(Tier::Exact))),
            [only] if !only.is_untyped() && (!to.is_compound() || only.ty.kind == to.kind) => {
                self.rank(only, to, allow_user)
            }
            _ if to.is_compound() && allow_user => {
                let trial =
                    self.unevaluated(|checker| checker.list_initialize(to, elements.to_vec(), braces.span));
                Ok(tolerate(trial)?.map(|_| Rank { through: Some(to.kind), ..Rank::of(Tier::User) }))
            }
            _ => Ok(None),
        }
    }

    /// The object of a member call binds like a reference, except that an rvalue needs no `const`.
    pub(super) fn rank_object(&self, object: &Expr, function: FunctionId) -> Option<Rank> {
        let Some(this) = self.functions[function.0].this else { return Some(Rank::of(Tier::Exact)) };
        let (wanted, is_rvalue) = (self.functions[function.0].object, object.category != Category::Lvalue);
        let fits = match wanted {
            ObjectKind::Any => true,
            ObjectKind::Lvalue => !is_rvalue || this.is_const,
            ObjectKind::Rvalue => is_rvalue,
        };
        (fits && this.contains(object.ty.qualifiers)).then_some(Rank {
            binding: Some((is_rvalue && wanted != ObjectKind::Rvalue, this.count())),
            ..Rank::of(Tier::Exact)
        })
    }

    /// The constructor or conversion function that turns `argument` into `to`, and how well its result fits.
    pub(super) fn user_conversion(
        &mut self,
        argument: &Expr,
        to: Type,
        explicit: bool,
    ) -> Result<Option<(FunctionId, Rank)>> {
        if let Some(class) = to.class()
            && tolerate(self.complete(to, argument.span))?.is_some()
        {
            let mut constructors = self.classes[class.0].constructors.clone();
            constructors.retain(|&constructor| !self.is_explicit(constructor));
            let call = Call {
                allow_user: false,
                ..Call::free(&constructors, std::slice::from_ref(argument), argument.span)
            };
            if let Resolution::Chosen(constructor) = self.resolve(&call)? {
                // The two compete on how well each takes the argument.
                let conversion =
                    self.conversion_function(argument, to, explicit)?.filter(|&(function, _)| {
                        self.rank_object(argument, function)
                            .is_some_and(|rank| rank.compare(constructor.ranks[0]).is_lt())
                    });
                return Ok(conversion.or(Some((constructor.function, Rank::of(Tier::Exact)))));
            }
        }
        self.conversion_function(argument, to, explicit)
    }

    /// Those that `object` may call. A template counts only where there is a type `to` deduce from.
    pub(super) fn conversion_functions(
        &mut self,
        object: &Expr,
        to: Option<Type>,
        explicit: bool,
    ) -> Result<Vec<FunctionId>> {
        let Some(class) = object.ty.class() else { return Ok(Vec::new()) };
        tolerate(self.instantiate_class(class, object.span))?;
        let mut functions = Vec::new();
        for base in self.lineage(class) {
            for callable in self.classes[base.0].conversions.clone() {
                functions.extend(match (callable, to) {
                    _ if !explicit && self.is_explicit(callable) => None,
                    (Callable::Template(template), Some(to)) => {
                        self.deduce_conversion(template, to, object.span)?
                    }
                    _ => callable.function(),
                });
            }
        }
        functions.retain(|&function| self.rank_object(object, function).is_some());
        tiny_sort::stable::sort_by_key(&mut functions, |function| {
            let function = &self.functions[function.0];
            (function.origin.is_some(), function.this.unwrap_or_default().count())
        });
        Ok(functions)
    }

    pub(super) fn conversion_function(
        &mut self,
        argument: &Expr,
        to: Type,
        explicit: bool,
    ) -> Result<Option<(FunctionId, Rank)>> {
        let mut best: Option<(FunctionId, Rank)> = None;
        for function in self.conversion_functions(argument, Some(to), explicit)? {
            let returns = self.signature(function, argument.span)?.returns;
            let Some(rank) = self.rank(&Expr::placeholder(returns, argument.span), to, false)? else {
                continue;
            };
            let fits = !self.functions[function.0].specifiers.is_explicit || rank.tier == Tier::Exact;
            if fits && best.is_none_or(|(_, other)| rank.compare(other).is_lt()) {
                best = Some((function, rank));
            }
        }
        Ok(best)
    }
}
