// What is timed. To add a peer, write its file here and give it a row in contests.cpp.
#pragma once

#include "workload.hpp"

#include <algorithm>
#include <memory>

// Construction is not timed: it builds kernels and converts the shapes to the system's own types.
class System
{
  public:
    virtual ~System() = default;

    // One timed frame. The pairs are all stored, and the device is idle, when it returns.
    virtual void find_pairs() = 0;

    // The last frame's pairs. Not timed.
    virtual Digest digest() = 0;
};

// A peer that reports its pairs one at a time, to a list that keeps its memory between frames.
class ListingSystem : public System
{
  public:
    Digest digest() override
    {
        return digest_of(pairs.data(), pairs.size());
    }

  protected:
    void report(uint32_t a, uint32_t b)
    {
        pairs.push_back({std::min(a, b), std::max(a, b)});
    }

    void report_answer(uint32_t query, uint32_t row)
    {
        pairs.push_back({query, row});
    }

    std::vector<npr_pair> pairs;
};

// The workload outlives the system. Those that use no OpenCL ignore `device`.
using SystemMaker = std::unique_ptr<System>(const Workload &workload, const std::string &device);

SystemMaker make_nearpairs_c_path;
SystemMaker make_nearpairs_all_cores;
SystemMaker make_nearpairs_opencl;
SystemMaker make_nearpairs_resident;
SystemMaker make_nearpairs_queries;
SystemMaker make_nearpairs_single_queries;
SystemMaker make_bullet_grid;
SystemMaker make_bullet_lbvh;
SystemMaker make_bullet_tree_rebuilt;
SystemMaker make_bullet_tree_kept;
SystemMaker make_bullet_rays;
SystemMaker make_bullet_rays_clipped;
SystemMaker make_bullet_rays_ordered;
SystemMaker make_cgal;
SystemMaker make_nanoflann;
SystemMaker make_nanoflann_queries;
SystemMaker make_nanoflann_queries_ordered;
SystemMaker make_textbook_grid;
