// The inner loops of the melody index, in vectors.
#pragma once
#include <stdint.h>

#define SNIPPET_DIMENSIONS 32

// A snippet of a stored melody. Its direction is a unit vector, in 127ths.
typedef struct {
    int8_t direction[SNIPPET_DIMENSIONS];
    uint32_t passage;
} snippet_entry;

// What one passage has gained. Each note of the query gives it one vote at most.
typedef struct {
    float total;
    float best;    // The best vote so far from
    int32_t note;  // this note.
} snippet_tally;

// How a snippet of the query votes: 2 ^ (slope * product + offset), if the product of the directions is above the least.
typedef struct {
    int32_t note;
    int32_t least_product;
    float slope;
    float offset;
} snippet_voter;

// Notes must come in order. An entry whose passage has no tally is passed over.
void snippet_vote(const int8_t *direction, snippet_voter voter, const snippet_entry *entries, long entry_count,
                  snippet_tally *tallies, long tally_count);

// The place of the largest of `count` values, a multiple of 16.
long place_of_largest(const float *values, long count);
