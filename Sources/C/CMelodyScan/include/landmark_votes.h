// The inner loop of the indexes of peaks and of words.
#pragma once
#include <stdint.h>

// Something in a query: the cell that holds its like, and where in the query it is.
typedef struct {
    uint32_t cell;
    int32_t position;
} landmark;

typedef struct {
    const uint32_t *cell_starts;  // One more than there are cells.
    const uint32_t *positions;
    long position_count;
} landmark_table;

typedef struct {
    int bucket_bits;          // Offsets that differ only in these low bits vote together.
    int least_votes;          // A bucket with fewer is not looked at.
    long votes_per_landmark;  // The fullest cells say least, and are passed over until the mean is no more than this.
    long usual_count;         // Only about this many of the best places are given,
    int votes_to_stay;        // and all that have this many votes, while there is room.
} landmark_rules;

// One of the votes for a place, and how many that place got.
typedef struct {
    uint32_t stored_position;
    int32_t query_position;
    int32_t votes;
} landmark_hit;

enum { landmark_counter_count = 1 << 22 };

// Each stored landmark that shares a cell with one of the query's votes for the offset between the two.
// `counters` is room for that many, which need not be cleared. Returns how many hits it wrote, or -1 if there was no memory.
long landmark_vote(landmark_table table, const landmark *query, long count, landmark_rules rules, uint8_t *counters,
                   landmark_hit *hits, long room);
