//! Names that are missing, hidden or declared twice.

use warpsim_lexer::{Diagnostic, DiagnosticKind, Span, diagnostic};

warpsim_text::catalogue! {
    diagnostic(DiagnosticKind, Span) -> Box<Diagnostic>;

    Error undeclared(name) {
        "`{name}` is not declared",
        "`{name}` 没有声明";
        "declare it before this line, in this block or one around it",
        "在这一行之前、在当前或外层代码块里声明它"
    }
    Error misspelt(name, suggestion) {
        "`{name}` is not declared",
        "`{name}` 没有声明";
        "did you mean `{suggestion}`?",
        "是不是想写 `{suggestion}`？"
    }
    Error missing_std(name) {
        "`{name}` is not declared",
        "`{name}` 没有声明";
        "write `std::{name}`",
        "请写成 `std::{name}`"
    }
    Error missing_header(name, header) {
        "`{name}` is not declared",
        "`{name}` 没有声明";
        "add `#include <{header}>`",
        "请加上 `#include <{header}>`"
    }
    Error ambiguous_member(name, first, second) {
        "`{name}` is a member of both `{first}` and `{second}`",
        "`{first}` 和 `{second}` 都有成员 `{name}`";
        "say which one you mean: `{first}::{name}`",
        "请指明是哪一个：`{first}::{name}`"
    }
    Error narrowing(from, to) {
        "braces do not allow narrowing `{from}` to `{to}`",
        "花括号不允许把 `{from}` 收窄为 `{to}`"
    }
    Error no_member(ty, name) { "`{ty}` has no member `{name}`", "`{ty}` 没有成员 `{name}`" }
    Error misspelt_member(ty, name, suggestion) {
        "`{ty}` has no member `{name}`",
        "`{ty}` 没有成员 `{name}`";
        "did you mean `{suggestion}`?",
        "是不是想写 `{suggestion}`？"
    }
    Error private_member(name, ty) {
        "`{name}` is not a public member of `{ty}`",
        "`{name}` 不是 `{ty}` 的公有成员";
        "put it after `public:`, or use a `struct`",
        "把它放到 `public:` 后面，或者改用 `struct`"
    }
    Error redefinition(name) {
        "`{name}` is already defined here",
        "`{name}` 在这里已经定义过了";
        "rename one of them; to assign to a variable, leave out the type",
        "给其中一个改名；如果只是想给变量赋值，就不要再写类型"
    }
    Error conflicting_declaration(name) {
        "this does not match the earlier declaration of `{name}`",
        "这里与 `{name}` 之前的声明不一致";
        "give both the same return type and qualifiers",
        "让两处的返回类型和限定符保持一致"
    }
    Error definition_without_declaration(name) {
        "no declaration of `{name}` matches this definition",
        "找不到与这个定义匹配的 `{name}` 声明";
        "compare the parameters and `const`",
        "对比一下参数和 `const`"
    }
    Error main_must_return_int() {
        "`main` must return `int`",
        "`main` 必须返回 `int`";
        "write `int main()`",
        "写成 `int main()`"
    }
    Error main_cannot_be(word) {
        "`main` cannot be `{word}`",
        "`main` 不能声明为 `{word}`";
        "write `int main()`",
        "写成 `int main()`"
    }
    Error not_captured(name) {
        "`{name}` belongs to the enclosing function, and is not captured",
        "`{name}` 属于外层函数，没有被捕获";
        "start the lambda with `[=]` or `[&]`",
        "让 lambda 以 `[=]` 或 `[&]` 开头"
    }
    Error this_outside_class() {
        "`this` exists only in a member function that is not `static`",
        "`this` 只能用在非静态成员函数里"
    }
    Error member_needs_object(name) {
        "`{name}` is a member, and needs an object",
        "`{name}` 是成员，要通过对象来使用"
    }
}
