// nearpairs asked as its peers are: one call for each query, in the workload's random order.
#include "context.hpp"
#include "system.hpp"

namespace
{

class SingleQueries : public ListingSystem
{
  public:
    explicit SingleQueries(const Workload &given) : workload(given), hits(given.count)
    {
        npr_set_options options = {.size = sizeof options, .method = NPR_METHOD_TREE};
        context.check(npr_set_create(context.get(), &options, &set));
    }

    void find_pairs() override
    {
        pairs.clear();
        const npr_shapes shapes = workload.view();
        context.check(npr_set_update(set, &shapes));
        for (uint32_t index = 0; index < workload.queries.size(); index++) answer(index);
    }

  private:
    void answer(uint32_t index)
    {
        const Query &given = workload.queries[index];
        npr_query query = {.size = sizeof query, .kind = workload.query_kind.value()};
        std::ranges::copy(given.point, query.point);
        const bool is_ray = query.kind == NPR_QUERY_FIRST_HIT;
        const double limit = is_ray ? given.greatest_t : given.radius;
        if (is_ray) std::ranges::copy(given.direction, query.direction);
        if (query.kind == NPR_QUERY_NEAREST)
            query.k = NEAREST_COUNT;
        else
            query.limit = &limit;
        uint64_t count = 0;
        context.check(npr_set_query(set, &query, hits.data(), hits.size(), &count));
        for (uint64_t k = 0; k < count; k++) report_answer(index, hits[k].row);
    }

    const Workload &workload;
    Context context = Context::on_c_path();
    npr_set *set = nullptr;
    std::vector<npr_hit> hits;
};

} // namespace

std::unique_ptr<System> make_nearpairs_single_queries(const Workload &workload, const std::string &)
{
    return std::make_unique<SingleQueries>(workload);
}
