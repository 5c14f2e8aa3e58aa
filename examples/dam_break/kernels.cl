/* A step of the dam break on a device. The library's neighbour source comes before this text. The
 * work-items of the two passes go in the index's spatial order, so that they read nearby memory. */
#include "physics.h"

__kernel void move(__global particle *water, __global const point *accelerations)
{
    const size_t i = get_global_id(0);
    water[i] = moved(water[i], accelerations[i]);
}

__kernel void sum_densities(__global particle *water, NPR_INDEX_PARAMETERS(grid))
{
    const npr_index index = NPR_INDEX(grid);
    const uint i = npr_row_at(index, get_global_id(0));
    const point here = water[i].position;
    float sum = density_from(here, here);
    npr_iterator neighbours = npr_neighbours_at(index, get_global_id(0));
    for (npr_neighbour other; npr_next(&neighbours, &other);)
        sum += density_from(here, water[other.row].position);
    water[i].density = sum;
}

__kernel void sum_accelerations(__global const particle *water, __global point *accelerations,
                                NPR_INDEX_PARAMETERS(grid))
{
    const npr_index index = NPR_INDEX(grid);
    const uint i = npr_row_at(index, get_global_id(0));
    const particle own = water[i];
    point sum = {0, 0};
    add_acceleration(&sum, own, own);
    npr_iterator neighbours = npr_neighbours_at(index, get_global_id(0));
    for (npr_neighbour other; npr_next(&neighbours, &other);)
        add_acceleration(&sum, own, water[other.row]);
    accelerations[i] = sum;
}
