#include "sort.h"

#include "profile.h"

PairSort npr_sort_passes(const Chain *chain, PairSort sort, Range passes)
{
    SortArguments *arguments = &sort.arguments;
    for (uint32_t pass = passes.begin; pass < passes.end; pass++) {
        void *from = arguments->from;
        arguments->digit = pair_digit(sort.each_word, pass);
        profile_of(chain)->sort_pass(chain, arguments);
        arguments->from = arguments->to;
        arguments->to = from;
    }
    return sort;
}
