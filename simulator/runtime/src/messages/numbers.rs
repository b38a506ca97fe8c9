//! Arithmetic that fails or gives a wrong number, with its causes and cures.

use warpsim_ir::Location;
use warpsim_text::Text;

use crate::finding::{Finding, Kind, finding};

warpsim_text::catalogue! {
    finding(Kind, Location) -> Finding;

    Arithmetic division_by_zero() {
        "an integer is divided by zero",
        "整数除以零";
        "test the divisor first: the host would crash here, and a GPU would go on with a meaningless value",
        "先检查除数：主机会在这里崩溃，GPU 则会带着无意义的值继续运行"
    }
    Arithmetic product_wraps(left, right, ty, wrapped) {
        "{left} * {right} does not fit in `{ty}`, so it wraps to {wrapped} before it is widened to 64 bits",
        "{left} * {right} 超出了 `{ty}` 的范围，在扩展成 64 位之前就已经回绕成了 {wrapped}";
        "a product has the type of its factors, whatever it is assigned to: cast a factor first, as in \
         `(long long)a * b`",
        "乘积的类型由因数决定，与它被赋给什么无关：先转换其中一个因数，比如 `(long long)a * b`"
    }
    Arithmetic shift_wraps(left, right) {
        "{left} << {right} overflows in 32 bits, so it is already wrong when it is widened to 64 bits",
        "{left} << {right} 在 32 位运算中溢出，在扩展成 64 位之前就已经错了";
        "a shift has the type of its left side, whatever it is assigned to: widen that side first, as in \
         `1ull << n` or `(size_t)count << 20`",
        "移位的类型由左操作数决定，与它被赋给什么无关：先扩展左操作数，比如 `1ull << n` 或 `(size_t)count << 20`"
    }
    Arithmetic signed_overflow(left, sign, right, ty, wrapped) {
        "{left} {sign} {right} overflows `{ty}`, and gives {wrapped} here",
        "{left} {sign} {right} 超出了 `{ty}` 的范围，在这里得到 {wrapped}"
    }
    Arithmetic nan_result(cause) {
        "a NaN arises here and is stored as a result: {cause}",
        "这里产生了 NaN，并被存成了结果：{cause}"
    }
    Suspicious dropped_partial_result(element) {
        "this reduction leaves out {element}, which holds a partial result that nothing reads",
        "这个归约漏掉了{element}：它存着一个部分结果，却再也没有被读取"
    }
    Suspicious odd_halving(count, half) {
        "this reduction halves {count} to {half} from one launch to the next, which leaves out the last value",
        "这个归约在两次启动之间把 {count} 减半成 {half}，于是漏掉了最后一个值";
        "round the half up, as in `half = (n + 1) / 2`, pass `n` too, and let a thread add only if \
         `i + half < n`. The next launch then has `half` values",
        "减半时向上取整，比如 `half = (n + 1) / 2`；把 `n` 也传进去，只在 `i + half < n` 时才相加。\
         下一次启动就有 `half` 个值"
    }
    Suspicious dropped_lane(element) {
        "this total leaves out {element}: a thread loads it, but no shuffle brings it to a thread that stores",
        "这个总数漏掉了{element}：有线程读取了它，但没有 shuffle 把它送到负责写入的线程"
    }
}

warpsim_text::catalogue! {
    -> Text;

    infinities_divided() { "one infinity is divided by another", "无穷大除以无穷大" }
    zeros_divided() {
        "zero is divided by zero, or one infinity by another",
        "零除以零，或者无穷大除以无穷大"
    }
    infinities_cancel() {
        "infinities cancel, or one is multiplied by zero",
        "两个无穷大相消，或者无穷大乘以零"
    }
    outside_domain(name) { "`{name}` is given a value outside its domain", "`{name}` 的参数不在它的定义域里" }

    became_infinite_here() { "a finite value became infinite here", "有限的值在这里变成了无穷大" }
    stored_here() { "the NaN is stored here", "NaN 在这里被存入内存" }

    use_long_long() {
        "do the arithmetic in `long long`: give the variable that type, and cast an operand of each \
         product. If an operand is a marker such as `INT_MAX`, test for it first",
        "改用 `long long` 来计算：把变量声明成这个类型，并转换每个乘积的一个操作数。如果某个操作数是 \
         `INT_MAX` 之类的标记值，就先判断它"
    }
    keep_values_smaller() {
        "keep the values smaller, for example by taking a remainder at each step, or use `double`. Signed \
         overflow is undefined, so use `unsigned long long` if it is meant to wrap",
        "让数值小一些，比如每一步都取余，或者改用 `double`。有符号溢出是未定义行为，如果本来就要回绕，请用 \
         `unsigned long long`"
    }
    keep_finite() {
        "keep the earlier value finite: subtract the maximum before `expf`, scale the inputs down, or \
         guard a divisor or a logarithm's argument that can be zero",
        "让前面的值保持有限：在 `expf` 之前先减去最大值，把输入缩小，或者检查可能为零的除数和对数的参数"
    }
    handle_zero_divisor() {
        "handle the case where the divisor is zero, such as an empty row or a vector of length zero, \
         before dividing",
        "做除法之前，先单独处理除数为零的情况，比如空行或者长度为零的向量"
    }
    handle_infinity() {
        "handle the infinite value first; a row in which every entry is masked with `-INFINITY` is a \
         common cause",
        "先单独处理无穷大的值；常见的原因是一整行都被 `-INFINITY` 屏蔽了"
    }
    clamp_the_argument() {
        "find why the argument is out of range; if only rounding put it there, clamp it, as in \
         `sqrtf(fmaxf(x, 0.0f))`",
        "查清参数为什么越出了范围；如果只是舍入误差造成的，就把它限制回来，比如 `sqrtf(fmaxf(x, 0.0f))`"
    }
    start_at_half() {
        "start the stride at half the number of values, and go on while it is above zero; that number must \
         be a power of two",
        "步长要从元素个数的一半开始，只要大于零就继续；元素个数必须是 2 的幂"
    }
    double_up_to_the_count() {
        "go on doubling the stride while it is below the number of values, `n`, and test `t + stride < n`",
        "只要步长小于元素个数 `n` 就继续加倍，并且判断 `t + stride < n`"
    }
    take_every_warp() {
        "take the result of every warp: a block has `(blockDim.x + 31) / 32` of them",
        "要用上每个 warp 的结果：一个线程块有 `(blockDim.x + 31) / 32` 个 warp"
    }
    shuffle_five_times() {
        "a whole warp takes five shuffles, with offsets of 16, 8, 4, 2 and 1",
        "归约整个 warp 需要五次 shuffle，偏移依次是 16、8、4、2、1"
    }
    add_every_warp() {
        "a shuffle stays inside its warp, so each warp has a total of its own. Let the first lane of every \
         warp (`threadIdx.x % 32 == 0`) add its total with an atomic, or combine the totals in shared memory",
        "shuffle 只在 warp 内部进行，所以每个 warp 各有一个总数。让每个 warp 的第一个 lane（`threadIdx.x % 32 == 0`）\
         用原子操作加上自己的总数，或者在共享内存里把这些总数合并起来"
    }
    round_the_stride_up() {
        "halving an odd count rounds down. Make the number of values, `n`, a power of two; or start the \
         stride at the largest power of two below `n`, and also test `t + stride < n`",
        "奇数减半时会向下取整。让元素个数 `n` 是 2 的幂；或者让步长从小于 `n` 的最大的 2 的幂开始，\
         并且再判断 `t + stride < n`"
    }
}
