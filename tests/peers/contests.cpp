#include "contests.hpp"

const std::vector<Contest> CONTESTS = {
    {"spheres",
     "Spheres, in host memory",
     Shape::spheres,
     {{"nearpairs, C path", make_nearpairs_c_path},
      {"nearpairs, OpenCL", make_nearpairs_opencl},
      {"nanoflann", make_nanoflann}}},
    {"boxes",
     "Boxes, in host memory",
     Shape::boxes,
     {{"nearpairs, C path", make_nearpairs_c_path},
      {"nearpairs, OpenCL", make_nearpairs_opencl},
      {"CGAL", make_cgal},
      {"Bullet tree, rebuilt", make_bullet_tree_rebuilt},
      {"Bullet tree, search only", make_bullet_tree_kept}}},
    {"resident",
     "Boxes, on the device",
     Shape::boxes,
     {{"nearpairs, OpenCL", make_nearpairs_resident},
      {"Bullet OpenCL grid", make_bullet_grid},
      {"Bullet OpenCL LBVH", make_bullet_lbvh}}},
};
