/* Delimited text, as people save it. What is ambiguous is refused with its line and cause. */
#ifndef NEARPAIRS_TEXT_H
#define NEARPAIRS_TEXT_H

#include "table.h"

bool text_read(span file, const read_options *options, table *rows, failure *why);

#endif
