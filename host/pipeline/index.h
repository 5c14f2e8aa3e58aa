/* The memory of a set's arrays. */
#ifndef NPR_INDEX_H
#define NPR_INDEX_H

#include "runtime/runtime.h"

/* Makes room for the workspace's layout. Unless it fits already, every array's contents are lost.
 */
npr_status npr_reserve_index(Engine *engine, Index *index);

bool npr_index_fits(const Index *index, const Layout *layout);

/* Waits for the device. */
void npr_release_index(Engine *engine, Index *index);

/* Adds what it holds to the result's amounts. */
void npr_report_index(const Index *index, npr_result *result);

#endif
