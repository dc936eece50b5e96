#include "landmark_votes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t start, end;
} span;

enum { most_votes = 2 * UINT8_MAX, spans_fetched_ahead = 8 };

// Empties the spans that are longer than this, and returns how many votes the rest will give.
static long keep_shorter(span *spans, long count, long longest) {
    long total = 0;
    for (span *each = spans; each < spans + count; each++) {
        each->end = each->end - each->start <= longest ? each->end : each->start;
        total += each->end - each->start;
    }
    return total;
}

// Returns how many votes there will be. These reads do not wait for each other, so their cache misses overlap.
static long find_spans(landmark_table table, const landmark *query, long count, long allowance, span *spans) {
    for (long index = 0; index < count; index++) {
        span found = {table.cell_starts[query[index].cell], table.cell_starts[query[index].cell + 1]};
        spans[index] = found.start <= found.end && found.end <= table.position_count ? found : (span){0, 0};
    }
    long longest = 8 * allowance, total;
    while ((total = keep_shorter(spans, count, longest)) > count * allowance) longest = longest * 3 / 4;
    return total;
}

// Copies out the best, and returns how many.
static long keep_best(const landmark_hit *found, long count, landmark_rules rules, landmark_hit *hits, long room) {
    long with_votes[most_votes + 1] = {0};
    for (long index = 0; index < count; index++) with_votes[found[index].votes]++;
    int last = most_votes;
    long above = 0;
    while (last > 1 && above + with_votes[last] < (last >= rules.votes_to_stay ? room : rules.usual_count)) above += with_votes[last--];
    long ties = (last >= rules.votes_to_stay ? room : rules.usual_count) - above, kept = 0;
    for (long index = 0; index < count; index++) {
        if (found[index].votes > last || (found[index].votes == last && ties-- > 0)) hits[kept++] = found[index];
    }
    return kept;
}

long landmark_vote(landmark_table table, const landmark *query, long count, landmark_rules rules, uint8_t *counters,
                   landmark_hit *hits, long room) {
    span *spans = calloc(count + spans_fetched_ahead, sizeof *spans);
    if (!spans) return -1;
    long total = find_spans(table, query, count, rules.votes_per_landmark, spans);
    // Distant offsets share a counter, so that the counters stay in the processor's cache. Few of them are in use.
    uint32_t mask = 0xFFFF;
    while (mask < 4 * total && mask + 1 < landmark_counter_count) mask = 2 * mask + 1;
    memset(counters, 0, mask + 1);
    landmark_hit *found = malloc((total / rules.least_votes + 1) * sizeof *found);
    long found_count = 0, kept = -1;
    if (found) {
        for (long index = 0; index < count; index++) {
            __builtin_prefetch(table.positions + spans[index + spans_fetched_ahead].start);
            int32_t position = query[index].position;
            for (uint32_t place = spans[index].start, end = spans[index].end; place < end; place++) {
                uint8_t *counter = counters + ((table.positions[place] - position) >> rules.bucket_bits & mask);
                *counter += *counter < UINT8_MAX;
                if (*counter == rules.least_votes) found[found_count++] = (landmark_hit){table.positions[place], position, 0};
            }
        }
        for (landmark_hit *hit = found; hit < found + found_count; hit++) {
            uint32_t bucket = (hit->stored_position - hit->query_position) >> rules.bucket_bits;
            int before = counters[(bucket - 1) & mask], after = counters[(bucket + 1) & mask];
            hit->votes = counters[bucket & mask] + (before > after ? before : after);
        }
        kept = keep_best(found, found_count, rules, hits, room);
    }
    free(spans), free(found);
    return kept;
}
