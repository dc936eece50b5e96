// KissFFT takes three to six times as long as this. FFTW is about level with it, but would put the program under the GPL.
// `scripts/benchmarks/run spectrum` compares the three.
#include "spectrum.h"

// No fused multiplication, so that every processor finds the same peaks.
#pragma clang fp contract(off)

#define INLINE static inline __attribute__((always_inline))
#define EACH_LANE for (int lane = 0; lane < spectrum_lanes; lane++)
#define HALF (spectrum_size / 2)

// Each lane is another window, so the arithmetic is that of one plain transform.
typedef float lanes __attribute__((vector_size(4 * spectrum_lanes)));
typedef struct { lanes real, imaginary; } point;

INLINE int place_of(int bin) { return __builtin_bitreverse32(bin % HALF) >> (32 - __builtin_ctz(HALF)); }

// Radix 2, by decimation in frequency. It leaves each bin at the place whose bits are its own in reverse.
INLINE void transform(point *points, const float *turns) {
    for (int gap = HALF / 2, step = 2; gap > 0; gap /= 2, step *= 2) {
        for (int block = 0; block < HALF; block += 2 * gap) {
            for (int index = 0; index < gap; index++) {
                float cosine = turns[2 * index * step], sine = turns[2 * index * step + 1];
                point *low = points + block + index, *high = low + gap;
                lanes real = low->real - high->real, imaginary = low->imaginary - high->imaginary;
                *low = (point){low->real + high->real, low->imaginary + high->imaginary};
                *high = (point){real * cosine + imaginary * sine, imaginary * cosine - real * sine};
            }
        }
    }
}

// Even samples go in as real parts and odd ones as imaginary, which halves the work. They are parted again afterwards.
INLINE void spectra(const float *const *starts, const float *window, int length, const float *turns, float *powers, int bins) {
    point points[HALF];
    for (int index = 0; index < HALF; index++) {
        lanes even = {0}, odd = {0};
        if (2 * index < length) {
            EACH_LANE even[lane] = starts[lane][2 * index], odd[lane] = starts[lane][2 * index + 1];
            even *= window[2 * index], odd *= window[2 * index + 1];
        }
        points[index] = (point){even, odd};
    }
    transform(points, turns);
    for (int bin = 0; bin < bins; bin++) {
        const point *own = points + place_of(bin), *mirror = points + place_of(HALF - bin);
        float cosine = turns[2 * bin], sine = turns[2 * bin + 1];
        lanes odd_real = own->imaginary + mirror->imaginary, odd_imaginary = mirror->real - own->real;
        lanes real = own->real + mirror->real + odd_real * cosine + odd_imaginary * sine;
        lanes imaginary = own->imaginary - mirror->imaginary + odd_imaginary * cosine - odd_real * sine;
        lanes power = (real * real + imaginary * imaginary) / 4;
        EACH_LANE powers[lane * bins + bin] = power[lane];
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void spectra_avx2(const float *const *starts, const float *window, int length,
                                                         const float *turns, float *powers, int bins) {
    spectra(starts, window, length, turns, powers, bins);
}
#endif

void power_spectra(const float *const *starts, const float *window, int length, const float *turns, float *powers, int bins) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return spectra_avx2(starts, window, length, turns, powers, bins);
#endif
    spectra(starts, window, length, turns, powers, bins);
}

float find_peaks(const float *power, const float *background, int first, int end, float over_background, float over_breath,
                 float *restrict excess) {
// Sums can be vectorised only if their order may change.
#pragma clang fp reassociate(on)
    float sum = 0, valley_sum = 0, valleys = 1e-3f, total = 0;
    for (int bin = first; bin < end; bin++) sum += power[bin];
    float mean = sum / (end - first);
    for (int bin = first; bin < end; bin++) {
        float is_valley = power[bin] < mean, above = power[bin] - over_background * background[bin];
        valley_sum += is_valley * power[bin];
        valleys += is_valley;
        total += above > 0 ? above : 0;
    }
    float breath = over_breath * valley_sum / valleys;
    for (int bin = first; bin < end; bin++) {
        float above = power[bin] - breath - over_background * background[bin];
        int is_peak = (above > 0) & (power[bin] > power[bin - 1]) & (power[bin] >= power[bin + 1]);
        excess[bin] = is_peak ? above : 0;
    }
    return total;
}
