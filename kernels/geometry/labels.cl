/* Copies what entities have besides their shapes. */
#include "../platform/kernel.h"
#include "input_columns.h"

/* The caller's filters to the set's tags, and their ids to `to`. Either may be NULL. */
KERNEL(copy_labels, SET)
{
    const Input labels = INPUT_FROM_PARAMETERS;
    const Range share = own_share(count);
    GLOBAL uint64_t *ids = to;
    FOR_MEMBERS (row, share) {
        if (own_tags) own_tags[row] = tag_from(&labels, row);
        if (ids) ids[row] = id_from(&labels, row);
    }
}

/* Each row's words side by side, from the columns that are present, which come first. With a plan,
 * a word that changes ends the index's Verlet list. */
KERNEL(copy_words, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range share = own_share(count);
    GLOBAL uint32_t *words = to;
    size_t width = 0;
    UNROLLED for (int c = 0; c < MAX_COMPONENTS; c++) width += input.first[c] != 0;
    bool same = true;
    FOR_MEMBERS (row, share) {
        UNROLLED for (int c = 0; c < MAX_COMPONENTS; c++)
        {
            if (!input.first[c]) continue;
            const uint32_t word = label_of(&input, row, c, 0);
            if (own_plan) same &= words[row * width + (size_t)c] == word;
            words[row * width + (size_t)c] = word;
        }
    }
    if (!same) compare_and_swap(&own_plan->is_outgrown, false, true);
}
