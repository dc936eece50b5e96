// The one kernel. scan.c includes it once for each instruction set, defining NAME, LANES and TARGET.
//
// A path takes one step for each query frame: it stays on its reference frame, moves on one, or moves on two. So a
// row depends only on the row before, and a whole row can be done in vectors. Each cell carries the key of its best
// path, which the next error nudges, so a singer who drifts or changes key is followed.

TARGET static void NAME(const melody_row *rows, int row_count, int16_t largest_error, melody_columns c) {
    typedef int16_t vector __attribute__((ext_vector_type(LANES), aligned(2), may_alias));
#define AT(array, index) (*(vector *)((array) + (index)))
#define PICK(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))
    const vector limit = largest_error;

    for (int j = -2; j < 0; j++) c.cost[j] = INT16_MAX;
    

    for (int i = 1; i < row_count; i++) {
        const vector sung = rows[i].pitch, weight = rows[i].weight, gain = rows[i].gain;
        const vector stay = rows[i].stay, skip = rows[i].skip;
        int16_t *steps = c.steps ? c.steps + (long)i * c.count : 0;
        // From the right, so that the row can be overwritten in place.
        for (int j = c.count - LANES; j >= 0; j -= LANES) {
            vector cost = AT(c.cost, j - 1), key = AT(c.key, j - 1);

            vector held = __builtin_elementwise_add_sat(AT(c.cost, j), stay);
            vector holds = held < cost;
            cost = __builtin_elementwise_min(held, cost);
            key = PICK(holds, AT(c.key, j), key);

            vector skipped = __builtin_elementwise_add_sat(AT(c.cost, j - 2), skip);
            vector skips = skipped < cost;
            cost = __builtin_elementwise_min(skipped, cost);
            key = PICK(skips, AT(c.key, j - 2), key);

            vector error = sung - AT(c.pitch, j) - key;
            error = __builtin_elementwise_max(__builtin_elementwise_min(error, limit), -limit);
            vector price = __builtin_elementwise_min(__builtin_elementwise_abs(error), AT(c.most, j)) * weight >> 8;
            AT(c.cost, j) = __builtin_elementwise_add_sat(cost, __builtin_elementwise_max(price, AT(c.least, j)));
            AT(c.key, j) = key + (error * gain >> 6);
            if (steps) AT(steps, j) = PICK(skips, (vector)2, holds + (vector)1);
        }
    }
#undef AT
#undef PICK
}

#undef NAME
#undef LANES
#undef TARGET
