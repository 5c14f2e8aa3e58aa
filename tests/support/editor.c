#include "editor.h"

#include "memory.h"
#include "querying.h"

#include <math.h>
#include <stdlib.h>

static void set_filter(scene *s, uint32_t row, npr_filter filter)
{
    s->categories[row] = filter.category;
    s->masks[row] = filter.mask;
    s->groups[row] = filter.group;
}

static void set_keys(scene *s, uint32_t row, const uint32_t *keys, uint32_t count)
{
    for (uint32_t k = 0; k < s->key_count; k++)
        s->keys[(size_t)row * s->key_count + k] = k < count ? keys[k] : NPR_NO_KEY;
}

editor editor_open(finder f, const scene *pool, uint32_t count, uint32_t room)
{
    scene first = *pool;
    first.count = count;
    finder_update(&f, f.set, &first);

    scene s = scene_like(pool, room);
    s.categories = zeroed_array(room, sizeof(uint32_t));
    s.masks = zeroed_array(room, sizeof(uint32_t));
    s.groups = zeroed_array(room, sizeof(uint32_t));
    s.ids = zeroed_array(room, sizeof(uint64_t));
    scene_give_keys(&s, NPR_MAX_EXCLUSIONS, 0);
    s.count = count;
    for (uint32_t i = 0; i < count; i++) {
        scene_copy_row(&s, i, pool, i);
        set_filter(&s, i,
                   (npr_filter){pool->categories ? pool->categories[i] : UINT32_MAX,
                                pool->masks ? pool->masks[i] : UINT32_MAX,
                                pool->groups ? pool->groups[i] : 0});
        set_keys(&s, i, pool->keys ? pool->keys + (size_t)i * pool->key_count : NULL,
                 pool->key_count);
        s.ids[i] = pool->ids ? pool->ids[i] : i;
    }
    return (editor){.finder = f, .scene = s, .holes = zeroed_array(room, sizeof(uint32_t))};
}

void editor_close(editor *e)
{
    finder_close(&e->finder);
    scene_free(&e->scene);
    free(e->holes);
}

npr_entity entity_of(const scene *s, uint32_t i)
{
    npr_entity entity = {.size = sizeof entity};
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        (s->boxes ? entity.min : entity.centre)[axis] = scene_get(s, i, axis);
        if (s->boxes) entity.max[axis] = scene_get(s, i, s->dims + axis);
    }
    if (!s->boxes) entity.radius = scene_get(s, i, s->dims);
    return entity;
}

bool editor_holds(const editor *e, uint32_t row)
{
    return row < e->scene.count && !isnan(scene_get(&e->scene, row, 0));
}

static void write_down(scene *s, uint32_t row, const npr_entity *entity)
{
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        scene_set(s, row, axis, (s->boxes ? entity->min : entity->centre)[axis]);
        if (s->boxes) scene_set(s, row, s->dims + axis, entity->max[axis]);
    }
    if (!s->boxes) scene_set(s, row, s->dims, entity->radius);
    for (uint32_t axis = 0; s->displacements && axis < s->dims; axis++)
        scene_displace(s, row, axis, entity->displacement[axis]);
    if (entity->filter) set_filter(s, row, *entity->filter);
    if (entity->exclusions) set_keys(s, row, entity->exclusions, NPR_MAX_EXCLUSIONS);
    if (entity->id) s->ids[row] = *entity->id;
}

npr_status editor_insert(editor *e, npr_entity entity)
{
    uint32_t row = UINT32_MAX;
    const npr_status status = npr_set_insert(e->finder.set, &entity, &row);
    if (status != NPR_OK) return status;
    const uint32_t promised = e->hole_count ? e->holes[--e->hole_count] : e->scene.count++;
    ck_assert_uint_eq(row, promised);
    set_filter(&e->scene, row, (npr_filter){UINT32_MAX, UINT32_MAX, 0});
    e->scene.ids[row] = row;
    set_keys(&e->scene, row, NULL, 0);
    write_down(&e->scene, row, &entity);
    return NPR_OK;
}

npr_status editor_move(editor *e, uint32_t row, npr_entity entity)
{
    const npr_status status = npr_set_move(e->finder.set, row, &entity);
    if (status == NPR_OK) write_down(&e->scene, row, &entity);
    return status;
}

npr_status editor_remove(editor *e, uint32_t row)
{
    const npr_status status = npr_set_remove(e->finder.set, row);
    if (status != NPR_OK) return status;
    scene_set(&e->scene, row, 0, NAN);
    e->holes[e->hole_count++] = row;
    return NPR_OK;
}

void expect_edited_pairs(editor *e, npr_request request)
{
    finder *f = &e->finder;
    request.size = sizeof request;
    f->result = (npr_result){.size = sizeof f->result};
    expect_status(f->context, npr_search_run(f->search, f->set, &request, &f->result), NPR_OK);
    expect_result(&e->scene, request, &f->result);
    ck_assert_uint_eq(f->result.skipped, 0);
    ck_assert_uint_eq(npr_set_rows(f->set), e->scene.count);
}

void expect_no_ghosts(editor *e)
{
    batch b = batch_of(NPR_QUERY_SPHERE, 1);
    b.items[0].limit = INFINITY;
    expect_single_queries(&e->finder, &e->scene, &b);
    batch_free(&b);
}
