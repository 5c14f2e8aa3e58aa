#include "row_copies.h"

#include "base/numbers.h"
#include "runtime/memory.h"

/* Copies the listed rows of the source side by side into `copies`, and points it at them. */
static npr_status gather_rows(Engine *engine, Source *source, const uint32_t *rows, Buffer *copies)
{
    size_t stride = 0;
    for (size_t k = 0; k < SOURCE_COLUMNS; k++)
        stride += source_column(source, k)->first ? source_value_bytes(source, k) : 0;
    stride = (size_t)round_up(stride, sizeof(double));
    TRY(npr_buffer_reserve(engine, copies, stride * round_up(source->count, 256), "edited rows"));
    for (size_t k = 0, offset = 0; k < SOURCE_COLUMNS; k++) {
        Column *column = source_column(source, k);
        const size_t bytes = source_value_bytes(source, k);
        if (!column->first) continue;
        for (size_t word = 0; word < bytes; word += WORD) {
            char *to = (char *)copies->host + offset + word;
            for (size_t row = 0; row < source->count; row++)
                memcpy(to + row * stride, column->first + rows[row] * column->stride + word, WORD);
        }
        *column = column_in(copies, offset, stride);
        offset += bytes;
    }
    return NPR_OK;
}

/* A removed row is copied as the hole that it is. */
npr_status npr_copy_rows(npr_set *set, TableColumn list, uint32_t count, RowCopy *copy)
{
    if (!copy->set) {
        const npr_set_options options = {.size = sizeof options, .margin = set->options.margin};
        TRY(npr_set_create(set->context, &options, &copy->set));
        set->context->sets = copy->set->next;
    }
    Source source = npr_edited_source(&set->edits, true);
    source.count = count;
    TRY(gather_rows(set->engine, &source, set->edits.table[list].host, &copy->numbers));
    copy->set->base = NULL;
    copy->set->query_space = set->query_space;
    TRY(npr_index_set(copy->set, &source, false));
    copy->set->state = SET_BUILT;
    return NPR_OK;
}

npr_status npr_run_helper(npr_search *search, int number, npr_set *set, npr_set *against,
                          npr_result *result)
{
    npr_search **helper = &search->helpers[number];
    const bool is_new = !*helper;
    if (is_new) {
        TRY(npr_search_create(search->context, helper));
        search->context->searches = (*helper)->next;
    }
    const uint64_t most =
        npr_most_known_pairs(set->engine, (uint64_t)npr_set_rows(set) + npr_set_rows(against));
    /* With room for the last frame's pairs, a new helper need not scan twice. */
    const uint64_t likely = number == 0 ? search->state.last_count : 0;
    const npr_request request = {.size = sizeof request,
                                 .capacity = is_new ? smaller(with_headroom(likely), most) : 0,
                                 .against = against,
                                 .max_pairs = most + 1};
    *result = (npr_result){.size = sizeof *result};
    TRY(npr_search_run(*helper, set, &request, result));
    return result->invalid_reason ? NPR_ERROR_ENTITY : NPR_OK;
}
