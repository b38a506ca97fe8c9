//! Mistakes in the use of memory, with their parts and their cures.

use warpsim_ir::Location;
use warpsim_text::Text;

use crate::finding::{Finding, Kind, finding};

warpsim_text::catalogue! {
    finding(Kind, Location) -> Finding;

    OutOfBounds outside_bytes(access, whole, size, space) as out_of_bounds {
        "{access}, but {whole} is {size} bytes of {space}",
        "{access}，但{whole}只有 {size} 字节（{space}）"
    }
    OutOfBounds outside_rows(access, whole, extent, space) as out_of_bounds {
        "{access}, but {whole} has {extent} elements in {space}",
        "{access}，但{whole}只有 {extent} 个元素（{space}）"
    }
    OutOfBounds out_of_bounds(access, whole, length, plural, last, space) {
        "{access}, but {whole} has {length} element{plural} (0 to {last}) in {space}",
        "{access}，但{whole}只有 {length} 个元素（下标 0 到 {last}，{space}）"
    }
    OutOfBounds null_pointer(verb, pointer, address) as wild_pointer {
        "memory is {verb} through {pointer}, which is null (address {address})",
        "通过{pointer}{verb}了内存，但它是空指针（地址 {address}）"
    }
    OutOfBounds wild_pointer(verb, pointer, address) {
        "memory is {verb} through {pointer} at {address}, which is in no allocation",
        "通过{pointer}{verb}了地址 {address}，它不属于任何一块已分配的内存"
    }
    OutOfBounds row_overrun(index, row, extent, last) {
        "index {index} is outside {row} that has {extent} elements (0 to {last}), so it reaches a neighbour",
        "下标 {index} 越出了{row}（只有 {extent} 个元素，下标 0 到 {last}），访问到了相邻的数据";
        "keep each index below its own extent: look for `<=` in a loop's test, and check that the extents \
         are declared in the order of the indexes, as in `tile[HEIGHT][WIDTH]` for `tile[y][x]`",
        "让每个下标都小于它自己那一维的长度：看看循环条件是否误用了 `<=`，各维的声明顺序是否和下标一致，\
         比如 `tile[y][x]` 应当声明成 `tile[HEIGHT][WIDTH]`"
    }
    OutOfBounds field_overrun(end, size) {
        "this call reaches {end} bytes into a struct's array of only {size} bytes, so it touches what follows",
        "这次调用访问到了结构体中一个数组的第 {end} 字节，但该数组只有 {size} 字节，于是碰到了它后面的数据";
        "make the array larger, or limit the length to the array's `sizeof`. A string needs one more byte \
         for its final zero",
        "把数组加大，或者把长度限制在数组的 `sizeof` 以内。字符串还要多一个字节存放结尾的零"
    }
    OutOfBounds spare_capacity(end, size) {
        "this reaches {end} bytes into a `vector` whose elements take only {size}; the rest is its spare \
         capacity",
        "这里访问到了 `vector` 的第 {end} 字节，但它的元素只占 {size} 字节，其余是尚未使用的容量";
        "stay below `size()`. `reserve` makes room but adds no elements, so use `resize`, or give the size \
         to the constructor",
        "不要超过 `size()`。`reserve` 只预留空间，并不添加元素，应当用 `resize`，或者把大小传给构造函数"
    }
    Misaligned misaligned(bytes, verb, offset, whole, alignment) {
        "{bytes} bytes are {verb} at byte {offset} of {whole}, an address that is not a multiple of \
         {alignment}",
        "在{whole}的第 {offset} 字节处{verb}了 {bytes} 字节，这个地址不是 {alignment} 的倍数";
        "a GPU accesses a value only at a multiple of its alignment: pad the rows or the offset, or use a \
         narrower type",
        "GPU 只能在对齐的地址上访问一个值：给每行或偏移量加上填充，或者改用更窄的类型"
    }
    UseAfterFree double_free(whole) {
        "{whole} is freed twice",
        "{whole}被释放了两次";
        "free each allocation once; two pointers may hold the same address",
        "每块内存只释放一次；两个指针可能存着同一个地址"
    }
    UseAfterFree use_after_return(access) {
        "{access} after the life of the variable has ended",
        "{access}，但这个变量的生命期已经结束";
        "do not keep the address of a local variable once its function returns; return the value instead",
        "函数返回之后，不要再保留它的局部变量的地址；改为返回值"
    }
    UseAfterFree use_after_free(access) {
        "{access} after its memory was freed",
        "{access}，但这块内存已经释放";
        "free it after its last use",
        "把释放移到最后一次使用之后"
    }
    WrongSpace wrong_free(whole, space) {
        "{whole} is {space}, which this call cannot free",
        "{whole}是{space}，不能用这个调用释放"
    }
    WrongSpace atomic_on_local(access, space) as wrong_space {
        "{access}, but it is {space}",
        "{access}，但它在{space}里";
        "atomics work only on global and shared memory; a thread's own variable needs none",
        "原子操作只能用于全局内存和共享内存；线程自己的变量不需要原子操作"
    }
    WrongSpace anothers_memory(access, space) as wrong_space {
        "{access}, but it is {space} that belongs to someone else",
        "{access}，但它是属于别处的{space}";
        "shared memory belongs to one block and local memory to one thread: pass data through global memory",
        "共享内存只属于一个线程块，本地内存只属于一个线程：请通过全局内存传递数据"
    }
    WrongSpace host_memory_in_kernel(access, space) as wrong_space {
        "{access} in a kernel, but it is {space}",
        "核函数{access}，但它在{space}里";
        "give the kernel a pointer from `cudaMalloc` and copy the data there, or use `cudaMallocManaged`; \
         a pointer inside a struct needs its own copy",
        "传给核函数的应当是 `cudaMalloc` 得到的指针，并先把数据复制过去，或者改用 `cudaMallocManaged`；\
         结构体里的指针也要单独复制"
    }
    WrongSpace device_memory_on_host(access, space) as wrong_space {
        "{access} by the host, but it is the device's {space}",
        "主机{access}，但它在设备的{space}里";
        "move the data with `cudaMemcpy` (the `Symbol` forms for a device variable), or use \
         `cudaMallocManaged`",
        "用 `cudaMemcpy` 搬运数据（设备变量用带 `Symbol` 的版本），或者改用 `cudaMallocManaged`"
    }
    WrongSpace anothers_local(thread, block) as foreign_pointer {
        "this follows a pointer to a local variable of another thread, {thread} of block {block}",
        "这里使用的指针指向另一个线程（线程块 {block} 的线程 {thread}）的局部变量";
        "local memory is private, and the address names each thread's own copy: put the value itself in a \
         `__shared__` variable or in global memory",
        "本地内存是线程私有的，同一个地址在每个线程里都指向它自己的那一份：请把值本身放进 `__shared__` \
         变量或全局内存"
    }
    WrongSpace anothers_shared(block) as foreign_pointer {
        "this follows a pointer into the shared memory of another block, {block}",
        "这里使用的指针指向另一个线程块 {block} 的共享内存";
        "the address names each block's own shared memory: pass the value itself through global memory",
        "同一个地址在每个线程块里都指向它自己的共享内存：请通过全局内存传递值本身"
    }
    WrongSpace read_only(access, space) {
        "{access}, but it is {space}",
        "{access}，但它在{space}里";
        "copy it into an array of your own, and change that",
        "先把它复制到自己的数组里，再修改副本"
    }
    WrongSpace bad_call(address) {
        "the pointer that is called ({address}) is not a function that this side can run",
        "被调用的指针（{address}）不是这一侧能运行的函数";
        "take a device function's address on the device and a host function's on the host; an object with \
         virtual functions must be made where it is used",
        "设备函数的地址要在设备上取，主机函数的地址要在主机上取；带虚函数的对象要在使用它的那一侧创建"
    }
    Api free_inside(offset, whole) {
        "the freed pointer is {offset} bytes from the start of {whole}",
        "被释放的指针距离{whole}的起点有 {offset} 字节";
        "keep the pointer that the allocation gave, and free that",
        "保留分配时得到的指针，释放它"
    }
    Uninitialized uninitialized(value) {
        "{value} is used, but was never given a value",
        "使用了{value}，但它从未被赋值"
    }
}

