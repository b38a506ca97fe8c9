#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include "expect.h"

__global__ void integers() {
    EXPECT(__ffs(0) == 0 && __ffs(40) == 4 && __ffsll(1LL << 40) == 41 && __clz(0) == 32 && __popc(0xf0f) == 8);
    EXPECT(__brev(1) == 0x80000000 && __byte_perm(0x33221100, 0x77665544, 0x0246) == 0x00224466);
    EXPECT(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_r(2, 1, 1) == 0x80000001 && __fns(0x58, 0, 2) == 4);
    EXPECT(__mulhi(-1, 1) == -1 && __umulhi(1u << 31, 6) == 3 && __mul24(0x1ffffff, 2) == -2 && __sad(-2, 5, 1) == 8);
    EXPECT(__dp4a(0x01ff0203, 0x01010101, 10) == 15 && __vaddus4(0xf0010203, 0x20010101) == 0xff020304);
    EXPECT(__vmaxs2(0xffff0001, 0x00020000) == 0x00020001 && __vmins4(0x80, 1) == 0x80 && __vsadu4(0x0105, 0x0302) == 5);
    EXPECT(min(-1, 1u) == 1 && max(-3LL, 2LL) == 2 && min(7UL, 9UL) == 7 && max(1.5f, 2.0) == 2 && min(NAN, 1.0f) == 1);
}

__global__ void reals() {
    EXPECT(__float2int_rn(2.5f) == 2 && __float2int_rd(-2.1f) == -3 && __float2int_ru(2.1f) == 3 && __float2uint_rz(-1.0f) == 0);
    EXPECT(__fadd_rn(1, 1e-10f) == 1 && __fadd_ru(1, 1e-10f) > 1 && __fsub_rz(1, 1e-10f) < 1 && __fdiv_rd(1, 3) < __fdiv_ru(1, 3));
    EXPECT(__int2float_rz(16777219) == 16777218 && __saturatef(3) == 1 && __float_as_uint(1) == 0x3f800000 && isinf(CUDART_INF_F));
    EXPECT(__double2hiint(1) == 0x3ff00000 && fabsf(rsqrtf(4) - 0.5f) < 1e-6f && fabsf(norm3df(2, 3, 6) - 7) < 1e-5f);
    static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(uchar4) == 4 && alignof(half2) == 4);
}

__global__ void narrow(half *sum) {
    half one = 1.0f, third = one / __float2half(3);
    EXPECT(__half_as_ushort(third) == 0x3555 && __half_as_ushort(__float2half_ru(1.0f / 3)) == 0x3556);
    EXPECT(__half2float(__float2half_rz(-1e9f)) == -65504 && __hisinf(__float2half(1e9f)) == 1 && -one < third);
    half2 pair = __floats2half2_rn(threadIdx.x, 2) * __half2half2(one + one);
    pair = __shfl_xor_sync(0xffffffff, pair, 1);
    EXPECT(__half2int_rn(pair.x) == 2 * (threadIdx.x ^ 1) && __high2float(pair) == 4);
    EXPECT(__bfloat162float(__hfma(nv_bfloat16(16.0f), nv_bfloat16(16.0f), nv_bfloat16(1.0f))) == 256);
    atomicAdd(sum, one);
    __syncthreads();
    EXPECT((float)*sum == 32);
}

int main() {
    half *sum;
    cudaMalloc(&sum, 4);
    cudaMemset(sum, 0, 4);
    integers<<<1, 1>>>();
    reals<<<1, 1>>>();
    narrow<<<1, 32>>>(sum);
    return finish();
}
