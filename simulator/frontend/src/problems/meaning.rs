//! C++ that parses but does not make sense.

warpsim_lexer::problems! {
    Error undeclared(name) { "`{name}` is not declared", "`{name}` 没有声明"; "declare it before this line, in this block or one around it", "在这一行之前、在当前或外层代码块里声明它" }
    Error misspelt(name, suggestion) { "`{name}` is not declared", "`{name}` 没有声明"; "did you mean `{suggestion}`?", "是不是想写 `{suggestion}`？" }
    Error missing_std(name) { "`{name}` is not declared", "`{name}` 没有声明"; "write `std::{name}`", "请写成 `std::{name}`" }
    Error missing_header(name, header) { "`{name}` is not declared", "`{name}` 没有声明"; "add `#include <{header}>`", "请加上 `#include <{header}>`" }
    Error no_member(ty, name) { "`{ty}` has no member `{name}`", "`{ty}` 没有成员 `{name}`" }
    Error misspelt_member(ty, name, suggestion) { "`{ty}` has no member `{name}`", "`{ty}` 没有成员 `{name}`"; "did you mean `{suggestion}`?", "是不是想写 `{suggestion}`？" }
    Error private_member(name, ty) { "`{name}` is not a public member of `{ty}`", "`{name}` 不是 `{ty}` 的公有成员"; "put it after `public:`, or use a `struct`", "把它放到 `public:` 后面，或者改用 `struct`" }
    Error redefinition(name) { "`{name}` is already defined here", "`{name}` 在这里已经定义过了"; "rename one of them; to assign to a variable, leave out the type", "给其中一个改名；如果只是想给变量赋值，就不要再写类型" }
    Error conflicting_declaration(name) { "this does not match the earlier declaration of `{name}`", "这里与 `{name}` 之前的声明不一致"; "give both the same return type and qualifiers", "让两处的返回类型和限定符保持一致" }
    Error definition_without_declaration(name) { "no declaration of `{name}` matches this definition", "找不到与这个定义匹配的 `{name}` 声明"; "compare the parameters and `const`", "对比一下参数和 `const`" }
    Error never_defined(name) { "`{name}` is declared, but never defined", "`{name}` 只有声明，没有定义"; "warpsim builds one file: define it here, with the same parameters, or `#include` the file that does", "warpsim 只编译一个文件：请在这里定义它（参数要一致），或者 `#include` 定义它的文件" }
    Error main_must_return_int() { "`main` must return `int`", "`main` 必须返回 `int`"; "write `int main()`", "写成 `int main()`" }
    Error not_captured(name) { "`{name}` belongs to the enclosing function, and is not captured", "`{name}` 属于外层函数，没有被捕获"; "start the lambda with `[=]` or `[&]`", "让 lambda 以 `[=]` 或 `[&]` 开头" }
    Error this_outside_class() { "`this` exists only in a member function that is not `static`", "`this` 只能用在非静态成员函数里" }
    Error member_needs_object(name) { "`{name}` is a member, and needs an object", "`{name}` 是成员，要通过对象来使用" }

    Error not_a_type(name) { "`{name}` is not a type", "`{name}` 不是类型" }
    Error not_a_class(ty) { "`{ty}` is not a class", "`{ty}` 不是类" }
    Error not_a_scope(name) { "`{name}` is not a namespace or a class", "`{name}` 不是命名空间或类" }
    Error not_a_template(name) { "`{name}` is not a template", "`{name}` 不是模板" }
    Error type_as_value() { "this is a type, but a value is needed", "这里需要一个值，写的却是类型"; "leave out the types when you call a function", "调用函数时不要写参数的类型" }
    Error invalid_type() { "this type is not allowed here", "这里不能使用这个类型" }
    Error incomplete_type(ty) { "the size of `{ty}` is not known here", "这里还不知道 `{ty}` 的大小"; "define the type, or give the array a size, before this", "先定义这个类型，或者给出数组的大小" }
    Error array_size_not_constant() { "this array's size must be known when compiling", "这个数组的大小必须在编译时确定"; "use a `constexpr` value or a `#define`", "请使用 `constexpr` 常量或 `#define`" }
    Error bad_array_size() { "this array size is negative, or far too large", "这个数组大小是负数，或者大得离谱" }
    Error not_constant() { "this value must be known when compiling", "这个值必须在编译时确定" }
    Error bad_alignment() { "an alignment must be a power of two", "对齐值必须是 2 的幂" }
    Error bad_bit_field() { "a bit-field must be an integer, and no wider than its type", "位域必须是整数类型，宽度不能超过该类型" }
    Error static_assertion(message) { "static assertion failed: {message}", "静态断言失败：{message}" }
    Error auto_without_value() { "`auto` has no value to take its type from", "`auto` 没有可以用来推导类型的值" }
    Error auto_mismatch(ty) { "`auto` in this form cannot be deduced from `{ty}`", "无法从 `{ty}` 推导出这种形式的 `auto`" }
    Error return_type_unknown(name) { "`{name}` is used before its `auto` return type is known", "`{name}` 的 `auto` 返回类型还没确定就被使用了"; "write the return type", "请写出返回类型" }
    Error template_argument_count(name) { "`{name}` has the wrong number of template arguments", "`{name}` 的模板实参个数不对" }
    Error template_argument_kind(name) { "template parameter `{name}` was given a type for a value, or a value for a type", "模板形参 `{name}` 的实参种类不对：类型和值弄反了" }
    Error nothing_to_expand() { "`...` and a parameter pack must be used together", "`...` 必须和参数包一起使用" }

    Error needs_initializer(name) { "`{name}` needs an initial value", "`{name}` 需要初始值" }
    Error too_many_initializers(ty) { "there are more values here than `{ty}` holds", "这里的值比 `{ty}` 能容纳的多" }
    Error braces_without_type() { "a list in braces cannot be used here", "这里不能使用花括号列表" }
    Error bindings_mismatch(ty, count) { "`{ty}` does not split into {count} parts", "`{ty}` 不能拆成 {count} 个部分" }
    Error cannot_convert(from, to) { "cannot convert `{from}` to `{to}`", "不能把 `{from}` 转换成 `{to}`" }
    Error void_pointer_needs_cast(to) { "C++ does not convert `void *` to `{to}` by itself", "C++ 不会自动把 `void *` 转换成 `{to}`"; "put `({to})` before it", "在前面加上 `({to})`" }
    Error bad_cast(from, to) { "this cast cannot turn `{from}` into `{to}`", "这种类型转换不能把 `{from}` 变成 `{to}`" }
    Error cast_drops_const(from, to) { "this cast would drop `const` or `volatile`, from `{from}` to `{to}`", "这个类型转换会丢掉 `const` 或 `volatile`：从 `{from}` 到 `{to}`"; "keep it in the new type, as in `reinterpret_cast<const float4 *>(p)`", "请在新类型里保留它，例如 `reinterpret_cast<const float4 *>(p)`" }
    Error overrides_nothing(signature) { "`{signature}` is marked `override`, but no base has such a virtual function", "`{signature}` 标记了 `override`，但基类里没有对应的虚函数"; "compare its name, parameters and `const` with the base's, and make that one `virtual`", "请对照基类检查名字、参数和 `const`，并给基类的函数加上 `virtual`" }
    Error not_polymorphic(ty) { "`dynamic_cast` needs a class with a virtual function, but this is `{ty}`", "`dynamic_cast` 需要带虚函数的类，这里却是 `{ty}`"; "give it a virtual destructor, or use `static_cast`", "给它加上虚析构函数，或者改用 `static_cast`" }
    Error abstract_class(ty, function) { "`{ty}` is abstract, because `{function}` is pure virtual", "`{ty}` 是抽象类，因为 `{function}` 是纯虚函数"; "override it, with the same parameters and `const`", "请重写它，参数和 `const` 都要一致" }
    Error branches_differ(first, second) { "the two sides of `?:` are `{first}` and `{second}`, which have no common type", "`?:` 的两个分支分别是 `{first}` 和 `{second}`，没有公共类型" }
    Error bad_operands(operator, types) { "`{operator}` does not apply to `{types}`", "`{operator}` 不能用于 `{types}`" }
    Error not_an_integer(ty) { "this must be an integer, but it is `{ty}`", "这里必须是整数，实际是 `{ty}`" }
    Error not_a_pointer(ty) { "this must be a pointer, but it is `{ty}`", "这里必须是指针，实际是 `{ty}`" }
    Error not_indexable(ty) { "`{ty}` cannot be indexed", "`{ty}` 不能用下标访问"; "a flat array takes one index: `a[row * width + column]`", "一维数组只能用一个下标：`a[row * width + column]`" }
    Error not_a_range(ty) { "a range `for` cannot walk over `{ty}`", "范围 `for` 不能遍历 `{ty}`" }
    Error no_address() { "this is not a variable, so it has no address", "这不是变量，不能取地址" }
    Error not_assignable(text) { "cannot assign to `{text}`", "不能给 `{text}` 赋值"; "to compare, write `==`", "比较请用 `==`" }
    Error assignment_to_array(text) { "`{text}` is an array, so it cannot be assigned to", "`{text}` 是数组，不能整体赋值"; "copy its elements in a loop, or with `memcpy`", "请用循环或 `memcpy` 复制它的元素" }
    Error void_pointer_access() { "`void *` does not say what it points to", "`void *` 没有说明它指向什么类型"; "cast it to a pointer to the elements' type first", "请先把它转换成指向元素类型的指针" }
    Error void_value(to) { "this gives no value, but `{to}` is needed", "这里没有值，但需要的是 `{to}`"; "a `void` function returns nothing, and nor does a launch: `cudaGetLastError()` tells how that went", "`void` 函数没有返回值，核函数启动也没有：启动是否成功要用 `cudaGetLastError()` 查询" }
    Error float_remainder() { "`%` applies only to integers", "`%` 只能用于整数"; "use `fmodf(a, b)`, or `fmod` for `double`", "请改用 `fmodf(a, b)`；`double` 用 `fmod`" }
    Error inner_extent_missing() { "only the first size of an array may be left out", "数组只有第一维的大小可以省略"; "give the other sizes, or use a flat array: `a[row * width + column]`", "请写出其余各维的大小，或者改用一维数组：`a[row * width + column]`" }
    Error assignment_to_const(text) { "`{text}` is `const`, so it cannot be changed", "`{text}` 是 `const`，不能修改"; "remove `const` from its declaration if it is meant to change", "如果确实要修改它，就去掉声明里的 `const`" }
    Error dot_on_pointer(name) { "this is a pointer, so `.` does not reach `{name}`", "这是一个指针，不能用 `.` 访问 `{name}`"; "write `->{name}`", "请写成 `->{name}`" }
    Error arrow_on_object(ty) { "`->` needs a pointer, but this is `{ty}`", "`->` 要用在指针上，这里却是 `{ty}`"; "write `.`", "请改用 `.`" }

    Error not_callable(ty) { "`{ty}` cannot be called", "`{ty}` 不能被调用" }
    Error argument_count(name, wanted, given, signature) { "`{name}` takes {wanted} argument(s), but is given {given}", "`{name}` 需要 {wanted} 个实参，这里给了 {given} 个"; "it is declared as `{signature}`", "它的声明是 `{signature}`" }
    Error argument_type(name, position, wanted, given) { "argument {position} of `{name}` must be `{wanted}`, but is `{given}`", "`{name}` 的第 {position} 个实参应该是 `{wanted}`，实际是 `{given}`" }
    Error built_in_arguments() { "this compiler built-in has the wrong number of arguments", "这个编译器内建函数的实参个数不对" }
    Error no_matching_overload(name, types) { "no version of `{name}` takes `({types})`", "`{name}` 没有接受 `({types})` 的版本" }
    Error no_listed_overload(name, types, listed) { "no version of `{name}` takes `({types})`", "`{name}` 没有接受 `({types})` 的版本"; "it takes {listed}", "它接受 {listed}" }
    Error template_not_deduced(name, types) { "template `{name}` does not fit the arguments `({types})`", "模板 `{name}` 与实参 `({types})` 不匹配"; "give one type to the arguments that share a template parameter, and write out those that no argument shows: `{name}<...>`", "共用一个模板形参的实参必须类型相同；无法从实参推导的模板实参要显式写出：`{name}<...>`" }
    Error no_constructor(name) { "`{name}` has no constructor that takes these values", "`{name}` 没有接受这些值的构造函数"; "list a struct's fields in braces: `{name}{{...}}`", "请用花括号列出结构体的各个字段：`{name}{{...}}`" }
    Error argument_needs_address(name, position, text) { "argument {position} of `{name}` must be an address", "`{name}` 的第 {position} 个实参应该是地址"; "write `&{text}`", "请写成 `&{text}`" }
    Error container_as_pointer(name, position, wanted, given) { "argument {position} of `{name}` must be `{wanted}`, but is `{given}`", "`{name}` 的第 {position} 个实参应该是 `{wanted}`，实际是 `{given}`"; "`.data()` points to its elements; they are in host memory, so a kernel needs a copy on the device", "`.data()` 指向它的元素；这些元素在主机内存里，核函数需要的是设备上的副本" }
    Error ambiguous_call(first, second) { "this could mean `{first}` or `{second}`", "这里有歧义：可能是 `{first}`，也可能是 `{second}`"; "cast the arguments to the types that you mean", "把实参转换成你想要的类型" }
    Error unresolved_overload(name) { "`{name}` names more than one function here", "`{name}` 在这里不止对应一个函数"; "call it, or write its template arguments", "请调用它，或者写出它的模板实参" }
    Error deleted_function(name) { "`{name}` is deleted", "`{name}` 已被删除"; "an object that cannot be copied can be passed by reference, or moved", "不能复制的对象可以按引用传递，或者移动" }
    Error method_on_const(name) { "`{name}` may change its object, but this one is `const`", "`{name}` 可能修改对象，但这个对象是 `const`"; "put `const` after the function's parameters", "在这个函数的参数列表后面加上 `const`" }
    Error method_not_called(name) { "`{name}` is a member function, and must be called", "`{name}` 是成员函数，必须调用"; "add `()`", "请加上 `()`" }
    Error class_through_ellipsis(ty) { "`{ty}` cannot be passed through `...`", "`{ty}` 不能通过 `...` 传递"; "pass a number or a pointer, such as `.c_str()`", "请传数字或指针，例如 `.c_str()`" }
    Warning struct_through_ellipsis(ty) { "a whole `{ty}` is passed through `...`, where a number or a pointer is expected", "这里把整个 `{ty}` 传给了 `...`，但它需要的是数字或指针"; "pass one field, as in `threadIdx.x`, or convert it, as in `__half2float(x)`", "请传某个字段（如 `threadIdx.x`），或者先转换（如 `__half2float(x)`）" }
    Error value_from_void_function(name) { "`{name}` returns `void`, so it cannot return a value", "`{name}` 的返回类型是 `void`，不能返回值"; "change its return type; a kernel must write its result through a pointer instead", "请修改它的返回类型；核函数则要通过指针把结果写出来" }
    Error jump_outside_loop() { "there is no loop here to leave or continue", "这里不在循环里面" }
    Error case_outside_switch() { "this label is not inside a `switch`", "这个标签不在 `switch` 里面" }
    Error jump_past_initialization(name) { "this `goto` skips the initialisation of `{name}`", "这个 `goto` 跳过了 `{name}` 的初始化"; "declare `{name}` before the `goto`, or inside a block that ends before the label", "请把 `{name}` 声明在 `goto` 之前，或者放进一个在标签之前结束的代码块里" }
    Error undefined_label(name) { "this function has no label `{name}`", "这个函数里没有标签 `{name}`" }
}
