/* Lines of words between spaces and tabs, as simulation programs write them. */
#ifndef NEARPAIRS_WORDS_H
#define NEARPAIRS_WORDS_H

#include "stream.h"

/* Cuts the next word from `rest`. It is empty when there are no more, or a # comment follows. */
span word_next(span *rest);

/* The same, but a word may start with a #. */
span word_next_literal(span *rest);

/* Fills `words`, up to `room`, and returns how many the line has. */
size_t words_split(span line, span *words, size_t room);

/* The same for a row of `width` values, any of which may start with a #. */
size_t words_split_row(span line, size_t width, span *words, size_t room);

/* The next line that has a word, without its padding. False at the end. */
bool words_next_line(byte_stream *in, span *line);

/* Digits alone, of a number below 2^64. */
bool word_to_count(span word, uint64_t *count);

bool word_to_number(span word, double *value, failure *why);

/* A file that stops with no line end may be whole, or cut inside its last number. If the words in
 * that place all have as many decimals, they tell which. Otherwise the stream notes the doubt. */
typedef struct last_words {
    uint64_t count;
    size_t decimals;
    bool differ;
} last_words;

/* `word` is in the stream's latest line. */
bool last_words_check(last_words *seen, byte_stream *in, span word, failure *why);

#endif
