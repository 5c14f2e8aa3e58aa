#include "tuning.h"

#include "base/numbers.h"
#include "runtime.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t offset;
    uint32_t defaults[PROFILE_COUNT];
    uint32_t least, most;
    bool power_of_two;
} Knob;

#define KNOB(name) #name, offsetof(Tuning, name)

/* The C path never reads a value that only kernels have, nor one profile the other's. */
// clang-format off
static const Knob KNOBS[] = {
    /*                     C path   cpu      gpu        least  most */
    {KNOB(cell_mates),   {1,       1,       2},        1,     1024,    false},
    {KNOB(window_pairs), {1 << 24, 1 << 24, 1 << 24},  1,     1 << 30, false},
    {KNOB(stage_times),  {1,       32,      32},       0,     1 << 30, false},
    {KNOB(zero_copy),    {1,       1,       0},        0,     1,       false},
    {KNOB(wait_by_sleeping), {0, 0,      0},        0,     1,       false},
    {KNOB(part_bits),    {12,      12,      12},       6,     24,      false},
    {KNOB(chunks),       {1,       8,       1},        1,     1024,    false},
    {KNOB(least_chunk),  {8192,    1,       1},        1,     1 << 30, false},
    {KNOB(scan_share),   {1 << 16, 1024,    1024},     16,    1 << 16, true},
    {KNOB(group_size),   {1,       1,       256},      64,    1024,    true},
    {KNOB(sort_items),   {8,       8,       8},        4,     32,      false},
    {KNOB(gather_items), {4,       4,       4},        1,     16,      false},
    {KNOB(hit_slots),    {1024,    1024,    1024},     64,    8192,    false},
    {KNOB(solo_tests),   {768,     768,     768},      1,     1 << 20, false},
    {KNOB(team_groups),  {512,     512,     512},      1,     4096,    true},
    {KNOB(gap_slice),    {64,      64,      64},       8,     1 << 14, false},
    {KNOB(lean_scan),    {1,       1,       1},        0,     1,       false},
    {KNOB(scanned_lists), {6,      6,       6},        0,     1 << 30, false},
    {KNOB(launch_tests), {0,       0,       0},        0,     UINT32_MAX, false},
    {KNOB(warp_ptx),     {0,       0,       0},        0,     1,       false},
};
// clang-format on

static void turn(Tuning *tuning, const Knob *knob, uint32_t value)
{
    memcpy((char *)tuning + knob->offset, &value, sizeof value);
}

Tuning npr_default_tuning(Profile profile)
{
    Tuning tuning = {.profile = profile};
    for (size_t k = 0; k < LENGTH(KNOBS); k++) turn(&tuning, &KNOBS[k], KNOBS[k].defaults[profile]);
    return tuning;
}

/* About a quarter of a second, if a lane takes 40 cycles for a test. */
uint32_t npr_launch_tests_for(uint64_t lane_megahertz)
{
    return (uint32_t)smaller(larger(lane_megahertz * 1000 / 4 / 40, 1 << 20), UINT32_MAX);
}

uint32_t npr_chunks_for(const Tuning *tuning, uint64_t count)
{
    return (uint32_t)smaller(larger(count / tuning->least_chunk, 1), tuning->chunks);
}

static const Knob *find_knob(const char *name, size_t length)
{
    for (size_t k = 0; k < LENGTH(KNOBS); k++) {
        if (strlen(KNOBS[k].name) == length && !memcmp(KNOBS[k].name, name, length))
            return &KNOBS[k];
    }
    return NULL;
}

/* `setting` runs up to a comma or the end. */
static npr_status apply_setting(Engine *engine, const char *setting, size_t length)
{
    size_t name_length = strcspn(setting, "=,");
    const Knob *knob = find_knob(setting, name_length);
    if (!knob) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "tuning: there is no value named \"%.*s\"",
                    (int)name_length, setting);
    }
    const char *digits = setting + smaller(name_length + 1, length);
    char *end = NULL;
    unsigned long long value = strtoull(digits, &end, 10);
    if (!isdigit((unsigned char)*digits) || end != setting + length || value < knob->least ||
        value > knob->most || (knob->power_of_two && (value & (value - 1)))) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "tuning: \"%.*s\": %s takes a %s from %" PRIu32 " to %" PRIu32, (int)length,
                    setting, knob->name, knob->power_of_two ? "power of two" : "whole number",
                    knob->least, knob->most);
    }
    turn(&engine->tuning, knob, (uint32_t)value);
    return NPR_OK;
}

npr_status npr_override_tuning(Engine *engine, const char *overrides)
{
    for (const char *setting = overrides ? overrides : ""; *setting; setting += *setting == ',') {
        size_t length = strcspn(setting, ",");
        TRY(apply_setting(engine, setting, length));
        setting += length;
    }
    return NPR_OK;
}
