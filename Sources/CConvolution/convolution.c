#include "convolution.h"

#define INLINE static inline __attribute__((always_inline))
// Six places of sixteen channels fill twelve of AVX2's sixteen registers.
#define MOST_PLACES 6

typedef float lanes __attribute__((vector_size(32), aligned(4)));
typedef int mask __attribute__((vector_size(32)));

typedef struct {
    int inputs, outputs, tap_count;
    const ptrdiff_t *taps;
    const float *weights, *biases;
    float least;
} convolution;

INLINE void convolve_places(const convolution *layer, const float *input, const float *addend, float *output, int first,
                            int count) {
    for (int channel = 0; channel < layer->outputs; channel += 16) {
        lanes sums[MOST_PLACES][2];
        for (int place = 0; place < count; place++) {
            for (int half = 0; half < 2; half++) sums[place][half] = ((const lanes *)(layer->biases + channel))[half];
        }
        const float *weights = layer->weights + channel;
        for (int tap = 0; tap < layer->tap_count; tap++) {
            const float *values = input + layer->taps[tap] + first * layer->inputs;
            for (int index = 0; index < layer->inputs; index++, weights += layer->outputs) {
                for (int place = 0; place < count; place++) {
                    float value = values[place * layer->inputs + index];
                    for (int half = 0; half < 2; half++) sums[place][half] += value * ((const lanes *)weights)[half];
                }
            }
        }
        lanes least = (lanes){0} + layer->least;
        for (int place = 0; place < count; place++) {
            int start = (first + place) * layer->outputs + channel;
            for (int half = 0; half < 2; half++) {
                lanes sum = addend ? sums[place][half] + ((const lanes *)(addend + start))[half] : sums[place][half];
                mask is_above = sum > least;
                ((lanes *)(output + start))[half] = (lanes)(((mask)sum & is_above) | ((mask)least & ~is_above));
            }
        }
    }
}

INLINE void convolve_row(const convolution *layer, const float *input, const float *addend, float *output, int count) {
    int done = 0;
    for (; done + MOST_PLACES <= count; done += MOST_PLACES) convolve_places(layer, input, addend, output, done, MOST_PLACES);
    for (; done < count; done++) convolve_places(layer, input, addend, output, done, 1);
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
