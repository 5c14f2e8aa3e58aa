/* The frames that the command line asks for, from a file or from built-in scenes. */
#ifndef NEARPAIRS_INPUT_H
#define NEARPAIRS_INPUT_H

#include "options.h"
#include "shape_rows.h"

typedef struct input_frame {
    const char *name; /* The file or the scene. */
    frame data;       /* `is_last` also marks the frame that --frame chose. */
    bool is_only_frame;
    const char *const *id_texts;       /* With --events, the text of each number in `shapes.ids`. */
    const struct input_frame *against; /* The matching frame of --against, or NULL. */
    const struct input_frame *queries; /* Likewise of the file of queries. */
} input_frame;

typedef bool (*frame_visitor)(void *user, const input_frame *item, failure *why);

/* Visits the file's frames, or only the one that --frame names. */
bool input_visit_file(const options *chosen, frame_visitor visit, void *user, failure *why);

/* Visits the file if there is one. Otherwise visits each scene at each size: by default, every
 * scene at a million entities. */
bool input_visit(const options *chosen, frame_visitor visit, void *user, failure *why);

/* The frame whose rows a pair's i counts. */
static inline const input_frame *input_first(const input_frame *item)
{
    return item->queries ? item->queries : item;
}

/* The frame whose rows a pair's j counts. */
static inline const input_frame *input_second(const input_frame *item)
{
    return item->against ? item->against : item;
}

/* Such as "spheres", or "sphere" for a count of 1. */
const char *input_noun(const input_frame *item, uint64_t count);

#endif
