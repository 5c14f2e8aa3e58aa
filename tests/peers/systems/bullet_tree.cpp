// Bullet's btDbvt, collided with itself as btDbvtBroadphase does, but with no hashed pair cache.
#include "bullet_box.hpp"
#include "system.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace
{

class BulletTree : public ListingSystem, btDbvt::ICollide
{
  protected:
    explicit BulletTree(const Workload &workload)
    {
        for (uint32_t row = 0; row < workload.count; row++) {
            auto [min, max] = BulletBox(workload, row);
            volumes.push_back(
                btDbvtVolume::FromMM({min[0], min[1], min[2]}, {max[0], max[1], max[2]}));
        }
    }

    void build()
    {
        tree.clear();
        for (size_t row = 0; row < volumes.size(); row++)
            tree.insert(volumes[row], nullptr)->dataAsInt = int(row);
    }

    void search()
    {
        pairs.clear();
        tree.collideTTpersistentStack(tree.m_root, tree.m_root, *this);
    }

    btDbvt tree;

  private:
    void Process(const btDbvtNode *a, const btDbvtNode *b) override
    {
        report(a->dataAsInt, b->dataAsInt);
    }

    std::vector<btDbvtVolume> volumes;
};

class RebuiltTree : public BulletTree
{
  public:
    explicit RebuiltTree(const Workload &workload) : BulletTree(workload)
    {
    }

    void find_pairs() override
    {
        build();
        search();
    }
};

// The tree is meant to be updated, not rebuilt. This is a frame in which updates cost nothing.
class KeptTree : public BulletTree
{
  public:
    explicit KeptTree(const Workload &workload) : BulletTree(workload)
    {
        build();
        tree.optimizeTopDown();
    }

    void find_pairs() override
    {
        search();
    }
};

} // namespace

std::unique_ptr<System> make_bullet_tree_rebuilt(const Workload &workload, const std::string &)
{
    return std::make_unique<RebuiltTree>(workload);
}

std::unique_ptr<System> make_bullet_tree_kept(const Workload &workload, const std::string &)
{
    return std::make_unique<KeptTree>(workload);
}
