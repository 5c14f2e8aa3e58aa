/* Delimited text, as people save it. What is ambiguous is refused with its line and cause. */
#ifndef NEARPAIRS_TEXT_H
#define NEARPAIRS_TEXT_H

#include "source.h"

source *text_open(byte_stream *in, const read_options *options, failure *why);

#endif
