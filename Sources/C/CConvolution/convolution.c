#include "convolution.h"

#define INLINE static inline __attribute__((always_inline))
// Six places of sixteen channels fill twelve of AVX2's sixteen registers.
#define MOST_PLACES 6
// Unless these loops are unrolled, the sums stay in memory.
#define EACH_PLACE _Pragma("clang loop unroll(full)") for (int place = 0; place < count; place++)

typedef float lanes __attribute__((vector_size(64), aligned(4)));
typedef int mask __attribute__((vector_size(64)));

typedef struct {
    int inputs, outputs, tap_count;
    const ptrdiff_t *taps;
    const float *weights, *biases;
    float least;
} convolution;

INLINE void convolve_places(const convolution *layer, const float *input, const float *addend, float *output, int first,
                            int count, int inputs) {
    for (int channel = 0; channel < layer->outputs; channel += 16) {
        lanes sums[MOST_PLACES];
        EACH_PLACE sums[place] = *(const lanes *)(layer->biases + channel);
        const float *weights = layer->weights + channel;
        for (int tap = 0; tap < layer->tap_count; tap++) {
            const float *values = input + layer->taps[tap] + first * inputs;
            for (int index = 0; index < inputs; index++, weights += layer->outputs) {
                EACH_PLACE {
                    sums[place] += values[place * inputs + index] * *(const lanes *)weights;
                }
            }
        }
        lanes least = (lanes){0} + layer->least;
        EACH_PLACE {
            int start = (first + place) * layer->outputs + channel;
            lanes sum = addend ? sums[place] + *(const lanes *)(addend + start) : sums[place];
            mask is_above = sum > least;
            *(lanes *)(output + start) = (lanes)(((mask)sum & is_above) | ((mask)least & ~is_above));
        }
    }
}

INLINE void convolve_row(const convolution *layer, const float *input, const float *addend, float *output, int count) {
    int done = 0;
    for (; done + MOST_PLACES <= count; done += MOST_PLACES) {
        // Most layers read 32 channels, and a constant spares a register for each place's address.
        if (layer->inputs == 32) convolve_places(layer, input, addend, output, done, MOST_PLACES, 32);
        else convolve_places(layer, input, addend, output, done, MOST_PLACES, layer->inputs);
    }
    for (; done < count; done++) convolve_places(layer, input, addend, output, done, 1, layer->inputs);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void convolve_avx2(convolution layer, const float *input, const float *addend,
                                                              float *output, int count) {
    convolve_row(&layer, input, addend, output, count);
}
#endif

void convolve(const float *input, int inputs, const ptrdiff_t *taps, int tap_count, const float *weights, const float *biases,
              int outputs, const float *addend, float least, float *output, int count) {
    convolution layer = {inputs, outputs, tap_count, taps, weights, biases, least};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        convolve_avx2(layer, input, addend, output, count);
        return;
    }
#endif
    convolve_row(&layer, input, addend, output, count);
}
