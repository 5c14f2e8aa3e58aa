/* The memory of a set's arrays. */
#ifndef NPR_WORKSPACE_H
#define NPR_WORKSPACE_H

#include "engine.h"

/* Makes room for the workspace's layout. Unless it fits already, every array's contents are lost.
 */
npr_status npr_reserve_workspace(Engine *engine, Workspace *work);

bool npr_workspace_fits(const Workspace *work, const Layout *layout);

/* Waits for the device. */
void npr_release_workspace(Engine *engine, Workspace *work);

/* Adds what it holds to the result's amounts. */
void npr_report_workspace(const Workspace *work, npr_result *result);

#endif
