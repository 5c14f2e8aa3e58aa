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

/* Each row's words side by side, from the columns that are present, which come first. */
KERNEL(copy_words, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range share = own_share(count);
    GLOBAL uint32_t *words = to;
    size_t width = 0;
    UNROLLED for (int c = 0; c < MAX_COMPONENTS; c++) width += input.first[c] != 0;
    FOR_MEMBERS (row, share) {
        UNROLLED for (int c = 0; c < MAX_COMPONENTS; c++)
        {
            if (input.first[c]) words[row * width + (size_t)c] = label_of(&input, row, c, 0);
        }
    }
}
