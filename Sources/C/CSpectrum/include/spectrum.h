// Power spectra and their peaks, in vectors.
#pragma once

// The transform's length, and how many windows it takes at once.
enum { spectrum_size = 1024, spectrum_lanes = 8 };

// `turns` holds the cosine and then the sine of 2πk / spectrum_size, for each k below half of that size.
// Each of the `starts` is multiplied by the window, whose length is even, and padded with zeros.
// The first `bins` of each power spectrum go to `powers`, one spectrum after another.
void power_spectra(const float *const *starts, const float *window, int length, const float *turns, float *powers, int bins);

// Looks at the bins of one band, from `first` up to `end`, which must each have two neighbours. For a peak it writes how
// far that exceeds `over_background` times the background and `over_breath` times the level between the band's peaks.
// For any other bin it writes 0. Returns the band's power above that multiple of the background.
float find_peaks(const float *power, const float *background, int first, int end, float over_background, float over_breath,
                 float *excess);
