#include "workload.hpp"

#include "context.hpp"

extern "C" {
#include <scenes.h>
}

#include <algorithm>
#include <cstdlib>

namespace
{

constexpr uint64_t SEED = 0; // As in `nearpairs bench`.

std::vector<float> rows_of(const scene *kind, size_t count)
{
    std::unique_ptr<float, decltype(&free)> rows(scene_generate(kind, count, SEED), free);
    if (!rows) throw std::bad_alloc();
    return {rows.get(), rows.get() + count * scene_row_width(kind)};
}

std::vector<float> boxes_around(const std::vector<float> &spheres, size_t dims)
{
    std::vector<float> boxes;
    for (size_t at = 0; at < spheres.size(); at += dims + 1) {
        float radius = spheres[at + dims];
        for (float reach : {-radius, radius})
            for (size_t axis = 0; axis < dims; axis++) boxes.push_back(spheres[at + axis] + reach);
    }
    return boxes;
}

} // namespace

void Digest::add(uint32_t a, uint32_t b)
{
    npr_pair pair = {std::min(a, b), std::max(a, b)};
    count++;
    checksum += npr_checksum(&pair, 1);
}

Digest digest_of(const npr_pair *pairs, uint64_t count)
{
    return {count, npr_checksum(pairs, count)};
}

Digest digest_of_lists(const npr_result &result, uint32_t queries)
{
    Digest digest = {.count = result.offsets[queries]};
    for (uint32_t query = 0; query < queries; query++)
        for (uint64_t k = result.offsets[query]; k < result.offsets[query + 1]; k++) {
            npr_pair pair = {query, result.neighbours[k]};
            digest.checksum += npr_checksum(&pair, 1);
        }
    return digest;
}

bool scene_has_shape(const std::string &scene_name, Shape shape)
{
    return shape == Shape::boxes || !scene_named(scene_name.c_str())->boxes;
}

Workload::Workload(const std::string &scene_name, Shape form, std::optional<npr_query_kind> asked,
                   uint32_t entities)
    : name(scene_name), shape(form), count(entities), query_kind(asked)
{
    const scene *kind = scene_named(name.c_str());
    dims = kind->dims;
    rows = rows_of(kind, count);
    if (query_kind) queries = queries_beside(rows, dims);
    if (shape == Shape::points)
        for (size_t at = dims; at < rows.size(); at += row_width()) rows[at] = 0;
    if (shape == Shape::boxes && !kind->boxes) rows = boxes_around(rows, dims);

    if (query_kind) {
        Finder tree(Context::on_c_path(), NPR_METHOD_TREE);
        expected = digest_of_lists(tree.answer(view(), query_view()), count);
        return;
    }
    Finder c_path(Context::on_c_path());
    npr_result result = c_path.find_pairs(view(), NPR_OUTPUT_GROW);
    expected = digest_of(result.pairs, result.count);
}

size_t Workload::row_width() const
{
    return shape == Shape::boxes ? 2 * dims : dims + 1;
}

const float *Workload::row(size_t index) const
{
    return &rows[index * row_width()];
}

npr_shapes Workload::view() const
{
    size_t stride = row_width() * sizeof(float);
    npr_view front = {.data = rows.data(), .stride = stride};
    npr_view back = {.data = rows.data(), .stride = stride, .offset = dims * sizeof(float)};
    npr_shapes shapes = {.size = sizeof shapes, .count = count, .dims = dims};
    if (shape != Shape::boxes) {
        shapes.centres[0] = front;
        shapes.radii = back;
    } else {
        shapes.min[0] = front;
        shapes.max[0] = back;
    }
    return shapes;
}

npr_queries Workload::query_view() const
{
    return view_of(queries, query_kind.value(), dims);
}
