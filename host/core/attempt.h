/* The commands that a delivery queues: an attempt at the current room, and the fetch of what the
 * attempt did not bring to the host. Each ends with the delivery's fence. */
#ifndef NPR_ATTEMPT_H
#define NPR_ATTEMPT_H

#include "delivery.h"

Needs npr_needs_of(const Engine *engine, const Delivery *delivery);

/* The pairs that the next attempt could store. */
uint64_t npr_room_of(const Engine *engine, const Delivery *delivery);

/* Scans by the task's pass, sorts, compares with the history, and fetches the tally. */
npr_status npr_attempt(Engine *engine, Delivery *delivery);

/* The attempt is over, and had room. */
npr_status npr_fetch_outputs(Engine *engine, Delivery *delivery);

/* Where the host reads these, or NULL if the request leaves them on the device. */
const Tally *npr_tally_of(const Delivery *delivery);
void *npr_output_of(const Delivery *delivery, Store output);

#endif
