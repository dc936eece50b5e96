// Times Whistle's power spectra beside FFTW's and KissFFT's, on the windows that the pitch tracker uses.
#include <fftw3.h>
#include <kiss_fftr.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "spectrum.h"

enum { length = 640, hop = 160, bins = 448, rounds = 20000 };

static float samples[length + spectrum_lanes * hop], window[length], turns[spectrum_size];
static _Alignas(64) float padded[spectrum_size], transformed[spectrum_size + 2];
static const float *starts[spectrum_lanes];
static fftwf_plan fftw;
static kiss_fftr_cfg kiss;

static void one_at_a_time(void (*transform)(void), float *restrict powers) {
    for (int lane = 0; lane < spectrum_lanes; lane++) {
        for (int index = 0; index < length; index++) padded[index] = samples[lane * hop + index] * window[index];
        transform();
        for (int bin = 0; bin < bins; bin++) {
            float real = transformed[2 * bin], imaginary = transformed[2 * bin + 1];
            powers[lane * bins + bin] = real * real + imaginary * imaginary;
        }
    }
}

static void run_fftw(void) { fftwf_execute(fftw); }
static void run_kiss(void) { kiss_fftr(kiss, padded, (kiss_fft_cpx *)transformed); }

// Microseconds for a window. With no transform, it is Whistle's.
static double timed(void (*transform)(void), float *powers) {
    clock_t began = clock();
    for (int round = 0; round < rounds; round++) {
        transform ? one_at_a_time(transform, powers) : power_spectra(starts, window, length, turns, powers, bins);
    }
    return 1e6 * (clock() - began) / CLOCKS_PER_SEC / rounds / spectrum_lanes;
}

int main(void) {
    static float ours[spectrum_lanes * bins], theirs[spectrum_lanes * bins];
    fftw = fftwf_plan_dft_r2c_1d(spectrum_size, padded, (fftwf_complex *)transformed, FFTW_MEASURE);
    kiss = kiss_fftr_alloc(spectrum_size, 0, NULL, NULL);
    for (int index = 0; index < spectrum_size; index++) padded[index] = 0;
    for (size_t index = 0; index < sizeof samples / sizeof *samples; index++) samples[index] = drand48() - 0.5;
    for (int index = 0; index < length; index++) window[index] = 1 - cos(2 * M_PI * (index + 0.5) / length);
    for (int index = 0; index < spectrum_size; index += 2) {
        turns[index] = cos(M_PI * index / spectrum_size), turns[index + 1] = sin(M_PI * index / spectrum_size);
    }
    for (int lane = 0; lane < spectrum_lanes; lane++) starts[lane] = samples + lane * hop;

    double own = timed(NULL, ours);
    printf("Whistle: %.2f us for a window\n", own);
    for (int peer = 0; peer < 2; peer++) {
        double other = timed(peer ? run_kiss : run_fftw, theirs);
        for (int bin = 0; bin < spectrum_lanes * bins; bin++) {
            if (fabsf(ours[bin] - theirs[bin]) > 0.01f) return fputs("the spectra differ\n", stderr), 1;
        }
        printf("%s: %.2f us, %.2f times as long\n", peer ? "KissFFT" : "FFTW", other, other / own);
    }
}
