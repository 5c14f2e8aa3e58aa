/* The setups that a benchmark times: each target with each method, thread or core count, place of
 * the data and tuning that the options list. */
#ifndef NEARPAIRS_SWEEP_H
#define NEARPAIRS_SWEEP_H

#include "engine.h"

/* The C path, or a whole device. */
typedef struct target {
    engine_choice choice;
    npr_device_info info;
    double copy_bytes_per_second;
} target;

typedef struct setup {
    const target *hardware;
    engine_choice choice;
    bool resident;
} setup;

typedef struct sweep {
    const options *chosen;
    target targets[MAX_LIST];
    size_t target_count;
} sweep;

typedef bool (*setup_visitor)(void *user, const setup *which, failure *why);

/* Finds the targets for shapes of this type, and measures their copy bandwidth. */
bool sweep_plan(sweep *self, const options *chosen, npr_type type, failure *why);

bool sweep_visit(const sweep *self, uint64_t entities, setup_visitor visit, void *user,
                 failure *why);

#endif
