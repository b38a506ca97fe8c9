//! What the checker says of an answer.

use warpsim_text::Text;

warpsim_text::catalogue! {
    -> Text;

    unknown_counter(counter) { "The exercise's unknown counter {counter}", "题目使用的未知计数器 {counter}" }
    exactly(min) { "exactly {min}", "应为 {min}" }
    between(min, max) { "from {min} to {max}", "应在 {min} 到 {max} 之间" }
    at_least(min) { "at least {min}", "至少 {min}" }
    none_allowed() { "none allowed", "应为 0" }
    at_most(max) { "at most {max}", "至多 {max}" }
    budget_missed(summary) {
        "The results are right, but a budget is missed. {summary}.",
        "结果正确，但有一项预算没有满足。{summary}。"
    }

    cannot_call(reason) {
        "The code compiles, but the checker cannot call it: {reason}. Keep the starter's function names \
         and parameters.",
        "代码通过了编译，但检查器无法调用它：{reason}。请保留初始代码里的函数名和参数。"
    }
    does_not_compile() { "The code does not compile.", "代码没有通过编译。" }

    no_kernel() {
        "No kernel ran: the work must be done on the device.",
        "没有任何核函数运行过：这项工作必须在设备上完成。"
    }
    host_loops() {
        "The results are right, but the host code loops over the data. Leave that work to a kernel: the \
         host should only allocate, copy, clear and launch. \
         If the loop only moves an array, use `memcpy` or `cudaMemcpy`.",
        "结果正确，但主机代码在循环处理数据。请把这项工作交给核函数：主机只负责分配、拷贝、清零和启动。\
         如果这个循环只是搬运数组，请改用 `memcpy` 或 `cudaMemcpy`。"
    }
    results_from_host() {
        "The results are right, but they come from the host. The data starts and ends in device memory, so \
         do all of the work there.",
        "结果正确，但它们是从主机拷贝过来的。输入和输出都在设备内存里，所以全部计算都应当在设备上完成。"
    }
    too_few_threads(working, wanted) {
        "The results are right, but too few threads share the work. Threads that access global memory: \
         {working} (at least {wanted}).",
        "结果正确，但分担工作的线程太少。访问全局内存的线程数：{working}（至少 {wanted}）。"
    }
    uneven_threads(at_work, wanted) {
        "The results are right, but a few threads do most of the work while the rest wait. Threads at work \
         at a time, on average: {at_work}. Share the work evenly among at least {wanted}.",
        "结果正确，但大部分工作由少数线程完成，其余线程都在等待。平均同时工作的线程数：{at_work}。\
         请把工作均匀地分给至少 {wanted} 个线程。"
    }
    idle_lanes() {
        "The results are right, but most memory requests come from warps in which only a lane or two are \
         at work. Let the lanes of each warp share the work.",
        "结果正确，但在大多数访存请求中，一个 warp 只有一两个 lane 在工作。请让每个 warp 的各个 lane \
         分担工作。"
    }

    wrong_value(place, wanted, got) {
        "{place} should be {wanted}, but it is {got}.",
        "{place} 应当是 {wanted}，实际却是 {got}。"
    }
    unwritten_value(place, wanted) {
        "{place} should be {wanted}, but nothing was written to it.",
        "{place} 应当是 {wanted}，但它从未被写入。"
    }
    cuda_failed(error) {
        "A CUDA call or launch failed with {error}.",
        "某次 CUDA 调用或启动失败了：{error}。"
    }
    check_failed(name) { "The check \"{name}\" failed.", "检查项“{name}”未通过。" }
    ended_early() { "The program ended before its results were checked.", "程序在结果被检查之前就结束了。" }

    kernels() { "Kernels", "核函数" }
    with_copies() { "With copies and gaps", "加上拷贝和空隙" }
    at_scale() { "Kernels, on grids that fill the GPU", "核函数，网格能填满 GPU 时" }

    correct_tier() {
        "This answer is correct, which is the first of three tiers. Meet the budgets under “Good” to reach \
         the second.",
        "答案正确，达到了三个等级中的第一级。满足“良好”下的各项预算，即可达到第二级。"
    }
    good_tier() {
        "This answer is good, which is the second of three tiers. Meet the remaining budgets to match the \
         sample.",
        "答案良好，达到了三个等级中的第二级。再满足其余各项预算，即可媲美示例。"
    }
    best_tier() {
        "By these budgets, this answer is as good as the sample, which is the highest tier.",
        "按这些预算衡量，答案已经媲美示例，达到了最高等级。"
    }
    has_finding(kind) {
        "The simulator reports a problem ({kind}). An answer passes only with no findings, whatever its \
         results.",
        "模拟器报告了一个问题（{kind}）。无论结果是否正确，答案都必须没有任何问题报告才算通过。"
    }
    past_limit() {
        "The run was stopped at one of the simulator's limits.",
        "运行触及了模拟器的上限，已被停止。"
    }
    unsupported() {
        "This answer uses something that the simulator does not support, so it could not be checked. It \
         may still be right.",
        "这个答案用到了模拟器不支持的功能，因此无法检查。它仍然可能是正确的。"
    }

    host_line_missing(line) { "The host should print the line \"{line}\".", "主机应当打印“{line}”这一行。" }
    finding_missing(kind) {
        "This exercise should make the simulator report {kind}, and it did not.",
        "这道题应当让模拟器报告 {kind}，但它没有出现。"
    }
    exit_status(code) { "The program ended with status {code}, not 0.", "程序的退出码是 {code}，而不是 0。" }
    wrong_launch(blocks, threads, has_blocks, has_threads) {
        "The launch should be <<<{blocks}, {threads}>>>, but it is <<<{has_blocks}, {has_threads}>>>.",
        "启动配置应当是 <<<{blocks}, {threads}>>>，实际却是 <<<{has_blocks}, {has_threads}>>>。"
    }
    printed_too_often(line) {
        "The device prints \"{line}\" too many times.",
        "设备打印“{line}”的次数太多了。"
    }
    printed_unwanted(line) { "The device should not print \"{line}\".", "设备不应当打印“{line}”。" }
    device_line_missing(line) { "No device thread printed \"{line}\".", "没有任何设备线程打印出“{line}”。" }
    one_thread_printed() {
        "One thread printed several of the lines. Each must come from a thread of its own.",
        "有一个线程打印了好几行。每一行都必须由各自的线程打印。"
    }
    newline_missing() {
        "End each line with \\n, or the threads' text runs together.",
        "每行末尾都要有 \\n，否则各线程的输出会连在一起。"
    }
    wrong_printer(line, thread) {
        "\"{line}\" should come from thread {thread} of the grid, but another thread printed it.",
        "“{line}”应当由网格中的第 {thread} 号线程打印，实际却来自别的线程。"
    }
}
