/* Prints what fixed scenes give on the C path, which is the same on every processor. */
#include "../support/extreme_scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCENES = 50 };

static scene nth_scene(form kind, uint64_t n)
{
    if (n > 0) return scene_extreme(kind, n);
    return scene_block(kind, 50000, (float[3]){150, 150, 2}, 1);
}

int main(void)
{
    npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CPU};
    npr_context *context;
    npr_status status = npr_context_create(&options, &context);
    for (uint32_t k = 0; k < SCENES * FORM_COUNT && status == NPR_OK; k++) {
        scene s = nth_scene(k % FORM_COUNT, k / FORM_COUNT);
        npr_shapes shapes = scene_shapes(&s);
        npr_result result = {.size = sizeof result};
        status = npr_find_pairs(context, &shapes, NULL, &result);
        if (status == NPR_OK) {
            printf("%s: %" PRIu64 " pairs, checksum %016" PRIx64 "\n", s.name, result.count,
                   npr_checksum(result.pairs, result.count));
        }
        scene_free(&s);
    }
    if (status != NPR_OK) fprintf(stderr, "%s\n", npr_message(context));
    npr_context_destroy(context);
    return status == NPR_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