warpsim_text::catalogue! {
    -> Text;

    a_row() { "a row or field", "某一行或某个成员" }
    a_row_of(name) { "a row or field of `{name}`", "`{name}` 的某一行或某个成员" }

    freed_here() { "freed here", "在这里释放" }
    used_here() { "its value is used here", "它的值在这里被使用" }
    stored_by_owner_here() { "its owner stores it here", "它的所有者在这里把它存入内存" }

    guard_negative_index() {
        "the index is negative: guard the first elements, and check for `int` overflow",
        "下标是负数：给开头的元素加上边界检查，并留意 `int` 是否溢出"
    }
    guard_unsigned_index() {
        "an unsigned index, such as `threadIdx.x - 1`, went below zero and wrapped round: guard the first \
         elements",
        "无符号的下标（比如 `threadIdx.x - 1`）减到了零以下，发生了回绕：给开头的元素加上边界检查"
    }
    count_bytes() {
        "sizes count bytes: compare this one with the allocation's, `n * sizeof(T)` in both",
        "大小以字节计：把这里的大小和分配时的对一下，两处都应当是 `n * sizeof(T)`"
    }
    size_for_the_block() {
        "size the array for the whole block; an `extern __shared__` array gets its size, in bytes, from \
         the launch's third argument",
        "数组要按整个线程块来定大小；`extern __shared__` 数组的大小由启动的第三个参数给出，以字节计"
    }
    guard_the_access() {
        "guard the access with `if (i < n)`, check the index arithmetic, and allocate `n * sizeof(T)` bytes",
        "用 `if (i < n)` 保护这次访问，检查下标的算法，并确认分配了 `n * sizeof(T)` 字节"
    }
    check_the_pointer() {
        "check that the pointer was allocated, that the allocation succeeded, and that the index is \
         sensible",
        "确认这个指针分配过内存、分配成功了，而且下标合理"
    }
    check_the_index() {
        "indices run from 0 to one less than the length: check the index, and the size that was declared \
         or allocated",
        "下标从 0 到长度减一：检查下标，以及声明或分配时的大小"
    }
    match_free_to_malloc() {
        "use `free` after `malloc`, and `delete` after `new`",
        "`malloc` 用 `free` 释放，`new` 用 `delete` 释放"
    }
    use_cuda_free() { "free it with `cudaFree`, on the host", "在主机上用 `cudaFree` 释放它" }
    use_cuda_free_host() { "free it with `cudaFreeHost`", "用 `cudaFreeHost` 释放它" }
    free_in_a_kernel() { "what a kernel allocates, a kernel must free", "核函数分配的内存，只能由核函数释放" }
    do_not_free() {
        "it was declared, not allocated, so it needs no freeing",
        "它是声明的变量，不是分配来的，不需要释放"
    }
    set_constants_on_the_host() {
        "only the host sets constant memory, with `cudaMemcpyToSymbol`; declare it `__device__` if kernels \
         must write it",
        "常量内存只能由主机用 `cudaMemcpyToSymbol` 设置；如果核函数要写它，就声明为 `__device__`"
    }
    fill_device_memory() {
        "new device memory is not zeroed: fill all of it first, with `cudaMemset`, `cudaMemcpy` or a \
         kernel; their sizes count bytes",
        "新分配的设备内存不会清零：先用 `cudaMemset`、`cudaMemcpy` 或核函数把它填满；\
         这些调用的大小都以字节计"
    }
    fill_shared_memory() {
        "shared memory starts with leftovers: write each element that will be read, then call \
         `__syncthreads()`",
        "共享内存一开始是残留的数据：先写好每个将被读取的元素，再调用 `__syncthreads()`"
    }
    fill_host_memory() {
        "set it first; if it was copied from the device, check that a kernel wrote that element and that \
         the copy covers it",
        "先给它赋值；如果它是从设备复制回来的，检查核函数是否写过这个元素，复制是否覆盖了它"
    }
    initialise() {
        "give it a value on every path, best where it is declared",
        "让它在每条路径上都有值，最好在声明时就赋值"
    }
}
