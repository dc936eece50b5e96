// Subsequence time warping that follows a singer's key, in 16-bit vectors.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Column arrays need this many readable entries before their first, and a length that is a multiple of it.
#define MELODY_SCAN_MARGIN 32

typedef enum { MELODY_KERNEL_SCALAR, MELODY_KERNEL_PORTABLE, MELODY_KERNEL_AVX2, MELODY_KERNEL_AVX512 } melody_kernel;

// One frame of the query. Pitches are in 128ths of a semitone.
typedef struct {
    int16_t pitch;
    int16_t weight;  // How much its error counts, in 64ths. Costs come out in 32nds of a semitone at full weight.
    int16_t gain;    // How much of its error moves the key, in 64ths.
    int16_t stay;    // The cost of holding a reference frame,
    int16_t skip;    // and of passing over one.
} melody_row;

// The frames of any number of references, end to end.
typedef struct {
    int count;
    const int16_t *pitch;
    const int16_t *least;  // Bounds on what a frame's error can cost. They make walls between references,
    const int16_t *most;   // and frames that cost the same whatever is sung.
    int16_t *cost;         // In: the cost of starting at each frame. Out: of the best path that ends there.
    int16_t *key;          // In: how far the query is above the reference, for a path that starts at each frame.
    int16_t *steps;        // Null, or room for rows x count entries: how far each cell's best path moved to reach it.
} melody_columns;

bool melody_kernel_is_supported(melody_kernel kernel);

// Every kernel gives the same results.
void melody_scan(melody_kernel kernel, const melody_row *rows, int row_count, int16_t largest_error, melody_columns columns);
