//! Mistakes in the use of the C library.

use warpsim_ir::Location;

use crate::finding::{Finding, Kind, finding};

warpsim_text::catalogue! {
    finding(Kind, Location) -> Finding;

    Abort abort() {
        "the program called `abort`",
        "程序调用了 `abort`";
        "look at the test that leads here",
        "看看是哪个条件把程序带到了这里"
    }
    Abort assertion_failed(condition) {
        "the assertion `{condition}` failed",
        "断言 `{condition}` 失败";
        "print the values that it tests to see which one is not what you expected",
        "把条件里的各个值打印出来，看看哪一个和预期不符"
    }
    Abort uncaught_exception(detail) {
        "an exception was thrown and never caught{detail}",
        "抛出的异常没有被捕获{detail}";
        "remove its cause, or catch it with `try` and `catch`",
        "消除它的起因，或者用 `try` 和 `catch` 捕获它"
    }
    Unsupported system(command) {
        "`system` did not run `{command}`: a simulated program starts no process",
        "`system` 没有执行 `{command}`：被模拟的程序不能启动进程"
    }
    OutOfBounds null_file() {
        "this `FILE *` is null",
        "这个 `FILE *` 是空指针";
        "`fopen` returns null when it cannot open the file: test its result before using it",
        "`fopen` 打不开文件时返回空指针：使用之前先检查它的返回值"
    }
    UseAfterFree closed_file() {
        "this `FILE *` is not an open file",
        "这个 `FILE *` 不是已打开的文件";
        "call `fclose` once, after the last use",
        "`fclose` 只调用一次，放在最后一次使用之后"
    }
    Printf scanf_needs_address(number) {
        "argument {number} after the format must be the address to store into",
        "格式串后的第 {number} 个参数必须是用来存放结果的地址";
        "write `&` before the variable",
        "在变量前面加上 `&`"
    }
    Printf printf_unknown_conversion(conversion) {
        "`{conversion}` is not a conversion that this `printf` knows",
        "`{conversion}` 不是这里的 `printf` 认识的格式";
        "write `%%` for a per cent sign, or a conversion such as `%d` or `%f` for a value",
        "要打印百分号，写 `%%`；要打印值，用 `%d`、`%f` 这样的格式"
    }
    Printf printf_missing_argument(conversion, number) {
        "`{conversion}` needs value {number} after the format, and there is none",
        "`{conversion}` 需要格式串后的第 {number} 个值，但没有提供";
        "give one value for each `%`, and write `%%` for a per cent sign",
        "每个 `%` 对应一个值；要打印百分号，写 `%%`"
    }
    Printf printf_wrong_type(conversion, wanted, number, given, fix) {
        "`{conversion}` prints {wanted}, but value {number} after the format is {given}",
        "`{conversion}` 打印的是{wanted}，但格式串后的第 {number} 个值是{given}";
        "`printf` converts nothing: use a conversion for that type ({fix}), or cast the value",
        "`printf` 不做类型转换：改用对应的格式（{fix}），或者先把值强制转换"
    }
    Printf printf_extra_argument(asked, given) {
        "the format prints {asked} of the {given} values that follow it",
        "格式串后有 {given} 个值，但只打印了 {asked} 个";
        "give one `%` conversion for each value",
        "为每个值写一个 `%` 格式"
    }
    Printf printf_not_on_device(conversion) {
        "a GPU's `printf` does not understand `{conversion}`",
        "GPU 上的 `printf` 不认识 `{conversion}`";
        "in a kernel, the only sizes are `h`, `l` and `ll`: print a `size_t` with `%lu` and a byte with `%d`, \
         and write the precision into the format",
        "在核函数里，长度修饰符只有 `h`、`l` 和 `ll`：`size_t` 用 `%lu` 打印，单个字节用 `%d` 打印，\
         精度直接写进格式串"
    }
    WrongSpace printf_unreachable_string() {
        "`%s` is given a pointer to memory that a kernel cannot read",
        "传给 `%s` 的指针指向核函数读不到的内存";
        "copy the text to memory from `cudaMalloc`, and pass the kernel that pointer",
        "先把文本复制到 `cudaMalloc` 分配的内存里，再把那个指针传给核函数"
    }
    Unsupported variable_withheld(name) {
        "the environment variable `{name}` is set, but the program is told that it is not",
        "环境变量 `{name}` 已经设置，但程序得到的回答是没有设置";
        "a simulated program sees only the variables that you pass to it: add `--env {name}`",
        "被模拟的程序只能看到你明确传给它的变量：请加上 `--env {name}`"
    }
    Api library_function_redeclared(name) {
        "`{name}` is called with other types than the library's function of that name takes",
        "调用 `{name}` 时的参数类型与库里的同名函数不符";
        "remove your own declaration of it, and include its header",
        "请删掉你自己写的声明，改为包含它的头文件"
    }
}
