//! Programs that may be right, but are beyond the simulator's features or its limits.

use warpsim_lexer::{Diagnostic, DiagnosticKind, Span, diagnostic};

warpsim_text::catalogue! {
    diagnostic(DiagnosticKind, Span) -> Box<Diagnostic>;

    Unsupported missing_feature(name, english, chinese) {
        "`{name}` needs {english}, which warpsim does not have",
        "`{name}` 属于{chinese}，warpsim 不支持";
        "build this program with nvcc and run it on a GPU",
        "请用 nvcc 编译，在真实 GPU 上运行"
    }
    Unsupported name_from_absent_header(name, header) {
        "`{name}` is not declared; it may come from `<{header}>`, which warpsim does not have",
        "`{name}` 没有声明；它可能来自 `<{header}>`，而 warpsim 没有这个头文件";
        "build the program with nvcc, or leave out the code that needs this header",
        "请用 nvcc 编译，或者去掉需要这个头文件的代码"
    }
    Unsupported unparsed_without_header(name) {
        "warpsim cannot read this statement without the library that declares `{name}`",
        "缺少声明 `{name}` 的库，warpsim 无法解析这条语句";
        "build the program with nvcc, or leave out the code that needs that library",
        "请用 nvcc 编译，或者去掉需要那个库的代码"
    }
    Unsupported parameter_of_main() {
        "warpsim gives `main` only `int argc` and `char **argv`",
        "warpsim 只向 `main` 传入 `int argc` 和 `char **argv`";
        "write `int main(int argc, char **argv)`, and read the environment with `getenv`",
        "写成 `int main(int argc, char **argv)`，环境变量请用 `getenv` 读取"
    }
    Unsupported missing_library_name(name) {
        "warpsim's library does not have `{name}`",
        "warpsim 自带的库里没有 `{name}`";
        "do without it, or build this program with nvcc and run it on a GPU",
        "请换一种写法，或者用 nvcc 编译，在真实 GPU 上运行"
    }
    Unsupported extra_template_arguments(name) {
        "warpsim's `{name}` does not take this many template arguments",
        "warpsim 的 `{name}` 不接受这么多模板实参";
        "leave out the last ones, such as an allocator",
        "请去掉最后几个，例如分配器"
    }
    Unsupported device_runtime_call(name) {
        "warpsim runs `{name}` only on the host",
        "warpsim 只支持在主机端调用 `{name}`";
        "call it from host code, or do its work in a kernel",
        "请在主机代码里调用，或者用核函数完成同样的工作"
    }
    Unsupported try_around_constructor() {
        "warpsim does not have a `try` around a whole constructor or destructor",
        "warpsim 不支持包住整个构造函数或析构函数的 `try`";
        "put the `try` inside the body",
        "请把 `try` 写在函数体里面"
    }
    Unsupported missing_or_misspelt(name, suggestion) {
        "warpsim's version of this library has no `{name}`",
        "warpsim 自带的这个库里没有 `{name}`";
        "did you mean `{suggestion}`? If not, do without it, or run this program on a GPU",
        "是不是想写 `{suggestion}`？如果不是，请换一种写法，或者在真实 GPU 上运行"
    }
    Unsupported missing_library_member(class, name) {
        "warpsim's `{class}` has no member `{name}`",
        "warpsim 的 `{class}` 没有成员 `{name}`";
        "its library has the everyday members only; check the spelling, or do without this one",
        "它的库只包含常用成员；请检查拼写，或者换一种写法"
    }
    Unsupported missing_template_arguments(name) {
        "warpsim cannot deduce the template arguments of `{name}` here",
        "warpsim 在这里无法推导 `{name}` 的模板实参";
        "write them out: `{name}<...>`",
        "请显式写出：`{name}<...>`"
    }
    Unsupported inline_ptx(instruction) {
        "warpsim does not run the inline PTX `{instruction}`",
        "warpsim 不支持内联 PTX `{instruction}`";
        "use the matching CUDA intrinsic, or run this on a GPU",
        "改用对应的 CUDA 内建函数，或者在真实 GPU 上运行"
    }
    Unsupported later_standard(keyword) {
        "`{keyword}` is a part of C++20 that warpsim does not have",
        "`{keyword}` 是 warpsim 不支持的 C++20 特性";
        "write it in C++17, or build this program with `nvcc -std=c++20`",
        "请改用 C++17 的写法，或者用 `nvcc -std=c++20` 编译"
    }
    Unsupported rare_form(form) {
        "warpsim does not have this form of C++: `{form}`",
        "warpsim 不支持这种 C++ 写法：`{form}`";
        "write it another way, or build this program with nvcc",
        "请换一种写法，或者用 nvcc 编译"
    }
    Unsupported beyond_evaluation(name) {
        "warpsim cannot use `{name}` in a value that must be known when compiling",
        "warpsim 不支持在必须于编译期确定的值里使用 `{name}`";
        "write the value out, or compute it at run time",
        "请直接写出这个值，或者改在运行时计算"
    }
    Unsupported constraints_compared() {
        "two constrained declarations fit here, and warpsim does not work out which is the stricter",
        "这里有两个带约束的声明都能匹配，而 warpsim 不会判断哪一个约束更严格";
        "make their constraints exclude each other",
        "请让它们的约束互斥"
    }
    Unsupported shifted_result() {
        "warpsim lets an override return a derived class only where the base starts that class",
        "只有基类位于派生类开头时，warpsim 才允许重写的函数返回派生类";
        "give it the return type of the function that it overrides",
        "请让它的返回类型与被重写的函数一致"
    }
    Unsupported shifted_member_pointer() {
        "warpsim converts a pointer to a member only where the base starts its derived class",
        "只有基类位于派生类开头时，warpsim 才能转换成员指针";
        "declare it as a pointer to a member of the base",
        "请把它声明为基类的成员指针"
    }
    Unsupported sideways_cast() {
        "warpsim's `dynamic_cast` reaches only classes with virtual functions",
        "warpsim 的 `dynamic_cast` 只能转换到带虚函数的类";
        "cast to the derived class first",
        "请先转换到派生类"
    }
    Unsupported packed_bit_field() {
        "warpsim packs only bit-fields whose type the packing leaves aligned",
        "warpsim 只支持类型对齐不受紧凑排布影响的位域";
        "use `unsigned char` bit-fields, or shifts and masks",
        "请改用 `unsigned char` 位域，或者用移位和掩码"
    }
    Unsupported virtual_bases() { "warpsim does not have virtual inheritance", "warpsim 不支持虚继承" }
    Unsupported several_polymorphic_bases() {
        "warpsim allows only one base with virtual functions",
        "warpsim 只允许一个带虚函数的基类"
    }
    Unsupported allocation_operators() {
        "warpsim lets a program define `operator new` and `operator delete` only as members of a class",
        "warpsim 只允许把 `operator new` 和 `operator delete` 定义为类的成员"
    }
    Unsupported sized_delete() {
        "warpsim does not have an `operator delete` that takes a size",
        "warpsim 不支持带大小参数的 `operator delete`";
        "define one that takes only the pointer",
        "请定义一个只接收指针的版本"
    }
    Unsupported raw_literal_operator() {
        "warpsim does not have literal operators that take a number's digits",
        "warpsim 不支持接收数字原始字符的字面量运算符";
        "take an `unsigned long long` or a `long double`",
        "请改为接收 `unsigned long long` 或 `long double`"
    }
    Unsupported wide_characters() { "warpsim does not have wide strings", "warpsim 不支持宽字符串" }
    Unsupported wide_integers() { "warpsim does not have 128-bit integers", "warpsim 不支持 128 位整数" }
    Unsupported gnu_extension(form) {
        "warpsim does not have GCC's extension `{form}`",
        "warpsim 不支持 GCC 的扩展 `{form}`";
        "write it in standard C++",
        "请改用标准 C++ 的写法"
    }
    Unsupported run_time_type() {
        "warpsim allows a size that is not a constant only where an array itself is declared",
        "warpsim 只允许在声明数组本身时使用非常量的大小";
        "use a plain pointer, and index it as `a[row * width + column]`",
        "请改用普通指针，按 `a[row * width + column]` 取下标"
    }
    Unsupported address_as_template_argument() {
        "warpsim does not take a variable's address as a template argument",
        "warpsim 不支持把变量的地址用作模板实参";
        "pass it as an ordinary argument",
        "请把它作为普通实参传入"
    }
    Unsupported vector_extension() {
        "warpsim does not have GCC's vector types",
        "warpsim 不支持 GCC 的向量类型扩展"
    }

    Limit nested_too_deeply(limit) {
        "this is nested more than {limit} deep",
        "这里的嵌套超过了 {limit} 层";
        "split it into smaller pieces, or raise the nesting limit (the limit is `--max-nesting`)",
        "把它拆小一些，或者调高嵌套上限（对应的上限是 `--max-nesting`）"
    }
    Limit too_deep() {
        "this is too deeply nested or recursive to compile",
        "这里的嵌套或递归太深，无法编译";
        "split it into smaller pieces",
        "把它拆小一些"
    }
    Limit templates_too_deep(limit) {
        "templates here go past the depth limit of {limit}",
        "这里的模板实例化超过了深度上限 {limit}";
        "check that the recursion ends, or raise the template depth limit (the limit is \
         `--max-template-depth`)",
        "检查递归能否结束，或者调高模板深度上限（对应的上限是 `--max-template-depth`）"
    }
    Limit constant_too_long(limit) {
        "working out constants took more than {limit} steps",
        "计算常量用了超过 {limit} 步";
        "check that it ends, or drop `const` or `constexpr` to compute it at run time (the limit is \
         `--max-constant-steps`)",
        "检查它能否结束，或者去掉 `const`、`constexpr`，改在运行时计算（对应的上限是 `--max-constant-steps`）"
    }
    Limit object_too_large(ty) {
        "`{ty}` is too large for any memory",
        "`{ty}` 太大，任何内存都放不下";
        "shrink the array",
        "把数组改小"
    }
    Limit program_too_large() {
        "the program is too large to compile",
        "程序太大，无法编译";
        "split it into smaller functions, or shrink its tables",
        "把它拆成更小的函数，或者缩小其中的表"
    }
}
