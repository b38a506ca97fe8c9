//! Races, and mistakes with barriers and warp masks, with their cures.

use warpsim_ir::Location;
use warpsim_text::Text;

use crate::finding::{Finding, Kind, finding};

warpsim_text::catalogue! {
    finding(Kind, Location) -> Finding;

    Race race(element, space, second, first) {
        "{element} in {space} is {second} and {first}, with nothing to order the two",
        "{space}里的{element}{second}，又{first}，两者之间没有确定的先后"
    }
    Race copy_pending(element) {
        "{element} is used while the asynchronous copy that fills it may be unfinished",
        "使用了{element}，但填充它的异步复制可能还没有完成";
        "commit the copy, call `__pipeline_wait_prior`, and then `__syncthreads()` if other threads read it",
        "先提交复制并调用 `__pipeline_wait_prior`；如果别的线程要读它，再调用 `__syncthreads()`"
    }
    Sync divergent_barrier(arrived, threads) {
        "only {arrived} of the block's {threads} threads reach this barrier",
        "线程块的 {threads} 个线程里，只有 {arrived} 个到达了这个屏障";
        "every thread of a block must reach the same `__syncthreads()`: move it out of any `if` or loop \
         that threads take differently",
        "线程块里的每个线程都必须到达同一个 `__syncthreads()`：把它移到各线程走法不同的 `if` 或循环之外"
    }
    Sync exit_before_barrier(gone, threads) {
        "{gone} of the block's {threads} threads return without reaching this barrier",
        "线程块的 {threads} 个线程里，有 {gone} 个没有到达这个屏障就返回了";
        "today's GPUs stop waiting for threads that have left; to be safe, guard the work with `if` and \
         let every thread reach the barrier",
        "现在的 GPU 不会再等已经退出的线程；更稳妥的写法是用 `if` 保护工作本身，让每个线程都到达屏障"
    }
    Sync mask_omits_caller(lane, mask) {
        "lane {lane} makes this call, but is not in its mask, {mask}",
        "lane {lane} 执行了这次调用，却不在它的掩码 {mask} 里"
    }
    Sync mask_names_absent_lanes(mask, absent) {
        "the mask {mask} names lanes ({absent}) that never make this call with it",
        "掩码 {mask} 包含了没有用它执行这次调用的 lane（{absent}）"
    }
    Sync mask_names_exited_lanes(mask, absent) as mask_names_absent_lanes {
        "the mask {mask} names lanes ({absent}) that have left the kernel",
        "掩码 {mask} 包含了已经退出核函数的 lane（{absent}）"
    }
    Sync shuffle_source(source, mask) {
        "this shuffle reads lane {source}, which takes no part in it (mask {mask}), so the value is \
         undefined",
        "这次 shuffle 读取了 lane {source}，但它没有参与（掩码 {mask}），得到的值是未定义的";
        "read only lanes that make the call, or let every lane take part and give the spare ones a neutral \
         value",
        "只读取执行了这次调用的 lane，或者让所有 lane 都参与，给多余的 lane 一个不影响结果的值"
    }
    Sync shuffle_width(width) {
        "this shuffle's width is {width}",
        "这次 shuffle 的宽度是 {width}";
        "it must be 1, 2, 4, 8, 16 or 32",
        "宽度必须是 1、2、4、8、16 或 32"
    }
    Sync not_cooperative() {
        "the whole grid synchronises, but the launch is not cooperative",
        "这里要同步整个网格，但这次启动不是协作式启动";
        "launch it with `cudaLaunchCooperativeKernel`, or end the kernel here and do the rest in a second \
         one",
        "用 `cudaLaunchCooperativeKernel` 启动它，或者让核函数在这里结束，剩下的交给第二个核函数"
    }
    Sync deadlock() {
        "deadlock: every thread that is left is waiting, and none can release the others",
        "死锁：剩下的线程全都在等待，谁也无法让别的线程继续";
        "check that each lock is released on every path, and that each flag is set by a thread that is not \
         itself waiting; a later launch may not start until this one has ended",
        "检查每把锁是否在每条路径上都被释放，每个标志是否由一个自己没有在等待的线程来设置；\
         后续的启动可能要等到这一次结束之后才开始"
    }
}

