// One row of a convolutional layer, in vectors.
#pragma once
#include <stddef.h>

// Makes `count` places of `outputs` channels, a multiple of 16. Each place starts `inputs` values further into the input,
// and reads that many at each of the `taps`, which are distances in values. Weights go by tap, then input, then output.
// `addend` is null, or is laid out as the output is. Results are raised to `least`.
void convolve(const float *input, int inputs, const ptrdiff_t *taps, int tap_count, const float *weights, const float *biases,
              int outputs, const float *addend, float least, float *output, int count);
