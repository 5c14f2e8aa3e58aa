/* Finding a set's kept pairs by plain searches, where the BVHs for queries cannot: shapes have
 * displacements, or queries use another basis of the periodic cell. */
#ifndef NPR_CHANGED_ROWS_H
#define NPR_CHANGED_ROWS_H

#include "objects.h"

/* A PairFinder: see pipeline/kept_pairs.h. */
npr_status npr_search_changed_rows(const Renewal *renewal, bool all_rows);

#endif