warpsim_text::catalogue! {
    -> Text;

    done_here(first) { "{first} here", "在这里{first}" }
    copy_starts_here() { "the copy starts here", "复制从这里开始" }
    others_wait_here() { "others wait here instead", "其他线程在这里等待" }
    they_return_here() { "they return here", "它们在这里返回" }

    let_one_thread_store() {
        "all store the same value, which works on today's GPUs; let one thread store it, or use an atomic",
        "写入的都是同一个值，在现在的 GPU 上能用；更稳妥的做法是只让一个线程写，或者用原子操作"
    }
    drop_the_block_suffix() {
        "a `_block` atomic is atomic only among one block's threads: drop the suffix, as in `atomicAdd`",
        "带 `_block` 的原子操作只对同一个线程块的线程是原子的：去掉这个后缀，比如改用 `atomicAdd`"
    }
    use_an_atomic_or(cure) {
        "if many threads update one value, use an atomic such as `atomicAdd`, or give each its own \
         element. Otherwise, {cure}",
        "如果是多个线程更新同一个值，就用 `atomicAdd` 之类的原子操作，或者让每个线程写自己的元素。否则，\
         {cure}"
    }
    write_elsewhere_or_synchronise() {
        "write to a separate array; or, if no other block touches these elements, put `__syncthreads()` \
         between the two accesses",
        "把结果写到另一个数组；如果别的线程块不会访问这些元素，也可以在两次访问之间加上 `__syncthreads()`"
    }
    synchronise_the_warp() {
        "put `__syncwarp()` or `__syncthreads()` between the two accesses: a warp's lanes do not move in \
         step, even on `volatile` data",
        "在两次访问之间加上 `__syncwarp()` 或 `__syncthreads()`：一个 warp 的各个 lane 并不保证同步前进，\
         加了 `volatile` 也一样"
    }
    synchronise_the_block() {
        "put `__syncthreads()` between the two accesses",
        "在两次访问之间加上 `__syncthreads()`"
    }
    synchronise_the_cluster() {
        "synchronise the cluster between the two accesses; `__syncthreads()` orders only one block",
        "在两次访问之间同步整个集群；`__syncthreads()` 只管得了一个线程块"
    }
    write_elsewhere_or_split() {
        "write to a separate array, or split the work into two launches: blocks run in any order, and \
         `__syncthreads()` does not reach across them",
        "把结果写到另一个数组，或者拆成两次启动：线程块的执行顺序不定，`__syncthreads()` 也管不到别的线程块"
    }
    wait_for_an_event() {
        "streams do not wait for each other: record an event after the first and call \
         `cudaStreamWaitEvent` before the second, or use one stream",
        "流之间不会互相等待：在前一项工作之后记录事件，在后一项之前调用 `cudaStreamWaitEvent`，\
         或者放进同一个流"
    }
    wait_on_the_host() {
        "queued work runs later: call `cudaStreamSynchronize` or `cudaDeviceSynchronize` before the host \
         touches this memory",
        "排队的工作稍后才运行：主机访问这块内存之前，先调用 `cudaStreamSynchronize` 或 \
         `cudaDeviceSynchronize`"
    }
    name_the_calling_lanes() {
        "the mask must name exactly the lanes that make the call: use `0xffffffff` where all 32 do, or get \
         it from `__ballot_sync` before the branch",
        "掩码必须恰好包含执行这次调用的 lane：32 个都执行时用 `0xffffffff`，否则在分支之前用 \
         `__ballot_sync` 求出掩码"
    }
    split_the_launch(unstarted_blocks) {
        "{unstarted_blocks} blocks cannot start until these finish, so a block must not wait for another: \
         split the work into two launches",
        "还有 {unstarted_blocks} 个线程块要等这些结束才能开始，所以线程块之间不能互相等待：\
         把工作拆成两次启动"
    }
}
