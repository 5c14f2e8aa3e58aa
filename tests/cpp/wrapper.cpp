// The classes of nearpairs.hpp: their calls, their errors, and that they free each handle once.
#include <nearpairs.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)

namespace
{

static_assert(!std::is_copy_constructible_v<npr::Set>);
static_assert(std::is_nothrow_move_constructible_v<npr::Set>);
static_assert(std::is_nothrow_move_assignable_v<npr::Search>);

void expect(bool holds, const char *condition, int line)
{
    if (holds) return;
    std::fprintf(stderr, "line %d: %s is false\n", line, condition);
    std::exit(EXIT_FAILURE);
}

struct Heap {
    static constexpr std::align_val_t ALIGNMENT{4096};
    int blocks = 0;
    bool is_full = false;
};

npr::ContextOptions on_heap(Heap &heap)
{
    npr::ContextOptions options;
    options.backend = NPR_BACKEND_CPU;
    options.allocator.user = &heap;
    options.allocator.allocate = [](void *user, size_t bytes, size_t) -> void * {
        if (static_cast<Heap *>(user)->is_full) return nullptr;
        static_cast<Heap *>(user)->blocks++;
        return operator new(bytes, Heap::ALIGNMENT);
    };
    options.allocator.release = [](void *user, void *memory, size_t) {
        static_cast<Heap *>(user)->blocks--;
        operator delete(memory, Heap::ALIGNMENT);
    };
    return options;
}

struct Body {
    double mass;
    float position[3], radius;
};

// Only the first and the last touch.
const Body BODIES[] = {{1, {0, 0, 0}, 1}, {1, {9, 0, 0}, 1}, {1, {2, 0, 0}, 1}};

npr::Shapes bodies()
{
    npr::Shapes shapes;
    shapes.count = 3;
    shapes.centres[0] = npr::view(BODIES, &Body::position);
    shapes.radii = npr::view(BODIES, &Body::radius);
    return shapes;
}

bool is_only(const npr_result &result, uint32_t i, uint32_t j)
{
    const npr::Span<npr_pair> found = npr::pairs(result);
    return found.size() == 1 && found[0].i == i && found.begin()->j == j;
}

void finds_pairs_and_lists()
{
    Heap heap;
    npr::Context context(on_heap(heap));
    npr::DeviceInfo info;
    EXPECT(context.describe(info) == NPR_OK && info.backend == NPR_BACKEND_CPU);
    npr::Features features;
    EXPECT(context.prepare(features) == NPR_ERROR_ARGUMENT);
    features.spheres = true;
    EXPECT(context.prepare(features) == NPR_OK);
    npr::Result result;
    EXPECT(context.find_pairs(bodies(), result) == NPR_OK && is_only(result, 0, 2));
    EXPECT(npr::neighbours(result, 0).empty());

    npr::Request request;
    request.lists = NPR_LISTS_FULL;
    EXPECT(context.find_pairs(bodies(), result, request) == NPR_OK && npr::pairs(result).empty());
    EXPECT(npr::neighbours(result, 1).empty() && npr::neighbours(result, 2).size() == 1);
    for (const uint32_t row : npr::neighbours(result, 0)) EXPECT(row == 2);
}

void edits_queries_and_events()
{
    Heap heap;
    const npr::Context context(on_heap(heap));
    npr::Set set(context);
    npr::Search search(context);
    const npr::History history(context);
    npr::Request request;
    request.history = history.get();
    npr::Result result;
    EXPECT(set.update(bodies()) == NPR_OK && search.run(set, result, request) == NPR_OK);
    EXPECT(npr::began(result).size() == 1 && npr::ended(result).empty());
    uint32_t rows[3] = {};
    EXPECT(set.order(rows) == NPR_OK && rows[0] + rows[1] + rows[2] == 3);

    npr::Entity entity;
    entity.centre[0] = 20;
    entity.radius = 1;
    uint32_t row = 0;
    EXPECT(set.insert(entity, row) == NPR_OK && row == 3 && set.rows() == 4);
    entity.centre[0] = 10;
    EXPECT(set.move(row, entity) == NPR_OK && set.remove(0) == NPR_OK);
    EXPECT(search.submit(set, request) == NPR_OK && search.detach() == NPR_ERROR_ARGUMENT);
    EXPECT(search.wait(result) == NPR_OK && search.poll(result) == NPR_OK);
    EXPECT(is_only(result, 1, 3) && npr::began(result)[0].a == 1 && npr::ended(result)[0].b == 2);

    npr::Query query;
    query.kind = NPR_QUERY_FIRST_HIT;
    query.direction[0] = 1;
    npr_hit hit{};
    uint64_t count = 0;
    EXPECT(set.query(query, &hit, 1, count) == NPR_OK && count == 1 && hit.row == 2);

    EXPECT(search.submit(set) == NPR_OK && set.remove(1) == NPR_ERROR_BUSY);
    EXPECT(std::strstr(context.message(), "unfinished search"));
}

void objects_outlive_their_context()
{
    Heap first, second;
    std::optional<npr::Set> set(std::in_place, npr::Context(on_heap(first)));
    EXPECT(set->update(bodies()) == NPR_OK && first.blocks > 0);

    npr_context *made = nullptr;
    const npr::ContextOptions options = on_heap(second);
    const npr_status created = npr_context_create(&options, &made);
    npr::Set other{npr::Context(made, created)};
    *set = std::move(other);
    EXPECT(first.blocks == 0 && set->update(bodies()) == NPR_OK);
    EXPECT(!other && other.update(bodies()) == NPR_ERROR_ARGUMENT && other.rows() == 0);
    set.reset();
    EXPECT(second.blocks == 0);
}

void failed_objects_give_their_status()
{
    Heap heap;
    npr::ContextOptions options = on_heap(heap);
    options.threads = NPR_MAX_THREADS + 1;
    const npr::Context refused(options);
    EXPECT(!refused && !npr::Set(refused) && std::strstr(refused.message(), "threads"));

    const npr::Context context(on_heap(heap));
    npr::Search search(context);
    heap.is_full = true;
    npr::Set set(context);
    npr::Result result;
    EXPECT(!set && set.update(bodies()) == NPR_ERROR_MEMORY);
    EXPECT(search.run(set, result) == NPR_ERROR_MEMORY);

    const npr::Context unmade(on_heap(heap));
    EXPECT(!unmade.get() && npr::Search(unmade).status() == NPR_ERROR_MEMORY);
    unmade.cancel();
}

} // namespace

int main()
{
    finds_pairs_and_lists();
    edits_queries_and_events();
    objects_outlive_their_context();
    failed_objects_give_their_status();
}
