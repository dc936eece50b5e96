#include "snippet_votes.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

// Within 6%, which is close enough for a vote. The exponent is from -126 to 127.
INLINE float rough_power_of_two(float exponent) {
    int32_t bits = (int32_t)((exponent + 127) * (1 << 23));
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

INLINE void vote(const int8_t *direction, snippet_voter voter, const snippet_entry *entries, long entry_count,
                 snippet_tally *tallies, long tally_count) {
    int16_t wide[SNIPPET_DIMENSIONS];
    for (int place = 0; place < SNIPPET_DIMENSIONS; place++) wide[place] = direction[place];
    for (const snippet_entry *entry = entries; entry < entries + entry_count; entry++) {
        int32_t product = 0;
        for (int place = 0; place < SNIPPET_DIMENSIONS; place++) product += wide[place] * entry->direction[place];
        if (product <= voter.least_product || entry->passage >= tally_count) continue;
        // Only a damaged entry is longer than a unit vector.
        float worth = rough_power_of_two(voter.slope * (float)(product < 128 * 128 ? product : 128 * 128) + voter.offset);
        snippet_tally *tally = tallies + entry->passage;
        float earlier = tally->note == voter.note ? tally->best : 0;
        float best = worth > earlier ? worth : earlier;
        *tally = (snippet_tally){tally->total + best - earlier, best, voter.note};
    }
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void vote_avx2(const int8_t *direction, snippet_voter voter,
                                                          const snippet_entry *entries, long entry_count,
                                                          snippet_tally *tallies, long tally_count) {
    vote(direction, voter, entries, entry_count, tallies, tally_count);
}
#endif

void snippet_vote(const int8_t *direction, snippet_voter voter, const snippet_entry *entries, long entry_count,
                  snippet_tally *tallies, long tally_count) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        vote_avx2(direction, voter, entries, entry_count, tallies, tally_count);
        return;
    }
#endif
    vote(direction, voter, entries, entry_count, tallies, tally_count);
}

long place_of_largest(const float *values, long count) {
    // The largest in each of sixteen lanes, so that the compiler makes vectors of them.
    float largest[16];
    memcpy(largest, values, sizeof largest);
    for (long first = 16; first < count; first += 16) {
        for (int lane = 0; lane < 16; lane++) {
            largest[lane] = values[first + lane] > largest[lane] ? values[first + lane] : largest[lane];
        }
    }
    int best_lane = 0;
    for (int lane = 1; lane < 16; lane++) best_lane = largest[lane] > largest[best_lane] ? lane : best_lane;
    long place = best_lane;
    while (place + 16 < count && values[place] != largest[best_lane]) place += 16;
    return place;
}
