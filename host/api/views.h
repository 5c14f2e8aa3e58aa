/* Checking the caller's views, and reducing them to columns. */
#ifndef NPR_VIEWS_H
#define NPR_VIEWS_H

#include "base/shape_source.h"
#include "runtime/runtime.h"

/* Gives the columns of `width` values, of `size` bytes each, that lie side by side. */
npr_status npr_resolve_view(Engine *engine, const char *name, const npr_view *view, uint32_t width,
                            size_t size, Column *columns);
npr_status npr_resolve_point(Engine *engine, const char *name, const npr_view *views,
                             KernelVariant variant, Column *columns);

npr_status npr_resolve_shapes(Engine *engine, const npr_shapes *shapes, Source *source);

#endif
