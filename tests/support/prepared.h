/* Frames that come to need every program of some features. */
#ifndef TESTS_PREPARED_H
#define TESTS_PREPARED_H

#include <nearpairs.h>

/* Features that between them have every program. The first needs the fewest. */
enum { FEATURE_SAMPLES = 5 };
extern const npr_features feature_samples[FEATURE_SAMPLES];

/* The struct's `size` is filled in. */
npr_status prepare_features(npr_context *context, npr_features features);

/* Runs and checks frames of each method and output that the features stand for, in 3D float32. */
void use_features(npr_context *context, npr_features features);

#endif
