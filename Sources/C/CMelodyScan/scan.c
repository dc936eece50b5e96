#include "melody_scan.h"

// The baseline for benchmarks.
#define NAME scan_scalar
#define LANES 1
#define TARGET
#include "kernel.h"

// SSE2 or NEON.
#define NAME scan_portable
#define LANES 8
#define TARGET
#include "kernel.h"

#ifdef __x86_64__
#define NAME scan_avx2
#define LANES 16
#define TARGET __attribute__((target("avx2")))
#include "kernel.h"

#define NAME scan_avx512
#define LANES 32
#define TARGET __attribute__((target("avx512bw"), min_vector_width(512)))
#include "kernel.h"
#endif

// Chosen by hand, since `target_clones` crashes under Thread Sanitizer.
bool melody_kernel_is_supported(melody_kernel kernel) {
#ifdef __x86_64__
    if (kernel == MELODY_KERNEL_AVX512) return __builtin_cpu_supports("avx512bw");
    if (kernel == MELODY_KERNEL_AVX2) return __builtin_cpu_supports("avx2");
#endif
    return kernel == MELODY_KERNEL_SCALAR || kernel == MELODY_KERNEL_PORTABLE;
}

void melody_scan(melody_kernel kernel, const melody_row *rows, int row_count, int16_t largest_error, melody_columns columns) {
    switch (kernel) {
    case MELODY_KERNEL_SCALAR: scan_scalar(rows, row_count, largest_error, columns); break;
#ifdef __x86_64__
    case MELODY_KERNEL_AVX2: scan_avx2(rows, row_count, largest_error, columns); break;
    case MELODY_KERNEL_AVX512: scan_avx512(rows, row_count, largest_error, columns); break;
#endif
    default: scan_portable(rows, row_count, largest_error, columns);
    }
}
