//! Why a run stopped, where no bug is to blame.

use warpsim_ir::Location;

use crate::finding::{Finding, Kind, finding};

warpsim_text::catalogue! {
    finding(Kind, Location) -> Finding;

    Limit stopped() { "the run was stopped before it finished", "运行在完成之前被停止了" }
    Unsupported unsupported_call(name) {
        "the simulator cannot run `{name}` here",
        "模拟器不能在这里运行 `{name}`";
        "this is a gap in the simulator, and needs a real GPU",
        "这是模拟器的欠缺，需要真实的 GPU"
    }
    Unsupported waits_for_host() {
        "this kernel waits for a flag that the host sets after the launch, which the simulator cannot run",
        "这个核函数在等待主机于启动之后才设置的标志，模拟器无法运行这种情况";
        "the simulator runs a kernel to its end when it is launched. Set the flag before the launch, or use \
         a real GPU",
        "模拟器在启动核函数时就把它运行到结束。请在启动之前设置标志，或者使用真实的 GPU"
    }
    Limit memory_limit(requested, most) {
        "another {requested} is more memory than the simulator allows: {most} in all, and under 4 GiB in \
         one piece",
        "再分配 {requested} 就超出了模拟器的内存上限：总共 {most}，单块小于 4 GiB";
        "shrink the arrays, free what is no longer needed, or raise `--max-memory`",
        "缩小数组，释放不再需要的内存，或者调高 `--max-memory`"
    }
    Limit work_limit(work) {
        "the program was still running here after {work} steps",
        "执行了 {work} 步之后，程序仍在这里运行";
        "if this is in a loop that never ends, fix its condition; otherwise shrink the problem or the \
         repeats, raise `--max-work`, or use `profile --sample` if you only want the times",
        "如果这是个不会结束的循环，就修正它的条件；否则缩小问题规模或重复次数，或者调高 `--max-work`；\
         如果只想知道耗时，可以用 `profile --sample`"
    }
    Limit block_work_limit(block_work) {
        "one block was still running here after {block_work} steps",
        "执行了 {block_work} 步之后，一个线程块仍在这里运行";
        "if this loop never ends, fix its condition; otherwise give each block less to do, or raise \
         `--max-block-work`",
        "如果这个循环不会结束，就修正它的条件；否则减少每个线程块的工作量，或者调高 `--max-block-work`"
    }
    Limit endless_loop() {
        "this loop never ends",
        "这个循环永远不会结束";
        "the values that its condition tests never change, or only repeat: change one of them in the loop, \
         or leave it with `break`",
        "它的条件所用的值从不改变，或者只是周而复始：请在循环里修改其中的某个值，或者用 `break` 跳出"
    }
    Limit recursion_limit(recursion) {
        "calls are nested too deeply (the limit is {recursion})",
        "调用嵌套得太深（上限是 {recursion} 层）";
        "check that the recursion reaches its base case, or raise `--max-recursion`",
        "检查递归能否到达终止条件，或者调高 `--max-recursion`"
    }
    Limit stack_limit(depth) {
        "the stack is full after {depth} nested calls",
        "嵌套调用 {depth} 层之后，栈已经用完";
        "check that the recursion reaches its base case, or turn it into a loop; a GPU gives each thread \
         only 1 KiB of stack by default",
        "检查递归能否到达终止条件，或者把它改成循环；GPU 默认只给每个线程 1 KiB 的栈"
    }
    Limit output_limit(most) {
        "the program's output passed its limit of {most}",
        "程序的输出超过了 {most} 的上限";
        "print less, from fewer threads or fewer turns of the loop, or raise `--max-output`",
        "少打印一些，比如只让部分线程或部分循环打印，或者调高 `--max-output`"
    }
}
