//! Types, constants and templates that do not make sense.

use warpsim_lexer::{Diagnostic, DiagnosticKind, Span, diagnostic};

warpsim_text::catalogue! {
    diagnostic(DiagnosticKind, Span) -> Box<Diagnostic>;

    Error not_a_type(name) { "`{name}` is not a type", "`{name}` 不是类型" }
    Error not_a_class(ty) { "`{ty}` is not a class", "`{ty}` 不是类" }
    Error not_a_scope(name) { "`{name}` is not a namespace or a class", "`{name}` 不是命名空间或类" }
    Error not_a_template(name) { "`{name}` is not a template", "`{name}` 不是模板" }
    Error type_as_value() {
        "this is a type, but a value is needed",
        "这里需要一个值，写的却是类型";
        "leave out the types when you call a function",
        "调用函数时不要写参数的类型"
    }
    Error invalid_type() { "this type is not allowed here", "这里不能使用这个类型" }
    Error incomplete_type(ty) {
        "the size of `{ty}` is not known here",
        "这里还不知道 `{ty}` 的大小";
        "define the type, or give the array a size, before this",
        "先定义这个类型，或者给出数组的大小"
    }
    Error array_size_not_constant() {
        "this array's size must be known when compiling",
        "这个数组的大小必须在编译时确定";
        "use a `constexpr` value or a `#define`",
        "请使用 `constexpr` 常量或 `#define`"
    }
    Error bad_array_size() {
        "this array size is negative, or far too large",
        "这个数组大小是负数，或者大得离谱"
    }
    Error not_constant() { "this value must be known when compiling", "这个值必须在编译时确定" }
    Error bad_alignment() { "an alignment must be a power of two", "对齐值必须是 2 的幂" }
    Error bad_bit_field() {
        "a bit-field must be an integer, with a width that is not negative",
        "位域必须是整数类型，宽度不能为负"
    }
    Error static_assertion(message) { "static assertion failed: {message}", "静态断言失败：{message}" }
    Error auto_without_value() {
        "`auto` has no value to take its type from",
        "`auto` 没有可以用来推导类型的值"
    }
    Error auto_mismatch(ty) {
        "`auto` in this form cannot be deduced from `{ty}`",
        "无法从 `{ty}` 推导出这种形式的 `auto`"
    }
    Error return_type_unknown(name) {
        "`{name}` is used before its `auto` return type is known",
        "`{name}` 的 `auto` 返回类型还没确定就被使用了";
        "write the return type",
        "请写出返回类型"
    }
    Error unmet_constraint(name) {
        "these template arguments do not meet the constraints of `{name}`",
        "这些模板实参不满足 `{name}` 的约束"
    }
    Error template_argument_count(name) {
        "`{name}` has the wrong number of template arguments",
        "`{name}` 的模板实参个数不对"
    }
    Error template_argument_kind(name) {
        "template parameter `{name}` was given a type for a value, or a value for a type",
        "模板形参 `{name}` 的实参种类不对：类型和值弄反了"
    }
    Error nothing_to_expand() {
        "`...` and a parameter pack must be used together",
        "`...` 必须和参数包一起使用"
    }
}
